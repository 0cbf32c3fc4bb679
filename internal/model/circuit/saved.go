package circuit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/model/logic"
)

// Saved is the JSON form of a discrete network.
type Saved struct {
	Values int         `json:"values"`
	Output int         `json:"output"`
	Gates  []savedGate `json:"gates"`
}

// A savedGate has the fields of its kind: "table", "cover", "formula" or an [Op].
type savedGate struct {
	Kind    string         `json:"kind"`
	Inputs  []int          `json:"inputs,omitempty"`
	Table   []int          `json:"table,omitempty"`
	Negated []bool         `json:"negated,omitempty"`
	Cubes   []string       `json:"cubes,omitempty"`
	Invert  bool           `json:"invert,omitempty"`
	Nodes   [][2]logic.Lit `json:"nodes,omitempty"` // numbered as in a logic.Cone that reads every input
	Result  logic.Lit      `json:"result,omitempty"`
}

// Save returns the JSON form of n. Gates from outside this package become tables.
func Save(n *Network[int]) (Saved, error) {
	saved := Saved{Values: n.values, Output: n.output, Gates: make([]savedGate, n.Wires())}
	for wire, gate := range n.gates {
		s, ok := saveBoolean(gate)
		if !ok || n.values != 2 {
			table, err := Tabulate(gate, n.values)
			if err != nil {
				return Saved{}, fmt.Errorf("%w (wire %d)", err, wire)
			}
			s = savedGate{Kind: "table", Table: table.Outputs}
		}
		s.Inputs = n.Inputs(wire)
		saved.Gates[wire] = s
	}
	return saved, nil
}

func saveBoolean(gate Gate[int]) (s savedGate, ok bool) {
	switch g := gate.(type) {
	case *Wide:
		s = savedGate{Kind: string(g.Op), Invert: g.Invert}
		if slices.Contains(g.Negated, true) {
			s.Negated = g.Negated
		}
	case *Cover:
		s = savedGate{Kind: "cover", Cubes: g.Cubes, Invert: g.Invert}
	case *Formula:
		renamed := []logic.Lit{logic.False}
		for _, i := range g.Cone.Inputs {
			renamed = append(renamed, logic.Lit(1+i)<<1)
		}
		for i, node := range g.Cone.Gates {
			s.Nodes = append(s.Nodes, [2]logic.Lit{node.A.In(renamed), node.B.In(renamed)})
			renamed = append(renamed, logic.Lit(1+len(g.In)+i)<<1)
		}
		s.Kind, s.Result = "formula", g.Cone.Outputs[0].In(renamed)
	}
	return s, s.Kind != ""
}

// Load validates a saved network.
func Load(saved Saved) (*Network[int], error) {
	if err := CheckValues(saved.Values); err != nil {
		return nil, err
	}
	gates := make([]Gate[int], len(saved.Gates))
	for wire, s := range saved.Gates {
		var err error
		if gates[wire], err = s.load(saved.Values); err != nil {
			return nil, fault.Invalid("saved circuit: wire %d: %w", wire, err)
		}
	}
	return New(saved.Values, saved.Output, gates)
}

func (s savedGate) load(values int) (Gate[int], error) {
	wide := slices.Contains([]Op{And, Or, Xor}, Op(s.Kind))
	switch {
	case !wide && !slices.Contains([]string{"table", "cover", "formula"}, s.Kind):
		return nil, fmt.Errorf("unknown kind of gate %.40q", s.Kind)
	case s.Table != nil && s.Kind != "table", s.Negated != nil && !wide, s.Cubes != nil && s.Kind != "cover",
		s.Invert && !wide && s.Kind != "cover", (s.Nodes != nil || s.Result != 0) && s.Kind != "formula":
		return nil, fmt.Errorf("a gate of kind %q has a field of another kind", s.Kind)
	case s.Kind == "table":
		return s.loadTable(values)
	case values != 2:
		return nil, fmt.Errorf("a gate of kind %q needs 2 values, not %d", s.Kind, values)
	case s.Kind == "formula":
		return s.loadFormula()
	case s.Kind == "cover":
		for _, cube := range s.Cubes {
			if len(cube) != len(s.Inputs) || strings.Trim(cube, "01-") != "" {
				return nil, fmt.Errorf("cube %.40q is not a 0, 1 or - for each of %d inputs", cube, len(s.Inputs))
			}
		}
		return &Cover{s.Inputs, s.Cubes, s.Invert}, nil
	case s.Negated != nil && len(s.Negated) != len(s.Inputs):
		return nil, fmt.Errorf("%d negations for %d inputs", len(s.Negated), len(s.Inputs))
	}
	return &Wide{Op(s.Kind), s.Inputs, s.Negated, s.Invert}, nil
}

func (s savedGate) loadTable(values int) (Gate[int], error) {
	if rows, ok := TableSize(values, len(s.Inputs)); !ok || rows != len(s.Table) {
		return nil, fmt.Errorf("a table of %d rows does not fit %d inputs of %d values", len(s.Table), len(s.Inputs), values)
	}
	if slices.Min(s.Table) < 0 || slices.Max(s.Table) >= values {
		return nil, fmt.Errorf("the table has a value outside 0 to %d", values-1)
	}
	return &Table{s.Inputs, values, s.Table}, nil
}

func (s savedGate) loadFormula() (Gate[int], error) {
	cone := &logic.Cone{Outputs: []logic.Lit{s.Result}}
	for i := range s.Inputs {
		cone.Inputs = append(cone.Inputs, i)
	}
	for i, operands := range s.Nodes {
		if max(operands[0], operands[1]).Node() >= cone.Nodes() {
			return nil, fmt.Errorf("node %d reads a later node", i)
		}
		cone.Gates = append(cone.Gates, logic.Gate{A: operands[0], B: operands[1]})
	}
	if s.Result.Node() >= cone.Nodes() {
		return nil, fmt.Errorf("result %d is not a node", s.Result)
	}
	return &Formula{s.Inputs, cone}, nil
}
