package blackbox

// This file runs tests until one fails.

import (
	"github.com/querylearn/querylearn/internal/layered"
	"github.com/querylearn/querylearn/internal/packed"
	"github.com/querylearn/querylearn/internal/session"
)

// A trial says how to test a hypothesis.
type trial struct {
	eval   func(packed.Vector) bool
	make   func(x packed.Vector, r *recipe) // overwrites x, and may amend the recipe
	proven *[]recipe                        // those that have found errors
	cost   int                              // the work of one test

	only  func(packed.Vector) bool // if not nil, picks the cached answers to check
	sweep *graph                   // if not nil, is swept too
}

const (
	maxGroup       = 256
	replaysPerTest = 8
)

var pSweepAfter = 0
var pSweepWidth = 12
var pGroup = 16

// search looks for errors until it finds some, or patience random tests and any
// sweep have passed. It asks tests in groups that grow with the number passed,
// and between them checks some cached answers, which cost nothing.
func (c *core) search(t trial, patience int) (errors []packed.Bits) {
	x := packed.NewVector(c.vars)
	var s *sweep
	c.Testing(func() {
		for passed := 0; len(errors) == 0 && (passed < patience || s != nil && s.left > 0); {
			size := min(1+passed/pGroup, maxGroup)
			if errors = c.replay(t, x, replaysPerTest*size); len(errors) > 0 {
				return
			}
			for range min(size, patience-passed) {
				c.addRandomTest(t, x, passed)
			}
			if s == nil && t.sweep != nil && passed >= pSweepAfter+t.sweep.size()/64 {
				s = c.tester.newSweep(t.sweep)
			}
			quota := size
			if passed < patience && t.sweep != nil && t.sweep.width() > pSweepWidth { // random tests do better on a wide automaton
				quota = size / 4
			}
			for added, tries := 0, 0; s != nil && added < quota && tries < 8*size && s.make(x, c.Rand()); tries++ {
				if c.addTest(t, x, nil) {
					added++
				}
			}
			passed += size
			if errors = c.askTests(t); len(errors) > 0 {
				c.longestWait = max(c.longestWait, min(passed, patience))
			}
		}
	})
	return errors
}

// replay checks the next few cached answers.
func (c *core) replay(t trial, x packed.Vector, count int) (errors []packed.Bits) {
	for range min(count, c.Asked()) {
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

func (c *core) addRandomTest(t trial, x packed.Vector, passed int) {
	const attempts = 3
	for range attempts {
		r := c.tester.recipe(*t.proven, passed)
		if t.make(x, &r); c.addTest(t, x, &r) {
			return
		}
	}
}

// addTest adds x to the group, unless it is known to pass.
func (c *core) addTest(t trial, x packed.Vector, r *recipe) bool {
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
func (c *core) askTests(t trial) (errors []packed.Bits) {
	for i, answer := range c.askRequested() {
		if test := c.tests[i]; answer != test.predicted {
			if errors = append(errors, test.query); test.random {
				*t.proven = append(*t.proven, test.recipe)
			}
		}
	}
	c.tests, c.tester.mistakes = c.tests[:0], append(c.tester.mistakes, errors...)
	return errors
}

var pPat = float64(8)
var pPat0 = float64(3000)
var pPatAsked = float64(0.5)

// patience returns how many random tests a hypothesis with the given number of
// states must pass. A target whose errors have been hard to find gets more.
func (c *core) patience(states int) int {
	return int(max(pPat0+pPat*float64(states)+pPatAsked*float64(c.Asked()), 4*float64(c.longestWait)))
}

// refute is an equivalence query. It returns no counterexample if the run is
// done, or if all that is left is to try every input.
func (c *core) refute(h *layered.Automaton, t trial, states int) (errors []packed.Bits) {
	patience := c.patience(states)
	if c.Enumerates(float64(patience)) {
		errors = c.search(t, min(patience, 1<<c.vars/8))
		c.wantsEnumeration = len(errors) == 0
		return errors
	}
	q, _, found := c.Refute(h, session.Tests[packed.Bits]{Search: func() (packed.Bits, bool) {
		if errors = c.search(t, patience); len(errors) == 0 {
			return "", false
		}
		return errors[0], true
	}})
	if found && len(errors) == 0 {
		errors, c.tester.mistakes = []packed.Bits{q}, append(c.tester.mistakes, q)
	}
	return errors
}
