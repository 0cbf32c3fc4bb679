package function

// This file shares the queries of a run among its learners.

import (
	"cmp"
	"math"
	"slices"

	"github.com/querylearn/querylearn/internal/algebra/gf"
	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/learn/function/hankel"
	"github.com/querylearn/querylearn/internal/learn/search"
	"github.com/querylearn/querylearn/internal/model/automaton"
	"github.com/querylearn/querylearn/internal/model/bdd"
	"github.com/querylearn/querylearn/internal/session"
)

// A portfolio holds the learners of one run.
type portfolio struct {
	run    *Run
	vars   int
	field  *gf.Field
	oracle *oracle
	tester *tester

	kv       *kvLearner
	residues residueSearch

	// The tables read the variables in the given order and in the learned one.
	given, learned share
	lastChance     bool // the first has been given it
	lowRank        bool // the second is likely to beat the trees
	rankedAt       int  // the size of the graph when that was worked out

	proposedAt int // the number of queries asked when the graph was last proposed
}

// A share is a Hankel learner, once it has begun, and the queries that it is owed.
type share struct {
	learner *hankelLearner
	credit  float64
}

// LearnGuided is [Learn] with a guide.
func LearnGuided(run *Run, vars int, field *gf.Field, guide Guide) {
	run.Hold(bytesPerVariable * int64(vars))
	o := &oracle{run: run}
	p := &portfolio{run: run, vars: vars, field: field, oracle: o, tester: newTester(o, vars, guide)}
	defer p.tester.stopGeneral()

	done := false
	if guide.Base != nil {
		copy(p.tester.base, guide.Base)
	} else {
		done = !p.findBase()
	}
	if guide.Start == nil && !done && vars <= maxDirectVars {
		p.startDirect()
	} else {
		p.restart(guide.Start)
	}
	for !done && !p.tester.enumerate && !p.orderIsEnough() {
		run.Hold(p.bytes())
		done = p.turn()
	}
	if !done || p.tester.enumerate {
		p.tabulate()
	}
}

// restart replaces the Kearns–Vazirani learner by one that starts from a diagram, or
// from the base point alone if that is nil.
func (p *portfolio) restart(start *bdd.Diagram) {
	p.kv = newKVLearner(p.tester, p.field, cmp.Or(start, bdd.Constant(p.oracle.ask(p.tester.base))))
	p.lowRank, p.rankedAt = false, 0
}

func (p *portfolio) bytes() int64 {
	return p.kv.bytes(0) + p.given.learner.bytes() + p.learned.learner.bytes()
}

// turn lets one learner take a step, and reports whether the run is done.
func (p *portfolio) turn() (done bool) {
	// A graph that has got too large leaves the rest of the run to the tables.
	retired := float64(p.kv.size()) > (maxStates+statesPerVariable*float64(p.vars))*p.run.MaxWork()
	if retired && !p.lowRank {
		// A graph that is far from right need not show the target's low rank.
		if !p.lastChance {
			p.lastChance = true
			p.given.credit += min(float64(p.run.Asked()), maxLastChance*p.run.MaxWork())
		}
		if p.given.credit <= 0 {
			p.run.Fail(fault.Limit("found no small automaton in %d queries; raise MaxWork, or %s", p.run.Asked(), advice))
		}
	}
	switch {
	case p.given.credit > 0:
		return p.tableTurn(&p.given, nil)
	case p.learned.credit > 0 || retired:
		return p.tableTurn(&p.learned, p.kv.order)
	}
	return p.kvTurn()
}

// tableTurn begins the share's learner if need be, in an order that extends the given one.
func (p *portfolio) tableTurn(s *share, order []int) (done bool) {
	before := p.run.Asked()
	if s.learner == nil {
		p.run.Hold(p.bytes() + hankel.EmptyBytes(p.vars))
		s.learner = newHankelLearner(p.tester, p.field, automaton.Interleave(order, search.Range(p.vars)))
	}
	if s.learner.step() {
		return true
	}
	spent := float64(p.run.Asked() - before + 1)
	s.credit -= spent
	if s == &p.learned {
		p.payGivenOrder(spent)
	}
	if p.lowRank && p.learned.learner != nil {
		p.run.Propose(p.learned.learner.hypothesis)
	} else {
		p.run.Propose(p.kv.hypothesis())
	}
	return false
}

// kvTurn also earns the tables their credit, and changes course if need be.
func (p *portfolio) kvTurn() (done bool) {
	l, before := p.kv, p.run.Asked()
	if l.step() {
		return true
	}
	if p.run.Asked()-p.proposedAt >= l.size()/statesPerProposal {
		p.run.Propose(l.hypothesis())
		p.proposedAt = p.run.Asked()
	}
	spent := float64(p.run.Asked() - before)
	p.payGivenOrder(spent)
	if p.lowRank {
		p.learned.credit += lowRankShare * spent
	}

	width := l.width()
	if d := p.residues.step(p.oracle, l.graph); d != nil {
		p.restart(d)
		p.rankedAt = p.kv.size()
		p.run.Propose(p.kv.hypothesis())
	} else if l.direct && !l.orderServes() {
		p.restart(nil)
	} else if !l.direct && width >= minRankWidth && l.stage.fresh == nil && l.size() > p.rankedAt+p.rankedAt/4 {
		p.lowRank, p.rankedAt = l.isLowRank(), l.size()
	}
	return false
}

// payGivenOrder keeps the cost of the whole run within a constant multiple of that
// table's, which is polynomial whatever the other learners do.
func (p *portfolio) payGivenOrder(spent float64) {
	if float64(p.run.Asked()) > givenOrderDelay+4*math.Pow(float64(p.vars), 2) {
		p.given.credit += givenOrderShare * spent
	}
}

// orderIsEnough reports whether every input will be tried anyway, and the search for an
// order has had its share of them.
func (p *portfolio) orderIsEnough() bool {
	return p.tester.enumerates(0) && p.run.Asked() > min(1<<p.vars/orderShare, maxOrderQueries)
}

// tabulate asks every query and builds the diagram of the answers. It reads the most
// significant variable first, unless the learned order is clearly better.
func (p *portfolio) tabulate() {
	table, descending := p.run.AllAnswers(), search.Range(p.vars)
	slices.Reverse(descending)
	p.run.Hold(p.bytes() + int64(len(table))*128/int64(p.vars+1)) // no diagram has over 2^(n+1)/n nodes
	best := bdd.FromTable(descending, table, len(table), p.run.Poll)
	learned := automaton.Interleave(p.kv.order, search.Range(p.vars))
	best = cmp.Or(bdd.FromTable(learned, table, best.Size()-best.Size()/10, p.run.Poll), best)
	p.run.Refute(automaton.FromDiagram(p.field, best), session.Tests[packed.Bits]{})
}
