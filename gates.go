package querylearn

import (
	"context"
	"fmt"
	"io"
	"slices"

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
	return drawGates(w, n.cone, name, []string{"output"})
}

// drawGates draws a cone, given the names of its inputs and outputs.
func drawGates(w io.Writer, cone *logic.Cone, name namer, outputs []string) error {
	d := dot.NewWriter(w, "rankdir=LR;")
	wire := func(from logic.Lit, to int) {
		if from.Negated() {
			d.Edge(from.Node(), to, "", "arrowhead=odot")
		} else {
			d.Edge(from.Node(), to, "")
		}
	}
	for k, i := range cone.Inputs {
		d.Node(1+k, name(i), "shape=plaintext")
	}
	for i, gate := range cone.Gates {
		node, label := cone.FirstGate()+i, "AND"
		if gate.IsXor() {
			label = "XOR"
		}
		d.Node(node, label, "shape=box")
		wire(gate.A, node)
		wire(gate.B, node)
	}
	if slices.ContainsFunc(cone.Outputs, func(l logic.Lit) bool { return l.Node() == 0 }) {
		d.Node(0, "false", "shape=plaintext")
	}
	for i, l := range cone.Outputs {
		d.Node(cone.Nodes()+i, outputs[i], "shape=doublecircle")
		wire(l, cone.Nodes()+i)
	}
	return d.Close()
}

const gateNetworkKind = "gates"

// A savedCone follows the numbering of a [logic.Cone].
type savedCone struct {
	Inputs  []int          `json:"inputs"`
	Gates   [][2]logic.Lit `json:"gates"`
	Outputs []logic.Lit    `json:"outputs"`
}

// savedGates is a [savedCone] with one output.
type savedGates struct {
	Vars   int            `json:"vars"`
	Inputs []int          `json:"inputs"`
	Gates  [][2]logic.Lit `json:"gates"`
	Output logic.Lit      `json:"output"`
}

func saveCone(cone *logic.Cone) savedCone {
	saved := savedCone{cone.Inputs, make([][2]logic.Lit, len(cone.Gates)), cone.Outputs}
	for i, gate := range cone.Gates {
		saved.Gates[i] = [2]logic.Lit{gate.A, gate.B}
	}
	return saved
}

func (n *gateNetwork) MarshalJSON() ([]byte, error) {
	saved := saveCone(n.cone)
	return marshalModel(gateNetworkKind, savedGates{n.vars, saved.Inputs, saved.Gates, saved.Outputs[0]})
}

func init() { registerKind(gateNetworkKind, loadGates) }

func loadGates(saved savedGates) (*gateNetwork, error) {
	if err := checkVars(saved.Vars); err != nil {
		return nil, err
	}
	cone, err := savedCone{saved.Inputs, saved.Gates, []logic.Lit{saved.Output}}.load(saved.Vars)
	if err != nil {
		return nil, err
	}
	return &gateNetwork{saved.Vars, cone}, nil
}

func (saved savedCone) load(vars int) (*logic.Cone, error) {
	for k, i := range saved.Inputs {
		if i < 0 || i >= vars || k > 0 && i <= saved.Inputs[k-1] {
			return nil, fmt.Errorf("input %d is out of range or out of order", i)
		}
	}
	cone := &logic.Cone{Inputs: saved.Inputs, Gates: make([]logic.Gate, 0, len(saved.Gates)), Outputs: saved.Outputs}
	for i, operands := range saved.Gates {
		if max(operands[0], operands[1]).Node() >= cone.Nodes() {
			return nil, fmt.Errorf("gate %d reads a later node", i)
		}
		cone.Gates = append(cone.Gates, logic.Gate{A: operands[0], B: operands[1]})
	}
	for _, output := range saved.Outputs {
		if output.Node() >= cone.Nodes() {
			return nil, fmt.Errorf("output %d is not a node", output)
		}
	}
	return cone, nil
}
