// Package packed stores queries as compact immutable strings, which compare
// with ==, hash quickly and go into journals as they are.
package packed

import (
	"encoding/binary"
	"iter"
	"math/bits"
	"sort"
)

// MaxVars is the most variables or wires that a model or learner may have.
const MaxVars = 1 << 24

// Bits is an immutable set of true variables; the zero value is empty. It takes
// the shorter of two forms, so equal sets are equal strings. The dense form is
// little-endian 64-bit words, the last one nonzero. The sparse form, which is
// told by its odd length, is the ones as increasing little-endian 32-bit
// numbers and then a zero byte. Sets within the first word are always dense.
type Bits string

func sparseIsShorter(weight, words int) bool { return words > 1 && weight < 2*words }

// Pack returns the ones of v.
func (a *Arena) Pack(v Vector) Bits {
	for len(v) > 0 && v[len(v)-1] == 0 {
		v = v[:len(v)-1]
	}
	b := a.scratch[:0]
	if len(v) > 1 && sparseIsShorter(v.Weight(), len(v)) {
		for i := range v.Ones() {
			b = binary.LittleEndian.AppendUint32(b, uint32(i))
		}
		b = append(b, 0)
	} else {
		for _, word := range v {
			b = binary.LittleEndian.AppendUint64(b, word)
		}
	}
	a.scratch = b
	return Bits(a.Cut(b))
}

// PackWord returns the ones of a single word.
func (a *Arena) PackWord(word uint64) Bits {
	if word == 0 {
		return ""
	}
	var b [8]byte
	binary.LittleEndian.PutUint64(b[:], word)
	return Bits(a.Cut(b[:]))
}

// PackOnes returns the set of the given variables, which must be strictly
// increasing. It takes time in proportion to their number.
func (a *Arena) PackOnes(ones []int) Bits {
	if len(ones) == 0 {
		return ""
	}
	words := ones[len(ones)-1]>>6 + 1
	b := a.scratch[:0]
	if sparseIsShorter(len(ones), words) {
		for _, i := range ones {
			b = binary.LittleEndian.AppendUint32(b, uint32(i))
		}
		b = append(b, 0)
	} else {
		b = append(b, make([]byte, 8*words)...)
		for _, i := range ones {
			b[i>>3] |= 1 << (i & 7)
		}
	}
	a.scratch = b
	return Bits(a.Cut(b))
}

// Pack is [Arena.Pack] for an occasional query.
func Pack(v Vector) Bits { return new(Arena).Pack(v) }

// Sparse reports whether x lists its ones, which makes [Bits.Ones] much faster
// than a loop over [Bits.At] or [Bits.Word].
func (x Bits) Sparse() bool { return len(x)&1 == 1 }

// one returns the k-th one of a sparse set.
func (x Bits) one(k int) int {
	return int(binary.LittleEndian.Uint32([]byte(x[4*k : 4*k+4])))
}

// rank returns how many ones of a sparse set lie below i.
func (x Bits) rank(i int) int {
	return sort.Search(len(x)/4, func(k int) bool { return x.one(k) >= i })
}

// At returns variable i.
func (x Bits) At(i int) bool {
	if x.Sparse() {
		return x.sparseWord(i>>6)>>(i&63)&1 != 0
	}
	return i>>3 < len(x) && x[i>>3]>>(i&7)&1 != 0
}

// Word returns variables 64i to 64i+63.
func (x Bits) Word(i int) uint64 {
	if x.Sparse() {
		return x.sparseWord(i)
	}
	if i >= len(x)/8 {
		return 0
	}
	return binary.LittleEndian.Uint64([]byte(x[8*i : 8*i+8]))
}

func (x Bits) sparseWord(i int) (word uint64) {
	for k := x.rank(i << 6); k < len(x)/4 && x.one(k)>>6 == i; k++ {
		word |= 1 << (x.one(k) & 63)
	}
	return word
}

// Ones yields the true variables in increasing order.
func (x Bits) Ones() iter.Seq[int] {
	return func(yield func(int) bool) {
		if x.Sparse() {
			for k := range len(x) / 4 {
				if !yield(x.one(k)) {
					return
				}
			}
			return
		}
		for i := range len(x) / 8 {
			for word := x.Word(i); word != 0; word &= word - 1 {
				if !yield(i<<6 | bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}

// Unpack overwrites v with x, dropping any ones that v has no room for.
func (x Bits) Unpack(v Vector) {
	if !x.Sparse() {
		for i := range v {
			v[i] = x.Word(i)
		}
		return
	}
	clear(v)
	for i := range x.Ones() {
		if i>>6 < len(v) {
			v.Flip(i)
		}
	}
}

// Vector returns x as a new vector of n bits.
func (x Bits) Vector(n int) Vector {
	v := NewVector(n)
	x.Unpack(v)
	return v
}

// Valid reports whether x, which came from outside, is the canonical form of a
// set of variables below n.
func (x Bits) Valid(n int) bool {
	if x == "" {
		return true
	}
	if len(x)%8 != 0 && (len(x)%4 != 1 || x[len(x)-1] != 0) {
		return false
	}
	last, weight := -1, 0
	for i := range x.Ones() {
		if i <= last || i >= n {
			return false
		}
		last, weight = i, weight+1
	}
	words := last>>6 + 1
	if sparseIsShorter(weight, words) {
		return x.Sparse()
	}
	return len(x) == 8*words
}

// PackWord is [Arena.PackWord] for an occasional query.
func PackWord(word uint64) Bits {
	if word == 0 {
		return ""
	}
	var b [8]byte
	binary.LittleEndian.PutUint64(b[:], word)
	return Bits(b[:])
}
