//go:build !amd64 || purego

package gf

func xorRows(v []uint64, rows *[64]*uint64, mask uint64, from int) {
	xorRowsPortable(v, rows, mask, from)
}

func (s *sum) addBatch() { s.addBatchPortable() }

func xorFast(_, _ []uint64) (done int) { return 0 }

func (f *Field) dotFast(_, _ []uint64) (sum, done int) { return 0, 0 }
