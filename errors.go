package querylearn

import (
	"fmt"

	"github.com/querylearn/querylearn/internal/base/fault"
)

// Errors to test for with [errors.Is]. A strategy that the oracle cannot
// serve, or a monoid with no known strategy, gives [errors.ErrUnsupported].
var (
	// ErrInvalid: an argument, a file or an answer is malformed.
	ErrInvalid = fault.ErrInvalid

	// ErrLimit: a run or an input outgrew a limit. The message says which.
	ErrLimit = fault.ErrLimit

	// ErrInconsistent: the oracle gave two answers to one query.
	ErrInconsistent = fault.ErrInconsistent

	// ErrCounterexample: a teacher's counterexample is false or malformed.
	ErrCounterexample = fault.ErrCounterexample

	// ErrConstant: the run saw only one answer. See [Learner.Hints].
	ErrConstant = fault.ErrConstant

	// ErrPromise: the answers show that the target is not in the learner's class.
	ErrPromise = fault.ErrPromise
)

// A QueryError ties a failure to the query that caused it.
type QueryError struct {
	Query   any
	Answers []any // the answers received, if any
	Err     error // the oracle's own error, or one of this package's
}

func (e *QueryError) Error() string {
	// The precision keeps a query of many thousands of bits out of the message.
	query := fmt.Sprintf("%.200v", fmt.Sprint(e.Query))
	if word, ok := e.Query.(string); ok {
		query = fmt.Sprintf("%.200q", word)
	}
	if len(e.Answers) == 0 {
		return fmt.Sprintf("%v (query %s)", e.Err, query)
	}
	return fmt.Sprintf("%v (query %s, answers %v)", e.Err, query, e.Answers)
}

func (e *QueryError) Unwrap() error { return e.Err }
