package blackbox

// This file runs tests until one fails.

import (
	"iter"

	"github.com/querylearn/querylearn/internal/cube"
	"github.com/querylearn/querylearn/internal/layered"
	"github.com/querylearn/querylearn/internal/packed"
	"github.com/querylearn/querylearn/internal/session"
)

// A trial says how to test a hypothesis.
type trial struct {
	eval    func(packed.Vector) bool
	make    func(x packed.Vector, r *recipe) // overwrites x, and may amend the recipe
	history *history
	cost    int // the work of one test

	thorough    bool // a search goes on until the sweep is over
	ignoresSome bool // the hypothesis does not depend on every variable

	only  func(packed.Vector) bool // if not nil, picks the cached answers to check
	sweep *graph                   // if not nil, is swept too
}

// A history is what the earlier searches of one kind have shown.
type history struct {
	proven      []recipe // those that have found errors
	longestWait int      // the most tests that passed before one failed
	meanWait    float64  // the tests that a recent search took
}

const (
	maxGroup       = 256
	replaysPerTest = 4

	// A sweep gets as many tests as chance does, but only a quarter as many on an
	// automaton wider than this, where it finds less.
	sweepWidth = 12

	// maxSearchWork cuts short the tests of an automaton on thousands of variables.
	maxSearchWork = 3e9
)

// search looks for errors until it finds some, or patience random tests and any
// sweep have passed. Between groups it checks some cached answers, which cost
// nothing. A group has as many tests as an error has lately taken to find, and
// more once many have passed, so that workers have something to share.
func (c *core) search(t *trial, patience int) (errors []packed.Bits) {
	x, passed, unreplayed := packed.NewVector(c.vars), 0, c.Asked()
	limit := int(max(maxSearchWork/int64(t.cost), minPatience))
	var swept func() (packed.Vector, bool) // nil until the sweep starts
	sweeping := false
	c.Testing(func() {
		for len(errors) == 0 && passed < limit && (passed < patience || sweeping && t.thorough) {
			size := min(1+max(passed/8, int(t.history.meanWait)), maxGroup)
			replays := min(replaysPerTest*size, unreplayed)
			if errors = c.replay(t, x, replays); len(errors) > 0 {
				return
			}
			unreplayed -= replays
			for range min(size, patience-passed) {
				c.addRandomTest(t, x, passed)
			}
			if swept == nil && t.sweep != nil && passed >= t.sweep.size()/64 { // by now it is worth preparing
				var stop func()
				swept, stop = iter.Pull(c.tester.sweep(t.sweep))
				defer stop()
				sweeping = true
			}
			if sweeping && passed < patience && t.sweep.width() > sweepWidth {
				sweeping = c.addSweepTests(t, swept, size/4)
			} else if sweeping {
				sweeping = c.addSweepTests(t, swept, size)
			}
			passed, c.tested = passed+size, c.tested+size
			errors = c.askTests(t)
		}
	})
	if len(errors) > 0 {
		t.history.longestWait = max(t.history.longestWait, min(passed, patience))
	}
	t.history.meanWait += (min(float64(passed), 4*t.history.meanWait+4) - t.history.meanWait) / 4
	return errors
}

// addSweepTests reports whether the sweep has more.
func (c *core) addSweepTests(t *trial, next func() (packed.Vector, bool), count int) bool {
	for attempts := 8 * count; count > 0 && attempts > 0; attempts-- {
		x, ok := next()
		if !ok {
			return false
		}
		if c.addTest(t, x, nil) {
			count--
		}
	}
	return true
}

// replay checks the next few cached answers.
func (c *core) replay(t *trial, x packed.Vector, count int) (errors []packed.Bits) {
	for range count {
		if c.replayed--; c.replayed < 0 {
			c.replayed = c.Asked() - 1
		}
		c.spend(t.cost / 16)
		q, answer := c.Answer(c.replayed)
		if q.Unpack(x); (t.only == nil || t.only(x)) && t.eval(x) != answer {
			return []packed.Bits{q}
		}
	}
	return nil
}

func (c *core) addRandomTest(t *trial, x packed.Vector, passed int) {
	const attempts = 3
	for range attempts {
		r := c.tester.recipe(t, passed)
		if t.make(x, &r); c.addTest(t, x, &r) {
			return
		}
	}
}

// addTest adds x to the group, unless it is known to pass. The recipe is nil for
// a test from a sweep.
func (c *core) addTest(t *trial, x packed.Vector, r *recipe) bool {
	c.spend(t.cost)
	q, predicted := c.arena.Pack(x), t.eval(x)
	if answer, known := c.Known(q); known && answer == predicted {
		return false
	}
	added := test{query: q, predicted: predicted, random: r != nil}
	if added.random {
		added.recipe = *r
	}
	c.requests, c.tests = append(c.requests, q), append(c.tests, added)
	return true
}

type test struct {
	query     packed.Bits
	predicted bool
	random    bool // made from the recipe, and not by a sweep
	recipe    recipe
}

// askTests asks the group, and returns the tests that fail.
func (c *core) askTests(t *trial) (errors []packed.Bits) {
	for i, answer := range c.askRequested() {
		if test := c.tests[i]; answer != test.predicted {
			if errors = append(errors, test.query); test.random {
				t.history.proven = append(t.history.proven, test.recipe)
			}
		}
	}
	c.tests, c.tester.mistakes = c.tests[:0], append(c.tester.mistakes, errors...)
	return errors
}

const (
	minPatience      = 3000
	patiencePerState = 8
	cheapPatience    = 100_000 // more, when calls cost next to nothing

	// Each hypothesis that fails the tests for Epsilon makes the next one's longer
	// by about a million. A few uniform tests beforehand usually prevent that.
	cheapSamples = 1 << 18
)

// patience returns how many random tests a hypothesis with the given number of
// states must pass. A target that has been hard to learn gets more.
func (c *core) patience(t *trial, states int) int {
	patience := max(minPatience+patiencePerState*states+c.Asked()/2, 4*t.history.longestWait)
	if t.ignoresSome {
		patience += minPatience
	}
	if c.Cheap() {
		patience += cheapPatience
	}
	return patience
}

// refute is an equivalence query. It returns no counterexample if the run is
// done, or if all that is left is to try every input.
func (c *core) refute(h *layered.Automaton, t *trial, patience int) (errors []packed.Bits) {
	if c.Enumerates(float64(2*patience + c.Asked())) { // a proof is worth doubling the cost of the run
		c.Propose(h)
		errors = c.search(t, min(1<<c.vars/8, 2*minPatience))
		c.wantsEnumeration = len(errors) == 0
		return errors
	}
	q, _, found := c.Refute(h, session.Tests[packed.Bits]{Search: func() (packed.Bits, bool) {
		if errors = c.search(t, patience); len(errors) > 0 {
			return errors[0], true
		}
		if !c.Cheap() {
			return "", false
		}
		return c.FirstErrorOnce(h, cube.Uniform(c.vars, cheapSamples, c.Rand()))
	}})
	if found && len(errors) == 0 {
		errors, c.tester.mistakes = []packed.Bits{q}, append(c.tester.mistakes, q)
	}
	return errors
}
