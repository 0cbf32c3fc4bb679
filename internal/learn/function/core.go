package function

import (
	"github.com/querylearn/querylearn/internal/algebra/gf"
	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/automaton"
	"github.com/querylearn/querylearn/internal/session"
)

// A Run is a session whose hypotheses are automata.
type Run = session.Run[packed.Bits, bool, *automaton.Automaton]

// A core is what the learners of one run share.
type core struct {
	*Run
	vars   int
	field  *gf.Field
	tester *tester
	guide  Guide

	work, bytes int64

	tested           int  // random tests so far
	replayed         int  // the cached answer that was checked last
	wantsEnumeration bool // the learners stop, and every input is tried

	arena    packed.Arena
	requests []packed.Bits
	tests    []test
	answers  []bool
}

// The limits on work and states are these for the default limit on queries, and
// grow in proportion if the caller raises it.
const (
	defaultQueries = 10_000_000
	maxWork        = 20e9    // a unit is one or two nanoseconds
	maxStates      = 1 << 16 // and eight for each variable
	queryWork      = 200
)

func (c *core) allowance() float64 { return max(1, float64(c.MaxQueries())/defaultQueries) }

// spend counts work, and ends the run if there has been too much or the context
// is done.
func (c *core) spend(work int) {
	c.Poll()
	if c.work += int64(work); float64(c.work) > maxWork*c.allowance() {
		c.giveUp()
	}
}

func (c *core) giveUp() {
	c.Fail(fault.Limit("found no small automaton in %d queries; a hash or a multiplier has none, "+
		"so choose a learner that suits the target, or raise MaxQueries to search for longer", c.Asked()))
}

// hold declares more memory.
func (c *core) hold(bytes int64) {
	c.bytes += bytes
	c.Hold(c.bytes)
}

func (c *core) ask(x packed.Vector) bool { return c.Ask(c.arena.Pack(x)) }

// request adds x to the next group of queries.
func (c *core) request(x packed.Vector) { c.requests = append(c.requests, c.arena.Pack(x)) }

// askRequested returns the answers to the group, until the next is asked.
func (c *core) askRequested() []bool {
	c.spend(queryWork * len(c.requests))
	c.answers, c.requests = c.AskAll(c.answers[:0], c.requests), c.requests[:0]
	return c.answers
}
