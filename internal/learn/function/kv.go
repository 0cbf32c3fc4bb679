package function

// This file holds the main loop of the Kearns–Vazirani learner.

import (
	"slices"

	"github.com/querylearn/querylearn/internal/algebra/gf"
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/automaton"
	"github.com/querylearn/querylearn/internal/model/bdd"
)

// A kvLearner learns a deterministic automaton on a growing subcube. Each stage frees a
// few variables, repairs the automaton until tests inside the subcube pass, and then
// looks for a better order. The search for an order is thus given a nearly exact
// function, and is not misled by a hypothesis's errors.
type kvLearner struct {
	*graph
	run    *Run
	oracle *oracle
	tester *tester
	field  *gf.Field

	// A direct learner has every variable free from the start, in the given order. That
	// is the cheapest way to learn an automaton that is small in that order.
	direct  bool
	repairs int // counterexamples so far

	stage    stage
	deferred deferral
	surprise float64 // the mean number of errors found in recent stages

	support  supportSearch
	ordering orderSearch
	priors   priors

	inside, whole history

	scratch packed.Vector
	edges   []edge
}

type stage struct {
	fresh    []int // the variables that it freed; none once it has settled
	errors   int
	sizeFrom int // when it began or last reordered
}

// A deferral is a counterexample that needs variables freed. If they are many it gives
// no clue to their order, so it waits a while for one that needs fewer.
type deferral struct {
	point     packed.Vector
	variables []int
	until     int // a number of queries asked
}

func newKVLearner(t *tester, field *gf.Field, start *bdd.Diagram) *kvLearner {
	d := start.Layered()
	l := &kvLearner{graph: newGraph(t.vars, t.base, d), run: t.run, oracle: t.oracle, tester: t, field: field}
	l.ordering = orderSearch{sifted: d.Cost, fullySifted: d.Cost}
	if len(d.Order) == 0 {
		l.ordering.pattern = pattern{t.vars, 1}
	}
	for e := range l.edgesDown {
		l.guess(e).trusted = true
	}
	l.scratch = packed.NewVector(t.vars)
	return l
}

// bytes returns the memory that the graph and its hypotheses take with some more levels.
func (l *kvLearner) bytes(levels int) int64 {
	states := int64(l.size())
	if levels > 0 {
		states += int64(levels) * int64(l.width()+1)
	}
	return bytesPerVariable*int64(l.tester.vars) + states*(bytesPerState+16*int64(len(l.base)))
}

func (l *kvLearner) hypothesis() *automaton.Automaton {
	l.oracle.spend(2 * l.size())
	return automaton.FromDiagram(l.field, l.snapshot())
}

// wholeTrial tests the graph on the whole cube.
func (l *kvLearner) wholeTrial() trial {
	ignoresSome := l.ignoresSome()
	return trial{
		cost: 400 + 25*len(l.order) + 50*len(l.base), history: &l.whole, eval: l.eval, sweep: l.graph,
		make: func(x packed.Vector, stale float64) {
			l.tester.guided(x, l.graph, stale, ignoresSome)
		},
	}
}

// insideTrial tests the part of the subcube that the stage has added.
func (l *kvLearner) insideTrial() trial {
	t, rng := l.wholeTrial(), l.run.Rand()
	t.history, t.only, t.sweep = &l.inside, l.contains, nil
	t.make = func(x packed.Vector, stale float64) {
		l.tester.guided(x, l.graph, stale, false)
		x.Blend(l.free(), x, l.base)
		if rng.IntN(4) > 0 {
			variable := l.stage.fresh[rng.IntN(len(l.stage.fresh))]
			x.Set(variable, !l.base.At(variable))
		}
	}
	return t
}

// deferralTrial looks for a counterexample that needs fewer variables freed. The
// deferred one shows where the outside matters, and an error that random bits
// bring about there cannot depend on many of them.
func (l *kvLearner) deferralTrial() trial {
	t := l.wholeTrial()
	t.only, t.sweep = l.contains, nil // or the deferred one would be found again and again
	t.make = func(x packed.Vector, stale float64) {
		copy(l.scratch, l.deferred.point)
		if l.run.Rand().IntN(2) == 0 {
			l.tester.guided(l.scratch, l.graph, stale, false)
		}
		l.tester.fill(x, fillUniform, 0)
		x.Blend(l.free(), l.scratch, x)
	}
	return t
}

// step does a bounded amount of learning, and reports whether the run is done.
func (l *kvLearner) step() (done bool) {
	switch d := l.deferred; {
	case l.stage.fresh != nil:
		l.settle()
	case d.point != nil && l.run.Asked() >= d.until:
		l.deferred = deferral{}
		if l.eval(d.point) != l.oracle.ask(d.point) {
			l.enlarge(d.point, d.variables)
			l.stage = stage{fresh: d.variables, sizeFrom: l.size()}
			l.repair(d.point)
		}
	case d.point != nil:
		l.deferred.until-- // errors that cost no queries must not put it off for ever
		errors := l.tester.peekOrSearch(l.graph, l.deferralTrial(), d.until-l.run.Asked())
		if len(errors) == 0 {
			l.deferred.until = 0
		}
		l.learn(errors)
	case !l.run.HasTeacher() && len(l.guesses()) > 0:
		l.confirmGuesses()
	default:
		t := l.wholeTrial()
		errors := l.tester.refute(l.hypothesis(), t, l.tester.patience(t, l.size(), l.ignoresSome()))
		if len(errors) == 0 {
			return true
		}
		l.learn(errors)
		l.reorder()
	}
	return false
}

func (l *kvLearner) guesses() (edges []edge) {
	for e := range l.edgesDown {
		if g := l.guess(e); !g.sorted && !g.trusted && !l.isEntry(e) {
			edges = append(edges, e)
		}
	}
	return edges
}

// confirmGuesses sorts every guess, unless tests find an error sooner. Most guesses are
// right, but a wrong one in a wide cut can hide from many thousands of tests.
func (l *kvLearner) confirmGuesses() {
	guesses := l.guesses()
	l.run.Propose(l.hypothesis())
	errors := l.tester.peekOrSearch(l.graph, l.wholeTrial(), len(guesses)/guessesPerTest)
	if len(errors) == 0 {
		l.sort(guesses...)
	}
	l.learn(errors)
	l.reorder()
}

// learn corrects the counterexamples that survive a move into the subcube. Of
// the others it defers the one that needs the fewest variables freed.
func (l *kvLearner) learn(errors []packed.Bits) {
	for _, q := range errors {
		x, d := q.Vector(l.tester.vars), &l.deferred
		if l.eval(x) == l.run.Ask(q) {
			continue
		}
		inside := slices.Clone(x).Blend(l.free(), x, l.base)
		if l.oracle.ask(inside) != l.eval(inside) {
			l.repair(inside)
		} else if d.point == nil || len(d.variables) > freeAtOnce {
			limit := l.tester.vars
			if d.point != nil {
				limit = len(d.variables) - 1
			}
			if variables := l.shrink(x, limit); variables != nil {
				*d = deferral{x, variables, l.run.Asked() + deferPerVariable*(len(variables)-freeAtOnce)}
			}
		}
	}
}

// settle looks for errors inside the subcube, and ends the stage if they have
// become rare.
func (l *kvLearner) settle() {
	s := &l.stage
	perError, most := stageTestsPerError, min(stageTestsPerState*l.width(), maxStageTests)
	if l.run.HasTeacher() {
		// It catches what is missed, so the tests serve only to place the variables still to come.
		perError = taughtTestsPerError
		most = min(taughtTestsPerState*l.width(), taughtTestsPerVariable*(l.tester.vars-len(l.order)), maxStageTests)
	}
	patience := min(1+int(perError*(l.surprise+float64(s.errors))), most)
	errors := l.tester.search(l.insideTrial(), patience, false)
	if len(errors) == 0 {
		l.surprise += (float64(s.errors) - l.surprise) / 3
		l.reorder()
		s.fresh = nil
		return
	}
	s.errors++
	l.learn(errors)
	if l.size() > s.sizeFrom+s.sizeFrom/3+10 { // a variable is probably misplaced
		l.reorder()
		s.sizeFrom = l.size()
	}
}
