package compact

import (
	"cmp"
	"context"
	"slices"

	"github.com/querylearn/querylearn/internal/model/bdd"
	"github.com/querylearn/querylearn/internal/model/logic"
	"github.com/querylearn/querylearn/internal/model/minimize"
)

// Network returns a small network with an output for each reduced diagram. It does
// about twice the given work at most, beside copying the diagrams.
func Network(ctx context.Context, diagrams []*bdd.Diagram, work int64) (*logic.Cone, error) {
	// Inputs are numbered afresh, so that those not in use cost nothing.
	var vars []int
	for _, d := range diagrams {
		vars = append(vars, d.Order...)
	}
	slices.Sort(vars)
	vars = slices.Compact(vars)
	s := &synthesis{g: logic.New(ctx, len(vars)), workLeft: work}
	s.inputs = s.g.InputLits()
	outputs := make([]output, len(diagrams))
	queue := make([]*output, len(diagrams))
	for i, d := range diagrams {
		order := make([]int, len(d.Order))
		for level, v := range d.Order {
			order[level], _ = slices.BinarySearch(vars, v)
		}
		outputs[i].Diagram, queue[i] = &bdd.Diagram{Order: order, Nodes: d.Nodes, Root: d.Root}, &outputs[i]
	}
	slices.SortStableFunc(queue, func(a, b *output) int {
		return cmp.Or(cmp.Compare(len(a.Order), len(b.Order)), cmp.Compare(a.Size(), b.Size()))
	})
	for i, o := range queue {
		s.add(o, queue[:i])
	}
	lits := make([]logic.Lit, len(outputs))
	for i, o := range outputs {
		lits[i] = o.lit
	}
	if err := s.g.Err(); err != nil {
		return nil, err
	}
	c := s.g.Cone(lits...)
	if len(c.Gates) <= maxGates {
		c = improve(ctx, c, len(vars), work)
	}
	for k, i := range c.Inputs {
		c.Inputs[k] = vars[i]
	}
	return c, ctx.Err()
}

type output struct {
	*bdd.Diagram
	lit logic.Lit
}

// A synthesis is a network that is built one output at a time. Its graph also holds
// the attempts that were not taken.
type synthesis struct {
	g        *logic.Graph
	inputs   []logic.Lit
	used     []int // the gates of the outputs so far, operands first
	isUsed   []bool
	values   []uint64 // space for the libraries
	workLeft int64
}

// add builds an output in the way that adds fewest gates.
func (s *synthesis) add(o *output, earlier []*output) {
	o.lit = o.Lower(s.g, s.inputs)
	if s.workLeft < 0 || o.Size() > maxNodes || s.g.Context().Err() != nil {
		return
	}
	gates, cost := s.needs(o.lit)
	attempt := func(work int64, build func(b *bdd.Builder, f interval) logic.Lit) {
		b := bdd.NewBuilder(o.Order, int(min(maxScratch, max(work, 0)/stepWork/bdd.StepsPerNode)))
		on := b.Copy(o.Diagram)
		l := build(b, interval{on, b.Not(on)})
		s.workLeft -= stepWork * (b.Steps() + int64(len(s.used)))
		if nodes, ands := s.needs(l); !b.Full() && ands <= cost {
			o.lit, gates, cost = l, nodes, ands
		}
	}
	attempt(s.workLeft, func(b *bdd.Builder, f interval) logic.Lit {
		if c := minimize.Formula(b, f.on, f.off, maxCubes); c != nil {
			return s.g.Import(c, s.inputs)[0]
		}
		return o.lit
	})
	if len(o.Order) <= maxVars {
		attempt(s.workLeft, func(b *bdd.Builder, f interval) logic.Lit { return s.newLibrary(b, 2*cost).build(f).lit })
	}
	if len(o.Order) <= maxVars && cost > gatesPerVar*len(o.Order) {
		attempt(min(s.workLeft, casesWork), func(b *bdd.Builder, f interval) logic.Lit {
			l := s.newLibrary(b, cost/2)
			var selectors []signal
			for _, e := range earlier {
				if l.listed[e.lit.Node()] && 2*len(e.Order) >= len(o.Order) && len(selectors) < maxSelectors {
					selectors = append(selectors, l.signal(e.lit))
				}
			}
			if selectors == nil {
				return o.lit
			}
			return l.buildCases(f, selectors).lit
		})
	}
	s.used = append(s.used, gates...)
	for _, node := range gates {
		s.isUsed[node] = true
	}
}

// needs returns the gates that l needs and no output so far does, and their cost.
func (s *synthesis) needs(l logic.Lit) (nodes []int, ands int) {
	s.isUsed = append(s.isUsed, make([]bool, s.g.Nodes()-len(s.isUsed))...)
	seen := map[int]bool{}
	for stack := []int{l.Node()}; len(stack) > 0; {
		node := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if gate, ok := s.g.Gate(node); ok && !s.isUsed[node] && !seen[node] {
			seen[node], nodes, ands = true, append(nodes, node), ands+1
			if gate.IsXor() {
				ands += 2
			}
			stack = append(stack, gate.A.Node(), gate.B.Node())
		}
	}
	slices.Sort(nodes)
	return nodes, ands
}
