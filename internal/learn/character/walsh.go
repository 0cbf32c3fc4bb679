package character

// This file interpolates a sum of characters whose roots are ±1, so that each is
// the sign of a parity. The Walsh transform on a shifted subspace of dimension k
// sorts the characters into 2^k buckets by their signs on its basis, and gives
// the sum of each bucket at the shift.

import (
	"math"
	"math/bits"
	"slices"

	"github.com/querylearn/querylearn/internal/algebra/gf"
	"github.com/querylearn/querylearn/internal/base/packed"
)

// A walsh finds the residual, which is the target less the last sum, on a random
// affine subspace. That is widened until it tells all the characters apart.
type walsh struct {
	l    *learner
	last *sum // may be nil

	origin     packed.Vector
	directions []packed.Vector
	pivots     []int // the relevant variables; direction i has pivot i and no earlier one
	rounds     []*round
}

// A coefficient is a Walsh coefficient of the residual on the subspace: one term.
type coefficient struct {
	value int           // at the origin
	signs packed.Vector // the directions that negate it
}

// A hash spans a subspace. Each mask selects some of the first 64 directions,
// which add up to a vector of the basis.
type hash []uint64

func (h hash) bucket(s coefficient) (bucket int) {
	for i, mask := range h {
		bucket |= bits.OnesCount64(mask&s.signs[0]) & 1 << i
	}
	return bucket
}

// A round has the buckets of one hash at the origin and then one step from it in
// each direction.
type round struct {
	hash   hash
	shifts [][]int32
}

// fitWalsh is a [fit]. It corrects the last sum around the last counterexample.
func (l *learner) fitWalsh(last *sum) ([]term, bool) {
	w := &walsh{l: l, last: last, pivots: slices.Clone(l.relevant)}
	if len(l.witnesses) > 0 {
		w.origin = l.witnesses[len(l.witnesses)-1]
	} else {
		w.origin = l.randomPoint(l.isRelevant)
	}
	l.run.Rand().Shuffle(len(w.pivots), func(i, j int) { w.pivots[i], w.pivots[j] = w.pivots[j], w.pivots[i] })
	terms, ok := w.solve()
	if last != nil {
		terms = append(terms, last.terms...)
	}
	return terms, ok
}

// solve adds rounds until peeling leaves nothing, and directions until they tell the
// characters apart. A step adds a round of k bits, unless k is zero.
func (w *walsh) solve() ([]term, bool) {
	all, peeled := len(w.pivots), 0
	for k, d, buckets := 2, 0, 0; k <= maxHashBits && !w.l.overspent; {
		if k > 0 {
			d, buckets = max(d, 2*k+4), buckets+1<<k
		}
		d = min(d, all)
		w.l.run.Hold(16*int64(buckets)*int64(d+1) + w.l.pointBytes(3*d+64))
		if math.Ldexp(1, all) <= float64(buckets*(d+1)) {
			if w.l.class.Roots > 2 { // every function is some sum of signs
				return nil, false
			}
			return w.transformAll(), true
		}
		w.widen(d)
		if k > 0 {
			w.rounds = append(w.rounds, &round{hash: w.randomHash(k)})
		}
		for _, r := range w.rounds {
			w.complete(r)
		}

		coefficients, next := w.peel()
		if next > 0 && len(coefficients) <= peeled {
			// Characters that span few dimensions can leave buckets empty and yet
			// crowd the rest.
			next = max(next, k+1)
		}
		k, peeled = next, len(coefficients)
		if k > 0 {
			continue
		}
		if rank := w.rank(coefficients); d < all && d < rank+spareDirections {
			d = rank + spareDirections
			continue
		}
		if terms, ok := w.extend(coefficients); ok {
			return terms, true
		}
		d += spareDirections
	}
	return nil, false
}

// widen adds directions until there are d.
func (w *walsh) widen(d int) {
	later := w.l.newPoint(w.pivots[len(w.directions):]...)
	for _, pivot := range w.pivots[len(w.directions):d] {
		later.Flip(pivot)
		w.directions = append(w.directions, flipped(w.l.randomPoint(later), pivot))
	}
}

// randomHash returns k independent masks.
func (w *walsh) randomHash(k int) hash {
	var h hash
	for span := gf.Two.NewBasis(); len(h) < k; {
		mask := w.l.run.Rand().Uint64() >> max(64-len(w.directions), 0)
		if span.Insert(gf.FromBits(packed.Vector{mask}, 64)) {
			h = append(h, mask)
		}
	}
	return h
}

func (w *walsh) basis(h hash) []packed.Vector {
	basis := make([]packed.Vector, len(h))
	for i, mask := range h {
		basis[i] = w.l.newPoint()
		for d := range (packed.Vector{mask}).Ones() {
			basis[i].Xor(w.directions[d])
		}
	}
	return basis
}

// complete measures the shifts that a round lacks.
func (w *walsh) complete(r *round) {
	have := len(r.shifts)
	r.shifts = append(r.shifts, w.measure(w.basis(r.hash), len(w.directions)+1-have, func(i int, x packed.Vector) {
		if have+i > 0 {
			x.Xor(w.directions[have+i-1])
		}
	})...)
}

// measure returns the buckets of the residual on the span of a basis, at count
// shifts. The function moves a copy of the origin to the i-th.
func (w *walsh) measure(basis []packed.Vector, count int, move func(i int, x packed.Vector)) [][]int32 {
	size, x := 1<<len(basis), w.l.newPoint()
	values := make([]int32, count*size)
	w.l.ask(len(values), w.l.fresh(), func(i int) packed.Vector {
		if i%size == 0 {
			copy(x, w.origin)
			move(i/size, x)
		} else {
			x.Xor(basis[bits.TrailingZeros(uint(i))])
		}
		return x
	}, func(i int, x packed.Bits, value int) {
		if w.last != nil {
			w.l.spend(w.last.work())
			value = w.l.field.Sub(value, w.last.signedValue(x))
		}
		step := i % size
		values[i-step+(step^step>>1)] = int32(value) // the points came in Gray code order
	})

	limit := w.l.class.Terms
	if w.last != nil {
		limit += float64(len(w.last.terms))
	}
	shifts := slices.Collect(slices.Chunk(values, size))
	for _, buckets := range shifts {
		if occupied := w.transform(buckets); float64(occupied) > limit && w.l.class.Roots == 2 {
			w.l.refuse(occupied - int(limit-w.l.class.Terms))
		}
	}
	return shifts
}

// transform replaces values of the field by their Walsh coefficients, and returns
// how many are not zero.
func (w *walsh) transform(values []int32) (nonzero int) {
	p := int32(w.l.field.Order())
	for half := 1; half < len(values); half *= 2 {
		w.l.spend(float64(2 * len(values)))
		for block := range slices.Chunk(values, 2*half) {
			for i, a := range block[:half] {
				b := block[half+i]
				block[i], block[half+i] = (a+b)%p, (a+p-b)%p
			}
		}
	}
	scale := w.l.field.Inv(len(values) % int(p))
	for i, a := range values {
		if a != 0 {
			values[i] = int32(w.l.field.Mul(scale, int(a)))
			nonzero++
		}
	}
	return nonzero
}

// transformAll finds the residual from its value on every point.
func (w *walsh) transformAll() []term {
	var basis []packed.Vector
	for _, variable := range w.l.relevant {
		basis = append(basis, w.l.newPoint(variable))
	}
	var terms []term
	for bucket, coeff := range w.measure(basis, 1, func(_ int, x packed.Vector) { clear(x) })[0] {
		if coeff != 0 && len(terms) <= maxTerms {
			t := term{int(coeff), make([]uint16, len(basis))}
			for i := range t.powers {
				t.powers[i] = uint16(bucket >> i & 1)
			}
			terms = append(terms, t)
		}
	}
	return terms
}
