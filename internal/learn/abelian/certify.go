package abelian

import (
	"iter"

	"github.com/querylearn/querylearn/internal/base/packed"
)

// certify tries to make the fit certain. Either of two arguments will do: a
// search finds no rival to it, or the answers show as many different sums as
// the group has elements. It may meet an input on which the model is wrong.
func (l *learner) certify() (q packed.Bits, found bool) {
	if l.certain || !l.fit.complete() {
		return "", false
	}
	l.certain = !l.mayHaveRival()
	if l.certain {
		return "", false
	}
	if p := l.planProof(l.spare()); p != nil && !l.run.Enumerates(p.cost) {
		q, found = l.checks.judge.FirstError(l, p.tests)
		l.certain = !found
	}
	return q, found
}

// A proof is a series of queries that make the fit certain if the model
// predicts them all.
type proof struct {
	tests iter.Seq[packed.Bits]
	cost  float64
}

// planProof returns the cheapest proof, or nil if none is possible and
// affordable. The spare variables matter and are outside the core.
func (l *learner) planProof(spare []int) (best *proof) {
	order := float64(l.group.order)
	if !l.checks.affords(order * order / float64(16*l.fit.rareKinds())) {
		return nil // not even worth planning
	}
	t := l.newTable(spare)
	if t == nil {
		return nil
	}
	for _, p := range []*proof{t.planTree(), t.planOneSum(spare)} {
		if p != nil && l.checks.affords(p.cost) && (best == nil || p.cost < best.cost) {
			best = p
		}
	}
	return best
}

// mayHaveRival looks for coefficients that explain the samples and are not the
// fit's under another name. It reports false only if it has ruled them out.
func (l *learner) mayHaveRival() bool {
	s := l.fitter.searcher
	result, _ := s.search(assumption{}, ordering{}, rivalEffort*(firstSteps+l.fitter.passSteps()), func(rival []element) bool {
		s.budget -= int64(len(rival) * l.group.order)
		return !l.renames(rival)
	})
	return result != exhausted
}

// renames reports whether a homomorphism takes the coefficients of a complete
// fit to the given ones. If those explain the samples it is one to one, since
// the samples tell all sums apart.
func (l *learner) renames(coefficients []element) bool {
	g := l.group
	partial := newHomomorphism(g)
	for k, a := range l.fit.coefficients {
		if !partial.extend(g, a, coefficients[k]) {
			return false
		}
	}
	return true
}
