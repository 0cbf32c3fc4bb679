package querylearn

import (
	"context"
	"fmt"
	"io"

	"github.com/querylearn/querylearn/internal/format/dot"
	"github.com/querylearn/querylearn/internal/model/logic"
)

// A gateNetwork is a Function given as AND and XOR gates, such as a wire of a
// netlist.
type gateNetwork struct {
	vars int
	cone *logic.Cone // has one output
}

func (n *gateNetwork) Vars() int                  { return n.vars }
func (n *gateNetwork) Eval(x Bits) bool           { return n.cone.Eval(x.input(n.vars)) }
func (n *gateNetwork) domain() domain[Bits, bool] { return bitsDomain(n.vars) }
func (n *gateNetwork) self() Function             { return n }

func (n *gateNetwork) compare(ctx context.Context, h Function) (Verdict[Bits, bool], bool, error) {
	return compareFunctions(ctx, h, n)
}

func (n *gateNetwork) lower(g *logic.Graph, inputs []logic.Lit) logic.Lit {
	return g.Import(n.cone, inputs)[0]
}

func (n *gateNetwork) String() string {
	return fmt.Sprintf("network of %d gates on %d of %d variables", len(n.cone.Gates), len(n.cone.Inputs), n.vars)
}

func (n *gateNetwork) WriteDOT(w io.Writer, names ...string) error {
	name, err := newNamer("x", n.vars, names)
	if err != nil {
		return err
	}
	d := dot.NewWriter(w, "rankdir=LR;")
	wire := func(from logic.Lit, to int) {
		if from.Negated() {
			d.Edge(from.Node(), to, "", "arrowhead=odot")
		} else {
			d.Edge(from.Node(), to, "")
		}
	}
	for k, i := range n.cone.Inputs {
		d.Node(1+k, name(i), "shape=plaintext")
	}
	for i, gate := range n.cone.Gates {
		node, label := n.cone.FirstGate()+i, "AND"
		if gate.IsXor() {
			label = "XOR"
		}
		d.Node(node, label, "shape=box")
		wire(gate.A, node)
		wire(gate.B, node)
	}
	if n.cone.Outputs[0].Node() == 0 {
		d.Node(0, "false", "shape=plaintext")
	}
	d.Node(n.cone.Nodes(), "output", "shape=doublecircle")
	wire(n.cone.Outputs[0], n.cone.Nodes())
	return d.Close()
}

const gateNetworkKind = "gates"

// savedGates follows the numbering of a [logic.Cone].
type savedGates struct {
	Vars   int            `json:"vars"`
	Inputs []int          `json:"inputs"`
	Gates  [][2]logic.Lit `json:"gates"`
	Output logic.Lit      `json:"output"`
}

func (n *gateNetwork) MarshalJSON() ([]byte, error) {
	saved := savedGates{Vars: n.vars, Inputs: n.cone.Inputs, Output: n.cone.Outputs[0]}
	saved.Gates = make([][2]logic.Lit, len(n.cone.Gates))
	for i, gate := range n.cone.Gates {
		saved.Gates[i] = [2]logic.Lit{gate.A, gate.B}
	}
	return marshalModel(gateNetworkKind, saved)
}

func init() { registerKind(gateNetworkKind, loadGates) }

func loadGates(saved savedGates) (*gateNetwork, error) {
	if err := checkVars(saved.Vars); err != nil {
		return nil, err
	}
	for k, i := range saved.Inputs {
		if i < 0 || i >= saved.Vars || k > 0 && i <= saved.Inputs[k-1] {
			return nil, fmt.Errorf("input %d is out of range or out of order", i)
		}
	}
	cone := &logic.Cone{Inputs: saved.Inputs, Gates: make([]logic.Gate, 0, len(saved.Gates)), Outputs: []logic.Lit{saved.Output}}
	for i, operands := range saved.Gates {
		if max(operands[0], operands[1]).Node() >= cone.Nodes() {
			return nil, fmt.Errorf("gate %d reads a later node", i)
		}
		cone.Gates = append(cone.Gates, logic.Gate{A: operands[0], B: operands[1]})
	}
	if saved.Output.Node() >= cone.Nodes() {
		return nil, fmt.Errorf("output %d is not a node", saved.Output)
	}
	return &gateNetwork{saved.Vars, cone}, nil
}
