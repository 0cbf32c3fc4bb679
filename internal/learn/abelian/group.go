package abelian

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/querylearn/querylearn/internal/algebra/gf"
	"github.com/querylearn/querylearn/internal/algebra/monoid"
	"github.com/querylearn/querylearn/internal/learn/search"
)

// MaxOrder is the order of the largest group. A learner asks at least one query
// for each sum that the target reaches.
const MaxOrder = 1 << 16

// An element of a Group is a number in mixed radix, with one digit for each
// cyclic factor. Zero is the identity.
type element int32

// none stands where there is no element.
const none element = -1

// A factor is a cyclic group whose order is a power of a prime.
type factor struct {
	prime, order int
	unit         element // the generator
}

func (f factor) digit(a element) int { return int(a/f.unit) % f.order }

// A Group is a caller's Abelian group, split into cyclic factors.
type Group struct {
	monoid          *monoid.Monoid
	order, exponent int
	factors         []factor
	public          []int     // each element as the monoid numbers it
	private         []element // the inverse of public
	negative        []element

	// Digits are added in the fields of a word. Adding bias sets a field's carry bit
	// if the digit overflowed, and wrap says by how much.
	spread        []uint64
	bias, carries uint64
	wrap          [64]element
}

// NewGroup decomposes m, which is an Abelian group of at most [MaxOrder]
// elements.
func NewGroup(m *monoid.Monoid) *Group {
	g := &Group{monoid: m, order: m.Order(), exponent: 1, public: []int{m.Identity()}}
	orders := elementOrders(m)
	byOrder := search.Range(g.order)
	slices.SortStableFunc(byOrder, func(a, b int) int { return cmp.Compare(orders[b], orders[a]) })

	// Among the elements whose powers miss a direct summand, one of the highest
	// order generates another summand.
	spanned := make([]bool, g.order)
	spanned[m.Identity()] = true
	for _, a := range byOrder {
		power := a
		for !spanned[power] {
			power = m.Mul(power, a)
		}
		if power != m.Identity() {
			continue
		}
		g.exponent = max(g.exponent, orders[a])
		for _, power := range gf.Factor(orders[a]) {
			f := factor{power.Prime, power.Value(), element(len(g.public))}
			g.factors = append(g.factors, f)
			generator := m.Power(a, orders[a]/f.order)
			for i := range (f.order - 1) * int(f.unit) {
				next := m.Mul(g.public[i], generator)
				g.public, spanned[next] = append(g.public, next), true
			}
		}
	}
	g.private = make([]element, g.order)
	for a, public := range g.public {
		g.private[public] = element(a)
	}
	g.prepareSums()
	return g
}

func elementOrders(m *monoid.Monoid) []int {
	orders := make([]int, m.Order())
	var powers []int
	for a := range orders {
		if orders[a] != 0 {
			continue
		}
		powers = append(powers[:0], m.Identity())
		for x := a; x != m.Identity(); x = m.Mul(x, a) {
			powers = append(powers, x)
		}
		for k, x := range powers {
			orders[x] = len(powers) / gf.GCD(len(powers), k)
		}
	}
	return orders
}

func (g *Group) prepareSums() {
	g.spread, g.negative = make([]uint64, g.order), make([]element, g.order)
	shift := 0
	for _, f := range g.factors {
		for a := range element(g.order) {
			g.spread[a] |= uint64(f.digit(a)) << shift
			g.negative[a] += element((f.order-f.digit(a))%f.order) * f.unit
		}
		width := bits.Len(uint(f.order))
		g.bias |= uint64(1<<width-f.order) << shift
		g.carries |= 1 << (shift + width)
		g.wrap[shift+width] = element(f.order) * f.unit
		shift += width + 1
	}
}

func (g *Group) add(a, b element) element {
	if g.exponent == 2 {
		return a ^ b
	}
	sum := a + b
	for over := (g.spread[a] + g.spread[b] + g.bias) & g.carries; over != 0; over &= over - 1 {
		sum -= g.wrap[bits.TrailingZeros64(over)]
	}
	return sum
}

func (g *Group) subtract(a, b element) element { return g.add(a, g.negative[b]) }

// times returns the sum of k copies of a.
func (g *Group) times(k int, a element) (sum element) {
	for ; k > 0; k >>= 1 {
		if k&1 != 0 {
			sum = g.add(sum, a)
		}
		a = g.add(a, a)
	}
	return sum
}

// bits returns the fewest variables whose subsets could reach every sum.
func (g *Group) bits() int { return bits.Len(uint(g.order - 1)) }

// A factorSet has bit i set for factor i.
type factorSet uint32

// factorsOf returns the factors in which a is not zero.
func (g *Group) factorsOf(a element) (set factorSet) {
	for i, f := range g.factors {
		if f.digit(a) != 0 {
			set |= 1 << i
		}
	}
	return set
}

// upToSymmetry lists at least one element from each orbit of the automorphisms
// that fix the used factors. They can turn any element of the unused factors of
// one order into a divisor of that order in the first of them.
func (g *Group) upToSymmetry(used factorSet) (list []element) {
	outside := []element{0}
	var orders []int
	for i, f := range g.factors {
		if used>>i&1 == 0 && !slices.Contains(orders, f.order) {
			orders = append(orders, f.order)
			earlier := outside
			for divisor := f.order / f.prime; divisor > 0; divisor /= f.prime {
				for _, a := range earlier {
					outside = append(outside, a+element(divisor)*f.unit)
				}
			}
		}
	}
	slices.Reverse(outside[1:]) // most elements have a high order
	for _, a := range outside {
		first := len(list)
		list = append(list, a)
		for i, f := range g.factors {
			if used>>i&1 != 0 {
				for j := range (g.period(f, a) - 1) * (len(list) - first) {
					list = append(list, list[first+j]+f.unit)
				}
			}
		}
	}
	return list
}

// period returns the least step by which those automorphisms can change the digit
// in a used factor f, next to a part a in the unused ones. They can add to an
// unused generator any element whose order divides its own.
func (g *Group) period(f factor, a element) int {
	period := f.order
	for _, unused := range g.factors {
		if divisor := unused.digit(a); divisor != 0 && unused.prime == f.prime {
			period = min(period, divisor*max(1, f.order/unused.order))
		}
	}
	return period
}

// davenport bounds the Davenport constant of a product of factors: the least
// length at which every sequence has a subsequence that sums to zero. The bound
// is exact for p-groups and for groups of rank two (Olson), and is otherwise
// that of van Emde Boas and Kruyswijk.
func davenport(factors []factor) int {
	factors = slices.SortedFunc(slices.Values(factors), func(a, b factor) int { return cmp.Compare(b.order, a.order) })
	var invariants []float64
	ranks := map[int]int{}
	for _, f := range factors {
		if ranks[f.prime] == len(invariants) {
			invariants = append(invariants, 1)
		}
		invariants[ranks[f.prime]] *= float64(f.order)
		ranks[f.prime]++
	}
	bound := 1.0
	if len(ranks) <= 1 || len(invariants) <= 2 {
		for _, d := range invariants {
			bound += d - 1
		}
	} else {
		for _, d := range invariants[1:] {
			bound += math.Log(d)
		}
		bound *= invariants[0]
	}
	return int(bound)
}
