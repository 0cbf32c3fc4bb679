package function

// This file makes random tests. A fill gives every bit a value, a shape overwrites some
// of them so that the test follows the hypothesis, and a few bits are then flipped.

import (
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/learn/search"
	"github.com/querylearn/querylearn/internal/model/bdd"
)

type fill int

const (
	fillUniform fill = iota
	fillZeros
	fillOnes
	fillBase
	fillOpposite // of the base point
	fillMistake  // an earlier counterexample
	fillGeneral  // one of [search.GeneralTests]
)

// fill overwrites x, and flips each bit with chance 4^-noise unless noise is zero.
func (t *tester) fill(x packed.Vector, kind fill, noise int) {
	switch kind {
	case fillUniform:
		x.Randomize(t.vars, t.rng)
	case fillZeros, fillOnes:
		clear(x)
	case fillGeneral:
		q, _ := t.nextGeneral()
		packed.Bits(q).Unpack(x)
	default:
		copy(x, t.base)
	}
	if kind == fillMistake && len(t.mistakes) > 0 {
		t.mistakes[len(t.mistakes)-1-t.skewed(len(t.mistakes))].Unpack(x)
	}
	for i := range x {
		if kind == fillOnes || kind == fillOpposite {
			x[i] = ^x[i]
		}
		if noise > 0 {
			x[i] ^= search.SparseWord(t.rng, 2*noise)
		}
	}
	x.Trim(t.vars)
}

func (t *tester) anyFill(x packed.Vector) { t.fill(x, fills[t.rng.IntN(len(fills))], t.rng.IntN(3)) }

func (t *tester) chance(p float64) bool { return t.rng.Float64() < p }

// skewed returns a number below n, of which small ones are likelier.
func (t *tester) skewed(n int) int { return t.rng.IntN(1 + t.rng.IntN(1+t.rng.IntN(n))) }

// blind sometimes overwrites x with a test that owes nothing to the hypothesis. Stale
// rises from 0 to 1 as tests pass, and such tests become more common.
func (t *tester) blind(x packed.Vector, stale float64) bool {
	switch {
	case t.hints > 1 && t.chance(crossShare*stale):
		t.crossHints(x)
	case t.chance(uniformShare * stale):
		t.fill(x, fillUniform, 0)
	case t.chance(generalShare * stale):
		t.fill(x, fillGeneral, 0)
	default:
		return false
	}
	return true
}

// crossHints sets x to a hint with a run or two of bytes from another. Hints stand for
// rules, and a model is likely to be wrong where two rules meet. The bytes may instead be
// a fill, which can lift a broad rule that hides the hint's own.
func (t *tester) crossHints(x packed.Vector) {
	t.mistakes[t.rng.IntN(t.hints)].Unpack(x)
	other, bytes := t.spare, (t.vars+7)/8
	t.mistakes[t.rng.IntN(t.hints)].Unpack(other)
	if t.chance(0.3) {
		t.fill(other, fillUniform+fill(t.rng.IntN(3)), 0)
	}
	for range 1 + t.rng.IntN(2) {
		a, b := t.rng.IntN(bytes), t.rng.IntN(bytes)
		for variable := 8 * min(a, b); variable < min(8*max(a, b)+8, t.vars); variable++ {
			x.Set(variable, other.At(variable))
		}
	}
}

// moveToBoundary reads one or two bytes of x as a number, and moves that to near where the
// hypothesis changes its answer. A range that ends a little off is wrong only there.
func (t *tester) moveToBoundary(x packed.Vector, tr trial) {
	from := 8 * t.rng.IntN((t.vars+7)/8)
	width := min(8<<t.rng.IntN(2), t.vars-from)
	start, answer := 0, tr.eval(x)
	for i := range width {
		start |= x.Bit(from+i) << i
	}
	direction := 1 - 2*t.rng.IntN(2)
	holds := func(steps int) bool {
		t.oracle.spend(tr.cost)
		for i := range width {
			x.Set(from+i, (start+direction*steps)>>i&1 == 1)
		}
		return tr.eval(x) == answer
	}
	if far := 1 + t.rng.IntN(1<<width); !holds(far) {
		holds(search.Bisect(0, far, holds) + t.rng.IntN(2))
	}
}

// guided overwrites x with a test of g.
func (t *tester) guided(x packed.Vector, g *graph, stale float64, ignoresSome bool) {
	if g.size() > minMutatedStates && t.guide.Peek == nil && len(t.mistakes) > 0 && t.chance(mutantShare) {
		t.mutant(x, g)
		return
	}
	if t.blind(x, stale) {
		return
	}
	t.anyFill(x)
	flips := flipCounts[t.rng.IntN(len(flipCounts))]
	switch {
	case g.size() == 0:
		return
	case ignoresSome && t.chance(leaningShare*stale):
		// Variables hide in a wide AND or OR, which mostly equal bits open.
		t.fill(x, fillZeros+fill(t.rng.IntN(2)), 1)
		t.sensitize(x, g, false)
		t.flip(x, g.order, flips)
		return
	case t.chance(cornerShare * stale):
		t.corner(x, g)
	case t.guide.Peek == nil && t.chance(stateShare*stale):
		// What the graph takes for one state may be two that differ only where it sees nothing.
		r := t.state(g, false)
		t.fill(x, fillUniform, 0)
		g.reach(x, r, t.rng, false)
	case t.chance(discriminatorShare):
		// What splits one state often splits others.
		r := t.state(g, true)
		g.endWithDiscriminator(x, r)
		states := g.cuts[g.level(r)].states
		g.reach(x, states[t.rng.IntN(len(states))], t.rng, t.chance(0.5))
	default:
		t.sensitize(x, g, t.chance(recentShare))
	}
	t.flip(x, g.order, flips)

	// The variables that are not free often get a fill of their own.
	if t.chance(outsideShare) {
		t.anyFill(t.spare)
		x.Blend(g.free(), x, t.spare)
	}
}

// mutant sets x to a recent counterexample with another start, another end or a few bits
// flipped. In a wide graph, a state that was missing has many like it that still are.
func (t *tester) mutant(x packed.Vector, g *graph) {
	t.mistakes[len(t.mistakes)-1-t.skewed(min(len(t.mistakes), maxRecent))].Unpack(x)
	switch t.rng.IntN(4) {
	case 0:
		g.reach(x, t.state(g, false), t.rng, true)
	case 1:
		for _, variable := range g.order[t.rng.IntN(len(g.order)):] {
			x.Set(variable, t.chance(0.5))
		}
	default:
		t.flip(x, g.order, 1+t.rng.IntN(4))
	}
}

// state returns a random state that is no leaf.
func (t *tester) state(g *graph, recent bool) bdd.Ref {
	if recent && len(g.recent) > 0 {
		return g.recent[len(g.recent)-1-t.skewed(min(len(g.recent), maxRecent))]
	}
	return bdd.Ref(2 + t.rng.IntN(g.size()))
}

// sensitize makes x take a random edge, and end so that the edge's target decides the value.
func (t *tester) sensitize(x packed.Vector, g *graph, recent bool) {
	from, follow := t.state(g, recent), t.chance(0.5)
	g.reach(x, from, t.rng, follow)
	e, variable := edgeOf(from, t.rng.IntN(2)), g.variable(from)
	x.Set(variable, e.bit() == 1)
	if g.idle(from) {
		rivals := g.cuts[g.level(from)+1].states
		g.separate(x, g.target(e), rivals[t.rng.IntN(len(rivals))], t.rng, follow)
		return
	}
	g.separate(x, g.target(e), g.target(e^1), t.rng, follow)
	t.rising.Set(variable, g.evalFrom(g.target(e), x) == (e.bit() == 1))
}

// corner ends x in a corner. It starts at the root, takes a random edge, or keeps the
// start of an earlier counterexample.
func (t *tester) corner(x packed.Vector, g *graph) {
	from := 0
	switch t.rng.IntN(4) {
	case 0:
		t.fill(x, fillMistake, 0)
		from = t.rng.IntN(len(g.order))
	case 1, 2:
		r := t.state(g, false)
		g.reach(x, r, t.rng, t.chance(0.5))
		from = g.level(r) + 1
	}
	g.endInCorner(x, from, t.rng.Int32N(3))
}

func (t *tester) flip(x packed.Vector, order []int, flips int) {
	for range flips {
		x.Flip(order[t.rng.IntN(len(order))])
	}
}
