package session

// This file tells an engine how much effort the caller wants, and holds it to that.

import (
	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/base/intern"
)

// A budgetError is a limit that the caller set, so no query may follow it.
type budgetError struct{ error }

func (e budgetError) Unwrap() error { return e.error }

func (l *line[A]) exhaust(format string, args ...any) {
	l.Fail(budgetError{fault.Limit(format, args...)})
}

// Epsilon returns the error rate that the caller accepts, or zero.
func (l *line[A]) Epsilon() float64 { return l.cfg.Epsilon }

// Checks returns the number of extra queries that the caller allows for testing
// a promise. An engine scales its own such tests by it.
func (l *line[A]) Checks() int { return l.cfg.Checks }

// Affords reports whether an optional check of the given number of queries takes
// at most half of MaxQueries. An engine settles for a weaker guarantee rather
// than start a dearer one and end in an error.
func (l *line[A]) Affords(queries float64) bool {
	return 2*queries*float64(l.cfg.Votes) <= float64(l.cfg.MaxQueries)
}

// Spare returns how many more queries MaxQueries allows, with all their votes. It counts
// replayed answers too, so that a resumed run plans as the first did.
func (l *line[A]) Spare() int64 {
	return max(l.cfg.MaxQueries-max(l.fetched, l.charged), 0) / int64(l.cfg.Votes)
}

// unspent is Spare without the replayed answers.
func (l *line[A]) unspent() int64 { return (l.cfg.MaxQueries - l.charged) / int64(l.cfg.Votes) }

// DefaultWork is the computing that a run may do when MaxWork is 1, in the units of
// [Session.Spend]. It is about half a minute.
const DefaultWork = 1 << 35

// Spend charges computing to the run's one budget, and polls. Work is an estimate
// in nanoseconds, from a count that does not depend on the machine, so that a
// resumed run stops where the first did. If the budget is spent the run ends, and
// the advice says what the caller might do besides raising MaxWork.
func (l *line[A]) Spend(work int64, advice string) {
	l.work += work
	if float64(l.work) > DefaultWork*l.cfg.MaxWork {
		l.Fail(fault.Limit("the computing that MaxWork allows is spent; raise it, or %s", advice))
	}
	l.Poll()
}

// Work returns the computing charged so far.
func (l *line[A]) Work() int64 { return l.work }

// MaxWork returns the computing allowed, as a multiple of [DefaultWork]. An engine
// scales its limits on the size of a hypothesis by it.
func (l *line[A]) MaxWork() float64 { return l.cfg.MaxWork }

// Effort returns the calls that the caller wants spent on refuting the last
// hypothesis. It is zero if the oracle is costly.
func (l *line[A]) Effort() int64 { return l.cfg.Effort }

// Hold declares that the engine's tables are about to take the given number of
// bytes in all, and ends the run if that breaks the memory limit.
func (s *Session[Q, A]) Hold(bytes int64) {
	s.held = bytes
	s.checkMemory()
}

// answerBytes is what a cached answer takes at most.
func (d *Domain[A]) answerBytes() int64 { return 8 + d.AnswerBytes }

// Memory returns the bytes that the cache and the engine's tables take.
func (s *Session[Q, A]) Memory() int64 {
	return s.queries.Bytes() + s.cfg.Domain.answerBytes()*int64(len(s.answers)) + s.held
}

func (s *Session[Q, A]) freeMemory() int64 { return s.cfg.MaxMemory - s.Memory() }

func (s *Session[Q, A]) checkMemory() {
	if s.freeMemory() < 0 {
		s.exhaust("tables and cached answers need more than %d bytes; raise MaxMemory, or choose a learner that suits the target",
			s.cfg.MaxMemory)
	}
	if s.queries.Len() > intern.MaxLen-maxPiece {
		s.exhaust("the cache holds at most %d answers", intern.MaxLen)
	}
}
