package search

// A Bisection narrows down where a condition stops holding along a chain of
// queries, such as the hybrids between two inputs. The condition holds at Low and
// fails at High. It need not be monotone: the search ends at some step across
// which it changes.
//
// An engine that runs many searches in lock step, or that has a better place to
// cut than the middle, drives a Bisection itself. Others call [Bisect].
type Bisection struct{ Low, High int }

// Done reports whether Low and High are neighbours.
func (b Bisection) Done() bool { return b.High-b.Low <= 1 }

// Middle returns the place whose answer halves the search.
func (b Bisection) Middle() int { return b.Low + (b.High-b.Low)/2 }

// Narrow records whether the condition holds at a place between Low and High.
func (b *Bisection) Narrow(at int, holds bool) {
	if holds {
		b.Low = at
	} else {
		b.High = at
	}
}

// Run finishes the search and returns Low. Cut chooses each place to try, strictly
// between Low and High.
func (b Bisection) Run(cut func(Bisection) int, holds func(at int) bool) int {
	for !b.Done() {
		at := cut(b)
		b.Narrow(at, holds(at))
	}
	return b.Low
}

// Bisect takes a condition that holds at low and fails at high, and returns a place
// where it holds while it fails at the next.
func Bisect(low, high int, holds func(at int) bool) int {
	return Bisection{low, high}.Run(Bisection.Middle, holds)
}
