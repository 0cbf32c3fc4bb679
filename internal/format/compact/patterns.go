package compact

import (
	"math/rand/v2"
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/logic"
)

// patterns are inputs to simulate on: random ones, and then the counterexamples to
// changes that the earlier ones failed to refute.
type patterns struct {
	inputs []packed.Vector // the values of each input
	count  int
}

func newPatterns(inputs int, rng *rand.Rand) *patterns {
	p := &patterns{inputs: make([]packed.Vector, inputs), count: 64 * randomWords}
	for i := range p.inputs {
		for w := range randomWords {
			// Some words are mostly zeros or mostly ones, to reach long conjunctions.
			x, y := rng.Uint64(), rng.Uint64()
			p.inputs[i] = append(p.inputs[i], [4]uint64{x, x, x & y, x | y}[w%4])
		}
	}
	return p
}

func (p *patterns) add(x packed.Vector) {
	for i := range p.inputs {
		if p.count%64 == 0 {
			p.inputs[i] = append(p.inputs[i], 0)
		}
		p.inputs[i].Set(p.count, x.At(i))
	}
	p.count++
}

// A simulation gives the values of a growing graph of ANDs on growing patterns. It
// evaluates only what is asked for.
type simulation struct {
	patterns *patterns
	g        *logic.Graph
	nodes    []simulated
}

type simulated struct {
	values packed.Vector
	count  int // of the patterns that the values are right for
}

// of returns the values of a literal's node, and a word to XOR them with.
func (s *simulation) of(l logic.Lit) (values packed.Vector, flip uint64) {
	if l.Node() >= len(s.nodes) || s.nodes[l.Node()].count != s.patterns.count {
		s.update(l.Node())
	}
	return s.nodes[l.Node()].values, -uint64(l & 1)
}

// same reports whether two literals agree on every pattern.
func (s *simulation) same(a, b logic.Lit) bool {
	x, flipX := s.of(a)
	y, flipY := s.of(b)
	return slices.EqualFunc(x, y, func(v, w uint64) bool { return v^flipX == w^flipY })
}

func (s *simulation) update(node int) {
	s.nodes = append(s.nodes, make([]simulated, s.g.Nodes()-len(s.nodes))...)
	values := s.nodes[node].values
	switch gate, isGate := s.g.Gate(node); {
	case node == 0:
		values = packed.NewVector(s.patterns.count)
	case !isGate:
		values = s.patterns.inputs[node-1]
	default:
		x, flipX := s.of(gate.A)
		y, flipY := s.of(gate.B)
		values = append(values, make([]uint64, len(x)-len(values))...)
		for w := s.nodes[node].count / 64; w < len(x); w++ {
			values[w] = (x[w] ^ flipX) & (y[w] ^ flipY)
		}
	}
	s.nodes[node] = simulated{values, s.patterns.count}
}
