package querylearn

// This file joins the public Learner to the engines, which see only a session.

import (
	"context"
	"iter"
	"math/rand/v2"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/session"
)

// abilities say what kinds of question a run may ask.
type abilities struct {
	queries, counterexamples bool
	samples                  bool // Epsilon is set, so random tests can stand in for a teacher
	checks                   int  // Settings.Checks, with its default
}

// A strategy is an engine made ready for one run.
type strategy[Q, A comparable, H Model[Q, A]] struct {
	domain domain[Q, A]

	// counterexamplesOnly marks an engine that asks a teacher nothing else.
	counterexamplesOnly bool

	// plan describes the engine alone, given the chance of failure that a
	// promise is allowed. Its Guarantee is Promised or Unrefuted, and its
	// Queries include the engine's own tests.
	plan func(delta float64) Plan

	run runner[A, H]
}

// A runner runs an engine. The teacher may be nil.
type runner[A comparable, H any] func(context.Context, session.Config[A], session.Teacher[A, H]) (H, session.Outcome, error)

// newRunner adapts an engine whose hypotheses have type M. The result is initial
// until the engine proposes another, and publish makes one a public model.
func newRunner[K ~string, A comparable, M session.Model[K, A], H any](initial M, publish func(M) H, engine func(*session.Run[K, A, M])) runner[A, H] {
	return func(ctx context.Context, cfg session.Config[A], teacher session.Teacher[A, H]) (H, session.Outcome, error) {
		if tests := cfg.Tests; tests != nil {
			cfg.Tests = func(h any, rng *rand.Rand) iter.Seq[string] { return tests(publish(h.(M)), rng) }
		}
		h, outcome, err := session.Learn(ctx, cfg, teaching(teacher, publish), initial, engine)
		return publish(h), outcome, err
	}
}

// teaching returns a teacher for models that must first be converted.
func teaching[A comparable, M, H any](teacher session.Teacher[A, H], convert func(M) H) session.Teacher[A, M] {
	if teacher == nil {
		return nil
	}
	return func(ctx context.Context, h M) (session.Verdict[A], error) { return teacher(ctx, convert(h)) }
}

// chooseFunction returns the strategy of l for a learner that delegates to it
// and promises only some [Function].
func chooseFunction[H Function](ctx context.Context, l *Learner[Bits, bool, H], can abilities) (strategy[Bits, bool, Function], error) {
	s, err := l.choose(ctx, can)
	widen := func(h H) Function { return h }
	return strategy[Bits, bool, Function]{
		domain:              s.domain,
		counterexamplesOnly: s.counterexamplesOnly,
		plan:                s.plan,
		run: func(ctx context.Context, cfg session.Config[bool], teacher session.Teacher[bool, Function]) (Function, session.Outcome, error) {
			return s.run(ctx, cfg, teaching(teacher, widen))
		},
	}, err
}

// prepare checks everything that can be checked without asking a query.
func (l *Learner[Q, A, H]) prepare(ctx context.Context, o Oracle[Q, A]) (s strategy[Q, A, H], cfg session.Config[A], err error) {
	if l.choose == nil {
		return s, cfg, fault.Invalid("a Learner must come from a constructor")
	}
	if o == nil {
		return s, cfg, fault.Invalid("the oracle is nil")
	}
	if err := l.validate(); err != nil {
		return s, cfg, err
	}
	can := abilities{queries: answersQueries(o), samples: l.Epsilon > 0, checks: l.checks()}
	_, can.counterexamples = o.(Teacher[Q, A])
	s, err = l.choose(ctx, can)
	if err != nil {
		return s, cfg, err
	}
	switch {
	case can.queries:
	case !s.counterexamplesOnly:
		return s, cfg, fault.Unsupported("this learner asks queries, and the oracle gives only counterexamples")
	case l.Epsilon > 0 || len(l.Hints) > 0 || l.Tests != nil:
		return s, cfg, fault.Unsupported("Epsilon, Hints and Tests need queries, and the oracle gives only counterexamples")
	}

	cfg = l.config(s.domain.Domain)
	cfg.CounterexamplesOnly = s.counterexamplesOnly
	if can.queries {
		connect(&cfg, o, s.domain.decode)
	}
	for _, hint := range l.Hints {
		if err := s.domain.admit(hint); err != nil {
			return s, cfg, &QueryError{Query: hint, Err: fault.Errorf("in Hints: %w", err)}
		}
		cfg.Hints = append(cfg.Hints, s.domain.encode(hint))
	}
	if sample := l.Sample; sample != nil {
		cfg.Domain.Sample = func(rng *rand.Rand) string { return s.domain.encodeFrom("Sample", sample(rng)) }
	}
	if l.Tests != nil {
		cfg.Tests = func(h any, rng *rand.Rand) iter.Seq[string] { return s.domain.encodeTests(l.Tests(h.(H), rng)) }
	}
	return s, cfg, nil
}

// connect lets a session reach o.
func connect[Q, A comparable](cfg *session.Config[A], o Oracle[Q, A], decode func(string) Q) {
	cfg.Query = func(ctx context.Context, query string) (A, error) { return o.Query(ctx, decode(query)) }
	if b, ok := o.(BatchOracle[Q, A]); ok {
		cfg.Batch = func(ctx context.Context, queries []string, answers []A) (int, error) {
			qs := make([]Q, len(queries))
			for i, query := range queries {
				qs[i] = decode(query)
			}
			return b.QueryBatch(ctx, qs, answers)
		}
	}
}

// teacherOf returns nil unless o is a [Teacher].
func teacherOf[Q, A comparable, H Model[Q, A]](o Oracle[Q, A], d domain[Q, A]) session.Teacher[A, H] {
	t, ok := o.(Teacher[Q, A])
	if !ok {
		return nil
	}
	return func(ctx context.Context, h H) (session.Verdict[A], error) {
		v, err := t.Counterexample(ctx, h)
		if err != nil || !v.Found {
			return session.Verdict[A]{Proved: v.Proved}, err
		}
		if err := d.admit(v.Query); err != nil {
			return session.Verdict[A]{}, &QueryError{v.Query, []any{v.Answer}, fault.Wrap(ErrCounterexample, "%w", err)}
		}
		return session.Verdict[A]{Found: true, Query: d.encode(v.Query), Answer: v.Answer, Proved: v.Proved}, nil
	}
}
