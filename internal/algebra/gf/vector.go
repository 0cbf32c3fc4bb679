package gf

import (
	"encoding/binary"
	"iter"
	"math/bits"
	"slices"
	"unsafe"

	"golang.org/x/exp/constraints"

	"github.com/querylearn/querylearn/internal/base/packed"
)

// A Vector is a row of field elements, packed into 1, 8, 16 or 32 bits each.
// Like a slice it refers to its entries, so copies share them. Where two vectors
// meet, the shorter one counts as padded with zeros.
type Vector struct {
	words []uint64 // zero beyond the last entry
	n     int
	f     *Field
}

// lanes views words as entries.
func lanes[T constraints.Unsigned](words []uint64) []T {
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(words))), len(words)*(8/int(unsafe.Sizeof(T(0)))))
}

// words returns how many words hold n entries.
func (f *Field) words(n int) int { return int((uint64(n)<<f.laneShift + 63) >> 6) }

// Bytes returns the memory that a matrix of the given size takes.
func (f *Field) Bytes(rows, columns int) int64 {
	return int64(rows) * (8*int64(f.words(columns)) + int64(unsafe.Sizeof(Vector{})))
}

// NewVector returns n zeros.
func (f *Field) NewVector(n int) Vector { return Vector{make([]uint64, f.words(n)), n, f} }

// VectorOf returns a vector of the given elements.
func (f *Field) VectorOf(elements ...int) Vector {
	v := f.NewVector(len(elements))
	for i, a := range elements {
		v.Set(i, a)
	}
	return v
}

// FromBits views n bits, whose padding is clear, as a vector over [Two].
func FromBits(bits packed.Vector, n int) Vector { return Vector{bits[:packed.Words(n)], n, Two} }

// Bits views a vector over [Two] as bits.
func (v Vector) Bits() packed.Vector { return v.words }

// Field returns the field of the entries.
func (v Vector) Field() *Field { return v.f }

// Len returns the number of entries.
func (v Vector) Len() int { return v.n }

// At returns entry i, which is below the length.
func (v Vector) At(i int) int {
	switch v.f.laneShift {
	case 0:
		return int(v.words[i>>6] >> (i & 63) & 1)
	case 3:
		return int(lanes[uint8](v.words)[i])
	case 4:
		return int(lanes[uint16](v.words)[i])
	}
	return int(lanes[uint32](v.words)[i])
}

// Set sets entry i, which is below the length.
func (v Vector) Set(i, a int) {
	switch v.f.laneShift {
	case 0:
		v.words[i>>6] = v.words[i>>6]&^(1<<(i&63)) | uint64(a)<<(i&63)
	case 3:
		lanes[uint8](v.words)[i] = uint8(a)
	case 4:
		lanes[uint16](v.words)[i] = uint16(a)
	default:
		lanes[uint32](v.words)[i] = uint32(a)
	}
}

// Resize returns v cut, or padded with zeros, to n entries. Like append, it may
// reuse the storage of v, which must not be used again.
func (v Vector) Resize(n int) Vector {
	words := v.f.words(n)
	if n >= v.n {
		return Vector{append(v.words, make([]uint64, words-len(v.words))...), n, v.f}
	}
	for i := n; i < min(v.n, words<<(6-v.f.laneShift)); i++ {
		v.Set(i, 0)
	}
	return Vector{v.words[:words], n, v.f}
}

// Append adds an entry, in the manner of the built-in append.
func (v Vector) Append(a int) Vector {
	v = v.Resize(v.n + 1)
	v.Set(v.n-1, a)
	return v
}

// Clone returns a copy.
func (v Vector) Clone() Vector { return Vector{slices.Clone(v.words), v.n, v.f} }

// Clear sets every entry to zero.
func (v Vector) Clear() { clear(v.words) }

// Copy overwrites v with w, which is no longer.
func (v Vector) Copy(w Vector) { clear(v.words[copy(v.words, w.words):]) }

// CopyAt overwrites v with the entries of w from the given one on.
func (v Vector) CopyAt(w Vector, from int) {
	v.Clear()
	if v.f.laneShift != 0 {
		size := 1 << v.f.laneShift / 8
		copy(lanes[uint8](v.words)[:v.n*size], lanes[uint8](w.words)[from*size:])
		return
	}
	words := w.words[from>>6:]
	for i := range min(len(v.words), len(words)) {
		v.words[i] = words[i] >> (from & 63)
		if i+1 < len(words) {
			v.words[i] |= words[i+1] << 1 << (63 - from&63)
		}
	}
	v.Bits().Trim(v.n)
}

// AddAt adds w to the entries of v from the given one on, which has room for it.
func (v Vector) AddAt(from int, w Vector) {
	if v.f.laneShift != 0 {
		for i, a := range w.Nonzero() {
			v.Set(from+i, v.f.Add(v.At(from+i), a))
		}
		return
	}
	words := v.words[from>>6:]
	for i, word := range w.words {
		words[i] ^= word << (from & 63)
		if i+1 < len(words) {
			words[i+1] ^= word >> 1 >> (63 - from&63)
		}
	}
}

// SetBits overwrites v with zeros and ones, of which there are as many.
func (v Vector) SetBits(ones packed.Vector) {
	if v.f.laneShift == 0 {
		copy(v.words, ones)
		return
	}
	if v.f.laneShift == 3 {
		// Each byte takes a copy of eight bits, keeps its own and rounds that to 1.
		const each, own = 0x0101010101010101, 0x8040201008040201
		entries := lanes[uint8](v.words)
		for i := range v.words {
			eight := ones[i>>3] >> (i & 7 * 8) & 0xff
			binary.LittleEndian.PutUint64(entries[8*i:], (eight*each&own+0x7f*each)>>7&each)
		}
		return
	}
	v.Clear()
	for i := range ones.Ones() {
		v.Set(i, 1)
	}
}

// SetQuotients overwrites v with the entries of w, which is as long, taken as
// integers, divided by the divisor, and reduced modulo the order of v.
func (v Vector) SetQuotients(w Vector, divisor int) {
	if w.f.laneShift == 0 && divisor == 1 {
		v.SetBits(w.words)
		return
	}
	for i := range w.n {
		a := uint32(w.At(i))
		if divisor > 1 {
			a /= uint32(divisor)
		}
		v.Set(i, int(v.f.reduce(uint64(a))))
	}
}

// Ints returns the entries.
func (v Vector) Ints() []int {
	elements := make([]int, v.n)
	for i, a := range v.Nonzero() {
		elements[i] = a
	}
	return elements
}

// Key returns a string that two vectors of one field and length share just if they
// are equal.
func (v Vector) Key() string { return string(lanes[uint8](v.words)) }

// Next returns the position of the first nonzero entry from i on, or -1.
func (v Vector) Next(i int) int {
	shift := 6 - v.f.laneShift
	for i < v.n {
		switch word := v.words[i>>shift]; {
		case shift == 6 && word>>(i&63) != 0:
			return i + bits.TrailingZeros64(word>>(i&63))
		case shift == 6 || word == 0:
			i = (i>>shift + 1) << shift
		case v.At(i) != 0:
			return i
		default:
			i++
		}
	}
	return -1
}

// Nonzero yields the positions and values of the nonzero entries, in order.
func (v Vector) Nonzero() iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for i := v.Next(0); i >= 0 && yield(i, v.At(i)); i = v.Next(i + 1) {
		}
	}
}

// IsZero reports whether every entry is zero.
func (v Vector) IsZero() bool { return allZero(v.words) }

func allZero(words []uint64) bool {
	for _, word := range words {
		if word != 0 {
			return false
		}
	}
	return true
}

// Equal reports whether v and w have the same entries, trailing zeros aside.
func (v Vector) Equal(w Vector) bool {
	common := min(len(v.words), len(w.words))
	return slices.Equal(v.words[:common], w.words[:common]) && allZero(v.words[common:]) && allZero(w.words[common:])
}

// Scale multiplies v by c.
func (v Vector) Scale(c int) {
	if c != 1 {
		v.AddScaled(v.f.Sub(c, 1), v)
	}
}

// AddScaled adds c×w to v, where w is no longer than v.
func (v Vector) AddScaled(c int, w Vector) {
	if c != 0 {
		v.f.addScaled(v.words, c, w.words)
	}
}

// Dot returns the sum of the products of corresponding entries.
func (v Vector) Dot(w Vector) int { return v.f.dot(v.words, w.words) }
