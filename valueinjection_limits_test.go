package querylearn_test

import (
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	ql "github.com/querylearn/querylearn"
	"github.com/querylearn/querylearn/internal/model/circuit"
	"github.com/querylearn/querylearn/internal/testing/targets/circuittest"
	"github.com/querylearn/querylearn/internal/testing/testenv"
)

func injectionLayered(seed uint64, wires, values, fanIn int) (ql.Circuit[int], ql.Topology) {
	rng := rand.New(rand.NewPCG(seed, 10))
	c := circuittest.Layered(rng, wires, fanIn, max(5, wires/10)).Circuit(rng, values, circuittest.Random)
	return c, ql.Topology{Wires: wires, Output: c.Output(), FanIn: fanIn, Reduced: true}
}

func TestInjectionRefusesBadArguments(t *testing.T) {
	never := ql.Func(func(ql.Experiment[int]) int { t.Error("an experiment was asked"); return 0 })
	for _, c := range []struct {
		top    ql.Topology
		values int
		want   error
	}{
		{ql.Topology{FanIn: 1}, 2, ql.ErrInvalid},
		{ql.Topology{Wires: 3, Output: 3, FanIn: 1}, 2, ql.ErrInvalid},
		{ql.Topology{Wires: 3, FanIn: -1}, 2, ql.ErrInvalid},
		{ql.Topology{Wires: 3, FanIn: 1, MaxFixed: -1}, 2, ql.ErrInvalid},
		{ql.Topology{Wires: 3, FanIn: 1, Reduced: true, Shortcuts: 1}, 2, ql.ErrInvalid},
		{ql.Topology{Wires: 3, FanIn: 1}, 1, ql.ErrInvalid},
		{ql.Topology{Wires: 1 << 30, FanIn: 1}, 2, ql.ErrLimit},
		{ql.Topology{Wires: 300, FanIn: 130}, 2000, ql.ErrLimit},
	} {
		if _, err := ql.NewInjectionLearner(c.top, c.values).Learn(context.Background(), never); !errors.Is(err, c.want) {
			t.Errorf("%+v, %d values: %v", c.top, c.values, err)
		}
	}
}

func TestInjectionOnOddSizes(t *testing.T) {
	for _, c := range [][4]int{{1, 5, 1, 3}, {2, 300, 1, 1}, {6, 2, 2, 100}, {6, 33, 2, 2}, {25, 6, 2, 2}, {14, 2, 3, 5}} {
		target, top := injectionLayered(1, c[0], c[1], c[2])
		for _, top.Reduced = range []bool{true, false} {
			top.FanIn = c[3]
			if res, err := injectionRun(t, target, top, ql.Settings{}); err != nil || res.Delta != 0 || circuitsDiffer(t, res.Model, target) {
				t.Errorf("%v, %+v: delta %v, %v", c, top, res.Delta, err)
			}
		}
	}
}

func TestInjectionDoesWithoutAPromiseOutOfReach(t *testing.T) {
	gates := slices.Repeat([]ql.Gate[int]{circuitAnd{}}, 130)
	gates[0] = circuitAnd{7, 30, 77, 99, 129}
	target := circuitOf(t, 2, 0, gates...)
	for fanIn, want := range map[int]error{4: ql.ErrPromise, 5: nil, 100: nil} {
		l := ql.NewInjectionLearner(ql.Topology{Wires: 130, FanIn: fanIn}, 2)
		plan, _ := l.Plan(t.Context(), ql.Func(target.Eval))
		res, err := l.Learn(t.Context(), ql.Func(target.Eval))
		if plan.Guarantee != ql.Unrefuted || !errors.Is(err, want) ||
			err == nil && (res.Guarantee != ql.Unrefuted || circuitsDiffer(t, res.Model, target)) {
			t.Errorf("FanIn %d: planned %s, got %s, %v", fanIn, plan.Guarantee, res.Guarantee, err)
		}
	}
}

// One row in sixteen shows this gate, and too many sets of four wires exist to list.
func TestInjectionReportsARandomArray(t *testing.T) {
	gates := slices.Repeat([]ql.Gate[int]{circuitAnd{}}, 130)
	gates[0] = circuitAnd{7, 30, 77, 129}
	target := circuitOf(t, 2, 0, gates...)
	res, err := injectionRun(t, target, ql.Topology{Wires: 130, FanIn: 4, Reduced: true}, ql.Settings{Delta: 1e-6})
	if err != nil || res.Guarantee != ql.Promised || res.Delta != 1e-6 || circuitsDiffer(t, res.Model, target) {
		t.Errorf("%s with delta %v, %v", res.Guarantee, res.Delta, err)
	}
}

func TestInjectionChecksTheTopology(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 5))
	target := circuittest.Layered(rng, 30, 2, 5).WithShortcuts(rng, 3).Circuit(rng, 4, circuittest.Random)
	right := ql.Topology{Wires: 30, Output: target.Output(), FanIn: 2, Depth: target.Depth(), Shortcuts: target.ShortcutWidth()}
	if _, err := injectionRun(t, target, right, ql.Settings{}); err != nil {
		t.Fatal(err)
	}
	for field, spoil := range map[string]func(*ql.Topology){
		"Output":    func(top *ql.Topology) { top.Output = (top.Output + 1) % 30 },
		"FanIn":     func(top *ql.Topology) { top.FanIn-- },
		"Depth":     func(top *ql.Topology) { top.Depth-- },
		"Shortcuts": func(top *ql.Topology) { top.Shortcuts-- },
		"Reduced":   func(top *ql.Topology) { top.Shortcuts, top.Reduced = 0, true },
	} {
		top := right
		spoil(&top)
		if res, err := injectionRun(t, target, top, ql.Settings{}); !errors.Is(err, ql.ErrPromise) || !strings.Contains(err.Error(), field) || res.Model == nil {
			t.Errorf("with a false %s: %v", field, err)
		}
	}
}

// A single gate of a larger circuit breaks the promise, on a single row. That
// hides best if the gate then passes for one with few inputs.
func TestInjectionFindsOneHiddenInput(t *testing.T) {
	trials, silent := testenv.Trials(10, 150), 0
	for seed := range uint64(trials) {
		honest, top := injectionLayered(seed, 100, 2, 2)
		rng := rand.New(rand.NewPCG(seed, 11))
		target := circuitMutant(rng, honest)
		for circuittest.FanIn(target) == 2 && target.ShortcutWidth() == 0 || !circuitsDiffer(t, target, honest) {
			target = circuitMutant(rng, honest)
		}
		top.Reduced = seed%2 == 0 || circuittest.FanIn(target) == 2
		res, err := injectionRun(t, target, top, ql.Settings{Seed: seed})
		if err == nil && circuitsDiffer(t, res.Model, target) {
			silent++
		} else if err != nil && !errors.Is(err, ql.ErrPromise) {
			t.Fatal(err)
		}
	}
	if t.Logf("%d of %d wrong in silence", silent, trials); silent*100 > trials {
		t.Fail()
	}
}

func TestInjectionSaysWhatCapWouldDo(t *testing.T) {
	target, top := injectionLayered(2, 24, 2, 2)
	top.Depth = target.Depth()
	for _, top.Reduced = range []bool{true, false} {
		top.MaxFixed = 4
		_, err := injectionRun(t, target, top, ql.Settings{})
		advice := regexp.MustCompile(`(\d+) will do`).FindStringSubmatch(fmt.Sprint(err))
		if !errors.Is(err, ql.ErrLimit) || advice == nil {
			t.Fatal(err)
		}
		if top.MaxFixed, _ = strconv.Atoi(advice[1]); top.MaxFixed > top.Depth+4 {
			t.Errorf("advised %d at depth %d", top.MaxFixed, top.Depth)
		}
		if res, err := injectionRun(t, target, top, ql.Settings{}); err != nil || circuitsDiffer(t, res.Model, target) {
			t.Errorf("with the advised cap of %d: %v", top.MaxFixed, err)
		}
	}
}

func TestInjectionEndsOnTargetsThatAreNoCircuit(t *testing.T) {
	hash := func(e ql.Experiment[int], seed uint64) int {
		h := fnv.New32a()
		fmt.Fprint(h, seed, e)
		return int(h.Sum32() >> 8)
	}
	for seed := range uint64(testenv.Trials(48, 480)) {
		values := 2 + int(seed/8%3)
		target, top := injectionLayered(seed, 20, values, 2)
		if top.Reduced = seed&1 != 0; seed&2 != 0 {
			top.MaxFixed = 12
		}
		oneIn := []int{2, 25}[seed>>2&1] // answers that are wrong
		oracle := ql.Func(func(e ql.Experiment[int]) int {
			if _, fixed := e.At(top.Output); !fixed && hash(e, seed)%oneIn == 0 {
				return (target.Eval(e) + 1 + hash(e, seed+1)%(values-1)) % values
			}
			return target.Eval(e)
		})
		if _, err := ql.NewInjectionLearner(top, values).Learn(context.Background(), oracle); !errors.Is(err, ql.ErrPromise) && !errors.Is(err, ql.ErrLimit) {
			t.Errorf("seed %d, %+v: %v", seed, top, err)
		}
	}
}

func TestInjectionStopsWithItsBestModel(t *testing.T) {
	target, top := injectionLayered(3, 100, 2, 2)
	res, err := injectionRun(t, target, top, ql.Settings{MaxQueries: 500})
	if !errors.Is(err, ql.ErrLimit) || res.Guarantee != ql.Partial || res.Model.Depth() < 3 {
		t.Errorf("%s, depth %d, %v", res.Guarantee, res.Model.Depth(), err)
	}
	if _, err := injectionRun(t, target, top, ql.Settings{MaxMemory: 100_000}); !errors.Is(err, ql.ErrLimit) {
		t.Errorf("with little memory: %v", err)
	}
}

func TestInjectionIsProvedWhenItCanBe(t *testing.T) {
	target, top := injectionLayered(4, 40, 3, 2)
	if res, err := ql.NewInjectionLearner(top, 3).Learn(context.Background(), ql.Simulate(target)); err != nil || res.Guarantee != ql.Proved {
		t.Errorf("with a teacher: %s, %v", res.Guarantee, err)
	}
	target = circuitOf(t, 2, 0, circuitAnd{1, 2}, circuitAnd{3}, circuit.Constant(0), circuitAnd{})
	for maxFixed, want := range map[int]ql.Guarantee{0: ql.Proved, 3: ql.Promised} {
		l := ql.NewInjectionLearner(ql.Topology{Wires: 4, FanIn: 2, MaxFixed: maxFixed}, 2)
		if res, err := l.Learn(context.Background(), ql.Func(target.Eval)); err != nil || res.Guarantee != want {
			t.Errorf("four wires, MaxFixed %d: %s, %v", maxFixed, res.Guarantee, err)
		}
	}
}

// injectionLab counts the turns that sixteen workers would take.
type injectionLab struct {
	target ql.Circuit[int]
	turns  int64
}

func (l *injectionLab) Query(_ context.Context, e ql.Experiment[int]) (int, error) {
	l.turns++
	return l.target.Eval(e), nil
}

func (l *injectionLab) QueryBatch(_ context.Context, es []ql.Experiment[int], answers []int) (int, error) {
	l.turns += int64(len(es)+15) / 16
	for i, e := range es {
		answers[i] = l.target.Eval(e)
	}
	return len(es), nil
}

func TestInjectionAsksInBatches(t *testing.T) {
	target, top := injectionLayered(5, 200, 2, 2)
	lab := &injectionLab{target: target}
	l := ql.NewInjectionLearner(top, 2)
	l.Effort = -1
	res, err := l.Learn(context.Background(), lab)
	if err != nil || lab.turns*8 > res.Stats.Queries || float64(res.Stats.Queries) > 6*circuittest.Floor(target) {
		t.Errorf("%d experiments in %d turns, %v", res.Stats.Queries, lab.turns, err)
	}
}

func TestCheckTestsTheOutput(t *testing.T) {
	for output, want := range []error{ql.ErrPromise, nil} {
		top := ql.Topology{Wires: 3, Output: output}
		discrete := ql.Func(func(e ql.Experiment[int]) int { v, _ := e.At(1); return v })
		analog := ql.Func(func(e ql.Experiment[float64]) float64 { v, _ := e.At(1); return v })
		for _, err := range []error{
			ql.NewInjectionLearner(top, 3).Check(t.Context(), discrete),
			ql.NewAnalogLearner(top, ql.Analog{Tolerance: 0.1}).Check(t.Context(), analog),
		} {
			if !errors.Is(err, want) {
				t.Errorf("with Output %d, Check gives %v", output, err)
			}
		}
	}
}
