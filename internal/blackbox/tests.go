package blackbox

// This file makes the tests that stand in for a teacher.

import (
	"math/rand/v2"

	"github.com/querylearn/querylearn/internal/bdd"
	"github.com/querylearn/querylearn/internal/packed"
)

// A recipe makes one kind of test. It has a choice for each aspect.
type recipe [aspects]int

const (
	aspectShape = iota
	aspectFill
	aspectNoise
	aspectGait
	aspectFlips
	aspectOutside
	aspects
)

// The shapes are the structure that a test is given.
const (
	shapeSensitive = iota // takes an edge, and the edge's bit decides the value
	shapeRecent           // the same, for an edge that was repaired lately
	shapeRival            // takes an edge, and tells its target from another node
	shapeEdge             // takes an edge, and leaves the rest to the fill
	shapeColumn           // joins any prefix to a suffix that has lately split a state
	shapeRow              // joins a recent state to the suffix of any fork below it
	shapeMutant           // is an earlier counterexample, partly overwritten
	shapeFill             // is the fill alone
)

// The fills give the bits that the shape leaves open.
const (
	fillUniform = iota
	fillBase
	fillOpposite // of the base point
	fillZeros
	fillOnes
	fillRising // pulls toward the answer that the hypothesis does not give
	fillRuns
	fillMistake // an earlier counterexample
	fills
)

// The treatments of the variables that are not yet free.
const (
	outsideBase = iota
	outsideFill
	outsideOther // another fill
	outsideFew
	outsideUniform
)

// menus list the choices for each aspect. One that has found more errors per
// test, on a range of circuits, appears more often.
var menus = [aspects][]int{
	aspectShape: {
		shapeRecent, shapeRecent, shapeRecent, shapeRecent, shapeRecent, shapeSensitive, shapeSensitive, shapeSensitive,
		shapeColumn, shapeColumn, shapeColumn, shapeMutant, shapeMutant, shapeRival, shapeRow, shapeEdge, shapeFill,
	},
	aspectFill:    {fillUniform, fillUniform, fillBase, fillOpposite, fillZeros, fillOnes, fillRising, fillRuns, fillMistake},
	aspectNoise:   {0, 1, 2},
	aspectGait:    {int(walkRandom), int(walkFollow), int(walkLong)},
	aspectFlips:   {0, 0, 0, 0, 1, 1, 2},
	aspectOutside: {outsideBase, outsideFill, outsideOther, outsideFew, outsideUniform},
}

// A tester makes tests, and favours the choices that have lately found errors.
type tester struct {
	vars     int
	rng      *rand.Rand
	base     packed.Vector
	mistakes []packed.Bits
	recent   []bdd.Ref

	// rising has each variable at the value that last made the hypothesis true.
	rising packed.Vector
	spare  packed.Vector
}

func newTester(vars int, rng *rand.Rand) *tester {
	t := &tester{vars: vars, rng: rng, base: packed.NewVector(vars), rising: packed.NewVector(vars), spare: packed.NewVector(vars)}
	t.rising.Randomize(vars, rng)
	return t
}

var pMut0 = float64(0.3)
var pMut1 = float64(30)
var pMutMax = float64(0.9)
var pPool = 32

// recipe varies a recipe that has found an error. The more tests have passed, the
// more it varies.
func (t *tester) recipe(proven []recipe, passed int) (r recipe) {
	change := 1.0
	if len(proven) > 0 {
		r = proven[len(proven)-1-t.skewed(min(len(proven), pPool+passed/8))]
		change = pMut0 + (pMutMax-pMut0)*float64(passed)/(float64(passed)+pMut1)
	}
	for aspect := range r {
		if t.rng.Float64() < change {
			r[aspect] = menus[aspect][t.rng.IntN(len(menus[aspect]))]
		}
	}
	return r
}

// mistake sets x to an earlier counterexample, often a recent one.
func (t *tester) mistake(x packed.Vector) {
	if len(t.mistakes) == 0 {
		copy(x, t.base)
		return
	}
	t.mistakes[len(t.mistakes)-1-t.skewed(len(t.mistakes))].Unpack(x)
}

// skewed returns a number below n, of which small ones are likelier.
func (t *tester) skewed(n int) int { return t.rng.IntN(1 + t.rng.IntN(1+t.rng.IntN(n))) }

// fill overwrites x. For fillRising it returns the answer that x pulls toward.
func (t *tester) fill(x packed.Vector, kind, noise int) (toward bool) {
	var invert uint64
	switch kind {
	case fillUniform:
		x.Randomize(t.vars, t.rng)
	case fillBase, fillOpposite:
		copy(x, t.base)
	case fillZeros, fillOnes:
		clear(x)
	case fillRising:
		copy(x, t.rising)
	case fillRuns:
		t.fillRuns(x)
	case fillMistake:
		t.mistake(x)
	}
	toward = t.rng.Uint32()&1 == 0
	if kind == fillOpposite || kind == fillOnes || kind == fillRising && !toward {
		invert = ^invert
	}
	for i := range x {
		x[i] ^= invert
		if noise > 0 { // flips a quarter or a sixteenth of the bits
			x[i] ^= t.sparseWord(2 * noise)
		}
	}
	x.Trim(t.vars)
	return toward
}

// sparseWord returns bits that are each true with chance 2^-halvings.
func (t *tester) sparseWord(halvings int) uint64 {
	word := ^uint64(0)
	for range halvings {
		word &= t.rng.Uint64()
	}
	return word
}

// fillRuns fills x with long runs of equal bits, as the special values of
// numbers and fields have.
func (t *tester) fillRuns(x packed.Vector) {
	halvings, carry := 2+t.rng.IntN(4), -(t.rng.Uint64() & 1)
	for i := range x {
		word := t.sparseWord(halvings)
		for shift := 1; shift < 64; shift *= 2 {
			word ^= word << shift
		}
		x[i] = word ^ carry
		carry = -(x[i] >> 63)
	}
}

// mutate overwrites all of x but a random range with an earlier counterexample.
func (t *tester) mutate(x packed.Vector, order []int) {
	t.mistake(t.spare)
	if len(order) > 0 {
		first := t.rng.IntN(len(order))
		for _, variable := range order[first:min(len(order), first+1+t.skewed(len(order)))] {
			t.spare.Set(variable, x.At(variable))
		}
	}
	copy(x, t.spare)
}

// guided overwrites x with a test of g.
func (t *tester) guided(x packed.Vector, g *graph, r recipe) {
	toward := t.fill(x, r[aspectFill], r[aspectNoise])
	if gait(r[aspectGait]) == walkLong {
		g.measure()
	}
	switch shape := r[aspectShape]; {
	case shape == shapeMutant:
		t.mutate(x, g.order)
	case shape == shapeFill || g.size() == 0:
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

func (t *tester) flip(x packed.Vector, order []int, r recipe) {
	for i := 0; i < r[aspectFlips] && len(order) > 0; i++ {
		x.Flip(order[t.rng.IntN(len(order))])
	}
}

// note directs tests to a state that is new or has changed.
func (t *tester) note(r bdd.Ref) { t.recent = append(t.recent, r) }

// state returns a random state that is no leaf.
func (t *tester) state(g *graph, recent bool) bdd.Ref {
	if recent && len(t.recent) > 0 {
		return t.recent[len(t.recent)-1-t.skewed(min(len(t.recent), pRecent))]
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
	e, variable := edge(2*from)+edge(t.rng.IntN(2)), g.variable(from)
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

var pRecent = 64
