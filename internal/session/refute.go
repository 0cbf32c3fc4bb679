package session

import (
	"cmp"
	"iter"
	"math"
	"slices"
)

// Tests stand in for a teacher. The zero value runs none.
type Tests[Q ~string] struct {
	// Search looks for a query on which the hypothesis is wrong.
	Search func() (q Q, found bool)

	// Cost is about how many queries Search spends when it finds nothing. If
	// fewer than that remain unasked, they are all tried instead.
	Cost float64
}

// Refute is an equivalence query. It proposes h and returns a counterexample
// with its answer, which is also cached. If there is none the engine is done.
//
// It asks the teacher, or else enumerates the domain or runs the tests. Short of
// a proof it then checks h against every cached answer, the hints among them,
// and runs the closing checks and any random tests for Epsilon.
func (r *Run[Q, A, M]) Refute(h M, tests Tests[Q]) (q Q, answer A, found bool) {
	r.Propose(h)
	r.Poll()
	if r.stats.Rounds >= r.cfg.MaxRounds {
		r.exhaust("tested %d hypotheses; raise MaxRounds", r.cfg.MaxRounds)
	}
	r.stats.Rounds++
	r.Testing(func() {
		if q, found = r.judge(h, tests); found {
			answer = r.Ask(q)
			if r.teacher != nil {
				r.suspect(q, errMislabelled)
			} else {
				r.suspect(q, errUnsteady)
			}
		}
	})
	r.report()
	return q, answer, found
}

func (r *Run[Q, A, M]) judge(h M, tests Tests[Q]) (q Q, found bool) {
	for q, a := range r.Hints() {
		if !r.cfg.Domain.Agrees(h.Eval(q), a) {
			return q, true
		}
	}
	proved := false
	switch {
	case r.teacher != nil:
		q, found, proved = r.consult(h)
	case r.Enumerates(tests.Cost):
		q, found = r.enumerate(h)
		proved = !found
	case tests.Search != nil:
		q, found = tests.Search()
	}
	if found {
		return q, true
	}
	if proved {
		r.checkProof(h)
		r.outcome.Guarantee = Proved
		return q, false
	}
	if q, found = r.contradicted(h, 1); found {
		return q, true
	}
	if r.mayCheck {
		if q, found = r.FirstError(h, r.samples(float64(r.cfg.Checks/2))); found {
			return q, true
		}
	}
	if r.cfg.Epsilon == 0 {
		r.outcome.Guarantee = Unrefuted
		return q, false
	}
	return r.sampleToEpsilon(h)
}

// contradicted looks for a cached answer that h gets wrong, in steps of stride.
func (r *Run[Q, A, M]) contradicted(h M, stride int) (Q, bool) {
	for i := 0; i < r.Asked(); i += stride {
		r.Poll()
		if q, a := r.Answer(i); !r.cfg.Domain.Agrees(h.Eval(q), a) {
			return q, true
		}
	}
	return "", false
}

// FirstError asks the tests until h gets one wrong. They go out in groups that
// grow with the number passed, so that workers have something to share and at
// most about one test in five is wasted. Answers are cached.
func (s *Session[Q, A]) FirstError(h Model[Q, A], tests iter.Seq[Q]) (Q, bool) {
	return s.firstError(h, tests, s.AskAll)
}

// FirstErrorOnce is [Session.FirstError] for many or long tests. It caches only
// the answer that h gets wrong.
func (s *Session[Q, A]) FirstErrorOnce(h Model[Q, A], tests iter.Seq[Q]) (Q, bool) {
	return s.firstError(h, tests, s.AskOnce)
}

// A group of tests stays within these bounds.
const (
	maxGroup      = 1024
	maxGroupBytes = 4 << 20
)

func (s *Session[Q, A]) firstError(h Model[Q, A], tests iter.Seq[Q], ask func([]A, []Q) []A) (wrong Q, found bool) {
	var group []Q
	var answers []A
	passed, bytes := 0, 0
	flush := func() {
		answers = ask(answers[:0], group)
		for i, q := range group {
			s.Poll()
			if !s.cfg.Domain.Agrees(h.Eval(q), answers[i]) {
				s.remember(string(q), answers[i], errUnsteady)
				wrong, found = q, true
				return
			}
		}
		passed = min(passed+len(group), 4*maxGroup)
		group, bytes = group[:0], 0
	}
	s.Testing(func() {
		for q := range tests {
			group, bytes = append(group, q), bytes+len(q)
			if len(group) > passed/4 || bytes > maxGroupBytes {
				if flush(); found {
					return
				}
			}
		}
		flush()
	})
	return wrong, found
}

func (s *Session[Q, A]) samples(count float64) iter.Seq[Q] {
	return func(yield func(Q) bool) {
		for i := 0.0; i < count && yield(s.Sample()); i++ {
		}
	}
}

// ProbableDelta applies the default for a [Probable] guarantee to delta.
func ProbableDelta(delta float64) float64 { return cmp.Or(delta, 1e-3) }

// SampleSize returns how many random tests the i-th hypothesis must pass. It
// gets a share 1/(i(i+1)) of delta, and those shares sum to one.
func SampleSize(epsilon, delta float64, i int) float64 {
	return math.Ceil(math.Log(float64(i)*float64(i+1)/delta) / epsilon)
}

func (r *Run[Q, A, M]) sampleToEpsilon(h M) (Q, bool) {
	r.exempt = r.cfg.Cheap
	defer func() { r.exempt = false }()
	r.samplings++
	delta := ProbableDelta(r.cfg.Delta)
	q, found := r.FirstErrorOnce(h, r.samples(SampleSize(r.cfg.Epsilon, delta, r.samplings)))
	if !found {
		r.outcome = Outcome{Guarantee: Probable, Epsilon: r.cfg.Epsilon, Delta: delta}
	}
	return q, found
}

// MaxEnumeration is the size of the largest domain that is ever enumerated.
const MaxEnumeration = 1 << 24

// Enumerates reports whether [Run.Refute] would try every query rather than run
// tests of the given cost.
func (r *Run[Q, A, M]) Enumerates(cost float64) bool {
	return r.teacher == nil && (r.enumerated != nil || r.cfg.MayEnumerate(cost+float64(r.Asked())))
}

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

// enumerate compares h with the target on the whole domain. It starts where the
// last call ended, so that a series of errors costs few passes.
func (r *Run[Q, A, M]) enumerate(h M) (Q, bool) {
	size := int(r.cfg.Domain.Size)
	for step := range size {
		i := r.resumeAt + step
		if i >= size {
			i -= size
		}
		if i == len(r.enumerated) {
			r.extendEnumeration()
		}
		r.Poll()
		if q := Q(r.cfg.Domain.Nth(i)); h.Eval(q) != r.enumerated[i] {
			r.resumeAt = i
			r.remember(string(q), r.enumerated[i], errUnsteady)
			return q, true
		}
	}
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
	qs := make([]Q, min(size-from, maxGroup))
	for i := range qs {
		qs[i] = Q(r.cfg.Domain.Nth(from + i))
	}
	r.enumerated = slices.Grow(r.enumerated, size-from)
	if r.cfg.Cheap && size > maxCachedEnumeration {
		r.enumerated = r.AskOnce(r.enumerated, qs)
	} else {
		r.enumerated = r.AskAll(r.enumerated, qs)
	}
}
