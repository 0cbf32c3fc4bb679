package list

// This file drops and merges rules. A level lists every consequence of the
// target's rules, such as x = 1 and y = 1 for xy = 1. Decision diagrams prove
// each step, so the function stays the same and nobody need be asked again.

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/querylearn/querylearn/internal/algebra/gf"
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/bdd"
	"github.com/querylearn/querylearn/internal/model/logic"
)

const (
	maxSmallTests = 512     // a list with more is left as it is
	maxNodes      = 1 << 18 // of all the diagrams of one list
	maxMerged     = 16      // tests of a group
	maxCandidates = 48      // equations that a merged test may combine
	mergeRounds   = 12

	shortTest, longTest = 12, 48 // terms
	shortEnough         = 5      // rules
)

// Shortened returns a short list of the function of the groups. Merging tests halves
// the rules of lists of conjunctions, and leaves a fifth fewer over all the classes of
// BenchmarkSubmoduleClasses.
func (h *Chain) Shortened(groups []Group, poll func()) *List {
	return h.assemble(h.shorten(groups, effort{shortTest, poll}))
}

// Readable is [Chain.Shortened], but also reasons about long tests, which is slow, if
// short ones leave many rules. Lists of dense polynomials then get up to 3 times shorter.
func (h *Chain) Readable(groups []Group, poll func()) *List {
	best := h.Shortened(groups, poll)
	hasLong := func(g Group) bool {
		return slices.ContainsFunc(g.Tests, func(t Polynomial) bool { return len(t) > shortTest && len(t) <= longTest })
	}
	if len(best.Rules()) > shortEnough && slices.ContainsFunc(groups, hasLong) {
		if other := h.assemble(h.shorten(groups, effort{longTest, poll})); len(other.Rules()) < len(best.Rules()) {
			return other
		}
	}
	return best
}

// An effort says how hard to try.
type effort struct {
	maxTerms int // a larger test is kept, and taken for a free variable
	poll     func()
}

func (e effort) small(test Polynomial) bool { return len(test) <= e.maxTerms }

type shortener struct {
	b      *bdd.Builder
	effort effort
	h      *Chain
	rng    *rand.Rand
	gates  *logic.Graph
	inputs []logic.Lit
	known  []bool // the variables of the diagrams
	free   int32  // the level of the next large test
}

// A clause is a test with the inputs on which it fires.
type clause struct {
	test  Polynomial
	fires bdd.Ref
}

// newShortener returns nil if there is nothing to gain, or too much to do.
func newShortener(h *Chain, groups []Group, e effort) *shortener {
	s := &shortener{h: h, effort: e, rng: rand.New(rand.NewPCG(1, 1)), known: make([]bool, h.Vars())}
	var large, order []int
	count := 0
	for _, g := range groups {
		for _, t := range g.Tests {
			if !s.effort.small(t) {
				large = append(large, h.Vars()+len(large))
				continue
			}
			count++
			for _, v := range variables(t) {
				if !s.known[v] {
					s.known[v], order = true, append(order, v)
				}
			}
		}
	}
	if count < 2 || count+len(large) > maxSmallTests {
		return nil
	}
	s.gates = logic.New(context.Background(), h.Vars()+len(large))
	s.inputs = s.gates.InputLits()
	s.b = bdd.NewBuilder(append(large, order...), maxNodes)
	return s
}

func variables(p Polynomial) (vars []int) {
	for _, t := range p {
		vars = append(vars, t.Vars...)
	}
	return vars
}

func (s *shortener) clause(t Polynomial) clause {
	s.effort.poll()
	if !s.effort.small(t) {
		s.free++
		return clause{t, s.b.Node(s.free-1, bdd.False, bdd.True)}
	}
	fires := s.gates.OrAll(t.Lower(s.gates, s.inputs, s.h.Modulus())...)
	return clause{t, s.b.Import(context.Background(), s.gates.Cone(fires))}
}

func (s *shortener) sample(d *bdd.Diagram) packed.Bits {
	return packed.Pack(d.Sample(len(s.inputs), s.rng))
}

// passing returns the inputs of a region on which none of the clauses fires.
func (s *shortener) passing(region bdd.Ref, clauses ...clause) bdd.Ref {
	for _, c := range clauses {
		s.effort.poll()
		region = s.b.Xor(region, s.b.And(region, c.fires))
	}
	return region
}

// shorten works from the last group to the first. A group need catch only the
// inputs that reach it and to which the later ones give the other value.
func (h *Chain) shorten(groups []Group, e effort) []Group {
	s := newShortener(h, groups, e)
	if s == nil {
		return groups
	}
	clauses, reach := make([][]clause, len(groups)), []bdd.Ref{bdd.True}
	for depth, g := range groups {
		for _, t := range g.Tests {
			clauses[depth] = append(clauses[depth], s.clause(t))
		}
		reach = append(reach, s.passing(reach[depth], clauses[depth]...))
	}
	groups = slices.Clone(groups)
	later := bdd.Leaf(ValueAt(len(groups)))
	for depth := len(groups) - 1; depth >= 0; depth-- {
		value := bdd.Leaf(ValueAt(depth))
		wrong := s.b.Xor(later, value)
		need := s.b.And(s.b.Xor(reach[depth], reach[depth+1]), wrong)
		kept := s.merge(depth, need, s.drop(need, clauses[depth]))
		if s.b.Full() {
			break
		}
		groups[depth] = Group{}
		for _, c := range kept {
			groups[depth].Tests = append(groups[depth].Tests, c.test)
		}
		later = s.b.Xor(value, s.passing(wrong, kept...))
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
		if s.b.And(left[i], uncaught) != bdd.False {
			kept, uncaught = append(kept, c), s.passing(uncaught, c)
		}
	}
	slices.Reverse(kept)
	return kept
}

// merge replaces several small clauses by one, for as long as it can.
func (s *shortener) merge(depth int, need bdd.Ref, clauses []clause) []clause {
	for _, chosen := range s.mergers(clauses) {
		var old, others []clause
		for i, c := range clauses {
			if slices.Contains(chosen, i) {
				old = append(old, c)
			} else {
				others = append(others, c)
			}
		}
		if c, ok := s.replacement(depth, s.passing(need, others...), old); ok {
			return s.merge(depth, need, s.drop(need, slices.Insert(others, chosen[0], c)))
		}
	}
	return clauses
}

// mergers lists the sets of small clauses worth merging: all of them, those of
// each prime, and then the pairs.
func (s *shortener) mergers(clauses []clause) (sets [][]int) {
	m := s.h.Modulus()
	var all []int
	for i, c := range clauses {
		if s.effort.small(c.test) {
			all = append(all, i)
		}
	}
	if len(all) > maxMerged {
		return nil
	}
	add := func(set ...int) {
		if len(set) > 1 && !slices.ContainsFunc(sets, func(other []int) bool { return slices.Equal(set, other) }) {
			sets = append(sets, set)
		}
	}
	add(all...)
	for _, power := range gf.Factor(m) {
		add(slices.DeleteFunc(slices.Clone(all), func(i int) bool { return orderOf(clauses[i].test, m)%power.Prime != 0 })...)
	}
	for k, j := range all {
		for _, i := range all[:k] {
			add(i, j)
		}
	}
	return sets
}

// replacement looks for one equation of a level that fires on all of need, and is
// shorter to read than the old ones. It fits one to a sample of need, and adds to
// the sample whatever that misses.
func (s *shortener) replacement(depth int, need bdd.Ref, old []clause) (clause, bool) {
	maxTerms := len(old) - 1
	for _, c := range old {
		maxTerms += len(c.test)
	}
	f := newFitter(s.candidates(depth, old), s.h.Modulus())
	missed := need
	for round := 0; round < mergeRounds && missed != bdd.False && !s.b.Full(); round++ {
		diagram := s.b.Diagram(missed)
		for range 8 {
			f.require(s.sample(diagram))
		}
		p, ok := f.fit(min(maxTerms-1, s.effort.maxTerms), s.effort.poll)
		if !ok {
			break
		}
		c := s.clause(p)
		missed = s.passing(need, c)
		if missed == bdd.False {
			return c, !s.b.Full()
		}
	}
	return clause{}, false
}

// candidates returns the old tests and other small equations on their variables.
func (s *shortener) candidates(depth int, old []clause) []Polynomial {
	var found []Polynomial
	var vars []int
	for _, c := range old {
		found, vars = append(found, c.test), append(vars, variables(c.test)...)
	}
	foreign := func(v int) bool { return !slices.Contains(vars, v) }
	unknown := func(v int) bool { return !s.known[v] }
	for e := range s.h.levels[depth].Equations() {
		if len(found) == maxCandidates {
			break
		}
		if slices.ContainsFunc(s.h.space.monomials.monomial(e.Column), foreign) {
			continue
		}
		s.effort.poll()
		if t := s.h.test(depth, e); s.effort.small(t) && !slices.ContainsFunc(variables(t), unknown) {
			found = append(found, t)
		}
	}
	return found
}
