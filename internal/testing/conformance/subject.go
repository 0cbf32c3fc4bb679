// Package conformance puts every learner through the same trials: slow, failing,
// noisy and lying oracles, limits, and journals. It hides the learners' type
// parameters behind [Subject], so that each trial is written once.
package conformance

import (
	"cmp"
	"context"
	"math/rand/v2"
	"sync"

	ql "github.com/querylearn/querylearn"
	"github.com/querylearn/querylearn/internal/testing/testenv"
)

// A Subject is a learner with a target in its class.
type Subject struct {
	Name string

	// Analog answers have no majority, so votes do not cure wild errors.
	Analog bool

	// Boolean answers cannot be out of range.
	Boolean bool

	// Start makes a learner and its oracle for one setup.
	Start func(Setup) Trial
}

// A Setup says how the learner is set and how its oracle behaves.
type Setup struct {
	ql.Settings // but a zero Effort means none, which keeps the trials quick

	// Before runs ahead of each answer, and may block, fail or panic.
	Before func(ctx context.Context, query any) error

	Batches    func(queries []any) // if set, the oracle takes batches and shows each
	Noise      float64             // the share of answers that are wrong
	NoiseSeed  uint64
	Changed    bool // every answer is wrong
	Scrambled  bool // a hash of the query says which answers are wrong, so no small model fits
	OutOfRange bool

	Teacher Teaching
}

// A Teaching is a way to answer equivalence queries.
type Teaching int

// The ways.
const (
	NoTeacher   Teaching = iota
	Honest               // as exact as Compare can be
	Agreeing             // gives a query that the hypothesis has right
	Mislabelled          // gives such a query with a false answer
	Malformed            // gives a query outside the domain
)

// A Trial is a learner joined to an oracle.
type Trial struct {
	Learn func(context.Context) Report
	Plan  func(context.Context) (ql.Plan, error)
	Check func(context.Context) error
}

// A Report is the result of a run.
type Report struct {
	Err       error
	Guarantee ql.Guarantee
	Stats     ql.Stats
	Model     func() string // in JSON
	Right     func() bool   // whether the model equals the target
}

// A spec is what makes a subject.
type spec[Q, A comparable, H ql.Hypothesis[Q, A]] struct {
	learner    func() *ql.Learner[Q, A, H]
	target     ql.Hypothesis[Q, A]
	sample     func(*rand.Rand) Q
	wrong      func(A) A
	malformed  Q
	outOfRange A
	hash       func(Q) uint64    // zero for a query whose answer is never scrambled
	agree      func(a, b A) bool // nil for discrete answers
}

func (s spec[Q, A, H]) subject(name string) Subject {
	_, boolean := any(s.outOfRange).(bool)
	return Subject{Name: name, Analog: s.agree != nil, Boolean: boolean, Start: s.start}
}

func (s spec[Q, A, H]) start(setup Setup) Trial {
	base := &oracle[Q, A, H]{spec: s, setup: setup, rng: rand.New(rand.NewPCG(setup.NoiseSeed, 7))}
	var o ql.Oracle[Q, A] = base
	if setup.Batches != nil {
		o = batchOracle[Q, A, H]{base}
	}
	if setup.Teacher != NoTeacher {
		o = ql.WithTeacher(o, teacher[Q, A, H]{s, setup.Teacher})
	}
	l := s.learner()
	l.Settings = setup.Settings
	l.Effort = cmp.Or(l.Effort, -1)
	return Trial{
		Plan:  func(ctx context.Context) (ql.Plan, error) { return l.Plan(ctx, o) },
		Check: func(ctx context.Context) error { return l.Check(ctx, o) },
		Learn: func(ctx context.Context) Report {
			res, err := l.Learn(ctx, o)
			report := Report{Err: err, Guarantee: res.Guarantee, Stats: res.Stats}
			report.Right = func() bool { _, found := s.difference(res.Model); return !found }
			report.Model = func() string {
				res.Model.Eval(s.sample(rand.New(rand.NewPCG(1, 1)))) // even a partial model is usable
				return string(testenv.Must(res.Model.MarshalJSON()))
			}
			return report
		},
	}
}

// difference looks for a query that h gets wrong.
func (s spec[Q, A, H]) difference(h ql.Model[Q, A]) (q Q, found bool) {
	if s.agree == nil {
		v, err := ql.Compare(context.Background(), h, s.target)
		testenv.Must(v, err)
		return v.Query, v.Found
	}
	rng := rand.New(rand.NewPCG(3, 3))
	for range 2000 {
		q = s.sample(rng)
		if !s.agree(h.Eval(q), s.target.Eval(q)) {
			return q, true
		}
	}
	return q, false
}

type oracle[Q, A comparable, H ql.Hypothesis[Q, A]] struct {
	spec[Q, A, H]
	setup Setup
	mu    sync.Mutex
	rng   *rand.Rand
}

func (o *oracle[Q, A, H]) Query(ctx context.Context, q Q) (a A, err error) {
	if before := o.setup.Before; before != nil {
		if err := before(ctx, q); err != nil {
			return a, err
		}
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	switch a = o.target.Eval(q); {
	case o.setup.OutOfRange:
		return o.outOfRange, nil
	case o.setup.Changed || o.setup.Scrambled && o.hash(q)&1 != 0 || o.rng.Float64() < o.setup.Noise:
		return o.wrong(a), nil
	}
	return a, nil
}

type batchOracle[Q, A comparable, H ql.Hypothesis[Q, A]] struct{ *oracle[Q, A, H] }

func (o batchOracle[Q, A, H]) QueryBatch(ctx context.Context, qs []Q, answers []A) (n int, err error) {
	shown := make([]any, len(qs))
	for i, q := range qs {
		shown[i] = q
	}
	o.setup.Batches(shown)
	for i, q := range qs {
		answers[i], err = o.Query(ctx, q)
		if err != nil {
			return i, err
		}
	}
	return len(qs), nil
}

type teacher[Q, A comparable, H ql.Hypothesis[Q, A]] struct {
	spec[Q, A, H]
	way Teaching
}

func (t teacher[Q, A, H]) Counterexample(ctx context.Context, h ql.Model[Q, A]) (ql.Verdict[Q, A], error) {
	switch t.way {
	case Malformed:
		return ql.Verdict[Q, A]{Found: true, Query: t.malformed}, nil
	case Agreeing, Mislabelled:
		rng := rand.New(rand.NewPCG(5, 5))
		for range 1000 {
			q := t.sample(rng)
			if a := t.target.Eval(q); a == h.Eval(q) {
				if t.way == Mislabelled {
					a = t.wrong(a)
				}
				return ql.Verdict[Q, A]{Found: true, Query: q, Answer: a}, nil
			}
		}
	}
	if t.agree == nil {
		return ql.Compare(ctx, h, t.target)
	}
	q, found := t.difference(h)
	return ql.Verdict[Q, A]{Found: found, Query: q, Answer: t.target.Eval(q)}, nil
}
