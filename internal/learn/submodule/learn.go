package submodule

import (
	"github.com/querylearn/querylearn/internal/algebra/zmod"
	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/learn/search"
	"github.com/querylearn/querylearn/internal/model/list"
	"github.com/querylearn/querylearn/internal/session"
)

// A Run is the session of a learner.
type Run = session.Run[packed.Bits, bool, list.Model]

// A Class says which lists the target is among.
type Class struct {
	Vars, Modulus int
	Degree        int // zero to find it
}

// FirstDegree returns the degree at which learning starts.
func (c Class) FirstDegree() int { return min(max(c.Degree, 1), c.Vars) }

type learner struct {
	class    Class
	run      *Run
	h        *list.Chain
	examples [][]packed.Bits // those that span each level

	// Old answers that a later hypothesis gets wrong are free counterexamples.
	seen   int  // cached answers that have been tried
	stale  bool // there is reason to try them all again
	credit int  // bounds those tries, in proportion to the answers

	patience search.Patience
	guesses  int // equivalence queries spent on generalizations
}

// Learn is the engine.
func (c Class) Learn(r *Run) {
	l := &learner{class: c, run: r}
	l.start(c.FirstDegree())
	for {
		l.absorb()
		x, value, found := r.Refute(l.h, l.tests())
		if !found {
			x, value, found = l.finish()
		}
		if !found {
			return
		}
		before := l.h
		l.absorb()
		if l.h == before { // x is an old answer, so others may be wrong too
			l.learn(x, value)
			l.stale = true
		}
	}
}

func (l *learner) start(degree int) {
	l.h = list.NewChain(l.class.Vars, l.class.Modulus, degree)
	l.examples, l.seen, l.stale = nil, 0, false
}

// absorb learns from the answers that are new, and from all if that is due.
func (l *learner) absorb() {
	l.credit += replaysPerAnswer * (l.run.Asked() - l.seen)
	for {
		for l.seen < l.run.Asked() {
			l.seen++
			l.learn(l.run.Answer(l.seen - 1))
		}
		if !l.stale || l.credit < l.seen {
			return
		}
		l.credit -= l.seen
		l.seen, l.stale = 0, false
	}
}

// learn corrects the hypothesis if it is wrong on x.
func (l *learner) learn(x packed.Bits, value bool) {
	l.run.Poll()
	next, level := l.h.Corrected(x, value)
	if next == nil {
		return
	}
	grown := next.Levels()[level]
	if level > 0 && grown.Length() == next.Levels()[level-1].Length() {
		// True and false examples span the same submodule. The first rule that
		// fires anywhere on it would have to take both values.
		l.raiseDegree()
		return
	}
	if level == len(l.examples) {
		// Only a level that is nearly complete holds an example by chance. So the
		// old examples can now reach the new level.
		l.examples, l.stale = append(l.examples, nil), true
	}
	l.h, l.examples[level] = next, append(l.examples[level], x)
	l.run.Propose(next)
	l.run.Hold(next.Bytes() + grown.Bytes()) // a level is sometimes copied
	l.run.Spend(reductionWork(grown.Bytes(), l.class.Modulus), "use fewer variables or a lower degree")
}

// reductionWork estimates the nanoseconds of one correction. Modulo 2 it skips
// half the rows.
func reductionWork(bytes int64, modulus int) int64 {
	if modulus == 2 {
		return bytes / 48
	}
	return bytes / 16
}

func (l *learner) raiseDegree() {
	degree := l.h.Degree()
	if l.class.Degree > 0 {
		l.run.Fail(fault.Promise("no decision list of degree %d modulo %d fits the examples; raise the degree, set it to 0 to find it, or try another modulus",
			degree, l.class.Modulus))
	}
	count := list.CountMonomials(l.class.Vars, degree+1)
	if count > list.MaxMonomials || zmod.Zero(l.class.Modulus, count).MaxBytes() > maxFoundBytes {
		l.run.Fail(fault.Limit("no decision list of degree %d modulo %d fits the examples, and degree %d is too large to try unasked; give that degree to NewSubmoduleLearner, or try another modulus",
			degree, l.class.Modulus, degree+1))
	}
	l.start(degree + 1)
}
