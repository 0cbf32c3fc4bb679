package circuit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/model/logic"
)

// Saved is the JSON form of a discrete network.
type Saved struct {
	Values int         `json:"values"`
	Levels Levels      `json:"levels,omitempty"` // if the wires differ
	Output int         `json:"output"`
	Gates  []savedGate `json:"gates"`
}

// A savedGate has the fields of its kind: "table", "cover", "formula", "unknown" or
// an [Op].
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
	saved := Saved{Values: n.values, Levels: n.mixed, Output: n.output, Gates: make([]savedGate, n.Wires())}
	for wire, gate := range n.gates {
		s := savedGate{Kind: "unknown"}
		if b, ok := gate.(boolean); ok && n.values == 2 {
			s = b.save()
		} else if gate != (Unknown{}) {
			table, err := TableOf(n, wire)
			if err != nil {
				return Saved{}, err
			}
			s = savedGate{Kind: "table", Table: table.Outputs}
		}
		s.Inputs = n.Inputs(wire)
		saved.Gates[wire] = s
	}
	return saved, nil
}

// Load validates a saved network.
func Load(saved Saved) (*Network[int], error) {
	levels := saved.Levels
	if levels == nil {
		levels = Uniform(saved.Values, len(saved.Gates))
	}
	if err := cmp.Or(CheckSize(len(saved.Gates), saved.Output), levels.Check(len(saved.Gates))); err != nil {
		return nil, err
	}
	if most := slices.Max(levels); most != saved.Values {
		return nil, fault.Invalid("saved circuit: it has %d values, but the most levels of a wire are %d", saved.Values, most)
	}
	gates := make([]Gate[int], len(saved.Gates))
	for wire, s := range saved.Gates {
		var err error
		gates[wire], err = s.load(levels, wire, saved.Values)
		if err != nil {
			return nil, fault.Invalid("saved circuit: wire %d: %w", wire, err)
		}
	}
	return NewMixed(levels, saved.Output, gates)
}

func (s savedGate) load(levels Levels, wire, values int) (Gate[int], error) {
	wide := slices.Contains([]Op{And, Or, Xor}, Op(s.Kind))
	switch {
	case !wide && !slices.Contains([]string{"table", "cover", "formula", "unknown"}, s.Kind):
		return nil, fmt.Errorf("unknown kind of gate %.40q", s.Kind)
	case s.Table != nil && s.Kind != "table", s.Negated != nil && !wide, s.Cubes != nil && s.Kind != "cover",
		s.Invert && !wide && s.Kind != "cover", (s.Nodes != nil || s.Result != 0) && s.Kind != "formula",
		len(s.Inputs) > 0 && s.Kind == "unknown":
		return nil, fmt.Errorf("a gate of kind %q has a field of another kind", s.Kind)
	case slices.ContainsFunc(s.Inputs, func(input int) bool { return input < 0 || input >= len(levels) }):
		return nil, fmt.Errorf("an input is not among the wires 0 to %d", len(levels)-1)
	case s.Kind == "unknown":
		return Unknown{}, nil
	case s.Kind == "table":
		return s.loadTable(levels.Of(s.Inputs), levels[wire])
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
		return &Cover{s.Inputs, ParseCubes(s.Cubes...), s.Invert}, nil
	case s.Negated != nil && len(s.Negated) != len(s.Inputs):
		return nil, fmt.Errorf("%d negations for %d inputs", len(s.Negated), len(s.Inputs))
	}
	return &Wide{Op(s.Kind), s.Inputs, s.Negated, s.Invert}, nil
}

func (s savedGate) loadTable(inputs Levels, values int) (Gate[int], error) {
	if rows, ok := inputs.Rows(); !ok || rows != len(s.Table) {
		return nil, fmt.Errorf("a table of %d rows does not fit the levels of its %d inputs", len(s.Table), len(s.Inputs))
	}
	if slices.Min(s.Table) < 0 || slices.Max(s.Table) >= values {
		return nil, fmt.Errorf("the table has a value outside 0 to %d", values-1)
	}
	return &Table{s.Inputs, inputs, s.Table}, nil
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
