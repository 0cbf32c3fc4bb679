// Package grow extends slices that may reach millions of elements. It doubles
// their capacity where append would add a quarter, which copies and allocates
// less than half as much.
package grow

import "slices"

// By returns s with room for n more elements.
func By[T any](s []T, n int) []T {
	if cap(s)-len(s) < n {
		return slices.Grow(s, max(len(s), n))
	}
	return s
}

// Append adds one element to s.
func Append[T any](s []T, element T) []T { return append(By(s, 1), element) }
