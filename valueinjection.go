package querylearn

import (
	"context"

	"github.com/querylearn/querylearn/internal/fault"
	"github.com/querylearn/querylearn/internal/network"
	"github.com/querylearn/querylearn/internal/paths"
)

// NewInjectionLearner learns a discrete circuit of any topology from
// experiments alone, by distinguishing paths (AACR theorems 2 and 3). Bounds in
// t make it cheaper or its guarantee stronger, and are tested before it returns.
//
// With t.FanIn set, the model is [Promised]: if no gate has more inputs, it
// answers every experiment as the target does. Its gates are tables. They may
// differ from the target's where no experiment can tell, and a wire that cannot
// affect the output is a constant. A gate of full fan-in takes two to six
// experiments for each row of its table, and a narrower one about
// values^FanIn·log(Wires). The time is polynomial if the shortcut width is
// bounded; if not, it can be exponential (theorem 1) and end in [ErrLimit]. It
// grows as Wires^FanIn unless t.Reduced is promised, so a FanIn above 4 is
// usually better left at zero.
//
// With t.FanIn zero, gates may be of any width. The learner looks for its own
// counterexamples along the paths of its hypothesis, and the model is only
// [Unrefuted]. That search can miss a term that needs more than about eight
// unknown inputs at mixed values, or three in a large circuit of plain AND, OR
// and parity gates. A hint on which the term matters finds it.
//
// A broken promise is [ErrPromise]. Looking for one costs up to eight
// experiments a wire, or four times [Settings.Checks] in all if that is more. A
// larger Checks looks harder, and a negative one not at all.
//
// A t.MaxFixed of (FanIn-1)·depth + 2·FanIn is enough. The nearer it is to that,
// the more experiments a run takes; if it is too small, the error says what
// would do.
func NewInjectionLearner(t Topology, values int) *Learner[Experiment[int], int, Circuit[int]] {
	return &Learner[Experiment[int], int, Circuit[int]]{choose: func(_ context.Context, can abilities) (s strategy[Experiment[int], int, Circuit[int]], err error) {
		if err := t.validateDiscrete(values); err != nil {
			return s, err
		}
		if t.FanIn == 0 {
			return unboundedStrategy(t, values)
		}
		return pathsStrategy(t, values, can.checks)
	}}
}

func pathsStrategy(t Topology, values, checks int) (s strategy[Experiment[int], int, Circuit[int]], err error) {
	cfg := paths.Config{
		Wires: t.Wires, Values: values, Output: t.Output, MaxFixed: t.fixable(),
		FanIn: min(t.FanIn, t.Wires-1), Depth: t.Depth, Shortcuts: t.Shortcuts, Reduced: t.Reduced,
	}
	if _, ok := network.TableSize(values, cfg.FanIn); !ok {
		return s, fault.Limit("a gate with %d inputs of %d values needs a table of more than %d rows; lower FanIn, or set it to zero",
			cfg.FanIn, values, network.MaxTable)
	}
	name := "distinguishing paths with shortcuts"
	if t.Reduced {
		name = "distinguishing paths"
	}
	return strategy[Experiment[int], int, Circuit[int]]{
		domain: learnerDomain[int](t, values, 0),
		plan: func(delta float64) Plan {
			return Plan{Strategy: name, Guarantee: Promised, Queries: cfg.Bound(checks, delta), Fixed: cfg.MaxFixed}
		},
		run: newRunner(network.Constants(t.Wires, values, t.Output), discreteCircuit, func(r *paths.Run) { paths.Learn(r, cfg) }),
	}, nil
}
