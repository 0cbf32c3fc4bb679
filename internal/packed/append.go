package packed

import "slices"

// Append is the built-in append for a slice that may grow to millions of
// elements. It doubles the capacity where that would add a quarter, which copies
// and allocates less than half as much.
func Append[T any](s []T, elements ...T) []T {
	if cap(s)-len(s) < len(elements) {
		s = slices.Grow(s, max(len(s), len(elements)))
	}
	return append(s, elements...)
}
