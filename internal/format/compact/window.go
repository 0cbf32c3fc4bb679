package compact

import (
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/compare/sat"
	"github.com/querylearn/querylearn/internal/model/logic"
)

// A window is a node and the first of those that depend on it, in increasing order.
// A change to the node is safe if it does not show at the exits.
type window struct {
	nodes []int
	exits []bool // has a reader outside the window
}

func (p *pass) window(node int) window {
	w := window{}
	waiting := []int{node} // in increasing order
	for len(waiting) > 0 && waiting[0] < p.old.Nodes() && len(w.nodes) < windowSize {
		w.nodes, waiting = append(w.nodes, waiting[0]), append(waiting[1:], p.readers[waiting[0]]...)
		slices.Sort(waiting)
		waiting = slices.Compact(waiting)
	}
	for _, n := range w.nodes {
		w.exits = append(w.exits, slices.Max(p.readers[n]) > w.nodes[len(w.nodes)-1])
	}
	return w
}

// care returns the patterns on which flipping the window's first node shows.
func (p *pass) care(w window) packed.Vector {
	care, changes := packed.NewVector(p.patterns.count), make([]packed.Vector, len(w.nodes))
	none := slices.Clone(care)
	for k, node := range w.nodes {
		changes[k] = slices.Repeat(packed.Vector{^uint64(0)}, len(care))
		if k > 0 {
			for _, operand := range p.operands(node) {
				change := none
				if at, inside := slices.BinarySearch(w.nodes, operand.Node()); inside {
					change = changes[at]
				}
				values, flip := p.values.of(operand.In(p.copies))
				for i, v := range values {
					changes[k][i] &= v ^ flip ^ change[i]
				}
			}
			values, flip := p.values.of(p.copies[node])
			for i, v := range values {
				changes[k][i] ^= v ^ flip
			}
		}
		for i := 0; w.exits[k] && i < len(care); i++ {
			care[i] |= changes[k][i]
		}
	}
	p.workLeft -= int64(len(w.nodes) * (100 + 5*len(care)))
	return care
}

// replace makes l the copy of the window's first node if the solver shows that to be
// safe. Otherwise it adds the counterexample to the patterns.
func (p *pass) replace(w window, l logic.Lit) bool {
	fill := func(first logic.Lit) (lits []logic.Lit) {
		p.copies[w.nodes[0]] = first
		for k, node := range w.nodes {
			if k > 0 {
				p.copies[node] = p.copy(node)
			}
			if w.exits[k] {
				lits = append(lits, p.copies[node])
			}
		}
		return lits
	}
	current := p.copies[w.nodes[0]]
	goal := p.g.Xor(current, l)
	if !p.values.same(current, l) { // otherwise plain equality is likely, and easier to prove
		after, before := fill(l), fill(current)
		for k := range after {
			after[k] = p.g.Xor(after[k], before[k])
		}
		goal = p.g.And(goal, p.g.OrAll(after...))
	}
	if p.solved%solverLife == 0 {
		p.solver = sat.NewSolver(p.g)
	}
	p.solved++
	x := packed.NewVector(p.inputs)
	x.Randomize(p.inputs, p.rng)
	found, decided := p.solver.Try(goal, x, proofLimit)
	p.workLeft -= int64(20_000 + 450*p.solver.Size() + 10*p.inputs)
	switch {
	case !decided:
		p.workLeft = 0
	case !found:
		fill(l)
	case p.patterns.count < maxPatterns:
		p.patterns.add(x)
	}
	return decided && !found
}
