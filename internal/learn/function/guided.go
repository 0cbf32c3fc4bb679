package function

// This file shapes random tests by the paths of a deterministic automaton.

import (
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/bdd"
)

// guided overwrites x with a test of g.
func (t *tester) guided(x packed.Vector, g *graph, r recipe) {
	toward := t.fill(x, r[aspectFill], r[aspectNoise])
	if gait(r[aspectGait]) == walkLong || r[aspectShape] == shapeSink || r[aspectShape] == shapeCorner {
		g.measure()
	}
	switch shape := r[aspectShape]; {
	case shape == shapeMutant:
		t.mutate(x, g.order)
	case shape == shapeFill || g.size() == 0:
	case shape == shapeSink:
		t.intoSink(x, g, gait(r[aspectGait]))
	case shape == shapeCorner:
		t.corner(x, g, r)
	case shape == shapeColumn:
		t.column(x, g, gait(r[aspectGait]))
	case shape == shapeRow:
		t.row(x, g, gait(r[aspectGait]))
	default:
		t.throughEdge(x, g, r, toward)
	}
	t.flip(x, g.order, r)
	if len(g.order) == t.vars {
		return
	}

	switch outside := t.spare; r[aspectOutside] {
	case outsideBase:
		x.Blend(g.free(), x, t.base)
	case outsideOther:
		t.fill(outside, t.rng.IntN(fills), t.rng.IntN(3))
		x.Blend(g.free(), x, outside)
	case outsideUniform:
		t.fill(outside, fillUniform, 0)
		x.Blend(g.free(), x, outside)
	case outsideFew:
		copy(outside, t.base)
		for first, i := t.rng.IntN(t.vars), 1+t.skewed(t.vars); i > 0; i-- {
			outside.Flip((first + i) % t.vars)
		}
		x.Blend(g.free(), x, outside)
	}
}

// maxRecent is how many of the noted states count as recent.
const maxRecent = 48

// note directs tests to a state that is new or has changed.
func (t *tester) note(r bdd.Ref) { t.recent = append(t.recent, r) }

// state returns a random state that is no leaf.
func (t *tester) state(g *graph, recent bool) bdd.Ref {
	if recent && len(t.recent) > 0 {
		return t.recent[len(t.recent)-1-t.skewed(min(len(t.recent), maxRecent))]
	}
	return bdd.Ref(2 + t.rng.IntN(g.size()))
}

// endWithFork overwrites the levels from r down with the suffix that tells r from
// its nearest relatives.
func (g *graph) endWithFork(x packed.Vector, r bdd.Ref) {
	if i := g.states[r].fork; i >= 0 {
		for w, above := range g.cuts[g.level(r)].above {
			below := g.free()[w] &^ above
			x[w] = x[w]&^below | g.forks[i].suffix[w]&below
		}
	}
}

// intoSink makes x take an edge after which the hypothesis is constant. A state
// that is true on few suffixes hides there.
func (t *tester) intoSink(x packed.Vector, g *graph, how gait) {
	if len(g.sinks) == 0 {
		return
	}
	parents := g.states[g.sinks[t.rng.IntN(len(g.sinks))]].parents
	e := parents[t.rng.IntN(len(parents))]
	if g.idle(e.source()) { // it is probably the sink of the cut above
		e = parents[t.rng.IntN(len(parents))]
	}
	g.reach(x, e.source(), t.rng, how)
	x.Set(g.variable(e.source()), e.bit() == 1)
}

// corner ends x in a corner. A counterexample keeps its start, and other fills
// start at the root or take a random edge.
func (t *tester) corner(x packed.Vector, g *graph, r recipe) {
	const maxSlack = 2
	from := 0
	if r[aspectFill] == fillMistake {
		from = t.rng.IntN(len(g.order))
	} else if t.rng.IntN(3) > 0 {
		s := t.state(g, false)
		g.reach(x, s, t.rng, gait(r[aspectGait]))
		from = g.level(s) + 1
	}
	g.endInCorner(x, from, t.rng.Int32N(maxSlack+1))
}

// column tries the suffix that made a recent state on another prefix, since
// what splits one state often splits others.
func (t *tester) column(x packed.Vector, g *graph, how gait) {
	r := t.state(g, true)
	g.endWithFork(x, r)
	states := g.cuts[g.level(r)].states
	g.reach(x, states[t.rng.IntN(len(states))], t.rng, how)
}

// row tries a recent state on the suffix of another state, at or below its cut.
func (t *tester) row(x packed.Vector, g *graph, how gait) {
	r := t.state(g, true)
	states := g.cuts[g.level(r)+t.skewed(len(g.order)-g.level(r))].states
	g.endWithFork(x, states[t.rng.IntN(len(states))])
	g.reach(x, r, t.rng, how)
}

// throughEdge makes x take a random edge of g.
func (t *tester) throughEdge(x packed.Vector, g *graph, r recipe, toward bool) {
	shape, how := r[aspectShape], gait(r[aspectGait])
	var from bdd.Ref
	for range 8 {
		from = t.state(g, shape == shapeRecent)
		if !g.idle(from) || shape == shapeRival {
			break
		}
	}
	g.reach(x, from, t.rng, how)
	e, variable := edgeOf(from, t.rng.IntN(2)), g.variable(from)
	x.Set(variable, e.bit() == 1)
	switch here := g.target(e); {
	case shape == shapeEdge:
	case g.idle(from) || shape == shapeRival:
		rivals := g.cuts[g.level(here)].states
		g.separate(x, here, rivals[t.rng.IntN(len(rivals))], t.rng, how)
	default:
		g.separate(x, here, g.target(e^1), t.rng, how)
		value := g.evalFrom(here, x)
		t.rising.Set(variable, value == (e.bit() == 1))
		if r[aspectFill] == fillRising && value == toward {
			x.Flip(variable)
		}
	}
}
