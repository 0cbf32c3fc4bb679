package analogtest

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	ql "github.com/querylearn/querylearn"
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/circuit"
)

// Oracle answers for c, with errors drawn uniformly up to noise. It is not safe
// for several workers.
func Oracle(c ql.Circuit[float64], noise float64, seed uint64) ql.Oracle[ql.Experiment[float64], float64] {
	return noisy{c, noise, rand.New(rand.NewPCG(seed, 0x7015e))}
}

type noisy struct {
	circuit ql.Circuit[float64]
	noise   float64
	rng     *rand.Rand
}

func (n noisy) Query(_ context.Context, e ql.Experiment[float64]) (float64, error) {
	return n.circuit.Eval(e) + n.noise*(2*n.rng.Float64()-1), nil
}

const free = packed.Free

// network returns c in a form that evaluates rows.
func network(c ql.Circuit[float64]) *circuit.Network[float64] {
	gates := make([]circuit.Gate[float64], c.Vars())
	for wire := range gates {
		gates[wire] = c.Gate(wire)
	}
	net, _ := circuit.New(0, c.Output(), gates)
	return net
}

type adversary struct {
	*rand.Rand
	target, model *circuit.Network[float64]
	output        int
}

// WorstError returns the largest difference between a model and the target that it
// finds, and the experiment. Each of the climbs starts from the worst of 300 random
// experiments and takes 1,000 steps, guided by the target's wiring.
func WorstError(model, target ql.Circuit[float64], climbs int) (worst float64, at ql.Experiment[float64]) {
	a := adversary{rand.New(rand.NewPCG(8, 8)), network(target), network(model), target.Output()}
	row, best := make([]float64, target.Vars()), make([]float64, target.Vars())
	var arena packed.Arena
	for climb := range climbs {
		highest := -1.0
		for step := range 1300 {
			if step < 300 {
				a.draw(row, climb%6)
			} else {
				copy(row, best)
				for range 1 + a.IntN(2) {
					a.mutate(row)
				}
			}
			query := packed.PackRow(&arena, row)
			if e := math.Abs(a.model.Eval(query) - a.target.Eval(query)); !(e < highest) {
				highest = e
				copy(best, row)
			}
		}
		if !(highest <= worst) {
			fixed := map[int]float64{}
			for wire, v := range best {
				if v != free {
					fixed[wire] = v
				}
			}
			worst, at = highest, ql.NewExperiment(fixed)
		}
	}
	return worst, at
}

// value is 0 and 1 a fifth of the time each.
func (a adversary) value() float64 { return clamp((5*a.Float64() - 1) / 3) }

// draw fixes a fraction of the wires, or all but a few paths to the output.
func (a adversary) draw(row []float64, style int) {
	chance := []float64{0.1, 0.25, 0.5, 1, 1, 1}[style]
	for wire := range row {
		row[wire] = free
		if a.Float64() < chance {
			row[wire] = a.value()
		}
	}
	row[a.output] = free
	for range 2*style - 5 {
		a.descend(7, func(wire int) bool {
			row[wire] = free
			return true
		})
	}
}

// descend walks from the output toward the inputs, for about the given number of
// steps or until visit says to stop, and returns the last wire.
func (a adversary) descend(steps int, visit func(wire int) bool) int {
	wire := a.output
	for inputs := a.target.Inputs(wire); len(inputs) > 0; inputs = a.target.Inputs(wire) {
		wire = inputs[a.IntN(len(inputs))]
		if !visit(wire) || a.IntN(steps) == 0 {
			break
		}
	}
	return wire
}

func (a adversary) mutate(row []float64) {
	wire := a.descend(6, func(wire int) bool { return row[wire] == free })
	if a.IntN(6) == 0 {
		wire = a.IntN(len(row))
	}
	switch kind := a.IntN(6); {
	case wire == a.output:
	case row[wire] == free:
		values := slices.Clone(row)
		a.target.Fill(values)
		row[wire] = values[wire]
	case kind < 2:
		row[wire] = []float64{free, a.value()}[kind]
	default:
		row[wire] = clamp(row[wire] + a.NormFloat64()*math.Pow(10, -0.6-2*a.Float64()))
	}
}

// FalseEdges counts the edges of a model that the target lacks.
func FalseEdges(model, target ql.Circuit[float64]) (count int) {
	for wire := range model.Vars() {
		for _, input := range model.Gate(wire).Inputs() {
			if !slices.Contains(target.Gate(wire).Inputs(), input) {
				count++
			}
		}
	}
	return count
}
