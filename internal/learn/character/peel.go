package character

// This file recovers characters from the buckets of several rounds, without queries.

import (
	"math"
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
)

// peel decodes the buckets that hold one character, and removes it from every
// round, which may leave others alone in theirs. If some remain, it returns the
// number of bits for another hash.
func (w *walsh) peel() (coefficients []coefficient, k int) {
	// A table has a row for each bucket, and a column for each shift.
	width := len(w.directions) + 1
	tables, budget := make([][]int32, len(w.rounds)), 0
	for i, r := range w.rounds {
		tables[i] = make([]int32, width<<len(r.hash))
		for shift, buckets := range r.shifts {
			w.l.spend(float64(4 * len(buckets)))
			for bucket, value := range buckets {
				tables[i][bucket*width+shift] = value
			}
		}
		budget += 2 << len(r.hash) // several characters may pose as one, and be peeled back
	}
	row := func(i, bucket int) []int32 { return tables[i][bucket*width:][:width] }

	index := map[packed.Bits]int{}
	for before := -1; budget != before && budget > 0; {
		before = budget
		for i, r := range slices.Backward(w.rounds) {
			w.l.spend(float64(int(8) << len(r.hash)))
			for bucket := range 1 << len(r.hash) {
				s, ok := w.decode(row(i, bucket))
				if !ok || r.hash.bucket(s) != bucket {
					continue
				}
				budget--
				w.l.spend(float64(4 * width * len(w.rounds)))
				for j, other := range w.rounds {
					w.subtract(row(j, other.hash.bucket(s)), s)
				}
				key := packed.Pack(s.signs)
				if at, ok := index[key]; ok {
					coefficients[at].value = w.l.field.Add(coefficients[at].value, s.value)
				} else {
					index[key], coefficients = len(coefficients), append(coefficients, s)
				}
			}
		}
	}
	return slices.DeleteFunc(coefficients, func(s coefficient) bool { return s.value == 0 }), w.nextHashBits(tables, width)
}

// decode reports whether a bucket only ever changes sign, as a lone character does.
func (w *walsh) decode(row []int32) (coefficient, bool) {
	value, negated := row[0], int32(w.l.field.Neg(int(row[0])))
	if value == 0 || slices.ContainsFunc(row, func(a int32) bool { return a != value && a != negated }) {
		return coefficient{}, false
	}
	s := coefficient{int(value), packed.NewVector(len(row) - 1)}
	for d, a := range row[1:] {
		s.signs.Set(d, a != value)
	}
	return s, true
}

func (w *walsh) subtract(row []int32, s coefficient) {
	p := int32(w.l.field.Order())
	opposite := [2]int32{p - int32(s.value), int32(s.value)}
	row[0] = (row[0] + opposite[0]) % p
	for d, a := range row[1:] {
		row[1+d] = (a + opposite[s.signs.Bit(d)]) % p
	}
}

// nextHashBits sizes a round for the characters left in the tables, judging by
// how many buckets are empty. It returns zero if none is left.
func (w *walsh) nextHashBits(tables [][]int32, width int) int {
	left, largest := 0.0, 0
	for _, table := range tables {
		buckets, empty := len(table)/width, 0
		for row := range slices.Chunk(table, width) {
			if slices.Max(row) == 0 {
				empty++
			}
		}
		if empty < buckets && buckets >= largest {
			largest = buckets
			left = float64(buckets) * math.Log((float64(buckets)+0.5)/(float64(empty)+0.5))
			if empty == 0 {
				left = max(left, 4*float64(buckets))
			}
		}
	}
	if largest == 0 {
		return 0
	}
	return max(2, int(math.Log2(bucketsPerTerm*left)))
}
