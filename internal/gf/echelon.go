package gf

// An Echelon is a basis in echelon form. It only ever grows, and a copy keeps
// the rows that it had, so a copy is a snapshot that costs nothing and that other
// goroutines may read. Only the latest copy may be extended. The zero Echelon is
// empty.
type Echelon struct {
	rows   Matrix // row i starts with a 1 at pivot i, and is 0 at earlier pivots
	pivots []int

	// Over F2 only, the full blocks of rows and the one that is being filled.
	full []block
	open block

	// The first compacted rows are also 0 at each other's pivots, which fill the
	// first settled words.
	compacted, settled int
}

// Rank returns the number of rows.
func (e *Echelon) Rank() int { return len(e.rows) }

// Pivots returns the first nonzero column of each row. As a set they depend only
// on the span. The caller must not change the result.
func (e *Echelon) Pivots() []int { return e.pivots }

// Reduce adds multiples of the rows to v, which is at least as long, until it is
// zero at every pivot. That leaves it all zero if it was in the span. Entry i of
// factors becomes the multiple of row i; it must have room for them all.
func (e *Echelon) Reduce(v, factors Vector) {
	switch f := v.f; {
	case f.laneShift == 0:
		e.reduceBits(v.words, factors.words)
	case f.ext != nil || len(e.rows) < batch/2:
		for i, row := range e.rows {
			c := f.Neg(v.At(e.pivots[i]))
			factors.Set(i, c)
			v.AddScaled(c, row)
		}
	default:
		s := startSum(v)
		for i, pivot := range e.pivots {
			if s.waiting == batch {
				s.flush()
			}
			c := f.Neg(s.at(pivot))
			factors.Set(i, c)
			s.add(c, e.rows[i].words, pivot)
		}
		s.finish(v)
	}
}

func (e *Echelon) reduceBits(v, factors []uint64) {
	for start := 0; start < len(e.rows); start += 64 {
		end := min(start+64, len(e.rows))
		b := &e.open
		if start>>6 < len(e.full) {
			b = &e.full[start>>6]
		}
		factors[start>>6] = b.reduce(v, e.rows[start:end], e.pivots[start:end], e.settled)
	}
	clear(v[:e.settled])
}

// Extend adds what [Echelon.Reduce] left of a vector outside the span, and keeps
// it. It returns the factor by which it scaled the vector.
func (e *Echelon) Extend(rest Vector) (scale int) {
	pivot := rest.Next(0)
	if scale = 1; rest.f.laneShift != 0 {
		scale = rest.f.Inv(rest.At(pivot))
		rest.Scale(scale)
	} else if e.open.add(e.rows[len(e.rows)&^63:], rest, pivot); len(e.rows)&63 == 63 {
		e.full = append(e.full, e.open)
	}
	e.rows, e.pivots = append(e.rows, rest), append(e.pivots, pivot)
	return scale
}

// Compaction pays for rows that outgrow the caches, and must not take long.
const (
	compactEvery    = 256 // rows; a whole number of blocks
	minCompactWords = 48
	maxCompactBytes = 64 << 20
)

// Compact now and then replaces equally long rows over F2 with a copy in reduced
// echelon form. A reduction then adds one row for each one of its vector, and
// skips the leading columns. The factors no longer refer to the original rows.
func (e *Echelon) Compact() {
	if len(e.rows) != e.compacted+compactEvery {
		return
	}
	f, columns := e.rows[0].f, e.rows[0].n
	if f.laneShift != 0 || f.words(columns) < minCompactWords || f.Bytes(len(e.rows), columns) > maxCompactBytes {
		return
	}
	recent := Echelon{rows: e.rows[e.compacted:], pivots: e.pivots[e.compacted:], full: e.full[e.compacted/64:]}
	compact := Echelon{compacted: len(e.rows)}
	factors, pivots := f.NewVector(compactEvery), f.NewVector(columns)
	for i, row := range f.NewMatrix(len(e.rows), columns) {
		row.Copy(e.rows[i])
		row.Set(e.pivots[i], 0) // or it would cancel itself
		recent.Reduce(row, factors)
		row.Set(e.pivots[i], 1)
		pivots.Set(e.pivots[i], 1)
		compact.Extend(row)
	}
	for compact.settled < len(pivots.words) && pivots.words[compact.settled] == ^uint64(0) {
		compact.settled++
	}
	*e = compact
}

// Solve changes x at the pivots so that its dot product with row i is entry i of
// products, or zero if there is no such entry.
func (e *Echelon) Solve(x, products Vector) {
	f := x.f
	for i := len(e.rows) - 1; i >= 0; i-- {
		from := e.pivots[i] >> (6 - f.laneShift)
		gap := f.Neg(f.dot(e.rows[i].words[from:], x.words[from:]))
		if i < products.n {
			gap = f.Add(gap, products.At(i))
		}
		x.Set(e.pivots[i], f.Add(x.At(e.pivots[i]), gap))
	}
}
