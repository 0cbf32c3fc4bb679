package session

import (
	"context"
	"fmt"
	"iter"
	"math/rand/v2"
	"time"
)

// A Domain describes the queries and answers of a class of targets. A query is
// a string in some canonical encoding.
type Domain[A comparable] struct {
	Name string // identifies the encoding and its size in a journal

	Size   float64            // the number of queries; may be +Inf
	Nth    func(i int) string // enumerates them; needed if Size is small
	Sample func(*rand.Rand) string

	// Tests, if not nil, yields without end the queries on which any model of the domain
	// is likeliest to be wrong. Most of the Effort goes on them.
	Tests func(*rand.Rand) iter.Seq[string]

	// Plate, if not zero, says that a wait for answers costs more than this many queries.
	// Tests are then asked so many at a time, and none is repeated on its own.
	Plate int

	// Admit, if not nil, vets each query before it is sent.
	Admit func(query string) error

	// Stored, if not nil, reports whether bytes from a journal encode a query.
	Stored func(query string) bool

	// Vet, if not nil, opens every run and check. It asks queries whose answers
	// are known beforehand.
	Vet func(ask func(query string) A) error

	// CheckAnswer, if not nil, says why an answer is out of range.
	CheckAnswer func(A) error

	// Marshal and Unmarshal give an answer's bytes in a journal. They are needed
	// unless an answer is a bool, an int or a float64.
	Marshal   func(A) string
	Unmarshal func(string) (a A, ok bool)

	// AnswerBytes is what an answer points to, such as the bytes of a string.
	AnswerBytes int64

	// Tally, if not nil, replaces the majority of whole answers, for those that are
	// voted on part by part. It returns the leading answer, and how many more ballots
	// it needs at the least to be sure of a majority of votes. Ballots may be empty.
	Tally func(ballots []A, votes int) (leader A, lacking int)

	// Distance is set for real-valued answers only. Each is within Noise of the
	// truth, and a model agrees with the truth if it is within Tolerance.
	Distance         func(a, b A) float64
	Noise, Tolerance float64
}

// Agrees reports whether a prediction may be right, given the oracle's answer.
func (d *Domain[A]) Agrees(predicted, answer A) bool {
	return predicted == answer || d.Distance != nil && d.Distance(predicted, answer) <= d.Tolerance+d.Noise
}

// roundoff lets a real-valued oracle sum in a different order each time.
const roundoff = 1e-9

// steady reports whether two answers may both be true of one query.
func (d *Domain[A]) steady(a, b A) bool {
	return a == b || d.Distance != nil && d.Distance(a, b) <= 2*d.Noise+roundoff
}

// A Config describes one run. The caller has validated it and filled in the
// defaults; the public Settings document the fields that they share.
type Config[A comparable] struct {
	Domain Domain[A]

	// Query is nil if only a teacher is available. Batch is optional.
	Query func(ctx context.Context, query string) (A, error)
	Batch func(ctx context.Context, queries []string, answers []A) (int, error)

	MaxQueries, MaxMemory     int64
	MaxWork                   float64
	Effort                    int64 // zero for none
	MaxRounds                 int
	Workers, BatchSize, Votes int
	Checks                    int
	Epsilon, Delta            float64 // Delta is zero if the caller left it so
	Seed                      uint64
	Journal, Target           string
	Progress                  func(Stats)
	Hints                     []string

	// Tests, if not nil, returns the caller's own tests for a hypothesis of the engine.
	Tests func(h any, rng *rand.Rand) iter.Seq[string]

	// CounterexamplesOnly forbids queries of the session's own to a teacher.
	CounterexamplesOnly bool

	// Cheap says that the oracle costs next to nothing: every domain of up to
	// [MaxEnumeration] queries is enumerated, and neither that nor the tests for
	// Epsilon count toward MaxQueries. Those tests call Domain.Sample and evaluate
	// the model on another goroutine.
	Cheap bool

	// CheckOnly replaces the engine with a test of the oracle.
	CheckOnly bool

	// NoEnumeration makes tests exercise an engine on tiny targets.
	NoEnumeration bool
}

// A Verdict is a teacher's answer.
type Verdict[A comparable] struct {
	Found  bool
	Query  string
	Answer A
	Proved bool
}

// Stats mirror the public type.
type Stats struct {
	Queries int64
	Tests   int64
	Reused  int64
	Rounds  int
	Batches int64
	Elapsed time.Duration
}

// A Guarantee mirrors the public type.
type Guarantee string

// The guarantees.
const (
	Proved    Guarantee = "proved"
	Promised  Guarantee = "promised"
	Probable  Guarantee = "probable"
	Unrefuted Guarantee = "unrefuted"
	Partial   Guarantee = "partial"
)

// An Outcome says what is known about the model of a run.
type Outcome struct {
	Guarantee      Guarantee
	Epsilon, Delta float64
	ErrorBound     float64
	Stats          Stats
}

// A QueryError ties a failure to an encoded query.
type QueryError struct {
	Query   string
	Answers []any
	Err     error
}

func (e *QueryError) Error() string { return fmt.Sprintf("query %q: %v", e.Query, e.Err) }
func (e *QueryError) Unwrap() error { return e.Err }

func queryError[A any](query string, err error, answers ...A) error {
	e := &QueryError{Query: query, Err: err}
	for _, a := range answers {
		e.Answers = append(e.Answers, a)
	}
	return e
}
