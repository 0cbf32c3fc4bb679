package gf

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
	if v.n > b.rest.n {
		b.rest = b.rest.Resize(v.n)
	}
	b.rest.Copy(v)
	b.echelon.Reduce(b.rest, b.factors)
	return b.rest.IsZero()
}

// Insert adds v to the basis unless it is in the span, and reports whether it did.
func (b *Basis) Insert(v Vector) bool {
	if b.Contains(v) {
		return false
	}
	if b.Rank() == b.factors.n {
		// Growing in steps makes neighbouring rows of the history equally long,
		// so that they can be added in batches.
		b.factors = b.factors.Resize(b.Rank() + 2*batch)
	}
	b.scales = append(b.scales, b.echelon.Extend(b.keep(b.rest)))
	b.history = append(b.history, b.keep(b.factors))
	return true
}

// keep returns a lasting copy of v. Short rows share their allocations.
func (b *Basis) keep(v Vector) Vector {
	size := len(v.words)
	if len(b.slab) < size {
		b.slab = make([]uint64, max(size, min(size*(4+2*b.Rank()), maxSlab)))
	}
	copy(b.slab, v.words)
	v.words, b.slab = b.slab[:size:size], b.slab[size:]
	return v
}

const maxSlab = 1 << 12

// Express writes v as a combination of the vectors that [Basis.Insert] accepted,
// and returns a new vector of their coefficients. It reports false if v is
// outside the span.
func (b *Basis) Express(v Vector) (Vector, bool) {
	if !b.Contains(v) {
		return Vector{}, false
	}
	b.completeHistory()
	coefficients := b.f.NewVector(b.factors.n)
	coefficients.AddProduct(b.factors, b.history)
	coefficients.Scale(b.f.Neg(1))
	return coefficients.Resize(b.Rank()), true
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
