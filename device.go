package querylearn

// This file holds the model with many outputs.

import (
	"context"
	"io"
	"slices"
	"sync"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/learn/search"
	"github.com/querylearn/querylearn/internal/model/bdd"
	"github.com/querylearn/querylearn/internal/model/device"
	"github.com/querylearn/querylearn/internal/model/logic"
)

// A Port is an integer that a device reads or writes, in two's complement if it is
// signed. The ports of one side follow each other in [Bits], each starting with its
// least significant bit. Their names must differ. A port with no name is called x
// or y, for input or output, followed by its place in the list.
type Port struct {
	Name   string
	Bits   int
	Signed bool
}

// Pins returns a port of one bit for each name.
func Pins(names ...string) []Port {
	ports := make([]Port, len(names))
	for i, name := range names {
		ports[i] = Port{Name: name, Bits: 1}
	}
	return ports
}

// convertPorts copies ports between their public and their internal type.
func convertPorts[To, From Port | device.Port](ports []From) []To {
	converted := make([]To, len(ports))
	for i, p := range ports {
		converted[i] = To(p)
	}
	return converted
}

// blankDevice checks ports, and returns the device whose outputs are all false.
func blankDevice[P Port | device.Port](inputs, outputs []P) (*device.Device, error) {
	d := &device.Device{Inputs: convertPorts[device.Port](inputs), Outputs: convertPorts[device.Port](outputs)}
	if len(outputs) == 0 {
		return nil, fault.Invalid("a device needs at least one output")
	}
	if err := device.Check(d.Inputs, "input", "x"); err != nil {
		return nil, err
	}
	return d, device.Check(d.Outputs, "output", "y")
}

// A Device computes the bits of its output ports from those of its input ports.
// Vars counts the input bits, and Eval panics if it is given any other number.
type Device interface {
	Hypothesis[Bits, Bits]
	Inputs() []Port  // a copy
	Outputs() []Port // a copy

	// Function returns one bit of the answer. It panics if there is no such bit.
	Function(bit int) Function

	// Formula returns a Go expression for an output port, in terms of the input
	// ports. A pin is a bool, and a wider port has the narrowest integer type that
	// holds it, or has no bounds if it is wider than 64 bits. The expression for a
	// CRC states its parameters in a comment. A port of several bits with no
	// arithmetic form gets a line for each, "name[k] = " and what [Explain] gives.
	// The text of a port with an unfinished bit starts with a comment that
	// says so. The wording may change between releases.
	Formula(ctx context.Context, port string) (string, error)

	// Unfinished lists the output bits that a [Partial] run had not finished, in
	// increasing order. The others passed their learner's tests.
	Unfinished() []int
}

// A deviceModel is the only [Device].
type deviceModel struct {
	parts         *device.Device
	vars, outputs int // numbers of bits

	drivers func() [][]device.Driver // by output
	gates   func() loweredDevice
}

type loweredDevice struct {
	graph   *logic.Graph
	outputs []logic.Lit
}

// newDevice publishes a device whose ports have been checked.
func newDevice(parts *device.Device) *deviceModel {
	d := &deviceModel{parts: parts, vars: device.Width(parts.Inputs), outputs: device.Width(parts.Outputs)}
	d.drivers = sync.OnceValue(parts.ByOutput)
	d.gates = sync.OnceValue(func() loweredDevice {
		g := logic.New(context.Background(), d.vars)
		return loweredDevice{g, parts.Lower(g, g.InputLits())}
	})
	return d
}

func (d *deviceModel) Vars() int                    { return d.vars }
func (d *deviceModel) Inputs() []Port               { return convertPorts[Port](d.parts.Inputs) }
func (d *deviceModel) Outputs() []Port              { return convertPorts[Port](d.parts.Outputs) }
func (d *deviceModel) Unfinished() []int            { return slices.Clone(d.parts.Unfinished) }
func (d *deviceModel) Eval(x Bits) Bits             { return Bits{d.outputs, d.parts.Eval(x.input(d.vars))} }
func (d *deviceModel) domain() domain[Bits, Bits]   { return deviceDomain(d.parts) }
func (d *deviceModel) self() Hypothesis[Bits, Bits] { return d }

func (d *deviceModel) compare(ctx context.Context, h Hypothesis[Bits, Bits]) (Verdict[Bits, Bits], bool, error) {
	other, ok := h.(*deviceModel)
	if !ok {
		return Verdict[Bits, Bits]{}, false, nil
	}
	if other.outputs != d.outputs {
		return Verdict[Bits, Bits]{}, true, fault.Invalid("cannot compare a device of %d output bits with one of %d", other.outputs, d.outputs)
	}
	for bit := range d.outputs {
		v, err := Compare(ctx, other.Function(bit), d.Function(bit))
		if err != nil {
			return Verdict[Bits, Bits]{}, true, err
		}
		if v.Found {
			return Verdict[Bits, Bits]{Found: true, Query: v.Query, Answer: d.Eval(v.Query)}, true, nil
		}
	}
	return Verdict[Bits, Bits]{Proved: true}, true, nil
}

func (d *deviceModel) WriteDOT(w io.Writer, names ...string) error {
	if len(names) == 0 {
		names = device.BitNames(d.parts.Inputs)
	}
	name, err := newNamer("x", d.vars, names)
	if err != nil {
		return err
	}
	lowered := d.gates()
	if err := lowered.graph.Err(); err != nil {
		return err
	}
	return drawGates(w, lowered.graph.Cone(lowered.outputs...), name, device.BitNames(d.parts.Outputs))
}

// Device returns the network as a device. Each of [Netlist.Inputs] and
// [Netlist.Outputs] is a pin, in that order, but a run of names such as a[0], a[1],
// a[2] is the one port a. A cycle that an output depends on is an error.
func (n *Netlist) Device() (Device, error) {
	parts, err := blankDevice(device.Group(n.Inputs()), device.Group(n.Outputs()))
	if err != nil {
		return nil, err
	}
	cone, err := n.file.Function(n.file.Outputs...)
	if err != nil {
		return nil, err
	}
	parts.Drivers = []device.Driver{{Part: device.Gates{Cone: cone}, Outputs: search.Range(len(cone.Outputs))}}
	return newDevice(parts), nil
}

// WriteDevice writes d as one network, as [WriteFunctions] does. The bits of a port
// a that is no pin are named a[0], a[1] and so on.
func WriteDevice(w io.Writer, format Format, d Device) error {
	if d == nil {
		return fault.Invalid("the device is nil")
	}
	known, ok := d.(*deviceModel)
	if !ok {
		return fault.Invalid("%T is not a model of this package", d)
	}
	g := logic.New(context.Background(), known.vars)
	lits := known.parts.Lower(g, g.InputLits())
	if err := g.Err(); err != nil {
		return err
	}
	diagrams := make([]*bdd.Diagram, len(lits))
	for bit, drivers := range known.drivers() {
		if len(drivers) != 1 {
			continue
		}
		if part, ok := drivers[0].Part.(device.Automaton); ok {
			diagrams[bit] = part.Machine.Diagram()
		}
	}
	return writeNetwork(w, format, g, lits, diagrams, device.BitNames(known.parts.Inputs), device.BitNames(known.parts.Outputs))
}
