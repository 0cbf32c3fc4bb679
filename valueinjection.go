package querylearn

import (
	"context"

	"github.com/querylearn/querylearn/internal/learn/inject/bounded"
	"github.com/querylearn/querylearn/internal/model/circuit"
)

// NewInjectionLearner learns a discrete circuit of any topology from experiments alone,
// by distinguishing paths (AACR theorems 2 and 3). It needs only t.Wires and t.Output,
// and t.Levels if the wires do not all have the given number of values. The circuit must
// have no feedback; for a gene network that has, use [NewNetworkLearner].
//
// A wire that cannot affect the output comes back undetermined (see [Circuit.WriteRules]).
// Where no experiment can tell, a gate may differ from the target's, and even lack an input.
//
// With t.FanIn zero, gates may be of any width. The learner looks for its own
// counterexamples along the paths of its hypothesis, and the model is [Unrefuted]. It can
// miss a term that needs six or more wires at a mix of values. One of [Learner.Hints] on
// which the term matters finds it, and a larger [Settings.Effort] finds longer ones.
//
// With t.FanIn set, the model is [Promised]: if no gate has more inputs, it answers every
// experiment as the target does. A gate of full fan-in takes a few experiments for each
// row of its table, and a narrower one about values^FanIn·log(Wires). The time is
// polynomial if the shortcut width is bounded; if not, it can be exponential (theorem 1)
// and end in [ErrLimit]. Unless t.Reduced is promised it also grows as Wires^FanIn. Where
// that is out of reach the learner works as if FanIn were zero, but still holds the target
// to it. [Learner.Plan] says which guarantee to expect.
//
// A broken promise is [ErrPromise]. The learner looks for one where a weaker promise would
// have led it, which can miss a gate that breaks it on a single row, and among the
// experiments that fix one or two wires, which show feedback. A larger [Settings.Checks]
// looks harder, and a negative one not at all.
//
// For a promise, a t.MaxFixed of (FanIn-1)·Depth + 2·FanIn is enough. The nearer it is to
// that, the more experiments a run takes. A smaller cap may do, or may end in an error that
// says what would, so Plan then promises only [Partial].
func NewInjectionLearner(t Topology, values int) *Learner[Experiment[int], int, Circuit[int]] {
	return &Learner[Experiment[int], int, Circuit[int]]{choose: func(_ context.Context, can abilities) (s discreteStrategy, err error) {
		if err := t.validateDiscrete(values); err != nil {
			return s, err
		}
		c := t.config(values)
		c.FanIn = min(c.FanIn, c.Wires-1)
		if t.FanIn == 0 || !bounded.Feasible(&c) {
			return diagnosisStrategy("guided tests for wide gates", c, nil)
		}
		name := "distinguishing paths with shortcuts"
		if t.Reduced {
			name = "distinguishing paths"
		}
		return discreteStrategy{
			domain: learnerDomain[int](c, 0),
			plan: func(delta float64) Plan {
				return circuitPlan(c, name, Promised, bounded.Bound(&c, can.checks, delta), bounded.EnoughFixed(&c))
			},
			run: circuitRunner(c, circuit.Blank(c.Levels, c.Output), 0, bounded.Learn),
		}, nil
	}}
}

type discreteStrategy = strategy[Experiment[int], int, Circuit[int]]
