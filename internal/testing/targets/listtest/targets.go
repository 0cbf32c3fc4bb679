// Package listtest makes targets and teachers for the submodule learner's tests
// and benchmarks. Each target is evaluated from its own definition.
package listtest

import (
	"math/bits"
	"math/rand/v2"
	"slices"

	ql "github.com/querylearn/querylearn"
	"github.com/querylearn/querylearn/internal/algebra/gf"
)

// A Target is a function of at most 64 variables that some decision list of the
// given modulus, degree and number of rules computes.
type Target struct {
	Vars, Modulus, Degree, Rules int
	Eval                         func(x uint64) bool
	monoid                       ql.Monoid // if it is a program
}

func newTarget(vars, modulus, degree, rules int, eval func(uint64) bool) Target {
	return Target{Vars: vars, Modulus: modulus, Degree: degree, Rules: rules, Eval: eval}
}

// Bound returns the most counterexamples that the learner's theorem allows.
func Bound(vars, modulus, degree, rules int) int {
	monomials, binomial := 1, 1
	for d := 1; d <= min(degree, vars); d++ {
		binomial = binomial * (vars - d + 1) / d
		monomials += binomial
	}
	length := 0
	for _, power := range gf.Factor(modulus) {
		length += monomials * power.Exponent
	}
	return length * min(2*(rules+1), length+1) / 2
}

// Bound is [Bound] for the target.
func (t Target) Bound() int { return Bound(t.Vars, t.Modulus, t.Degree, t.Rules) }

// Polynomial returns the given number of random terms, or if that is zero a random
// coefficient for every monomial.
func Polynomial(vars, modulus, degree, terms int, rng *rand.Rand) (p []ql.Term) {
	for range terms {
		size := degree
		if rng.IntN(3) == 0 {
			size = rng.IntN(degree + 1)
		}
		p = append(p, ql.Term{Coeff: 1 + rng.IntN(modulus-1), Vars: rng.Perm(vars)[:min(size, vars)]})
	}
	var extend func(monomial []int, from int)
	extend = func(monomial []int, from int) {
		p = append(p, ql.Term{Coeff: rng.IntN(modulus), Vars: monomial})
		for v := from; v < vars && len(monomial) < degree; v++ {
			extend(append(slices.Clip(monomial), v), v+1)
		}
	}
	if terms == 0 {
		extend(nil, 0)
	}
	return p
}

// Planted returns rules of random polynomials whose values alternate and end in
// true.
func Planted(vars, modulus, degree, count, terms int, rng *rand.Rand) []ql.Rule {
	rules := make([]ql.Rule, count)
	for i := range rules {
		rules[i] = ql.Rule{Terms: Polynomial(vars, modulus, degree, terms, rng), Value: (count-i)%2 == 1}
	}
	return rules
}

func value(p []ql.Term, modulus int, x uint64) int {
	var sum int64
	for _, t := range p {
		if !slices.ContainsFunc(t.Vars, func(v int) bool { return x>>v&1 == 0 }) {
			sum += int64(t.Coeff)
		}
	}
	return int(sum % int64(modulus))
}

// List returns the target that the rules define.
func List(vars, modulus, degree int, rules []ql.Rule) Target {
	return newTarget(vars, modulus, degree, len(rules), func(x uint64) bool {
		i := slices.IndexFunc(rules, func(r ql.Rule) bool { return value(r.Terms, modulus, x) != 0 })
		return i >= 0 && rules[i].Value
	})
}

// conjunctions returns a list of conjunctions of three literals.
func conjunctions(vars, count int, values func() bool, otherwise bool, rng *rand.Rand) Target {
	type rule struct {
		mask, want uint64
		value      bool
	}
	rules := make([]rule, count)
	for i := range rules {
		var mask uint64
		for bits.OnesCount64(mask) < 3 {
			mask |= 1 << rng.IntN(vars)
		}
		rules[i] = rule{mask, mask & rng.Uint64(), values()}
	}
	return newTarget(vars, 2, 3, count+1, func(x uint64) bool {
		if i := slices.IndexFunc(rules, func(r rule) bool { return x&r.mask == r.want }); i >= 0 {
			return rules[i].value
		}
		return otherwise
	})
}

// tree returns a decision tree in which each node has a child of lower rank.
func tree(vars, rank, depth int, rng *rand.Rand) (eval func(uint64) bool, leaves int) {
	if rank == 0 || depth == 0 {
		leaf := rng.IntN(2) == 0
		return func(uint64) bool { return leaf }, 1
	}
	v, side := rng.IntN(vars), rng.Uint64N(2)
	low, lowLeaves := tree(vars, rank-1, depth-1, rng)
	high, highLeaves := tree(vars, rank, depth-1, rng)
	return func(x uint64) bool {
		if x>>v&1 == side {
			return low(x)
		}
		return high(x)
	}, lowLeaves + highLeaves
}

// system returns linear equations that have a solution.
func system(vars, modulus, count int, rng *rand.Rand) Target {
	solution := rng.Uint64()
	var rules []ql.Rule
	for range count {
		p := Polynomial(vars, modulus, 1, 0, rng)
		rules = append(rules, ql.Rule{Terms: append(p, ql.Term{Coeff: modulus - value(p, modulus, solution)})})
	}
	return List(vars, modulus, 1, append(rules, ql.Rule{Terms: []ql.Term{{Coeff: 1}}, Value: true}))
}

// branching returns a strict branching program of width two. Each node reads its
// own variable, and only the last layer has sinks.
func branching(vars, length int, rng *rand.Rand) Target {
	type node struct {
		variable int
		next     [2]int
	}
	layers := make([][2]node, length)
	for i := range layers {
		v := rng.IntN(vars)
		layers[i] = [2]node{{v, [2]int{0, 1}}, {v, [2]int{1, 0}}}
		switch rng.IntN(6) { // a few layers can forget the state, which ends a parity
		case 0:
			layers[i][1].next[rng.IntN(2)] ^= 1
		case 1:
			layers[i][1].variable = rng.IntN(vars)
		}
	}
	return newTarget(vars, 2, 2, 2*length+1, func(x uint64) bool {
		state := 0
		for _, layer := range layers {
			state = layer[state].next[x>>layer[state].variable&1]
		}
		return state == 1
	})
}

// gates returns a list whose rules are conjunctions of MOD gates with accepting
// sets of their own.
func gates(vars, prime, count, width int, rng *rand.Rand) Target {
	forms, accepted := make([][]ql.Term, count*width), make([]int, count*width)
	for i := range forms {
		forms[i], accepted[i] = Polynomial(vars, prime, 1, 0, rng), 1+rng.IntN(1<<prime-2)
	}
	return newTarget(vars, prime, width*(prime-1), count, func(x uint64) bool {
		for rule := range count {
			fires := true
			for i := rule * width; i < (rule+1)*width; i++ {
				fires = fires && accepted[i]>>value(forms[i], prime, x)&1 != 0
			}
			if fires {
				return (count-rule)%2 == 1
			}
		}
		return false
	})
}

// A Class is a family of targets that the learner's theorem subsumes.
type Class struct {
	Name string
	Draw func(vars int, rng *rand.Rand) Target
}

// Classes lists them.
var Classes = []Class{
	{"3-decision list", func(n int, rng *rand.Rand) Target {
		return conjunctions(n, 8, func() bool { return rng.IntN(2) == 0 }, false, rng)
	}},
	{"3-CNF", func(n int, rng *rand.Rand) Target { return conjunctions(n, 8, func() bool { return false }, true, rng) }},
	{"3-DNF", func(n int, rng *rand.Rand) Target { return conjunctions(n, 8, func() bool { return true }, false, rng) }},
	{"rank-2 tree", func(n int, rng *rand.Rand) Target {
		eval, leaves := tree(n, 2, 6, rng)
		return newTarget(n, 2, 2, leaves, eval)
	}},
	{"3 equations over Z4", func(n int, rng *rand.Rand) Target { return system(n, 4, 3, rng) }},
	{"3 equations over Z6", func(n int, rng *rand.Rand) Target { return system(n, 6, 3, rng) }},
	{"2 equations over Z12", func(n int, rng *rand.Rand) Target { return system(n, 12, 2, rng) }},
	{"cubic over F2", func(n int, rng *rand.Rand) Target { return List(n, 2, 3, Planted(n, 2, 3, 1, 0, rng)) }},
	{"quadratic over F7", func(n int, rng *rand.Rand) Target { return List(n, 7, 2, Planted(n, 7, 2, 1, 0, rng)) }},
	{"list of 6 quadratics over F2", func(n int, rng *rand.Rand) Target { return List(n, 2, 2, Planted(n, 2, 2, 6, 0, rng)) }},
	{"strict width-2 branching program", func(n int, rng *rand.Rand) Target { return branching(n, 2*n, rng) }},
	{"list of 3 MOD3 gates, any sets", func(n int, rng *rand.Rand) Target { return gates(n, 3, 3, 1, rng) }},
	{"list of 2 pairs of MOD3 gates", func(n int, rng *rand.Rand) Target { return gates(n, 3, 2, 2, rng) }},
}
