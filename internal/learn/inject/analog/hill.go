package analog

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/querylearn/querylearn/internal/model/analoggate"
)

// hill looks for a product of Hill functions that fits the whole cube better than the best
// patch, and returns it or nil. Such gates are the usual model of gene regulation, and
// steep enough to take thousands of samples as a table.
//
// The parameters are, for each input x, the a and b of a factor 1/(1+exp(-a·ln(x)-b)).
func (f *fitter) hill(inputs []int, enough float64) (best *analoggate.Formula) {
	logs := make([][]float64, len(f.samples))
	for i, s := range f.samples {
		for _, x := range s.x {
			logs[i] = append(logs[i], math.Log(max(x, 1e-12)))
		}
	}
	for try := 0; try < hillStarts && f.bestError > enough; try++ {
		var start []float64
		for _, slope := range f.plane[1:] {
			a := math.Copysign(2+2*f.l.Rand().Float64(), slope)
			if try%2 == 1 && f.l.Rand().IntN(len(inputs)) == 0 { // the plane may follow a wrong branch
				a = -a
			}
			start = append(start, a, -a*math.Log(0.15+0.45*f.l.Rand().Float64()))
		}
		gate := &analoggate.Formula{Kind: analoggate.Hill, In: inputs}
		for p := range slices.Chunk(f.descend(start, logs), 2) {
			gate.Exponents, gate.Halves = append(gate.Exponents, p[0]), append(gate.Halves, math.Exp(-p[1]/p[0]))
		}
		if gate.Check() != nil {
			continue
		}
		if misfit := f.worstMisfit(func(i int) float64 { return gate.Eval(f.samples[i].x) }); misfit < f.bestError {
			best, f.bestError = gate, misfit
		}
	}
	return best
}

// descend improves the parameters by the Gauss-Newton method, with halved steps.
func (f *fitter) descend(parameters []float64, logs [][]float64) []float64 {
	values, gradients := make([]float64, len(logs)), make([][]float64, len(logs))
	loss := func(parameters []float64) float64 {
		f.l.spend(len(logs) * len(parameters))
		for i := range logs {
			values[i], gradients[i] = hillAt(parameters, logs[i], gradients[i][:0])
		}
		return f.aim(func(i int) float64 { return values[i] }, false)
	}
	least := loss(parameters)
	for range maxHillSteps {
		floats.Sub(f.targets, values)
		step := f.leastSquares(len(parameters), func(i int) []float64 { return gradients[i] })
		before := least
		for share := 1.0; share > 1.0/64 && least == before; share /= 2 {
			next := floats.AddScaledTo(make([]float64, len(step)), parameters, share, step)
			if nextLoss := loss(next); nextLoss < least {
				parameters, least = next, nextLoss
			}
		}
		if !(least < 0.97*before) {
			break
		}
	}
	return parameters
}

// hillAt returns the product at a point given by its logarithms, and appends its
// gradient in the parameters.
func hillAt(parameters, logs, gradient []float64) (float64, []float64) {
	product := 1.0
	for i, x := range logs {
		factor := 1 / (1 + math.Exp(-parameters[2*i]*x-parameters[2*i+1]))
		product *= factor
		gradient = append(gradient, (1-factor)*x, 1-factor)
	}
	floats.Scale(product, gradient)
	return product, gradient
}
