package gf

// A Basis is a growing list of independent vectors, kept in echelon form. The
// vectors may differ in length. Its methods share scratch space, and neither
// keep nor change their arguments.
type Basis struct {
	f       *Field
	rows    Matrix // row i is 1 at pivot i and 0 at earlier pivots
	pivots  []int
	history Matrix // row i in terms of the inserted vectors
	rest    Vector // what the last reduction left
	factors Vector // the multiple of each row that it added
}

// NewBasis returns a basis of the zero space.
func (f *Field) NewBasis() *Basis {
	return &Basis{f: f, rest: f.NewVector(0), factors: f.NewVector(0)}
}

// Rank returns the number of vectors in the basis.
func (b *Basis) Rank() int { return len(b.rows) }

// Pivots returns one column for each vector of the basis, in order of insertion.
// The first k vectors are independent on the first k of these columns. The
// caller must not change the result.
func (b *Basis) Pivots() []int { return b.pivots }

// reduce subtracts rows from a copy of v, and reports whether nothing is left.
func (b *Basis) reduce(v Vector) bool {
	b.rest = b.rest.Resize(max(v.n, b.rest.n))
	b.rest.Copy(v)
	for i, row := range b.rows {
		c := b.f.Neg(b.rest.At(b.pivots[i]))
		b.factors.Set(i, c)
		b.rest.AddScaled(c, row)
	}
	return b.rest.IsZero()
}

// Contains reports whether v is in the span.
func (b *Basis) Contains(v Vector) bool { return b.reduce(v) }

// Insert adds v to the basis unless it is in the span, and reports whether it did.
func (b *Basis) Insert(v Vector) bool {
	if b.reduce(v) {
		return false
	}
	pivot := b.rest.Next(0)
	scale := b.f.Inv(b.rest.At(pivot))
	row, history := b.rest.Clone(), b.f.NewVector(b.Rank()+1)
	history.AddProduct(b.factors, b.history)
	history.Set(b.Rank(), 1)
	row.Scale(scale)
	history.Scale(scale)
	b.rows, b.history, b.pivots = append(b.rows, row), append(b.history, history), append(b.pivots, pivot)
	b.factors = b.factors.Append(0)
	return true
}

// Express writes v as a combination of the vectors that [Basis.Insert] accepted,
// and returns a new vector of their coefficients. It reports false if v is
// outside the span.
func (b *Basis) Express(v Vector) (Vector, bool) {
	if !b.reduce(v) {
		return Vector{}, false
	}
	coefficients := b.f.NewVector(b.Rank())
	coefficients.AddProduct(b.factors, b.history)
	coefficients.Scale(b.f.Neg(1))
	return coefficients, true
}
