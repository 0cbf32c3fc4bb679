package list

// This file turns levels into rules. Each equation of a level is a rule that
// catches the inputs which stop before that level.

import (
	"math"
	"slices"

	"github.com/querylearn/querylearn/internal/algebra/gf"
	"github.com/querylearn/querylearn/internal/algebra/zmod"
	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/model/logic"
)

// A Group is the tests, or polynomials of rules, that catch the inputs of one depth.
type Group struct {
	Tests []Polynomial
	Terms int
	Cut   bool // some tests were left out for size
}

func (h *Chain) test(depth int, e zmod.Equation) Polynomial {
	var p Polynomial
	for column, c := range h.levels[depth].Coefficients(e) {
		p = append(p, Term{Coeff: c, Vars: h.space.monomials.monomial(column)})
	}
	slices.SortFunc(p, func(a, b Term) int { return CompareMonomials(a.Vars, b.Vars) })
	return p
}

// generators yields the depth and test of enough equations to define h. As in a
// Gröbner basis, it skips an equation if a multiple of an earlier one has the
// same leading monomial and stays within the degree. The consumer stops the
// tests of a depth by returning false.
func (h *Chain) generators(yield func(depth int, t Polynomial) bool) {
	// For each equation that is accounted for, the degree left for a multiplier.
	room := map[zmod.Equation]int{}
	roomOf := func(e zmod.Equation) int {
		best := -1
		for ; e.Strength <= h.space.zero.Exponent(e.Part); e.Strength++ {
			if left, ok := room[e]; ok {
				best = max(best, left)
			}
		}
		return best
	}
	var divisor []int
	for depth, level := range h.levels {
		for e := range level.Equations() {
			left, lead := roomOf(e), h.space.monomials.monomial(e.Column)
			for i := range lead {
				divisor = append(append(divisor[:0], lead[:i]...), lead[i+1:]...)
				left = max(left, roomOf(zmod.Equation{Column: h.space.monomials.column(divisor), Part: e.Part, Strength: e.Strength})-1)
			}
			if left < 0 {
				t := h.test(depth, e)
				if !yield(depth, t) {
					break
				}
				left = h.space.monomials.degree - t.Degree()
			}
			room[e] = left
		}
	}
}

// Groups returns the generators, cutting each group short once it has more than
// the given number of terms.
func (h *Chain) Groups(maxTerms int, poll func()) []Group {
	groups := make([]Group, len(h.levels))
	h.generators(func(depth int, t Polynomial) bool {
		poll()
		g := &groups[depth]
		g.Tests, g.Terms = append(g.Tests, t), g.Terms+len(t)
		g.Cut = g.Terms > maxTerms
		return !g.Cut
	})
	return groups
}

// Exceeds reports whether the rules of h have more than the given number of
// terms, in time and memory in proportion to that number.
func (h *Chain) Exceeds(terms int) bool {
	h.generators(func(_ int, t Polynomial) bool {
		terms -= len(t)
		return terms >= 0
	})
	return terms < 0
}

// List returns a short list of the same function.
func (h *Chain) List() *List {
	h.once.Do(func() {
		poll := func() {}
		h.list = h.Readable(h.Groups(math.MaxInt, poll), poll)
	})
	return h.list
}

// assemble returns the list of the groups.
func (h *Chain) assemble(groups []Group) *List {
	m, one := h.space.modulus, Polynomial{{Coeff: 1}}
	var rules []Rule
	for depth, g := range groups {
		for _, p := range joinCoprime(g.Tests, m) {
			if len(p) == 1 {
				p = Polynomial{{Coeff: 1, Vars: p[0].Vars}}
			}
			rules = append(rules, Rule{Terms: p, Value: ValueAt(depth)})
		}
	}
	if ValueAt(len(groups)) {
		if last := len(rules) - 1; m == 2 && last >= 0 && !rules[last].Value {
			// "If P then false, else true" is "if P+1 then true".
			rules[last] = Rule{Terms: rules[last].Terms.AddScaled(1, one, m), Value: true}
		} else {
			rules = append(rules, Rule{Terms: one, Value: true})
		}
	}
	return NewList(h.space.monomials.vars, m, rules...)
}

// joinCoprime adds up tests whose values have coprime orders, such as 3P and 2Q
// modulo 6. Their sum fires if either does.
func joinCoprime(tests []Polynomial, m int) (sums []Polynomial) {
	var orders []int
	open := 0 // no earlier sum can take another test
	for _, t := range tests {
		order := orderOf(t, m)
		for open < len(sums) && orders[open] == m {
			open++
		}
		if i := slices.IndexFunc(orders[open:], func(other int) bool { return gf.GCD(order, other) == 1 }); i >= 0 {
			sums[open+i], orders[open+i] = sums[open+i].AddScaled(1, t, m), orders[open+i]*order
		} else {
			sums, orders = append(sums, t), append(orders, order)
		}
	}
	return sums
}

// orderOf returns the least positive multiple of p that is zero modulo m.
func orderOf(p Polynomial, m int) int {
	common := m
	for _, t := range p {
		common = gf.GCD(common, t.Coeff)
	}
	return m / common
}

// maxLoweredTerms bounds the rules of a chain that is made into gates. It takes under
// a second to tell whether they have more terms.
const maxLoweredTerms = 1 << 20

// Lower adds the chain to g, where inputs[i] is variable i.
func (h *Chain) Lower(g *logic.Graph, inputs []logic.Lit) logic.Lit {
	if h.Exceeds(maxLoweredTerms) {
		g.Stop(fault.Limit("the rules of this list have more than %d terms; it needs more examples to become short", maxLoweredTerms))
		return logic.False
	}
	return h.List().Lower(g, inputs)
}
