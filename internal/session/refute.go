package session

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
		if q, found = r.FirstError(h, r.samples(r.rng, float64(r.cfg.Checks/2))); found {
			return q, true
		}
	}
	if r.cfg.Epsilon == 0 {
		r.outcome.Guarantee = Unrefuted
		return q, false
	}
	return r.sampleToEpsilon(h)
}
