package gf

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
	for i := range m {
		v.Set(i, v.f.dot(m[i].words, x.words))
	}
}

// AddOuter adds w, scaled by entry i of x, to row i of m. No row is shorter than
// w, and x is no longer than m.
func (m Matrix) AddOuter(x, w Vector) {
	for i, c := range x.Nonzero() {
		m[i].AddScaled(c, w)
	}
}
