package automaton

import "github.com/querylearn/querylearn/internal/model/bdd"

// Source returns the diagram that a was made from, which need not be reduced, or
// nil if it was made of layers. Unlike [Automaton.Diagram] it costs nothing.
func (a *Automaton) Source() *bdd.Diagram { return a.source }

// Rename returns the automaton that reads variable names[i] where a reads i.
func (a *Automaton) Rename(names []int) *Automaton {
	if a.source != nil {
		renamed := *a.source
		renamed.Order = make([]int, len(a.source.Order))
		for level, variable := range a.source.Order {
			renamed.Order[level] = names[variable]
		}
		return FromDiagram(a.Field, &renamed)
	}
	layers := make([]*Layer, len(a.layers))
	for i, l := range a.layers {
		layers[i] = new(*l)
		layers[i].Var = names[l.Var]
	}
	return New(a.Field, layers, a.final)
}
