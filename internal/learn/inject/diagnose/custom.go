package diagnose

import (
	"context"
	"slices"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/model/circuit"
)

// A GateLearner mirrors the public interface.
type GateLearner interface {
	Gate() circuit.Gate[int]
	Update(ctx context.Context, in, allowed []int) (ok bool, err error)
}

// NewGate returns a caller's learner for a gate on some candidate inputs.
type NewGate func(wire int, candidates []int) GateLearner

// A custom is the state of a caller's learner for one wire.
type custom struct {
	learner    GateLearner
	candidates []int
	updates    int
	refuted    bool // no gate on these candidates fits
}

// teach shows the caller's learner the facts of w that its guess gets wrong. If
// the candidates have changed it starts over, but the facts are still true. It
// reports false on a conflict.
func (l *learner) teach(w int) bool {
	x := &l.wires[w]
	var candidates []int
	for v := 0; v < l.Wires && x.conflicts > 0; v++ {
		if l.mayRead(w, v) {
			candidates = append(candidates, v)
		}
	}
	if x.custom == nil || !slices.Equal(x.custom.candidates, candidates) {
		x.custom = &custom{learner: l.newGate(w, slices.Clone(candidates)), candidates: candidates}
	}
	c := x.custom
	if c.learner == nil {
		l.Fail(fault.Invalid("newGate returned nil for wire %d", w))
	}
	for !c.refuted {
		g, inputs := l.guess(w)
		f := l.latestMistake(w, g, inputs)
		if f == nil {
			l.install(w, g, inputs)
			return true
		}
		c.updates++
		if c.updates > maxUpdates {
			l.Fail(fault.Limit("the GateLearner of wire %d is still wrong after %d updates; it should report false when no gate fits", w, maxUpdates))
		}
		l.spend(8 * len(candidates))
		ok, err := c.learner.Update(l.Context(), project(f, candidates), allowed(f))
		l.Must(err)
		c.refuted = !ok
	}
	return false
}

// latestMistake returns the latest fact of w that a gate gets wrong, or nil.
func (l *learner) latestMistake(w int, g gate, inputs []int) *fact {
	for _, f := range slices.Backward(l.wires[w].facts) {
		l.spend(8*len(inputs) + 8)
		if !f.Allows(l.h.checked(w, g.Eval(project(f, inputs)))) {
			return f
		}
	}
	return nil
}

// guess returns the vetted gate of the caller's learner for w, and its inputs.
func (l *learner) guess(w int) (gate, []int) {
	c := l.wires[w].custom
	g := c.learner.Gate()
	if g == nil {
		l.Fail(fault.Invalid("the GateLearner of wire %d guessed a nil gate", w))
	}
	inputs := slices.Clone(g.Inputs())
	for _, v := range inputs {
		if _, ok := slices.BinarySearch(c.candidates, v); !ok {
			l.Fail(fault.Invalid("the GateLearner of wire %d guessed a gate that reads wire %d, which is not a candidate", w, v))
		}
	}
	return g, inputs
}
