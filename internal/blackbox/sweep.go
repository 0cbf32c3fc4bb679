package blackbox

import (
	"math/rand/v2"
	"slices"

	"github.com/querylearn/querylearn/internal/bdd"
	"github.com/querylearn/querylearn/internal/gf"
	"github.com/querylearn/querylearn/internal/packed"
)

// A sweep is a systematic series of tests, in two passes over every edge and each
// of a few backgrounds. A rare case is usually a long path of the automaton joined
// to a run of equal bits, which random tests are unlikely to put together.
//
// The first pass tells the edge's target from other states of its cut, and
// otherwise stays as near to the background as it can. The second takes the edge
// on the way to a corner.
type sweep struct {
	*graph
	rng         *rand.Rand
	backgrounds []*background

	cornering  bool // the second pass has begun
	variants   int  // tests for each edge and background
	next, step int  // a position in the pass, and the distance to the one after
	left       int
}

// In the first pass an edge's target is told from at most rivalsPerEdge states.
// Two more tests run on to the next state that is not idle, and make each of its
// bits decisive. The last leaves the rest to the background.
const (
	rivalsPerEdge = 3
	testsPerEdge  = rivalsPerEdge + 3
)

// newSweep returns a sweep of g, which must not change while it is in use.
func (t *tester) newSweep(g *graph) *sweep {
	s := &sweep{graph: g, rng: t.rng}
	for _, point := range []packed.Vector{packed.NewVector(t.vars), t.rising} {
		opposite := make(packed.Vector, len(point))
		for i, word := range point {
			opposite[i] = ^word
		}
		opposite.Trim(t.vars)
		s.backgrounds = append(s.backgrounds, g.newBackground(slices.Clone(point)), g.newBackground(opposite))
	}
	s.beginPass(testsPerEdge)
	return s
}

func (s *sweep) beginPass(variants int) {
	// A random stride spreads the first tests over the whole automaton.
	s.variants, s.step = variants, 0
	if s.left = s.length(); s.left > 0 {
		for s.next = s.rng.IntN(s.left); gf.GCD(s.step, s.left) != 1; {
			s.step = 1 + s.rng.IntN(s.left)
		}
	}
}

func (s *sweep) beginCorners() {
	s.measure()
	for _, b := range s.backgrounds {
		b.findCorners()
	}
	s.cornering = true
	s.beginPass(1)
}

func (s *sweep) length() int { return 2 * s.size() * len(s.backgrounds) * s.variants }

func (s *sweep) done() bool { return s.left == 0 && s.cornering }

// make overwrites x with the next test, and reports false if none is left.
func (s *sweep) make(x packed.Vector) bool {
	for !s.done() {
		if s.left == 0 {
			s.beginCorners()
			continue
		}
		s.left, s.next = s.left-1, (s.next+s.step)%s.length()
		variant, pair := s.next%s.variants, s.next/s.variants
		b, e := s.backgrounds[pair%len(s.backgrounds)], firstEdge+edge(pair/len(s.backgrounds))
		if copy(x, b.point); !s.cornering && !s.tellApart(x, e, variant) {
			continue
		}
		if b.lead(x, e); s.cornering {
			s.endInCorner(x, s.level(e.source())+1, 0)
		}
		return true
	}
	return false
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

// A background is a point, and for each state a prefix that is near to it.
type background struct {
	*graph
	point   packed.Vector
	nearest []route
	corners []route // nil until the second pass
}

// A route is the best prefix found for a state.
type route struct {
	entry edge
	cost  int32 // bits that depart from the background, less the worth of any flips
	plain bool  // before its entry it is the nearest prefix
}

func (r *route) improve(to route) bool {
	better := r.entry == noEdge || to.cost < r.cost
	if better {
		*r = to
	}
	return better
}

func (g *graph) newBackground(point packed.Vector) *background {
	b := &background{graph: g, point: point, nearest: make([]route, len(g.nodes))}
	for e := range g.edgesDown {
		b.nearest[g.target(e)].improve(route{e, b.nearest[e.source()].cost + b.departure(e), true})
	}
	return b
}

func (b *background) departure(e edge) int32 {
	return int32(e.bit() ^ b.point.Bit(b.variable(e.source())))
}

// findCorners finds prefixes in which many flips matter. A later bit may undo
// those flips, so at each edge a prefix may also start afresh from the nearest.
func (b *background) findCorners() {
	b.corners = make([]route, len(b.nodes))
	trails := make([]trail, len(b.nodes))
	trails[b.root].state = b.root
	for e := range b.edgesDown {
		extend := func(from route, t trail, plain bool) {
			before := t.flips
			b.advance(&t, e.bit())
			if b.corners[t.state].improve(route{e, from.cost + b.departure(e) - flipWorth*(t.flips-before), plain}) {
				trails[t.state] = t
			}
		}
		r := e.source()
		extend(b.nearest[r], trail{state: r}, true)
		extend(b.corners[r], trails[r], false)
	}
}

// lead overwrites the start of x so that it takes e.
func (b *background) lead(x packed.Vector, e edge) {
	for r := (route{entry: e, plain: b.corners == nil}); r.entry != noEdge; {
		from := r.entry.source()
		if x.Set(b.variable(from), r.entry.bit() == 1); r.plain {
			r = b.nearest[from]
		} else {
			r = b.corners[from]
		}
	}
}
