package program

import (
	"cmp"
	"slices"

	"github.com/querylearn/querylearn/internal/algebra/monoid"
	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/model/logic"
)

// Up to this order, a wire for each element makes the better network.
const maxOneHot = 8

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
	b, ok := p.branching(g.Context(), p.steps)
	if !ok {
		g.Stop(cmp.Or(g.Context().Err(), fault.Limit("the program reaches too many elements of %v to give each a wire; save it as JSON instead", p.Monoid)))
	}
	if !ok || b.start == rejected {
		return logic.False
	}
	wires := []logic.Lit{logic.True}
	for step, layer := range b.layers {
		var sources [][2]logic.Lit // of each next state, by bit
		for state, next := range layer {
			for bit, to := range next {
				for int(to) >= len(sources) {
					sources = append(sources, [2]logic.Lit{})
				}
				if to != rejected {
					sources[to][bit] = g.Or(sources[to][bit], wires[state])
				}
			}
		}
		wires = wires[:0]
		for _, from := range sources {
			wires = append(wires, g.Mux(inputs[p.steps[step].Var], from[0], from[1]))
		}
	}
	return wires[0]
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
