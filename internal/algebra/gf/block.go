package gf

import (
	"math/bits"
	"slices"
)

// A block helps an [Echelon] over F2 to add up to 64 consecutive rows at once. It
// works out from the vector's bits at their pivots which of them to add. That
// saves a quarter of the time of the submodule and word learners.
//
// Copies of a block share its arrays, which are only ever extended.
type block struct {
	// Row i is added if the vector has an odd number of ones at the pivots that
	// triggers[i] lists.
	triggers *[64]uint64
	rows     *[64]*uint64

	first int // the least pivot
	words int // in every row, or zero if they differ
}

// add takes in a row that follows the given ones of the block.
func (b *block) add(rows Matrix, row Vector, pivot int) {
	i := len(rows) & 63
	if i == 0 {
		*b = block{new([64]uint64), new([64]*uint64), pivot, len(row.words)}
	}
	if len(row.words) != b.words {
		b.words = 0
	}
	b.first = min(b.first, pivot)

	// Adding an earlier row that has a one at this pivot flips the need for this row.
	trigger, word, shift := uint64(1)<<i, uint(pivot)>>6, uint(pivot)&63
	triggers := b.triggers[:len(rows)]
	for k := range rows {
		if words := rows[k].words; word < uint(len(words)) {
			trigger ^= triggers[k] & -(words[word] >> shift & 1)
		}
	}
	b.triggers[i], b.rows[i] = trigger, &row.words[0]
}

// reduce clears v at the pivots of the block's rows, and returns the set of those
// that it added.
func (b *block) reduce(v []uint64, rows Matrix, pivots []int) uint64 {
	chosen := b.choose(v, pivots)
	if b.words == 0 {
		xorSelected(v, rows, chosen)
	} else if chosen != 0 {
		xorRows(v[:b.words], b.rows, chosen, b.first>>6)
	}
	return chosen
}

// choose returns the set of the rows, of the given pivots, to add to v.
func (b *block) choose(v []uint64, pivots []int) (rows uint64) {
	var ones uint64
	for _, pivot := range slices.Backward(pivots) {
		ones = ones<<1 | v[pivot>>6]>>(pivot&63)&1
	}
	if ones != 0 {
		for i := len(pivots) - 1; i >= 0; i-- {
			rows = rows<<1 | uint64(bits.OnesCount64(ones&b.triggers[i&63])&1)
		}
	}
	return rows
}
