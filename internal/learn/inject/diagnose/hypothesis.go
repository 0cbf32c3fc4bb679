package diagnose

import (
	"slices"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/model/circuit"
	"github.com/querylearn/querylearn/internal/session"
)

// A hypothesis is a circuit whose gates are replaced one at a time.
type hypothesis struct {
	alphabet, output int
	gates            []gate
	bitwise          []func(in uint64) int // the same, where they have that form
	inputs, readers  [][]int
	conflicts        []int // a wire has more than any that it reads
	version          int   // counts changes

	// The results of predict.
	cone  []int // the free wires that the output reads through free ones, inputs first
	value []int // of the cone's wires and their inputs

	visited []int // equals round for the wires that predict has reached
	round   int
	in      []int
}

func newHypothesis(cfg Config) hypothesis {
	n := cfg.Wires
	return hypothesis{
		alphabet:  cfg.Values,
		output:    cfg.Output,
		gates:     slices.Repeat([]gate{circuit.Constant(0)}, n),
		bitwise:   make([]func(uint64) int, n),
		inputs:    make([][]int, n),
		readers:   make([][]int, n),
		conflicts: make([]int, n),
		value:     make([]int, n),
		visited:   make([]int, n),
	}
}

// replace gives w a gate with the given inputs.
func (h *hypothesis) replace(w int, g gate, inputs []int) {
	if !slices.Equal(inputs, h.inputs[w]) {
		for _, v := range h.inputs[w] {
			h.readers[v] = slices.DeleteFunc(h.readers[v], func(r int) bool { return r == w })
		}
		for _, v := range inputs {
			h.readers[v] = append(h.readers[v], w)
		}
	}
	h.gates[w], h.bitwise[w], h.inputs[w] = g, circuit.Bitwise(g), inputs
	h.version++
}

// apply returns what the gate of w gives when each wire v carries values[v].
func (h *hypothesis) apply(w int, values []int) int {
	if gate := h.bitwise[w]; gate != nil {
		var in uint64
		for i, v := range h.inputs[w] {
			in |= uint64(values[v]&1) << (i & 63)
		}
		return gate(in)
	}
	h.in = h.in[:0]
	for _, v := range h.inputs[w] {
		h.in = append(h.in, values[v])
	}
	return h.evalScratch(w)
}

// eval returns what the gate of w gives on one value for each of its inputs.
func (h *hypothesis) eval(w int, pattern []int) int {
	if gate := h.bitwise[w]; gate != nil {
		var in uint64
		for i, v := range pattern {
			in |= uint64(v) << (i & 63)
		}
		return gate(in)
	}
	h.in = append(h.in[:0], pattern...) // a caller's gate may overwrite its argument
	return h.evalScratch(w)
}

func (h *hypothesis) evalScratch(w int) int {
	v := h.gates[w].Eval(h.in)
	if uint(v) >= uint(h.alphabet) {
		session.Fail(fault.Invalid("the GateLearner of wire %d guessed a gate that gives %d, but the values are 0 to %d", w, v, h.alphabet-1))
	}
	return v
}

// predict returns the output under a row, and sets cone and value.
func (h *hypothesis) predict(row []int) int {
	h.round++
	h.cone = h.cone[:0]
	h.visit(row, h.output)
	return h.value[h.output]
}

func (h *hypothesis) visit(row []int, w int) {
	h.visited[w] = h.round
	if h.value[w] = row[w]; row[w] != free {
		return
	}
	for _, v := range h.inputs[w] {
		if h.visited[v] != h.round {
			h.visit(row, v)
		}
	}
	h.value[w] = h.apply(w, h.value)
	h.cone = append(h.cone, w)
}

// reached reports whether the last predict set the value of w.
func (h *hypothesis) reached(w int) bool { return h.visited[w] == h.round }

// connected returns the wires that the output reads, each after its inputs.
func (h *hypothesis) connected() []int {
	h.predict(slices.Repeat([]int{free}, len(h.gates)))
	return slices.Clone(h.cone)
}
