// Package fault holds the sentinel errors that the engines and the public
// package share.
package fault

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// The public package documents each of these.
var (
	ErrInvalid        = errors.New(prefix + "invalid argument or data")
	ErrLimit          = errors.New(prefix + "limit reached")
	ErrInconsistent   = errors.New(prefix + "oracle contradicted itself")
	ErrCounterexample = errors.New(prefix + "not a counterexample")
	ErrConstant       = errors.New(prefix + "every answer was the same; give a hint")
	ErrPromise        = errors.New(prefix + "target is outside the class")
)

// Invalid returns [ErrInvalid] with a cause.
func Invalid(format string, args ...any) error { return Wrap(ErrInvalid, format, args...) }

// Limit returns [ErrLimit] with a cause.
func Limit(format string, args ...any) error { return Wrap(ErrLimit, format, args...) }

// Promise returns [ErrPromise] with a cause.
func Promise(format string, args ...any) error { return Wrap(ErrPromise, format, args...) }

// Unsupported returns [errors.ErrUnsupported] with a cause.
func Unsupported(format string, args ...any) error {
	return Errorf("%w", Wrap(errors.ErrUnsupported, format, args...))
}

// Wrap returns err followed by a formatted cause.
func Wrap(err error, format string, args ...any) error {
	return fmt.Errorf("%w: %w", err, cause(format, args...))
}

const prefix = "querylearn: "

// Errorf is [fmt.Errorf] for a message that starts with the library's name.
func Errorf(format string, args ...any) error { return cause(prefix+format, args...) }

// cause is [fmt.Errorf] for the middle of a message, where the errors among the
// arguments do not repeat the library's name.
func cause(format string, args ...any) error {
	args = slices.Clone(args)
	for i, arg := range args {
		if err, ok := arg.(error); ok {
			args[i] = unprefixed{err}
		}
	}
	return fmt.Errorf(format, args...)
}

type unprefixed struct{ error }

func (e unprefixed) Error() string { return strings.TrimPrefix(e.error.Error(), prefix) }
func (e unprefixed) Unwrap() error { return e.error }
