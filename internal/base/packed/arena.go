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
	if a.block.Cap()-a.block.Len() < len(b) {
		next := min(2*a.block.Cap(), maxBlock)
		if len(b) > maxBlock/8 {
			next = 0 // a shared block would waste much of its tail
		}
		a.block.Reset()
		a.block.Grow(max(len(b), next))
	}
	start := a.block.Len()
	a.block.Write(b)
	return a.block.String()[start:]
}
