package nested

// This file drops and merges rules. A level lists every consequence of the
// target's rules, such as x = 1 and y = 1 for xy = 1. Decision diagrams prove
// each step, so the function stays the same and nobody need be asked again.

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/querylearn/querylearn/internal/bdd"
	"github.com/querylearn/querylearn/internal/logic"
	"github.com/querylearn/querylearn/internal/packed"
	"github.com/querylearn/querylearn/internal/poly"
)

const (
	maxSmallTerms = 24      // a larger test is kept, and taken for a free variable
	maxSmallTests = 512     // a list with more is left as it is
	maxNodes      = 1 << 18 // of all the diagrams of one list
	maxMerged     = 8       // tests of a group and part
	maxCandidates = 48      // equations that a merged test may combine
	mergeRounds   = 12
)

func (t test) small() bool { return len(t.Polynomial) <= maxSmallTerms }

type shortener struct {
	*bdd.Builder
	h      *Hypothesis
	poll   func()
	rng    *rand.Rand
	gates  *logic.Graph
	inputs []logic.Lit
	known  []bool // the variables of the diagrams
	free   int32  // the level of the next large test
}

// A clause is a test with the inputs on which it fires.
type clause struct {
	test
	fires bdd.Ref
}

// newShortener returns nil if there is nothing to gain, or too much to do.
func newShortener(h *Hypothesis, groups []group, poll func()) *shortener {
	s := &shortener{h: h, poll: poll, rng: rand.New(rand.NewPCG(1, 1)), known: make([]bool, h.Vars())}
	var large, order []int
	small := 0
	for _, g := range groups {
		for _, t := range g.tests {
			if !t.small() {
				large = append(large, h.Vars()+len(large))
				continue
			}
			small++
			for _, v := range variables(t.Polynomial) {
				if !s.known[v] {
					s.known[v], order = true, append(order, v)
				}
			}
		}
	}
	if small < 2 || small+len(large) > maxSmallTests {
		return nil
	}
	s.gates = logic.New(context.Background(), h.Vars()+len(large))
	s.inputs = s.gates.InputLits()
	s.Builder = bdd.NewBuilder(append(large, order...), maxNodes)
	return s
}

func variables(p poly.Polynomial) (vars []int) {
	for _, t := range p {
		vars = append(vars, t.Vars...)
	}
	return vars
}

func (s *shortener) clause(t test) clause {
	s.poll()
	if !t.small() {
		s.free++
		return clause{t, s.Node(s.free-1, bdd.False, bdd.True)}
	}
	fires := s.gates.OrAll(t.Lower(s.gates, s.inputs, s.h.Modulus())...)
	return clause{t, s.Import(context.Background(), s.gates.Cone(fires))}
}

// passing returns the inputs of a region on which none of the clauses fires.
func (s *shortener) passing(region bdd.Ref, clauses ...clause) bdd.Ref {
	for _, c := range clauses {
		s.poll()
		region = s.Xor(region, s.And(region, c.fires))
	}
	return region
}

// shorten works from the last group to the first. A group need catch only the
// inputs that reach it and to which the later ones give the other value.
func (h *Hypothesis) shorten(groups []group, poll func()) []group {
	s := newShortener(h, groups, poll)
	if s == nil {
		return groups
	}
	clauses, reach := make([][]clause, len(groups)), []bdd.Ref{bdd.True}
	for depth, g := range groups {
		for _, t := range g.tests {
			clauses[depth] = append(clauses[depth], s.clause(t))
		}
		reach = append(reach, s.passing(reach[depth], clauses[depth]...))
	}
	groups = slices.Clone(groups)
	later := bdd.Leaf(valueAt(len(groups)))
	for depth := len(groups) - 1; depth >= 0; depth-- {
		value := bdd.Leaf(valueAt(depth))
		wrong := s.Xor(later, value)
		need := s.And(s.Xor(reach[depth], reach[depth+1]), wrong)
		kept := s.merge(depth, need, s.drop(need, clauses[depth]))
		if s.Full() {
			break
		}
		groups[depth] = group{}
		for _, c := range kept {
			groups[depth].tests = append(groups[depth].tests, c.test)
		}
		later = s.Xor(value, s.passing(wrong, kept...))
	}
	return groups
}

// drop removes the clauses that the others make idle, the most complex first.
func (s *shortener) drop(need bdd.Ref, clauses []clause) []clause {
	left := []bdd.Ref{need} // after each prefix
	for i, c := range clauses {
		left = append(left, s.passing(left[i], c))
	}
	var kept []clause
	uncaught := bdd.True // by those kept
	for i, c := range slices.Backward(clauses) {
		if s.And(left[i], uncaught) != bdd.False {
			kept, uncaught = append(kept, c), s.passing(uncaught, c)
		}
	}
	slices.Reverse(kept)
	return kept
}

// merge replaces small clauses of one part by a single one: all of them if it
// can, and otherwise two at a time.
func (s *shortener) merge(depth int, need bdd.Ref, clauses []clause) []clause {
	for i, first := range clauses {
		var alike []int
		for j, c := range clauses {
			if c.small() && c.part == first.part {
				alike = append(alike, j)
			}
		}
		if len(alike) < 2 || len(alike) > maxMerged || alike[0] != i {
			continue
		}
		choices := [][]int{alike}
		for k := 1; len(alike) > 2 && k < len(alike); k++ {
			for _, j := range alike[:k] {
				choices = append(choices, []int{j, alike[k]})
			}
		}
		for _, chosen := range choices {
			var old, others []clause
			for j, c := range clauses {
				if slices.Contains(chosen, j) {
					old = append(old, c)
				} else {
					others = append(others, c)
				}
			}
			if c, ok := s.replacement(depth, s.passing(need, others...), old); ok {
				return s.merge(depth, need, s.drop(need, slices.Insert(others, chosen[0], c)))
			}
		}
	}
	return clauses
}

// replacement looks for one equation of a level that fires on all of need, and is
// shorter to read than the old ones. It fits one to a sample of need, and adds to
// the sample whatever that misses.
func (s *shortener) replacement(depth int, need bdd.Ref, old []clause) (clause, bool) {
	maxTerms := len(old) - 1
	for _, c := range old {
		maxTerms += len(c.Polynomial)
	}
	f := newFitter(s.candidates(depth, old), s.h.Modulus())
	missed := need
	for round := 0; round < mergeRounds && missed != bdd.False && !s.Full(); round++ {
		diagram := s.Diagram(missed)
		for range 8 {
			f.require(packed.Pack(diagram.Sample(len(s.inputs), s.rng)))
		}
		p, ok := f.fit(min(maxTerms-1, maxSmallTerms), s.poll)
		if !ok {
			break
		}
		c := s.clause(test{p, old[0].part})
		if missed = s.passing(need, c); missed == bdd.False {
			return c, !s.Full()
		}
	}
	return clause{}, false
}

// candidates returns the old tests and other small equations on their variables.
func (s *shortener) candidates(depth int, old []clause) []poly.Polynomial {
	var found []poly.Polynomial
	var vars []int
	for _, c := range old {
		found, vars = append(found, c.Polynomial), append(vars, variables(c.Polynomial)...)
	}
	foreign := func(v int) bool { return !slices.Contains(vars, v) }
	unknown := func(v int) bool { return !s.known[v] }
	for e := range s.h.levels[depth].Equations() {
		if len(found) == maxCandidates {
			break
		}
		if e.Part != old[0].part || slices.ContainsFunc(s.h.space.monomial(e.Column), foreign) {
			continue
		}
		s.poll()
		if t := s.h.test(depth, e); t.small() && !slices.ContainsFunc(variables(t.Polynomial), unknown) {
			found = append(found, t.Polynomial)
		}
	}
	return found
}
