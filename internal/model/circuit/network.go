// Package circuit holds immutable acyclic circuits: their gates, their
// evaluation under an experiment, and the measures of their graphs.
package circuit

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/base/packed"
)

// A Gate mirrors the public interface, so values pass between the two freely.
type Gate[V packed.Value] interface {
	Inputs() []int
	Eval(in []V) V
}

// A Network is an acyclic circuit with one gate for each wire.
type Network[V packed.Value] struct {
	values, output int
	mixed          Levels // nil if every wire has all the values
	gates          []Gate[V]
	inputs         []int // of every gate, end to end
	starts         []int // where the inputs of each wire begin
	order          []int // all wires, each after its inputs
	connected      int   // the output's cone is this prefix of order

	scratch sync.Pool
}

// A CycleError lists wires that each read the next, and the last the first.
type CycleError struct{ Wires []int }

func (e *CycleError) Error() string {
	const shown = 20
	var path []string
	for _, wire := range e.Wires[:min(len(e.Wires), shown)] {
		path = append(path, strconv.Itoa(wire))
	}
	if len(e.Wires) > shown {
		path = append(path, "…")
	}
	return fmt.Sprintf("%v: the circuit has a cycle: wire %s reads %d", fault.ErrInvalid, strings.Join(path, " reads "), e.Wires[0])
}

func (e *CycleError) Unwrap() error { return fault.ErrInvalid }

// CheckSize vets the number of wires and the output wire.
func CheckSize(wires, output int) error {
	switch {
	case wires < 1:
		return fault.Invalid("a circuit needs at least one wire, not %d", wires)
	case wires > packed.MaxVars:
		return fault.Limit("%d wires are more than the %d allowed", wires, packed.MaxVars)
	case output < 0 || output >= wires:
		return fault.Invalid("the output is wire %d, but the wires are 0 to %d", output, wires-1)
	}
	return nil
}

// NotOutput returns the error for an oracle whose answer is not that of the wire
// said to be its output.
func NotOutput[V packed.Value](wire int) error {
	const format = "fixing wire %d did not fix the answer; Topology.Output must name the wire that the oracle reports"
	if packed.Analog[V]() {
		return fault.Promise(format+", and Analog.Noise must bound its error", wire)
	}
	return fault.Promise(format, wire)
}

// New returns the network in which gates[w] computes wire w. It copies the slice
// but not the gates. The number of values is zero for an analog network.
func New[V packed.Value](values, output int, gates []Gate[V]) (*Network[V], error) {
	if err := CheckSize(len(gates), output); err != nil {
		return nil, err
	}
	if !packed.Analog[V]() {
		if err := CheckValues(values); err != nil {
			return nil, err
		}
	}
	n := &Network[V]{values: values, output: output, gates: slices.Clone(gates)}
	n.starts, n.inputs = make([]int, 1, len(gates)+1), make([]int, 0, 2*len(gates))
	for wire, gate := range gates {
		if gate == nil {
			return nil, fault.Invalid("the gate of wire %d is nil", wire)
		}
		n.inputs = append(n.inputs, inputsOf(gate)...)
		n.starts = append(n.starts, len(n.inputs))
		for _, input := range n.Inputs(wire) {
			if input < 0 || input >= len(gates) {
				return nil, fault.Invalid("wire %d reads wire %d, but the wires are 0 to %d", wire, input, len(gates)-1)
			}
		}
	}
	if err := n.sort(); err != nil {
		return nil, err
	}
	return n, nil
}

// NewMixed is [New] for a discrete network whose wires each have their own levels.
func NewMixed(levels Levels, output int, gates []Gate[int]) (*Network[int], error) {
	if err := cmp.Or(CheckSize(len(gates), output), levels.Check(len(gates))); err != nil {
		return nil, err
	}
	n, err := New(slices.Max(levels), output, gates)
	if err == nil && levels.Mixed() {
		n.mixed = slices.Clone(levels)
	}
	return n, err
}

// Blank returns the network in which every gate is [Unknown]. Its arguments must be
// valid.
func Blank(levels Levels, output int) *Network[int] {
	n, _ := NewMixed(levels, output, slices.Repeat([]Gate[int]{Unknown{}}, len(levels)))
	return n
}

// sort orders the wires, the output's cone first. The depth-first stack grows
// down from the end of the order while the finished wires grow up from its start.
func (n *Network[V]) sort() error {
	const unseen, finished = 0, -1
	state := make([]int32, n.Wires()) // on the stack: one more than the inputs visited
	n.order = make([]int, n.Wires())
	count := 0
	visit := func(root int) error {
		top := n.Wires() - 1
		for n.order[top], state[root] = root, 1; top < n.Wires(); {
			wire := n.order[top]
			next := n.starts[wire] + int(state[wire]) - 1
			if next == n.starts[wire+1] {
				n.order[count], state[wire] = wire, finished
				count, top = count+1, top+1
				continue
			}
			state[wire]++
			switch input := n.inputs[next]; state[input] {
			case unseen:
				top--
				n.order[top], state[input] = input, 1
			case finished:
			default:
				stack := n.order[top:]
				cycle := stack[:slices.Index(stack, input)+1]
				slices.Reverse(cycle)
				return &CycleError{cycle}
			}
		}
		return nil
	}
	err := visit(n.output)
	n.connected = count
	for wire := 0; wire < n.Wires() && err == nil; wire++ {
		if state[wire] == unseen {
			err = visit(wire)
		}
	}
	return err
}

// Wires returns the number of wires.
func (n *Network[V]) Wires() int { return len(n.gates) }

// Values returns the most levels that a wire has, or zero if the network is analog.
func (n *Network[V]) Values() int { return n.values }

// Level returns the number of values that a wire can carry.
func (n *Network[V]) Level(wire int) int {
	if n.mixed == nil {
		return n.values
	}
	return n.mixed[wire]
}

// MixedLevels returns the levels of all the wires, or nil if they are alike. Do not
// change them.
func (n *Network[V]) MixedLevels() Levels { return n.mixed }

// LevelsOf returns the levels of some wires.
func (n *Network[V]) LevelsOf(wires []int) Levels {
	if n.mixed == nil {
		return Uniform(n.values, len(wires))
	}
	return n.mixed.Of(wires)
}

// Output returns the visible wire.
func (n *Network[V]) Output() int { return n.output }

// Gate returns the gate of a wire, as it was given.
func (n *Network[V]) Gate(wire int) Gate[V] { return n.gates[wire] }

// Inputs returns the wires that a wire reads. Do not change them.
func (n *Network[V]) Inputs(wire int) []int {
	return n.inputs[n.starts[wire]:n.starts[wire+1]:n.starts[wire+1]]
}

// Order returns all the wires, each after its inputs. Do not change them.
func (n *Network[V]) Order() []int { return n.order }

// Cone returns the prefix of [Network.Order] that the output reads, directly or
// not. The output is last.
func (n *Network[V]) Cone() []int { return n.order[:n.connected:n.connected] }
