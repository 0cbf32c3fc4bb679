package function

import (
	"math/bits"
	"slices"
	"testing"

	"github.com/querylearn/querylearn/internal/base/packed"
)

// Sifting equality with its operands apart must keep the function and pair their
// bits, and the trees planted afterwards must sort every state into itself.
func TestSiftingAndPlanting(t *testing.T) {
	const n = 4
	d := &ladder{rungs: make([][][2]int32, 2*n)}
	for level := range 2 * n {
		d.order = append(d.order, level)
	}
	var number func(level int, prefix uint) int32
	number = func(level int, prefix uint) int32 {
		if level == 2*n {
			return int32(1 - min(1, bits.OnesCount(prefix>>n^prefix%(1<<n))))
		}
		pair := [2]int32{number(level+1, prefix), number(level+1, prefix|1<<level)}
		if !slices.Contains(d.rungs[level], pair) {
			d.rungs[level] = append(d.rungs[level], pair)
		}
		return int32(slices.Index(d.rungs[level], pair))
	}
	number(0, 0)
	for _, rung := range d.rungs {
		d.cost += widthCost(len(rung))
	}
	d.siftVariables(d.order, 1, 2*n, func() {})

	g := newGraph(2*n, packed.Vector{0b0110_1010}, false)
	if g.load(d); g.width() != 3 || g.ladder().cost != d.cost {
		t.Errorf("order %v has width %d and cost %v, recorded as %v", g.order, g.width(), g.ladder().cost, d.cost)
	}
	for x := range uint64(1 << (2 * n)) {
		if g.eval(packed.Vector{x}) != (x>>n == x%(1<<n)) {
			t.Fatalf("wrong on %08b", x)
		}
	}
	for level, cut := range g.cuts[:2*n] {
		for _, r := range cut.states {
			at := cut.tree
			for !at.isState() {
				f, side := g.forks[at], 0
				if g.eval(g.after(packed.Vector{0}, r, f.suffix)) {
					side = 1
				}
				at = f.side[side]
			}
			if at.state() != r {
				t.Errorf("level %d: state %d is sorted into %d", level, r, at.state())
			}
		}
	}
}
