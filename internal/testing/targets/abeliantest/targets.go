// Package abeliantest makes targets for the tests and benchmarks of the Abelian
// learner. They do their own arithmetic, so they check the library's too.
package abeliantest

import (
	"math/rand/v2"
	"slices"

	ql "github.com/querylearn/querylearn"
)

// A Group is a product of cyclic groups of the given orders. Its elements are
// numbered as [ql.Product] numbers them.
type Group []int

// Power returns the product of count cyclic groups of one order.
func Power(order, count int) Group { return slices.Repeat(Group{order}, count) }

// Order returns the number of elements.
func (g Group) Order() int {
	order := 1
	for _, m := range g {
		order *= m
	}
	return order
}

// Monoid returns the library's form of g.
func (g Group) Monoid() ql.Monoid {
	product := ql.Cyclic(1)
	for _, m := range g {
		product, _ = ql.Product(product, ql.Cyclic(m)) // small orders cannot overflow
	}
	return product
}

// Add returns a + b.
func (g Group) Add(a, b int) (sum int) {
	if len(g) == 1 {
		return (a + b) % g[0]
	}
	if slices.Max(g) == 2 {
		return a ^ b
	}
	unit := 1
	for _, m := range slices.Backward(g) {
		sum += (a + b) % m * unit
		a, b, unit = a/m, b/m, unit*m
	}
	return sum
}

// Negate returns -a.
func (g Group) Negate(a int) (negative int) {
	unit := 1
	for _, m := range slices.Backward(g) {
		negative += (m - a%m) % m * unit
		a, unit = a/m, unit*m
	}
	return negative
}

// A Target accepts an input by the sum of the weights of its true variables.
type Target struct {
	Group   Group
	Weights []int
	Accepts []bool
}

// Sum returns the sum of the weights of the true variables.
func (t Target) Sum(x ql.Bits) (sum int) {
	for v := range x.Ones() {
		if w := t.Weights[v]; w != 0 {
			sum = t.Group.Add(sum, w)
		}
	}
	return sum
}

// Eval reports whether t accepts x.
func (t Target) Eval(x ql.Bits) bool { return t.Accepts[t.Sum(x)] }

// Equals reports whether p, a program over the same group with one instruction
// for each variable that it reads, computes t. It follows the pairs of sums that
// the two can reach together.
func (t Target) Equals(p ql.Program) bool {
	g, start := t.Group, 0
	weights, accepts := make([]int, len(t.Weights)), make([]bool, len(t.Accepts))
	for _, in := range p.Instructions() {
		start, weights[in.Var] = g.Add(start, in.Zero), g.Add(in.One, g.Negate(in.Zero))
	}
	for _, sum := range p.Accepting() {
		accepts[sum] = true
	}
	pairs, partners := [][2]int{{0, start}}, make([][]int, len(t.Accepts))
	partners[0] = []int{start}
	closed := map[[2]int]bool{} // steps that lead to no new pair, and never will
	for v, w := range t.Weights {
		step, before := [2]int{w, weights[v]}, len(pairs)
		// Sums of bit vectors always form a subgroup.
		if closed[step] || slices.Max(g) == 2 && slices.Contains(partners[w], step[1]^start) {
			continue
		}
		for _, pair := range pairs {
			a, b := g.Add(pair[0], step[0]), g.Add(pair[1], step[1])
			if t.Accepts[a] != accepts[b] {
				return false
			}
			if !slices.Contains(partners[a], b) {
				pairs, partners[a] = append(pairs, [2]int{a, b}), append(partners[a], b)
			}
		}
		closed[step] = len(pairs) == before
	}
	return t.Accepts[0] == accepts[start]
}

// Random draws every weight uniformly, and the given number of accepted sums.
func Random(rng *rand.Rand, g Group, vars, accepted int) Target {
	t := Target{g, make([]int, vars), make([]bool, g.Order())}
	for v := range t.Weights {
		t.Weights[v] = rng.IntN(g.Order())
	}
	for _, sum := range rng.Perm(g.Order())[:accepted] {
		t.Accepts[sum] = true
	}
	return t
}

// Sparse is like [Random] with the given number of weights that are not zero.
func Sparse(rng *rand.Rand, g Group, vars, relevant, accepted int) Target {
	t := Random(rng, g, vars, accepted)
	clear(t.Weights)
	for _, v := range rng.Perm(vars)[:min(relevant, vars)] {
		t.Weights[v] = 1 + rng.IntN(g.Order()-1)
	}
	return t
}

// Digits returns a rule on digits of the given number of bits, lowest bit first:
// the sum of each digit times its weight must be residue modulo modulus.
func Digits(modulus, residue, bits, digits int, weight func(position int) int) Target {
	t := Target{Group: Group{modulus}, Accepts: make([]bool, modulus)}
	t.Accepts[residue] = true
	for i := range digits {
		for bit := range bits {
			t.Weights = append(t.Weights, weight(i)<<bit%modulus)
		}
	}
	return t
}

// CRC returns the rule that a frame of the given number of bytes, each read from
// its highest bit, leaves the given remainder on division by x^width + poly.
func CRC(width, poly, remainder, bytes int) Target {
	t := Target{Power(2, width), make([]int, 8*bytes), make([]bool, 1<<width)}
	t.Accepts[remainder] = true
	power := 1
	for i := range t.Weights {
		t.Weights[8*(bytes-1-i/8)+i%8] = power
		power <<= 1
		if power>>width != 0 {
			power ^= 1<<width | poly
		}
	}
	return t
}
