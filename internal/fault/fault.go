// Package fault holds the sentinel errors that the engines and the public
// package share.
package fault

import (
	"errors"
	"fmt"
)

// The public package documents each of these.
var (
	ErrInvalid        = errors.New("querylearn: invalid argument or data")
	ErrLimit          = errors.New("querylearn: limit reached")
	ErrInconsistent   = errors.New("querylearn: oracle contradicted itself")
	ErrCounterexample = errors.New("querylearn: not a counterexample")
	ErrConstant       = errors.New("querylearn: every answer was the same; give a hint")
	ErrPromise        = errors.New("querylearn: target is outside the class")
)

// Invalid returns [ErrInvalid] with a cause.
func Invalid(format string, args ...any) error { return Wrap(ErrInvalid, format, args...) }

// Limit returns [ErrLimit] with a cause.
func Limit(format string, args ...any) error { return Wrap(ErrLimit, format, args...) }

// Promise returns [ErrPromise] with a cause.
func Promise(format string, args ...any) error { return Wrap(ErrPromise, format, args...) }

// Unsupported returns [errors.ErrUnsupported] with a cause.
func Unsupported(format string, args ...any) error {
	return fmt.Errorf("querylearn: %w", Wrap(errors.ErrUnsupported, format, args...))
}

// Wrap returns the sentinel followed by a formatted cause.
func Wrap(sentinel error, format string, args ...any) error {
	return fmt.Errorf("%w: %w", sentinel, fmt.Errorf(format, args...))
}
