package search

import (
	"iter"
	"math"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/session"
)

// MaxTrials is the most queries that are spent on a randomized promise. It is
// half the default budget of a run.
const MaxTrials = 5e6

// Trials returns how many uniform points miss a set of density 2^-weight with
// probability at most delta. That is +Inf if delta is zero.
func Trials(weight int, delta float64) float64 {
	if weight == 0 {
		return 1
	}
	return math.Ceil(math.Log(delta) / math.Log1p(-math.Ldexp(1, -weight)))
}

// Share returns the part of delta that the i-th of a series of randomized steps
// may use, from 1 on. The parts sum to delta.
func Share(delta float64, i int) float64 { return delta / (float64(i) * float64(i+1)) }

// A Check tests a hypothesis that, if it is wrong, is wrong on some point with
// at most Weight ones and on a fraction 2^-Weight of all points.
type Check struct {
	Vars, Weight int
	Delta        float64 // the chance of missing an error; zero asks for certainty
}

// Size returns the number of tests.
func (c Check) Size() float64 { return min(BallSize(c.Vars, c.Weight), Trials(c.Weight, c.Delta)) }

// Certain reports whether the check tries every point of small weight, which it
// does whenever that is cheaper than sampling.
func (c Check) Certain() bool { return BallSize(c.Vars, c.Weight) <= Trials(c.Weight, c.Delta) }

// Affordable reports whether the check should be run.
func (c Check) Affordable() bool { return c.Delta == 0 || c.Size() <= MaxTrials }

// A Judge tests the hypotheses of one run and records what they have earned.
type Judge[M session.Model[packed.Bits, bool]] struct {
	Run     *session.Run[packed.Bits, bool, M]
	Vars    int
	Certain bool // no chance of error is allowed

	shares   int
	patience Patience
}

// NextDelta returns the chance of failure for one more randomized step.
func (j *Judge[M]) NextDelta() float64 {
	if j.Certain {
		return 0
	}
	j.shares++
	return Share(j.Run.PromiseDelta(), j.shares)
}

// SkewedTests is the number of tests that [Judge.Verify] adds to its check, to
// look for a broken promise.
const SkewedTests = 4

// Verify is [session.Run.Refute] with a [Check] of the given weight, which must
// follow from the caller's promise. A hypothesis that passes is promised. Gambled
// says that the weight rests on an earlier step that used [Judge.NextDelta].
func (j *Judge[M]) Verify(h M, weight int, gambled bool) (x packed.Bits, found bool) {
	r := j.Run
	check := Check{j.Vars, weight, j.NextDelta()}
	if !check.Affordable() {
		return j.Try(h, weight)
	}
	search := func() (x packed.Bits, found bool) {
		var passed Passed
		if check.Certain() {
			x, found = r.FirstError(h, BallPoints(j.Vars, weight))
		} else {
			x, found, passed = j.Sample(h, int(check.Size()))
		}
		if !found {
			x, found = r.FirstError(h, Skewed(j.Vars, SkewedTests, r.Rand()))
		}
		if found {
			return x, true
		}
		return j.BothAnswers(h, passed, j.Walk(h))
	}
	x, _, found = r.Refute(h, session.Tests[packed.Bits]{Search: search, Cost: check.Size() + AnswersCost(r.Checks()), Promises: !r.HasTeacher()})
	switch {
	case found || r.HasTeacher(): // a teacher takes the place of the search
	case j.Certain || check.Certain() && !gambled:
		r.Promise(0)
	default:
		r.Promise(r.PromiseDelta())
	}
	return x, found
}

// The tests of [Judge.Try].
const (
	minTries, maxTries = 1 << 10, 1 << 17
	skewedTries        = 256
	triedDelta         = 1e-3
)

// Try is [session.Run.Refute] with tests that suit a guess at the weight. They
// earn no promise.
func (j *Judge[M]) Try(h M, weight int) (x packed.Bits, found bool) {
	count := j.Patience(int(min(max(Trials(weight, triedDelta), minTries), maxTries)))
	x, _, found = j.Run.Refute(h, session.Tests[packed.Bits]{Cost: float64(count + skewedTries), Search: func() (packed.Bits, bool) {
		if x, found, _ := j.Sample(h, count); found {
			return x, true
		}
		return j.Run.FirstError(h, Skewed(j.Vars, skewedTries, j.Run.Rand()))
	}})
	return x, found
}

// Patience returns how many uniform tests a hypothesis must pass when no promise
// fixes their number.
func (j *Judge[M]) Patience(floor int) int { return j.patience.Tests(floor) }

// Sample tests h on count uniform points. It does not use the caller's
// distribution, for which no density is known.
func (j *Judge[M]) Sample(h M, count int) (x packed.Bits, found bool, passed Passed) {
	x, found = j.FirstError(counting{h, &passed}, Uniform(j.Vars, count, j.Run.Rand()))
	if found {
		j.patience.Refuted(passed.Accepted + passed.Rejected)
	}
	return x, found, passed
}

// FirstError is [session.Session.FirstError], but caches the tests only where they
// are likely to repeat.
func (j *Judge[M]) FirstError(h session.Model[packed.Bits, bool], tests iter.Seq[packed.Bits]) (packed.Bits, bool) {
	if math.Ldexp(1, j.Vars) <= session.MaxEnumeration {
		return j.Run.FirstError(h, tests)
	}
	return j.Run.FirstErrorOnce(h, tests)
}
