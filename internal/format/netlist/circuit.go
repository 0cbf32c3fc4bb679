package netlist

import (
	"context"
	"slices"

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
	edges, levels := 0, make(circuit.Levels, len(order))
	for i, w := range order {
		edges += len(n.readsOf(int(w)))
		levels[i] = n.Levels(int(w))
	}
	boolean := slices.Max(levels) == 2
	renamed, allReads := make([]int32, len(n.wires)), make([]int, 0, edges)
	names, gates := make([]string, len(order)), make([]circuit.Gate[int], len(order))
	g := logic.New(context.Background(), 0)
	for i, w := range order {
		first := len(allReads)
		for _, r := range n.readsOf(int(w)) {
			allReads = append(allReads, int(renamed[r]))
		}
		renamed[w], names[i] = int32(i), n.Name(int(w))
		switch rule, reads := n.ruleOf(int(w)), slices.Clip(allReads[first:]); {
		case len(rule) == 0:
			gates[i] = circuit.Constant(0)
		case boolean:
			gates[i] = rule.gate(g, reads)
		default:
			gates[i] = &levelGate{rule, reads}
		}
	}
	if err := g.Err(); err != nil {
		return nil, nil, err
	}
	net, err := circuit.NewMixed(levels, len(order)-1, gates)
	return net, names, err
}

// gate returns a Boolean rule as a gate on the given wires. It overwrites g, which
// keeps any error.
func (r rule) gate(g *logic.Graph, reads []int) circuit.Gate[int] {
	if wide, ok := r.wide(reads); ok {
		return wide
	}
	g.Reset(len(reads))
	return &circuit.Formula{In: reads, Cone: g.Cone(r.lower(g, g.InputLits()))}
}

var wideOps = [opLevel + 1]circuit.Op{opAnd: circuit.And, opOr: circuit.Or, opXor: circuit.Xor}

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

// A levelGate is a rule in a circuit whose wires are not all Boolean.
type levelGate struct {
	rule  rule
	reads []int
}

func (g *levelGate) Inputs() []int { return slices.Clone(g.reads) }

func (g *levelGate) Eval(in []int) int {
	if len(in) != len(g.reads) {
		return circuit.Undefined
	}
	return g.rule.eval(in)
}
