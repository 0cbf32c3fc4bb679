package querylearn

import (
	"cmp"
	"math"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/session"
)

// Settings control a run. The zero value is ready to use.
type Settings struct {
	MaxQueries int64 // new queries sent in one run, votes included; 0 means ten million, negative no limit
	MaxRounds  int   // hypotheses tested; 0 means no limit
	MaxMemory  int64 // bytes of tables and cached answers; 0 means 1 GiB

	// MaxWork is the computing allowed, as a multiple of the default of about half a
	// minute. It is counted in steps, not by the clock. Zero means 1, or more in
	// proportion as MaxQueries or MaxMemory is above its default.
	MaxWork float64

	// Effort is the number of calls spent trying to refute the last model of a run
	// on bits or words, if it would end [Unrefuted] or [Probable]. A domain no larger is
	// tried whole, and [Proved]. It also scales the tests of a circuit with no FanIn.
	// Zero means 2^17. Make it negative for a costly oracle: the model then gets only
	// its learner's own, shorter tests. A smaller MaxQueries shortens these tests and
	// does not fail the run.
	Effort int64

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
	// another Target, or for another domain, is refused with [ErrInvalid]. If
	// Target is empty, a resumed run asks again the answers that its guarantee
	// rests on, as far as Effort allows, or else claims only [Unrefuted].
	Target string

	// Progress, if not nil, is called on the goroutine that called Learn,
	// after each round and about once a second.
	Progress func(Stats)
}

const (
	defaultQueries = 10_000_000
	defaultMemory  = 1 << 30
	defaultEffort  = 1 << 17
	maxVotes       = 9999
)

func (s Settings) validate() error {
	switch {
	case s.MaxRounds < 0:
		return negative("MaxRounds", s.MaxRounds)
	case s.MaxMemory < 0:
		return negative("MaxMemory", s.MaxMemory)
	case !(s.MaxWork >= 0):
		return fault.Invalid("MaxWork is %v; it must not be negative", s.MaxWork)
	case s.Workers < 0:
		return negative("Workers", s.Workers)
	case s.BatchSize < 0:
		return negative("BatchSize", s.BatchSize)
	case s.Votes < 0, s.Votes > 0 && s.Votes%2 == 0:
		return fault.Invalid("Votes is %d; it must be odd and positive", s.Votes)
	case s.Votes > maxVotes:
		return fault.Limit("Votes is %d; it may be at most %d", s.Votes, maxVotes)
	case !(s.Epsilon >= 0 && s.Epsilon < 1):
		return fault.Invalid("Epsilon is %v; it must be at least 0 and below 1", s.Epsilon)
	case !(s.Delta >= 0 && s.Delta < 1):
		return fault.Invalid("Delta is %v; it must be at least 0 and below 1", s.Delta)
	}
	return nil
}

func negative[T int | int64](field string, value T) error {
	return fault.Invalid("%s is %d; it must not be negative", field, value)
}

func (s Settings) checks() int { return max(cmp.Or(s.Checks, 64), 0) }

// config applies the defaults that [Settings] documents.
func (l *Learner[Q, A, H]) config(d session.Domain[A]) session.Config[A] {
	cfg := session.Config[A]{
		Domain:        d,
		MaxQueries:    cmp.Or(l.MaxQueries, defaultQueries),
		MaxRounds:     cmp.Or(l.MaxRounds, math.MaxInt),
		MaxMemory:     cmp.Or(l.MaxMemory, defaultMemory),
		Effort:        max(cmp.Or(l.Effort, defaultEffort), 0),
		Workers:       cmp.Or(l.Workers, 1),
		BatchSize:     cmp.Or(l.BatchSize, 256),
		Votes:         cmp.Or(l.Votes, 1),
		Checks:        l.checks(),
		Epsilon:       l.Epsilon,
		Delta:         l.Delta,
		Seed:          l.Seed,
		Journal:       l.Journal,
		Target:        l.Target,
		Cheap:         l.cheap,
		NoEnumeration: l.noEnumeration,
	}
	if l.MaxQueries < 0 {
		cfg.MaxQueries = math.MaxInt64
	}
	cfg.MaxWork = cmp.Or(l.MaxWork, max(1, float64(cfg.MaxQueries)/defaultQueries, float64(cfg.MaxMemory)/defaultMemory))
	if progress := l.Progress; progress != nil {
		cfg.Progress = func(s session.Stats) { progress(Stats(s)) }
	}
	return cfg
}
