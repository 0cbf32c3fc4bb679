package querylearn

import (
	"context"
	"errors"
	"io"
	"slices"

	"gonum.org/v1/gonum/graph"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/compare/equiv"
	"github.com/querylearn/querylearn/internal/model/analoggate"
	"github.com/querylearn/querylearn/internal/model/circuit"
)

// A Gate computes one wire from others. Eval receives the values of Inputs, in
// order, and must not retain them. A Gate must not change once it is in use.
type Gate[V Value] interface {
	Inputs() []int
	Eval(in []V) V
}

// NewGate returns a gate that applies f to the given wires. If f is nil, so is
// the gate.
func NewGate[V Value](f func(in []V) V, inputs ...int) Gate[V] {
	if f == nil {
		return nil
	}
	return &funcGate[V]{f, slices.Clone(inputs)}
}

type funcGate[V Value] struct {
	f      func([]V) V
	inputs []int
}

func (g *funcGate[V]) Inputs() []int { return slices.Clone(g.inputs) }
func (g *funcGate[V]) Eval(in []V) V { return g.f(in) }

// A Circuit is an acyclic network with one gate for each wire and one visible
// output (AACR section 2.1). Eval returns -1 if the experiment fixes a wire that
// does not exist, or if the output reads a value outside its wire's levels.
//
// WriteDOT ends an edge in an arrow if the input raises the gate, a bar if it lowers it,
// a diamond if it does both, and a hollow arrow if that is not known.
//
// MarshalJSON saves a caller's discrete gates as tables. It fails on one whose
// table would have more than 2^22 rows, and on a caller's analog gate. [Compare]
// can refute such a gate but not prove it right.
type Circuit[V Value] interface {
	Hypothesis[Experiment[V], V]
	Output() int
	Values() int // the most levels that a wire has, or zero if analog

	// Levels returns the number of levels of each wire if they differ, and
	// otherwise the zero Levels. It is what [Topology] takes.
	Levels() Levels

	// Tolerance returns how far an answer of an analog circuit may lie from
	// another and still agree with it in [Compare]. A learned circuit has that
	// of its run, and any other has zero unless it came from [WithTolerance].
	Tolerance() float64

	// Gate returns the gate of a wire, or nil if there is no such wire. A
	// caller's gate comes back as the value that was given.
	Gate(wire int) Gate[V]

	// WriteRules writes a line for each wire, such as "p53 = ATM & !MDM2", with the
	// given names or else w0, w1 and so on. The output is first, and each wire comes
	// before those it reads. A rule that no experiment determined is "?": such a wire
	// cannot affect the output of the model, in which it is 0.
	WriteRules(w io.Writer, names ...string) error

	// Depth returns the number of edges on a longest path to the output.
	Depth() int

	// ShortcutWidth returns the most wires that are both an ancestor of one
	// wire and an input of a descendant of it. Wires with no path to the output
	// do not count. It is zero if the circuit is transitively reduced.
	ShortcutWidth() int

	// Graph returns a read-only view whose node IDs are wire numbers, with an
	// edge from each input to the wire it feeds.
	Graph() graph.Directed

	// TransitiveReduction is Graph without the shortcuts: the edges whose ends
	// a longer path also joins.
	TransitiveReduction() graph.Directed
}

// NewCircuit returns the discrete circuit in which gates[w] computes wire w. It
// refuses a cycle, even one that the output does not read. It tries each gate
// that has at most 4,096 assignments, and refuses one that leaves the alphabet.
func NewCircuit(values, output int, gates ...Gate[int]) (Circuit[int], error) {
	return vetCircuit(circuit.New(values, output, internalGates(gates)))
}

// NewMixedCircuit is [NewCircuit] for wires that each have their own levels.
func NewMixedCircuit(levels Levels, output int, gates ...Gate[int]) (Circuit[int], error) {
	return vetCircuit(circuit.NewMixed(levels.Counts(), output, internalGates(gates)))
}

func vetCircuit(net *circuit.Network[int], err error) (Circuit[int], error) {
	if err != nil {
		return nil, err
	}
	const maxTried = 4096
	for wire := range net.Wires() {
		if rows, ok := net.LevelsOf(net.Inputs(wire)).Rows(); ok && rows <= maxTried {
			if _, err := circuit.TableOf(net, wire); err != nil {
				return nil, err
			}
		}
	}
	return discreteCircuit(net), nil
}

func internalGates[V Value](gates []Gate[V]) []circuit.Gate[V] {
	converted := make([]circuit.Gate[V], len(gates))
	for wire, gate := range gates {
		converted[wire] = gate
	}
	return converted
}

// circuitModel is the only Circuit.
type circuitModel[V Value] struct {
	net       *circuit.Network[V]
	tolerance float64
}

func discreteCircuit(net *circuit.Network[int]) Circuit[int] { return &circuitModel[int]{net: net} }

func (c *circuitModel[V]) Eval(e Experiment[V]) V { return c.net.Eval(e.data) }
func (c *circuitModel[V]) Vars() int              { return c.net.Wires() }
func (c *circuitModel[V]) Output() int            { return c.net.Output() }
func (c *circuitModel[V]) Values() int            { return c.net.Values() }
func (c *circuitModel[V]) Levels() Levels         { return NewLevels(c.net.MixedLevels()...) }
func (c *circuitModel[V]) Tolerance() float64     { return c.tolerance }
func (c *circuitModel[V]) Depth() int             { return c.net.Depth() }
func (c *circuitModel[V]) ShortcutWidth() int     { return c.net.ShortcutWidth() }
func (c *circuitModel[V]) Graph() graph.Directed  { return circuit.View(c.net.Edges()) }

func (c *circuitModel[V]) TransitiveReduction() graph.Directed {
	return circuit.View(c.net.ReducedEdges())
}
func (c *circuitModel[V]) self() Hypothesis[Experiment[V], V] { return c }

func (c *circuitModel[V]) Gate(wire int) Gate[V] {
	if wire < 0 || wire >= c.Vars() {
		return nil
	}
	return c.net.Gate(wire)
}

func (c *circuitModel[V]) domain() domain[Experiment[V], V] {
	d := experimentDomain[V](c.Vars(), c.Values(), c.net.MixedLevels(), 0)
	d.Tolerance = c.tolerance
	return d
}

func (c *circuitModel[V]) compare(ctx context.Context, h Hypothesis[Experiment[V], V]) (v Verdict[Experiment[V], V], ok bool, err error) {
	other, isCircuit := h.(*circuitModel[V])
	if !isCircuit {
		return v, false, nil
	}
	target, discrete := any(c.net).(*circuit.Network[int])
	if !discrete {
		v.Proved = equiv.Identical(other.net, c.net)
		return v, v.Proved, nil
	}
	e, found, err := equiv.Differ(ctx, any(other.net).(*circuit.Network[int]), target)
	switch {
	case errors.Is(err, equiv.ErrOpaque):
		return v, false, nil
	case found:
		v.Found, v.Query = true, Experiment[V]{packed.Experiment[V](e)}
		v.Answer = c.Eval(v.Query)
	default:
		v.Proved = err == nil
	}
	return v, true, err
}

// The kinds of saved model.
const (
	circuitKind       = "circuit"
	analogCircuitKind = "analog-circuit"
)

// savedAnalogCircuit is the JSON form of an analog circuit.
type savedAnalogCircuit struct {
	analoggate.Saved
	Tolerance float64 `json:"tolerance,omitempty"`
}

func (c *circuitModel[V]) MarshalJSON() ([]byte, error) {
	if net, discrete := any(c.net).(*circuit.Network[int]); discrete {
		saved, err := circuit.Save(net)
		if err != nil {
			return nil, err
		}
		return marshalModel(circuitKind, saved)
	}
	saved, err := analoggate.Save(any(c.net).(*circuit.Network[float64]))
	if err != nil {
		return nil, err
	}
	return marshalModel(analogCircuitKind, savedAnalogCircuit{saved, c.tolerance})
}

func init() {
	registerKind(analogCircuitKind, func(saved savedAnalogCircuit) (Circuit[float64], error) {
		net, err := analoggate.Load(saved.Saved)
		if err != nil {
			return nil, err
		}
		return WithTolerance(&circuitModel[float64]{net: net}, saved.Tolerance)
	})
	registerKind(circuitKind, func(saved circuit.Saved) (Circuit[int], error) {
		net, err := circuit.Load(saved)
		if err != nil {
			return nil, err
		}
		return discreteCircuit(net), nil
	})
}
