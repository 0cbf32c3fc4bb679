package program

import (
	"slices"

	"github.com/querylearn/querylearn/internal/algebra/monoid"
	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/model/logic"
)

// Up to this order, a wire for each element makes the better network.
const maxOneHot = 8

// maxWires bounds the products that a program may reach at one step. A tenth of a
// second's work reaches so many.
const maxWires = 1 << 17

// Lower adds the program to g, where inputs[i] is variable i. It refuses as soon as
// the program looks too large.
func (p *Program) Lower(g *logic.Graph, inputs []logic.Lit) logic.Lit {
	if digits := p.Monoid.Digits(); digits != nil && p.Monoid.Order() > maxOneHot {
		return p.lowerDigits(g, inputs, digits)
	}
	return p.lowerOneHot(g, inputs)
}

// lowerOneHot has a wire for each state, true for the current one.
func (p *Program) lowerOneHot(g *logic.Graph, inputs []logic.Lit) logic.Lit {
	b := p.branching(g.Context(), p.steps)
	if b.start == rejected {
		return logic.False
	}
	states, wires := []int{b.start}, []logic.Lit{logic.True}
	index := map[int]int{}
	for step, in := range p.steps {
		before := g.Nodes()
		var next []int
		var sources [][2]logic.Lit
		clear(index)
		for i, a := range states {
			if g.Err() != nil {
				return logic.False
			}
			if wires[i] == logic.False {
				continue
			}
			for bit := range 2 {
				to := b.next(step, a, bit)
				if to == rejected {
					continue
				}
				k, known := index[to]
				if !known {
					k, index[to] = len(next), len(next)
					next, sources = append(next, to), append(sources, [2]logic.Lit{})
				}
				sources[k][bit] = g.Or(sources[k][bit], wires[i])
			}
		}
		states, wires = next, wires[:0]
		for _, from := range sources {
			wires = append(wires, g.Mux(inputs[in.Var], from[0], from[1]))
		}
		ahead := int64(g.Nodes()-before) * int64(len(p.steps)-1-step)
		if len(states) > maxWires || !b.merged && int64(g.Nodes())+ahead > logic.MaxGates {
			g.Stop(fault.Limit("the program reaches %d elements of %v, too many to give each a wire; save it as JSON instead", len(states), p.Monoid))
		}
	}
	var accepted []logic.Lit
	for i, a := range states {
		if b.accepts(a) {
			accepted = append(accepted, wires[i])
		}
	}
	return g.OrAll(accepted...)
}

// lowerDigits computes each digit of the product in binary.
func (p *Program) lowerDigits(g *logic.Graph, inputs []logic.Lit, digits []monoid.Digit) logic.Lit {
	values := make([]logic.Residue, len(digits))
	place := 1
	for i, d := range digits {
		constant := func(a int) logic.Residue { return logic.ResidueIf(logic.True, a/place%d.Base, d.Base) }
		values[i] = constant(p.start)
		for _, in := range p.steps {
			if g.Err() != nil {
				return logic.False
			}
			if emitted := g.Select(inputs[in.Var], constant(in.Zero), constant(in.One)); d.And {
				values[i][0] = g.And(values[i][0], emitted[0])
			} else {
				values[i] = g.AddMod(values[i], emitted, d.Base)
			}
		}
		place *= d.Base
	}

	// Splitting the set digit by digit lets full ranges cost nothing.
	var among func(accepting []int, top, size int) logic.Lit
	among = func(accepting []int, top, size int) logic.Lit {
		if len(accepting) == size || g.Err() != nil {
			return logic.True
		}
		size /= digits[top].Base
		var cases []logic.Lit
		for len(accepting) > 0 {
			prefix := accepting[0] / size
			end, _ := slices.BinarySearch(accepting, (prefix+1)*size)
			cases = append(cases, g.And(g.Equals(values[top], prefix%digits[top].Base), among(accepting[:end], top-1, size)))
			accepting = accepting[end:]
		}
		return g.OrAll(cases...)
	}
	return among(p.Accepting, len(digits)-1, p.Monoid.Order())
}
