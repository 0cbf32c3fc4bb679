package analoggate

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/model/circuit"
)

// Saved is the JSON form of an analog network.
type Saved struct {
	Output int         `json:"output"`
	Gates  []savedGate `json:"gates"`
}

const tableKind Kind = "table"

// A savedGate is a formula, or a table if its kind says so.
type savedGate struct {
	Formula
	Cells []Cell `json:"cells,omitempty"`

	// Levels has those of the inputs and of the output for each rounding, the
	// innermost first.
	Levels [][2]int64 `json:"levels,omitempty"`
}

const maxRoundings = 64

// Save returns the JSON form of net. It fails on a gate from outside this package.
func Save(net *circuit.Network[float64]) (Saved, error) {
	saved := Saved{Output: net.Output(), Gates: make([]savedGate, net.Wires())}
	for wire := range saved.Gates {
		s, gate := &saved.Gates[wire], net.Gate(wire)
		for r, ok := gate.(*Rounded); ok; r, ok = gate.(*Rounded) {
			s.Levels, gate = slices.Insert(s.Levels, 0, [2]int64{r.InLevels, r.OutLevels}), r.Gate
		}
		if len(s.Levels) > maxRoundings {
			return Saved{}, fault.Limit("wire %d was discretized more than %d times", wire, maxRoundings)
		}
		switch g := gate.(type) {
		case *Formula:
			s.Formula = *g
		case *Table:
			s.Kind, s.In, s.Cells = tableKind, g.In, g.Cells
		default:
			return Saved{}, fault.Unsupported("the analog gate of wire %d is the caller's code and cannot be saved; use a ready gate, or save a learned copy of the circuit", wire)
		}
	}
	return saved, nil
}

// Load validates a saved network.
func Load(saved Saved) (*circuit.Network[float64], error) {
	gates := make([]circuit.Gate[float64], len(saved.Gates))
	for wire, s := range saved.Gates {
		var err error
		gates[wire], err = s.load()
		if err != nil {
			return nil, fault.Invalid("saved analog circuit: wire %d: %w", wire, err)
		}
	}
	return circuit.New(0, saved.Output, gates)
}

func (s savedGate) load() (gate circuit.Gate[float64], err error) {
	switch {
	case s.Kind == tableKind && reflect.DeepEqual(s.Formula, Formula{Kind: tableKind, In: s.In}):
		table := &Table{s.In, s.Cells}
		gate, err = table, table.Check()
	case s.Kind == tableKind || s.Cells != nil:
		err = errors.New("the gate has a field of another kind")
	default:
		gate, err = &s.Formula, s.Formula.Check()
	}
	if len(s.Levels) > maxRoundings {
		return nil, fmt.Errorf("the gate is rounded more than %d times", maxRoundings)
	}
	for _, levels := range s.Levels {
		if min(levels[0], levels[1]) < 1 || max(levels[0], levels[1]) > maxLevels {
			return nil, fmt.Errorf("levels %v are not from 1 to 2^50", levels)
		}
		gate = &Rounded{gate, levels[0], levels[1]}
	}
	return gate, err
}
