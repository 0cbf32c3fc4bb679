package device

import (
	"math/rand/v2"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/bdd"
)

// paths draws paths of a reduced diagram. It favours the long ones, which a random point
// almost never takes.
type paths struct {
	diagram *bdd.Diagram
	counts  [][2]float64 // of the paths from each node to each leaf, weighted by length
}

// maxPaths keeps the sum of two counts finite.
const maxPaths = 1e300

func newPaths(d *bdd.Diagram) paths {
	counts := make([][2]float64, len(d.Nodes))
	counts[bdd.False][bdd.False], counts[bdd.True][bdd.True] = 1, 1
	for r := 2; r < len(counts); r++ {
		child := d.Nodes[r].Child
		for leaf := range 2 {
			counts[r][leaf] = min((counts[child[0]][leaf]+counts[child[1]][leaf])*float64(lengthBiasPercent)/100, maxPaths)
		}
	}
	return paths{d, counts}
}

// take makes x follow a path to a random leaf, so far as the inputs that are already fixed
// allow, and fixes the inputs on it. A quarter of the paths keep as close to x as
// they can.
func (p paths) take(x, fixed packed.Vector, rng *rand.Rand) {
	leaf, close := rng.IntN(2), rng.IntN(4) == 0
	for r := p.diagram.Root; !r.IsLeaf(); {
		node := p.diagram.Nodes[r]
		input := p.diagram.Order[node.Level]
		stay, leave := p.counts[node.Child[x.Bit(input)]][leaf], p.counts[node.Child[1-x.Bit(input)]][leaf]
		if !fixed.At(input) && (stay == 0 || !close && rng.Float64()*(stay+leave) < leave) {
			x.Flip(input)
		}
		fixed.Set(input, true)
		r = node.Child[x.Bit(input)]
	}
}
