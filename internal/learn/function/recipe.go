package function

// This file holds the kinds of random test, and the parts of one that need no
// hypothesis.

import (
	"math/rand/v2"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/learn/search"
	"github.com/querylearn/querylearn/internal/model/bdd"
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
	shapeSink             // takes an edge to a constant state, and leaves the rest to the fill
	shapeColumn           // joins any prefix to a suffix that has lately split a state
	shapeRow              // joins a recent state to the suffix of any fork below it
	shapeMutant           // is an earlier counterexample, partly overwritten
	shapeCorner           // takes an edge or none, and ends in a corner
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
	fillFields  // integers with special values
	fills
)

// The flips are a number of variables to invert at the end, or this.
const flipByte = 4 // randomizes one byte, which may be a character of some text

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
		shapeColumn, shapeColumn, shapeColumn, shapeMutant, shapeMutant, shapeSink, shapeSink,
		shapeRival, shapeRow, shapeEdge, shapeFill,
	},
	aspectFill:    {fillUniform, fillUniform, fillBase, fillOpposite, fillZeros, fillOnes, fillRising, fillRuns, fillMistake},
	aspectNoise:   {0, 1, 2},
	aspectGait:    {int(walkRandom), int(walkFollow), int(walkLong)},
	aspectFlips:   {0, 0, 0, 0, 1, 1, 2},
	aspectOutside: {outsideBase, outsideFill, outsideOther, outsideFew, outsideUniform},
}

// A tester makes random tests.
type tester struct {
	vars     int
	rng      *rand.Rand
	base     packed.Vector
	mistakes []packed.Bits // the hints and counterexamples
	recent   []bdd.Ref     // states of the grower

	// rising has each variable at the value that last made the hypothesis true.
	rising packed.Vector
	spare  packed.Vector
}

func newTester(vars int, rng *rand.Rand) *tester {
	t := &tester{vars: vars, rng: rng, base: packed.NewVector(vars), rising: packed.NewVector(vars), spare: packed.NewVector(vars)}
	t.rising.Randomize(vars, rng)
	return t
}

// Recipes that have found errors find more of the same kind. So the longer they
// fail, the more tests are of kinds that owe nothing to them.
const (
	// Each kind in turn takes this share of the tests that are left.
	fieldsShare  = 0.05
	leaningShare = 0.5 // if some variables seem not to matter
	uniformShare = 0.42
	cornerShare  = 0.4

	// Half of each share applies after this many tests, or this many times the usual
	// wait for an error if that is more.
	staleAfter, staleWaits = 100, 4

	// Uniform and leaning tests find only large errors, so past this many tests they
	// give way.
	blindTests = 8000
)

// recipe chooses the next test of a trial, after some have passed.
func (t *tester) recipe(tr *trial, passed int) recipe {
	stale := float64(passed) / (float64(passed) + max(staleAfter, staleWaits*tr.history.meanWait))
	blind := min(1, blindTests/float64(passed+1))
	takes := func(share float64) bool { return t.rng.Float64() < share*stale }
	switch proven := tr.history.proven; {
	case takes(fieldsShare):
		return recipe{aspectShape: shapeFill, aspectFill: fillFields, aspectOutside: outsideFill}
	case tr.ignoresSome && takes(leaningShare*blind):
		// Variables hide in a wide AND or OR, which mostly equal bits open.
		r := t.vary(recipe{}, 1)
		r[aspectShape], r[aspectOutside] = shapeSensitive, outsideFill
		r[aspectFill], r[aspectNoise] = fillZeros+t.rng.IntN(2), 1
		return r
	case takes(uniformShare * blind): // for errors where the hypothesis sees nothing
		return recipe{aspectShape: shapeFill, aspectFill: fillUniform, aspectOutside: outsideFill}
	case takes(cornerShare):
		r := t.vary(recipe{}, 1)
		if r[aspectShape], r[aspectFlips] = shapeCorner, t.rng.IntN(flipByte+1); t.rng.IntN(3) == 0 {
			r[aspectFill], r[aspectNoise] = fillMistake, 0
		}
		return r
	case len(proven) == 0:
		return t.vary(recipe{}, 1)
	default: // the more tests have passed, the older the recipe and the more it varies
		r := proven[len(proven)-1-t.skewed(min(len(proven), 32+passed/8))]
		return t.vary(r, 0.3+0.45*float64(passed)/float64(passed+30))
	}
}

// vary chooses each aspect afresh with the given chance.
func (t *tester) vary(r recipe, chance float64) recipe {
	for aspect, menu := range menus {
		if t.rng.Float64() < chance {
			r[aspect] = menu[t.rng.IntN(len(menu))]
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
	case fillFields:
		t.fillFields(x)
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
			x[i] ^= search.SparseWord(t.rng, 2*noise)
		}
	}
	x.Trim(t.vars)
	return toward
}

// fillRuns fills x with long runs of equal bits, as the special values of
// numbers and fields have.
func (t *tester) fillRuns(x packed.Vector) {
	halvings, carry := 2+t.rng.IntN(4), -(t.rng.Uint64() & 1)
	for i := range x {
		word := search.SparseWord(t.rng, halvings)
		for shift := 1; shift < 64; shift *= 2 {
			word ^= word << shift
		}
		x[i] = word ^ carry
		carry = -(x[i] >> 63)
	}
}

// fillFields cuts x into integers of one size, and gives each a value at
// which arithmetic is special: 0, 1, −1, the least or the greatest.
func (t *tester) fillFields(x packed.Vector) {
	size := 64
	for size > 8 && (2*size > t.vars || t.rng.IntN(2) == 0) {
		size /= 2
	}
	top := uint64(1) << (size - 1)
	for i := range x {
		x[i] = 0
		for shift := 0; shift < 64; shift += size {
			values := [...]uint64{0, 1, 2*top - 1, top, top - 1}
			x[i] |= values[t.rng.IntN(len(values))] << shift
		}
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

// flip inverts random variables of the order, as the recipe says.
func (t *tester) flip(x packed.Vector, order []int, r recipe) {
	if len(order) == 0 {
		return
	}
	if r[aspectFlips] == flipByte {
		first := order[t.rng.IntN(len(order))] &^ 7
		x[first/64] ^= t.rng.Uint64() & (0xff << (first % 64))
		x.Trim(t.vars)
		return
	}
	for range r[aspectFlips] {
		x.Flip(order[t.rng.IntN(len(order))])
	}
}
