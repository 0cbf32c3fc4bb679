package diagnose_test

import (
	"bytes"
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/querylearn/querylearn"
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/learn/inject"
	"github.com/querylearn/querylearn/internal/learn/inject/diagnose"
	"github.com/querylearn/querylearn/internal/model/circuit"
	"github.com/querylearn/querylearn/internal/model/logic"
	"github.com/querylearn/querylearn/internal/session"
	"github.com/querylearn/querylearn/internal/testing/targets/circuittest"
	"github.com/querylearn/querylearn/internal/testing/testenv"
)

type (
	network    = circuit.Network[int]
	experiment = packed.Experiment[int]
)

func unwrap(t *testing.T, c querylearn.Circuit[int]) *network {
	var gates []circuit.Gate[int]
	for w := range c.Vars() {
		gates = append(gates, c.Gate(w))
	}
	net, err := circuit.New(c.Values(), c.Output(), gates)
	if err != nil {
		t.Fatal(err)
	}
	return net
}

func pack(row []int) experiment { return packed.PackRow(new(packed.Arena), row) }

// counterexample tries random experiments that leave the output free.
func counterexample(rng *rand.Rand, h, target *network) (row []int, found bool) {
	row = make([]int, target.Wires())
	for range 300 {
		share := rng.Float64()
		for w := range row {
			if row[w] = packed.Free; w != target.Output() && rng.Float64() < share {
				row[w] = rng.IntN(target.Values())
			}
		}
		if e := pack(row); h.Eval(e) != target.Eval(e) {
			return row, true
		}
	}
	return nil, false
}

// run gives an engine the target, with a teacher that samples, and returns the
// most wires that an experiment fixed.
func run(t *testing.T, rng *rand.Rand, target *network, engine func(*inject.Target[int])) (mostFixed int) {
	t.Helper()
	cfg := session.Config[int]{
		MaxWork: 1,
		Domain:  session.Domain[int]{Size: math.Inf(1)},
		Query: func(_ context.Context, query string) (int, error) {
			mostFixed = max(mostFixed, experiment(query).Len())
			return target.Eval(experiment(query)), nil
		},
		MaxQueries: 1 << 30, MaxMemory: 1 << 30, MaxRounds: 1 << 30, Workers: 1, BatchSize: 1, Votes: 1,
	}
	teacher := func(_ context.Context, h *network) (session.Verdict[int], error) {
		row, found := counterexample(rng, h, target)
		e := pack(row)
		return session.Verdict[int]{Found: found, Query: string(e), Answer: target.Eval(e)}, nil
	}
	_, _, err := session.Learn(t.Context(), cfg, teacher, target, func(r *session.Run[experiment, int, *network]) {
		for v := range target.Values() {
			r.Ask(pack(append(packed.NewRow[int](target.Output()), v)))
		}
		n, values := target.Wires(), target.Values()
		engine(&inject.Target[int]{Run: r, Config: inject.Config{Wires: n, Output: target.Output(), MaxFixed: n, Levels: circuit.Uniform(values, n), Values: values}})
	})
	if err != nil {
		t.Fatal(err)
	}
	return mostFixed
}

// adapter lets the engine use a public learner.
type adapter struct{ querylearn.GateLearner }

func (a adapter) Gate() circuit.Gate[int] { return a.GateLearner.Gate() }

// Lemma 14, and what it rests on: every fact is true and fixes the true inputs.
func TestConflictsStayWithinLevels(t *testing.T) {
	conflicts := 0
	for seed := range testenv.Trials(300, 20_000) {
		rng := rand.New(rand.NewPCG(uint64(seed), 14))
		c, top := circuittest.Tiny(rng, false)
		var newGate diagnose.NewGate
		if seed%2 == 0 {
			c = circuittest.Tangled(rng, 12, 4).Circuit(rng, 2, circuittest.AndOr)
			top.FanIn, newGate = 0, func(w int, candidates []int) diagnose.GateLearner {
				return adapter{circuittest.NewAndOrLearner(w, candidates)}
			}
		}
		target := unwrap(t, c)
		level := make([]int, target.Wires())
		for _, w := range target.Order() {
			for _, v := range target.Inputs(w) {
				level[w] = max(level[w], level[v]+1)
			}
		}
		row := make([]int, target.Wires())
		run(t, rng, target, func(r *inject.Target[int]) {
			r.FanIn = top.FanIn
			diagnose.Inspect(r, newGate, func(w, count int, facts map[experiment][]int) {
				if conflicts += count; count > level[w] {
					t.Fatalf("seed %d: wire %d has %d conflicts and level %d", seed, w, count, level[w])
				}
				for e, allowed := range facts {
					e.Unpack(row)
					if slices.ContainsFunc(target.Inputs(w), func(v int) bool { return row[v] == packed.Free }) {
						t.Fatalf("seed %d: the fact %v leaves an input of wire %d free", seed, row, w)
					}
					if target.Fill(row); !slices.Contains(allowed, row[w]) {
						t.Fatalf("seed %d: a fact allows only %v for wire %d in %v", seed, allowed, w, row)
					}
				}
			})
		})
	}
	if conflicts == 0 {
		t.Error("no wire had a conflict")
	}
}

func TestDescentFixesFewWires(t *testing.T) {
	tight := 0
	for seed := range testenv.Trials(500, 20_000) {
		rng := rand.New(rand.NewPCG(uint64(seed), 52))
		wires, values, fanIn := 4+rng.IntN(30), 2+rng.IntN(2), 1+rng.IntN(3)
		random := func() querylearn.Circuit[int] { // with the same numbering each time
			return circuittest.Tangled(rng, wires, fanIn).Circuit(rand.New(rand.NewPCG(uint64(seed), 0)), values, circuittest.Mixed)
		}
		guess := random()
		h, target := unwrap(t, guess), unwrap(t, random())
		row, found := counterexample(rng, h, target)
		if !found {
			continue
		}
		bound := pack(row).Len() + max(h.Depth()*circuittest.FanIn(guess), 1)
		var w int
		mostFixed := run(t, rng, target, func(r *inject.Target[int]) { w = diagnose.Descend(r, h, row) })
		if mostFixed > bound {
			t.Fatalf("seed %d: an experiment fixed %d wires, and the bound is %d", seed, mostFixed, bound)
		} else if mostFixed == bound {
			tight++
		}

		var in []int
		for _, v := range h.Inputs(w) {
			in = append(in, row[v])
		}
		if row[w] != packed.Free || slices.Contains(in, packed.Free) {
			t.Fatalf("seed %d: %v does not free wire %d and fix its inputs", seed, row, w)
		}
		answer := target.Eval(pack(row))
		if row[w] = h.Gate(w).Eval(in); target.Eval(pack(row)) == answer {
			t.Fatalf("seed %d: %v is no witness against wire %d", seed, row, w)
		}
	}
	if tight == 0 {
		t.Error("the bound was never reached")
	}
}

// A unate gate that lacks one term of its target may be wrong on a single extreme
// row, so none may be left out.
func TestEveryExtremeOfAUnateGateIsTested(t *testing.T) {
	const inputs, terms = 11, 8
	for seed := range testenv.Trials(20, 1000) {
		rng := rand.New(rand.NewPCG(uint64(seed), 13))
		gate, polarity := &circuit.Cover{Invert: seed%2 == 1}, rng.IntN(1<<inputs)
		for i := range inputs {
			gate.In = append(gate.In, 1+i)
		}
		for range terms {
			cube := bytes.Repeat([]byte{'-'}, inputs)
			for _, i := range rng.Perm(inputs)[:2+rng.IntN(4)] {
				cube[i] = "01"[polarity>>i&1]
			}
			gate.Cubes = append(gate.Cubes, circuit.ParseCubes(string(cube))...)
		}
		var core [][]int
		run(t, rng, circuit.Blank(circuit.Uniform(2, 1+inputs), 0), func(r *inject.Target[int]) { core = diagnose.Critical(r, gate) })

		// Wires that no term reads may have any value.
		var read []int
		for i := range inputs {
			if slices.ContainsFunc(gate.Cubes, func(c logic.Cube) bool { return c.Has(logic.Input(i)) || c.Has(logic.Input(i).Not()) }) {
				read = append(read, i)
			}
		}
		for row, more := make([]int, inputs), true; more; more = circuit.Uniform(2, len(row)).Next(row) {
			value := gate.Eval(row)
			covered := (value == 1) != gate.Invert
			hasSlack := func(i int) bool {
				if (row[i] == polarity>>i&1) != covered {
					return false
				}
				nearer := slices.Clone(row)
				nearer[i] ^= 1
				return gate.Eval(nearer) == value
			}
			matches := func(pattern []int) bool {
				return !slices.ContainsFunc(read, func(i int) bool { return pattern[i] != row[i] })
			}
			if !slices.ContainsFunc(read, hasSlack) && !slices.ContainsFunc(core, matches) {
				t.Fatalf("seed %d: row %v of %v is not tested", seed, row, gate.Cubes)
			}
		}
	}
}
