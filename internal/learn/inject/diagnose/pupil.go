package diagnose

// This file trains a caller's gate learners.

import (
	"slices"

	"github.com/querylearn/querylearn/internal/base/fault"
)

// A pupil is a caller's learner for one wire.
type pupil struct {
	GateLearner
	candidates []int
	updates    int
	beaten     bool // no gate on these candidates fits
}

// maxUpdates is the most examples that one caller's learner may get wrong.
const maxUpdates = 1 << 20

// teach shows the caller's learner the facts of w that its guess gets wrong. If
// the candidates have changed it starts over, but the facts are still true. It
// reports false on a conflict.
func (l *learner) teach(w int) bool {
	var candidates []int
	if l.conflicts[w] > 0 {
		l.spend(w, l.Wires)
		for v := range l.Wires {
			if l.mayRead(w, v) {
				candidates = append(candidates, v)
			}
		}
	}
	p := l.wires[w].pupil
	if p == nil || !slices.Equal(p.candidates, candidates) {
		p = &pupil{GateLearner: l.NewGate(w, slices.Clone(candidates)), candidates: candidates}
		if p.GateLearner == nil {
			l.Fail(fault.Invalid("newGate returned nil for wire %d", w))
		}
		l.wires[w].pupil = p
	}
	if p.beaten {
		return false
	}

	g, inputs := l.guess(w)
	facts := l.wires[w].facts
	for i, agreed := 0, 0; agreed < len(facts); i = (i + 1) % len(facts) {
		f := facts[len(facts)-1-i] // the latest are the most telling
		l.spend(w, 8*len(inputs)+8)
		if slices.Contains(f.allowed, g.Eval(project(f.e, inputs))) {
			agreed++
			continue
		}
		if p.updates++; p.updates > maxUpdates {
			l.Fail(fault.Limit("the GateLearner of wire %d is still wrong after %d updates; it should report false when no gate fits", w, maxUpdates))
		}
		l.spend(w, 8*len(candidates))
		ok, err := p.Update(l.Context(), project(f.e, candidates), slices.Clone(f.allowed))
		l.Must(err)
		if p.beaten = !ok; p.beaten {
			return false
		}
		g, inputs = l.guess(w)
		agreed = 0
	}
	l.install(w, g, inputs)
	return true
}

// guess returns the vetted gate of the caller's learner for w, and its inputs.
func (l *learner) guess(w int) (gate, []int) {
	p := l.wires[w].pupil
	g := p.Gate()
	if g == nil {
		l.Fail(fault.Invalid("the GateLearner of wire %d guessed a nil gate", w))
	}
	inputs := slices.Clone(g.Inputs())
	for _, v := range inputs {
		if _, ok := slices.BinarySearch(p.candidates, v); !ok {
			l.Fail(fault.Invalid("the GateLearner of wire %d guessed a gate that reads wire %d, which is not a candidate", w, v))
		}
	}
	return g, inputs
}
