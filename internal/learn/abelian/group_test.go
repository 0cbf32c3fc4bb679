package abelian

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/querylearn/querylearn/internal/algebra/monoid"
)

func product(t *testing.T, orders ...int) *Group {
	t.Helper()
	must := func(m *monoid.Monoid, err error) *monoid.Monoid {
		if err != nil {
			t.Fatal(err)
		}
		return m
	}
	m := must(monoid.Cyclic(1))
	for _, order := range orders {
		m = must(monoid.Product(m, must(monoid.Cyclic(order))))
	}
	return NewGroup(m)
}

func TestGroupIsIsomorphicToItsMonoid(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, orders := range [][]int{{1}, {2}, {30}, {2, 4}, {6, 10, 15}, {2, 8, 4}, {9, 3, 27}, {2, 2, 2, 2, 2, 2, 2, 2}, {255, 257}, {1 << 16}} {
		g := product(t, orders...)
		if distinct := len(slices.Compact(slices.Sorted(slices.Values(g.public)))); distinct != g.order || len(g.public) != g.order {
			t.Fatalf("%v: %d of %d elements", orders, distinct, g.order)
		}
		for range 1000 {
			a, b := element(rng.IntN(g.order)), element(rng.IntN(g.order))
			if sum := g.add(a, b); g.public[sum] != g.monoid.Mul(g.public[a], g.public[b]) || g.subtract(sum, b) != a || g.times(g.exponent, a) != 0 {
				t.Fatalf("%v: wrong arithmetic on %d and %d", orders, a, b)
			}
		}
	}
}

// automorphisms tries every image of the generators.
func automorphisms(g *Group) (all [][]element) {
	var extend func(images []element)
	extend = func(images []element) {
		if k := len(images); k < len(g.factors) {
			for a := range element(g.order) {
				if g.times(g.factors[k].order, a) == 0 {
					extend(append(images, a))
				}
			}
			return
		}
		table := make([]element, g.order)
		for a := range table {
			for k, f := range g.factors {
				table[a] = g.add(table[a], g.times(f.digit(element(a)), images[k]))
			}
		}
		if !slices.Contains(table[1:], 0) {
			all = append(all, table)
		}
	}
	extend(nil)
	return all
}

// A missed orbit would let a search give a false certificate.
func TestSymmetryMissesNoOrbit(t *testing.T) {
	for _, orders := range [][]int{{8}, {12}, {2, 2, 2}, {4, 2}, {4, 4}, {8, 2}, {8, 4}, {4, 2, 2}, {9, 3}, {6, 6}} {
		g := product(t, orders...)
		all := automorphisms(g)
		for used := range factorSet(1) << len(g.factors) {
			covered, list := g.newSet(), g.upToSymmetry(used)
			for _, table := range all {
				if !slices.ContainsFunc(g.factors, func(f factor) bool { return g.factorsOf(f.unit)&used != 0 && table[f.unit] != f.unit }) {
					for _, a := range list {
						covered.insert(table[a])
					}
				}
			}
			if len(covered.list) != g.order {
				t.Errorf("%v with factors %b used: %v stand for only %v", orders, used, list, covered.list)
			}
		}
	}
}

// longestZeroSumFree extends a sequence, given its sums, in every way.
func longestZeroSumFree(g *Group, sums []element, from element) (longest int) {
	for a := from; int(a) < g.order; a++ {
		if !slices.Contains(sums, g.negative[a]) {
			more := g.newSet(sums...)
			for _, sum := range sums {
				more.insert(g.add(sum, a))
			}
			longest = max(longest, 1+longestZeroSumFree(g, more.list, a))
		}
	}
	return longest
}

func TestDavenportAgainstSearch(t *testing.T) {
	for _, orders := range [][]int{{1}, {7}, {12}, {2, 6}, {3, 3}, {4, 4}, {2, 2, 4}, {3, 6}, {2, 2, 6}} {
		g := product(t, orders...)
		bound, exact := davenport(g.factors), 1+longestZeroSumFree(g, []element{0}, 1)
		if bound < exact || bound > exact && g.order != 24 { // Z2×Z2×Z6 has no formula here
			t.Errorf("%v: the bound is %d and the constant %d", orders, bound, exact)
		}
	}
}

func TestQuotientFactors(t *testing.T) {
	g := product(t, 24, 4) // its factors are Z8, Z3 and Z4
	whole, kernel := g.newSet(0), g.newSet(0)
	for _, f := range g.factors {
		g.generate(whole, f.unit)
	}
	g.generate(kernel, g.times(2, g.factors[0].unit))
	var orders []int
	for _, f := range g.quotient(whole, kernel) {
		orders = append(orders, f.order)
	}
	if want := []int{4, 2, 3}; !slices.Equal(orders, want) {
		t.Errorf("got %v, want %v", orders, want)
	}
}

func TestLatticeIndexCountsSolutions(t *testing.T) {
	const size = 4
	g, rng := product(t, 12), rand.New(rand.NewPCG(1, 2))
	for range 20 {
		var solutions [][]element
		for i := range element(12 * 12 * 12 * 12) {
			solutions = append(solutions, []element{i % 12, i / 12 % 12, i / 144 % 12, i / 1728})
		}
		l := g.newLattice()
		l.widen(size)
		for range 5 {
			a, b, before := randomSubset(rng, size, 1), randomSubset(rng, size, 1), len(solutions)
			solutions = slices.DeleteFunc(solutions, func(s []element) bool { return g.sum(s, a) != g.sum(s, b) })
			if grew := l.equate(a, b); grew != (len(solutions) < before) || l.index() != float64(len(solutions)) {
				t.Fatalf("rows %v have index %v, and there are %d solutions", l.rows, l.index(), len(solutions))
			}
		}
	}
}
