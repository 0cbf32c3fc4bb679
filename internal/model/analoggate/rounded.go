package analoggate

import (
	"fmt"
	"math"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/model/circuit"
)

// maxLevels keeps the levels of a wire distinct as float64 values.
const maxLevels = 1 << 50

// Round is the paper's D_m. It cuts [0, 1] into equal steps and returns the
// middle of the one that holds x, the lower one in a tie.
func Round(x float64, levels int64) float64 {
	m := float64(levels)
	return (max(1, min(m, math.Ceil(x*m))) - 0.5) / m
}

// A Rounded gate rounds the inputs and the output of another.
type Rounded struct {
	Gate                circuit.Gate[float64]
	InLevels, OutLevels int64
}

func (r *Rounded) Inputs() []int { return r.Gate.Inputs() }

func (r *Rounded) Eval(in []float64) float64 {
	rounded := make([]float64, len(in))
	for i, x := range in {
		rounded[i] = Round(x, r.InLevels)
	}
	return Round(r.Gate.Eval(rounded), r.OutLevels)
}

func (r *Rounded) Describe(inputs []string) string {
	return fmt.Sprintf("%s to %d levels", circuit.Describe(r.Gate, inputs), r.OutLevels)
}

// Discretize returns the (L, N)-discretization of net, in which a wire at depth
// d has N(3L)^d levels. Both numbers must be positive.
func Discretize(net *circuit.Network[float64], lipschitz, levels int) (*circuit.Network[float64], error) {
	var byDepth []int64
	for m, depth := float64(levels), net.Depth(); len(byDepth) <= depth; m *= 3 * float64(lipschitz) {
		if m > maxLevels {
			return nil, fault.Limit("a wire at depth %d would have %.3g levels, and the most is 2^50; lower lipschitz or levels", len(byDepth), m)
		}
		byDepth = append(byDepth, int64(m))
	}
	gates := make([]circuit.Gate[float64], net.Wires())
	for wire, depth := range net.Depths() {
		gates[wire] = &Rounded{net.Gate(wire), byDepth[min(depth+1, len(byDepth)-1)], byDepth[depth]}
	}
	return circuit.New(0, net.Output(), gates)
}
