// Package analoggate holds the gates of real-valued circuits: the formulas that
// modellers write, the tables that are learned, and the rounded gates of a
// discretization.
package analoggate

import (
	"fmt"
	"math"
	"slices"

	"github.com/querylearn/querylearn/internal/model/circuit"
)

// A Kind names a family of gates.
type Kind string

// The kinds of [Formula].
const (
	Unknown  Kind = "unknown" // no experiment has determined the gate; it gives zero
	Constant Kind = "constant"
	Mean     Kind = "mean"
	Product  Kind = "product"
	Min      Kind = "min"
	Max      Kind = "max"
	Hill     Kind = "hill"
	Sigmoid  Kind = "sigmoid"
)

// A Formula is a gate in closed form. It sets only the fields of its kind.
type Formula struct {
	Kind Kind  `json:"kind"`
	In   []int `json:"inputs,omitempty"`

	Value     float64   `json:"value,omitempty"`     // constant
	Weights   []float64 `json:"weights,omitempty"`   // mean, sigmoid
	Bias      float64   `json:"bias,omitempty"`      // sigmoid
	Halves    []float64 `json:"halves,omitempty"`    // hill
	Exponents []float64 `json:"exponents,omitempty"` // hill; negative for a repressor
}

// Check says why f does not map the unit cube into [0, 1].
func (f *Formula) Check() error {
	var weights, sites int
	switch f.Kind {
	case Unknown, Constant, Product, Min, Max:
	case Mean, Sigmoid:
		weights = len(f.In)
	case Hill:
		sites = len(f.In)
	default:
		return fmt.Errorf("unknown kind of gate %.40q", f.Kind)
	}
	switch {
	case (f.Kind == Constant || f.Kind == Unknown) != (len(f.In) == 0):
		return fmt.Errorf("a %s gate cannot have %d inputs", f.Kind, len(f.In))
	case len(f.Weights) != weights:
		return fmt.Errorf("a %s gate of %d inputs has %d weights", f.Kind, len(f.In), len(f.Weights))
	case len(f.Halves) != sites || len(f.Exponents) != sites:
		return fmt.Errorf("a %s gate of %d inputs has %d halves and %d exponents", f.Kind, len(f.In), len(f.Halves), len(f.Exponents))
	case f.Value != 0 && f.Kind != Constant, f.Bias != 0 && f.Kind != Sigmoid:
		return fmt.Errorf("a %s gate has a field of another kind", f.Kind)
	case !(f.Value >= 0 && f.Value <= 1):
		return fmt.Errorf("a constant is %v, but a wire carries 0 to 1", f.Value)
	case !summable(f.Bias) || !summable(f.Weights...):
		return fmt.Errorf("the weights %.4g and bias %v of a %s gate must be finite", f.Weights, f.Bias, f.Kind)
	case f.Kind == Mean && (slices.Min(f.Weights) < 0 || slices.Max(f.Weights) == 0):
		return fmt.Errorf("the weights %.4g of a mean must not be negative or all zero", f.Weights)
	}
	for i, half := range f.Halves {
		if exponent := f.Exponents[i]; half <= 0 || exponent == 0 || !summable(half, exponent) {
			return fmt.Errorf("regulator %d of a Hill gate has Half %v and Exponent %v; Half must be positive, Exponent not zero, and both finite", i, half, exponent)
		}
	}
	return nil
}

// summable reports whether every sum of some of the numbers is finite.
func summable(numbers ...float64) bool {
	sum := 0.0
	for _, x := range numbers {
		sum += math.Abs(x)
	}
	return sum <= math.MaxFloat64
}

func (f *Formula) Inputs() []int { return slices.Clone(f.In) }

// Eval returns NaN if the gate's parameters do not fit in.
func (f *Formula) Eval(in []float64) float64 {
	switch {
	case len(in) != len(f.In):
	case f.Kind == Constant, f.Kind == Unknown:
		return f.Value
	case f.Kind == Min && len(in) > 0:
		return slices.Min(in)
	case f.Kind == Max && len(in) > 0:
		return slices.Max(in)
	case f.Kind == Product:
		product := 1.0
		for _, x := range in {
			product *= x
		}
		return product
	case f.Kind == Hill && len(f.Halves) == len(in) && len(f.Exponents) == len(in):
		product := 1.0
		for i, x := range in {
			product /= 1 + math.Pow(x/f.Halves[i], -f.Exponents[i])
		}
		return product
	case len(f.Weights) == len(in):
		sum, total := 0.0, 0.0
		for i, x := range in {
			sum, total = sum+f.Weights[i]*x, total+f.Weights[i]
		}
		if f.Kind == Mean {
			return sum / total
		}
		return 1 / (1 + math.Exp(-f.Bias-sum))
	}
	return math.NaN()
}

func (f *Formula) Describe(inputs []string) string {
	switch f.Kind {
	case Unknown:
		return "?"
	case Constant:
		return fmt.Sprintf("%.4g", f.Value)
	}
	terms := slices.Clone(inputs)
	for i, weight := range f.Weights {
		terms[i] = fmt.Sprintf("%.4g·%s", weight, inputs[i])
	}
	for i, half := range f.Halves {
		terms[i] = fmt.Sprintf("(%s/%.4g)^%.4g", inputs[i], half, f.Exponents[i])
	}
	if f.Bias != 0 {
		terms = append(terms, fmt.Sprintf("%.4g", f.Bias))
	}
	return circuit.Call(string(f.Kind), terms)
}
