// Package function learns a Boolean function about which nothing is known.
//
// Most of the work is done by a grower, which finds the variables that matter
// and a good order for them, and learns a deterministic automaton. It has no
// proved bound. Tablers, which have one, take turns with it: one in the given
// order always gets a small share of the queries, and one in the grower's order
// gets most of them while the grower's hypothesis is of low rank. The first
// hypothesis to survive its tests is the result.
package function

import (
	"math"
	"slices"

	"github.com/querylearn/querylearn/internal/algebra/gf"
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/learn/search"
	"github.com/querylearn/querylearn/internal/model/automaton"
	"github.com/querylearn/querylearn/internal/model/bdd"
	"github.com/querylearn/querylearn/internal/session"
)

const (
	// The grower is direct unless there are so many variables that most are likely
	// to be irrelevant. It starts again on a subcube if it gets too wide.
	maxDirectVars, maxDirectWidth = 256, 8

	minRankWidth = 12 // below this a diagram is cheap whatever its rank

	maxOrderQueries = 50_000 // spent on an order for a table of every answer

	// The fallback starts after this many queries, and four for each pair of
	// variables.
	fallbackDelay = 20_000

	// The tablers get these numbers of queries for each of the others'.
	fallbackShare = 1.0 / 16
	lowRankShare  = 8.0

	// Before a run gives up, the fallback gets as many queries again, up to this.
	maxLastChance = 1_000_000
)

// A contender is a learner and the queries that it is owed.
type contender struct {
	learner interface {
		step() (done bool)
		hypothesis() *automaton.Automaton
	}
	credit float64
}

// A race shares the queries of a run among its learners.
type race struct {
	*core
	value  bool // at the base point
	grower *grower

	fallback, favourite contender
	lowRank             bool
	lastChance          bool                 // the fallback has been given it
	rankedAt            int                  // the grower's size when lowRank was worked out
	resting             *automaton.Automaton // the grower's hypothesis, if copied since its last turn
	proposedAt          int                  // a number of queries asked
}

// LearnGuided is [Learn] with a guide.
func LearnGuided(run *Run, vars int, field *gf.Field, guide Guide) {
	r := &race{core: &core{Run: run, vars: vars, field: field, guide: guide}}
	r.hold(8 * int64(vars))
	r.tester = newTester(vars, r.Rand())
	done := false
	if guide.Base != nil {
		copy(r.tester.base, guide.Base)
		r.value = r.ask(guide.Base)
	} else {
		done = !r.findBase()
	}
	r.grower = newGrower(r.core, r.value, vars <= maxDirectVars && !done && guide.Start == nil)
	if guide.Start != nil {
		d := guide.Start.Layered()
		r.grower.load(d)
		r.grower.reordered, r.grower.costs.sifted, r.grower.costs.fullySifted = true, d.Cost, d.Cost
	}
	for !done && !r.wantsEnumeration {
		done = r.turn()
		// If every input will be tried anyway, it is enough to find an order.
		if r.Cheap() && r.Enumerates(0) && r.Asked() > min(1<<vars/16, maxOrderQueries) {
			r.wantsEnumeration = true
		}
	}
	if r.wantsEnumeration {
		r.tabulate(r.grower.order)
	}
}

// turn lets one learner take a step, and reports whether the run is done.
func (r *race) turn() (done bool) {
	// A grower that has got too large leaves the rest of the run to the tablers.
	retired := float64(r.grower.size()) > (maxStates+8*float64(r.vars))*r.allowance()
	if retired && !r.lowRank {
		// A diagram that is far from right need not show the target's low rank.
		if !r.lastChance {
			r.lastChance = true
			r.fallback.credit += min(float64(r.Asked()), maxLastChance*r.allowance())
		}
		if r.fallback.credit <= 0 {
			r.giveUp()
		}
	}
	before := r.Asked()
	var c *contender
	switch {
	case r.fallback.credit > 0:
		if c = &r.fallback; c.learner == nil {
			c.learner = newTabler(r.core, search.Range(r.vars))
		}
	case r.favourite.credit > 0 || retired:
		if c = &r.favourite; c.learner == nil {
			c.learner = newTabler(r.core, automaton.Interleave(r.grower.order, search.Range(r.vars)))
		}
	default:
		return r.growerTurn()
	}
	if c.learner.step() {
		return true
	}
	spent := float64(r.Asked() - before + 1)
	if c.credit -= spent; c == &r.favourite {
		r.payFallback(spent)
	}
	if r.lowRank && r.favourite.learner != nil {
		r.Propose(r.favourite.learner.hypothesis())
	} else {
		if r.resting == nil {
			r.resting = r.grower.hypothesis()
		}
		r.Propose(r.resting)
	}
	return false
}

// growerTurn also earns the tablers their credit, and changes course if need be.
func (r *race) growerTurn() (done bool) {
	l, before := r.grower, r.Asked()
	r.resting = nil
	if l.step() {
		return true
	}
	if r.Asked()-r.proposedAt > l.size()/32 { // copying a large automaton is slow
		r.Propose(l.hypothesis())
		r.proposedAt = r.Asked()
	}
	spent := float64(r.Asked() - before)
	r.payFallback(spent)
	if r.lowRank {
		r.favourite.credit += lowRankShare * spent
	}
	switch width := l.width(); {
	case l.direct && width > maxDirectWidth:
		r.grower = newGrower(r.core, r.value, false)
	case !l.direct && width >= minRankWidth && l.stage.fresh == nil && l.size() > r.rankedAt+r.rankedAt/4:
		r.lowRank, r.rankedAt = l.isLowRank(), l.size()
	}
	return false
}

// payFallback keeps the cost of the whole run within a constant multiple of the
// fallback's, which is polynomial whatever the other learners do.
func (r *race) payFallback(spent float64) {
	if float64(r.Asked()) > fallbackDelay+4*math.Pow(float64(r.vars), 2) {
		r.fallback.credit += fallbackShare * spent
	}
}

// tabulate asks every query and builds the diagram of the answers. It tries two
// orders: the most significant variable first, and the learned one, completed.
func (c *core) tabulate(learned []int) {
	table, descending := c.AllAnswers(), search.Range(c.vars)
	slices.Reverse(descending)
	c.hold(int64(len(table)) * 128 / int64(c.vars+1)) // no diagram has over 2^(n+1)/n nodes
	best := bdd.FromTable(descending, table, len(table), c.Poll)
	limit := best.Size()
	if limit > maxStates { // checking the first order alone stays in the processor's cache
		limit -= limit / 10
	}
	if d := bdd.FromTable(automaton.Interleave(learned, search.Range(c.vars)), table, limit, c.Poll); d != nil {
		best = d
	}
	c.Refute(automaton.FromDiagram(c.field, best), session.Tests[packed.Bits]{})
}
