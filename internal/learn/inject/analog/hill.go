package analog

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/querylearn/querylearn/internal/model/analoggate"
)

// hill fits a product of Hill functions to the whole cube, by the Gauss-Newton method,
// and returns it with its error. Such gates are the usual model of gene regulation, and
// steep enough to take thousands of samples as a table.
//
// The parameters are, for each input x, the a and b of a factor 1/(1+exp(-a·ln(x)-b)).
func (f *fitter) hill(inputs []int) (*analoggate.Formula, float64) {
	logs := make([][]float64, len(f.samples))
	for i, s := range f.samples {
		for _, x := range s.x {
			logs[i] = append(logs[i], math.Log(max(x, 1e-12)))
		}
	}
	values, gradients := make([]float64, len(logs)), make([][]float64, len(logs))
	loss := func(parameters []float64) float64 {
		f.l.spend(len(logs) * len(inputs))
		for i := range logs {
			values[i], gradients[i] = hillAt(parameters, logs[i], gradients[i][:0])
		}
		return f.aim(func(i int) float64 { return values[i] }, false)
	}

	var parameters []float64
	for _, slope := range f.plane[1:] {
		a := math.Copysign(hillExponent, slope)
		parameters = append(parameters, a, -a*math.Log(hillHalf))
	}
	least := loss(parameters)
	for range maxHillSteps {
		for i := range f.targets {
			f.targets[i] -= values[i]
		}
		step := f.leastSquares(len(parameters), func(i int) []float64 { return gradients[i] })
		before := least
		for share := 1.0; share > 1.0/64 && least == before; share /= 2 {
			next := floats.AddScaledTo(make([]float64, len(step)), parameters, share, step)
			if nextLoss := loss(next); nextLoss < least {
				parameters, least = next, nextLoss
			}
		}
		if !(least < 0.98*before) {
			break
		}
	}

	gate := &analoggate.Formula{Kind: analoggate.Hill, In: inputs}
	for p := range slices.Chunk(parameters, 2) {
		gate.Exponents, gate.Halves = append(gate.Exponents, p[0]), append(gate.Halves, math.Exp(-p[1]/p[0]))
	}
	if gate.Check() != nil {
		return nil, math.Inf(1)
	}
	return gate, f.worstMisfit(func(i int) float64 { return gate.Eval(f.samples[i].x) })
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
