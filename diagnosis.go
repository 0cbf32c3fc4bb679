package querylearn

import (
	"context"
	"math"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/learn/inject"
	"github.com/querylearn/querylearn/internal/learn/inject/diagnose"
	"github.com/querylearn/querylearn/internal/model/circuit"
)

// NewDiagnosisLearner learns a discrete circuit of any shortcut width from
// experiments and counterexamples (AACR theorem 5). It blames each counterexample
// on one gate and passes an example to that gate's learner. A wire's candidate
// inputs are the wires that have had fewer conflicts, that is, fewer times when no
// gate fitted. So the model is never deeper than the target.
//
// It calls newGate each time a wire starts over with new candidates, which are in
// increasing order and may be none. If newGate is nil, gates are learned as tables
// with at most t.FanIn inputs, or any number if that is zero; two-valued ones are
// stored as AND, OR or parity gates, or as sums of products.
//
// The promise is that every gate of the target is one that its learner can find,
// and that t.Depth holds if it is set. A target that shows otherwise gives
// [ErrPromise]. With an exact [Teacher] the result is [Proved]. Failing that, the
// learner tests each gate along the model's paths and ends [Unrefuted]. Those tests
// can miss a term that needs six or more wires at a mix of values. One of
// [Learner.Hints] on which it matters is enough to find it.
//
// A counterexample costs O(t.Wires × values) experiments. Their number is
// polynomial if each gate's learner makes polynomially many mistakes. It is small
// in practice, because quick tests find most gates before a teacher is asked.
//
// An example gives every candidate's value, so a caller's learners need
// experiments that fix all wires but one. With the built-in learner t.MaxFixed may
// be lower. Diagnosis then follows section 5.2, and fixes at most depth × fan-in
// more wires than the counterexample does.
func NewDiagnosisLearner(t Topology, values int, newGate func(wire int, candidates []int) GateLearner) *Learner[Experiment[int], int, Circuit[int]] {
	return &Learner[Experiment[int], int, Circuit[int]]{
		choose: func(context.Context, abilities) (s discreteStrategy, err error) {
			if err := t.validateDiscrete(values); err != nil {
				return s, err
			}
			return diagnosisStrategy("diagnosis of counterexamples", t.config(values), newGate)
		},
	}
}

// A GateLearner learns one gate from examples.
type GateLearner interface {
	// Gate returns the current guess, whose inputs are among the candidates.
	// Later updates must not change the returned gate.
	Gate() Gate[int]

	// Update records that when candidate i carries in[i], the gate's output
	// is one of allowed, which excludes that of the current guess. It is a set
	// because the circuit's output may not tell some values apart. Update may
	// keep both slices. It reports false if no gate fits all the examples.
	// An example is repeated for as long as the guess gets it wrong.
	Update(ctx context.Context, in, allowed []int) (ok bool, err error)
}

// gateLearner adapts a caller's learner to the engine's type of gate.
type gateLearner struct{ GateLearner }

func (l gateLearner) Gate() circuit.Gate[int] { return l.GateLearner.Gate() }

// diagnosisStrategy also serves [NewInjectionLearner] when gates may be wide.
func diagnosisStrategy(name string, c inject.Config, newGate func(int, []int) GateLearner) (s discreteStrategy, err error) {
	var adapted diagnose.NewGate
	switch {
	case c.Values > diagnose.MaxValues:
		return s, fault.Limit("more than %d values need NewInjectionLearner, and a FanIn whose table has at most %d rows; there are %d values and FanIn is %d",
			diagnose.MaxValues, circuit.MaxTable, c.Values, c.FanIn)
	case newGate != nil && c.Capped():
		return s, fault.Limit("MaxFixed is %d, but a GateLearner's examples fix up to %d wires; raise it, or leave newGate nil", c.MaxFixed, c.Wires-1)
	case newGate != nil:
		adapted = func(wire int, candidates []int) diagnose.GateLearner {
			if l := newGate(wire, candidates); l != nil {
				return gateLearner{l}
			}
			return nil
		}
	}
	return discreteStrategy{
		domain: learnerDomain[int](c, 0),
		plan: func(float64) Plan {
			return circuitPlan(c, name, Unrefuted, math.Inf(1), c.Room(0)+1)
		},
		run: circuitRunner(c, circuit.Blank(c.Levels, c.Output), 0, func(t *inject.Target[int]) { diagnose.Learn(t, adapted) }),
	}, nil
}
