package querylearn

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/learn/inject"
	"github.com/querylearn/querylearn/internal/learn/inject/analog"
	"github.com/querylearn/querylearn/internal/model/analoggate"
	"github.com/querylearn/querylearn/internal/model/circuit"
	"github.com/querylearn/querylearn/internal/session"
)

// Analog holds the accuracy parameters of [NewAnalogLearner].
type Analog struct {
	Lipschitz float64 // bound on every gate's Lipschitz constant, in the max norm; 0 if unknown
	Tolerance float64 // greatest error wanted, over all experiments
	Noise     float64 // bound on the oracle's measurement error
}

// minTolerance keeps the errors that the engine weighs well above rounding.
const minTolerance = 1e-6

func (a Analog) validate() error {
	switch {
	case !(a.Tolerance >= minTolerance && a.Tolerance < 1):
		return fault.Invalid("Tolerance is %v; it must be at least %v and below 1", a.Tolerance, minTolerance)
	case !(a.Lipschitz >= 0 && a.Lipschitz <= math.MaxFloat64):
		return fault.Invalid("Lipschitz is %v; it must be finite and not negative", a.Lipschitz)
	case !(a.Noise >= 0 && a.Noise < 1):
		return fault.Invalid("Noise is %v; it must be at least 0 and below 1", a.Noise)
	}
	return nil
}

// NewAnalogLearner learns an analog circuit to within a.Tolerance on every
// experiment (AACR theorem 4). The target must be acyclic, with at most 10,000
// wires and continuous gates of at most 8 inputs, and may have shortcuts. Each
// learned gate is a Hill gate if one fits, and otherwise a table of cells. It matches
// the true gate as far as the output can tell.
//
// With a.Lipschitz zero, cells are split only where fresh experiments find an
// error. That can miss a narrow feature. With a.Lipschitz set, each
// gate is then also asked on a grid so fine that nothing between its points can
// move the output by more than Tolerance/g, where g counts the gates with inputs.
// That takes about (g·S·Lipschitz/Tolerance/2)^k experiments for a gate of k inputs
// to which the output has sensitivity S, and [Learner.Plan] bounds the total if
// t.FanIn is set. Either way the result is [Unrefuted], not [Promised]: the search
// for inputs, and for the experiments that show a wire best, is not exhaustive.
//
// a.Noise may be up to a twelfth of a.Tolerance. More needs Settings.Votes, about
// (36·Noise/Tolerance)² of them, and errors that centre on the truth. Reading a
// gate fixes its inputs and the other inputs of a path from it to the output, so
// t.MaxFixed must allow that many wires and room to look for more inputs. Less is
// [ErrLimit], with a figure.
//
// An answer that is NaN, or outside [0, 1] by more than a.Noise, is [ErrInvalid].
// One that breaks a bound in t or a is [ErrPromise], or [ErrInconsistent] if a
// repeat shows it. A [QueryError] names the experiment.
func NewAnalogLearner(t Topology, a Analog) *Learner[Experiment[float64], float64, Circuit[float64]] {
	return &Learner[Experiment[float64], float64, Circuit[float64]]{
		choose: func(context.Context, abilities) (s strategy[Experiment[float64], float64, Circuit[float64]], err error) {
			if err := t.validate(); err != nil {
				return s, err
			}
			if err := a.validate(); err != nil {
				return s, err
			}
			if t.Wires > analog.MaxWires {
				return s, fault.Limit("an analog circuit of %d wires is past the %d that can be learned", t.Wires, analog.MaxWires)
			}
			if t.Levels != (Levels{}) {
				return s, fault.Invalid("an analog circuit has no Levels")
			}
			c, accuracy := t.config(0), analog.Accuracy{Lipschitz: a.Lipschitz, Tolerance: a.Tolerance, Noise: a.Noise}
			s.domain = analogDomain(c, accuracy)
			s.plan = func(float64) Plan {
				name := "adaptive analog tables"
				if a.Lipschitz > 0 {
					name += ", swept on a Lipschitz grid"
				}
				return circuitPlan(c, name, Unrefuted, analog.Bound(&c, accuracy), cmp.Or(c.FanIn, c.Room(0)))
			}
			s.run = analogRunner(c, accuracy)
			return s, nil
		},
	}
}

func analogDomain(c inject.Config, a analog.Accuracy) domain[Experiment[float64], float64] {
	d := learnerDomain[float64](c, a.Slack())
	d.Noise, d.Tolerance = a.Noise, a.Tolerance
	d.CheckAnswer = func(answer float64) error {
		if !carriable(answer, a.Noise) {
			return fault.Invalid("the answer is %v, but a wire carries 0 to 1", answer)
		}
		return nil
	}
	return d
}

// analogRunner waits for the settings, since the engine needs to know the votes.
func analogRunner(c inject.Config, a analog.Accuracy) runner[float64, Circuit[float64]] {
	return func(ctx context.Context, cfg session.Config[float64], teacher session.Teacher[float64, Circuit[float64]]) (Circuit[float64], session.Outcome, error) {
		a.Votes = cfg.Votes
		blank, _ := circuit.New(0, c.Output, slices.Repeat([]circuit.Gate[float64]{analog.Unknown}, c.Wires))
		return circuitRunner(c, blank, a.Tolerance, func(t *inject.Target[float64]) { analog.Learn(t, a) })(ctx, cfg, teacher)
	}
}

// Discretize returns the discretization of c (AACR section 4.2), in which a free
// wire at depth d takes one of levels·(3·lipschitz)^d evenly spaced values. If no
// gate of c has a greater Lipschitz constant, the two circuits differ by at most
// 1/levels on every experiment (lemma 12). Gates round their own inputs, so
// experiments need no rounding. More than 2^50 values on a wire is [ErrLimit].
func Discretize(c Circuit[float64], lipschitz, levels int) (Circuit[float64], error) {
	if c == nil {
		return nil, fault.Invalid("cannot discretize a nil circuit")
	}
	if lipschitz < 1 || levels < 1 {
		return nil, fault.Invalid("lipschitz is %d and levels is %d; both must be positive", lipschitz, levels)
	}
	net, err := analoggate.Discretize(c.self().(*circuitModel[float64]).net, lipschitz, levels)
	if err != nil {
		return nil, err
	}
	return &circuitModel[float64]{net: net}, nil
}
