package gf

import (
	"sync"
	"unsafe"

	"golang.org/x/exp/constraints"
)

// batch is the number of rows that one pass over a [sum] adds.
const batch = 8

// A sum accumulates multiples of rows modulo a number above two. Its
// entries are wider than a vector's, so each is reduced once and not once a row.
type sum struct {
	f    *Field
	wide []uint64 // entries of 32 bits for rows of bytes, otherwise of 64
	room int      // how many more batches of bytes fit without overflow

	// The rows that wait to be added are equally long, and zero before word from.
	rows     [batch]*uint64
	factors  [batch]uint32
	waiting  int
	from, to int
}

const byteBatches = (1<<32 - 256) / (255 * 255 * batch)

var sums = sync.Pool{New: func() any { return new(sum) }}

// startSum returns a sum that equals v, to be ended by [sum.finish].
func startSum(v Vector) *sum {
	s := sums.Get().(*sum)
	s.f, s.room = v.f, byteBatches
	size := len(v.words) * 4
	if cap(s.wide) < size {
		s.wide = make([]uint64, size)
	}
	s.wide = s.wide[:size]
	switch v.f.laneShift {
	case 3:
		widen(lanes[uint32](s.wide), lanes[uint8](v.words))
	case 4:
		widen(s.wide, lanes[uint16](v.words))
	default:
		widen(s.wide, lanes[uint32](v.words))
	}
	return s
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

// finish stores the sum in v, from which it started.
func (s *sum) finish(v Vector) {
	s.flush()
	switch s.f.laneShift {
	case 3:
		narrow(s.f, lanes[uint8](v.words), lanes[uint32](s.wide))
	case 4:
		narrow(s.f, lanes[uint16](v.words), s.wide)
	default:
		narrow(s.f, lanes[uint32](v.words), s.wide)
	}
	s.rows = [batch]*uint64{}
	sums.Put(s)
}

// add adds c times a row whose entries before the given one are zero.
func (s *sum) add(c int, row []uint64, first int) {
	if c == 0 || len(row) == 0 {
		return
	}
	if s.waiting == batch || s.waiting > 0 && len(row) != s.to {
		s.flush()
	}
	if s.waiting == 0 {
		s.from, s.to = len(row), len(row)
	}
	s.from = min(s.from, first>>(6-s.f.laneShift))
	s.rows[s.waiting], s.factors[s.waiting] = &row[0], uint32(c)
	s.waiting++
}

func (s *sum) flush() {
	if s.waiting == 0 {
		return
	}
	for i := s.waiting; i < batch; i++ {
		s.rows[i], s.factors[i] = s.rows[0], 0
	}
	s.waiting = 0
	s.addBatch()
	if s.room--; s.room == 0 && s.f.laneShift == 3 {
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

// at returns the residue of entry i, counting the rows that wait.
func (s *sum) at(i int) int {
	switch s.f.laneShift {
	case 3:
		return entry[uint8](s, uint64(lanes[uint32](s.wide)[i]), i)
	case 4:
		return entry[uint16](s, s.wide[i], i)
	}
	return entry[uint32](s, s.wide[i], i)
}

func entry[T constraints.Unsigned](s *sum, x uint64, i int) int {
	if i < s.to*(8/int(unsafe.Sizeof(T(0)))) {
		for k, row := range s.rows[:s.waiting] {
			x += uint64(s.factors[k]) * uint64(lanes[T](unsafe.Slice(row, s.to))[i])
			if unsafe.Sizeof(T(0)) == 4 && k&1 != 0 {
				x = s.f.reduce(x)
			}
		}
	}
	return int(s.f.reduce(x))
}
