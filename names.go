package querylearn

import (
	"cmp"
	"strconv"

	"github.com/querylearn/querylearn/internal/base/fault"
)

// A namer gives the name of each variable or wire.
type namer func(i int) string

// first returns the first count names.
func (name namer) first(count int) []string {
	names := make([]string, count)
	for i := range names {
		names[i] = name(i)
	}
	return names
}

// numbered names things by a prefix and their number, such as "x3".
func numbered(prefix string) namer {
	return func(i int) string { return prefix + strconv.Itoa(i) }
}

// newNamer checks a caller's optional names for count things.
func newNamer(prefix string, count int, names []string) (namer, error) {
	if len(names) == 0 {
		return numbered(prefix), nil
	}
	if len(names) != count {
		return nil, fault.Invalid("%d names given for %d variables or wires", len(names), count)
	}
	return func(i int) string { return cmp.Or(names[i], numbered(prefix)(i)) }, nil
}
