package querylearn

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/querylearn/querylearn/internal/base/fault"
)

// A Teacher answers equivalence queries. The model h is always a
// [Hypothesis], or a candidate given to [NewNarrowingLearner], and may be kept.
type Teacher[Q, A comparable] interface {
	Counterexample(ctx context.Context, h Model[Q, A]) (Verdict[Q, A], error)
}

// A Verdict is the answer to an equivalence query. The zero Verdict means that
// no counterexample was found, though one may exist.
type Verdict[Q, A comparable] struct {
	Found  bool // Query is a counterexample
	Query  Q
	Answer A    // the target's answer to Query
	Proved bool // no counterexample exists
}

// WithTeacher returns an oracle that sends queries to o, in batches if o takes
// them, and equivalence queries to t. If o is nil, only strategies that learn
// from counterexamples alone can use the result.
func WithTeacher[Q, A comparable](o Oracle[Q, A], t Teacher[Q, A]) Oracle[Q, A] {
	if t == nil {
		return o
	}
	if !answersQueries(o) {
		return teacherOnly[Q, A]{t}
	}
	if b, ok := o.(BatchOracle[Q, A]); ok {
		return struct {
			BatchOracle[Q, A]
			Teacher[Q, A]
		}{b, t}
	}
	return struct {
		Oracle[Q, A]
		Teacher[Q, A]
	}{o, t}
}

type teacherOnly[Q, A comparable] struct{ Teacher[Q, A] }

func (teacherOnly[Q, A]) Query(context.Context, Q) (a A, err error) {
	return a, fault.Unsupported("this oracle gives only counterexamples")
}

func answersQueries[Q, A comparable](o Oracle[Q, A]) bool {
	_, mute := o.(teacherOnly[Q, A])
	return o != nil && !mute
}

// Examples returns a teacher that tests hypotheses against a copy of labeled,
// in a fixed order. It never claims a proof.
func Examples[Q, A comparable](labeled map[Q]A) Teacher[Q, A] {
	list := make(examples[Q, A], 0, len(labeled))
	for q, a := range labeled {
		list = append(list, example[Q, A]{q, a, sortKey(q)})
	}
	slices.SortFunc(list, func(a, b example[Q, A]) int {
		return cmp.Or(cmp.Compare(len(a.key), len(b.key)), cmp.Compare(a.key, b.key))
	})
	return list
}

type example[Q, A comparable] struct {
	query  Q
	answer A
	key    string
}

// sortKey orders queries the same way in every process, which a map does not.
func sortKey(q any) string {
	if x, ok := q.(Bits); ok {
		return string(x.ones)
	}
	return fmt.Sprint(q)
}

type examples[Q, A comparable] []example[Q, A]

// A searchStarter is a model that says where to start looking for its errors.
// A learner with thousands of hypotheses, each right on what the last search
// passed, would take quadratic time if every search started at one place.
type searchStarter interface{ searchStart() uint64 }

func (list examples[Q, A]) Counterexample(ctx context.Context, h Model[Q, A]) (Verdict[Q, A], error) {
	d := domain[Q, A]{admit: func(Q) error { return nil }}
	if own, ok := h.(Hypothesis[Q, A]); ok {
		d = own.domain()
	}
	start := 0
	if s, ok := h.(searchStarter); ok && len(list) > 0 {
		start = int(s.searchStart() % uint64(len(list)))
	}
	for i := range list {
		e := list[(start+i)%len(list)]
		if err := cmp.Or(ctx.Err(), d.admit(e.query)); err != nil {
			return Verdict[Q, A]{}, err
		}
		if !d.Agrees(h.Eval(e.query), e.answer) {
			return Verdict[Q, A]{Found: true, Query: e.query, Answer: e.answer}, nil
		}
	}
	return Verdict[Q, A]{}, nil
}

// Simulate returns an oracle for a known target. It is also a [Teacher], which
// answers with [Compare].
func Simulate[Q, A comparable](target Hypothesis[Q, A]) Oracle[Q, A] {
	if target == nil {
		return nil
	}
	return simulated[Q, A]{target, target.domain().admit}
}

type simulated[Q, A comparable] struct {
	target Hypothesis[Q, A]
	admit  func(Q) error
}

func (s simulated[Q, A]) Query(_ context.Context, q Q) (a A, err error) {
	if err := s.admit(q); err != nil {
		return a, err
	}
	return s.target.Eval(q), nil
}

func (s simulated[Q, A]) Counterexample(ctx context.Context, h Model[Q, A]) (Verdict[Q, A], error) {
	return Compare(ctx, h, s.target)
}
