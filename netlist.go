package querylearn

import (
	"io"
	"strings"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/format/netlist"
	"github.com/querylearn/querylearn/internal/learn/search"
)

// A Format is a file format for networks. Its value is the usual extension of a
// file. Case and a leading dot are ignored, so the format of a file is
// Format(filepath.Ext(path)).
type Format string

const (
	BLIF    Format = "blif"  // Berkeley Logic Interchange Format
	Bench   Format = "bench" // ISCAS
	BNet    Format = "bnet"  // BoolNet
	AIGER   Format = "aig"   // reads both forms and writes the binary one; "aag" writes ASCII
	PLA     Format = "pla"   // Espresso
	SBML    Format = "sbml"  // SBML-qual; "xml" is the same
	Verilog Format = "v"     // structural, and only written
)

func (f Format) internal() netlist.Format {
	return netlist.Format(strings.ToLower(strings.TrimPrefix(string(f), ".")))
}

// A Netlist is a network with named wires, as a file describes it. It is
// immutable, and may have cycles. Its wires are Boolean, except that a species
// of an [SBML] model may have more levels.
type Netlist struct{ file netlist.Netlist }

// ReadNetlist parses r. It flattens subcircuits, and cuts each [Latch] into an
// input and an output. Its errors name the cause and the line or byte offset. A
// file of more than 256 MiB, 2^23 wires, or 2^27 operands and operators gives
// [ErrLimit].
func ReadNetlist(r io.Reader, f Format) (*Netlist, error) {
	if r == nil {
		return nil, fault.Invalid("the reader is nil")
	}
	return publishNetlist(netlist.Read(r, f.internal()))
}

func publishNetlist(file *netlist.Netlist, err error) (*Netlist, error) {
	if err != nil {
		return nil, err
	}
	return &Netlist{*file}, nil
}

// Inputs returns the names of the inputs in the file's order, and then the state
// of each latch. In a [BNet] or [SBML] file they are the genes that have no rule
// or keep their own level.
func (n *Netlist) Inputs() []string { return n.names(n.file.Inputs) }

// Outputs returns the names of the outputs in the file's order, and then the next
// state of each latch. In a [BNet] or [SBML] file they are the genes that have a
// rule and regulate nothing.
func (n *Netlist) Outputs() []string { return n.names(n.file.Outputs) }

// A Latch is one bit of a sequential circuit's state. At each tick of the clock
// State takes the value of Next. Neither is a pin of the circuit.
type Latch struct {
	State   string // one of the last Inputs
	Next    string // one of the last Outputs
	Initial int    // 0, 1, or -1 if the file gives none
}

// Latches returns the latches in the file's order.
func (n *Netlist) Latches() []Latch {
	var latches []Latch
	for _, l := range n.file.Latches {
		latches = append(latches, Latch{n.file.Name(l.State), n.file.Name(l.Next), l.Initial})
	}
	return latches
}

// Wires returns the names of all the wires, in order of first mention.
func (n *Netlist) Wires() []string { return n.names(search.Range(n.file.Wires())) }

func (n *Netlist) names(wires []int) []string {
	return namer(func(i int) string { return n.file.Name(wires[i]) }).first(len(wires))
}

// Function returns the named wire as a function of all the inputs. It is an
// error, which names them, if the wire depends on a cycle or on a wire of more
// than two levels.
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
// An input that no experiment fixes is 0, and each wire has the levels that the
// file gives it. A cycle is an error that names it.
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
//
// If n has latches, a step is a clock cycle instead. Each cycle t, from 0 to
// steps-1, has its own inputs and outputs, in that order. The result's latches
// lead from the first state, "q_0", to the state after the last cycle.
func (n *Netlist) Unroll(steps int) (*Netlist, error) { return publishNetlist(n.file.Unroll(steps)) }
