package formula

// This file lowers formulas to gates.

import (
	"math/big"
	"math/bits"
	"slices"

	"github.com/querylearn/querylearn/internal/model/logic"
)

// A bus is an integer in a graph, lowest bit first.
type bus = []logic.Lit

// Lower adds the formula to g, where inputs[i] is input i, and returns its bits.
func (f *Formula) Lower(g *logic.Graph, inputs []logic.Lit) []logic.Lit {
	l := lowering{g, inputs, f.Type}
	return resize(l.node(f.Root), f.Bits, f.Type.Signed)
}

type lowering struct {
	g      *logic.Graph
	inputs []logic.Lit
	t      Type
}

func (l lowering) node(e *Expr) bus {
	out := make(bus, l.t.Width)
	if l.g.Err() != nil {
		return out
	}
	switch e.Op {
	case Const:
		return constantBus(e.Value, l.t.Width)
	case Field:
		for k, at := range e.Bits {
			out[k] = l.inputs[at]
		}
		return resize(out[:len(e.Bits)], l.t.Width, e.Signed)
	case Linear:
		for k := range out {
			var terms bus
			for i, at := range e.Bits {
				if e.Columns[i].Bit(k) == 1 {
					terms = append(terms, l.inputs[at])
				}
			}
			out[k] = l.g.XorAll(terms...)
		}
		return out
	}
	a := l.node(e.Args[0])
	switch e.Op {
	case If:
		var literals bus
		for _, at := range e.Bits {
			literals = append(literals, l.inputs[at].NotIf(e.Value.Bit(at) == 0))
		}
		return l.g.Select(l.g.AndAll(literals...), l.node(e.Args[1]), a)
	case Neg:
		return l.negateIf(logic.True, a)
	case Not:
		return complement(a)
	case Count:
		for _, bit := range a {
			out, _ = l.add(out, make(bus, len(a)), bit)
		}
		return resize(out[:bits.Len(uint(len(a)))], len(a), false)
	case Lookup:
		return l.lookup(e.Table, a)
	case Shl:
		return append(out[:e.Args[1].Value.Int64()], a...)[:len(a)]
	case Shr:
		return resize(a[e.Args[1].Value.Int64():], len(a), l.t.Signed)
	case Div, Rem:
		return l.divide(e.Op, a, e.Args[1].Value)
	}
	for _, arg := range e.Args[1:] {
		if l.g.Err() == nil {
			a = l.binary(e.Op, a, l.node(arg))
		}
	}
	return a
}

func (l lowering) binary(op Op, a, b bus) bus {
	switch op {
	case Add:
		sum, _ := l.add(a, b, logic.False)
		return sum
	case Mul:
		return l.multiply(a, b)
	case Min, Max:
		_, notLess := l.add(a, complement(b), logic.True)
		if l.t.Signed {
			notLess = l.g.XorAll(notLess, a[len(a)-1], b[len(b)-1])
		}
		return l.g.Select(notLess.NotIf(op == Max), a, b)
	}
	gate := map[Op]func(a, b logic.Lit) logic.Lit{And: l.g.And, Or: l.g.Or, Xor: l.g.Xor}[op]
	out := make(bus, len(a))
	for k := range out {
		out[k] = gate(a[k], b[k])
	}
	return out
}

func (l lowering) fullAdder(a, b, c logic.Lit) (sum, carry logic.Lit) {
	half := l.g.Xor(a, b)
	return l.g.Xor(half, c), l.g.Or(l.g.And(a, b), l.g.And(half, c))
}

func (l lowering) add(a, b bus, carry logic.Lit) (bus, logic.Lit) {
	sum := make(bus, len(a))
	for k := range sum {
		sum[k], carry = l.fullAdder(a[k], b[k], carry)
	}
	return sum, carry
}

// multiply builds a carry-save array. A solver can compare two multipliers only if
// they have inner signals in common, and this is the textbook one.
func (l lowering) multiply(a, b bus) bus {
	sums, carries := make(bus, len(a)), make(bus, len(a)+1)
	for i := 0; i < len(b) && l.g.Err() == nil; i++ {
		if b[i] == logic.False {
			continue
		}
		for k := len(a) - 1; k >= i; k-- {
			sums[k], carries[k+1] = l.fullAdder(sums[k], carries[k], l.g.And(a[k-i], b[i]))
		}
		carries[i] = logic.False
	}
	product, _ := l.add(sums, carries, logic.False)
	return product
}

// divide does long division of the magnitude of a, and restores the sign.
func (l lowering) divide(op Op, a bus, divisor *big.Int) bus {
	negative := logic.False
	if l.t.Signed {
		negative = a[len(a)-1]
	}
	a = l.negateIf(negative, a)
	quotient, rest := make(bus, len(a)), make(bus, divisor.BitLen())
	subtrahend := complement(constantBus(divisor, len(rest)+1))
	for k := len(a) - 1; k >= 0 && l.g.Err() == nil; k-- {
		shifted := append(bus{a[k]}, rest...)
		difference, fits := l.add(shifted, subtrahend, logic.True)
		quotient[k], rest = fits, l.g.Select(fits, shifted[:len(rest)], difference)
	}
	if op == Div {
		return l.negateIf(negative, quotient)
	}
	return l.negateIf(negative, resize(rest, len(a), false))
}

func (l lowering) negateIf(condition logic.Lit, a bus) bus {
	negated, _ := l.add(l.g.Select(condition, a, complement(a)), make(bus, len(a)), condition)
	return negated
}

func (l lowering) lookup(table []uint64, index bus) bus {
	half := len(table) / 2
	if half == 0 {
		return constantBus(new(big.Int).SetUint64(table[0]), l.t.Width)
	}
	return l.g.Select(index[bits.TrailingZeros(uint(half))], l.lookup(table[:half], index), l.lookup(table[half:], index))
}

func constantBus(value *big.Int, width int) bus {
	out := make(bus, width)
	for k := range out {
		out[k] = logic.Const(value.Bit(k) == 1)
	}
	return out
}

func complement(a bus) bus {
	out := make(bus, len(a))
	for k := range out {
		out[k] = a[k].Not()
	}
	return out
}

// resize converts a to another width.
func resize(a bus, width int, signed bool) bus {
	fill := logic.False
	if signed {
		fill = a[len(a)-1]
	}
	return slices.Concat(a, slices.Repeat(bus{fill}, max(0, width-len(a))))[:width]
}
