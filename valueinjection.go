package querylearn

import (
	"context"

	"github.com/querylearn/querylearn/internal/learn/inject/bounded"
	"github.com/querylearn/querylearn/internal/model/circuit"
)

// NewInjectionLearner learns a discrete circuit of any topology from
// experiments alone, by distinguishing paths (AACR theorems 2 and 3). It needs
// only t.Wires and t.Output. A wire that cannot affect the output comes back as a
// constant. Where no experiment can tell, a gate may differ from the target's, and
// even lack an input.
//
// With t.FanIn zero, gates may be of any width. The learner looks for its own
// counterexamples along the paths of its hypothesis, and the model is
// [Unrefuted]. That takes 20 to 40 experiments a wire on a large circuit of plain
// AND, OR and parity gates, and a few hundred on a gene network. It can miss a
// term that needs six or more wires at a mix of values, or three or more in a
// large plain circuit. One of [Learner.Hints] on which the term matters finds it.
//
// With t.FanIn set, the model is [Promised]: if no gate has more inputs, it
// answers every experiment as the target does. Its gates are tables. A gate of
// full fan-in takes two to six experiments for each row of its table, and a
// narrower one about values^FanIn·log(Wires). The time is polynomial if the
// shortcut width is bounded; if not, it can be exponential (theorem 1) and end in
// [ErrLimit]. Unless t.Reduced is promised it also grows as Wires^FanIn, so that
// with two values the promise is out of reach past 101 wires for a FanIn of
// 4, 47 for 5 and 30 for 6. The learner then works as if FanIn were zero, but
// still holds the target to it. [Learner.Plan] says which guarantee to expect.
//
// A broken promise is [ErrPromise]. Looking for one costs up to 32 experiments
// a wire, or four times [Settings.Checks] in all if that is more. That can miss a
// gate that breaks it on a single row; a larger Checks looks harder, and a
// negative one not at all.
//
// For a promise, a t.MaxFixed of (FanIn-1)·depth + 2·FanIn is enough. The nearer
// it is to that, the more experiments a run takes. If a cap is too small, the
// error says what would do.
func NewInjectionLearner(t Topology, values int) *Learner[Experiment[int], int, Circuit[int]] {
	return &Learner[Experiment[int], int, Circuit[int]]{choose: func(_ context.Context, can abilities) (s discreteStrategy, err error) {
		if err := t.validateDiscrete(values); err != nil {
			return s, err
		}
		cfg := bounded.Config{
			Wires: t.Wires, Values: values, Output: t.Output, MaxFixed: t.fixable(),
			FanIn: min(t.FanIn, t.Wires-1), Depth: t.Depth, Shortcuts: t.Shortcuts, Reduced: t.Reduced,
		}
		if t.FanIn == 0 || !cfg.Feasible() {
			return diagnosisStrategy("guided tests for wide gates", t, values, nil)
		}
		return pathsStrategy(t, cfg, can.checks), nil
	}}
}

type discreteStrategy = strategy[Experiment[int], int, Circuit[int]]

func pathsStrategy(t Topology, cfg bounded.Config, checks int) discreteStrategy {
	name := "distinguishing paths with shortcuts"
	if t.Reduced {
		name = "distinguishing paths"
	}
	return discreteStrategy{
		domain: learnerDomain[int](t, cfg.Values, 0),
		plan: func(delta float64) Plan {
			return Plan{Strategy: name, Guarantee: Promised, Queries: cfg.Bound(checks, delta), Fixed: cfg.MaxFixed}
		},
		run: newRunner(circuit.Blank(circuit.Uniform(cfg.Values, t.Wires), t.Output), discreteCircuit, func(r *bounded.Run) { bounded.Learn(r, cfg) }),
	}
}
