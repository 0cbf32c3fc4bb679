package function

// This file runs tests until one fails.

import (
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/learn/search"
	"github.com/querylearn/querylearn/internal/model/automaton"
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

// A hunt is one run of a trial.
type hunt struct {
	*core
	*trial
	patience   int // random tests to pass
	passed     int
	unreplayed int // cached answers
	errors     []packed.Bits

	x      packed.Vector // the test being made
	recipe recipe
}

// search looks for errors until it finds some, or patience random tests and, if the
// trial is thorough, its sweep have passed.
func (c *core) search(t *trial, patience int) []packed.Bits {
	s := &hunt{core: c, trial: t, patience: patience, unreplayed: c.Asked(), x: packed.NewVector(c.vars)}
	c.Testing(func() {
		s.replay()
		if t.sweep != nil {
			for s.open() && s.passed < t.sweep.size()/64 { // until the sweep is worth preparing
				s.askGroup()
			}
			s.runSweep()
		}
		for s.open() {
			s.askGroup()
		}
	})
	if len(s.errors) > 0 {
		t.history.longestWait = max(t.history.longestWait, min(s.passed, patience))
	}
	t.history.meanWait += (min(float64(s.passed), 4*t.history.meanWait+4) - t.history.meanWait) / 4
	return s.errors
}

// over reports whether the search has succeeded or taken too long.
func (s *hunt) over() bool {
	return len(s.errors) > 0 || s.passed >= int(max(maxSearchWork/int64(s.cost), minPatience))
}

// open reports whether more random tests are due.
func (s *hunt) open() bool { return !s.over() && s.passed < s.patience }

// groupSize is as many tests as an error has lately taken to find, and more once
// many have passed, so that workers have something to share.
func (s *hunt) groupSize() int { return min(1+max(s.passed/8, int(s.history.meanWait)), maxGroup) }

// runSweep adds a share of the sweep to each group.
func (s *hunt) runSweep() {
	if s.over() {
		return
	}
	wide, known := s.sweep.width() > sweepWidth, 0
	for x := range s.tester.sweep(s.sweep) {
		if !s.addTest(x, nil) {
			known++
		}
		share := s.groupSize()
		if wide && s.open() {
			share /= 4
		}
		if len(s.tests)+known/8 >= share {
			if s.askGroup(); s.over() || !s.thorough && !s.open() {
				return
			}
			known = 0
		}
	}
	s.askGroup()
}

// askGroup fills the group with random tests and asks it.
func (s *hunt) askGroup() {
	size := s.groupSize()
	for range min(size, s.patience-s.passed) {
		s.addRandomTest()
	}
	s.passed, s.tested = s.passed+size, s.tested+size
	for i, answer := range s.askRequested() {
		if test := s.tests[i]; answer != test.predicted {
			if s.errors = append(s.errors, test.query); test.random {
				s.history.proven = append(s.history.proven, test.recipe)
			}
		}
	}
	s.tests, s.tester.mistakes = s.tests[:0], append(s.tester.mistakes, s.errors...)
	if len(s.errors) == 0 {
		s.replay()
	}
}

// replay checks the next few cached answers, which cost no queries.
func (s *hunt) replay() {
	for range min(replaysPerTest*s.groupSize(), s.unreplayed) {
		if s.unreplayed, s.replayed = s.unreplayed-1, s.replayed-1; s.replayed < 0 {
			s.replayed = s.Asked() - 1
		}
		s.spend(s.cost / 16)
		q, answer := s.Answer(s.replayed)
		if q.Unpack(s.x); (s.only == nil || s.only(s.x)) && s.eval(s.x) != answer {
			s.errors = []packed.Bits{q}
			return
		}
	}
}

func (s *hunt) addRandomTest() {
	const attempts = 3
	for range attempts {
		s.recipe = s.tester.recipe(s.trial, s.passed)
		if s.make(s.x, &s.recipe); s.addTest(s.x, &s.recipe) {
			return
		}
	}
}

// addTest adds x to the group, unless it is known to pass. The recipe is nil for
// a test from a sweep.
func (s *hunt) addTest(x packed.Vector, r *recipe) bool {
	s.spend(s.cost)
	q, predicted := s.arena.Pack(x), s.eval(x)
	if answer, known := s.Known(q); known && answer == predicted {
		return false
	}
	added := test{query: q, predicted: predicted, random: r != nil}
	if added.random {
		added.recipe = *r
	}
	s.requests, s.tests = append(s.requests, q), append(s.tests, added)
	return true
}

type test struct {
	query     packed.Bits
	predicted bool
	random    bool // made from the recipe, and not by a sweep
	recipe    recipe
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
func (c *core) refute(h *automaton.Automaton, t *trial, patience int) (errors []packed.Bits) {
	if c.guide.Refute != nil {
		errors = c.guide.Refute(h, func(patience int, thorough bool) []packed.Bits {
			t.thorough = thorough
			return c.search(t, patience)
		})
		c.tester.mistakes = append(c.tester.mistakes, errors...)
		return errors
	}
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
		return c.FirstErrorOnce(h, search.Uniform(c.vars, cheapSamples, c.Rand()))
	}})
	if found && len(errors) == 0 {
		errors, c.tester.mistakes = []packed.Bits{q}, append(c.tester.mistakes, q)
	}
	return errors
}
