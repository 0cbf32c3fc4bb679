package querylearn

import (
	"context"
	"iter"
	"math/rand/v2"

	"github.com/querylearn/querylearn/internal/session"
)

// A Learner asks queries of type Q, receives answers of type A and builds a
// model of type H. Get one from a constructor, set any fields, then call Learn.
// Bad constructor arguments are reported by the methods, before any query.
//
// A Learner keeps nothing between runs. With the same settings, answers and
// release it asks the same queries and builds the same model, whatever the
// values of Workers and BatchSize.
type Learner[Q, A comparable, H Model[Q, A]] struct {
	Settings

	// Sample draws the random queries that test a hypothesis which no [Teacher]
	// has proved. If nil, the distribution named by the constructor is used.
	Sample func(*rand.Rand) Q

	// Hints are queries known to matter, such as inputs from logs or a test
	// suite. They are asked first, and the model agrees with all of them.
	Hints []Q

	// Tests, if not nil, returns the caller's own tests for a hypothesis that has passed
	// the learner's. The sequence may be endless: each hypothesis gets its first
	// [Settings.Effort] different queries, or 4,096 if that is more, and a query that
	// an earlier hypothesis got costs nothing. Take any randomness from rng.
	Tests func(h H, rng *rand.Rand) iter.Seq[Q]

	// choose validates the constructor's arguments and picks the strategy.
	choose func(context.Context, abilities) (strategy[Q, A, H], error)

	cheap         bool // set by LearnFunc
	noEnumeration bool // set by tests
}

// Learn runs the strategy against o. If a strategy needs equivalence queries
// and o is not a [Teacher], Learn runs tests guided by the hypothesis until it
// is [Unrefuted], or enumerates the domain if that costs no more. See
// [Settings.Effort] for how hard it tries. A run that
// saw only one answer, and cannot show that to be right, gives [ErrConstant].
//
// Once the arguments are accepted the result always holds a usable model. With
// an error it is the latest hypothesis and the guarantee is [Partial].
func (l *Learner[Q, A, H]) Learn(ctx context.Context, o Oracle[Q, A]) (Result[H], error) {
	s, cfg, err := l.prepare(ctx, o)
	if err != nil {
		return refused[H](), err
	}
	model, outcome, err := s.run(ctx, cfg, teacherOf[Q, A, H](o, s.domain))
	return Result[H]{
		Model:      model,
		Guarantee:  Guarantee(outcome.Guarantee),
		Epsilon:    outcome.Epsilon,
		Delta:      outcome.Delta,
		ErrorBound: outcome.ErrorBound,
		Tolerance:  s.domain.Tolerance,
		Stats:      Stats(outcome.Stats),
	}, s.domain.explain(err)
}

// Plan reports what Learn would do with o. It asks no queries.
func (l *Learner[Q, A, H]) Plan(ctx context.Context, o Oracle[Q, A]) (Plan, error) {
	s, cfg, err := l.prepare(ctx, o)
	if err != nil {
		return Plan{}, err
	}
	plan := s.plan(session.PromiseDelta(l.Delta))
	_, taught := o.(Teacher[Q, A])
	queries, guarantee := cfg.Forecast(plan.Queries, session.Guarantee(plan.Guarantee), taught)
	plan.Queries, plan.Guarantee = queries, Guarantee(guarantee)
	return plan, nil
}

// Check spends about [Settings.Checks] queries testing a new oracle: answers
// must be in range, repeatable, and the same singly, in batches and from its
// teacher. It neither reads nor writes the journal.
func (l *Learner[Q, A, H]) Check(ctx context.Context, o Oracle[Q, A]) error {
	s, cfg, err := l.prepare(ctx, o)
	if err != nil {
		return err
	}
	cfg.CheckOnly, cfg.Journal = true, ""
	_, _, err = s.run(ctx, cfg, teacherOf[Q, A, H](o, s.domain))
	return s.domain.explain(err)
}

// A Plan describes a run before it starts.
type Plan struct {
	Strategy  string    // for people; the text may change
	Guarantee Guarantee // the most a successful run can give; Partial if MaxFixed may stop it
	Queries   float64   // upper bound, or +Inf if it depends on the target's size
	Fixed     int       // upper bound on the wires fixed in one experiment
}
