package netlist

import (
	"context"
	"io"
	"slices"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/model/circuit"
	"github.com/querylearn/querylearn/internal/model/logic"
)

// Circuit returns the cone of a wire, numbered so that each wire follows those
// it reads, and the name of each. An input becomes the constant 0.
func (n *Netlist) Circuit(root int) (*circuit.Network[int], []string, error) {
	order, err := n.cone(root)
	if err != nil {
		return nil, nil, err
	}
	edges := 0
	for _, w := range order {
		edges += len(n.readsOf(int(w)))
	}
	renamed, allReads := make([]int32, len(n.wires)), make([]int, 0, edges)
	names, gates := make([]string, len(order)), make([]circuit.Gate[int], len(order))
	g := logic.New(context.Background(), 0)
	for i, w := range order {
		first := len(allReads)
		for _, r := range n.readsOf(int(w)) {
			allReads = append(allReads, int(renamed[r]))
		}
		renamed[w], names[i] = int32(i), n.Name(int(w))
		if gates[i], err = n.ruleOf(int(w)).gate(g, slices.Clip(allReads[first:])); err != nil {
			return nil, nil, err
		}
	}
	net, err := circuit.New(2, len(order)-1, gates)
	return net, names, err
}

// gate returns the rule as a gate on the given wires. It overwrites g.
func (r rule) gate(g *logic.Graph, reads []int) (circuit.Gate[int], error) {
	if len(r) == 0 {
		return circuit.Constant(0), nil
	}
	if wide, ok := r.wide(reads); ok {
		return wide, nil
	}
	g.Reset(len(reads))
	out := r.lower(g, g.InputLits())
	return &circuit.Formula{In: reads, Cone: g.Cone(out)}, g.Err()
}

var wideOps = [opThreshold + 1]circuit.Op{opAnd: circuit.And, opOr: circuit.Or, opXor: circuit.Xor}

// wide recognises a rule that joins its reads with one operator, which is faster
// to evaluate and easier to read than a formula.
func (r rule) wide(reads []int) (*circuit.Wide, bool) {
	if len(reads) == 0 || len(r) < len(reads) {
		return nil, false
	}
	gate := &circuit.Wide{Op: circuit.And, In: reads}
	for i, s := range r[:len(reads)] {
		if s.op != opRead && s.op != opReadNot || int(s.arg) != i {
			return nil, false
		}
		if s.op == opReadNot {
			if gate.Negated == nil {
				gate.Negated = make([]bool, len(reads))
			}
			gate.Negated[i] = true
		}
	}
	joined := len(reads) == 1
	for _, s := range r[len(reads):] {
		switch joins := wideOps[s.op] != ""; {
		case joins && !joined && int(s.arg) == len(reads):
			gate.Op, joined = wideOps[s.op], true
		case joined && s.op == opNot:
			gate.Invert = !gate.Invert
		case !joined || !joins || s.arg != 1:
			return nil, false
		}
	}
	return gate, true
}

// WriteCircuit writes a two-valued circuit. A wire whose gate is the constant 0
// becomes an input, unless the gate is a formula: a netlist's rule said so.
func WriteCircuit(w io.Writer, format Format, net *circuit.Network[int], names []string) error {
	if net.Values() != 2 {
		return fault.Invalid("a netlist holds only two-valued circuits, and this one has %d values", net.Values())
	}
	var inputs []int
	forms, known := make([]*form, net.Wires()), formCache{}
	g := logic.New(context.Background(), 0)
	for wire := range forms {
		g.Reset(len(net.Inputs(wire)))
		out, err := circuit.Lower(g, net.Gate(wire), g.InputLits())
		if err != nil {
			return fault.Wrap(err, "wire %.80q", names[wire])
		}
		if _, stated := net.Gate(wire).(*circuit.Formula); g.Inputs() == 0 && out == logic.False && !stated {
			inputs = append(inputs, wire)
		} else {
			forms[wire] = known.of(g, out)
		}
	}
	out, err := NewWriter(w, format, names, inputs, []int{net.Output()})
	if err != nil {
		return err
	}
	for wire, f := range forms {
		if f != nil {
			out.define(wire, f, net.Inputs(wire))
		}
	}
	return out.Close()
}
