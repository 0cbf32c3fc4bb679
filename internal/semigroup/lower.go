package semigroup

import (
	"github.com/querylearn/querylearn/internal/logic"
)

// Lower adds the program to g, where inputs[i] is variable i.
func (p *Program) Lower(g *logic.Graph, inputs []logic.Lit) logic.Lit {
	// One wire for each reachable product says whether it is the current one.
	products, wires := []int{p.start}, []logic.Lit{logic.True}
	index := map[int]int{}
	for _, in := range p.steps {
		var next []int
		var sources [][2]logic.Lit
		clear(index)
		for i, a := range products {
			if g.Err() != nil {
				return logic.False
			}
			for value, emitted := range [2]int{in.Zero, in.One} {
				b := p.Monoid.mul(a, emitted)
				k, known := index[b]
				if !known {
					k, index[b] = len(next), len(next)
					next, sources = append(next, b), append(sources, [2]logic.Lit{})
				}
				sources[k][value] = g.Or(sources[k][value], wires[i])
			}
		}
		products, wires = next, wires[:0]
		for _, from := range sources {
			wires = append(wires, g.Mux(inputs[in.Var], from[0], from[1]))
		}
	}
	var accepted []logic.Lit
	for i, a := range products {
		if p.Accepts(a) {
			accepted = append(accepted, wires[i])
		}
	}
	return g.OrAll(accepted...)
}
