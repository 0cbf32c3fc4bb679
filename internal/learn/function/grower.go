package function

import (
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/automaton"
)

// A grower learns a deterministic automaton on a growing subcube. Each stage
// frees a few variables, repairs the automaton until tests inside the subcube
// pass, and then looks for a better order. The search for an order is thus
// given a nearly exact function, and is not misled by a hypothesis's errors.
type grower struct {
	*core
	*graph

	// A direct grower has every variable free from the start, in the given
	// order. That is the cheapest way to learn a narrow automaton.
	direct bool

	stage    stage
	deferred deferral
	surprise float64 // the mean number of errors found in recent stages

	lastFreed int
	logRuns   [2]float64 // how far shrink has had to look for a first and a later variable

	reordered bool  // the order is no longer that of the variables' numbers
	unsifted  []int // the variables freed since the last search for an order
	siftWork  int64
	costs     struct{ sifted, fullySifted float64 }

	// Some edges may be guesses, which are confirmed after this number of tests.
	guessing  bool
	confirmAt int

	inside, whole history

	scratch packed.Vector
	edges   []edge
}

type stage struct {
	fresh    []int // the variables that it freed; none once it has settled
	errors   int
	sizeFrom int // when it began or last reordered
}

const (
	freeAtOnce       = 2  // variables that are never deferred
	deferPerVariable = 20 // queries that a deferral waits for each further one
)

// A deferral is a counterexample that needs several variables freed. That gives
// no clue to their order, so it waits a while for one that needs fewer.
type deferral struct {
	point     packed.Vector
	variables []int
	until     int // a number of queries asked
}

func newGrower(c *core, value, direct bool) *grower {
	c.tester.recent = nil
	l := &grower{core: c, graph: newGraph(c.vars, c.tester.base, value), direct: direct, scratch: packed.NewVector(c.vars)}
	for variable := 0; direct && variable < c.vars; variable++ {
		l.insert(variable, variable)
	}
	if direct {
		l.guessSink(value)
	}
	return l
}

// stateBytes is the memory that a state takes, in the graph and in hypotheses.
func (l *grower) stateBytes() int64 { return 256 + 16*int64(len(l.base)) }

func (l *grower) hypothesis() *automaton.Automaton {
	l.spend(2 * l.size())
	return automaton.FromDiagram(l.field, l.snapshot())
}

// wholeTrial tests the automaton on the whole cube.
func (l *grower) wholeTrial() *trial {
	return &trial{
		cost: 400 + 25*len(l.order) + 50*len(l.base), history: &l.whole,
		eval: l.eval, sweep: l.graph,
		make: func(x packed.Vector, r *recipe) { l.tester.guided(x, l.graph, *r) },
	}
}

// insideTrial tests the part of the subcube that the stage has added.
func (l *grower) insideTrial() *trial {
	t := l.wholeTrial()
	t.history, t.only, t.sweep = &l.inside, l.contains, nil
	t.make = func(x packed.Vector, r *recipe) {
		r[aspectOutside] = outsideBase
		l.tester.guided(x, l.graph, *r)
		if fresh := l.stage.fresh; l.Rand().IntN(4) > 0 {
			variable := fresh[l.Rand().IntN(len(fresh))]
			x.Set(variable, !l.base.At(variable))
		}
	}
	return t
}

// deferralTrial looks for a counterexample that needs fewer variables freed. The
// deferred one shows where the outside matters, and an error that random bits
// bring about there cannot depend on many of them.
func (l *grower) deferralTrial() *trial {
	t := l.wholeTrial()
	t.sweep = nil
	t.make = func(x packed.Vector, r *recipe) {
		if r[aspectOutside] = outsideUniform; l.Rand().IntN(2) == 0 {
			l.tester.guided(x, l.graph, *r)
			return
		}
		x.Randomize(l.vars, l.Rand())
		x.Blend(l.free(), l.deferred.point, x)
	}
	return t
}

// step does a bounded amount of learning, and reports whether the run is done.
func (l *grower) step() (done bool) {
	switch d := l.deferred; {
	case l.guessing && l.tested >= l.confirmAt:
		l.confirmGuesses()
	case l.stage.fresh != nil:
		l.settle()
	case d.point != nil && (len(d.variables) <= freeAtOnce || l.Asked() >= d.until):
		l.deferred = deferral{}
		if l.eval(d.point) != l.ask(d.point) {
			l.enlarge(d.point, d.variables)
			l.stage = stage{fresh: d.variables, sizeFrom: l.size()}
			l.repair(d.point)
		}
	case d.point != nil:
		errors := l.peekOrSearch(l.deferralTrial(), d.until-l.Asked())
		if l.learn(errors); len(errors) == 0 {
			l.deferred.until = 0
		}
	case l.guessing: // the run must not end on a guess
		l.Propose(l.hypothesis())
		l.learn(l.peekOrSearch(l.wholeTrial(), l.confirmAt-l.tested))
		l.reorder()
	default:
		t := l.wholeTrial()
		t.thorough, t.ignoresSome = true, l.ignoresSome()
		errors := l.refute(l.hypothesis(), t, l.patience(t, l.size()))
		if len(errors) == 0 {
			return true
		}
		l.learn(errors)
		l.reorder()
	}
	return false
}

// peekOrSearch searches only if the guide has no counterexample.
func (l *grower) peekOrSearch(t *trial, patience int) []packed.Bits {
	if l.guide.Peek != nil {
		if errors := l.guide.Peek(l.snapshot()); len(errors) > 0 {
			l.tester.mistakes = append(l.tester.mistakes, errors...)
			return errors
		}
	}
	return l.search(t, patience)
}

// learn corrects the counterexamples that survive a move into the subcube. Of
// the others it defers the one that needs the fewest variables freed.
func (l *grower) learn(errors []packed.Bits) {
	for _, q := range errors {
		x, d := q.Vector(l.vars), &l.deferred
		if l.eval(x) == l.Ask(q) {
			continue
		}
		if inside := slices.Clone(x).Blend(l.free(), x, l.base); l.ask(inside) != l.eval(inside) {
			l.repair(inside)
		} else if d.point == nil || len(d.variables) > freeAtOnce {
			limit := l.vars
			if d.point != nil {
				limit = len(d.variables) - 1
			}
			if variables := l.shrink(x, limit); variables != nil {
				*d = deferral{x, variables, l.Asked() + deferPerVariable*(len(variables)-freeAtOnce)}
			}
		}
	}
}

// maxStagePatience keeps the stages of a target that only grows from taking long.
// A hypothesis that passes this many tests is near enough to choose an order by.
const maxStagePatience = 1024

// settle looks for errors inside the subcube, and ends the stage if they have
// become rare.
func (l *grower) settle() {
	s := &l.stage
	perError, perState := 8.0, 5.0
	if l.HasTeacher() { // its counterexamples catch what is missed, and cost nothing
		perError, perState = 4, 3
	}
	patience := min(1+perError*(l.surprise+float64(s.errors)), perState*float64(l.width()), maxStagePatience)
	errors := l.search(l.insideTrial(), int(patience))
	if len(errors) == 0 {
		l.surprise += (float64(s.errors) - l.surprise) / 3
		l.reorder()
		s.fresh = nil
		return
	}
	s.errors++
	if l.learn(errors); l.size() > s.sizeFrom+s.sizeFrom/3+10 { // a variable is probably misplaced
		l.reorder()
		s.sizeFrom = l.size()
	}
}
