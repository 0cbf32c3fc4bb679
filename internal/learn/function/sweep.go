package function

// This file makes the sweep, a systematic series of tests after Fujiwara's Wp-method.

import (
	"iter"
	"math/rand/v2"
	"slices"

	"github.com/querylearn/querylearn/internal/algebra/gf"
	"github.com/querylearn/querylearn/internal/base/packed"
)

// sweep yields tests of g, which must not change meanwhile. Each overwrites the last.
func (t *tester) sweep(g *graph) iter.Seq[packed.Vector] {
	return func(yield func(packed.Vector) bool) {
		if g.size() == 0 {
			return
		}
		x := packed.NewVector(t.vars)
		var backgrounds []background
		for _, point := range []packed.Vector{packed.NewVector(t.vars), t.rising} {
			t.fill(x, fillOnes, 0)
			x.Xor(point)
			backgrounds = append(backgrounds, g.newBackground(point), g.newBackground(x))
		}
		for i := range scattered(2*g.size()*len(backgrounds)*testsPerEdge, t.rng) {
			variant, pair := i%testsPerEdge, i/testsPerEdge
			e, b := firstEdge+edge(pair/len(backgrounds)), backgrounds[pair%len(backgrounds)]
			g.lead(x, b, e)
			if g.tellApart(x, e, variant, t.rng) && !yield(x) {
				return
			}
		}

		// A second pass takes each edge on the way to a corner.
		for _, b := range backgrounds {
			prefixes := g.cornerPrefixes(b)
			for e := range g.edgesDown {
				copy(x, prefixes[e.source()])
				x.Set(g.variable(e.source()), e.bit() == 1)
				g.endInCorner(x, g.level(e.source())+1, 0)
				if !yield(x) {
					return
				}
			}
		}
	}
}

// A background is a point, and for each state the last edge of the prefix nearest to it.
// A rare case is usually a long path of the automaton joined to a run of equal bits,
// which random tests are unlikely to put together.
type background struct {
	point   packed.Vector
	entries []edge
}

func (g *graph) newBackground(point packed.Vector) background {
	return background{slices.Clone(point), g.nearestEntries(point)}
}

// lead sets x to the point nearest to b that takes e, if that is an edge, and returns its
// distance.
func (g *graph) lead(x packed.Vector, b background, e edge) (distance int32) {
	copy(x, b.point)
	for ; e != noEdge; e = b.entries[e.source()] {
		if variable := g.variable(e.source()); x.Bit(variable) != e.bit() {
			x.Flip(variable)
			distance++
		}
	}
	return distance
}

// scattered yields the numbers below count. A random stride spreads the first evenly.
func scattered(count int, rng *rand.Rand) iter.Seq[int] {
	return func(yield func(int) bool) {
		i, stride := rng.IntN(count), 0
		for gf.GCD(stride, count) != 1 {
			stride = 1 + rng.IntN(count)
		}
		for left := count; left > 0 && yield(i); left-- {
			i = (i + stride) % count
		}
	}
}

// The variants of the test of an edge against a background. The first few tell its target
// from other states of the cut.
const (
	nextIsZero = rivalsPerEdge + iota // runs on to a state that is not idle, whose bit then decides
	nextIsOne
	leaveRest // leaves the rest to the background
	testsPerEdge
)

// tellApart overwrites the bits of x below e. It reports false if e has no such variant.
func (g *graph) tellApart(x packed.Vector, e edge, variant int, rng *rand.Rand) bool {
	r := g.target(e)
	switch variant {
	case leaveRest:
		return true
	case nextIsZero, nextIsOne:
		for !r.IsLeaf() && g.idle(r) {
			r = g.nodes[r].Child[0]
		}
		if r.IsLeaf() || g.idle(e.source()) {
			return false
		}
		x.Set(g.variable(r), variant == nextIsOne)
		g.separate(x, g.nodes[r].Child[0], g.nodes[r].Child[1], rng, true)
		return true
	}

	// In a narrow cut the rivals are all the other states.
	states := g.cuts[g.level(r)].states
	rival := states[(slices.Index(states, r)+1+variant)%len(states)]
	if len(states) > rivalsPerEdge+1 {
		rival = states[rng.IntN(len(states))]
		if variant == 0 && !g.idle(e.source()) {
			rival = g.target(e ^ 1)
		}
	}
	g.separate(x, r, rival, rng, true)
	return variant+1 < len(states)
}
