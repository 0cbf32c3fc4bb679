package diagnose

import (
	"slices"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/learn/inject"
	"github.com/querylearn/querylearn/internal/model/circuit"
	"github.com/querylearn/querylearn/internal/session"
)

// A hypothesis is a circuit whose gates are replaced one at a time.
type hypothesis struct {
	levels          circuit.Levels
	output          int
	gates           []gate
	inputs, readers [][]int
	version         int // counts changes

	// The results of predict.
	cone  []int // the free wires that the output reads through free ones, inputs first
	value []int // of the cone's wires and their inputs

	visited []int // equals round for the wires that predict has reached
	round   int
	in      []int
}

func newHypothesis(c *inject.Config) *hypothesis {
	n := c.Wires
	return &hypothesis{
		levels: c.Levels, output: c.Output, gates: slices.Repeat([]gate{circuit.Constant(0)}, n),
		inputs: make([][]int, n), readers: make([][]int, n), value: make([]int, n), visited: make([]int, n),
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
	h.gates[w], h.inputs[w] = g, inputs
	h.version++
}

// apply returns what the gate of w gives when each wire v carries values[v].
func (h *hypothesis) apply(w int, values []int) int {
	h.in = h.in[:0]
	for _, v := range h.inputs[w] {
		h.in = append(h.in, values[v])
	}
	return h.checked(w, h.gates[w].Eval(h.in))
}

// eval returns what the gate of w gives on one value for each of its inputs.
func (h *hypothesis) eval(w int, pattern []int) int {
	h.in = append(h.in[:0], pattern...) // a caller's gate may overwrite its argument
	return h.checked(w, h.gates[w].Eval(h.in))
}

// checked vets a value for w, which may come from a caller's gate.
func (h *hypothesis) checked(w, v int) int {
	if uint(v) >= uint(h.levels[w]) {
		session.Fail(fault.Invalid("the GateLearner of wire %d guessed a gate that gives %d, but the values are 0 to %d", w, v, h.levels[w]-1))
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
	h.visited[w], h.value[w] = h.round, row[w]
	if row[w] != free {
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
	h.predict(packed.NewRow[int](len(h.gates)))
	return slices.Clone(h.cone)
}

// distances stores how many edges, in either direction, separate each wire from w. Far
// wires share a number, and those that nothing reads have another.
func (h *hypothesis) distances(w int, distance []uint8) {
	const far, unread = inject.MaxGroups - 2, inject.MaxGroups - 1
	for v, readers := range h.readers {
		distance[v] = far
		if len(readers) == 0 {
			distance[v] = unread
		}
	}
	distance[w] = 0
	for queue := []int{w}; len(queue) > 0 && distance[queue[0]] < far-1; queue = queue[1:] {
		for _, v := range slices.Concat(h.inputs[queue[0]], h.readers[queue[0]]) {
			if distance[v] >= far {
				distance[v] = distance[queue[0]] + 1
				queue = append(queue, v)
			}
		}
	}
}
