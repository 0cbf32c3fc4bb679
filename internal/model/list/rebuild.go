package list

// This file finds a second list for the same function. A level catches all that
// its degree allows, which can smear one late rule over many early products of
// it. Taking one rule at a time, whichever catches most, avoids that.

import (
	"slices"

	"github.com/querylearn/querylearn/internal/algebra/zmod"
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/bdd"
)

const (
	shortTest, longTest = 12, 48 // terms
	shortEnough         = 4      // rules
	maxRebuiltRules     = 24
	maxRebuiltColumns   = 1024
	samplesToSaturate   = 16
	SamplesForCoverage  = 128
)

// Readable returns a short list of the function of the groups. It reasons about
// long tests, which is slow, only if short ones leave many rules.
func (h *Chain) Readable(groups []Group, poll func()) *List {
	best := h.shorter(groups, effort{shortTest, poll})
	hasLong := func(g Group) bool {
		return slices.ContainsFunc(g.Tests, func(t Polynomial) bool { return len(t) > shortTest && len(t) <= longTest })
	}
	if len(best.Rules()) > shortEnough+1 && slices.ContainsFunc(groups, hasLong) {
		if other := h.shorter(groups, effort{longTest, poll}); len(other.Rules()) < len(best.Rules()) {
			return other
		}
	}
	return best
}

// Shortened is a quicker and rougher [Chain.Readable].
func (h *Chain) Shortened(groups []Group, poll func()) *List {
	return h.assemble(h.shorten(groups, effort{shortTest, poll}))
}

// shorter returns the shorter of the groups shortened and the groups rebuilt.
func (h *Chain) shorter(groups []Group, e effort) *List {
	groups = h.shorten(groups, e)
	shortened := h.assemble(groups)
	if rules := len(shortened.Rules()); rules <= shortEnough || rules > maxRebuiltRules {
		return shortened
	}
	var vars []int
	for _, g := range groups {
		for _, t := range g.Tests {
			if !e.small(t) {
				return shortened
			}
			vars = append(vars, variables(t)...)
		}
	}
	slices.Sort(vars)
	vars = slices.Compact(vars)
	degree := min(h.space.degree, len(vars))
	if CountMonomials(len(vars), degree) > maxRebuiltColumns {
		return shortened
	}
	compact := NewChain(len(vars), h.Modulus(), degree)
	if rebuilt, ok := compact.rebuild(rename(groups, func(v int) int { return slices.Index(vars, v) }), e); ok {
		if other := h.assemble(rename(rebuilt, func(v int) int { return vars[v] })); len(other.Rules()) < len(shortened.Rules()) {
			return other
		}
	}
	return shortened
}

// rename takes a map of variables that keeps their order.
func rename(groups []Group, to func(int) int) []Group {
	renamed := make([]Group, len(groups))
	for depth, g := range groups {
		for _, t := range g.Tests {
			t = slices.Clone(t)
			for i := range t {
				t[i].Vars = slices.Clone(t[i].Vars)
				for k, v := range t[i].Vars {
					t[i].Vars[k] = to(v)
				}
			}
			renamed[depth].Tests = append(renamed[depth].Tests, t)
		}
	}
	return renamed
}

// function returns the inputs on which groups of small tests give true.
func (s *shortener) function(groups []Group) bdd.Ref {
	f := bdd.Leaf(ValueAt(len(groups)))
	for depth, g := range slices.Backward(groups) {
		value := bdd.Leaf(ValueAt(depth))
		for _, t := range g.Tests {
			f = s.Xor(value, s.passing(s.Xor(f, value), s.clause(t)))
		}
	}
	return f
}

// rebuild gives h, which has no levels yet, one for each run of chosen rules.
func (h *Chain) rebuild(old []Group, e effort) (groups []Group, ok bool) {
	s := newShortener(h, old, e)
	if s == nil {
		return nil, false
	}
	f := s.function(old)
	left := [2]bdd.Ref{s.Xor(f, bdd.True), f} // the inputs of each value not yet caught
	var levels [2]zmod.Span
	var options [2][]clause
	for steps, last := 0, -1; left[0] != bdd.False && left[1] != bdd.False; steps++ {
		if s.Full() || steps == maxRebuiltRules {
			return nil, false
		}
		for value := range 2 {
			if value != last { // its rules must spare the inputs of the other value
				levels[value], options[value] = s.sparing(left[1-value])
			}
		}
		value, best := s.widest(left, options)
		if value < 0 {
			return nil, false
		}
		for len(groups) == 0 || (len(groups)-1)%2 != value {
			h.levels, groups = append(h.levels, levels[len(groups)%2]), append(groups, Group{})
		}
		groups[len(groups)-1].Tests = append(groups[len(groups)-1].Tests, best.test)
		left[value], last = s.passing(left[value], best), value
	}
	groups = h.shorten(groups, e)
	return groups, s.function(groups) == f && !s.Full()
}

// sparing returns the span of a set of inputs, and small clauses that fire on
// none of them.
func (s *shortener) sparing(set bdd.Ref) (span zmod.Span, clauses []clause) {
	space := s.h.space
	span = space.zero
	for missed := set; missed != bdd.False && !s.Full(); {
		diagram := s.Diagram(missed)
		for idle := 0; idle < samplesToSaturate; idle++ {
			s.poll()
			im := space.image(s.sample(diagram))
			if larger, grew := span.With(im.point); grew {
				span, idle = larger, 0
			}
			space.images.Put(im)
		}
		clauses = nil
		(&Chain{space: space, levels: []zmod.Span{span}}).generators(func(_ int, t Polynomial) bool {
			if s.small(t) {
				clauses = append(clauses, s.clause(t))
			}
			return true
		})
		missed = s.Xor(set, s.passing(set, clauses...))
	}
	return span, clauses
}

// widest returns the option that catches most of what is left, and its value, or
// -1. It prefers one that catches every true input, since that ends the list.
func (s *shortener) widest(left [2]bdd.Ref, options [2][]clause) (value int, best clause) {
	if s.Full() {
		return -1, best
	}
	diagram := s.Diagram(s.Xor(left[0], left[1]))
	samples := make([]packed.Bits, SamplesForCoverage)
	for i := range samples {
		samples[i] = s.sample(diagram)
	}
	value, most := -1, -1
	for v := range options {
		for _, c := range options[v] {
			rest := s.passing(left[v], c)
			if v == 1 && rest == bdd.False {
				return v, c
			}
			if count := CountFiring(c.test, s.h.Modulus(), samples); rest != left[v] && count > most {
				value, best, most = v, c, count
			}
		}
	}
	return value, best
}

// CountFiring counts the inputs at which a test is not zero.
func CountFiring(test Polynomial, m int, inputs []packed.Bits) (count int) {
	value := test.Evaluator(m)
	for _, x := range inputs {
		if value(x) != 0 {
			count++
		}
	}
	return count
}
