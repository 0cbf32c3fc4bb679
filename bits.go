package querylearn

import (
	"encoding/binary"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/base/packed"
)

// Bits is an immutable assignment to the variables 0 to Len()-1. Equal
// assignments compare equal with ==. An assignment with few ones takes space
// in proportion to their number, whatever its length.
type Bits struct {
	n    int
	ones packed.Bits
}

// NewBits returns the assignment of length n in which only the listed
// variables are true. It panics if one of them is outside [0, n).
func NewBits(n int, ones ...int) Bits {
	x := zeroBits(n)
	for _, i := range ones {
		x.checkIndex(i)
	}
	x.ones = new(packed.Arena).PackOnes(slices.Compact(slices.Sorted(slices.Values(ones))))
	return x
}

func zeroBits(n int) Bits {
	if n < 0 {
		panic(fmt.Sprintf("querylearn: negative number of variables %d", n))
	}
	return Bits{n: n}
}

// BitsFromUint64 returns the low n bits of v, variable 0 least significant.
func BitsFromUint64(n int, v uint64) Bits {
	x := zeroBits(n)
	if n < 64 {
		v &= 1<<n - 1
	}
	x.ones = packed.PackWord(v)
	return x
}

// BitsFromBytes returns the assignment whose variable 8i+j is bit j of b[i].
func BitsFromBytes(b []byte) Bits {
	v := packed.NewVector(8 * len(b))
	for i, c := range b {
		v[i/8] |= uint64(c) << (i % 8 * 8)
	}
	return Bits{8 * len(b), packed.Pack(v)}
}

// AppendBytes appends the form that [BitsFromBytes] reads, padded with zeros.
func (x Bits) AppendBytes(dst []byte) []byte {
	var word [8]byte
	for i, left := 0, (x.n+7)/8; left > 0; i, left = i+1, left-8 {
		binary.LittleEndian.PutUint64(word[:], x.ones.Word(i))
		dst = append(dst, word[:min(left, 8)]...)
	}
	return dst
}

// ParseBits reads a string of '0' and '1' characters, variable 0 first.
func ParseBits(s string) (Bits, error) {
	v := packed.NewVector(len(s))
	for i, r := range s {
		if r != '0' && r != '1' {
			return Bits{}, fault.Invalid("bit %d is %q, not '0' or '1'", i, r)
		}
		v.Set(i, r == '1')
	}
	return Bits{len(s), packed.Pack(v)}, nil
}

// Len returns the number of variables.
func (x Bits) Len() int { return x.n }

// At returns variable i. It panics if i is outside [0, Len()).
func (x Bits) At(i int) bool {
	x.checkIndex(i)
	return x.ones.At(i)
}

func (x Bits) checkIndex(i int) {
	if uint(i) >= uint(x.n) {
		panicIndex(i, x.n)
	}
}

func panicIndex(i, n int) {
	panic(fmt.Sprintf("querylearn: variable %d out of range with length %d", i, n))
}

// Ones yields the true variables in increasing order.
func (x Bits) Ones() iter.Seq[int] { return x.ones.Ones() }

// Uint64 returns variables 64i to 64i+63, the first in the least significant
// bit, padded with zeros.
func (x Bits) Uint64(i int) uint64 { return x.ones.Word(i) }

// Equal reports whether x == y.
func (x Bits) Equal(y Bits) bool { return x == y }

// String returns the form that [ParseBits] reads.
func (x Bits) String() string {
	text := []byte(strings.Repeat("0", x.n))
	for i := range x.Ones() {
		text[i] = '1'
	}
	return string(text)
}

// MarshalText encodes x as [Bits.String] does.
func (x Bits) MarshalText() ([]byte, error) { return []byte(x.String()), nil }

// UnmarshalText replaces *x with the result of [ParseBits].
func (x *Bits) UnmarshalText(text []byte) error {
	parsed, err := ParseBits(string(text))
	if err == nil {
		*x = parsed
	}
	return err
}

// input returns x as the input of a model of the given number of variables. A
// wrong length is a mistake in the calling code, like an index out of range.
func (x Bits) input(vars int) packed.Bits {
	if x.n != vars {
		panicLength(x.n, vars)
	}
	return x.ones
}

func panicLength(n, vars int) {
	panic(fmt.Sprintf("querylearn: %d bits given to a function of %d variables", n, vars))
}
