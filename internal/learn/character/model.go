package character

import (
	"slices"

	"github.com/querylearn/querylearn/internal/algebra/gf"
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/automaton"
)

// A Model is an automaton with a quicker way to evaluate it during its run.
type Model struct {
	Automaton *automaton.Automaton
	eval      func(packed.Bits) bool
}

// Zero returns the model that is false everywhere.
func Zero(prime int) *Model {
	a := automaton.New(gf.Prime(prime), nil, []int{0})
	return &Model{a, a.Eval}
}

// Eval returns the prediction for x.
func (m *Model) Eval(x packed.Bits) bool { return m.eval(x) }

// newModel pairs an automaton with an equal function that takes the given work.
func (l *learner) newModel(a *automaton.Automaton, eval func(packed.Bits) bool, work float64) *Model {
	return &Model{a, func(x packed.Bits) bool {
		l.spend(work)
		return eval(x)
	}}
}

func (l *learner) sumModel(s *sum) *Model {
	a := l.sumAutomaton(s)
	switch {
	case len(s.columns) <= fewColumns:
		return l.newModel(a, a.Eval, s.work())
	case len(s.roots.root) == 2:
		return l.newModel(a, func(x packed.Bits) bool { return s.signedValue(x) != 0 }, s.work())
	}
	return l.newModel(a, func(x packed.Bits) bool { return s.value(x) != 0 }, float64((len(s.columns)+16)*len(s.terms))/2)
}

// A cut groups the terms into the nodes of an automaton.
type cut struct {
	node  []int32 // of each term
	nodes int
}

// cuts groups the terms, before each column and after the last, by their exponents
// from there on.
func (l *learner) cuts(s *sum) []cut {
	cuts := make([]cut, len(s.columns)+1)
	cuts[len(s.columns)] = cut{make([]int32, len(s.terms)), 1}
	for i, c := range slices.Backward(s.columns) {
		if cuts[i+1].nodes == len(s.terms) {
			cuts[i] = cuts[i+1]
			continue
		}
		l.spend(float64(40 * len(s.terms)))
		next, nodes := make([]int32, len(s.terms)), map[[2]int32]int32{}
		for j := range next {
			key := [2]int32{cuts[i+1].node[j], int32(s.terms[j].powers[c.index])}
			if _, ok := nodes[key]; !ok {
				nodes[key] = int32(len(nodes))
			}
			next[j] = nodes[key]
		}
		cuts[i] = cut{next, len(nodes)}
	}
	return cuts
}

// sumAutomaton gives each term a path. The first edge applies its coefficient, and
// paths share their ends. A node holds an element of the field, with one state for
// each digit.
func (l *learner) sumAutomaton(s *sum) *automaton.Automaton {
	f := s.roots
	if len(s.columns) == 0 {
		return automaton.New(l.field, nil, []int{f.trace(s.total)})
	}
	cuts, p, k := l.cuts(s), f.Char(), f.degree
	b := automaton.NewBuilder(l.field)
	for i, c := range s.columns {
		l.spend(float64(200 * k * k * len(s.terms)))
		b.Read(c.variable, k*cuts[i+1].nodes)
		joined := make([]bool, cuts[i].nodes)
		for j, t := range s.terms {
			from, to, factor, digits := int(cuts[i].node[j]), int(cuts[i+1].node[j]), 1, k
			if i == 0 { // the one start state
				from, factor, digits = 0, t.coeff, 1
			} else if joined[from] {
				continue
			}
			joined[from] = true
			for bit, weight := range [2]int{factor, f.Mul(factor, f.root[t.powers[c.index]])} {
				for digit, unit := 0, 1; digit < digits; digit, unit = digit+1, unit*p {
					for d, product := 0, f.Mul(unit, weight); product != 0; d, product = d+1, product/p {
						b.Add(k*from+digit, bit, k*to+d, product%p)
					}
				}
			}
		}
	}
	final := make([]int, k)
	for digit, unit := 0, 1; digit < k; digit, unit = digit+1, unit*p {
		final[digit] = f.trace(unit)
	}
	return b.Finish(final)
}
