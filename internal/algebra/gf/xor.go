package gf

import (
	"math/bits"
	"unsafe"
)

// xorSelected adds to v the rows over F2 whose numbers are the ones of mask.
func xorSelected(v []uint64, rows Matrix, mask uint64) {
	if mask == 0 {
		return
	}
	var starts [64]*uint64
	size := len(rows[bits.Len64(mask)-1].words)
	for rest := mask; rest != 0; rest &= rest - 1 {
		i := bits.TrailingZeros64(rest) & 63
		if row := rows[i].words; len(row) == size {
			starts[i] = unsafe.SliceData(row)
		} else {
			xor(v, row)
			mask &^= 1 << i
		}
	}
	xorRows(v[:size], &starts, mask, 0)
}

// xorRowsPortable adds to v, from the given word on, the rows whose numbers are
// the ones of mask. There is at least one, and each is as long as v.
func xorRowsPortable(v []uint64, rows *[64]*uint64, mask uint64, from int) {
	part := v[from:]
	next := func() []uint64 {
		row := rows[bits.TrailingZeros64(mask)&63]
		mask &= mask - 1
		return unsafe.Slice(row, len(v))[from:][:len(part)]
	}
	for range bits.OnesCount64(mask) / 4 {
		a, b, c, d := next(), next(), next(), next()
		for i := range part {
			part[i] ^= a[i] ^ b[i] ^ c[i] ^ d[i]
		}
	}
	for mask != 0 {
		xor(part, next())
	}
}
