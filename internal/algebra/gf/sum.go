package gf

import (
	"slices"
	"sync"
	"unsafe"

	"golang.org/x/exp/constraints"
)

// batch is the number of rows that one pass over a [sum] adds.
const batch = 8

// A sum accumulates multiples of rows modulo a number above two. Its
// entries are wider than a vector's, so each is reduced once and not once a row.
// That halves the time of the submodule and word learners.
type sum struct {
	f    *Field
	wide []uint64 // entries of 32 bits for rows of bytes, otherwise of 64
	room int      // how many more batches of bytes fit without overflow

	// The rows that wait to be added have to words, and are zero before word from.
	// Places that are not in use hold some such row, and a factor of zero.
	rows     [batch]*uint64
	factors  [batch]uint32
	from, to int
}

const byteBatches = (1<<32 - 256) / (255 * 255 * batch)

var sums = sync.Pool{New: func() any { return new(sum) }}

// addRows adds a multiple of each row to v, modulo a number above two. Without
// pivots, the factors give the multiples. With them, each multiple is the one that
// clears v at the row's pivot, and is stored in factors.
func (v Vector) addRows(factors Vector, rows Matrix, pivots []int) {
	switch v.f.laneShift {
	case 3:
		addRows[uint8, uint32](v, lanes[uint8](factors.words), rows, pivots)
	case 4:
		addRows[uint16, uint64](v, lanes[uint16](factors.words), rows, pivots)
	default:
		addRows[uint32, uint64](v, lanes[uint32](factors.words), rows, pivots)
	}
}

func addRows[T, W constraints.Unsigned](v Vector, factors []T, rows Matrix, pivots []int) {
	s := sums.Get().(*sum)
	s.f, s.room, s.to = v.f, byteBatches, 0
	s.wide = slices.Grow(s.wide[:0], 4*len(v.words))[:4*len(v.words)]
	wide, size := lanes[W](s.wide), int(unsafe.Sizeof(T(0)))
	widen(wide, lanes[T](v.words))
	carry, order := v.f.carry(), uint64(v.f.order)
	waiting := 0
	for i := range rows {
		row := rows[i].words
		if len(row) == 0 {
			continue
		}
		if waiting == batch || len(row) != s.to {
			s.flush(waiting)
			waiting, s.from, s.to = 0, len(row), len(row)
			s.rows = [batch]*uint64{&row[0], &row[0], &row[0], &row[0], &row[0], &row[0], &row[0], &row[0]}
		}
		if pivots == nil {
			s.from = 0
		} else {
			pivot := pivots[i]
			x := uint64(wide[pivot])
			for k := range batch {
				x += uint64(s.factors[k]) * uint64(*(*T)(unsafe.Add(unsafe.Pointer(s.rows[k]), pivot*size)))
				if size == 4 {
					x -= carry & -(x >> 63)
				}
			}
			x = s.f.reduce(x)
			factors[i], s.from = T(min(order-x, -x)), min(s.from, pivot*size/8)
		}
		// A row whose factor is zero gives way to the next, without a branch.
		s.rows[waiting], s.factors[waiting] = &row[0], uint32(factors[i])
		waiting += int(min(factors[i], 1))
	}
	s.flush(waiting)
	narrow(s.f, lanes[T](v.words), wide)
	s.rows = [batch]*uint64{}
	sums.Put(s)
}

func widen[W, T constraints.Unsigned](wide []W, v []T) {
	wide = wide[:len(v)]
	for i, a := range v {
		wide[i] = W(a)
	}
}

// narrow sets v to the residues of the entries of wide.
func narrow[W, T constraints.Unsigned](f *Field, v []T, wide []W) {
	wide = wide[:len(v)]
	for i, a := range wide {
		v[i] = T(f.reduce(uint64(a)))
	}
}

// flush adds the rows that wait, of which there are as many as given.
func (s *sum) flush(waiting int) {
	if waiting == 0 {
		return
	}
	s.addBatch()
	s.factors = [batch]uint32{}
	s.room--
	if s.room == 0 && s.f.laneShift == 3 {
		s.room = byteBatches
		narrow(s.f, lanes[uint32](s.wide), lanes[uint32](s.wide))
	}
}

// carry returns a multiple of the modulus to subtract from an entry that passes
// 2^63. Two more products then fit.
func (f *Field) carry() uint64 { return 1<<63 - f.reduce(1<<63) }

// addBatchPortable adds all the rows of a full batch.
func (s *sum) addBatchPortable() {
	switch s.f.laneShift {
	case 3:
		addBatch[uint8](s, lanes[uint32](s.wide), 0)
	case 4:
		addBatch[uint16](s, s.wide, 0)
	default:
		addBatch[uint32](s, s.wide, s.f.carry())
	}
}

func addBatch[T, W constraints.Unsigned](s *sum, wide []W, carry W) {
	row := func(i int) []T { return lanes[T](unsafe.Slice(s.rows[i], s.to)[s.from:]) }
	for i := 0; i < batch && s.factors[i] != 0; i += 2 {
		a, b, c, d := row(i), row(i+1), W(s.factors[i]), W(s.factors[i+1])
		part := wide[s.from*(8/int(unsafe.Sizeof(T(0)))):][:len(a)]
		b = b[:len(a)]
		for j := range part {
			x := part[j] + c*W(a[j]) + d*W(b[j])
			if unsafe.Sizeof(T(0)) == 4 {
				x -= carry & -W(uint64(x)>>63)
			}
			part[j] = x
		}
	}
}
