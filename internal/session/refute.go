package session

import "iter"

// Tests stand in for a teacher. The zero value runs none.
type Tests[Q ~string] struct {
	// Search looks for a query on which the hypothesis is wrong. It is the engine's
	// short rule, and all that a costly oracle pays for.
	Search func() (q Q, found bool)

	// Cost is about how many queries Search spends when it finds nothing. If
	// fewer than that remain unasked, they are all tried instead.
	Cost float64

	// Harder, if not nil, returns tests guided by the hypothesis, the best first. The
	// session takes the given number of different ones as a part of the Effort. The
	// sequence may be endless, and must not ask queries. A test that an earlier
	// hypothesis was given costs nothing.
	Harder func(count int) iter.Seq[Q]

	// Passed is how many tests the engine has already given this hypothesis. They count
	// toward the Effort, up to a quarter of it.
	Passed int

	// Promises says that the engine will call [Run.Promise] if the hypothesis passes,
	// so that no Effort is spent on it.
	Promises bool
}

// Refute is an equivalence query. It proposes h and returns a counterexample
// with its answer, which is also cached. If there is none the engine is done.
//
// It asks the teacher, or else enumerates the domain or runs the tests. Short of
// a proof it then checks h against every cached answer, runs the caller's tests,
// spends the Effort, and draws the random tests that bound the error.
func (r *Run[Q, A, M]) Refute(h M, tests Tests[Q]) (q Q, answer A, found bool) {
	r.Propose(h)
	r.Poll()
	if r.stats.Rounds >= r.cfg.MaxRounds {
		r.exhaust("tested %d hypotheses; raise MaxRounds", r.cfg.MaxRounds)
	}
	r.stats.Rounds++
	r.Testing(func() {
		q, found = r.judge(h, tests)
		if found {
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
	if q, found := r.nextFailure(h); found {
		return q, true
	}
	switch {
	case r.teacher != nil:
		q, found, proved := r.consult(h)
		if proved {
			r.prove(h)
			r.provedByTeacher = true
		}
		if found || proved {
			return q, found
		}
	case r.Enumerates(tests.Cost):
		return r.enumerate(h)
	case tests.Search != nil:
		if q, found := tests.Search(); found {
			return q, true
		}
	}
	if q, found := r.contradicted(h, 1); found {
		return q, true
	}
	if q, found := r.runCallersTests(h); found {
		return q, true
	}
	r.effort = effort{}
	if r.mayAsk && !tests.Promises && !r.cfg.onlySamples() && (r.cfg.Domain.Tests != nil || tests.Harder != nil) {
		if r.enumerated != nil || r.affordsEnumeration() {
			return r.enumerate(h)
		}
		if q, found := r.spendEffort(h, tests); found {
			return q, true
		}
	}
	return r.sample(h)
}
