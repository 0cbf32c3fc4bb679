package gf

import "slices"

// A Basis is a growing list of independent vectors, in terms of which it can
// express others. The vectors may differ in length. Its methods share scratch
// space, and neither keep nor change their arguments.
type Basis struct {
	f       *Field
	echelon Echelon
	rest    Vector // what the last reduction left
	factors Vector // the multiple of each row that it added

	// History i gives row i in terms of the inserted vectors. Many bases never
	// need that, so it first holds the factors of the row's reduction, and
	// scales lists the scales of the last rows, for which it still does.
	history Matrix
	scales  []int

	slab []uint64 // room for more rows
}

// NewBasis returns a basis of the zero space.
func (f *Field) NewBasis() *Basis {
	return &Basis{f: f, rest: f.NewVector(0), factors: f.NewVector(0)}
}

// Rank returns the number of vectors in the basis.
func (b *Basis) Rank() int { return b.echelon.Rank() }

// Pivots returns one column for each vector of the basis, in order of insertion.
// The first k vectors are independent on the first k of these columns. The
// caller must not change the result.
func (b *Basis) Pivots() []int { return b.echelon.Pivots() }

// Contains reports whether v is in the span.
func (b *Basis) Contains(v Vector) bool {
	b.reserve(v.n, 1)
	b.rest.Copy(v)
	b.echelon.Reduce(b.rest, b.factors)
	return b.rest.IsZero()
}

// Grow spares the next count insertions some allocation.
func (b *Basis) Grow(count int) {
	b.scales, b.history = slices.Grow(b.scales, count), slices.Grow(b.history, count)
	b.echelon.rows, b.echelon.pivots = slices.Grow(b.echelon.rows, count), slices.Grow(b.echelon.pivots, count)
}

// reserve makes room to reduce vectors of the given length and add count of them.
func (b *Basis) reserve(length, count int) {
	if length > b.rest.n {
		b.rest = b.rest.Resize(length)
	}
	if n := historyLength(b.Rank() + count - 1); n > b.factors.n {
		b.factors = b.factors.Resize(n)
	}
}

// historyLength returns the length of a row of the history. It grows in steps, so
// that neighbouring rows are equally long and can be added in batches.
func historyLength(row int) int { return (row + 2*batch) &^ (2*batch - 1) }

// Insert adds v to the basis unless it is in the span, and reports whether it did.
func (b *Basis) Insert(v Vector) bool {
	if b.Contains(v) {
		return false
	}
	b.extend(b.rest.words, b.factors.words)
	return true
}

// extend adds what a reduction left of a vector outside the span.
func (b *Basis) extend(rest, factors []uint64) {
	rank := b.Rank()
	if rank == cap(b.history) {
		b.Grow(max(rank, batch))
	}
	n := historyLength(rank)
	b.history = b.history[:rank+1]
	past := &b.history[rank]
	past.words, past.n, past.f = b.keep(factors[:b.f.words(n)]), n, b.f
	b.scales = append(b.scales, b.echelon.Extend(Vector{b.keep(rest), b.rest.n, b.f}))
}

// InsertAll inserts the vectors in turn, and returns the positions of those that
// it added. Over F2 it is up to three times as fast as [Basis.Insert].
func (b *Basis) InsertAll(vs Matrix) (added []int) {
	length := 0
	for _, v := range vs {
		length = max(length, v.n)
	}
	b.reserve(length, 1)
	most := min(len(vs), b.rest.n-b.Rank())
	b.Grow(most)
	added = make([]int, 0, most)
	e := &b.echelon
	var r *rack
	for start := 0; start < len(vs); start += rackRows {
		part := vs[start:min(start+rackRows, len(vs))]
		if b.f != Two || len(part) < minRackRows || b.f.Bytes(b.Rank(), b.rest.n) < minRackBytes {
			for i, v := range part {
				if b.Insert(v) {
					added = append(added, start+i)
				}
			}
			continue
		}
		b.reserve(length, min(len(vs)-start, b.rest.n+1-b.Rank()))
		if r == nil {
			r = newRack(len(part), b.rest.n, b.factors.n)
		}
		for i, v := range part {
			r.rests[i].Copy(v)
		}
		done := len(e.full)
		r.reduce(e, len(part))
		for i, rest := range r.rests[:len(part)] {
			if e.reduceBits(rest.words, r.factors[i].words, done); !rest.IsZero() {
				b.extend(rest.words, r.factors[i].words)
				added = append(added, start+i)
			}
		}
	}
	return added
}

// A rack does not repay its tables with fewer vectors, or a smaller basis.
const minRackRows, minRackBytes = 32, 16 << 10

// keep returns a lasting copy of a row. Short rows share their allocations.
func (b *Basis) keep(row []uint64) []uint64 {
	size := len(row)
	if len(b.slab) < size {
		b.slab = make([]uint64, max(size, min(2*size*cap(b.history), maxSlab)))
	}
	kept := b.slab[:size:size]
	b.slab = b.slab[copy(kept, row):]
	return kept
}

const maxSlab = 1 << 12

// Express writes v as a combination of the vectors that [Basis.Insert] accepted,
// and returns a new vector of their coefficients. It reports false if v is
// outside the span.
func (b *Basis) Express(v Vector) (Vector, bool) {
	if !b.Contains(v) {
		return Vector{}, false
	}
	return b.combination(), true
}

// Include is [Basis.Express], but first inserts v if it is outside the span, and
// reports whether it did.
func (b *Basis) Include(v Vector) (coefficients Vector, added bool) {
	if !b.Insert(v) {
		return b.combination(), false
	}
	coefficients = b.f.NewVector(b.Rank())
	coefficients.Set(b.Rank()-1, 1)
	return coefficients, true
}

// combination returns the coefficients of the vector that was last reduced to zero.
func (b *Basis) combination() Vector {
	b.completeHistory()
	coefficients := b.f.NewVector(b.factors.n)
	coefficients.AddProduct(b.factors, b.history)
	coefficients.Scale(b.f.Neg(1))
	return coefficients.Resize(b.Rank())
}

func (b *Basis) completeHistory() {
	first := b.Rank() - len(b.scales)
	for k, scale := range b.scales {
		i := first + k
		row := b.f.NewVector(b.history[i].n)
		row.AddProduct(b.history[i], b.history[:i])
		row.Set(i, 1)
		row.Scale(scale)
		b.history[i] = row
	}
	b.scales = b.scales[:0]
}
