package gf

// An Echelon is a basis in echelon form. It only ever grows, and a copy keeps
// the rows that it had, so a copy is a snapshot that costs nothing and that other
// goroutines may read. Only the latest copy may be extended. The zero Echelon is
// empty.
type Echelon struct {
	pivots  []int
	reduced *reduced // the first rows, if [Echelon.Compact] has moved them

	// Each of the others starts with a 1 at its pivot, and is 0 at earlier pivots.
	rows Matrix

	// Over F2 only, the full blocks of those and the one that is being filled.
	full []block
	open block
}

// Rank returns the number of rows.
func (e *Echelon) Rank() int { return len(e.pivots) }

// rowPivots returns the pivots of e.rows.
func (e *Echelon) rowPivots() []int { return e.pivots[len(e.pivots)-len(e.rows):] }

// Bytes returns the memory that the rows take, if they are equally long.
func (e *Echelon) Bytes() (bytes int64) {
	if e.reduced != nil {
		bytes = Two.Bytes(len(e.reduced.rows), e.reduced.rows[0].n)
	}
	if len(e.rows) > 0 {
		bytes += e.rows[0].f.Bytes(len(e.rows), e.rows[0].n)
	}
	return bytes
}

// Pivots returns the first nonzero column of each row. As a set they depend only
// on the span. The caller must not change the result.
func (e *Echelon) Pivots() []int { return e.pivots }

// Reduce adds multiples of the rows to v, which is at least as long, until it is
// zero at every pivot. That leaves it all zero if it was in the span. Entry i of
// factors becomes the multiple of row i; it must have room for them all.
func (e *Echelon) Reduce(v, factors Vector) {
	switch f := v.f; {
	case f.laneShift == 0:
		if e.reduced != nil {
			e.reduced.reduce(v.words, factors.words)
		}
		e.reduceBits(v.words, factors.words)
	case f.ext != nil || len(e.rows) < batch/2:
		for i, row := range e.rows {
			c := f.Neg(v.At(e.pivots[i]))
			factors.Set(i, c)
			v.AddScaled(c, row)
		}
	default:
		v.addRows(factors, e.rows, e.pivots)
	}
}

// reduceBits reduces v by the rows that are not compact.
func (e *Echelon) reduceBits(v, factors []uint64) {
	pivots := e.rowPivots()
	for start := 0; start < len(e.rows); start += 64 {
		end := min(start+64, len(e.rows))
		b := &e.open
		if start>>6 < len(e.full) {
			b = &e.full[start>>6]
		}
		factors[start>>6] = b.reduce(v, e.rows[start:end], pivots[start:end])
	}
}

// Extend adds what [Echelon.Reduce] left of a vector outside the span, and keeps
// it. It returns the factor by which it scaled the vector.
func (e *Echelon) Extend(rest Vector) (scale int) {
	pivot := rest.Next(0)
	scale = rest.f.Inv(rest.At(pivot))
	rest.Scale(scale)
	if rest.f.laneShift == 0 {
		e.open.add(e.rows[len(e.rows)&^63:], rest, pivot)
		if len(e.rows)&63 == 63 {
			e.full = append(e.full, e.open)
		}
	}
	e.rows, e.pivots = append(e.rows, rest), append(e.pivots, pivot)
	return scale
}

// Solve changes x at the pivots so that its dot product with row i is entry i of
// products, or zero if there is no such entry.
func (e *Echelon) Solve(x, products Vector) {
	f, pivots := x.f, e.rowPivots()
	for i := len(e.rows) - 1; i >= 0; i-- {
		from := pivots[i] >> (6 - f.laneShift)
		gap := f.Neg(f.dot(e.rows[i].words[from:], x.words[from:]))
		if i < products.n {
			gap = f.Add(gap, products.At(i))
		}
		x.Set(pivots[i], f.Add(x.At(pivots[i]), gap))
	}
	if e.reduced != nil {
		e.reduced.solve(x, e.pivots)
	}
}
