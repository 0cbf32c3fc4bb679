package session

// This file tells an engine how much effort the caller wants.

import "github.com/querylearn/querylearn/internal/fault"

// workPerByte turns the memory limit into a limit on arithmetic. The default
// then allows about half a minute.
const workPerByte = 32

// LimitWork declares an engine's arithmetic so far, estimated in nanoseconds by
// a count that does not depend on the machine. Elimination takes time that grows
// faster than its tables, so it ends the run once the work is out of proportion
// to the memory limit. The advice says what else the caller might change.
func (l *line[A]) LimitWork(work int64, advice string) {
	if work/workPerByte > l.cfg.MaxMemory {
		l.Fail(fault.Limit("the linear algebra has outgrown the work that a MaxMemory of %d bytes allows; raise it, or %s", l.cfg.MaxMemory, advice))
	}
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
