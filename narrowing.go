package querylearn

import (
	"context"
	"fmt"
	"iter"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/learn/narrowing"
	"github.com/querylearn/querylearn/internal/learn/search"
	"github.com/querylearn/querylearn/internal/session"
)

// NewNarrowingLearner returns the first candidate that agrees with the target
// on every assignment with at most weight ones (GT theorem 5). The caller
// promises that the target is a candidate and that those assignments tell
// different candidates apart. The guarantee is [Promised], with Delta zero.
//
// It asks each of those assignments once, about vars^weight/weight! queries, and up
// to 1,800 more to test the result on both its answers. Its time grows with the number
// of candidates before the right one, most of which a few evaluations dismiss. If no
// candidate fits, or a test or a teacher refutes the one that does, the run ends in
// [ErrPromise]. Tests are drawn uniformly.
//
// The sequence must not be empty, and every run and Plan starts it again. It may
// be endless; the run then stops at a fit or when its context ends. A candidate
// must not change once it is yielded.
func NewNarrowingLearner[H Model[Bits, bool]](vars, weight int, candidates iter.Seq[H]) *Learner[Bits, bool, H] {
	return &Learner[Bits, bool, H]{choose: func(_ context.Context, can abilities) (s strategy[Bits, bool, H], err error) {
		if err := checkVars(vars); err != nil {
			return s, err
		}
		if weight < 0 {
			return s, fault.Invalid("the weight is %d", weight)
		}
		first, err := firstCandidate(vars, candidates)
		if err != nil {
			return s, err
		}
		engine := func(r *session.Run[packed.Bits, bool, candidate[H]]) {
			narrowing.Learn(r, vars, weight, func(yield func(candidate[H]) bool) {
				for model := range candidates {
					c := candidate[H]{vars, model}
					r.Must(c.check())
					if !yield(c) {
						return
					}
				}
			})
		}
		return strategy[Bits, bool, H]{
			domain: bitsDomain(vars),
			plan: func(float64) Plan {
				return Plan{
					Strategy:  fmt.Sprintf("every assignment with at most %d ones", weight),
					Guarantee: Promised,
					Queries:   search.BallSize(vars, weight) + search.AnswersCost(can.checks),
				}
			},
			run: newRunner(first, func(c candidate[H]) H { return c.model }, engine),
		}, nil
	}}
}

// A candidate is a caller's model as a session evaluates it.
type candidate[H Model[Bits, bool]] struct {
	vars  int
	model H
}

func (c candidate[H]) Eval(x packed.Bits) bool { return c.model.Eval(Bits{c.vars, x}) }

func (c candidate[H]) check() error {
	if any(c.model) == nil {
		return fault.Invalid("a candidate is nil")
	}
	if f, ok := any(c.model).(Function); ok && f.Vars() != c.vars {
		return fault.Invalid("a candidate has %d variables, not %d", f.Vars(), c.vars)
	}
	return nil
}

func firstCandidate[H Model[Bits, bool]](vars int, candidates iter.Seq[H]) (candidate[H], error) {
	if candidates != nil {
		for model := range candidates {
			c := candidate[H]{vars, model}
			return c, c.check()
		}
	}
	return candidate[H]{}, fault.Invalid("there are no candidates")
}
