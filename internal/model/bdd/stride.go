package bdd

import (
	"math"
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
)

// Evaluator returns a function that equals d.Eval. Unless the diagram is very
// large it is many times faster, after some preparation.
func (d *Diagram) Evaluator() func(packed.Bits) bool {
	if d.Root.IsLeaf() || len(d.Order) > maxLevels {
		return d.Eval
	}
	s := new(strider)
	if (s.fillJumps(d, 8, maxWideJumps) || s.fillJumps(d, 4, maxJumps)) && s.fillBands(d.Order) {
		return s.eval
	}
	return d.Eval
}

const (
	maxWideJumps = 1 << 17 // long strides pay only while they stay in the processor's cache
	maxJumps     = 1 << 20 // a cursor can reach no more
	maxLevels    = 1 << 15
	maxSources   = 1 << 12 // 8 MB
)

// A strider evaluates a diagram by tables. It gathers the bits of a band of 64
// levels into a word, and passes several of those levels in each step.
type strider struct {
	bands [][]source
	mask  uint64 // of the bits of one step
	root  cursor
	jumps []cursor // a row for each node at which a step can start, indexed by those bits
}

// A source is a byte of the input, and the levels of a band that each of its
// values makes true.
type source struct {
	word, shift int32
	levels      *[256]uint64
}

// A cursor holds where a row of jumps starts, and the first level of its step.
type cursor uint32

const (
	rowUnit   = 16 // divides the length of every row
	leafLevel = math.MaxUint16
)

func newCursor(row, level int) cursor { return cursor(row/rowUnit<<16 | level) }
func leafCursor(r Ref) cursor         { return newCursor(int(r)*rowUnit, leafLevel) }
func (c cursor) row() int             { return int(c>>16) * rowUnit }
func (c cursor) level() int           { return int(uint16(c)) }

// fillJumps reports false if there would be more than limit.
func (s *strider) fillJumps(d *Diagram, stride, limit int) bool {
	firstLevel := func(r Ref) int { return int(d.Nodes[r].Level) / stride * stride }
	var starts []Ref
	cursors := make([]cursor, len(d.Nodes))
	cursors[False], cursors[True] = leafCursor(False), leafCursor(True)
	begun := make([]bool, len(d.Nodes))
	begin := func(r Ref) {
		if !r.IsLeaf() && !begun[r] {
			cursors[r], begun[r], starts = newCursor(len(starts)<<stride, firstLevel(r)), true, append(starts, r)
		}
	}
	begin(d.Root)
	for r := True + 1; int(r) < len(d.Nodes); r++ {
		for _, child := range d.Nodes[r].Child {
			if firstLevel(child) != firstLevel(r) {
				begin(child)
			}
		}
		if len(starts)<<stride > limit {
			return false
		}
	}

	s.mask, s.root, s.jumps = 1<<stride-1, cursors[d.Root], make([]cursor, len(starts)<<stride)
	for i, r := range starts {
		// Each level doubles the row, which holds nodes until the last.
		row, first := s.jumps[i<<stride:][:1<<stride], firstLevel(r)
		row[0] = cursor(r)
		for k := range stride {
			for bits, at := range row[:1<<k] {
				next := [2]Ref{Ref(at), Ref(at)}
				if node := d.Nodes[at]; int(node.Level) == first+k {
					next = node.Child
				}
				row[bits], row[bits+1<<k] = cursor(next[0]), cursor(next[1])
			}
		}
		for bits, at := range row {
			row[bits] = cursors[at]
		}
	}
	return true
}

// fillBands reports false if the order is too scattered.
func (s *strider) fillBands(order []int) bool {
	sources := 0
	for band := range slices.Chunk(order, 64) {
		var list []source
		for _, variable := range slices.Sorted(slices.Values(band)) {
			word, shift := int32(variable/64), int32(variable%64&^7)
			if last := len(list) - 1; last < 0 || list[last].word != word || list[last].shift != shift {
				if sources++; sources > maxSources {
					return false
				}
				list = append(list, source{word, shift, new([256]uint64)})
			}
			levels, level := list[len(list)-1].levels, slices.Index(band, variable)
			for value := range levels {
				levels[value] |= uint64(value>>(variable%8)&1) << level
			}
		}
		s.bands = append(s.bands, list)
	}
	return true
}

func (s *strider) eval(x packed.Bits) bool {
	at, jumps, mask := s.root, s.jumps, s.mask
	loaded, word := int32(-1), uint64(0)
	for at.level() != leafLevel {
		var levels uint64
		for _, src := range s.bands[at.level()/64] {
			if src.word != loaded {
				loaded, word = src.word, x.Word(int(src.word))
			}
			levels |= src.levels[byte(word>>(src.shift&63))]
		}
		for last := at.level() | 63; at.level() <= last; {
			at = jumps[at.row()+int(levels>>(at&63)&mask)]
		}
	}
	return at == leafCursor(True)
}
