// Package device holds models with many output bits.
//
// A device is a list of parts, each wired to some of its outputs. An output is the
// exclusive or of the parts that drive it. So an output with no part is false, and
// a formula with rare exceptions is the formula beside a diagram of the exceptions.
package device

import (
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/automaton"
	"github.com/querylearn/querylearn/internal/model/logic"
)

// A Part computes a value of one or more bits from all the inputs of a device. It
// is immutable and safe for concurrent use.
type Part interface {
	// Eval stores the value on x in value, which is zero and has room for it.
	Eval(x packed.Bits, value packed.Vector)

	// Lower adds the part to g, where inputs[i] is input i, and returns the bits of
	// its value. It returns soon after g.Err() is set.
	Lower(g *logic.Graph, inputs []logic.Lit) []logic.Lit
}

// A Driver is a part and its wiring.
type Driver struct {
	Part    Part
	Outputs []int // the output that each bit of the value drives; no two are equal
}

// A Device is immutable.
type Device struct {
	Inputs, Outputs []Port
	Drivers         []Driver
	Unfinished      []int // the outputs that a run stopped short of, in increasing order
}

// Eval returns the outputs on x.
func (d *Device) Eval(x packed.Bits) packed.Bits {
	words := packed.Words(Width(d.Outputs))
	space := make(packed.Vector, 2*words)
	y, value := space[:words], space[words:]
	for _, driver := range d.Drivers {
		value := value[:packed.Words(len(driver.Outputs))]
		clear(value)
		driver.Part.Eval(x, value)
		for k := range value.Ones() {
			y.Flip(driver.Outputs[k])
		}
	}
	return packed.Pack(y)
}

// Lower adds the device to g, where inputs[i] is input i, and returns its outputs.
func (d *Device) Lower(g *logic.Graph, inputs []logic.Lit) []logic.Lit {
	outputs := make([]logic.Lit, Width(d.Outputs))
	for _, driver := range d.Drivers {
		bits := driver.Part.Lower(g, inputs)
		if g.Err() != nil {
			break
		}
		for k, bit := range driver.Outputs {
			outputs[bit] = g.Xor(outputs[bit], bits[k])
		}
	}
	return outputs
}

// ByOutput returns the drivers of each output.
func (d *Device) ByOutput() [][]Driver {
	drivers := make([][]Driver, Width(d.Outputs))
	for _, driver := range d.Drivers {
		for _, bit := range driver.Outputs {
			drivers[bit] = append(drivers[bit], driver)
		}
	}
	return drivers
}

// An Automaton is a part of one bit.
type Automaton struct{ Machine *automaton.Automaton }

// Eval implements [Part].
func (a Automaton) Eval(x packed.Bits, value packed.Vector) { value.Set(0, a.Machine.Eval(x)) }

// Lower implements [Part].
func (a Automaton) Lower(g *logic.Graph, inputs []logic.Lit) []logic.Lit {
	return []logic.Lit{a.Machine.Lower(g, inputs)}
}

// Gates is a part with a bit for each output of a network.
type Gates struct{ Cone *logic.Cone }

// Eval implements [Part].
func (n Gates) Eval(x packed.Bits, value packed.Vector) { n.Cone.EvalOutputs(x, value) }

// Lower implements [Part].
func (n Gates) Lower(g *logic.Graph, inputs []logic.Lit) []logic.Lit { return g.Import(n.Cone, inputs) }
