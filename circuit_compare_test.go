package querylearn_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	ql "github.com/querylearn/querylearn"
	"github.com/querylearn/querylearn/internal/model/circuit"
	"github.com/querylearn/querylearn/internal/testing/targets/circuittest"
	"github.com/querylearn/querylearn/internal/testing/testenv"
)

func circuitGates(c ql.Circuit[int]) []ql.Gate[int] {
	gates := make([]ql.Gate[int], c.Vars())
	for wire := range gates {
		gates[wire] = c.Gate(wire)
	}
	return gates
}

func circuitOf(t testing.TB, values, output int, gates ...ql.Gate[int]) ql.Circuit[int] {
	t.Helper()
	c, err := ql.NewCircuit(values, output, gates...)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// circuitMutant changes one row of one gate, which may first gain an input.
func circuitMutant(rng *rand.Rand, c ql.Circuit[int]) ql.Circuit[int] {
	for {
		gates, wire := circuitGates(c), rng.IntN(c.Vars())
		old, inputs := gates[wire], gates[wire].Inputs()
		count := len(inputs)
		if rng.IntN(2) == 0 {
			inputs = append(inputs, rng.IntN(c.Vars()))
		}
		table, _ := circuit.Tabulate(ql.NewGate(func(in []int) int { return old.Eval(in[:count]) }, inputs...), circuit.Uniform(c.Values(), len(inputs)), c.Values())
		table.Outputs[rng.IntN(len(table.Outputs))] = rng.IntN(c.Values())
		gates[wire] = table
		if mutant, err := ql.NewCircuit(c.Values(), c.Output(), gates...); err == nil {
			return mutant
		}
	}
}

// circuitsDiffer compares two circuits and checks any counterexample.
func circuitsDiffer(t testing.TB, h, target ql.Circuit[int]) bool {
	t.Helper()
	v, err := ql.Compare(context.Background(), h, target)
	if err != nil || v.Found == v.Proved {
		t.Fatalf("verdict %+v, error %v", v, err)
	}
	if v.Found && (v.Answer != target.Eval(v.Query) || v.Answer == h.Eval(v.Query)) {
		t.Fatalf("%v is not a counterexample for\n%v\nand\n%v", v.Query, h, target)
	}
	return v.Found
}

func TestCompareCircuitsAgreesWithBruteForce(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 1))
	trials, equal := testenv.Trials(400, 20000), 0
	for range trials {
		target, _ := circuittest.Tiny(rng, false)
		h := target
		for range 1 + rng.IntN(3) {
			h = circuitMutant(rng, h)
		}
		if rng.IntN(2) == 0 {
			h, target = target, h
		}
		_, want := differByBruteForce(h, target)
		if circuitsDiffer(t, h, target) != want {
			t.Fatalf("brute force says that a difference is %v for\n%v\nand\n%v", want, h, target)
		}
		if !want {
			equal++
		}
	}
	if equal < trials/10 || equal > trials*9/10 {
		t.Errorf("%d of %d pairs were equal, so one outcome is hardly tested", equal, trials)
	}
}

func TestCompareWideGates(t *testing.T) {
	const width = 130
	var inputs []int
	for wire := range width {
		inputs = append(inputs, wire)
	}
	with := func(gate ql.Gate[int]) ql.Circuit[int] {
		return circuitOf(t, 2, width, append(slices.Repeat([]ql.Gate[int]{circuit.Constant(0)}, width), gate)...)
	}
	negated, cube := make([]bool, width), make([]byte, width)
	for i := range width {
		negated[i], cube[i] = i%3 == 0, "011"[i%3]
	}
	and := with(&circuit.Wide{Op: circuit.And, In: inputs, Negated: negated})
	if circuitsDiffer(t, with(&circuit.Cover{In: inputs, Cubes: circuit.ParseCubes(string(cube))}), and) {
		t.Error("an AND gate differs from its cover")
	}
	cube[77] = '-'
	if !circuitsDiffer(t, with(&circuit.Cover{In: inputs, Cubes: circuit.ParseCubes(string(cube))}), and) {
		t.Error("a difference on one row of 2^130 was missed")
	}

	opaque := func(inputs []int) ql.Circuit[int] { return with(ql.NewGate(slices.Min[[]int], inputs...)) }
	plain := with(&circuit.Wide{Op: circuit.And, In: inputs})
	if !circuitsDiffer(t, opaque(inputs[1:]), plain) {
		t.Error("a caller's wide gate lacks an input, and that was missed")
	}
	if v, err := ql.Compare(context.Background(), opaque(inputs), plain); err != nil || v.Found || v.Proved {
		t.Errorf("a caller's wide gate can be neither refuted nor proved, but got %+v, %v", v, err)
	}
}

func TestCompareCircuitsOfOtherShapes(t *testing.T) {
	zero := ql.NewGate(func([]int) int { return 0 })
	if !circuitsDiffer(t, circuitOf(t, 2, 0, zero, zero), circuitOf(t, 2, 1, zero, zero)) {
		t.Error("circuits with different outputs are equal")
	}
	if _, err := ql.Compare(context.Background(), circuitOf(t, 2, 0, zero), circuitOf(t, 3, 0, zero)); !errors.Is(err, ql.ErrInvalid) {
		t.Errorf("different alphabets: %v", err)
	}
}

var experimentLists sync.Map // by levels

// allExperiments returns every experiment on c. Do not change them.
func allExperiments(c ql.Circuit[int]) []ql.Experiment[int] {
	choices := circuit.Uniform(c.Values()+1, c.Vars())
	for wire, level := range c.Levels().Counts() {
		choices[wire] = level + 1
	}
	key := ql.NewLevels(choices...)
	if all, ok := experimentLists.Load(key); ok {
		return all.([]ql.Experiment[int])
	}
	var all []ql.Experiment[int]
	for digits, more := make([]int, c.Vars()), true; more; more = choices.Next(digits) {
		fixed := map[int]int{}
		for wire, digit := range digits {
			if digit > 0 {
				fixed[wire] = digit - 1
			}
		}
		all = append(all, ql.NewExperiment(fixed))
	}
	experimentLists.Store(key, all)
	return all
}

// differByBruteForce tries every experiment and returns one on which a and b differ. If
// they have the same output wire, it skips those that fix it.
func differByBruteForce(a, b ql.Circuit[int]) (e ql.Experiment[int], found bool) {
	same := a.Output() == b.Output()
	for _, e := range allExperiments(a) {
		if _, fixed := e.At(a.Output()); !(fixed && same) && a.Eval(e) != b.Eval(e) {
			return e, true
		}
	}
	return e, false
}
