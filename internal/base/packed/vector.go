package packed

import (
	"iter"
	"math/bits"
	"math/rand/v2"
)

// A Vector is a mutable row of bits, bit i in word i/64.
type Vector []uint64

// Words returns the number of words that hold n bits.
func Words(n int) int { return int((uint(n) + 63) / 64) }

// NewVector returns n zero bits.
func NewVector(n int) Vector { return make(Vector, Words(n)) }

// At returns bit i.
func (v Vector) At(i int) bool { return v[i>>6]>>(i&63)&1 != 0 }

// Bit returns bit i as a number.
func (v Vector) Bit(i int) int { return int(v[i>>6] >> (i & 63) & 1) }

// Flip inverts bit i.
func (v Vector) Flip(i int) { v[i>>6] ^= 1 << (i & 63) }

// Set sets bit i.
func (v Vector) Set(i int, value bool) {
	v[i>>6] &^= 1 << (i & 63)
	if value {
		v.Flip(i)
	}
}

// Xor adds w, which is no longer than v, to v.
func (v Vector) Xor(w Vector) {
	v = v[:len(w)]
	for i, word := range w {
		v[i] ^= word
	}
}

// Dot returns the dot product over F2 with w, which is no shorter than v.
func (v Vector) Dot(w Vector) int {
	w = w[:len(v)]
	var sum uint64
	for i, word := range v {
		sum ^= word & w[i]
	}
	return bits.OnesCount64(sum) & 1
}

// Weight returns the number of ones.
func (v Vector) Weight() int {
	weight := 0
	for _, word := range v {
		weight += bits.OnesCount64(word)
	}
	return weight
}

// Ones yields the positions of the ones in increasing order.
func (v Vector) Ones() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, word := range v {
			for ; word != 0; word &= word - 1 {
				if !yield(i<<6 | bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}

// Randomize fills a vector of n bits uniformly.
func (v Vector) Randomize(n int, rng *rand.Rand) {
	for i := range v {
		v[i] = rng.Uint64()
	}
	v.Trim(n)
}

// Trim clears the padding of a vector of n bits.
func (v Vector) Trim(n int) {
	if n&63 != 0 {
		v[n>>6] &= 1<<(n&63) - 1
	}
}

// Blend sets v to in where the mask is true and to out elsewhere, and returns v.
func (v Vector) Blend(mask, in, out Vector) Vector {
	for i, m := range mask {
		v[i] = in[i]&m | out[i]&^m
	}
	return v
}
