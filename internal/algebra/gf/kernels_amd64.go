//go:build !purego

package gf

import (
	"math/bits"

	"golang.org/x/sys/cpu"
)

// useAVX2 is a variable so that tests can compare both sets of kernels.
var useAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasBMI1

func xorRows(v []uint64, rows *[64]*uint64, mask uint64, from int) {
	if !useAVX2 {
		xorRowsPortable(v, rows, mask, from)
		return
	}
	xorRowsAVX2(v, rows, mask, from&^3) // starting earlier keeps the loads aligned
}

func (s *sum) addBatch() {
	switch {
	case !useAVX2:
		s.addBatchPortable()
	case s.f.laneShift == 3:
		addBatch8AVX2(&s.wide[0], &s.rows, &s.factors, s.from, s.to)
	case s.f.laneShift == 4:
		addBatch16AVX2(&s.wide[0], &s.rows, &s.factors, s.from, s.to)
	default:
		addBatch32AVX2(&s.wide[0], &s.rows, &s.factors, s.from, s.to, s.f.carry())
	}
}

// xorFast is [xor] for the number of words that it returns.
func xorFast(v, w []uint64) (done int) {
	done = len(w) &^ 3
	if done == 0 || !useAVX2 {
		return 0
	}
	_ = v[done-1]
	xorAVX2(&v[0], &w[0], done/4)
	return done
}

// dotFast is [Field.dot] for the number of words that it returns, of rows that
// are equally long.
func (f *Field) dotFast(v, w []uint64) (sum, done int) {
	done = len(w) &^ 1
	if done < 4 || !useAVX2 || f.ext != nil {
		return 0, 0
	}
	var wrapped, high uint64
	switch f.laneShift {
	case 0:
		return bits.OnesCount64(dot1AVX2(&v[0], &w[0], done/4)) & 1, done &^ 3
	case 3: // each half of a product is the sum for two entries
		wrapped, high = dot8AVX2(&v[0], &w[0], done/2)
		return int(f.reduce(wrapped - high<<32 + high)), done
	case 4:
		wrapped, high = dot16AVX2(&v[0], &w[0], done)
	default:
		wrapped, high = dot32AVX2(&v[0], &w[0], done/2)
	}
	low := wrapped - high<<32
	return int(f.reduce(f.reduce(high)<<32 + low)), done
}

// xorRowsAVX2 is [xorRowsPortable].
//
//go:noescape
func xorRowsAVX2(v []uint64, rows *[64]*uint64, mask uint64, from int)

// The addBatch kernels add multiples of the words from to to of each row, of
// which there is at least one, to the matching entries of wide.

//go:noescape
func addBatch8AVX2(wide *uint64, rows *[batch]*uint64, factors *[batch]uint32, from, to int)

//go:noescape
func addBatch16AVX2(wide *uint64, rows *[batch]*uint64, factors *[batch]uint32, from, to int)

//go:noescape
func addBatch32AVX2(wide *uint64, rows *[batch]*uint64, factors *[batch]uint32, from, to int, carry uint64)

// The other kernels take at least one group: four entries, or over F2 four words,
// or in dot8AVX2 two words.

//go:noescape
func xorAVX2(v, w *uint64, groups int)

//go:noescape
func dot1AVX2(v, w *uint64, groups int) uint64

//go:noescape
func dot8AVX2(v, w *uint64, groups int) (wrapped, high uint64)

//go:noescape
func dot16AVX2(v, w *uint64, groups int) (wrapped, high uint64)

//go:noescape
func dot32AVX2(v, w *uint64, groups int) (wrapped, high uint64)
