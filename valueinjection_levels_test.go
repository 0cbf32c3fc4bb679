package querylearn_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	ql "github.com/querylearn/querylearn"
	"github.com/querylearn/querylearn/internal/model/circuit"
	"github.com/querylearn/querylearn/internal/testing/targets/circuittest"
	"github.com/querylearn/querylearn/internal/testing/testenv"
)

// mixedCircuit returns random tables on wires of two to four levels.
func mixedCircuit(t *testing.T, rng *rand.Rand, wires, fanIn int) ql.Circuit[int] {
	levels, gates := make(circuit.Levels, wires), make([]ql.Gate[int], wires)
	for wire := range levels {
		levels[wire] = []int{2, 2, 3, 4}[rng.IntN(4)]
	}
	for wire, inputs := range circuittest.Tangled(rng, wires, fanIn) {
		gates[wire], _ = circuit.Tabulate(ql.NewGate(func([]int) int { return rng.IntN(levels[wire]) }, inputs...), levels.Of(inputs), levels[wire])
	}
	c, err := ql.NewMixedCircuit(ql.NewLevels(levels...), 0, gates...)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// withinLevels answers for c, and fails the test on an experiment that c cannot make.
func withinLevels(t *testing.T, c ql.Circuit[int]) ql.Oracle[ql.Experiment[int], int] {
	levels := c.Levels().Counts()
	return ql.Func(func(e ql.Experiment[int]) int {
		for wire, v := range e.All() {
			if levels != nil && v >= levels[wire] {
				t.Errorf("%v sets a wire outside the levels %v", e, levels)
			}
		}
		return c.Eval(e)
	})
}

func TestMixedCircuitsAreLearnedWithinTheirLevels(t *testing.T) {
	for seed := range uint64(testenv.Trials(90, 9000)) {
		rng := rand.New(rand.NewPCG(seed, 19))
		wires := 3 + rng.IntN(4)
		if seed%10 == 0 {
			wires = 14
		}
		target := mixedCircuit(t, rng, wires, 2)
		top := ql.Topology{Wires: wires, Levels: target.Levels(), FanIn: []int{0, 2, 3}[seed%3]}
		if top.FanIn == 2 && wires == 14 {
			top.MaxFixed = target.Depth() + 4
		}
		l := ql.WithoutEnumeration(ql.NewInjectionLearner(top, 4))
		if target.Levels() == (ql.Levels{}) {
			l = ql.WithoutEnumeration(ql.NewInjectionLearner(top, target.Values()))
		}
		res, err := l.Learn(t.Context(), withinLevels(t, target))
		if err != nil || circuitsDiffer(t, res.Model, target) {
			t.Fatalf("seed %d: %v\n%v\n%v", seed, err, target, res.Model)
		}
		if wires < 6 {
			if e, wrong := differByBruteForce(res.Model, target); wrong {
				t.Fatalf("seed %d: Compare missed %v", seed, e)
			}
		}
	}
}

func TestMixedCircuitsAreComparedWithinTheirLevels(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 19))
	equal := 0
	for range 150 {
		a := mixedCircuit(t, rng, 5, 2)
		gates, wire := circuitGates(a), rng.IntN(5)
		changed := *gates[wire].(*circuit.Table)
		changed.Outputs = slices.Clone(changed.Outputs)
		changed.Outputs[rng.IntN(len(changed.Outputs))] = rng.IntN(2)
		gates[wire] = &changed
		b, err := ql.NewMixedCircuit(a.Levels(), 0, gates...)
		if err != nil {
			continue // the levels are all alike
		}
		_, want := differByBruteForce(a, b)
		if circuitsDiffer(t, a, b) != want {
			t.Fatalf("brute force says %v for\n%v\n%v", want, a, b)
		}
		if !want {
			equal++
		}
		if v, err := ql.Compare(t.Context(), levelChecker{withinLevels(t, a)}, a); err != nil || !v.Proved {
			t.Fatalf("enumeration gives %+v, %v", v, err)
		}
	}
	if equal < 15 || equal > 135 {
		t.Errorf("%d pairs were equal", equal)
	}
}

// A levelChecker is a caller's model.
type levelChecker struct {
	oracle ql.Oracle[ql.Experiment[int], int]
}

func (c levelChecker) Eval(e ql.Experiment[int]) int {
	answer, _ := c.oracle.Query(context.Background(), e)
	return answer
}

func TestLevelsAreVetted(t *testing.T) {
	zero := ql.Func(func(ql.Experiment[int]) int { return 0 })
	for want, levels := range map[string]ql.Levels{
		"given for 2 wires":   ql.NewLevels(2, 3),
		"wire 1 has 4 levels": ql.NewLevels(2, 4, 2),
		"at least 2 values":   ql.NewLevels(2, -1, 3),
	} {
		_, err := ql.NewInjectionLearner(ql.Topology{Wires: 3, Levels: levels}, 3).Plan(t.Context(), zero)
		if !errors.Is(err, ql.ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v, want %q", levels, err, want)
		}
	}
	l := ql.NewInjectionLearner(ql.Topology{Wires: 3, Levels: ql.NewLevels(2, 2, 3)}, 3)
	l.Hints = append(l.Hints, ql.NewExperiment(map[int]int{1: 2}))
	if _, err := l.Learn(t.Context(), zero); !errors.Is(err, ql.ErrInvalid) {
		t.Errorf("a hint outside the levels: %v", err)
	}
}
