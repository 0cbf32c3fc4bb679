package blackbox

// This file runs tests until one fails.

import (
	"github.com/querylearn/querylearn/internal/layered"
	"github.com/querylearn/querylearn/internal/packed"
	"github.com/querylearn/querylearn/internal/session"
)

// A trial says what to test and how.
type trial struct {
	cost int // the work of one test

	proven *[]recipe

	eval     func(packed.Vector) bool
	make     func(x packed.Vector, r *recipe) // overwrites x, and may amend the recipe
	relevant func(packed.Vector) bool         // picks the cached answers to check
}

const (
	maxGroup       = 256
	replaysPerTest = 8
)

// search looks for errors until it finds some, or patience tests have passed. It
// asks them in groups that grow with the number passed. It also checks some
// cached answers, which cost nothing.
func (c *core) search(t trial, patience int) (errors []packed.Bits) {
	x := packed.NewVector(c.vars)
	c.Testing(func() {
		for passed := 0; passed < patience && len(errors) == 0; {
			size := min(1+passed/4, maxGroup, patience-passed)
			passed += size
			if q, found := c.replay(t, x, replaysPerTest*size); found {
				errors = append(errors, q)
				return
			}
			c.spend(size * t.cost)
			errors = c.testGroup(t, x, size, passed)
			c.longestWait = max(c.longestWait, passed*min(len(errors), 1))
		}
	})
	return errors
}

// replay checks the next few cached answers.
func (c *core) replay(t trial, x packed.Vector, count int) (packed.Bits, bool) {
	for range min(count, c.Asked()) {
		if c.replayed--; c.replayed < 0 {
			c.replayed = c.Asked() - 1
		}
		q, answer := c.Answer(c.replayed)
		if q.Unpack(x); t.relevant(x) && t.eval(x) != answer {
			return q, true
		}
	}
	return "", false
}

func (c *core) testGroup(t trial, x packed.Vector, size, passed int) (errors []packed.Bits) {
	const attempts = 3 // to find a test that has not been asked
	c.requests, c.predicted, c.recipes = c.requests[:0], c.predicted[:0], c.recipes[:0]
	for range size {
		for range attempts {
			c.Poll()
			r := c.tester.recipe(*t.proven, passed)
			t.make(x, &r)
			q, predicted := c.arena.Pack(x), t.eval(x)
			if answer, known := c.Known(q); !known || answer != predicted {
				c.requests, c.predicted, c.recipes = append(c.requests, q), append(c.predicted, predicted), append(c.recipes, r)
				break
			}
		}
	}
	c.answers = c.AskAll(c.answers[:0], c.requests)
	for i, q := range c.requests {
		if c.answers[i] != c.predicted[i] {
			*t.proven = append(*t.proven, c.recipes[i])
			errors = append(errors, q)
			c.tester.mistakes = append(c.tester.mistakes, q)
		}
	}
	c.requests = c.requests[:0]
	return errors
}

var pPat = float64(10)
var pPat0 = float64(3000)

// refute is an equivalence query about a hypothesis with the given number of
// states. It returns no counterexample if the run is done, or if all that is
// left is to try every input.
func (c *core) refute(h *layered.Automaton, t trial, states int) (errors []packed.Bits) {
	patience := int(max(pPat0+pPat*float64(states+c.vars), 4*float64(c.longestWait)))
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
