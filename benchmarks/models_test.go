package benchmarks

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"math/rand/v2"
	"testing"
	"time"

	ql "github.com/querylearn/querylearn"
)

// modelRow times everything that a caller does with a model.
func modelRow[Q, A comparable](b *testing.B, t *table, name string, size int, model ql.Hypothesis[Q, A], query func() Q) {
	timed := func(work func() error) time.Duration { return measureUsage(b, work).time }
	queries := make([]Q, 200)
	for i := range queries {
		queries[i] = query()
	}
	model.Eval(queries[0]) // some models prepare on the first call
	eval := timed(func() error {
		for _, q := range queries {
			model.Eval(q)
		}
		return nil
	}) / time.Duration(len(queries))

	var saved []byte
	var loaded ql.Hypothesis[Q, A]
	save := timed(func() (err error) { saved, err = model.MarshalJSON(); return err })
	load := measureUsage(b, func() error { return ql.Unmarshal(saved, &loaded) })
	parse := timed(func() error { return json.Unmarshal(saved, new(any)) })
	compare := timed(func() error {
		v, err := ql.Compare(b.Context(), loaded, model)
		if v.Found {
			return errors.New("the loaded copy differs")
		}
		return err
	})
	draw := timed(func() error { return model.WriteDOT(io.Discard) })
	var export, support any = "–", "–"
	if f, ok := any(model).(ql.Function); ok {
		export = timed(func() error { return ql.WriteGo(io.Discard, "f", f) })
		support = timed(func() error { _, err := ql.Support(b.Context(), f); return err })
	}
	t.row(name, size, eval, megabytes(len(saved))/1e6, save, load.time, load.peak, parse, compare, support, draw, export)
}

func BenchmarkModels(b *testing.B) {
	t := newTable(b, "models", "Model", "size", "`Eval`", "saved", "`MarshalJSON`", "`Unmarshal`", "its peak", "`encoding/json` alone", "`Compare` with the copy", "`Support`", "`WriteDOT`", "`WriteGo`")
	rng := rand.New(rand.NewPCG(1, 1))
	check := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	randomBits := func(vars int) func() ql.Bits {
		return func() ql.Bits {
			data := make([]byte, vars/8)
			for i := range data {
				data[i] = byte(rng.Uint32())
			}
			return ql.BitsFromBytes(data)
		}
	}
	sizes := []int{10_000, 100_000}

	for _, gates := range []int{100_000, 1_000_000} {
		n, err := ql.ReadNetlist(bytes.NewReader(randomNetlist(gates)), ql.Bench)
		check(err)
		f, err := n.Function("y")
		check(err)
		modelRow(b, t, "gates of a netlist", gates, f, randomBits(netlistWidth))
	}
	for _, states := range sizes {
		const modulus = 25
		code := make([]ql.Instruction, states/modulus)
		for i := range code {
			code[i] = ql.Instruction{Var: i, One: 1 + rng.IntN(modulus-1)}
		}
		p, err := ql.NewProgram(len(code), ql.Cyclic(modulus), code, 0)
		check(err)
		a, err := ql.ProgramAutomaton(b.Context(), p, 2)
		check(err)
		modelRow(b, t, "states of an automaton", states, a, randomBits(len(code)))
	}
	for _, length := range sizes {
		group, err := ql.Symmetric(4)
		check(err)
		code := make([]ql.Instruction, length)
		for i := range code {
			code[i] = ql.Instruction{Var: rng.IntN(1000), Zero: rng.IntN(24), One: rng.IntN(24)}
		}
		p, err := ql.NewProgram(1000, group, code, 0, 1, 2)
		check(err)
		modelRow(b, t, "instructions over S4", length, p, randomBits(1000))
	}
	for _, terms := range sizes {
		rules := make([]ql.Rule, 4)
		for i := range terms {
			rule := &rules[i%len(rules)]
			rule.Value = i%2 == 0
			rule.Terms = append(rule.Terms, ql.Term{Coeff: 1 + rng.IntN(2), Vars: []int{rng.IntN(500), 500 + rng.IntN(500)}})
		}
		list, err := ql.NewDecisionList(1000, 3, rules...)
		check(err)
		modelRow(b, t, "terms of a list modulo 3", terms, list, randomBits(1000))
	}
	for _, states := range []int{70, 220} {
		field, err := ql.NewField(65521)
		check(err)
		var edges []ql.Transition
		for i := range 2 * states * states {
			edges = append(edges, ql.Transition{From: i / 2 / states, To: i / 2 % states, Symbol: rune("ab"[i%2]), Weight: rng.IntN(field.Order())})
		}
		a, err := ql.NewWordAutomaton("ab", field, rng.Perm(states), edges...)
		check(err)
		modelRow(b, t, "weights over words of 16 letters", len(edges), a, func() string {
			word := make([]byte, 16)
			for i := range word {
				word[i] = "ab"[rng.IntN(2)]
			}
			return string(word)
		})
	}
	for _, wires := range sizes {
		gates := []ql.Gate[int]{ql.NewGate(func([]int) int { return 0 }), ql.NewGate(func([]int) int { return 1 })}
		for w := 2; w < wires; w++ {
			table := rng.Uint32()
			gates = append(gates, ql.NewGate(func(in []int) int { return int(table >> (8*in[0] + 2*in[1]) & 3) }, w-1, rng.IntN(w-1)))
		}
		c, err := ql.NewCircuit(4, wires-1, gates...)
		check(err)
		modelRow(b, t, "wires of 4 values", wires, c, func() ql.Experiment[int] { return ql.NewExperiment(map[int]int{rng.IntN(wires / 10): 1}) })
	}
	for _, wires := range []int{200, 2000} {
		gates := []ql.Gate[float64]{ql.NewConstantGate(0.2), ql.NewConstantGate(0.7)}
		for w := 2; w < wires; w++ {
			gates = append(gates, ql.NewMeanGate([]float64{1, rng.Float64()}, w-1, rng.IntN(w-1)))
		}
		c, err := ql.NewAnalogCircuit(wires-1, gates...)
		check(err)
		modelRow(b, t, "analog wires", wires, c, func() ql.Experiment[float64] { return ql.NewExperiment(map[int]float64{rng.IntN(wires / 10): 1}) })
	}
}
