package character

// This file interpolates a sum of characters whose roots are ±1, so that each is
// the sign of a parity. The Walsh transform on a shifted subspace of dimension k
// sorts the characters into 2^k buckets by their signs on its basis, and gives
// the sum of each bucket at the shift.

import (
	"math"
	"math/bits"
	"slices"

	"github.com/querylearn/querylearn/internal/gf"
	"github.com/querylearn/querylearn/internal/packed"
)

// A walsh finds the residual, which is the target less the last sum, on a random
// affine subspace. That is widened until it tells all the characters apart.
type walsh struct {
	*learner
	last *sum // may be nil

	origin     packed.Vector
	directions []packed.Vector
	pivots     []int // the relevant variables; direction i has pivot i and no earlier one
	rounds     []*round
}

// A spike is a term of the residual on the subspace.
type spike struct {
	value int           // at the origin
	signs packed.Vector // the directions that negate it
}

// A hash spans a subspace. Each mask selects some of the first 64 directions,
// which add up to a vector of the basis.
type hash []uint64

func (h hash) bucket(s spike) (bucket int) {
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

const (
	// A Boolean function needs many relations among its characters, so they span
	// few dimensions. Each direction beyond those halves the risk of missing one.
	spareDirections = 5

	maxHashBits = 19
)

// fitWalsh is a [fit]. It corrects the last sum around the last counterexample.
func (l *learner) fitWalsh(last *sum) ([]term, bool) {
	w := &walsh{learner: l, last: last, pivots: slices.Clone(l.relevant)}
	if len(l.witnesses) > 0 {
		w.origin = l.witnesses[len(l.witnesses)-1]
	} else {
		w.origin = l.randomPoint(l.isRelevant)
	}
	l.Rand().Shuffle(len(w.pivots), func(i, j int) { w.pivots[i], w.pivots[j] = w.pivots[j], w.pivots[i] })
	terms, ok := w.solve()
	if last != nil {
		terms = append(terms, last.terms...)
	}
	return terms, ok
}

func (w *walsh) solve() ([]term, bool) {
	all, peeled := len(w.pivots), 0
	for k, d, buckets := 2, 0, 0; k <= maxHashBits; {
		if k > 0 {
			d, buckets = max(d, 2*k+4), buckets+1<<k
		}
		d = min(d, all)
		if math.Ldexp(1, all) <= float64(buckets*(d+1)) {
			if w.class.Roots > 2 { // every function is some sum of signs
				return nil, false
			}
			return w.transformAll(), true
		}
		w.Hold(16 * int64(buckets) * int64(d+1))
		w.widen(d)
		if k > 0 {
			w.rounds = append(w.rounds, &round{hash: w.randomHash(k)})
		}
		for _, r := range w.rounds {
			w.complete(r)
		}

		spikes, next := w.peel()
		if next > 0 && len(spikes) <= peeled {
			// Characters that span few dimensions can leave buckets empty and yet
			// crowd the rest.
			next = max(next, k+1)
		}
		if k, peeled = next, len(spikes); k > 0 {
			continue
		}
		if rank := w.rank(spikes); d < all && d < rank+spareDirections {
			d = rank + spareDirections
			continue
		}
		if terms, ok := w.extend(spikes); ok {
			return terms, true
		}
		d += spareDirections
	}
	return nil, false
}

// widen adds directions until there are d.
func (w *walsh) widen(d int) {
	later := w.newPoint(w.pivots[len(w.directions):]...)
	for _, pivot := range w.pivots[len(w.directions):d] {
		later.Flip(pivot)
		w.directions = append(w.directions, flipped(w.randomPoint(later), pivot))
	}
}

// randomHash returns k independent masks.
func (w *walsh) randomHash(k int) hash {
	var h hash
	for span := gf.Two.NewBasis(); len(h) < k; {
		mask := w.Rand().Uint64() >> max(64-len(w.directions), 0)
		if span.Insert(gf.FromBits(packed.Vector{mask}, 64)) {
			h = append(h, mask)
		}
	}
	return h
}

func (w *walsh) basis(h hash) []packed.Vector {
	basis := make([]packed.Vector, len(h))
	for i, mask := range h {
		basis[i] = w.newPoint()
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
	size, x := 1<<len(basis), w.newPoint()
	values := make([]int32, count*size)
	w.ask(len(values), w.fresh(), func(i int) packed.Vector {
		if i%size == 0 {
			copy(x, w.origin)
			move(i/size, x)
		} else {
			x.Xor(basis[bits.TrailingZeros(uint(i))])
		}
		return x
	}, func(i int, x packed.Bits, value int) {
		if w.last != nil {
			w.spend(w.last.work())
			value = w.field.Sub(value, w.last.value(x))
		}
		step := i % size
		values[i-step+(step^step>>1)] = int32(value) // the points came in Gray code order
	})

	limit := w.class.Terms
	if w.last != nil {
		limit += float64(len(w.last.terms))
	}
	shifts := slices.Collect(slices.Chunk(values, size))
	for _, buckets := range shifts {
		if occupied := w.transform(buckets); float64(occupied) > limit && w.class.Roots == 2 {
			w.refuse(occupied - int(limit-w.class.Terms))
		}
	}
	return shifts
}

// transform replaces values of the field by their Walsh coefficients, and returns
// how many are not zero.
func (w *walsh) transform(values []int32) (nonzero int) {
	p := int32(w.field.Order())
	for half := 1; half < len(values); half *= 2 {
		w.spend(float64(2 * len(values)))
		for block := range slices.Chunk(values, 2*half) {
			for i, a := range block[:half] {
				b := block[half+i]
				block[i], block[half+i] = (a+b)%p, (a+p-b)%p
			}
		}
	}
	scale := w.field.Inv(len(values) % int(p))
	for i, a := range values {
		if a != 0 {
			values[i] = int32(w.field.Mul(scale, int(a)))
			nonzero++
		}
	}
	return nonzero
}

// transformAll finds the residual from its value on every point.
func (w *walsh) transformAll() []term {
	var basis []packed.Vector
	for _, variable := range w.relevant {
		basis = append(basis, w.newPoint(variable))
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

// peel decodes the buckets that hold one character, and removes it from every
// round, which may leave others alone in theirs. If some remain, it returns the
// number of bits for another hash.
func (w *walsh) peel() (spikes []spike, k int) {
	// A table has a row for each bucket, and a column for each shift.
	width := len(w.directions) + 1
	tables, budget := make([][]int32, len(w.rounds)), 0
	for i, r := range w.rounds {
		tables[i] = make([]int32, width<<len(r.hash))
		for shift, buckets := range r.shifts {
			w.spend(float64(4 * len(buckets)))
			for bucket, value := range buckets {
				tables[i][bucket*width+shift] = value
			}
		}
		budget += 2 << len(r.hash) // several characters may pose as one, and be peeled back
	}
	row := func(i, bucket int) []int32 { return tables[i][bucket*width:][:width] }

	index := map[packed.Bits]int{}
	for before := -1; budget != before && budget > 0; {
		before = budget
		for i, r := range slices.Backward(w.rounds) {
			w.spend(float64(int(8) << len(r.hash)))
			for bucket := range 1 << len(r.hash) {
				s, ok := w.decode(row(i, bucket))
				if !ok || r.hash.bucket(s) != bucket {
					continue
				}
				budget--
				w.spend(float64(4 * width * len(w.rounds)))
				for j, other := range w.rounds {
					w.subtract(row(j, other.hash.bucket(s)), s)
				}
				key := packed.Pack(s.signs)
				if at, ok := index[key]; ok {
					spikes[at].value = w.field.Add(spikes[at].value, s.value)
				} else {
					index[key], spikes = len(spikes), append(spikes, s)
				}
			}
		}
	}
	return slices.DeleteFunc(spikes, func(s spike) bool { return s.value == 0 }), w.nextHashBits(tables, width)
}

// decode reports whether a bucket only ever changes sign, as a lone character does.
func (w *walsh) decode(row []int32) (spike, bool) {
	value, negated := row[0], int32(w.field.Neg(int(row[0])))
	if value == 0 || slices.ContainsFunc(row, func(a int32) bool { return a != value && a != negated }) {
		return spike{}, false
	}
	s := spike{int(value), packed.NewVector(len(row) - 1)}
	for d, a := range row[1:] {
		s.signs.Set(d, a != value)
	}
	return s, true
}

func (w *walsh) subtract(row []int32, s spike) {
	p := int32(w.field.Order())
	opposite := [2]int32{p - int32(s.value), int32(s.value)}
	row[0] = (row[0] + opposite[0]) % p
	for d, a := range row[1:] {
		row[1+d] = (a + opposite[s.signs.Bit(d)]) % p
	}
}

// nextHashBits sizes a round for the characters left in the tables, judging by
// how many buckets are empty. It returns zero if none is left.
func (w *walsh) nextHashBits(tables [][]int32, width int) int {
	left, largest := 0.0, 0
	for _, table := range tables {
		buckets, empty := len(table)/width, 0
		for row := range slices.Chunk(table, width) {
			if slices.Max(row) == 0 {
				empty++
			}
		}
		if empty < buckets && buckets >= largest {
			largest = buckets
			left = float64(buckets) * math.Log((float64(buckets)+0.5)/(float64(empty)+0.5))
			if empty == 0 {
				left = max(left, 4*float64(buckets))
			}
		}
	}
	if largest == 0 {
		return 0
	}
	return max(2, int(math.Log2(left*hashLoad)))
}

const hashLoad = 0.9
