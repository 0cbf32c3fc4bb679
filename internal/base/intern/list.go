package intern

import "strings"

// A list holds copies of strings, end to end in blocks. Growing it copies
// nothing.
type list struct {
	count  int
	bytes  int64
	spans  []*[chunkSize]span
	blocks []string
	open   strings.Builder // the block that short strings go into
	opened int             // its place in blocks
}

// A span is a part of a block, or all of it if the end is wholeBlock.
type span struct {
	block      uint32
	start, end uint16
}

const (
	chunkSize  = 512
	firstBlock = 256
	maxBlock   = 32 << 10
	maxShort   = maxBlock / 16 // a longer string would waste much of a block's tail
	wholeBlock = 1<<16 - 1
)

func (l *list) at(i int) string {
	s := l.spans[uint(i)/chunkSize][uint(i)%chunkSize]
	if s.end == wholeBlock {
		return l.blocks[s.block]
	}
	return l.blocks[s.block][s.start:s.end]
}

func (l *list) append(s string) {
	if l.count%chunkSize == 0 {
		l.spans = append(l.spans, new([chunkSize]span))
	}
	l.spans[len(l.spans)-1][uint(l.count)%chunkSize] = l.store(s)
	l.count++
	l.bytes += int64(len(s)) + 8
}

func (l *list) store(s string) span {
	if len(s) > maxShort {
		l.blocks = append(l.blocks, strings.Clone(s))
		return span{block: uint32(len(l.blocks) - 1), end: wholeBlock}
	}
	if l.open.Len()+len(s) >= l.open.Cap() {
		size := min(max(2*l.open.Cap(), firstBlock, 2*len(s)), maxBlock)
		l.open.Reset()
		l.open.Grow(size)
		l.opened, l.blocks = len(l.blocks), append(l.blocks, "")
	}
	start := l.open.Len()
	l.open.WriteString(s)
	l.blocks[l.opened] = l.open.String()
	return span{uint32(l.opened), uint16(start), uint16(l.open.Len())}
}
