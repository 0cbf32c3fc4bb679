package search

// This file makes the tests that suit any function of bits. A uniform input satisfies a
// term of k literals once in 2^k times, and is never a small integer, yet real targets
// are full of both.

import (
	"iter"
	"math/bits"
	"math/rand/v2"

	"github.com/querylearn/querylearn/internal/base/packed"
)

// GeneralTests yields tests on the given number of bits without end. Fields, if not nil,
// are the widths of the integers that lie end to end in an input. It takes turns among
// three kinds, so that any prefix has some of each:
//
//   - the inputs of small weight, which suffice for programs over nilpotent groups, and
//     their complements;
//   - random inputs with a range of biases;
//   - integers of every magnitude and both signs.
func GeneralTests(vars int, fields []int, rng *rand.Rand) iter.Seq[string] {
	return func(yield func(string) bool) {
		if vars == 0 {
			yield("")
			return
		}
		var arena packed.Arena
		x := packed.NewVector(vars)
		emit := func() bool {
			x.Trim(vars)
			return yield(string(arena.Pack(x)))
		}
		numbers, turn := newIntegers(vars, fields, rng), 0
		random := func() bool {
			for range randomPerLight {
				if turn%2 == 0 {
					fillBiased(x, vars, biases[turn/2%len(biases)], rng)
				} else {
					numbers.fill(x)
				}
				turn++
				if !emit() {
					return false
				}
			}
			return true
		}
		for ones := range Ball(Range(vars), lightWeight(vars)) {
			for _, background := range []uint64{0, ^uint64(0)} {
				for i := range x {
					x[i] = background
				}
				for _, v := range ones {
					x.Flip(v)
				}
				if !emit() || !random() {
					return
				}
			}
		}
		for random() {
		}
	}
}

const (
	randomPerLight = 3

	// maxLight bounds the inputs of small weight. With their complements they then fit
	// in their share of the default Effort.
	maxLight = 10_500
)

// lightWeight returns the largest weight up to which every input is tried.
func lightWeight(vars int) int {
	weight := 1
	for weight < vars && BallSize(vars, weight+1) <= maxLight {
		weight++
	}
	return weight
}

// A bias is the chance of a one in sixteenths, or one of two extremes: a few ones or a
// few zeros, of any order of magnitude.
type bias int

const fewOnes, fewZeros bias = 0, 16

// A term with a share p of positive literals is likeliest under the bias p. These
// sixteenths are close enough to every p; an extreme serves terms of 50 literals or more.
var biases = [...]bias{8, 5, 11, 3, 13, 2, 14, 1, 15, 6, 10, fewOnes, fewZeros}

func fillBiased(x packed.Vector, vars int, b bias, rng *rand.Rand) {
	if b == fewOnes || b == fewZeros {
		halvings := 3 + rng.IntN(max(bits.Len(uint(vars))-3, 1))
		for i := range x {
			x[i] = SparseWord(rng, halvings)
			if b == fewZeros {
				x[i] = ^x[i]
			}
		}
		return
	}
	for i := range x {
		// Each binary digit of the bias, from the last, halves the chance or its complement.
		var word uint64
		for digit := bits.TrailingZeros(uint(b)); digit < 4; digit++ {
			if b>>digit&1 == 1 {
				word |= rng.Uint64()
			} else {
				word &= rng.Uint64()
			}
		}
		x[i] = word
	}
}
