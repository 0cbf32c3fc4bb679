package compact

import (
	"math/bits"
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/logic"
)

// A divisor is a signal that is true wherever some target must be.
type divisor struct {
	lit  logic.Lit
	cost int
}

// propose returns the cheapest other literal found that agrees with l on the
// patterns of care, if it costs no more than limit.
func (p *pass) propose(l logic.Lit, care packed.Vector, limit int) (best logic.Lit, ok bool) {
	for _, target := range []logic.Lit{l, l.Not()} {
		on, off := slices.Clone(care), slices.Clone(care)
		values, flip := p.values.of(target)
		for i, v := range values {
			on[i] &= v ^ flip
			off[i] &^= v ^ flip
		}
		if off.Weight() == 0 {
			return logic.True ^ target ^ l, true
		}
		divisors := p.divisors(on, l, limit)
		if p.exclude(slices.Clone(off), divisors...) {
			continue
		}
		for start := range min(len(divisors), starts) {
			lits := p.conjunction(off, divisors, start > 0, limit)
			if lits == nil {
				continue
			}
			candidate := p.g.AndAll(lits...) ^ target ^ l
			if cost := p.cost(candidate); candidate != l && cost <= limit {
				best, ok, limit = candidate, true, cost-1
			}
		}
	}
	return best, ok
}

// divisors returns the signals, other than except, that are true on the patterns of on.
func (p *pass) divisors(on packed.Vector, except logic.Lit, limit int) []divisor {
	first := max(slices.IndexFunc(on, func(word uint64) bool { return word != 0 }), 0)
	var divisors []divisor
	for _, l := range p.signals {
		values, _ := p.values.of(l)
		l = l.NotIf(values[first]&on[first] == 0)
		flip, i := -uint64(l&1), first
		for i < len(on) && on[i]&^(values[i]^flip) == 0 {
			i++
		}
		p.workLeft -= int64(8 + i - first)
		if i == len(on) && l.Node() != except.Node() {
			if cost := p.cost(l); cost <= limit {
				divisors = append(divisors, divisor{l, cost})
			}
		}
	}
	p.rng.Shuffle(len(divisors), func(i, j int) { divisors[i], divisors[j] = divisors[j], divisors[i] })
	return divisors[:min(len(divisors), maxDivisors)]
}

// exclude removes from off the patterns on which a divisor is false, and reports
// whether any remain.
func (p *pass) exclude(off packed.Vector, divisors ...divisor) bool {
	for _, d := range divisors {
		values, flip := p.values.of(d.lit)
		for i, v := range values {
			off[i] &= v ^ flip
		}
	}
	return slices.ContainsFunc(off, func(word uint64) bool { return word != 0 })
}

// conjunction greedily picks divisors whose conjunction is false on all of off.
// It returns nil if that takes too many.
func (p *pass) conjunction(off packed.Vector, divisors []divisor, random bool, limit int) (lits []logic.Lit) {
	off = slices.Clone(off)
	if random {
		d := divisors[p.rng.IntN(len(divisors))]
		p.exclude(off, d)
		lits = append(lits, d.lit)
	}
	for left := off.Weight(); left > 0; left = off.Weight() {
		if len(lits) > min(limit, maxOperands-1) {
			return nil
		}
		best, most := divisors[0], 0.0
		for _, d := range divisors {
			values, flip := p.values.of(d.lit)
			excluded := 0
			for i, v := range values {
				excluded += bits.OnesCount64(off[i] &^ (v ^ flip))
			}
			// A divisor that finishes the job beats all others, unless it is too dear.
			merit := float64(excluded) / float64(1+d.cost)
			if excluded == left && len(lits)+d.cost <= limit {
				merit += float64(left)
			}
			if merit > most {
				best, most = d, merit
			}
		}
		p.workLeft -= int64(len(divisors) * (8 + len(off)))
		p.exclude(off, best)
		lits = append(lits, best.lit)
	}
	return lits
}
