package querylearn

import (
	"slices"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/model/analoggate"
	"github.com/querylearn/querylearn/internal/model/circuit"
)

// NewAnalogCircuit is like [NewCircuit] for wires with values in [0, 1]. It checks
// the parameters of this package's gates. It tries a caller's gate with all its
// inputs at 0, at 1/2 and at 1, and refuses one that leaves [0, 1].
func NewAnalogCircuit(output int, gates ...Gate[float64]) (Circuit[float64], error) {
	net, err := circuit.New(0, output, internalGates(gates))
	if err != nil {
		return nil, err
	}
	for wire, gate := range gates {
		if formula, ok := gate.(*analoggate.Formula); ok {
			if err := formula.Check(); err != nil {
				return nil, fault.Invalid("wire %d: %w", wire, err)
			}
			continue
		}
		for _, x := range []float64{0, 0.5, 1} {
			if y := gate.Eval(slices.Repeat([]float64{x}, len(net.Inputs(wire)))); !carriable(y, 0) {
				return nil, fault.Invalid("wire %d: the gate gives %v when its inputs are %v, but a wire carries 0 to 1", wire, y, x)
			}
		}
	}
	return &circuitModel[float64]{net: net}, nil
}

// WithTolerance returns c with another [Circuit.Tolerance], from 0 to 1.
func WithTolerance(c Circuit[float64], tolerance float64) (Circuit[float64], error) {
	if c == nil {
		return nil, fault.Invalid("the circuit is nil")
	}
	if !(tolerance >= 0 && tolerance <= 1) {
		return nil, fault.Invalid("the tolerance is %v; it must be from 0 to 1", tolerance)
	}
	return &circuitModel[float64]{c.self().(*circuitModel[float64]).net, tolerance}, nil
}

// carriable reports whether y is in [0, 1], give or take noise and rounding.
func carriable(y, noise float64) bool {
	slack := noise + 1e-9
	return y >= -slack && y <= 1+slack
}

// NewConstantGate returns an analog gate with no inputs. Like the other ready
// gates it can be saved with its circuit, and [NewAnalogCircuit] checks its
// parameters.
func NewConstantGate(value float64) Gate[float64] {
	return &analoggate.Formula{Kind: analoggate.Constant, Value: value}
}

// NewMeanGate returns the weighted mean of some wires. The weights, one for each
// input, must not be negative and need not sum to 1. Nil weights are equal.
func NewMeanGate(weights []float64, inputs ...int) Gate[float64] {
	if weights == nil {
		weights = slices.Repeat([]float64{1}, len(inputs))
	}
	return &analoggate.Formula{Kind: analoggate.Mean, In: slices.Clone(inputs), Weights: slices.Clone(weights)}
}

// NewProductGate returns the product of one or more wires.
func NewProductGate(inputs ...int) Gate[float64] {
	return &analoggate.Formula{Kind: analoggate.Product, In: slices.Clone(inputs)}
}

// NewMinGate returns the least of one or more wires.
func NewMinGate(inputs ...int) Gate[float64] {
	return &analoggate.Formula{Kind: analoggate.Min, In: slices.Clone(inputs)}
}

// NewMaxGate returns the greatest of one or more wires.
func NewMaxGate(inputs ...int) Gate[float64] {
	return &analoggate.Formula{Kind: analoggate.Max, In: slices.Clone(inputs)}
}

// NewSigmoidGate returns 1/(1+exp(-s)), where s is the bias plus each input times
// its weight.
func NewSigmoidGate(bias float64, weights []float64, inputs ...int) Gate[float64] {
	return &analoggate.Formula{Kind: analoggate.Sigmoid, In: slices.Clone(inputs), Weights: slices.Clone(weights), Bias: bias}
}

// A Regulator is one input of a Hill gate. At level x it contributes the factor
// x^Exponent / (Half^Exponent + x^Exponent).
type Regulator struct {
	Wire     int
	Half     float64 // the level at which the factor is 1/2; positive
	Exponent float64 // the Hill coefficient: positive activates, negative represses
}

// NewHillGate returns the product of the factors of one or more regulators.
func NewHillGate(regulators ...Regulator) Gate[float64] {
	f := &analoggate.Formula{Kind: analoggate.Hill}
	for _, r := range regulators {
		f.In, f.Halves, f.Exponents = append(f.In, r.Wire), append(f.Halves, r.Half), append(f.Exponents, r.Exponent)
	}
	return f
}
