package character

// This file extends the characters found on a subspace to all the variables. A
// variable's signs are linear in the characters, so it is enough to read them for
// a basis, which takes far fewer buckets than there are characters.

import (
	"math/bits"

	"github.com/querylearn/querylearn/internal/algebra/gf"
	"github.com/querylearn/querylearn/internal/base/packed"
)

// A probe is a hash under which some spikes have a bucket to themselves.
type probe struct {
	hash  hash
	alone []spike
}

func (w *walsh) signsOf(s spike) gf.Vector { return gf.FromBits(s.signs, len(w.directions)) }

// independent adds the signs of the spikes to a span, and returns those that
// widen it.
func (w *walsh) independent(span *gf.Basis, spikes []spike) (basis []spike) {
	for _, s := range spikes {
		if w.spendOnRows(gf.Two, span.Rank(), len(w.directions)); span.Insert(w.signsOf(s)) {
			basis = append(basis, s)
		}
	}
	return basis
}

func (w *walsh) span(spikes []spike) *gf.Basis {
	span := gf.Two.NewBasis()
	w.independent(span, spikes)
	return span
}

func (w *walsh) rank(spikes []spike) int { return w.span(spikes).Rank() }

// extend turns spikes into terms. It reports false if the answers show that the
// subspace hides some characters.
func (w *walsh) extend(spikes []spike) ([]term, bool) {
	others := w.pivots[len(w.directions):]
	var basis []spike
	var negated []packed.Vector // for each spike of basis, the other variables that negate it
	if len(others) > 0 {
		ok := false
		if table := w.newLookup(spikes, len(others)); table != nil {
			basis = table.basis
			negated, ok = w.lookUp(table, others)
		} else {
			basis, negated, ok = w.probeAll(spikes, others)
		}
		if !ok {
			return nil, false
		}
	}

	span := w.span(basis)
	terms := make([]term, len(spikes))
	for j, s := range spikes {
		parity := w.newPoint()
		w.spend(float64(len(w.directions)*(len(parity)+8) + 2*len(w.relevant)))
		if len(others) > 0 {
			combination, _ := span.Express(w.signsOf(s))
			for i := range combination.Nonzero() {
				parity.Xor(negated[i])
			}
		}
		for d := len(w.directions) - 1; d >= 0; d-- {
			parity.Set(w.pivots[d], odd(parity, w.directions[d]) != s.signs.At(d))
		}
		terms[j] = term{s.value, make([]uint16, len(w.relevant))}
		if odd(parity, w.origin) {
			terms[j].coeff = w.field.Neg(s.value)
		}
		for i, variable := range w.relevant {
			terms[j].powers[i] = uint16(parity.Bit(variable))
		}
	}
	return terms, true
}

// odd reports whether x and y share an odd number of ones.
func odd(x, y packed.Vector) bool {
	var folded uint64
	for w, word := range x {
		folded ^= word & y[w]
	}
	return bits.OnesCount64(folded)%2 == 1
}

// probeAll returns a basis of the spikes, and the variables that negate each.
func (w *walsh) probeAll(spikes []spike, vars []int) (basis []spike, negated []packed.Vector, ok bool) {
	probes, ok := w.chooseProbes(spikes)
	for i := 0; i < len(probes) && ok; i++ {
		var signs []packed.Vector
		signs, ok = w.readSigns(probes[i], vars)
		basis, negated = append(basis, probes[i].alone...), append(negated, signs...)
	}
	return basis, negated, ok
}

// chooseProbes looks for small hashes that between them isolate a basis of the
// spikes. Trying a hash costs no query, so it tries many.
func (w *walsh) chooseProbes(spikes []spike) (probes []probe, ok bool) {
	tries := min(max(1<<18/(len(spikes)+1), 4), 256)
	rank := w.rank(spikes)
	var isolated []spike
	for k := 0; len(isolated) < rank; {
		if k > min(len(w.directions), maxHashBits) {
			return nil, false
		}
		var best probe
		for try := 0; try < tries && len(isolated)+len(best.alone) < rank; try++ {
			if p := w.tryProbe(w.randomHash(k), spikes, isolated, len(best.alone)); len(p.alone) > len(best.alone) {
				best = p
			}
		}
		if 2*len(best.alone) <= rank-len(isolated) {
			k++
			continue
		}
		probes, isolated, k = append(probes, best), append(isolated, best.alone...), max(k-2, 0)
	}
	return probes, true
}

// tryProbe returns the probe of a hash, with lone spikes that are independent of
// those isolated already. It returns none if they cannot outnumber a rival's.
func (w *walsh) tryProbe(h hash, spikes, isolated []spike, rival int) probe {
	w.spend(float64(4 * len(spikes) * (len(h) + 1)))
	buckets, load := make([]int, len(spikes)), make([]int32, 1<<len(h))
	for j, s := range spikes {
		buckets[j] = h.bucket(s)
		load[buckets[j]]++
	}
	var lone []spike
	for j, s := range spikes {
		if load[buckets[j]] == 1 {
			lone = append(lone, s)
		}
	}
	if len(lone) <= rival {
		return probe{}
	}
	return probe{h, w.independent(w.span(isolated), lone)}
}

// readSigns returns the variables that negate each lone spike of a probe. It
// reports false if one does anything else to it.
func (w *walsh) readSigns(p probe, vars []int) (negated []packed.Vector, ok bool) {
	for range p.alone {
		negated = append(negated, w.newPoint())
	}
	basis := w.basis(p.hash)
	for size := 4; len(vars) > 0; size = min(4*size, max(1<<16>>len(basis), 1)) {
		batch := vars[:min(size, len(vars))]
		vars = vars[len(batch):]
		for i, buckets := range w.measure(basis, len(batch), func(i int, x packed.Vector) { x.Flip(batch[i]) }) {
			for j, s := range p.alone {
				switch int(buckets[p.hash.bucket(s)]) {
				case s.value:
				case w.field.Neg(s.value):
					negated[j].Flip(batch[i])
				default:
					return nil, false
				}
			}
		}
	}
	return negated, true
}
