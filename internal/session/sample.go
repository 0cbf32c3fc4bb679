package session

// This file runs the random tests that bound the error of a model, and earn a
// [Probable] guarantee.

import (
	"cmp"
	"iter"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/querylearn/querylearn/internal/base/parallel"
)

// ProbableDelta applies the default for a [Probable] guarantee to delta.
func ProbableDelta(delta float64) float64 { return cmp.Or(delta, 1e-3) }

// SampleSize returns how many random tests the i-th hypothesis must pass. It
// gets a share 1/(i(i+1)) of delta, and those shares sum to one.
func SampleSize(epsilon, delta float64, i int) float64 {
	return math.Ceil(math.Log(float64(i)*float64(i+1)/delta) / epsilon)
}

func (s *Session[Q, A]) samples(rng *rand.Rand, count float64) iter.Seq[Q] {
	return func(yield func(Q) bool) {
		sample := s.cfg.Domain.Sample
		for i := 0.0; i < count && yield(Q(sample(rng))); i++ {
		}
	}
}

// A sampling is the fresh random tests that a hypothesis has passed.
type sampling struct {
	count    float64
	from, to int // the replayed answers among them, as places in replay.used
}

// boundDelta is the chance that the ErrorBound of a run is false.
const boundDelta = 1e-3

// errorBound returns the largest share of wrong answers with which the i-th hypothesis
// would pass so many tests with a chance above its share of boundDelta. The shares are
// those of [SampleSize].
func errorBound(passed float64, i int) float64 {
	if passed <= 0 {
		return 1
	}
	return -math.Expm1(math.Log(boundDelta/(float64(i)*float64(i+1))) / passed)
}

// sample gives h the tests that Checks, Effort and Epsilon call for. They are drawn
// after h was made, and nothing else counts toward the bound on its error.
func (r *Run[Q, A, M]) sample(h M) (q Q, found bool) {
	r.samplings++
	outcome, count := Outcome{Guarantee: Unrefuted}, 0.0
	if r.mayAsk {
		count = float64(max(min(int64(r.cfg.Checks/2), r.unspent()), int64(r.effort.sampled)))
	}
	if epsilon := r.cfg.Epsilon; epsilon > 0 {
		outcome = Outcome{Guarantee: Probable, Epsilon: epsilon, Delta: ProbableDelta(r.cfg.Delta)}
		count = max(count, SampleSize(epsilon, outcome.Delta, r.samplings))
	}
	from := r.replay.usedCount()
	if r.cfg.Cheap {
		q, found = r.sampleCheaply(h, count)
	} else {
		q, found = r.FirstErrorOnce(h, r.samples(r.rng, count))
	}
	if !found {
		outcome.ErrorBound = errorBound(count, r.samplings)
		r.outcome, r.passed = outcome, sampling{count, from, r.replay.usedCount()}
	}
	return q, found
}

// A trial is a group of tests with a hypothesis's answers to them.
type trial[Q ~string, A comparable] struct {
	queries   []Q
	predicted []A
}

// A trial is long enough to repay waking another processor.
const (
	maxTrial    = 1 << 13
	trialsAhead = 4
)

// sampleCheaply is [Session.FirstErrorOnce] for an oracle that takes no longer
// than drawing a test and evaluating h do. Another goroutine does those two.
func (s *Session[Q, A]) sampleCheaply(h Model[Q, A], count float64) (Q, bool) {
	s.exempt = true
	defer func() { s.exempt = false }()
	// How far ahead the other goroutine gets must not affect the engine.
	rng := rand.New(rand.NewPCG(s.rng.Uint64(), s.rng.Uint64()))
	draw := func(next func() *trial[Q, A]) {
		for group := range inGroups(s.samples(rng, count), 0, maxTrial) {
			t := next()
			if t == nil {
				return
			}
			t.queries = append(t.queries[:0], group...)
			t.predicted = slices.Grow(t.predicted[:0], len(group))[:len(group)]
			for i := 0; i < len(group) && s.ctx.Err() == nil; {
				i += len(predict(h, group[i:], t.predicted[i:]))
			}
		}
	}
	var answers []A
	for t := range parallel.Ahead(trialsAhead, draw) {
		answers = s.AskOnce(answers[:0], t.queries) // ends the run if ctx cut t short
		for i, a := range answers {
			if a != t.predicted[i] {
				s.remember(string(t.queries[i]), a, errUnsteady)
				return t.queries[i], true
			}
		}
	}
	return "", false
}
