// Package network holds immutable acyclic circuits: their gates, their
// evaluation under an experiment, and the measures of their graphs.
package network

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/querylearn/querylearn/internal/fault"
	"github.com/querylearn/querylearn/internal/packed"
)

// MaxValues is the size of the largest alphabet.
const MaxValues = 1 << 20

// Undefined is the answer to an experiment in which the output reads a value
// outside the alphabet, or which fixes a wire that does not exist.
const Undefined = -1

// A Gate mirrors the public interface, so values pass between the two freely.
type Gate[V packed.Value] interface {
	Inputs() []int
	Eval(in []V) V
}

// A Network is an acyclic circuit with one gate for each wire.
type Network[V packed.Value] struct {
	values, output int
	gates          []Gate[V]
	inputs         []int // of every gate, end to end
	starts         []int // where the inputs of each wire begin
	order          []int // all wires, each after its inputs
	connected      int   // the output's cone is this prefix of order
	scratch        sync.Pool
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

// CheckValues vets the size of a discrete alphabet.
func CheckValues(values int) error {
	if values < 2 {
		return fault.Invalid("a wire needs at least 2 values, not %d", values)
	}
	if values > MaxValues {
		return fault.Limit("%d values are more than the %d allowed", values, MaxValues)
	}
	return nil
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

// Constants returns the network in which every gate is zero. Its arguments must
// be valid.
func Constants(wires, values, output int) *Network[int] {
	n, _ := New(values, output, slices.Repeat([]Gate[int]{Constant(values, 0)}, wires))
	return n
}

// A frame is a wire on a depth-first stack and the place of its next input.
type frame struct{ wire, next int }

// sort orders the wires, the output's cone first.
func (n *Network[V]) sort() error {
	const open, done = 1, 2
	state := make([]byte, n.Wires())
	n.order = make([]int, 0, n.Wires())
	var stack []frame
	visit := func(root int) error {
		state[root] = open
		for stack = append(stack, frame{root, n.starts[root]}); len(stack) > 0; {
			top := &stack[len(stack)-1]
			if top.next == n.starts[top.wire+1] {
				state[top.wire] = done
				n.order = append(n.order, top.wire)
				stack = stack[:len(stack)-1]
				continue
			}
			input := n.inputs[top.next]
			top.next++
			switch state[input] {
			case 0:
				state[input] = open
				stack = append(stack, frame{input, n.starts[input]})
			case open:
				cycle := new(CycleError)
				for _, f := range stack[slices.IndexFunc(stack, func(f frame) bool { return f.wire == input }):] {
					cycle.Wires = append(cycle.Wires, f.wire)
				}
				return cycle
			}
		}
		return nil
	}
	err := visit(n.output)
	n.connected = len(n.order)
	for wire := 0; wire < n.Wires() && err == nil; wire++ {
		if state[wire] == 0 {
			err = visit(wire)
		}
	}
	return err
}

// Wires returns the number of wires.
func (n *Network[V]) Wires() int { return len(n.gates) }

// Values returns the size of the alphabet, or zero if the network is analog.
func (n *Network[V]) Values() int { return n.values }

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

// An evaluation is the scratch space of Eval.
type evaluation[V packed.Value] struct {
	value []V
	known []uint32 // equals round for the wires whose value is set
	round uint32
	stack []frame
	in    []V
}

// Eval returns the output under e, or [Undefined]. It visits only the wires that
// the output reads through free ones, so it is fast when most are fixed.
func (n *Network[V]) Eval(e packed.Experiment[V]) V {
	if !e.Within(n.Wires()) {
		return Undefined
	}
	s, _ := n.scratch.Get().(*evaluation[V])
	if s == nil {
		s = &evaluation[V]{value: make([]V, n.Wires()), known: make([]uint32, n.Wires())}
	}
	if s.round++; s.round == 0 {
		clear(s.known)
		s.round = 1
	}
	v := n.eval(e, s)
	n.scratch.Put(s)
	return v
}

func (n *Network[V]) eval(e packed.Experiment[V], s *evaluation[V]) V {
	v, fixed := e.At(n.output)
	if !fixed {
		s.stack = append(s.stack[:0], frame{n.output, n.starts[n.output]})
	} else if s.stack = s.stack[:0]; !n.carries(v) {
		return Undefined
	}
	for len(s.stack) > 0 {
		top := &s.stack[len(s.stack)-1]
		wire := top.wire
		if top.next < n.starts[wire+1] {
			wire = n.inputs[top.next]
			top.next++
			if s.known[wire] == s.round {
				continue
			}
			if v, fixed = e.At(wire); !fixed {
				s.stack = append(s.stack, frame{wire, n.starts[wire]})
				continue
			}
		} else {
			s.stack, s.in = s.stack[:len(s.stack)-1], s.in[:0]
			for _, input := range n.Inputs(wire) {
				s.in = append(s.in, s.value[input])
			}
			v = n.gates[wire].Eval(s.in)
		}
		if !n.carries(v) {
			return Undefined
		}
		s.value[wire], s.known[wire] = v, s.round
	}
	return v
}

// carries reports whether a wire may have the value. Analog gates may stray a
// little from [0, 1] by rounding, so their values are not checked.
func (n *Network[V]) carries(v V) bool { return packed.Analog[V]() || v >= 0 && v < V(n.values) }

// Fill gives each free wire of a row the value that its gate computes.
func (n *Network[V]) Fill(row []V) {
	var in []V
	for _, wire := range n.order {
		if row[wire] == packed.Free {
			in = in[:0]
			for _, input := range n.Inputs(wire) {
				in = append(in, row[input])
			}
			row[wire] = n.gates[wire].Eval(in)
		}
	}
}
