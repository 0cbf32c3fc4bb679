package session

// This file tests a hypothesis on every query of a small domain.

import "slices"

// MaxEnumeration is the size of the largest domain that is ever enumerated.
const MaxEnumeration = 1 << 24

// Enumerates reports whether [Run.Refute] would try every query rather than run
// tests of the given cost.
func (r *Run[Q, A, M]) Enumerates(cost float64) bool {
	return r.teacher == nil && (r.enumerated != nil || r.cfg.MayEnumerate(cost+float64(r.Asked())))
}

// EnumeratesForEffort reports whether the Effort will have every query tried in the end,
// so that an engine may as well start with [Run.AllAnswers].
func (r *Run[Q, A, M]) EnumeratesForEffort() bool { return r.teacher == nil && r.affordsEnumeration() }

// MayEnumerate reports whether a run that is ready to spend the given number of
// queries, closing checks aside, would try every query instead.
func (c *Config[A]) MayEnumerate(budget float64) bool {
	size := c.Domain.Size
	if c.NoEnumeration || size > MaxEnumeration {
		return false
	}
	budget += float64(c.Checks / 2)
	if c.Epsilon > 0 {
		budget += SampleSize(c.Epsilon, ProbableDelta(c.Delta), 1)
	}
	return c.Cheap || size <= min(budget, float64(c.MaxQueries)/float64(c.Votes))
}

// withinEffort reports whether the Effort pays for trying every query.
func (c *Config[A]) withinEffort() bool {
	return !c.NoEnumeration && c.Domain.Size <= float64(min(c.Effort, MaxEnumeration))
}

// affordsEnumeration reports whether the Effort and MaxQueries both allow the rest of
// the domain to be asked, with the audits on the way.
func (r *Run[Q, A, M]) affordsEnumeration() bool {
	rest := r.cfg.Domain.Size - float64(r.Asked())
	return r.cfg.withinEffort() && rest+r.cfg.periodicAudits(r.cfg.Domain.Size) <= float64(r.Spare())
}

// enumerate proves h right, or returns a query on which it is not. It starts where
// the last call ended, so that a series of errors costs few passes.
func (r *Run[Q, A, M]) enumerate(h M) (Q, bool) {
	size := int(r.cfg.Domain.Size)
	var qs []Q
	for done := 0; done < size; done += len(qs) {
		from := (r.resumeAt + done) % size
		if from == len(r.enumerated) {
			r.extendEnumeration()
		}
		qs = r.appendNth(qs[:0], from, min(maxPredicted, len(r.enumerated)-from, size-done))
		if i := r.firstWrong(h, qs, r.enumerated[from:]); i >= 0 {
			r.resumeAt = from + i
			r.remember(string(qs[i]), r.enumerated[from+i], errUnsteady)
			return qs[i], true
		}
	}
	r.prove(h)
	return "", false
}

// AllAnswers returns the answer to every query, in the order of Domain.Nth. Call
// it only if [Run.Enumerates], and do not change the result.
func (r *Run[Q, A, M]) AllAnswers() []A {
	for len(r.enumerated) < int(r.cfg.Domain.Size) {
		r.extendEnumeration()
	}
	return r.enumerated
}

// A domain above this size is enumerated past the cache.
const maxCachedEnumeration = 1 << 16

func (r *Run[Q, A, M]) extendEnumeration() {
	r.exempt = r.cfg.Cheap
	defer func() { r.exempt = false }()
	size, from := int(r.cfg.Domain.Size), len(r.enumerated)
	r.batch = r.appendNth(r.batch[:0], from, min(size-from, maxGroup))
	r.enumerated = slices.Grow(r.enumerated, size-from)
	if r.cfg.Cheap && size > maxCachedEnumeration {
		r.enumerated = r.AskOnce(r.enumerated, r.batch)
	} else {
		r.enumerated = r.AskAll(r.enumerated, r.batch)
	}
}

func (r *Run[Q, A, M]) appendNth(dst []Q, from, count int) []Q {
	for i := range count {
		dst = append(dst, Q(r.cfg.Domain.Nth(from+i)))
	}
	return dst
}
