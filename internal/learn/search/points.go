// Package search holds what the engines share: bisection (bisect.go), the rule for
// when to stop testing (patience.go), points of the Boolean cube (this file), the tests
// that suit any function of bits (general.go, integers.go), and the tests that earn a
// promise (check.go, answers.go).
package search

import (
	"iter"
	"math/rand/v2"

	"github.com/querylearn/querylearn/internal/base/packed"
)

// Range returns the variables from 0 to n-1.
func Range(n int) []int {
	vars := make([]int, n)
	for i := range vars {
		vars[i] = i
	}
	return vars
}

// Ball yields the subsets of vars with at most weight members, smallest first.
// Each keeps the order of vars, and is overwritten by the next.
func Ball(vars []int, weight int) iter.Seq[[]int] {
	return ball(len(vars), weight, func(i int) int { return vars[i] })
}

// ball does not use gonum's CombinationGenerator, which first counts the subsets in
// an int, and yields too few if that overflows.
func ball(n, weight int, member func(i int) int) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		var subset []int
		var extend func(from, missing int) bool
		extend = func(from, missing int) bool {
			if missing == 0 {
				return yield(subset)
			}
			for i := from; i+missing <= n; i++ {
				subset = append(subset, member(i))
				if !extend(i+1, missing-1) {
					return false
				}
				subset = subset[:len(subset)-1]
			}
			return true
		}
		for size := 0; size <= min(weight, n) && extend(0, size); size++ {
		}
	}
}

// BallSize returns the number of subsets of n variables with at most weight
// members, which may be +Inf.
func BallSize(n, weight int) float64 {
	total, binomial := 1.0, 1.0
	for k := range min(weight, n) {
		binomial = binomial * float64(n-k) / float64(k+1)
		total += binomial
	}
	return total
}

// BallPoints yields the points of n variables with at most weight ones.
func BallPoints(n, weight int) iter.Seq[packed.Bits] {
	return func(yield func(packed.Bits) bool) {
		var arena packed.Arena
		for ones := range ball(n, weight, func(i int) int { return i }) {
			if !yield(arena.PackOnes(ones)) {
				return
			}
		}
	}
}

// Uniform yields count random points of n variables.
func Uniform(n, count int, rng *rand.Rand) iter.Seq[packed.Bits] {
	return func(yield func(packed.Bits) bool) {
		var arena packed.Arena
		x := packed.NewVector(n)
		for range count {
			if x.Randomize(n, rng); !yield(arena.Pack(x)) {
				return
			}
		}
	}
}

// SparseWord returns bits that are each true with chance 2^-halvings.
func SparseWord(rng *rand.Rand, halvings int) uint64 {
	word := ^uint64(0)
	for range halvings {
		word &= rng.Uint64()
	}
	return word
}

// Skewed yields count points of n variables that are mostly ones or mostly
// zeros, where a wide AND or OR shows itself. The first two are the extremes.
func Skewed(n, count int, rng *rand.Rand) iter.Seq[packed.Bits] {
	return func(yield func(packed.Bits) bool) {
		var arena packed.Arena
		x := packed.NewVector(n)
		for i := range count {
			for w := range x {
				var rare uint64
				if i >= 2 {
					rare = SparseWord(rng, 2+i/2%4)
				}
				x[w] = rare
				if i%2 == 0 {
					x[w] = ^rare
				}
			}
			if x.Trim(n); !yield(arena.Pack(x)) {
				return
			}
		}
	}
}
