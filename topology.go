package querylearn

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/learn/inject"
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

	// Levels, if not zero, gives each wire of a discrete circuit its own number of
	// values, none above the learner's. No experiment sets a wire outside them.
	Levels Levels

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

// config returns a valid Topology as the engines take it. The number of values is zero
// if the circuit is analog.
func (t Topology) config(values int) inject.Config {
	c := inject.Config{
		Wires: t.Wires, Output: t.Output, FanIn: t.FanIn, Depth: t.Depth, Shortcuts: t.Shortcuts, Reduced: t.Reduced,
		MaxFixed: min(cmp.Or(t.MaxFixed, t.Wires), t.Wires), Levels: t.Levels.Counts(),
	}
	if values > 0 {
		if c.Levels == nil {
			c.Levels = circuit.Uniform(values, t.Wires)
		}
		c.Values = slices.Max(c.Levels)
	}
	return c
}

// validateDiscrete also checks the sizes of the circuit and its alphabet.
func (t Topology) validateDiscrete(values int) error {
	if err := cmp.Or(t.validate(), circuit.CheckValues(values)); err != nil {
		return err
	}
	if t.Wires > maxLearnedWires {
		return fault.Limit("a circuit of %d wires is past the %d that can be learned", t.Wires, maxLearnedWires)
	}
	c := t.config(values)
	if c.Values > values {
		return fault.Invalid("wire %d has %d levels, but the learner was given %d values", slices.Index(c.Levels, c.Values), c.Values, values)
	}
	return c.Levels.Check(t.Wires)
}

// learnerDomain returns the experiments that a learner may ask. A run or a check
// opens by fixing the output alone to its least and its greatest value, and ends
// unless each answer is within slack of that value.
func learnerDomain[V Value](c inject.Config, slack float64) domain[Experiment[V], V] {
	var mixed circuit.Levels
	top := V(1)
	if c.Levels != nil {
		top = V(c.Levels[c.Output] - 1)
	}
	if c.Levels.Mixed() {
		mixed = c.Levels
	}
	d := experimentDomain[V](c.Wires, c.Values, mixed, c.MaxFixed)
	d.CheckAnswer = func(a V) error { return checkAnswer(a, top) }
	d.Vet = func(ask func(query string) V) error {
		for _, v := range []V{0, top} {
			query := d.encode(NewExperiment(map[int]V{c.Output: v}))
			if answer := ask(query); math.Abs(float64(answer-v)) > slack {
				return &session.QueryError{Query: query, Answers: []any{answer}, Err: circuit.NotOutput[V](c.Output)}
			}
		}
		return nil
	}
	return d
}

// circuitPlan returns the plan of a run that is sure of its guarantee only if it may fix
// the needed number of wires at once.
func circuitPlan(c inject.Config, name string, guarantee Guarantee, queries float64, needed int) Plan {
	needed = min(needed, c.Wires-1)
	if c.MaxFixed < needed {
		name, guarantee = fmt.Sprintf("%s, which may end in ErrLimit unless MaxFixed is at least %d", name, needed), Partial
	}
	return Plan{Strategy: name, Guarantee: guarantee, Queries: queries, Fixed: c.MaxFixed}
}

// circuitRunner adapts a value-injection engine.
func circuitRunner[V Value](c inject.Config, initial *circuit.Network[V], tolerance float64, engine func(*inject.Target[V])) runner[V, Circuit[V]] {
	publish := func(net *circuit.Network[V]) Circuit[V] { return &circuitModel[V]{net, tolerance} }
	return newRunner(initial, publish, func(r *session.Run[packed.Experiment[V], V, *circuit.Network[V]]) {
		engine(&inject.Target[V]{Run: r, Config: c})
	})
}
