//go:build !amd64 || purego

package gf

func xorRows(v []uint64, rows []*uint64, from int) { xorRowsPortable(v, rows, from) }

func (s *sum) addBatch() { s.addBatchPortable() }

func (f *Field) addScaledFast([]uint64, int, []uint64) (done int) { return 0 }

func (f *Field) dotFast(_, _ []uint64) (sum, done int) { return 0, 0 }
