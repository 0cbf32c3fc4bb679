package character

// This file extends the characters found on a subspace to all the variables. A
// variable's signs are linear in the characters, so it is enough to read them for
// a basis, which takes far fewer buckets than there are characters.

import (
	"github.com/querylearn/querylearn/internal/algebra/gf"
	"github.com/querylearn/querylearn/internal/base/packed"
)

// An isolator is a hash under which some coefficients have a bucket to themselves.
type isolator struct {
	hash  hash
	alone []coefficient
}

func (w *walsh) signsOf(s coefficient) gf.Vector { return gf.FromBits(s.signs, len(w.directions)) }

// independent adds the signs of the coefficients to a span, and returns those that
// widen it.
func (w *walsh) independent(span *gf.Basis, coefficients []coefficient) (basis []coefficient) {
	for _, s := range coefficients {
		w.l.spendOnRows(gf.Two, span.Rank(), len(w.directions))
		if span.Insert(w.signsOf(s)) {
			basis = append(basis, s)
		}
	}
	return basis
}

func (w *walsh) span(coefficients []coefficient) *gf.Basis {
	span := gf.Two.NewBasis()
	w.independent(span, coefficients)
	return span
}

func (w *walsh) rank(coefficients []coefficient) int { return w.span(coefficients).Rank() }

// extend turns coefficients into terms. It reports false if the answers show that the
// subspace hides some characters.
func (w *walsh) extend(coefficients []coefficient) ([]term, bool) {
	others := w.pivots[len(w.directions):]
	var basis []coefficient
	var negated []packed.Vector // for each coefficient of basis, the other variables that negate it
	if len(others) > 0 {
		ok := false
		if table := w.newLookup(coefficients, len(others)); table != nil {
			basis = table.basis
			negated, ok = w.lookUp(table, others)
		} else {
			basis, negated, ok = w.isolateAll(coefficients, others)
		}
		if !ok {
			return nil, false
		}
	}

	span := w.span(basis)
	terms := make([]term, len(coefficients))
	for j, s := range coefficients {
		parity := w.l.newPoint()
		w.l.spend(float64(len(w.directions)*(len(parity)+8) + 2*len(w.l.relevant)))
		if len(others) > 0 {
			combination, _ := span.Express(w.signsOf(s))
			for i := range combination.Nonzero() {
				parity.Xor(negated[i])
			}
		}
		for d := len(w.directions) - 1; d >= 0; d-- {
			parity.Set(w.pivots[d], parity.Dot(w.directions[d]) != s.signs.Bit(d))
		}
		terms[j] = term{s.value, make([]uint16, len(w.l.relevant))}
		if parity.Dot(w.origin) == 1 {
			terms[j].coeff = w.l.field.Neg(s.value)
		}
		for i, variable := range w.l.relevant {
			terms[j].powers[i] = uint16(parity.Bit(variable))
		}
	}
	return terms, true
}

// isolateAll returns a basis of the coefficients, and the variables that negate each.
func (w *walsh) isolateAll(coefficients []coefficient, vars []int) (basis []coefficient, negated []packed.Vector, ok bool) {
	isolators, ok := w.chooseIsolators(coefficients)
	for i := 0; i < len(isolators) && ok; i++ {
		var signs []packed.Vector
		signs, ok = w.readSigns(isolators[i], vars)
		basis, negated = append(basis, isolators[i].alone...), append(negated, signs...)
	}
	return basis, negated, ok
}

// chooseIsolators looks for small hashes that between them isolate a basis of the
// coefficients. Trying a hash costs no query, so it tries many.
func (w *walsh) chooseIsolators(coefficients []coefficient) (isolators []isolator, ok bool) {
	tries := min(max(1<<18/(len(coefficients)+1), 4), 256)
	rank := w.rank(coefficients)
	var isolated []coefficient
	for k := 0; len(isolated) < rank; {
		if k > min(len(w.directions), maxHashBits) {
			return nil, false
		}
		var best isolator
		for try := 0; try < tries && len(isolated)+len(best.alone) < rank; try++ {
			if p := w.tryIsolator(w.randomHash(k), coefficients, isolated, len(best.alone)); len(p.alone) > len(best.alone) {
				best = p
			}
		}
		if 2*len(best.alone) <= rank-len(isolated) {
			k++
			continue
		}
		isolators, isolated, k = append(isolators, best), append(isolated, best.alone...), max(k-2, 0)
	}
	return isolators, true
}

// tryIsolator returns the isolator of a hash, with lone coefficients that are
// independent of those isolated already. It returns none if they cannot outnumber a
// rival's.
func (w *walsh) tryIsolator(h hash, coefficients, isolated []coefficient, rival int) isolator {
	w.l.spend(float64(4 * len(coefficients) * (len(h) + 1)))
	buckets, load := make([]int, len(coefficients)), make([]int32, 1<<len(h))
	for j, s := range coefficients {
		buckets[j] = h.bucket(s)
		load[buckets[j]]++
	}
	var lone []coefficient
	for j, s := range coefficients {
		if load[buckets[j]] == 1 {
			lone = append(lone, s)
		}
	}
	if len(lone) <= rival {
		return isolator{}
	}
	return isolator{h, w.independent(w.span(isolated), lone)}
}

// readSigns returns the variables that negate each lone coefficient of an isolator. It
// reports false if one does anything else to it.
func (w *walsh) readSigns(p isolator, vars []int) (negated []packed.Vector, ok bool) {
	for range p.alone {
		negated = append(negated, w.l.newPoint())
	}
	basis := w.basis(p.hash)
	for size := 4; len(vars) > 0; size = min(4*size, max(1<<16>>len(basis), 1)) {
		batch := vars[:min(size, len(vars))]
		vars = vars[len(batch):]
		for i, buckets := range w.measure(basis, len(batch), func(i int, x packed.Vector) { x.Flip(batch[i]) }) {
			for j, s := range p.alone {
				switch int(buckets[p.hash.bucket(s)]) {
				case s.value:
				case w.l.field.Neg(s.value):
					negated[j].Flip(batch[i])
				default:
					return nil, false
				}
			}
		}
	}
	return negated, true
}
