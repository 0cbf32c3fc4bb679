package gf

import "math/bits"

// A Matrix is a list of rows, which may differ in length.
type Matrix []Vector

// NewMatrix returns a matrix of zeros whose rows are adjacent in memory.
func (f *Field) NewMatrix(rows, columns int) Matrix {
	stride := f.words(columns)
	words := make([]uint64, rows*stride)
	m := make(Matrix, rows)
	for i := range m {
		m[i] = Vector{words[i*stride : (i+1)*stride : (i+1)*stride], columns, f}
	}
	return m
}

// AddProduct adds x times m to v: row i, scaled by entry i of x, for each i that
// both have. No row is longer than v, and v shares no storage with x or m.
func (v Vector) AddProduct(x Vector, m Matrix) {
	m = m[:min(len(m), x.n)]
	if v.f.laneShift == 0 {
		for start := 0; start < len(m); start += 64 {
			rows := m[start:min(start+64, len(m))]
			xorSelected(v.words, rows, x.words[start>>6]&(^uint64(0)>>(64-len(rows))))
		}
		return
	}
	first := x.Next(0)
	switch {
	case first < 0 || first >= len(m):
	case v.f.ext != nil || len(m) < batch/2 || x.Next(first+1) < 0:
		for i := first; i >= 0 && i < len(m); i = x.Next(i + 1) {
			v.AddScaled(x.At(i), m[i])
		}
	default:
		v.addRows(x, m, nil)
	}
}

// SetProduct is [Vector.AddProduct] after clearing v.
func (v Vector) SetProduct(x Vector, m Matrix) {
	v.Clear()
	v.AddProduct(x, m)
}

// SetDots sets entry i of v to the dot product of row i of m with x, which makes
// v the product of m and the column x.
func (v Vector) SetDots(m Matrix, x Vector) {
	if v.f.laneShift != 0 || len(x.words) > shortWords {
		for i := range m {
			v.Set(i, v.f.dot(m[i].words, x.words))
		}
		return
	}
	for start := 0; start < len(m); start += 64 {
		rows := m[start:min(start+64, len(m))]
		v.words[start>>6] = v.words[start>>6]>>len(rows)<<len(rows) | shortDots(rows, x.words)
	}
}

// shortDots returns the dot products of up to 64 rows over F2 with x, as bits. It
// takes two rows at a time, since a loop over so few words costs more than they do.
func shortDots(rows Matrix, x []uint64) (dots uint64) {
	for i := 0; i < len(rows); i++ {
		a := rows[i].words
		if i+1 == len(rows) || len(a) < len(x) || len(rows[i+1].words) < len(x) {
			dots |= uint64(parity(a[:min(len(a), len(x))], x)) << (i & 63)
			continue
		}
		a, b := a[:len(x)], rows[i+1].words[:len(x)]
		var first, second uint64
		for k, word := range x {
			first ^= a[k] & word
			second ^= b[k] & word
		}
		dots |= uint64(bits.OnesCount64(first)&1|bits.OnesCount64(second)&1<<1) << (i & 63)
		i++
	}
	return dots
}

// A row over F2 of at most shortWords is not worth a call.
const shortWords = 8

// AddOuter adds w, scaled by entry i of x, to row i of m. No row is shorter than
// w, and x is no longer than m.
func (m Matrix) AddOuter(x, w Vector) {
	if w.f.laneShift != 0 {
		for i, c := range x.Nonzero() {
			w.f.addScaled(m[i].words, c, w.words)
		}
		return
	}
	for i := range x.Bits().Ones() {
		if len(w.words) <= shortWords {
			xor(m[i].words, w.words)
		} else {
			w.f.addScaled(m[i].words, 1, w.words)
		}
	}
}
