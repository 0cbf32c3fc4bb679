package querylearn_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	ql "github.com/querylearn/querylearn"
	"github.com/querylearn/querylearn/internal/model/circuit"
	"github.com/querylearn/querylearn/internal/testing/testenv"
)

// A network with feedback, read after many steps, may look acyclic while most of its
// genes are fixed. A model must not pass for right and fail on a double knock-out.
func TestInjectionNoticesFeedback(t *testing.T) {
	const genes = 10
	refused := 0
	for seed := range uint64(testenv.Trials(24, 600)) {
		rng := rand.New(rand.NewPCG(seed, 15))
		var inputs [genes][]int
		var tables [genes]int
		for g := range genes {
			inputs[g], tables[g] = rng.Perm(genes)[:2], []int{1, 2, 4, 8, 7, 11, 13, 14}[rng.IntN(8)]
		}
		settle := func(e ql.Experiment[int]) int {
			var state, next [genes]int
			for range 24 {
				for g, in := range inputs {
					next[g] = tables[g] >> (2*state[in[0]] + state[in[1]]) & 1
				}
				for g, v := range e.All() {
					next[g] = v
				}
				state = next
			}
			return state[0]
		}
		res, err := ql.NewInjectionLearner(ql.Topology{Wires: genes, FanIn: 3 * int(seed%2)}, 2).Learn(t.Context(), ql.Func(settle))
		if errors.Is(err, ql.ErrPromise) {
			refused++
			continue
		}
		for i := range 4 * genes * genes {
			e := ql.NewExperiment(map[int]int{i / 4 % genes: i & 1, i / 4 / genes: i >> 1 & 1})
			if err != nil || res.Model.Eval(e) != settle(e) {
				t.Fatalf("seed %d: %s, %v, and wrong on %v", seed, res.Guarantee, err, e)
			}
		}
	}
	if refused == 0 {
		t.Error("no network was refused")
	}
}

// An AND or a product that is zero until all its inputs are fixed is out of reach of a cap.
func TestACapThatHidesAGateIsAnError(t *testing.T) {
	for _, inputs := range []int{2, 4, 7} {
		for _, fanIn := range []int{0, inputs} {
			top := ql.Topology{Wires: inputs + 2, Output: inputs, FanIn: fanIn, MaxFixed: inputs - 1}
			wires := rand.New(rand.NewPCG(1, 1)).Perm(inputs)
			analog := slices.Repeat([]ql.Gate[float64]{ql.NewConstantGate(0)}, top.Wires)
			discrete := slices.Repeat([]ql.Gate[int]{circuit.Constant(0)}, top.Wires)
			analog[inputs], discrete[inputs] = ql.NewProductGate(wires...), circuitAnd(wires)
			_, analogErr := ql.NewAnalogLearner(top, ql.Analog{Tolerance: 0.1}).Learn(t.Context(), ql.Func(analogCircuit(t, inputs, analog...).Eval))
			_, discreteErr := ql.NewInjectionLearner(top, 2).Learn(t.Context(), ql.Func(circuitOf(t, 2, inputs, discrete...).Eval))
			for _, err := range []error{analogErr, discreteErr} {
				if !errors.Is(err, ql.ErrLimit) || !strings.Contains(err.Error(), "MaxFixed") {
					t.Errorf("%+v: %v", top, err)
				}
			}
		}
	}
}

func TestPlanPromisesOnlyWhatTheCapAllows(t *testing.T) {
	target, top := injectionLayered(2, 24, 2, 2)
	for _, top.Depth = range []int{0, target.Depth()} {
		for _, top.MaxFixed = range []int{1, 3, target.Depth() + 4, 23} {
			l, oracle := ql.NewInjectionLearner(top, 2), ql.Func(target.Eval)
			plan, _ := l.Plan(t.Context(), oracle)
			_, err := l.Learn(t.Context(), oracle)
			sure := top.MaxFixed == 23 || top.Depth > 0 && top.MaxFixed > 3
			if (plan.Guarantee == ql.Promised) != sure || sure && err != nil {
				t.Errorf("%+v: planned %s, and got %v", top, plan.Guarantee, err)
			}
		}
	}
}

// One gate of a large plain circuit has a term of five literals with mixed signs.
func TestEffortFindsAnOddGateInAPlainCircuit(t *testing.T) {
	const inner = 40 // gates in a tree of ORs
	missed := map[int64]int{}
	for seed := range uint64(testenv.Trials(3, 100)) {
		rng := rand.New(rand.NewPCG(seed, 16))
		gates := slices.Repeat([]ql.Gate[int]{circuit.Constant(0)}, 2*inner+1)
		for wire := range inner {
			gates[wire] = &circuit.Wide{Op: circuit.Or, In: []int{2*wire + 1, 2*wire + 2}}
		}
		odd := rng.IntN(inner / 2)
		in := gates[odd].Inputs()
		for _, leaf := range rng.Perm(inner)[:5] {
			in = append(in, inner+1+leaf)
		}
		gates[odd] = &circuit.Cover{In: in, Cubes: circuit.ParseCubes("1------", "-1-----", "--10101")}
		target := circuitOf(t, 2, 0, gates...)
		for _, effort := range []int64{0, -1} {
			l := ql.NewInjectionLearner(ql.Topology{Wires: len(gates)}, 2)
			l.Seed, l.Effort = seed, effort
			if res, err := l.Learn(t.Context(), ql.Func(target.Eval)); err != nil || circuitsDiffer(t, res.Model, target) {
				missed[effort]++
			}
		}
	}
	t.Logf("missed %d by default and %d with no effort", missed[0], missed[-1])
	if missed[0] > 0 {
		t.Fail()
	}
}

func TestHillNetworkComesBackAsHillGates(t *testing.T) {
	hill := func(wire int, half, exponent float64) ql.Regulator {
		return ql.Regulator{Wire: wire, Half: half, Exponent: exponent}
	}
	target := analogCircuit(t, 0, ql.NewHillGate(hill(1, 0.3, 4)), ql.NewHillGate(hill(2, 0.25, 3), hill(3, 0.4, -4), hill(4, 0.2, 2)),
		ql.NewConstantGate(0.5), ql.NewConstantGate(0.2), ql.NewConstantGate(0.6), ql.NewConstantGate(0.7))
	result, err := ql.NewAnalogLearner(analogTopology(target, 3), ql.Analog{Tolerance: 0.02}).Learn(t.Context(), ql.Func(target.Eval))
	analogCheck(t, target, result, err)
	var rules strings.Builder
	if err := result.Model.WriteRules(&rules); err != nil || !strings.Contains(rules.String(), "w1 = hill(") || !strings.HasSuffix(rules.String(), "w5 = ?\n") {
		t.Errorf("%v\n%s", err, &rules)
	}
}
