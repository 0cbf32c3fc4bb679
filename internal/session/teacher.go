package session

import "github.com/querylearn/querylearn/internal/base/fault"

// consult gets a verdict on h from the journal or the teacher, and caches its
// counterexample.
func (r *Run[Q, A, M]) consult(h M) (q Q, found, proved bool) {
	refutes := func(v Verdict[A]) bool {
		r.Poll()
		d, predicted := &r.cfg.Domain, h.Eval(Q(v.Query))
		return predicted != v.Answer && (d.Distance == nil || d.Distance(predicted, v.Answer) > d.Tolerance-d.Noise)
	}
	v, replayed := r.replay.counterexample(refutes)
	if !replayed {
		var err error
		v, err = r.teacher(r.ctx, h)
		r.Must(err)
		if !v.Found {
			return q, false, v.Proved
		}
		reject := func(format string, args ...any) {
			r.Fail(queryError(v.Query, fault.Wrap(fault.ErrCounterexample, format, args...), v.Answer))
		}
		if v.Proved {
			reject("the verdict is both Found and Proved")
		}
		if check := r.cfg.Domain.CheckAnswer; check != nil && check(v.Answer) != nil {
			reject("%w", check(v.Answer))
		}
		if !refutes(v) {
			reject("the hypothesis already gives the teacher's answer")
		}
	}
	r.remember(v.Query, v.Answer, errMislabelled)
	if !replayed {
		r.recordCounterexample(v)
	}
	// Such a run is not told the answers that it had right, so it cannot know
	// them to be all the same.
	r.mayBeConstant = r.mayBeConstant || r.cfg.CounterexamplesOnly
	return Q(v.Query), true, false
}

// prove records that h is right on every query.
func (r *Run[Q, A, M]) prove(h M) {
	r.checkProof(h)
	r.outcome = Outcome{Guarantee: Proved}
}

// checkProof ends the run if a model that was proved right contradicts an answer.
// Of a long run it reads a sample, since evaluating a large model on every answer
// can take longer than learning it did.
func (r *Run[Q, A, M]) checkProof(h M) {
	const sample = 1 << 14
	if q, found := r.contradicted(h, r.Asked()/sample+1); found {
		a, _ := r.Known(q)
		r.Fail(queryError(string(q), fault.Wrap(fault.ErrInconsistent, "a model proved right disagrees with an earlier answer"), a, h.Eval(q)))
	}
}
