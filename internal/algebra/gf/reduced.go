package gf

import (
	"github.com/querylearn/querylearn/internal/base/parallel"
)

// A reduced is an immutable basis over F2 whose rows are 0 at each other's pivots.
// So a vector's own bits say which rows to add, and a word whose columns are all
// pivots need not be stored. Of n columns, it takes at most about n²/4 bits.
type reduced struct {
	pivots []uint64      // as bits
	stored []int         // the words that have some other column
	rows   Matrix        // those words of each row
	starts [][64]*uint64 // the same, by the word and bit of the pivot
}

// Compaction pays for rows that outgrow the caches, and must not take long. It saves
// two fifths of the time for a quadratic list on 140 variables.
const (
	compactEvery    = 256
	minCompactWords = 16
	maxCompactBytes = 32 << 20
)

// Compact now and then moves equally long rows over F2 to reduced echelon form,
// which is smaller and quicker. From then on the factors of [Echelon.Reduce] are
// only scratch space, as long as a row, and [Echelon.Solve] takes no products.
func (e *Echelon) Compact() {
	if len(e.rows) != compactEvery || e.rows[0].f != Two || len(e.rows[0].words) < minCompactWords {
		return
	}
	columns := e.rows[0].n
	next := &reduced{pivots: Two.NewVector(columns).words}
	for _, pivot := range e.pivots {
		next.pivots[pivot>>6] |= 1 << (pivot & 63)
	}
	for i, word := range next.pivots {
		if word != ^uint64(0) {
			next.stored = append(next.stored, i)
		}
	}
	width := 64 * ((len(next.stored) + 3) &^ 3) // which keeps the rows aligned
	if width == 0 || Two.Bytes(e.Rank(), width) > maxCompactBytes {
		return
	}
	next.rows, next.starts = Two.NewMatrix(e.Rank(), width), make([][64]*uint64, len(next.pivots))
	for i, pivot := range e.pivots {
		next.starts[pivot>>6][pivot&63] = &next.rows[i].words[0]
	}
	parallel.For(e.Rank()/compactEvery, func(k int) { e.reduceRows(next, k*compactEvery) })
	*e = Echelon{pivots: e.pivots, reduced: next}
}

// reduceRows fills in compactEvery rows of next, from the given one.
func (e *Echelon) reduceRows(next *reduced, first int) {
	v, factors := Two.NewVector(e.rows[0].n), Two.NewVector(len(e.rows))
	old := e.Rank() - len(e.rows)
	for row := first; row < first+compactEvery; row++ {
		if row < old {
			e.reduced.scatter(v.words, e.reduced.rows[row].words)
		} else {
			v.Copy(e.rows[row-old])
		}
		v.Set(e.pivots[row], 0) // or it would cancel itself
		e.reduceBits(v.words, factors.words)
		v.Set(e.pivots[row], 1)
		next.gather(next.rows[row].words, v.words)
	}
}

// gather copies the stored words of v to the start of short.
func (r *reduced) gather(short, v []uint64) {
	for i, word := range r.stored {
		short[i] = v[word]
	}
}

// scatter is the inverse of gather, and clears the other words of v.
func (r *reduced) scatter(v, short []uint64) {
	clear(v)
	for i, word := range r.stored {
		v[word] = short[i]
	}
}

// reduce clears v at the pivots.
func (r *reduced) reduce(v, scratch []uint64) {
	short := scratch[:len(r.stored)]
	r.gather(short, v)
	for i, pivots := range r.pivots {
		if chosen := v[i] & pivots; chosen != 0 {
			xorRows(short, &r.starts[i], chosen, 0)
		}
	}
	r.scatter(v, short)
}

// solve changes x at the pivots, given in the order of the rows, so that its dot
// product with each row is zero.
func (r *reduced) solve(x Vector, pivots []int) {
	for i, word := range r.pivots {
		x.words[i] &^= word
	}
	short := make([]uint64, len(r.stored))
	r.gather(short, x.words)
	for i, row := range r.rows {
		x.Set(pivots[i], Two.dot(row.words, short))
	}
}
