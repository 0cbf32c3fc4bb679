package bdd

import (
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
)

// laneCount is the number of inputs that [Lanes] evaluates at once.
const laneCount = 64

// Lanes evaluates a reduced diagram on many inputs. It visits every node, but
// with an input in each bit of a word, and it neither branches nor waits for a
// load. It is not safe for concurrent use.
type Lanes struct {
	root   Ref
	words  []int // of the input, that hold a variable of the diagram
	gates  []laneGate
	planes []uint64 // for each variable of those words, its value in each lane
	values []uint64 // for each node
}

type laneGate struct {
	plane int32
	child [2]Ref
}

// Lanes returns nil if the diagram is so wide that following one path is faster.
func (d *Diagram) Lanes() *Lanes {
	const maxMeanWidth = 24
	if d.Size() > maxMeanWidth*len(d.Order) {
		return nil
	}
	l := &Lanes{root: d.Root, gates: make([]laneGate, 0, d.Size()), values: make([]uint64, len(d.Nodes))}
	for _, variable := range d.Order {
		l.words = append(l.words, variable/64)
	}
	slices.Sort(l.words)
	l.words = slices.Compact(l.words)
	l.planes, l.values[True] = make([]uint64, 64*len(l.words)), ^uint64(0)
	for _, node := range d.Nodes[2:] {
		variable := d.Order[node.Level]
		word, _ := slices.BinarySearch(l.words, variable/64)
		l.gates = append(l.gates, laneGate{int32(64*word + variable%64), node.Child})
	}
	return l
}

// EvalAll stores the value on each input.
func (l *Lanes) EvalAll(xs []packed.Bits, answers []bool) {
	planes, values := l.planes, l.values
	for group := range slices.Chunk(xs, laneCount) {
		for i, word := range l.words {
			block := (*[64]uint64)(planes[64*i:])
			for lane, x := range group {
				block[lane] = x.Word(word)
			}
			transpose(block)
		}
		for i, g := range l.gates {
			zero := values[g.child[0]]
			values[2+i] = zero ^ (zero^values[g.child[1]])&planes[g.plane]
		}
		for lane := range group {
			answers[lane] = values[l.root]>>lane&1 != 0
		}
		answers = answers[len(group):]
	}
}

// transpose exchanges bit j of word i with bit i of word j.
func transpose(m *[64]uint64) {
	// The arguments are constants, so that each call compiles to fixed shifts.
	swapBlocks(m, 32, 0x00000000ffffffff)
	swapBlocks(m, 16, 0x0000ffff0000ffff)
	swapBlocks(m, 8, 0x00ff00ff00ff00ff)
	swapBlocks(m, 4, 0x0f0f0f0f0f0f0f0f)
	swapBlocks(m, 2, 0x3333333333333333)
	swapBlocks(m, 1, 0x5555555555555555)
}

// swapBlocks exchanges the two blocks of the given size that lie off the diagonal
// of each block of twice that size. The mask has the columns of the left ones.
func swapBlocks(m *[64]uint64, size uint, mask uint64) {
	for i := uint(0); i < 64; i = (i + size + 1) &^ size {
		differ := (m[i]>>size ^ m[(i+size)&63]) & mask
		m[i] ^= differ << size
		m[(i+size)&63] ^= differ
	}
}
