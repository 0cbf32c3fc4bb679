package querylearn

import (
	"io"
	"strings"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/format/netlist"
	"github.com/querylearn/querylearn/internal/learn/search"
)

// A Format is a text format for Boolean networks. Its value is the usual
// extension of a file. Case and a leading dot are ignored, so the format of a
// file is Format(filepath.Ext(path)).
type Format string

const (
	BLIF  Format = "blif"  // Berkeley Logic Interchange Format
	Bench Format = "bench" // ISCAS
	BNet  Format = "bnet"  // BoolNet
)

func (f Format) internal() netlist.Format {
	return netlist.Format(strings.ToLower(strings.TrimPrefix(string(f), ".")))
}

// A Netlist is a Boolean network with named wires, as a file describes it. It
// is immutable, and may have cycles.
type Netlist struct{ file netlist.Netlist }

// ReadNetlist parses r. Its errors name the line and the cause. It refuses
// latches and subcircuits with [ErrInvalid], and with [ErrLimit] more than
// 256 MiB, 2^23 wires, 2^27 operands and operators, or parentheses 10,000 deep.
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

// Inputs returns the names of the inputs, in the file's order. In a [BNet] file
// they are the nodes with no rule or with the rule "X, X".
func (n *Netlist) Inputs() []string { return n.names(n.file.Inputs) }

// Outputs returns the names of the outputs, in the file's order. In a [BNet]
// file they are the nodes that have a rule and regulate nothing.
func (n *Netlist) Outputs() []string { return n.names(n.file.Outputs) }

// Wires returns the names of all the wires, in order of first mention.
func (n *Netlist) Wires() []string { return n.names(search.Range(n.file.Wires())) }

func (n *Netlist) names(wires []int) []string {
	return namer(func(i int) string { return n.file.Name(wires[i]) }).first(len(wires))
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
