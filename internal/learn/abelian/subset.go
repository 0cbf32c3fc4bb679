package abelian

import (
	"iter"
	"math/bits"
	"math/rand/v2"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/learn/search"
)

// maxCore is the most variables that the core may hold.
const maxCore = 128

// A subset of the core has bit k set for its k-th variable.
type subset [maxCore / 64]uint64

func (u subset) has(k int) bool { return u[k>>6]>>(k&63)&1 != 0 }

func (u subset) toggle(k int) subset {
	u[k>>6] ^= 1 << (k & 63)
	return u
}

// width returns one more than the last member, or zero.
func (u subset) width() int {
	if u[1] != 0 {
		return 64 + bits.Len64(u[1])
	}
	return bits.Len64(u[0])
}

// octet returns members 8i to 8i+7.
func (u subset) octet(i int) uint8 { return uint8(u[i>>3] >> (i & 7 * 8)) }

func (u subset) members() iter.Seq[int] { return packed.Vector(u[:]).Ones() }

// randomSubset draws from the first width members, each with probability
// 2^-thinning.
func randomSubset(rng *rand.Rand, width, thinning int) (u subset) {
	for i := range u {
		u[i] = (1<<min(max(width-64*i, 0), 64) - 1) & search.SparseWord(rng, thinning)
	}
	return u
}

// sum adds up the coefficients of a subset.
func (g *Group) sum(coefficients []element, u subset) (sum element) {
	for k := range u.members() {
		sum = g.add(sum, coefficients[k])
	}
	return sum
}

// subsetSums are the sums that subsets of some coefficients reach, and a way to
// reach each.
type subsetSums struct {
	reach        *set
	group        *Group
	coefficients []element
	last         []int32 // the last coefficient on the way to each sum
}

func (g *Group) newSubsetSums(coefficients ...element) *subsetSums {
	s := &subsetSums{reach: g.newSet(0), group: g, last: make([]int32, g.order)}
	for _, a := range coefficients {
		s.extend(a)
	}
	return s
}

// extend appends a coefficient and reports whether it reaches a new sum.
func (s *subsetSums) extend(coefficient element) (grew bool) {
	for _, a := range s.reach.list {
		sum := s.group.add(a, coefficient)
		if s.reach.insert(sum) {
			s.last[sum], grew = int32(len(s.coefficients)), true
		}
	}
	s.coefficients = append(s.coefficients, coefficient)
	return grew
}

// way yields the positions of some coefficients that add up to sum.
func (s *subsetSums) way(sum element) iter.Seq[int] {
	return func(yield func(int) bool) {
		for sum != 0 && yield(int(s.last[sum])) {
			sum = s.group.subtract(sum, s.coefficients[s.last[sum]])
		}
	}
}
