package querylearn

import (
	"math"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/model/circuit"
	"github.com/querylearn/querylearn/internal/session"
)

// A Topology is what the caller knows about a target circuit. A bound left at
// zero promises nothing, which is safe but can be very costly. Sampled
// experiments fix a uniformly chosen number of wires, up to MaxFixed, to
// uniformly chosen values.
type Topology struct {
	Wires     int
	Output    int  // the visible wire; a run and [Learner.Check] first test that fixing it fixes the answer
	FanIn     int  // most inputs to one gate
	Depth     int  // longest path to the output
	Shortcuts int  // greatest shortcut width
	Reduced   bool // transitively reduced: the shortcut width is zero

	// MaxFixed is the most wires one experiment may fix; 0 means no limit.
	// A larger experiment is never sent: the run ends with [ErrLimit].
	MaxFixed int
}

func (t Topology) validate() error {
	switch {
	case t.FanIn < 0:
		return negative("FanIn", t.FanIn)
	case t.Depth < 0:
		return negative("Depth", t.Depth)
	case t.Shortcuts < 0:
		return negative("Shortcuts", t.Shortcuts)
	case t.MaxFixed < 0:
		return negative("MaxFixed", t.MaxFixed)
	case t.Reduced && t.Shortcuts > 0:
		return fault.Invalid("a Reduced circuit has no shortcuts, but Shortcuts is %d", t.Shortcuts)
	}
	return circuit.CheckSize(t.Wires, t.Output)
}

// Learning takes time and memory that grow with the square of the wires.
const maxLearnedWires = 1 << 16

// validateDiscrete also checks the sizes of the circuit and its alphabet.
func (t Topology) validateDiscrete(values int) error {
	if err := t.validate(); err != nil {
		return err
	}
	if t.Wires > maxLearnedWires {
		return fault.Limit("a circuit of %d wires is past the %d that can be learned", t.Wires, maxLearnedWires)
	}
	return circuit.CheckValues(values)
}

// fixable returns the most wires that one experiment may fix.
func (t Topology) fixable() int {
	if t.MaxFixed == 0 {
		return t.Wires
	}
	return min(t.MaxFixed, t.Wires)
}

// learnerDomain returns the experiments that a learner may ask. A run or a check
// opens by fixing the output alone to its least and its greatest value, and ends
// unless each answer is within slack of that value.
func learnerDomain[V Value](t Topology, values int, slack float64) domain[Experiment[V], V] {
	d := experimentDomain[V](t.Wires, values, nil, t.MaxFixed)
	d.Vet = func(ask func(query string) V) error {
		for _, v := range []V{0, V(max(values-1, 1))} {
			query := d.encode(NewExperiment(map[int]V{t.Output: v}))
			if answer := ask(query); math.Abs(float64(answer-v)) > slack {
				return &session.QueryError{Query: query, Answers: []any{answer}, Err: circuit.NotOutput[V](t.Output)}
			}
		}
		return nil
	}
	return d
}
