package function

// This file runs tests until one fails, and decides when to stop.

import (
	"cmp"
	"iter"
	"math"
	"math/rand/v2"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/learn/search"
	"github.com/querylearn/querylearn/internal/model/automaton"
	"github.com/querylearn/querylearn/internal/session"
)

// A tester stands in for a teacher. The learners of a run share one.
type tester struct {
	run    *Run
	oracle *oracle
	guide  Guide
	vars   int
	rng    *rand.Rand

	base     packed.Vector
	mistakes []packed.Bits // the hints and counterexamples
	hints    int           // how many of those
	rising   packed.Vector // each variable has the value that last made a hypothesis true
	spare    packed.Vector

	nextGeneral func() (string, bool)
	stopGeneral func()

	replayed  int  // the cached answer that was checked last
	passedAt  int  // the queries asked before the first hypothesis that passed its tests, if any has
	enumerate bool // the learners stop, and every input is tried
}

func newTester(o *oracle, vars int, guide Guide) *tester {
	t := &tester{run: o.run, oracle: o, guide: guide, vars: vars, rng: o.run.Rand()}
	t.base, t.rising, t.spare = packed.NewVector(vars), packed.NewVector(vars), packed.NewVector(vars)
	t.rising.Randomize(vars, t.rng)
	t.nextGeneral, t.stopGeneral = iter.Pull(search.GeneralTests(vars, nil, t.rng))
	return t
}

// A trial says how to test a hypothesis.
type trial struct {
	eval    func(packed.Vector) bool
	make    func(x packed.Vector, stale float64) // overwrites x with a random test
	history *history
	cost    int // the work of one test

	only  func(packed.Vector) bool // if not nil, picks the cached answers to check
	sweep *graph                   // if not nil, is swept too
}

// A history is what the earlier searches of one kind have shown.
type history struct {
	patience search.Patience
	meanWait float64 // the tests that a recent search took
}

// search looks for errors until it finds some or patience random tests have passed. It
// runs the sweep beside them, and to its end if it is thorough.
func (t *tester) search(tr trial, patience int, thorough bool) (errors []packed.Bits) {
	x, passed, unreplayed := packed.NewVector(t.vars), 0, t.run.Asked()
	var predicted []bool
	add := func(x packed.Vector) bool {
		t.oracle.spend(tr.cost)
		value := tr.eval(x)
		if answer, known := t.oracle.known(x); known && answer == value {
			return false
		}
		t.oracle.request(x)
		predicted = append(predicted, value)
		return true
	}
	nextSwept, stop := iter.Pull(t.sweep(tr.sweep))
	defer stop()
	sweeping, sweepShare := tr.sweep != nil, 1
	if sweeping && tr.sweep.width() > sweepWidth {
		sweepShare = 4
	}

	t.run.Testing(func() {
		for limit := max(maxSearchWork/int64(tr.cost), minPatience); int64(passed) < limit; {
			// A group is as many tests as an error has lately taken to find, and more once
			// many have passed, so that workers have something to share.
			size := min(1+max(passed/8, int(tr.history.meanWait)), maxGroup)
			errors = t.replay(tr, x, min(replaysPerTest*size, unreplayed))
			unreplayed = max(unreplayed-replaysPerTest*size, 0)
			if len(errors) > 0 || passed >= patience && !(thorough && sweeping) {
				return
			}

			swept := size
			if passed < patience {
				swept /= sweepShare
			}
			// At first the sweep is not worth preparing, and later much of it is cached.
			for left := 8 * swept; sweeping && left > 0 && passed >= tr.sweep.size()/64; left-- {
				var y packed.Vector
				y, sweeping = nextSwept()
				if sweeping && add(y) {
					left -= 7
				}
			}
			stale := float64(passed) / (float64(passed) + max(staleAfter, staleWaits*tr.history.meanWait))
			for tries, left := 3*size, min(size, patience-passed); tries > 0 && left > 0; tries-- {
				tr.make(x, stale)
				if add(x) {
					left--
				}
			}
			passed += size

			tests := t.oracle.requests
			for i, answer := range t.oracle.askRequested() {
				if answer != predicted[i] {
					errors = append(errors, tests[i])
				}
			}
			predicted, t.mistakes = predicted[:0], append(t.mistakes, errors...)
			if len(errors) > 0 {
				tr.history.patience.Refuted(min(passed, patience))
				return
			}
		}
	})
	tr.history.meanWait += (min(float64(passed), 4*tr.history.meanWait+4) - tr.history.meanWait) / 4
	return errors
}

// replay checks the next few cached answers, which cost no queries.
func (t *tester) replay(tr trial, x packed.Vector, count int) []packed.Bits {
	for range count {
		t.oracle.spend(tr.cost / 16)
		t.replayed = cmp.Or(t.replayed, t.run.Asked()) - 1
		q, answer := t.run.Answer(t.replayed)
		q.Unpack(x)
		if (tr.only == nil || tr.only(x)) && tr.eval(x) != answer {
			return []packed.Bits{q}
		}
	}
	return nil
}

// peekOrSearch searches only if the guide has no free counterexample to g.
func (t *tester) peekOrSearch(g *graph, tr trial, patience int) []packed.Bits {
	if t.guide.Peek != nil {
		if errors := t.guide.Peek(g.snapshot()); len(errors) > 0 {
			t.mistakes = append(t.mistakes, errors...)
			return errors
		}
	}
	return t.search(tr, patience, false)
}

// patience returns how many random tests a hypothesis with the given number of states
// must pass. A target that has been hard to learn gets more.
func (t *tester) patience(tr trial, states int, ignoresSome bool) int {
	tests := tr.history.patience.Tests(minPatience + patiencePerState*states + cmp.Or(t.passedAt, t.run.Asked())/2)
	if ignoresSome {
		tests += minPatience
	}
	if t.passedAt > 0 { // the Effort has found an error, and will test the next hypothesis too
		tests /= 4
	}
	return tests
}

// enumerates reports whether every input is tried, given the cost of the alternative.
func (t *tester) enumerates(cost int) bool {
	if t.guide.Refute != nil {
		return false
	}
	return t.run.Enumerates(float64(cost)) || t.run.Enumerates(float64(t.run.Effort())) && t.run.Affords(math.Ldexp(1, t.vars))
}

// refute is an equivalence query. It returns no counterexample if the run is done, or
// if all that is left is to try every input.
func (t *tester) refute(h *automaton.Automaton, tr trial, patience int) (errors []packed.Bits) {
	if t.guide.Refute != nil {
		errors = t.guide.Refute(h, func(patience int, thorough bool) []packed.Bits { return t.search(tr, patience, thorough) })
		t.mistakes = append(t.mistakes, errors...)
		return errors
	}
	if t.enumerates(2*patience + t.run.Asked()) { // a proof is worth doubling the cost of the run
		t.run.Propose(h)
		errors = t.search(tr, min(1<<t.vars/8, 2*minPatience), false)
		t.enumerate = len(errors) == 0
		return errors
	}
	q, _, found := t.run.Refute(h, session.Tests[packed.Bits]{
		Search: func() (packed.Bits, bool) {
			before := t.run.Asked()
			errors = t.search(tr, patience, true)
			if len(errors) > 0 {
				return errors[0], true
			}
			t.passedAt = cmp.Or(t.passedAt, before)
			return "", false
		},
		Harder: func(int) iter.Seq[packed.Bits] { return t.harder(tr) },
	})
	if found && len(errors) == 0 {
		errors, t.mistakes = []packed.Bits{q}, append(t.mistakes, q)
	}
	return errors
}

// harder yields a trial's random tests without end, as they are once many have passed.
func (t *tester) harder(tr trial) iter.Seq[packed.Bits] {
	return func(yield func(packed.Bits) bool) {
		x := packed.NewVector(t.vars)
		for {
			t.oracle.spend(tr.cost)
			tr.make(x, 1)
			if t.hints > 0 && t.chance(boundaryShare) {
				t.mistakes[t.rng.IntN(t.hints)].Unpack(x)
				if t.chance(0.25) {
					t.crossHints(x)
				}
				t.moveToBoundary(x, tr)
			}
			if !yield(t.oracle.arena.Pack(x)) {
				return
			}
		}
	}
}
