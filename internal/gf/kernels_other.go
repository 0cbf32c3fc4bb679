//go:build !amd64 || purego

package gf

func xorRows(v []uint64, rows []*uint64, from int) { xorRowsPortable(v, rows, from) }

func (s *sum) addBatch() { s.addBatchPortable() }
