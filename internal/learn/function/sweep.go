package function

import (
	"iter"
	"math/rand/v2"
	"slices"

	"github.com/querylearn/querylearn/internal/algebra/gf"
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/bdd"
)

// A sweep is a systematic series of tests, in two passes over the edges.
//
// The first tells each edge's target from other states of its cut, and otherwise
// stays as near to a background as it can. A rare case is usually a long path of
// the automaton joined to a run of equal bits, which random tests are unlikely to
// put together. The second takes each edge on the way to a corner.
type sweep struct {
	*graph
	rng         *rand.Rand
	backgrounds []*background
}

// In the first pass an edge's target is told from at most rivalsPerEdge states.
// Two more tests run on to the next state that is not idle, and make each of its
// bits decisive. The last leaves the rest to the background.
const (
	rivalsPerEdge = 3
	testsPerEdge  = rivalsPerEdge + 3
)

// sweep yields the tests of g, which must not change meanwhile. Each overwrites
// the last.
func (t *tester) sweep(g *graph) iter.Seq[packed.Vector] {
	return func(yield func(packed.Vector) bool) {
		s, x := &sweep{graph: g, rng: t.rng}, packed.NewVector(t.vars)
		for _, point := range []packed.Vector{x, t.rising} {
			opposite := slices.Clone(point)
			for i, word := range point {
				opposite[i] = ^word
			}
			opposite.Trim(t.vars)
			s.backgrounds = append(s.backgrounds, g.newBackground(slices.Clone(point)), g.newBackground(opposite))
		}
		send := func() bool { return yield(x) }
		if s.tryRivals(x, send) {
			s.tryCorners(x, send)
		}
	}
}

// tryRivals writes each test to x and calls send. It reports false if that did.
func (s *sweep) tryRivals(x packed.Vector, send func() bool) bool {
	for i := range s.scattered(testsPerEdge) {
		e, b := s.pair(i / testsPerEdge)
		if copy(x, b.point); s.tellApart(x, e, i%testsPerEdge) {
			if b.lead(x, e); !send() {
				return false
			}
		}
	}
	return true
}

func (s *sweep) tryCorners(x packed.Vector, send func() bool) {
	s.measure()
	for _, b := range s.backgrounds {
		b.findCorners()
	}
	for i := range s.scattered(1) {
		e, b := s.pair(i)
		copy(x, b.point)
		b.lead(x, e)
		if s.endInCorner(x, s.level(e.source())+1, 0); !send() {
			return
		}
	}
}

// pair returns the i-th combination of an edge and a background.
func (s *sweep) pair(i int) (edge, *background) {
	return firstEdge + edge(i/len(s.backgrounds)), s.backgrounds[i%len(s.backgrounds)]
}

// scattered yields the numbers of some variants of every pair. A random stride
// spreads the first over the whole automaton.
func (s *sweep) scattered(variants int) iter.Seq[int] {
	return func(yield func(int) bool) {
		count := 2 * s.size() * len(s.backgrounds) * variants
		if count == 0 {
			return
		}
		i, stride := s.rng.IntN(count), 0
		for gf.GCD(stride, count) != 1 {
			stride = 1 + s.rng.IntN(count)
		}
		for left := count; left > 0 && yield(i); left-- {
			i = (i + stride) % count
		}
	}
}

// tellApart overwrites the bits of x below e for a test of the first pass. It
// reports false if e has no such variant.
func (s *sweep) tellApart(x packed.Vector, e edge, variant int) bool {
	r := s.target(e)
	switch {
	case variant < rivalsPerEdge:
		rival, ok := s.rival(e, variant)
		if ok {
			s.separate(x, r, rival, s.rng, walkFollow)
		}
		return ok
	case variant == testsPerEdge-1:
		return true
	case s.idle(e.source()):
		return false
	}
	for !r.IsLeaf() && s.idle(r) {
		r = s.nodes[r].Child[0]
	}
	if r.IsLeaf() {
		return false
	}
	x.Set(s.variable(r), variant == rivalsPerEdge)
	s.separate(x, s.nodes[r].Child[0], s.nodes[r].Child[1], s.rng, walkFollow)
	return true
}

// rival returns the i-th state to tell the target of e from. In a narrow cut
// those are all the others.
func (s *sweep) rival(e edge, i int) (bdd.Ref, bool) {
	target := s.target(e)
	states := s.cuts[s.level(target)].states
	switch {
	case len(states) > rivalsPerEdge+1 && i == 0 && !s.idle(e.source()):
		return s.target(e ^ 1), true
	case len(states) > rivalsPerEdge+1:
		return states[s.rng.IntN(len(states))], true
	case i+1 >= len(states):
		return target, i == 0
	case states[i] == target:
		return states[len(states)-1], true
	}
	return states[i], true
}
