package diagnose

import (
	"github.com/querylearn/querylearn/internal/model/circuit"
	"github.com/querylearn/querylearn/internal/session"
)

// Inspect learns from counterexamples alone, without the engine's own tests. After
// each it shows the conflicts of every wire, and the facts about it.
func Inspect(r *Run, cfg Config, show func(w, conflicts int, facts map[experiment][]int)) {
	l := newLearner(r, cfg)
	for {
		e, _, found := l.Refute(l.model(), session.Tests[experiment]{})
		if !found {
			return
		}
		l.absorb(e, false)
		for w, state := range l.wires {
			facts := map[experiment][]int{}
			for _, f := range state.facts {
				facts[f.e] = f.allowed
			}
			show(w, l.conflicts[w], facts)
		}
	}
}

// Descend runs the diagnosis of section 5.2 on a counterexample to h.
func Descend(r *Run, h *circuit.Network[int], row []int) int {
	l := newLearner(r, Config{Wires: h.Wires(), Values: h.Values(), Output: h.Output(), MaxFixed: 2 * h.Wires()})
	for w := range h.Wires() {
		l.replace(w, h.Gate(w), h.Inputs(w))
	}
	return l.descend(row)
}

// Core returns the patterns on which a two-valued gate of wire 0 is tested most.
func Core(r *Run, g circuit.Gate[int]) [][]int {
	l := newLearner(r, Config{Wires: 1 + len(g.Inputs()), Values: 2})
	l.install(0, g, g.Inputs())
	s := l.tester.shapeOf(0)
	l.deepen(0, s)
	return s.core
}
