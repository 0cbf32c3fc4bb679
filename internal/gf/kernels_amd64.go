//go:build !purego

package gf

import "golang.org/x/sys/cpu"

// useAVX2 is a variable so that tests can compare both sets of kernels.
var useAVX2 = cpu.X86.HasAVX2

func xorRows(v []uint64, rows []*uint64, from int) {
	if !useAVX2 {
		xorRowsPortable(v, rows, from)
		return
	}
	xorRowsAVX2(v, rows, from&^3)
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

// xorRowsAVX2 is [xorRowsPortable] for at least one row.
//
//go:noescape
func xorRowsAVX2(v []uint64, rows []*uint64, from int)

// The addBatch kernels add multiples of the words from to to of each row, of
// which there is at least one, to the matching entries of wide.

//go:noescape
func addBatch8AVX2(wide *uint64, rows *[batch]*uint64, factors *[batch]uint32, from, to int)

//go:noescape
func addBatch16AVX2(wide *uint64, rows *[batch]*uint64, factors *[batch]uint32, from, to int)

//go:noescape
func addBatch32AVX2(wide *uint64, rows *[batch]*uint64, factors *[batch]uint32, from, to int, carry uint64)
