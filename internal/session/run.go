package session

import (
	"cmp"
	"context"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/base/intern"
)

// A Model is an engine's hypothesis. Once proposed it must never change: a
// teacher may keep it, and it is the result if the run stops.
type Model[Q ~string, A comparable] interface {
	Eval(q Q) A
}

// A batchModel evaluates many queries sooner together than one by one.
type batchModel[Q ~string, A comparable] interface {
	EvalAll(qs []Q, answers []A)
}

// A Teacher answers equivalence queries about models of type M.
type Teacher[A comparable, M any] func(ctx context.Context, h M) (Verdict[A], error)

// A Run is a [Session] that also judges hypotheses of type M.
type Run[Q ~string, A comparable, M Model[Q, A]] struct {
	*Session[Q, A]
	teacher Teacher[A, M]
	latest  M
	outcome Outcome // of latest

	enumerated []A // the answers to a prefix of a large domain
	batch      []Q // scratch for extending it
	resumeAt   int // where the last enumeration found an error

	effort   effort // spent on latest
	tried    testLog[Q, A]
	failures []labelled[A] // of earlier hypotheses, not yet given to the engine

	samplings int      // hypotheses that have been given fresh random tests
	passed    sampling // by latest

	provedByTeacher bool
}

// Learn runs an engine and returns its latest hypothesis, which at first is
// initial. The engine returns once [Run.Refute] has found no counterexample.
// The teacher may be nil.
func Learn[Q ~string, A comparable, M Model[Q, A]](ctx context.Context, cfg Config[A], teacher Teacher[A, M], initial M, engine func(*Run[Q, A, M])) (h M, outcome Outcome, err error) {
	r := &Run[Q, A, M]{Session: newSession[Q](ctx, cfg, teacher != nil), teacher: teacher}
	r.tried = testLog[Q, A]{queries: intern.New(), answerBytes: cfg.Domain.answerBytes()}
	r.Propose(initial)
	defer func() { // also when the oracle panics
		err = cmp.Or(err, r.close())
		if err != nil {
			r.outcome = unproved
		}
		r.outcome.Stats = r.Stats()
		h, outcome = r.latest, r.outcome
	}()
	err = Catch(func() { r.run(engine) })
	if err != nil {
		err = r.blameOracle(err)
	}
	return h, outcome, err
}

func (r *Run[Q, A, M]) run(engine func(*Run[Q, A, M])) {
	r.Poll()
	if r.cfg.Journal != "" {
		r.openJournal()
	}
	hints := make([]Q, len(r.cfg.Hints))
	for i, q := range r.cfg.Hints {
		hints[i] = Q(q)
	}
	r.AskAll(nil, hints)
	if vet := r.cfg.Domain.Vet; vet != nil {
		r.Must(vet(func(query string) A { return r.Ask(Q(query)) }))
	}
	if r.cfg.CheckOnly {
		r.checkOracle()
		return
	}
	engine(r)

	guarantee := r.outcome.Guarantee
	if !r.provedByTeacher {
		r.closingAudit()
		r.checkReplayed()
	}
	if !r.variety && !r.mayBeConstant && guarantee != Proved && guarantee != Promised {
		r.Fail(fault.ErrConstant)
	}
}

// Propose makes h the model that is returned if the run stops now.
func (r *Run[Q, A, M]) Propose(h M) {
	r.latest, r.outcome, r.passed, r.provedByTeacher = h, unproved, sampling{}, false
}

// unproved is what is known about a model that has passed no test.
var unproved = Outcome{Guarantee: Partial, ErrorBound: 1}

// HasTeacher reports whether [Run.Refute] will ask a teacher.
func (r *Run[Q, A, M]) HasTeacher() bool { return r.teacher != nil }

// Proved reports whether the last call of [Run.Refute] ended in a proof.
func (r *Run[Q, A, M]) Proved() bool { return r.outcome.Guarantee == Proved }

// PromiseDelta returns the chance of failure that the caller allows a
// randomized [Promised] guarantee.
func (r *Run[Q, A, M]) PromiseDelta() float64 { return PromiseDelta(r.cfg.Delta) }

// PromiseDelta applies the default for a [Promised] guarantee to delta.
func PromiseDelta(delta float64) float64 { return cmp.Or(delta, 1e-9) }

// Promise records that the model that just passed [Run.Refute] is right
// everywhere if the target is in the class, except with probability delta. A
// proof stands, and so does the guarantee that the caller asked for by setting
// Epsilon. A run that saw only one answer may end this way.
func (r *Run[Q, A, M]) Promise(delta float64) {
	if r.outcome.Guarantee == Unrefuted {
		r.outcome.Guarantee, r.outcome.Delta = Promised, delta
	} else if r.outcome.Guarantee == Probable {
		r.mayBeConstant = true
	}
}

// Restate replaces the latest model with another form of the same function, and
// keeps what is known about it.
func (r *Run[Q, A, M]) Restate(h M) { r.latest = h }
