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

// A model of at most this many variables remembers its values.
const maxMemoized = 22

// newModel pairs an automaton with an equal function that takes the given work.
func (l *learner) newModel(a *automaton.Automaton, eval func(packed.Bits) bool, work float64) *Model {
	charged := func(x packed.Bits) bool {
		l.spend(work)
		return eval(x)
	}
	order := a.Order()
	if len(order) > maxMemoized {
		return &Model{a, charged}
	}
	known, values := packed.NewVector(1<<len(order)), packed.NewVector(1<<len(order))
	point := l.newPoint()
	return &Model{a, func(x packed.Bits) bool {
		x.Unpack(point)
		index := 0
		for _, variable := range order {
			index = index<<1 | point.Bit(variable)
		}
		if !known.At(index) {
			values.Set(index, charged(x))
			known.Flip(index)
		}
		return values.At(index)
	}}
}

func (l *learner) sumModel(s *sum) *Model {
	return l.newModel(l.sumAutomaton(s), func(x packed.Bits) bool { return s.value(x) != 0 }, s.work())
}

// A cut groups the terms into the nodes of an automaton.
type cut struct {
	node  []int32 // of each term
	nodes int
}

// cuts groups the terms by their exponents in the first 0, 1, 2, ... columns.
func (l *learner) cuts(terms []term, columns []column) []cut {
	cuts := []cut{{make([]int32, len(terms)), 1}}
	for i, c := range columns {
		if cuts[i].nodes == len(terms) {
			cuts = append(cuts, cuts[i])
			continue
		}
		l.spend(float64(40 * len(terms)))
		next, nodes := make([]int32, len(terms)), map[[2]int32]int32{}
		for j := range next {
			key := [2]int32{cuts[i].node[j], int32(terms[j].powers[c.index])}
			if _, ok := nodes[key]; !ok {
				nodes[key] = int32(len(nodes))
			}
			next[j] = nodes[key]
		}
		cuts = append(cuts, cut{next, len(nodes)})
	}
	return cuts
}

// sumAutomaton gives each term a path. The paths share their beginnings up to a
// bridge, which applies the coefficients, and their ends after it. A node holds an
// element of the field, with one state for each digit.
func (l *learner) sumAutomaton(s *sum) *automaton.Automaton {
	if len(s.columns) == 0 {
		return automaton.New(l.field, nil, []int{s.value("")})
	}
	reversed := slices.Clone(s.columns)
	slices.Reverse(reversed)
	heads, tails := l.cuts(s.terms, s.columns), l.cuts(s.terms, reversed)
	slices.Reverse(tails)
	bridge := 0
	for bridge < len(s.columns)-1 && heads[bridge+1].nodes <= tails[bridge+1].nodes {
		bridge++
	}
	cuts := slices.Concat(heads[:bridge+1], tails[bridge+1:])

	p, k := s.Char(), s.degree
	b := automaton.NewBuilder(l.field)
	for i, c := range s.columns {
		l.spend(float64(200 * k * k * len(s.terms)))
		b.Read(c.variable, k*cuts[i+1].nodes)
		digits := k
		if i == 0 {
			digits = 1 // the start state
		}
		multiply := func(from, bit, to, factor int) {
			for digit, unit := 0, 1; digit < digits; digit, unit = digit+1, unit*p {
				for d, product := 0, s.Mul(unit, factor); product != 0; d, product = d+1, product/p {
					b.Add(k*from+digit, bit, k*to+d, product%p)
				}
			}
		}
		joined := make([]bool, max(cuts[i].nodes, cuts[i+1].nodes))
		for j, t := range s.terms {
			from, to, factor := int(cuts[i].node[j]), int(cuts[i+1].node[j]), t.coeff
			if i != bridge {
				// Away from the bridge, the end nearer to it identifies an edge.
				edge := from
				if i < bridge {
					edge = to
				}
				if joined[edge] {
					continue
				}
				joined[edge], factor = true, 1
			}
			multiply(from, 0, to, factor)
			multiply(from, 1, to, s.Mul(factor, s.root[t.powers[c.index]]))
		}
	}
	final := make([]int, k)
	for digit, unit := 0, 1; digit < k; digit, unit = digit+1, unit*p {
		final[digit] = s.trace(unit)
	}
	return b.Finish(final)
}
