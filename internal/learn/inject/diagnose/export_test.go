package diagnose

import (
	"github.com/querylearn/querylearn/internal/learn/inject"
	"github.com/querylearn/querylearn/internal/model/circuit"
	"github.com/querylearn/querylearn/internal/session"
)

// Inspect learns from counterexamples alone, without the engine's own tests. After
// each it shows the conflicts of every wire, and the facts about it.
func Inspect(t *inject.Target[int], newGate NewGate, show func(w, conflicts int, facts map[experiment][]int)) {
	l := newLearner(t, newGate)
	for {
		e, _, found := l.Refute(l.model(), session.Tests[experiment]{})
		if !found {
			return
		}
		l.absorb(e)
		for w, state := range l.wires {
			facts := map[experiment][]int{}
			for _, f := range state.facts {
				facts[f.Experiment] = allowed(f)
			}
			show(w, state.conflicts, facts)
		}
	}
}

// Descend runs the diagnosis of section 5.2 on a counterexample to h.
func Descend(t *inject.Target[int], h *circuit.Network[int], row []int) int {
	l := newLearner(t, nil)
	l.MaxFixed = 2 * l.Wires
	for w := range h.Wires() {
		l.h.replace(w, h.Gate(w), h.Inputs(w))
	}
	return l.descend(row)
}

// Critical returns the patterns on which a two-valued gate of wire 0 is tested most.
func Critical(t *inject.Target[int], g circuit.Gate[int]) [][]int {
	l := newLearner(t, nil)
	l.install(0, g, g.Inputs())
	s := l.tester.patternsOf(0)
	l.tester.finishWalk(s)
	return s.critical
}
