package gf

import "math/bits"

// A block helps an [Echelon] over F2 to add up to 64 consecutive rows at once. It
// works out from the vector's bits at their pivots which of them to add. That
// saves a quarter of the time of the submodule and word learners.
type block struct {
	*blockTables // only ever extended, so copies of the block may share them

	first  int  // the least pivot
	window int  // the first of 16 bytes of a row that are likely to hold every pivot
	spread bool // some pivot lies outside them
	words  int  // in every row, or zero if they differ
}

type blockTables struct {
	// Row i is added if the vector has an odd number of ones at the pivots that
	// triggers[i] lists.
	triggers [64]uint64
	offsets  [64]uint8 // of the pivots within the window, in bits
	rows     [64]*uint64
}

const windowBytes = 16

// add takes in a row that follows the given ones of the block.
func (b *block) add(rows Matrix, row Vector, pivot int) {
	i := len(rows) & 63
	if i == 0 {
		window := min(max(pivot/8-3, 0), 8*len(row.words)-windowBytes)
		*b = block{new(blockTables), pivot, window, window < 0, len(row.words)}
	}
	if len(row.words) != b.words {
		b.words = 0
	}
	offset := pivot - 8*b.window
	b.first, b.spread = min(b.first, pivot), b.spread || offset < 0 || offset >= 8*windowBytes

	// Adding an earlier row that has a one at this pivot flips the need for this row.
	trigger, word, shift := uint64(1)<<i, uint(pivot)>>6, uint(pivot)&63
	triggers := b.triggers[:len(rows)]
	for k := range rows {
		if words := rows[k].words; word < uint(len(words)) {
			trigger ^= triggers[k] & -(words[word] >> shift & 1)
		}
	}
	b.triggers[i], b.offsets[i], b.rows[i] = trigger, uint8(offset), &row.words[0]
}

// reduce clears v at the pivots of the block's rows, and returns the set of those
// that it added.
func (b *block) reduce(v []uint64, rows Matrix, pivots []int) uint64 {
	chosen := b.choose(v, pivots)
	if b.words == 0 {
		xorSelected(v, rows, chosen)
	} else if chosen != 0 {
		xorRows(v[:b.words], &b.rows, chosen, b.first>>6)
	}
	return chosen
}

// onesAt returns the bits of v at up to 64 columns.
func onesAt(v []uint64, columns []int) (ones uint64) {
	for i := len(columns) - 1; i >= 0; i-- {
		ones = ones<<1 | v[columns[i]>>6]>>(columns[i]&63)&1
	}
	return ones
}

// choosePortable returns the set of the rows, of the given pivots, to add to v.
func (b *block) choosePortable(v []uint64, pivots []int) (rows uint64) {
	if ones := onesAt(v, pivots); ones != 0 {
		for i := len(pivots) - 1; i >= 0; i-- {
			rows = rows<<1 | uint64(bits.OnesCount64(ones&b.triggers[i&63])&1)
		}
	}
	return rows
}
