package circuit

import "github.com/querylearn/querylearn/internal/base/packed"

// Undefined is the answer to an experiment in which the output reads a value
// outside the alphabet, or which fixes a wire that does not exist.
const Undefined = -1

// An evaluation is the scratch space of Eval.
type evaluation[V packed.Value] struct {
	value []V
	known []uint32 // equals round for the wires whose value is set
	round uint32
	stack []frame
	in    []V
}

// A frame is a wire on a depth-first stack and the place of its next input.
type frame struct{ wire, next int }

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
	v := n.descend(e, s)
	n.scratch.Put(s)
	return v
}

// descend evaluates the output depth first.
func (n *Network[V]) descend(e packed.Experiment[V], s *evaluation[V]) V {
	s.round++
	if s.round == 0 {
		clear(s.known)
		s.round = 1
	}
	v, fixed := e.At(n.output)
	s.stack = s.stack[:0]
	if !fixed {
		s.stack = append(s.stack, frame{n.output, n.starts[n.output]})
	} else if !n.carries(n.output, v) {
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
			v, fixed = e.At(wire)
			if !fixed {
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
		if !n.carries(wire, v) {
			return Undefined
		}
		s.value[wire], s.known[wire] = v, s.round
	}
	return v
}

// carries reports whether a wire may have the value. Analog gates may stray a
// little from [0, 1] by rounding, so their values are not checked.
func (n *Network[V]) carries(wire int, v V) bool {
	return packed.Analog[V]() || v >= 0 && v < V(n.Level(wire))
}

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
