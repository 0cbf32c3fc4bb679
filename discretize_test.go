package querylearn_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	ql "github.com/querylearn/querylearn"
	"github.com/querylearn/querylearn/internal/testing/targets/analogtest"
	"github.com/querylearn/querylearn/internal/testing/testenv"
)

type analogExperiment = ql.Experiment[float64]

func analogTopology(c ql.Circuit[float64], fanIn int) ql.Topology {
	return ql.Topology{Wires: c.Vars(), Output: c.Output(), FanIn: fanIn}
}

// analogCheck fails unless a run ended unrefuted and within its tolerance.
func analogCheck(t *testing.T, target ql.Circuit[float64], result ql.Result[ql.Circuit[float64]], err error) {
	t.Helper()
	if err != nil || result.Guarantee != ql.Unrefuted {
		t.Fatalf("%v, %v on\n%v", result.Guarantee, err, target)
	}
	if worst, at := analogtest.WorstError(result.Model, target, testenv.Trials(6, 100)); !(worst <= result.Tolerance) {
		t.Errorf("the error at %v is %v on\n%v", at, worst, target)
	}
}

func TestAnalogLearner(t *testing.T) {
	small := analogtest.Family{Levels: analogtest.Levels15, FanIn: 2}
	for name, c := range map[string]struct {
		family          analogtest.Family
		analog          ql.Analog
		fanIn, maxFixed int
		votes           int
	}{
		"reduced":        {family: small, analog: ql.Analog{Tolerance: 0.05}, fanIn: 2},
		"fine":           {family: small, analog: ql.Analog{Tolerance: 0.005}, fanIn: 2},
		"unknown fan-in": {family: analogtest.Family{Levels: analogtest.Levels15Wide, FanIn: 3}, analog: ql.Analog{Tolerance: 0.05}},
		"shortcuts":      {family: analogtest.Family{Levels: analogtest.Levels15, FanIn: 2, Shortcuts: 3}, analog: ql.Analog{Tolerance: 0.05}, fanIn: 2},
		"few fixed":      {family: small, analog: ql.Analog{Tolerance: 0.05}, fanIn: 2, maxFixed: 7},
		"noise":          {family: small, analog: ql.Analog{Tolerance: 0.05, Noise: 0.003}, fanIn: 2},
		"votes":          {family: analogtest.Family{Levels: analogtest.Levels7, FanIn: 2}, analog: ql.Analog{Tolerance: 0.1, Noise: 0.015}, fanIn: 2, votes: 31},
	} {
		t.Run(name, func(t *testing.T) {
			for seed := range uint64(testenv.Trials(2, 20)) {
				target := c.family.Target(500 + seed)
				topology := analogTopology(target, c.fanIn)
				topology.MaxFixed = c.maxFixed
				l := ql.NewAnalogLearner(topology, c.analog)
				l.Votes = c.votes
				result, err := l.Learn(t.Context(), analogtest.Oracle(target, c.analog.Noise, seed))
				analogCheck(t, target, result, err)
				if c.maxFixed == 0 && analogtest.FalseEdges(result.Model, target) > 0 {
					t.Errorf("learned\n%v\nfrom\n%v", result.Model, target)
				}
			}
		})
	}
}

// No symbol of the paper's alphabet behaves like the free constant here.
func TestAnalogLearnerWhereTheReductionFails(t *testing.T) {
	target := analogCircuit(t, 2, ql.NewConstantGate(0.5), ql.NewConstantGate(0.1), ql.NewMeanGate([]float64{3, 1}, 0, 1))
	l := ql.NewAnalogLearner(ql.Topology{Wires: 3, Output: 2, FanIn: 2, Depth: 1, Reduced: true}, ql.Analog{Lipschitz: 1, Tolerance: 0.01})
	result, err := l.Learn(t.Context(), ql.Func(target.Eval))
	analogCheck(t, target, result, err)
	if len(result.Model.Gate(0).Inputs()) > 0 {
		t.Errorf("learned a phantom shortcut:\n%v", result.Model)
	}
}

func TestAnalogShortcutThatNoOneProbeShows(t *testing.T) {
	// Through wire 3 the value of wire 2 looks high, and through wire 4 low.
	target := analogCircuit(t, 5, ql.NewConstantGate(0.9), ql.NewConstantGate(1),
		ql.NewMinGate(0, 1), ql.NewMinGate(0, 2), ql.NewMaxGate(0, 2), ql.NewMeanGate(nil, 3, 4))
	result, err := ql.NewAnalogLearner(analogTopology(target, 2), ql.Analog{Tolerance: 0.05}).Learn(t.Context(), ql.Func(target.Eval))
	analogCheck(t, target, result, err)
}

// In this circuit the steepest probe of a gate behind a fold crosses the output's
// bump. Its curve misses the dip at the bump's foot, so on its own it reads the gate
// on the bump's far side.
// A reader's table misses the tip of a fold, just where a constant wire lies.
func TestAnalogErrorInAReaderIsNoShortcut(t *testing.T) {
	const seed, noise = 9004, 0.0015
	target := analogtest.Family{Levels: analogtest.Levels30, FanIn: 2}.Target(seed)
	l := ql.NewAnalogLearner(analogTopology(target, 2), ql.Analog{Tolerance: 0.05, Noise: noise})
	result, err := l.Learn(t.Context(), analogtest.Oracle(target, noise, seed))
	if count := analogtest.FalseEdges(result.Model, target); err != nil || count > 0 {
		t.Errorf("%d false edges, %v", count, err)
	}
}

// The output's first table misses its spike, so readings of the product that fall
// on the spike point to other values, along a whole line.
func TestAnalogReaderWithAHiddenSpike(t *testing.T) {
	for _, spot := range []float64{0.3377, 0.5231} {
		spike := func(x []float64) float64 { return math.Abs(x[0]-0.7) + max(0, 0.1-20*math.Abs(x[0]-spot)) }
		target := analogCircuit(t, 3, ql.NewConstantGate(0.3), ql.NewConstantGate(0.6), ql.NewProductGate(0, 1), ql.NewGate(spike, 2))
		l := ql.NewAnalogLearner(analogTopology(target, 2), ql.Analog{Tolerance: 0.05})
		l.Seed = 1          // with some seeds no experiment falls on so narrow a spike
		l.MaxQueries = 8000 // halving cells along that line takes twice as many
		result, err := l.Learn(t.Context(), ql.Func(target.Eval))
		analogCheck(t, target, result, err)
	}
}

func TestAnalogGateReadAcrossABump(t *testing.T) {
	target := analogtest.Family{Levels: analogtest.Levels7, FanIn: 2, Bump: true}.Target(9009)
	result, err := ql.NewAnalogLearner(analogTopology(target, 2), ql.Analog{Tolerance: 0.1}).Learn(t.Context(), ql.Func(target.Eval))
	analogCheck(t, target, result, err)
	if result.Stats.Queries > 10_000 {
		t.Errorf("asked %d experiments", result.Stats.Queries)
	}
}

func TestLipschitzBoundFindsANarrowBump(t *testing.T) {
	const lipschitz, tolerance = 8, 0.1
	missed := 0
	for seed := range uint64(testenv.Trials(4, 20)) {
		rng := rand.New(rand.NewPCG(seed, 3))
		a, b := rng.Float64(), rng.Float64()
		target := analogCircuit(t, 2, ql.NewConstantGate(0.2), ql.NewConstantGate(0.6), ql.NewGate(func(x []float64) float64 {
			return 0.4*(x[0]+x[1]) + max(0, 0.12-7*max(math.Abs(x[0]-a), math.Abs(x[1]-b)))
		}, 0, 1))
		topology, oracle := ql.Topology{Wires: 3, Output: 2, FanIn: 2, Depth: 1}, ql.Func(target.Eval)
		peak := ql.NewExperiment(map[int]float64{0: a, 1: b})

		l := ql.NewAnalogLearner(topology, ql.Analog{Lipschitz: lipschitz, Tolerance: tolerance})
		result, err := l.Learn(t.Context(), oracle)
		analogCheck(t, target, result, err)
		if e := math.Abs(result.Model.Eval(peak) - target.Eval(peak)); e > tolerance {
			t.Errorf("seed %d: off by %v at the peak", seed, e)
		}
		if plan, err := l.Plan(t.Context(), oracle); err != nil || math.IsInf(plan.Queries, 0) || plan.Queries < float64(result.Stats.Queries) {
			t.Errorf("planned %v, %v and asked %d", plan, err, result.Stats.Queries)
		}

		result, _ = ql.NewAnalogLearner(topology, ql.Analog{Tolerance: tolerance}).Learn(t.Context(), oracle)
		if math.Abs(result.Model.Eval(peak)-target.Eval(peak)) > tolerance {
			missed++
		}
	}
	if missed == 0 {
		t.Error("the bumps are too wide to need the bound")
	}
}

func TestLipschitzBoundFindsAnInputThatSeldomMatters(t *testing.T) {
	target := analogCircuit(t, 2, ql.NewConstantGate(0.2), ql.NewConstantGate(0.6), ql.NewGate(func(x []float64) float64 {
		return 0.5*x[0] + max(0, 0.15-7*max(math.Abs(x[0]-0.7), math.Abs(x[1]-0.3)))
	}, 0, 1))
	result, err := ql.NewAnalogLearner(analogTopology(target, 2), ql.Analog{Lipschitz: 8, Tolerance: 0.1}).Learn(t.Context(), ql.Func(target.Eval))
	analogCheck(t, target, result, err)
	if peak := ql.NewExperiment(map[int]float64{0: 0.7, 1: 0.3}); math.Abs(result.Model.Eval(peak)-0.5) > 0.1 {
		t.Errorf("the peak is %v", result.Model.Eval(peak))
	}
}

func TestLearnedAnalogCircuitIsRepeatableAndSaves(t *testing.T) {
	target := analogtest.Family{Levels: analogtest.Levels7, FanIn: 2, Shortcuts: 1}.Target(3)
	var saved [2]string
	for i := range saved {
		l := ql.NewAnalogLearner(analogTopology(target, 2), ql.Analog{Tolerance: 0.02})
		l.Workers = 1 + 3*i
		result, err := l.Learn(t.Context(), ql.Func(target.Eval))
		analogCheck(t, target, result, err)
		loaded := analogReload(t, result.Model)
		if worst, at := analogtest.WorstError(loaded, result.Model, 2); worst != 0 {
			t.Errorf("saving changed the answer to %v by %v", at, worst)
		}
		data, _ := loaded.MarshalJSON()
		saved[i] = string(data)
	}
	if saved[0] != saved[1] {
		t.Error("two runs gave different models")
	}
}

func TestAnalogLearnerOnBadAnswers(t *testing.T) {
	stack := func(inner, outer analogGate) func(analogExperiment) float64 {
		return analogCircuit(t, 4, ql.NewConstantGate(0.3), ql.NewConstantGate(0.6), ql.NewConstantGate(0.9), inner, outer).Eval
	}
	top := ql.NewMeanGate(nil, 2, 3)
	plain := stack(ql.NewMeanGate(nil, 0, 1), top)
	unlessOutputFixed := func(f func(analogExperiment) float64) func(analogExperiment) float64 {
		return func(e analogExperiment) float64 {
			if v, fixed := e.At(4); fixed {
				return v
			}
			return f(e)
		}
	}
	rng := rand.New(rand.NewPCG(1, 2))
	noisy := func(e analogExperiment) float64 { return max(0, min(1, plain(e)+0.02*(2*rng.Float64()-1))) }
	steep := ql.NewSigmoidGate(-8, []float64{8, 8}, 0, 1)

	for name, c := range map[string]struct {
		oracle   func(analogExperiment) float64
		topology ql.Topology
		analog   ql.Analog
		want     error
		cause    string
		named    bool // the error names an experiment
	}{
		"NaN":          {oracle: unlessOutputFixed(func(analogExperiment) float64 { return math.NaN() }), want: ql.ErrInvalid, cause: "NaN", named: true},
		"out of range": {oracle: unlessOutputFixed(func(e analogExperiment) float64 { return 1 + plain(e) }), want: ql.ErrInvalid, cause: "0 to 1", named: true},
		"wrong output": {oracle: func(analogExperiment) float64 { return 0.5 }, want: ql.ErrPromise, cause: "Topology.Output", named: true},
		"noise":        {oracle: noisy, analog: ql.Analog{Noise: 0.002}, want: ql.ErrInconsistent, named: true},
		"inner noise":  {oracle: unlessOutputFixed(noisy), analog: ql.Analog{Noise: 0.002}, want: ql.ErrInconsistent, named: true},
		"hash": {oracle: unlessOutputFixed(func(e analogExperiment) (sum float64) {
			for wire, v := range e.All() {
				sum += math.Sin(1e15 * (v + 1) * float64(wire+1))
			}
			return math.Abs(math.Sin(sum))
		}), want: ql.ErrPromise, cause: "not continuous", named: true},
		"bias": {oracle: func(e analogExperiment) float64 { return 0.01 + 0.98*plain(e) }, analog: ql.Analog{Noise: 0.002},
			want: ql.ErrPromise, cause: "Analog.Noise", named: true},
		"step": {oracle: stack(ql.NewGate(func(x []float64) float64 { return math.Floor(0.6*x[0] + 0.7*x[1]) }, 0, 1), top),
			want: ql.ErrPromise, cause: "not continuous", named: true},
		"steep output":    {oracle: stack(ql.NewMinGate(0, 1), steep), analog: ql.Analog{Lipschitz: 3.5}, want: ql.ErrPromise, cause: "Lipschitz is 3.5", named: true},
		"steep inner":     {oracle: stack(steep, top), analog: ql.Analog{Lipschitz: 1}, want: ql.ErrPromise, cause: "wire 3", named: true},
		"fan-in":          {oracle: stack(ql.NewMinGate(0), ql.NewMeanGate(nil, 1, 2, 3)), topology: ql.Topology{FanIn: 2}, want: ql.ErrPromise, cause: "FanIn is 2", named: true},
		"depth":           {oracle: plain, topology: ql.Topology{Depth: 1}, want: ql.ErrPromise, cause: "path of length 2"},
		"not reduced":     {oracle: stack(ql.NewMeanGate(nil, 0, 2), top), topology: ql.Topology{Reduced: true}, want: ql.ErrPromise, cause: "clear Reduced"},
		"too few fixed":   {oracle: plain, topology: ql.Topology{MaxFixed: 2}, want: ql.ErrLimit, cause: "MaxFixed"},
		"one fixed":       {oracle: plain, topology: ql.Topology{MaxFixed: 1}, want: ql.ErrLimit, cause: "MaxFixed"},
		"needs votes":     {oracle: noisy, analog: ql.Analog{Noise: 0.02}, want: ql.ErrLimit, cause: "Votes to 209"},
		"negative noise":  {oracle: plain, analog: ql.Analog{Noise: -1}, want: ql.ErrInvalid, cause: "Noise"},
		"NaN bound":       {oracle: plain, analog: ql.Analog{Lipschitz: math.NaN()}, want: ql.ErrInvalid, cause: "Lipschitz"},
		"whole tolerance": {oracle: plain, analog: ql.Analog{Tolerance: 1}, want: ql.ErrInvalid, cause: "Tolerance"},
	} {
		t.Run(name, func(t *testing.T) {
			rng = rand.New(rand.NewPCG(1, 2)) // the noise must not depend on the order of the map
			c.topology.Wires, c.topology.Output = 5, 4
			if c.analog.Tolerance == 0 {
				c.analog.Tolerance = 0.05
			}
			result, err := ql.NewAnalogLearner(c.topology, c.analog).Learn(t.Context(), ql.Func(c.oracle))
			if err == nil || !errors.Is(err, c.want) || !strings.Contains(err.Error(), c.cause) || result.Guarantee != ql.Partial {
				t.Fatalf("got %v, %v; want %v naming %q", result.Guarantee, err, c.want, c.cause)
			}
			if _, named := errors.AsType[*ql.QueryError](err); c.named && !named {
				t.Errorf("no experiment is named in %v", err)
			}
		})
	}
}

func TestAnalogLearnerUsesATeacher(t *testing.T) {
	target := analogCircuit(t, 1, ql.NewConstantGate(0.2), ql.NewGate(func(x []float64) float64 {
		return 0.5*x[0] + max(0, 0.3-2000*math.Abs(x[0]-0.6137))
	}, 0))
	peak := ql.NewExperiment(map[int]float64{0: 0.6137})
	teacher := analogTeacher{peak, target.Eval(peak)}
	result, err := ql.NewAnalogLearner(analogTopology(target, 1), ql.Analog{Tolerance: 0.05}).Learn(t.Context(), ql.WithTeacher(ql.Func(target.Eval), teacher))
	analogCheck(t, target, result, err)
	if result.Stats.Rounds < 2 {
		t.Error("the spike was found without the teacher")
	}
}

func TestAnalogCircuitsAreComparedWithinATolerance(t *testing.T) {
	target := analogtest.Family{Levels: analogtest.Levels7, FanIn: 2}.Target(5).Circuit
	result, err := ql.NewAnalogLearner(analogTopology(target, 2), ql.Analog{Tolerance: 0.05}).Learn(t.Context(), ql.Simulate(target))
	analogCheck(t, target, result, err)
	loaded := analogReload(t, result.Model)
	strict, err := ql.WithTolerance(loaded, 1e-9)
	if err != nil || loaded.Tolerance() != 0.05 || target.Tolerance() != 0 {
		t.Fatalf("the tolerances are %v and %v: %v", loaded.Tolerance(), target.Tolerance(), err)
	}
	for _, c := range []struct {
		h, target     ql.Circuit[float64]
		found, proved bool
	}{{target, loaded, false, false}, {strict, target, true, false}, {strict, result.Model, false, true}} {
		if v, err := ql.Compare(t.Context(), c.h, c.target); v.Found != c.found || v.Proved != c.proved || err != nil {
			t.Errorf("within %v and %v: %+v, %v", c.h.Tolerance(), c.target.Tolerance(), v, err)
		}
	}
	for _, bad := range []float64{-1, 2, math.NaN()} {
		if _, err := ql.WithTolerance(target, bad); !errors.Is(err, ql.ErrInvalid) {
			t.Errorf("a tolerance of %v gives %v", bad, err)
		}
	}
}

// An analogTeacher knows one experiment.
type analogTeacher struct {
	experiment analogExperiment
	answer     float64
}

func (a analogTeacher) Counterexample(_ context.Context, h ql.Model[analogExperiment, float64]) (v ql.Verdict[analogExperiment, float64], err error) {
	if math.Abs(h.Eval(a.experiment)-a.answer) > 0.05 {
		v.Found, v.Query, v.Answer = true, a.experiment, a.answer
	}
	return v, nil
}
