package querylearn

import (
	"context"
	"io"
	"slices"

	"github.com/querylearn/querylearn/internal/fault"
	"github.com/querylearn/querylearn/internal/logic"
	"github.com/querylearn/querylearn/internal/miter"
	"github.com/querylearn/querylearn/internal/netlist"
)

// A Format is a text format for Boolean networks. Its value is the usual
// extension of a file.
type Format string

const (
	BLIF  Format = "blif"  // Berkeley Logic Interchange Format
	Bench Format = "bench" // ISCAS
	BNet  Format = "bnet"  // BoolNet
)

// A Netlist is a Boolean network with named wires, as a file describes it. It
// is immutable, and may have cycles.
type Netlist struct{ file netlist.Netlist }

// ReadNetlist parses r. Its errors name the line and the cause. It refuses
// latches and subcircuits with [ErrInvalid], and with [ErrLimit] more than
// 256 MiB, 2^23 wires, or parentheses 10,000 deep.
func ReadNetlist(r io.Reader, f Format) (*Netlist, error) {
	if r == nil {
		return nil, fault.Invalid("the reader is nil")
	}
	return publishNetlist(netlist.Read(r, netlist.Format(f)))
}

func publishNetlist(file *netlist.Netlist, err error) (*Netlist, error) {
	if err != nil {
		return nil, err
	}
	return &Netlist{*file}, nil
}

// Inputs returns the names of the inputs, in the file's order. In a [BNet] file
// they are the nodes with no rule or with the rule "X, X".
func (n *Netlist) Inputs() []string { return n.names(n.file.Inputs) }

// Outputs returns the names of the outputs, in the file's order. In a [BNet]
// file they are the nodes that have a rule and regulate nothing.
func (n *Netlist) Outputs() []string { return n.names(n.file.Outputs) }

// Wires returns the names of all the wires, in order of first mention.
func (n *Netlist) Wires() []string { return n.names(upTo(n.file.Wires())) }

func (n *Netlist) names(wires []int) []string {
	return namer(func(i int) string { return n.file.Name(wires[i]) }).first(len(wires))
}

// upTo returns the numbers below n.
func upTo(n int) []int {
	numbers := make([]int, n)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}

// Function returns the named wire as a function of all the inputs. A cycle
// that the wire depends on is an error that names it.
func (n *Netlist) Function(wire string) (Function, error) {
	w, err := n.file.Find(wire)
	if err != nil {
		return nil, err
	}
	cone, err := n.file.Function(w)
	if err != nil {
		return nil, err
	}
	return &gateNetwork{len(n.file.Inputs), cone}, nil
}

// Circuit returns the cone of the named wire and the name of each wire in it.
// An input that no experiment fixes is 0. A cycle is an error that names it.
func (n *Netlist) Circuit(wire string) (c Circuit[int], names []string, err error) {
	w, err := n.file.Find(wire)
	if err != nil {
		return nil, nil, err
	}
	net, names, err := n.file.Circuit(w)
	if err != nil {
		return nil, nil, err
	}
	return discreteCircuit(net), names, nil
}

// Unroll returns the acyclic network that runs n for some synchronous steps.
// Wire w after t steps is named "w_t". Its inputs are all the wires at step 0,
// and its outputs all those with a rule, at the last step. An input of n keeps
// its value from step to step.
func (n *Netlist) Unroll(steps int) (*Netlist, error) { return publishNetlist(n.file.Unroll(steps)) }

// WriteFunction writes f as a network with the given inputs and one output.
// Without names the inputs are x0, x1 and so on. A name that the format cannot
// hold is respelled, and a comment gives the original.
func WriteFunction(w io.Writer, format Format, f Function, output string, inputs ...string) error {
	return WriteFunctions(w, format, []Function{f}, []string{output}, inputs...)
}

// WriteFunctions is like [WriteFunction] for several functions of the same
// inputs, which become one network. An output may have the name of an input
// only if it equals that input.
func WriteFunctions(w io.Writer, format Format, fs []Function, outputs []string, inputs ...string) error {
	if len(fs) == 0 || len(fs) != len(outputs) || slices.Contains(fs, nil) {
		return fault.Invalid("there must be a function, not nil, for each of the %d outputs, and at least one", len(outputs))
	}
	vars := fs[0].Vars()
	name, err := newNamer("x", vars, inputs)
	if err != nil {
		return err
	}
	names, inputNamed := name.first(vars), make(map[string]int, vars)
	for i, input := range names {
		inputNamed[input] = i
	}

	ctx := context.Background()
	g := logic.New(ctx, vars)
	var outputWires, computed []int
	var lits []logic.Lit
	for i, f := range fs {
		if f.Vars() != vars {
			return fault.Invalid("output %.80q has %d variables, but %.80q has %d", outputs[i], f.Vars(), outputs[0], vars)
		}
		out, err := lower(g, f)
		if err != nil {
			return err
		}
		wire, isInput := inputNamed[outputs[i]]
		if !isInput {
			wire = len(names)
			names, computed, lits = append(names, outputs[i]), append(computed, wire), append(lits, out)
		} else if _, differs, err := miter.Satisfy(ctx, g, g.Xor(out, g.Input(wire))); differs || err != nil {
			return fault.Invalid("output %.80q has the name of an input but another value", outputs[i])
		}
		outputWires = append(outputWires, wire)
	}
	out, err := netlist.NewWriter(w, netlist.Format(format), names, upTo(vars), outputWires)
	if err != nil {
		return err
	}
	out.Gates(computed, g.Cone(lits...), upTo(vars))
	return out.Close()
}

// WriteCircuit writes a two-valued circuit with one named node for each wire.
// A wire whose gate is the constant 0 becomes an input, as [Netlist.Circuit]
// reads it. A gate that one node cannot express, such as a wide XOR, also takes
// helper nodes.
func WriteCircuit(w io.Writer, format Format, c Circuit[int], names ...string) error {
	known, ok := c.(*circuit[int])
	if !ok {
		return fault.Invalid("%T is not a circuit of this package", c)
	}
	name, err := newNamer("w", c.Vars(), names)
	if err != nil {
		return err
	}
	return netlist.WriteCircuit(w, netlist.Format(format), known.net, name.first(c.Vars()))
}
