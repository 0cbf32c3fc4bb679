package equiv

import (
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/compare/sat"
	"github.com/querylearn/querylearn/internal/model/circuit"
	"github.com/querylearn/querylearn/internal/model/logic"
)

// A number is a value in binary, the most significant bit first.
type number = []logic.Lit

// solve looks for a witness with the SAT solver. If pinned is not nil it gives
// the values of the inputs, which are those of both gates.
//
// One shortest path to the output nearly always does, and makes a tiny problem. If
// it does not, the difference usually dies out near the wire, so ever more of its
// descendants are brought in until it cannot get past them.
func (c *comparison) solve(wire int, inputs, pinned []int) ([]int, error) {
	var path []int
	for w := c.toward[wire]; w >= 0; w = c.toward[w] {
		path = append(path, w)
	}
	output := []int{c.target.Output()}
	if row, err := c.solveThrough(route{wires: path, exits: output}, wire, inputs, pinned); row != nil || err != nil {
		return row, err
	}

	var descendants []int
	level := make([]int, c.target.Wires()) // one more than the longest path from the wire
	level[wire] = 1
	for _, w := range c.target.Cone() {
		for _, input := range c.target.Inputs(w) {
			if level[input] > 0 {
				level[w] = max(level[w], level[input]+1)
			}
		}
		if level[w] > 1 {
			descendants = append(descendants, w)
		}
	}
	slices.SortStableFunc(descendants, func(a, b int) int { return level[a] - level[b] })
	for size := 4; size < len(descendants); size *= 4 {
		var exits []int
		for _, w := range descendants[size:] {
			for _, input := range c.target.Inputs(w) {
				if level[input] > 0 && level[input] <= level[descendants[size]] {
					exits = append(exits, input)
				}
			}
		}
		if row, err := c.solveThrough(route{descendants[:size], exits, true}, wire, inputs, pinned); row == nil {
			return nil, err
		}
	}
	return c.solveThrough(route{descendants, output, true}, wire, inputs, pinned)
}

// An encoding is the miter for one wire. The graph has width+1 inputs for each
// wire that it mentions: the value that is injected, and whether it is.
type encoding struct {
	*comparison
	graph  *logic.Graph
	width  int
	slot   map[int]int
	copies [2]map[int]number // each wire's value under the target's gate, and under the other
}

// A route is the part of the target that may carry a difference.
type route struct {
	wires   []int // in order
	exits   []int // the difference must reach one of these
	fixable bool  // the solver chooses which of the wires are free
}

// solveThrough looks for an experiment that carries the difference between the gates
// of a wire along a route.
func (c *comparison) solveThrough(r route, wire int, inputs, pinned []int) ([]int, error) {
	m := &encoding{comparison: c, width: circuit.Width(c.values), slot: map[int]int{}, copies: [2]map[int]number{{}, {}}}
	mentioned := slices.Concat(inputs, r.wires)
	for _, w := range r.wires {
		mentioned = append(mentioned, c.target.Inputs(w)...)
	}
	for _, w := range mentioned {
		if _, ok := m.slot[w]; !ok {
			m.slot[w] = len(m.slot)
		}
	}
	m.graph = logic.New(c.ctx, len(m.slot)*(m.width+1))
	for _, w := range mentioned {
		m.copies[0][w] = m.injected(w)
		m.copies[1][w] = m.copies[0][w]
	}

	for side, n := range []*view{c.target, c.h} {
		if pinned != nil {
			m.copies[side][wire] = m.constant(apply(n, wire, pinned))
			for _, w := range inputs {
				m.copies[side][w] = m.constant(pinned[w])
			}
			continue
		}
		lowered, err := m.lower(n, wire, side)
		if err != nil {
			return nil, err
		}
		m.copies[side][wire] = lowered
	}
	gatesDiffer := m.unequal(wire)
	if _, found, err := sat.Satisfy(c.ctx, m.graph, gatesDiffer); !found {
		return nil, err
	}
	// Spelling out that a difference comes from a differing input lets the solver
	// see where it dies, instead of proving the rest of the two copies equal.
	reaches := map[int]logic.Lit{wire: gatesDiffer}
	for _, w := range r.wires {
		if _, isInput := slices.BinarySearch(inputs, w); isInput {
			continue
		}
		for side := range m.copies {
			computed, err := m.lower(c.target, w, side)
			if err != nil {
				return nil, err
			}
			for i, injected := range m.copies[side][w] {
				if r.fixable {
					computed[i] = m.graph.Mux(m.isFixed(w), computed[i], injected)
				}
			}
			m.copies[side][w] = computed
		}
		for _, input := range c.target.Inputs(w) {
			reaches[w] = m.graph.Or(reaches[w], reaches[input])
		}
		reaches[w] = m.graph.And(reaches[w], m.unequal(w))
	}
	escapes := logic.False
	for _, w := range r.exits {
		escapes = m.graph.Or(escapes, reaches[w])
	}
	solution, found, err := sat.Satisfy(c.ctx, m.graph, escapes)
	if !found {
		return nil, err
	}
	return m.decode(solution, r, wire, inputs, pinned), nil
}

func (m *encoding) isFixed(wire int) logic.Lit {
	return m.graph.Input(m.slot[wire]*(m.width+1) + m.width)
}

// injected returns the value injected into a wire. A number beyond its levels
// stands for zero.
func (m *encoding) injected(wire int) number {
	n := make(number, m.width)
	within := logic.True
	for i, top := range slices.Backward(m.constant(m.target.Level(wire) - 1)) {
		n[i] = m.graph.Input(m.slot[wire]*(m.width+1) + i)
		if top == logic.True {
			within = m.graph.Or(n[i].Not(), within)
		} else {
			within = m.graph.And(n[i].Not(), within)
		}
	}
	for i := range n {
		n[i] = m.graph.And(n[i], within)
	}
	return n
}

func (m *encoding) constant(v int) number {
	n := make(number, m.width)
	for i := range n {
		n[i] = logic.Const(v>>(m.width-1-i)&1 != 0)
	}
	return n
}

func (m *encoding) unequal(wire int) logic.Lit {
	differs := logic.False
	for i, l := range m.copies[0][wire] {
		differs = m.graph.Or(differs, m.graph.Xor(l, m.copies[1][wire][i]))
	}
	return differs
}

// lower adds the gate that n has for a wire to one side of the miter.
func (m *encoding) lower(n *view, wire, side int) (number, error) {
	var in []logic.Lit
	for _, input := range n.Inputs(wire) {
		in = append(in, m.copies[side][input]...)
	}
	var t *circuit.Table
	var err error
	switch gate := n.Gate(wire); {
	case m.values == 2 && circuit.Symbolic(gate):
		out, err := circuit.Lower(m.graph, gate, in)
		return number{out}, err
	case n == m.target:
		t, err = m.targetTable(wire)
	default:
		t, err = tabulate(n, wire)
	}
	if err != nil {
		return nil, err
	}
	return t.Lower(m.graph, in, m.width), m.graph.Err()
}

// decode returns the experiment of a solution, fixing only the wires that are read.
func (m *encoding) decode(solution packed.Vector, r route, wire int, inputs, pinned []int) []int {
	row := packed.NewRow[int](m.target.Wires())
	fix := func(w int) {
		v := 0
		for i := range m.width {
			v = v<<1 | solution.Bit(m.slot[w]*(m.width+1)+i)
		}
		if v >= m.target.Level(w) {
			v = 0
		}
		row[w] = v
	}
	free := map[int]bool{}
	for _, w := range r.wires {
		free[w] = !r.fixable || !solution.At(m.slot[w]*(m.width+1)+m.width)
	}
	for _, w := range inputs {
		free[w] = false
		if pinned != nil {
			row[w] = pinned[w]
		} else {
			fix(w)
		}
	}
	read := map[int]bool{m.target.Output(): true}
	for _, w := range slices.Backward(r.wires) {
		if !read[w] || !free[w] {
			continue
		}
		for _, input := range m.target.Inputs(w) {
			read[input] = true
			if input != wire && !free[input] && row[input] == packed.Free {
				fix(input)
			}
		}
	}
	return row
}
