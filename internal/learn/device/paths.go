package device

import (
	"math/rand/v2"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/bdd"
)

// paths draws sensitized paths of a reduced diagram that is no constant: those on which
// the input of a chosen node decides the value. An input that the diagram lacks is likely
// to matter where a known one does, however rare that is among random points.
type paths struct {
	*bdd.Diagram
	parents [][]bdd.Ref
}

func newPaths(d *bdd.Diagram) paths {
	parents := make([][]bdd.Ref, len(d.Nodes))
	for r, node := range d.Nodes {
		for _, child := range node.Child {
			parents[child] = append(parents[child], bdd.Ref(r))
		}
	}
	return paths{d, parents}
}

// take makes x follow a path through a random node, so far as the inputs that are already
// fixed allow, and fixes the inputs on it.
func (p paths) take(x, fixed packed.Vector, rng *rand.Rand) {
	set := func(level int32, value bool) {
		if input := p.Order[level]; !fixed.At(input) {
			x.Set(input, value)
			fixed.Flip(input)
		}
	}
	chosen := bdd.Ref(2 + rng.IntN(p.Size()))
	for r := chosen; r != p.Root; {
		parent := p.parents[r][rng.IntN(len(p.parents[r]))]
		set(p.Nodes[parent].Level, p.Nodes[parent].Child[1] == r)
		r = parent
	}
	set(p.Nodes[chosen].Level, rng.IntN(2) == 1)

	// Follow both children down, and keep them apart until they reach the two leaves.
	for pair := p.Nodes[chosen].Child; pair[0] != pair[1] && max(pair[0], pair[1]) > bdd.True; {
		level := min(p.Nodes[pair[0]].Level, p.Nodes[pair[1]].Level)
		bit := x.Bit(p.Order[level])
		if next := p.follow(pair, level, bit); next[0] == next[1] {
			bit = 1 - bit
		}
		set(level, bit == 1)
		pair = p.follow(pair, level, x.Bit(p.Order[level]))
	}
}

// follow returns where two nodes lead when the input of a level has the given bit.
func (p paths) follow(pair [2]bdd.Ref, level int32, bit int) [2]bdd.Ref {
	for i, r := range pair {
		if p.Nodes[r].Level == level {
			pair[i] = p.Nodes[r].Child[bit]
		}
	}
	return pair
}
