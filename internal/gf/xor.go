package gf

import (
	"math/bits"
	"unsafe"
)

// xorSelected adds to v the rows over F2 whose numbers are the ones of mask.
// They are zero before word from.
func xorSelected(v []uint64, rows Matrix, mask uint64, from int) {
	if mask == 0 {
		return
	}
	var starts [64]*uint64
	count, to := 0, len(rows[bits.Len64(mask)-1].words)
	for ; mask != 0; mask &= mask - 1 {
		if row := rows[bits.TrailingZeros64(mask)].words; len(row) == to {
			starts[count&63] = unsafe.SliceData(row)
			count++
		} else {
			xor(v, row)
		}
	}
	xorRows(v[:to], starts[:count], min(from, to))
}

// xorRowsPortable adds the rows, each as long as v, to v from the given word on.
func xorRowsPortable(v []uint64, rows []*uint64, from int) {
	part := v[from:]
	row := func(i int) []uint64 { return unsafe.Slice(rows[i], len(v))[from:][:len(part)] }
	for ; len(rows) >= 4; rows = rows[4:] {
		a, b, c, d := row(0), row(1), row(2), row(3)
		for i := range part {
			part[i] ^= a[i] ^ b[i] ^ c[i] ^ d[i]
		}
	}
	for i := range rows {
		xor(part, row(i))
	}
}
