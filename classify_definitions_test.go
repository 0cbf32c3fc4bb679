package querylearn_test

import (
	"math/rand/v2"
	"slices"
	"sync"

	ql "github.com/querylearn/querylearn"
	"github.com/querylearn/querylearn/internal/algebra/gf"
	"github.com/querylearn/querylearn/internal/testing/targets/monoidtest"
	"github.com/querylearn/querylearn/internal/testing/testenv"
)

// definitions decide the varieties of a small monoid by brute force, in ways that
// share nothing with Classify.
type definitions struct {
	ql.Monoid
	gens, all []int
	omega     []int // the idempotent power of each element
}

// newDefinitions takes a monoid and its generators.
func newDefinitions(m ql.Monoid, gens []int) definitions {
	return definitions{m, gens, monoidtest.Map(m.Order(), func(a int) int { return a }), monoidtest.Map(m.Order(), func(a int) int {
		power := a
		for m.Mul(power, power) != power {
			power = m.Mul(power, a)
		}
		return power
	})}
}

func allPairs(set []int, holds func(x, y int) bool) bool {
	for _, x := range set {
		for _, y := range set {
			if !holds(x, y) {
				return false
			}
		}
	}
	return true
}

// closure returns all products of the elements.
func (d definitions) closure(set []int) []int {
	set = slices.Compact(slices.Sorted(slices.Values(set)))
	for i, gens := 0, slices.Clone(set); i < len(set); i++ {
		for _, g := range gens {
			if a := d.Mul(set[i], g); !slices.Contains(set, a) {
				set = append(set, a)
			}
		}
	}
	return set
}

// Commutative tests xy = yx.
func (d definitions) Commutative() bool {
	return allPairs(d.all, func(x, y int) bool { return d.Mul(x, y) == d.Mul(y, x) })
}

// Group tests x^ω = 1.
func (d definitions) Group() bool {
	return !slices.ContainsFunc(d.omega, func(e int) bool { return e != d.Identity() })
}

// Aperiodic tests x^ω x = x^ω.
func (d definitions) Aperiodic() bool {
	return !slices.ContainsFunc(d.all, func(x int) bool { return d.period(x) > 1 })
}

func (d definitions) period(x int) int {
	period := 1
	for a := d.Mul(d.omega[x], x); a != d.omega[x]; a = d.Mul(a, x) {
		period++
	}
	return period
}

// DA tests (xy)^ω x (xy)^ω = (xy)^ω.
func (d definitions) DA() bool { return d.inDA(d.all) }

func (d definitions) inDA(submonoid []int) bool {
	return allPairs(submonoid, func(x, y int) bool {
		e := d.omega[d.Mul(x, y)]
		return d.Mul(d.Mul(e, x), e) == e
	})
}

// subgroup returns the maximal subgroup at an idempotent.
func (d definitions) subgroup(e int) []int {
	return slices.DeleteFunc(slices.Clone(d.all), func(x int) bool { return d.omega[x] != e || d.Mul(e, x) != x })
}

// NilpotentSubgroups tests that group elements of coprime orders commute.
func (d definitions) NilpotentSubgroups() bool {
	return !slices.ContainsFunc(d.all, func(e int) bool {
		return !allPairs(d.subgroup(e), func(x, y int) bool {
			return gf.GCD(d.period(x), d.period(y)) > 1 || d.Mul(x, y) == d.Mul(y, x)
		})
	})
}

// SolvableSubgroups takes all commutators again and again.
func (d definitions) SolvableSubgroups() bool {
	return !slices.ContainsFunc(d.all, func(e int) bool {
		group := d.subgroup(e)
		for len(group) > 1 {
			var commutators []int
			allPairs(group, func(x, y int) bool {
				c := slices.IndexFunc(group, func(c int) bool { return d.Mul(d.Mul(y, x), c) == d.Mul(x, y) })
				commutators = append(commutators, group[c])
				return true
			})
			derived := d.closure(commutators)
			if len(derived) == len(group) {
				return true
			}
			group = derived
		}
		return false
	})
}

// relate returns the pairs of products of gens[i] in d and images[i] in other.
// It stops early if keep rejects a pair.
func (d definitions) relate(gens []int, other ql.Monoid, images []int, keep func(a, b int) bool) bool {
	seen := make([]bool, d.Order()*other.Order())
	pairs := [][2]int{{d.Identity(), other.Identity()}}
	for i := 0; i < len(pairs); i++ {
		if !keep(pairs[i][0], pairs[i][1]) {
			return false
		}
		for k, g := range gens {
			if a, b := d.Mul(pairs[i][0], g), other.Mul(pairs[i][1], images[k]); !seen[a*other.Order()+b] {
				seen[a*other.Order()+b], pairs = true, append(pairs, [2]int{a, b})
			}
		}
	}
	return true
}

// DividedBy tries every pair of elements as preimages of the generators x and y.
func (d definitions) DividedBy(other ql.Monoid, x, y int) bool {
	image := make([]int, d.Order())
	return !allPairs(d.all, func(a, b int) bool {
		clear(image)
		return !d.relate([]int{a, b}, other, []int{x, y}, func(from, to int) bool {
			was := image[from]
			image[from] = to + 1
			return was == 0 || was == to+1
		})
	})
}

// DAStarG tests the group kernel, which by Ash's theorem is the least submonoid
// that holds akb and bka whenever it holds k and aba = a.
func (d definitions) DAStarG() bool {
	kernel := []int{d.Identity()}
	for size := 0; len(kernel) > size; {
		size = len(kernel)
		allPairs(d.all, func(a, b int) bool {
			for i := 0; i < size && d.Mul(d.Mul(a, b), a) == a; i++ {
				kernel = append(kernel, d.Mul(d.Mul(a, kernel[i]), b), d.Mul(d.Mul(b, kernel[i]), a))
			}
			return true
		})
		kernel = d.closure(kernel)
	}
	return d.inDA(kernel)
}

// DAStarGp returns the least prime, up to 5, for which it finds p-groups whose
// identity is related only to a submonoid in DA. That proves membership. If 2
// is expected it goes on to a larger 2-group.
func (d definitions) DAStarGp(rng *rand.Rand, expected int) int {
	if !d.DAStarG() {
		return 0
	}
	for _, p := range []int{2, 3, 5} {
		group := pGroups()[p]
		if d.separatedBy(rng, group) || p == 2 && expected == 2 && d.separatedBy(rng, testenv.Must(ql.Wreath(group, ql.Cyclic(2)))) {
			return p
		}
	}
	return 0
}

var pGroups = sync.OnceValue(func() map[int]ql.Monoid {
	z2, z3 := ql.Cyclic(2), ql.Cyclic(3)
	return map[int]ql.Monoid{2: testenv.Must(ql.Wreath(testenv.Must(ql.Wreath(z2, z2)), z2)), 3: testenv.Must(ql.Wreath(z3, z3)), 5: ql.Cyclic(25)}
})

func (d definitions) separatedBy(rng *rand.Rand, group ql.Monoid) bool {
	kernel := slices.Clone(d.all)
	for range 300 {
		related := make([]bool, d.Order())
		d.relate(d.gens, group, monoidtest.Map(len(d.gens), func(int) int { return rng.IntN(group.Order()) }), func(a, g int) bool {
			related[a] = related[a] || g == group.Identity()
			return true
		})
		if kernel = slices.DeleteFunc(kernel, func(a int) bool { return !related[a] }); d.inDA(kernel) {
			return true
		}
	}
	return false
}

// LGpCom returns the least prime, up to 5, for which the commutators generate a
// nilpotent ideal of the monoid algebra.
func (d definitions) LGpCom() int {
	for _, p := range []int{2, 3, 5} {
		f := gf.Prime(p)
		times := func(v gf.Vector, a int) gf.Vector {
			product := f.NewVector(d.Order())
			for x, c := range v.Nonzero() {
				product.Set(d.Mul(x, a), f.Add(product.At(d.Mul(x, a)), c))
			}
			return product
		}
		// Each round multiplies a right ideal by the ideal of commutators.
		var ideal gf.Matrix
		for _, a := range d.all {
			ideal = append(ideal, f.NewVector(d.Order()))
			ideal[a].Set(a, 1)
		}
		for size := d.Order() + 1; len(ideal) < size; {
			size = len(ideal)
			var next gf.Matrix
			span := f.NewBasis()
			add := func(v gf.Vector) {
				if span.Insert(v) {
					next = append(next, v)
				}
			}
			for _, v := range ideal {
				allPairs(d.gens, func(x, y int) bool {
					w := times(v, d.Mul(x, y))
					w.AddScaled(p-1, times(v, d.Mul(y, x)))
					add(w)
					return true
				})
			}
			for i := 0; i < len(next); i++ {
				for _, g := range d.gens {
					add(times(next[i], g))
				}
			}
			ideal = next
		}
		if len(ideal) == 0 {
			return p
		}
	}
	return 0
}

// randomMaps returns a few maps on a few points. Most are of special kinds, so
// that every variety is often met.
func randomMaps(rng *rand.Rand) [][]int {
	n, family := 2+rng.IntN(5), rng.IntN(5)
	maps := make([][]int, 1+rng.IntN(3))
	for k := range maps {
		kind := family
		if family == 4 {
			kind = rng.IntN(4)
		}
		switch kind {
		case 0:
			maps[k] = monoidtest.Map(n, func(int) int { return rng.IntN(n) })
		case 1:
			maps[k] = rng.Perm(n)
		case 2:
			maps[k] = monoidtest.Map(n, func(i int) int { return rng.IntN(min(i+2, n)) })
		case 3: // a partial injection, undefined where it gives 0
			images := rng.Perm(n - 1)
			maps[k] = monoidtest.Map(n, func(i int) int {
				if i == 0 || rng.IntN(3) == 0 {
					return 0
				}
				return images[i-1] + 1
			})
		}
	}
	return maps
}
