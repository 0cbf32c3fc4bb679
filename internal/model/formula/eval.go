package formula

// This file evaluates formulas: in machine words, or in big integers if the type
// is wide.

import (
	"math/big"
	"math/bits"

	"github.com/querylearn/querylearn/internal/base/packed"
)

// Eval stores the value on x in value, which is zero and has room for it.
func (f *Formula) Eval(x packed.Bits, value packed.Vector) {
	if f.word == nil {
		v := f.Type.evalWide(f.Root, x)
		for i := range value {
			value[i] = Low(v)
			v.Rsh(v, 64)
		}
	} else {
		value[0] = f.word(x)
		for i := 1; i < len(value) && f.Type.Signed; i++ {
			value[i] = uint64(int64(value[0]) >> 63)
		}
	}
	value.Trim(f.Bits)
}

var lowWord = Ones(64)

// Low returns v modulo 2^64.
func Low(v *big.Int) uint64 { return new(big.Int).And(v, lowWord).Uint64() }

// Wrap converts v to a type of up to 64 bits, and extends it to 64 again.
func (t Type) Wrap(v uint64) uint64 {
	spare := uint(64-t.Width) & 63
	if t.Signed {
		return uint64(int64(v<<spare) >> spare)
	}
	return v << spare >> spare
}

// Func returns what op does to wrapped values of a type of up to 64 bits. The result
// has yet to be wrapped. An operation on one argument ignores the second.
func (t Type) Func(op Op) func(a, b uint64) uint64 {
	if op == Count {
		return func(a, _ uint64) uint64 { return uint64(bits.OnesCount64(a << (64 - t.Width))) }
	}
	if t.Signed {
		return operation[int64](op)
	}
	return operation[uint64](op)
}

func operation[T int64 | uint64](op Op) func(a, b uint64) uint64 {
	switch op {
	case Neg:
		return func(a, _ uint64) uint64 { return -a }
	case Not:
		return func(a, _ uint64) uint64 { return ^a }
	case Add:
		return func(a, b uint64) uint64 { return a + b }
	case Mul:
		return func(a, b uint64) uint64 { return a * b }
	case And:
		return func(a, b uint64) uint64 { return a & b }
	case Or:
		return func(a, b uint64) uint64 { return a | b }
	case Xor:
		return func(a, b uint64) uint64 { return a ^ b }
	case Shl:
		return func(a, b uint64) uint64 { return a << b }
	case Shr:
		return func(a, b uint64) uint64 { return uint64(T(a) >> b) }
	case Div:
		return func(a, b uint64) uint64 { return uint64(T(a) / T(b)) }
	case Rem:
		return func(a, b uint64) uint64 { return uint64(T(a) % T(b)) }
	case Min:
		return func(a, b uint64) uint64 { return uint64(min(T(a), T(b))) }
	}
	return func(a, b uint64) uint64 { return uint64(max(T(a), T(b))) }
}

// compile returns the function that e computes in a type that is not wide.
func (t Type) compile(e *Expr) func(packed.Bits) uint64 {
	args := make([]func(packed.Bits) uint64, len(e.Args))
	for i, arg := range e.Args {
		args[i] = t.compile(arg)
	}
	switch e.Op {
	case Const:
		value := t.Wrap(Low(e.Value))
		return func(packed.Bits) uint64 { return value }
	case Field:
		return t.compileField(e)
	case Linear:
		columns := make([]uint64, len(e.Columns))
		for i, column := range e.Columns {
			columns[i] = column.Uint64()
		}
		return func(x packed.Bits) (sum uint64) {
			for i, at := range e.Bits {
				sum ^= columns[i] & -(x.Word(at>>6) >> (at & 63) & 1)
			}
			return t.Wrap(sum)
		}
	case If:
		return func(x packed.Bits) uint64 { return args[e.branch(x)](x) }
	case Lookup:
		return func(x packed.Bits) uint64 { return t.Wrap(e.Table[args[0](x)]) }
	}
	apply := t.Func(e.Op)
	if len(args) == 1 {
		return func(x packed.Bits) uint64 { return t.Wrap(apply(args[0](x), 0)) }
	}
	return func(x packed.Bits) uint64 {
		value := args[0](x)
		for _, arg := range args[1:] {
			value = t.Wrap(apply(value, arg(x)))
		}
		return value
	}
}

// branch returns the argument that an If node takes.
func (e *Expr) branch(x packed.Bits) int {
	for _, at := range e.Bits {
		if x.At(at) != (e.Value.Bit(at) == 1) {
			return 1
		}
	}
	return 0
}

func (t Type) compileField(e *Expr) func(packed.Bits) uint64 {
	pieces, own := runs(e.Bits, func(at int) bool { return at%64 == 0 }), Type{len(e.Bits), e.Signed}
	return func(x packed.Bits) uint64 {
		value, filled := uint64(0), 0
		for _, piece := range pieces {
			value |= x.Word(piece[0]>>6) >> (piece[0] & 63) & (1<<len(piece) - 1) << filled
			filled += len(piece)
		}
		return t.Wrap(own.Wrap(value))
	}
}

// runs cuts a list of input bits wherever they are not consecutive, and before
// those at which cut holds.
func runs(list []int, cut func(at int) bool) (pieces [][]int) {
	from := 0
	for i := 1; i <= len(list); i++ {
		if i == len(list) || list[i] != list[i-1]+1 || cut(list[i]) {
			pieces, from = append(pieces, list[from:i]), i
		}
	}
	return pieces
}

// wideOps has the method of big.Int for each binary operation, and its name.
var wideOps = map[Op]struct {
	apply func(z, a, b *big.Int) *big.Int
	name  string
}{
	Add: {(*big.Int).Add, "Add"},
	Mul: {(*big.Int).Mul, "Mul"},
	And: {(*big.Int).And, "And"},
	Or:  {(*big.Int).Or, "Or"},
	Xor: {(*big.Int).Xor, "Xor"},
	Div: {(*big.Int).Div, "Div"},
	Rem: {(*big.Int).Mod, "Mod"},
	Shl: {func(z, a, b *big.Int) *big.Int { return z.Lsh(a, uint(b.Uint64())) }, "Lsh"},
	Shr: {func(z, a, b *big.Int) *big.Int { return z.Rsh(a, uint(b.Uint64())) }, "Rsh"},
}

// evalWide returns the value of e as a new integer.
func (t Type) evalWide(e *Expr, x packed.Bits) *big.Int {
	v := new(big.Int)
	switch e.Op {
	case Const:
		v.Set(e.Value)
	case Field:
		for k := len(e.Bits) - 1; k >= 0; k-- {
			if x.At(e.Bits[k]) {
				v.SetBit(v, k, 1)
			}
		}
		if e.Signed {
			v = Type{len(e.Bits), true}.Reduce(v)
		}
	case Linear:
		for i, at := range e.Bits {
			if x.At(at) {
				v.Xor(v, e.Columns[i])
			}
		}
	case If:
		v = t.evalWide(e.Args[e.branch(x)], x)
	case Neg:
		v.Neg(t.evalWide(e.Args[0], x))
	case Not:
		v.Not(t.evalWide(e.Args[0], x))
	default:
		v = t.evalWide(e.Args[0], x)
		for _, arg := range e.Args[1:] {
			v = t.clip(wideOps[e.Op].apply(v, v, t.evalWide(arg, x)))
		}
	}
	return t.clip(v)
}

// clip is [Type.Reduce] for a wide type. It returns v itself if that is in range.
func (t Type) clip(v *big.Int) *big.Int {
	if v.Sign() >= 0 && v.BitLen() <= t.Width {
		return v
	}
	return t.Reduce(v)
}
