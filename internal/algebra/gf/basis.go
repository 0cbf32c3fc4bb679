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
	b.rest = b.rest.Resize(max(b.rest.n, v.n))
	b.factors = b.factors.Resize(historyLength(b.Rank()))
	b.rest.Copy(v)
	b.echelon.Reduce(b.rest, b.factors)
	return b.rest.IsZero()
}

// historyLength returns the length of a row of the history. It grows in steps, so
// that neighbouring rows are equally long and can be added in batches.
func historyLength(row int) int { return (row + 2*batch) &^ (2*batch - 1) }

// Insert adds v to the basis unless it is in the span, and reports whether it did.
func (b *Basis) Insert(v Vector) bool {
	if b.Contains(v) {
		return false
	}
	b.history = append(b.history, b.factors.Clone())
	b.scales = append(b.scales, b.echelon.Extend(b.rest.Clone()))
	return true
}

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
