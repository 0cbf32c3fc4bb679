package circuit

import (
	"math/bits"
	"slices"

	"github.com/querylearn/querylearn/internal/base/fault"
)

// Depths returns the number of edges on a longest path from each wire to the
// output. It is zero for a wire with no such path.
func (n *Network[V]) Depths() []int {
	depths := make([]int, n.Wires())
	for _, wire := range slices.Backward(n.Cone()) {
		for _, input := range n.Inputs(wire) {
			depths[input] = max(depths[input], depths[wire]+1)
		}
	}
	return depths
}

// Depth returns the number of edges on a longest path to the output.
func (n *Network[V]) Depth() int { return slices.Max(n.Depths()) }

// Edges returns, for each wire, the distinct wires that it reads, in increasing
// order.
func (n *Network[V]) Edges() [][]int {
	edges := make([][]int, n.Wires())
	for wire := range edges {
		edges[wire] = slices.Compact(slices.Sorted(slices.Values(n.Inputs(wire))))
	}
	return edges
}

// forks calls visit for each group of up to 64 wires that are read more than
// once, since only those can start a shortcut. Bit i of self[w] says that w is
// wire i of the group, and of above[w] that wire i is an ancestor of w. Only a
// suffix of the wires, which are in order, can have either.
func (n *Network[V]) forks(wires []int, visit func(suffix []int, self, above []uint64)) {
	readers := make([]int, n.Wires())
	for _, wire := range wires {
		for _, input := range n.Inputs(wire) {
			readers[input]++
		}
	}
	self, above := make([]uint64, n.Wires()), make([]uint64, n.Wires())
	for len(wires) > 0 {
		end, count := 0, 0
		for ; end < len(wires) && count < 64; end++ {
			if readers[wires[end]] > 1 {
				self[wires[end]] = 1 << count
				count++
			}
		}
		for _, wire := range wires {
			var set uint64
			for _, input := range n.Inputs(wire) {
				set |= self[input] | above[input]
			}
			above[wire] = set
		}
		visit(wires, self, above)
		for _, wire := range wires[:end] {
			self[wire], above[wire] = 0, 0
		}
		wires = wires[end:]
	}
}

// ShortcutWidth returns the most wires that are both an ancestor of one wire and
// an input of a descendant of it, within the output's cone.
func (n *Network[V]) ShortcutWidth() int {
	width := make([]int, n.Wires())
	readBelow := make([]uint64, n.Wires())
	n.forks(n.Cone(), func(suffix []int, self, above []uint64) {
		for _, wire := range slices.Backward(suffix) {
			set := readBelow[wire]
			readBelow[wire] = 0
			width[wire] += bits.OnesCount64(set & above[wire])
			for _, input := range n.Inputs(wire) {
				set |= self[input]
			}
			for _, input := range n.Inputs(wire) {
				readBelow[input] |= set
			}
		}
	})
	return slices.Max(width)
}

// CheckShape holds edges that a target is known to have against the bounds of a
// Topology. A bound of zero promises nothing.
func (n *Network[V]) CheckShape(depth, shortcuts int, reduced bool) error {
	if found := n.Depth(); depth > 0 && found > depth {
		return fault.Promise("the circuit has a path of length %d; raise Depth from %d", found, depth)
	}
	if !reduced && shortcuts == 0 {
		return nil
	}
	switch width := n.ShortcutWidth(); {
	case reduced && width > 0:
		return fault.Promise("the circuit has shortcuts; clear Reduced")
	case width > shortcuts:
		return fault.Promise("the circuit has shortcut width %d; raise Shortcuts from %d", width, shortcuts)
	}
	return nil
}

// ReducedEdges is [Network.Edges] without the shortcuts, which are the edges that
// a longer path duplicates.
func (n *Network[V]) ReducedEdges() [][]int {
	edges := n.Edges()
	n.forks(n.order, func(suffix []int, self, above []uint64) {
		for _, wire := range suffix {
			var far uint64
			for _, input := range n.Inputs(wire) {
				far |= above[input]
			}
			if far != 0 {
				edges[wire] = slices.DeleteFunc(edges[wire], func(input int) bool { return self[input]&far != 0 })
			}
		}
	})
	return edges
}
