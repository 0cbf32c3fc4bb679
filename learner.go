package querylearn

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/querylearn/querylearn/internal/fault"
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

	// Sample draws the queries that test a hypothesis when the oracle is not
	// a [Teacher]. If nil, the distribution named by the constructor is used.
	Sample func(*rand.Rand) Q

	// Hints are queries known to matter, such as inputs from logs or a test
	// suite. They are asked first, and the model agrees with all of them.
	Hints []Q

	// choose validates the constructor's arguments and picks the strategy.
	choose func(context.Context, abilities) (strategy[Q, A, H], error)

	cheap         bool // set by LearnFunc
	noEnumeration bool // set by tests
}

// Settings control a run. The zero value is ready to use.
type Settings struct {
	MaxQueries int64 // new queries sent in one run, votes included; 0 means ten million, negative no limit
	MaxRounds  int   // hypotheses tested; 0 means no limit
	MaxMemory  int64 // bytes of tables and cached answers; 0 means 1 GiB

	Workers   int // oracle calls in progress at once; 0 means 1
	BatchSize int // most queries per QueryBatch call; 0 means 256

	// Votes is an odd number of times to ask each query. The majority answer
	// is used, and asking stops once there is one; analog circuits use the median
	// of all the votes. Zero means 1, and the limit is 9,999.
	Votes int

	// Checks is the number of extra queries, some new and some repeated, that
	// look for a broken promise, an unsteady oracle or a stale journal. More
	// follow any surprise, and none follows a teacher's proof or is asked by a
	// learner that uses counterexamples alone, except to check a journal. Zero
	// means 64, negative none.
	Checks int

	// Epsilon, if not zero, adds the random tests that a [Probable] guarantee
	// needs, about ln(1/Delta)/Epsilon of them. Delta is the chance that a
	// Probable or a randomized [Promised] guarantee is false. Zero means 1e-3
	// for the first and 1e-9 for the second.
	Epsilon, Delta float64

	Seed uint64 // the only source of randomness

	// Journal names a file that records each answer and counterexample before
	// it is used. A later run replays the file instead of asking again, and
	// drops a last record cut short by a crash. Replayed answers do not count
	// toward MaxQueries.
	Journal string

	// Target identifies the system and its version. A journal written under
	// another Target, or for another domain, is refused with [ErrInvalid].
	Target string

	// Progress, if not nil, is called on the goroutine that called Learn,
	// after each round and about once a second.
	Progress func(Stats)
}

// Learn runs the strategy against o. If a strategy needs equivalence queries
// and o is not a [Teacher], Learn runs tests guided by the hypothesis until it
// is [Unrefuted], or enumerates the domain if that costs no more. A run that
// saw only one answer, and cannot show that to be right, gives [ErrConstant].
//
// Once the arguments are accepted the result always holds a usable model. With
// an error it is the latest hypothesis and the guarantee is [Partial].
func (l *Learner[Q, A, H]) Learn(ctx context.Context, o Oracle[Q, A]) (Result[H], error) {
	s, cfg, err := l.prepare(ctx, o)
	if err != nil {
		return Result[H]{Guarantee: Partial}, err
	}
	model, outcome, err := s.run(ctx, cfg, teacherOf[Q, A, H](o, s.domain))
	return Result[H]{
		Model:     model,
		Guarantee: Guarantee(outcome.Guarantee),
		Epsilon:   outcome.Epsilon,
		Delta:     outcome.Delta,
		Tolerance: s.domain.Tolerance,
		Stats:     Stats(outcome.Stats),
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
	Guarantee Guarantee // the most a successful run can give
	Queries   float64   // upper bound, or +Inf if it depends on the target's size
	Fixed     int       // upper bound on the wires fixed in one experiment
}

// A Result is a model and what is known about it.
type Result[H any] struct {
	Model     H
	Guarantee Guarantee

	// Epsilon and Delta qualify a [Probable] guarantee, and Delta a randomized
	// [Promised] one. They are otherwise zero.
	Epsilon, Delta float64

	// Tolerance is how far two analog answers may differ and still agree.
	// It is zero for discrete models.
	Tolerance float64

	Stats Stats
}

// A Guarantee says why a model can be trusted. Guarantees are not ordered, and
// all assume that the oracle's answers are true.
type Guarantee string

const (
	// Proved: a teacher proved the model right, or every query was tried.
	Proved Guarantee = "proved"

	// Promised: with probability 1-Delta, the model is right everywhere if the
	// target is in the learner's class.
	Promised Guarantee = "promised"

	// Probable: with probability 1-Delta, the model is wrong on at most a
	// fraction Epsilon of queries drawn from the sampling distribution.
	Probable Guarantee = "probable"

	// Unrefuted: a teacher or the guided tests found no counterexample, with
	// no proof that none exists.
	Unrefuted Guarantee = "unrefuted"

	// Partial: the run stopped early.
	Partial Guarantee = "partial"
)

// Stats count the work done in one run.
type Stats struct {
	Queries int64 // sent to the oracle
	Tests   int64 // the part of Queries spent testing hypotheses
	Reused  int64 // answered from the cache or the journal
	Rounds  int   // hypotheses tested
	Elapsed time.Duration
}

// Errors to test for with [errors.Is]. A strategy that the oracle cannot
// serve, or a monoid with no known strategy, gives [errors.ErrUnsupported].
var (
	// ErrInvalid: an argument, a file or an answer is malformed.
	ErrInvalid = fault.ErrInvalid

	// ErrLimit: a run or an input outgrew a limit. The message says which.
	ErrLimit = fault.ErrLimit

	// ErrInconsistent: the oracle gave two answers to one query.
	ErrInconsistent = fault.ErrInconsistent

	// ErrCounterexample: a teacher's counterexample is false or malformed.
	ErrCounterexample = fault.ErrCounterexample

	// ErrConstant: the run saw only one answer. See [Learner.Hints].
	ErrConstant = fault.ErrConstant

	// ErrPromise: the answers show that the target is not in the learner's class.
	ErrPromise = fault.ErrPromise
)

// A QueryError ties a failure to the query that caused it.
type QueryError struct {
	Query   any
	Answers []any // the answers received, if any
	Err     error // the oracle's own error, or one of this package's
}

func (e *QueryError) Error() string {
	// The precision keeps a query of many thousands of bits out of the message.
	query := fmt.Sprintf("%.200v", fmt.Sprint(e.Query))
	if word, ok := e.Query.(string); ok {
		query = fmt.Sprintf("%.200q", word)
	}
	if len(e.Answers) == 0 {
		return fmt.Sprintf("%v (query %s)", e.Err, query)
	}
	return fmt.Sprintf("%v (query %s, answers %v)", e.Err, query, e.Answers)
}

func (e *QueryError) Unwrap() error { return e.Err }
