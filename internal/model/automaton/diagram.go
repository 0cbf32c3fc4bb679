package automaton

// This file converts between automata and decision diagrams.

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/querylearn/querylearn/internal/model/bdd"
	"github.com/querylearn/querylearn/internal/model/logic"
)

// Determinizing gives up past these bounds, each some tens of milliseconds. An
// automaton that is already deterministic is never refused.
const (
	maxDiagramStates = 1 << 15
	maxDiagramSteps  = 1 << 23
)

// Diagram returns the reduced diagram of the function, or nil if that is large
// and the automaton was not made of one.
func (a *Automaton) Diagram() *bdd.Diagram {
	a.reduce.Do(func() {
		if a.source != nil {
			a.reduced = a.source.Reduce()
		} else {
			a.reduced = a.determinize()
		}
	})
	return a.reduced
}

// determinize makes a node of each vector of weights that some input reaches.
func (a *Automaton) determinize() *bdd.Diagram {
	states, _ := a.Size()
	statesLeft, stepsLeft := maxDiagramStates+states+len(a.layers), maxDiagramSteps+16*int64(states)
	s := a.newStepper()
	vectors := [][]Edge{{{0, 1}}}
	successors := make([][]int32, len(a.layers))
	var vector []Edge
	var key []byte
	for k, l := range a.layers {
		var next [][]Edge
		numbers := map[string]int32{}
		degree := 1 + len(l.edges)/max(2*l.States(), 1)
		for i := range 2 * len(vectors) {
			vector = s.step(vector[:0], vectors[i/2], l, i%2)
			key = a.appendKey(key[:0], vector)
			number, seen := numbers[string(key)]
			if !seen {
				number = int32(len(next))
				numbers[string(key)], next = number, append(next, slices.Clone(vector))
				statesLeft--
			}
			successors[k] = append(successors[k], number)
			stepsLeft -= int64(len(vectors[i/2]))*int64(degree) + 4*int64(len(vector))
			if statesLeft < 0 || stepsLeft < 0 {
				return nil
			}
		}
		vectors = next
	}

	b := bdd.NewBuilder(a.Order(), maxDiagramStates+states+len(a.layers))
	refs := make([]bdd.Ref, len(vectors))
	for i, v := range vectors {
		refs[i] = bdd.Leaf(a.weigh(v, a.final) != 0)
	}
	for k, next := range slices.Backward(successors) {
		above := make([]bdd.Ref, len(next)/2)
		for i := range above {
			above[i] = b.Node(int32(k), refs[next[2*i]], refs[next[2*i+1]])
		}
		refs = above
	}
	return b.Diagram(refs[0])
}

// appendKey sorts v, and appends text that it shares with its multiples alone.
func (a *Automaton) appendKey(key []byte, v []Edge) []byte {
	if len(v) == 0 {
		return key
	}
	slices.SortFunc(v, func(x, y Edge) int { return cmp.Compare(x.To, y.To) })
	scale := a.Field.Inv(int(v[0].Weight))
	for _, e := range v {
		key = binary.AppendUvarint(key, uint64(e.To))
		key = binary.AppendUvarint(key, uint64(a.Field.Mul(scale, int(e.Weight))))
	}
	return key
}

// expand gives a reduced diagram a state for each node, other than False, that
// an edge crossing a cut leads to.
func expand(d *bdd.Diagram) (layers []*Layer, final []int) {
	if d.Root == bdd.False {
		return nil, []int{0}
	}
	cut := []bdd.Ref{d.Root}
	numbers := make([]int32, len(d.Nodes)) // in the next cut, plus one
	for level, variable := range d.Order {
		l := &Layer{Var: variable, starts: make([]int32, 1, 2*len(cut)+1)}
		var next []bdd.Ref
		for i := range 2 * len(cut) {
			to := cut[i/2]
			if node := d.Nodes[to]; int(node.Level) == level {
				to = node.Child[i%2]
			}
			if to != bdd.False {
				if numbers[to] == 0 {
					next = append(next, to)
					numbers[to] = int32(len(next))
				}
				l.edges = append(l.edges, Edge{numbers[to] - 1, 1})
			}
			l.starts = append(l.starts, int32(len(l.edges)))
		}
		for _, r := range next {
			numbers[r] = 0
		}
		l.Width, cut, layers = len(next), next, append(layers, l)
	}
	return layers, []int{1}
}

// Lower adds the function to g, where inputs[i] is variable i. A diagram is far
// easier to prove things about than modular sums, so it is preferred unless it
// is much larger.
func (a *Automaton) Lower(g *logic.Graph, inputs []logic.Lit) logic.Lit {
	edges := 0
	if a.source == nil {
		for _, l := range a.layers {
			edges += len(l.edges)
		}
	}
	if d := a.Diagram(); a.source != nil || d != nil && d.Size() <= 1024+4*edges {
		return d.Lower(g, inputs)
	}

	p := a.Field.Order()
	values := make([]logic.Residue, len(a.final))
	for i, weight := range a.final {
		values[i] = logic.ResidueIf(logic.True, weight, p)
	}
	sum := func(edges []Edge) logic.Residue {
		total := logic.ResidueIf(logic.False, 0, p)
		for _, e := range edges {
			total = g.AddMod(total, g.ScaleMod(values[e.To], int(e.Weight), p), p)
		}
		return total
	}
	for _, l := range slices.Backward(a.layers) {
		above := make([]logic.Residue, l.States())
		for state := range above {
			if g.Err() != nil {
				return logic.False
			}
			above[state] = g.Select(inputs[l.Var], sum(l.Edges(state, 0)), sum(l.Edges(state, 1)))
		}
		values = above
	}
	return g.Equals(values[0], 0).Not()
}
