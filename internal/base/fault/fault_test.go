package fault

import (
	"errors"
	"testing"
)

func TestNestedErrorsNameTheLibraryOnce(t *testing.T) {
	err := Wrap(ErrCounterexample, "line %d: %w", 3, Unsupported("%w", Limit("too long")))
	const want = "querylearn: not a counterexample: line 3: unsupported operation: limit reached: too long"
	if err.Error() != want {
		t.Errorf("got %q, want %q", err, want)
	}
	for _, sentinel := range []error{ErrCounterexample, errors.ErrUnsupported, ErrLimit} {
		if !errors.Is(err, sentinel) {
			t.Errorf("the error is not %v", sentinel)
		}
	}
}
