package netlist

import (
	"context"
	"io"
	"slices"

	"github.com/querylearn/querylearn/internal/fault"
	"github.com/querylearn/querylearn/internal/logic"
	"github.com/querylearn/querylearn/internal/network"
)

// Circuit returns the cone of a wire, numbered so that each wire follows those
// it reads, and the name of each. An input becomes the constant 0.
func (n *Netlist) Circuit(root int) (*network.Network[int], []string, error) {
	order, err := n.Cone(root)
	if err != nil {
		return nil, nil, err
	}
	renamed := make([]int, len(n.Wires))
	names, gates := make([]string, len(order)), make([]network.Gate[int], len(order))
	for i, w := range order {
		wire := &n.Wires[w]
		reads := make([]int, len(wire.Reads))
		for k, r := range wire.Reads {
			reads[k] = renamed[r]
		}
		renamed[w], names[i] = i, wire.Name
		if gates[i], err = wire.Rule.gate(reads); err != nil {
			return nil, nil, err
		}
	}
	net, err := network.New(2, len(order)-1, gates)
	return net, names, err
}

func (r Rule) gate(reads []int) (network.Gate[int], error) {
	if r == nil {
		return network.Constant(2, 0), nil
	}
	if wide, ok := r.wide(reads); ok {
		return wide, nil
	}
	g := logic.New(context.Background(), len(reads))
	out := r.Lower(g, g.InputLits())
	return &network.Formula{In: reads, Cone: g.Cone(out)}, g.Err()
}

var wideOps = map[op]network.Op{opAnd: network.And, opOr: network.Or, opXor: network.Xor}

// wide recognises a rule that joins its reads with one operator, which is faster
// to evaluate and easier to read than a formula.
func (r Rule) wide(reads []int) (*network.Wide, bool) {
	gate := &network.Wide{Op: network.And, In: reads, Negated: make([]bool, len(reads))}
	joined := len(reads) == 1
	if len(reads) == 0 || len(r) < len(reads) {
		return nil, false
	}
	for i, s := range r[:len(reads)] {
		if s.op != opRead && s.op != opReadNot || int(s.arg) != i {
			return nil, false
		}
		gate.Negated[i] = s.op == opReadNot
	}
	for _, s := range r[len(reads):] {
		switch op, joins := wideOps[s.op]; {
		case joins && !joined && int(s.arg) == len(reads):
			gate.Op, joined = op, true
		case joined && s.op == opNot:
			gate.Invert = !gate.Invert
		case !joined || !joins || s.arg != 1:
			return nil, false
		}
	}
	if !slices.Contains(gate.Negated, true) {
		gate.Negated = nil
	}
	return gate, true
}

// WriteCircuit writes a two-valued circuit. A wire whose gate is the constant 0
// becomes an input.
func WriteCircuit(w io.Writer, format Format, net *network.Network[int], names []string) error {
	if net.Values() != 2 {
		return fault.Invalid("a netlist holds only two-valued circuits, and this one has %d values", net.Values())
	}
	var inputs []int
	cones := make([]*logic.Cone, net.Wires())
	for wire := range cones {
		g := logic.New(context.Background(), len(net.Inputs(wire)))
		out, err := network.Lower(g, net.Gate(wire), g.InputLits())
		if err != nil {
			return fault.Wrap(err, "wire %.80q", names[wire])
		}
		if g.Inputs() == 0 && out == logic.False {
			inputs = append(inputs, wire)
		} else {
			cones[wire] = g.Cone(out)
		}
	}
	out, err := NewWriter(w, format, names, inputs, []int{net.Output()})
	if err != nil {
		return err
	}
	for wire, cone := range cones {
		if cone != nil {
			out.Define(wire, cone, net.Inputs(wire))
		}
	}
	return out.Close()
}
