package querylearn

import "time"

// A Result is a model and what is known about it.
type Result[H any] struct {
	Model     H
	Guarantee Guarantee

	// Epsilon and Delta qualify a [Probable] guarantee, and Delta a randomized
	// [Promised] one. They are otherwise zero.
	Epsilon, Delta float64

	// ErrorBound is the share of the sampling distribution on which the model may be
	// wrong, with confidence 0.999, whatever the target. It rests only on random tests
	// that were drawn after the model was made. It is 0 after a proof, and 1 if there
	// were no such tests.
	ErrorBound float64

	// Tolerance is how far two analog answers may differ and still agree.
	// It is zero for discrete models.
	Tolerance float64

	Stats Stats
}

// refused returns the result of a run that could not start.
func refused[H any]() Result[H] { return Result[H]{Guarantee: Partial, ErrorBound: 1} }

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

	// Batches counts the waits for answers. Queries that do not depend on each other
	// make one wait, or more if the workers' batches cannot hold them all.
	Batches int64

	Elapsed time.Duration
}
