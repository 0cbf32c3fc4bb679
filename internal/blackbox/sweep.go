package blackbox

import (
	"math/rand/v2"

	"github.com/querylearn/querylearn/internal/bdd"
	"github.com/querylearn/querylearn/internal/gf"
	"github.com/querylearn/querylearn/internal/packed"
)

// A sweep is a systematic series of tests. For each edge and each of a few
// backgrounds, it takes the edge and then tells its target from other states of
// the cut, and otherwise stays as near to the background as it can. A rare case
// is usually a long path of the automaton joined to a run of equal bits, which
// random tests are unlikely to put together.
type sweep struct {
	*graph
	backgrounds []background
	next, step  int // a position in the series, and the distance to the one after
	left        int
}

type background struct {
	point   packed.Vector
	entries []edge // by state, the last edge of its nearest prefix
}

// An edge's target is told from at most rivalsPerEdge states. Two more tests run
// on to the next state that is not idle, and make each of its bits decisive. The
// last leaves the rest to the background.
const (
	rivalsPerEdge = 3
	testsPerEdge  = rivalsPerEdge + 3
)

// newSweep returns a sweep of g, which must not change while it is in use.
func (t *tester) newSweep(g *graph) *sweep {
	s := &sweep{graph: g}
	for _, point := range []packed.Vector{packed.NewVector(t.vars), t.rising} {
		opposite := make(packed.Vector, len(point))
		for i, word := range point {
			opposite[i] = ^word
		}
		opposite.Trim(t.vars)
		s.backgrounds = append(s.backgrounds, g.nearestPrefixes(append(point[:0:0], point...)), g.nearestPrefixes(opposite))
	}
	// A random stride spreads the first tests over the whole automaton.
	if s.left = s.length(); s.left > 0 {
		for s.next = t.rng.IntN(s.left); gf.GCD(s.step, s.left) != 1; {
			s.step = 1 + t.rng.IntN(s.left)
		}
	}
	return s
}

func (s *sweep) length() int { return 2 * s.size() * len(s.backgrounds) * testsPerEdge }

func (g *graph) nearestPrefixes(point packed.Vector) background {
	entries, distances := make([]edge, len(g.nodes)), make([]int32, len(g.nodes))
	for level, variable := range g.order {
		for _, r := range g.cuts[level].states {
			for bit, to := range g.nodes[r].Child {
				if distance := distances[r] + int32(bit^point.Bit(variable)); entries[to] == noEdge || distance < distances[to] {
					entries[to], distances[to] = edge(2*r)+edge(bit), distance
				}
			}
		}
	}
	return background{point, entries}
}

// make overwrites x with the next test, and reports false if none is left.
func (s *sweep) make(x packed.Vector, rng *rand.Rand) bool {
	for s.left > 0 {
		s.left, s.next = s.left-1, (s.next+s.step)%s.length()
		variant, b := s.next%testsPerEdge, s.backgrounds[s.next/testsPerEdge%len(s.backgrounds)]
		e := edge(4 + s.next/testsPerEdge/len(s.backgrounds))
		copy(x, b.point)
		if variant < rivalsPerEdge {
			rival, ok := s.rival(e, variant, rng)
			if !ok {
				continue
			}
			s.separate(x, s.target(e), rival, rng, walkFollow)
		} else if variant < testsPerEdge-1 {
			r := s.target(e)
			for !s.idle(e.source()) && !r.IsLeaf() && s.idle(r) {
				r = s.nodes[r].Child[0]
			}
			if r.IsLeaf() || s.idle(e.source()) {
				continue
			}
			x.Set(s.variable(r), variant == rivalsPerEdge)
			s.separate(x, s.nodes[r].Child[0], s.nodes[r].Child[1], rng, walkFollow)
		}
		for ; e != noEdge; e = b.entries[e.source()] {
			x.Set(s.variable(e.source()), e.bit() == 1)
		}
		return true
	}
	return false
}

// rival returns the i-th state to tell the target of e from. In a narrow cut
// those are all the others.
func (s *sweep) rival(e edge, i int, rng *rand.Rand) (bdd.Ref, bool) {
	target := s.target(e)
	states := s.cuts[s.level(target)].states
	switch {
	case len(states) > rivalsPerEdge+1 && i == 0 && !s.idle(e.source()):
		return s.target(e ^ 1), true
	case len(states) > rivalsPerEdge+1:
		return states[rng.IntN(len(states))], true
	case i+1 >= len(states):
		return target, i == 0
	case states[i] == target:
		return states[len(states)-1], true
	}
	return states[i], true
}
