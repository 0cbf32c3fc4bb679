package packed

import "strings"

// An Arena cuts short immutable strings from shared blocks, so that making a
// query does not allocate. The zero Arena is ready to use. It must not be
// copied or used concurrently.
type Arena struct {
	block   strings.Builder
	scratch []byte
}

// A caller who keeps one query keeps its block, so blocks stay small.
const maxBlock = 8 << 10

// Cut returns a copy of b.
func (a *Arena) Cut(b []byte) string {
	start := a.reserve(len(b))
	a.block.Write(b)
	return a.block.String()[start:]
}

// Clone returns a copy of s that does not keep the block of s alive.
func (a *Arena) Clone(s string) string {
	start := a.reserve(len(s))
	a.block.WriteString(s)
	return a.block.String()[start:]
}

// reserve makes room for size bytes and returns where they will start.
func (a *Arena) reserve(size int) int {
	if a.block.Cap()-a.block.Len() < size {
		next := min(2*a.block.Cap(), maxBlock)
		if size > maxBlock/8 {
			next = 0 // a shared block would waste much of its tail
		}
		a.block.Reset()
		a.block.Grow(max(size, next))
	}
	return a.block.Len()
}
