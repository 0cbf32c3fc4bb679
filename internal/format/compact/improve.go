package compact

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/querylearn/querylearn/internal/compare/sat"
	"github.com/querylearn/querylearn/internal/model/logic"
)

// An improver holds what lasts from one pass of resubstitution to the next.
type improver struct {
	ctx      context.Context
	inputs   int
	rng      *rand.Rand
	patterns *patterns
	workLeft int64
}

// improve resubstitutes in a cone of a graph with so many inputs, until that stops helping.
func improve(ctx context.Context, c *logic.Cone, inputs int, work int64) *logic.Cone {
	im := &improver{ctx: ctx, inputs: inputs, rng: rand.New(rand.NewPCG(1, 2)), workLeft: work}
	im.patterns = newPatterns(inputs, im.rng)
	for stalls := 0; stalls < maxStalls && im.workLeft > 0 && ctx.Err() == nil; stalls++ {
		old := im.shuffle(c)
		c = im.pass(old)
		if float64(len(c.Gates)) < (1-stallShare)*float64(len(old.Gates)) {
			stalls = -1
		}
	}
	return im.findXors(c)
}

// findXors returns c with an XOR in place of each AND that is one.
func (im *improver) findXors(c *logic.Cone) *logic.Cone {
	g, copies := im.start(c)
	for _, gate := range c.Gates {
		a, b := gate.A.In(copies), gate.B.In(copies)
		x, xIsGate := g.Gate(a.Node())
		y, yIsGate := g.Gate(b.Node())
		if xIsGate && yIsGate && a.Negated() && b.Negated() && !x.IsXor() && x.A == y.A.Not() && x.B == y.B.Not() {
			copies = append(copies, g.Xor(x.A, x.B))
		} else {
			copies = append(copies, g.Join(gate, a, b))
		}
	}
	return finish(g, c, copies)
}

// start returns a graph to copy c into, and the copies of the nodes before its gates.
// The graph has no context, so that its literals are never meaningless.
func (im *improver) start(c *logic.Cone) (g *logic.Graph, copies []logic.Lit) {
	g, copies = logic.New(context.Background(), im.inputs), make([]logic.Lit, 1, c.Nodes())
	for _, i := range c.Inputs {
		copies = append(copies, g.Input(i))
	}
	return g, copies
}

func finish(g *logic.Graph, c *logic.Cone, copies []logic.Lit) *logic.Cone {
	outputs := make([]logic.Lit, len(c.Outputs))
	for i, l := range c.Outputs {
		outputs[i] = l.In(copies)
	}
	return g.Cone(outputs...)
}

// shuffle returns c as ANDs alone, in a random depth-first order. A gate can only be
// rebuilt from those before it, so each order gives new chances.
func (im *improver) shuffle(c *logic.Cone) *logic.Cone {
	g, copies := im.start(c)
	copies, done := copies[:c.Nodes()], make([]bool, c.Nodes())
	var visit func(l logic.Lit) logic.Lit
	visit = func(l logic.Lit) logic.Lit {
		if node := l.Node(); node >= c.FirstGate() && !done[node] {
			gate := c.Gates[node-c.FirstGate()]
			if im.rng.IntN(2) == 0 {
				visit(gate.B)
			}
			x, y := visit(gate.A), visit(gate.B)
			copies[node], done[node] = g.And(x, y), true
			if gate.IsXor() {
				copies[node] = g.And(copies[node].Not(), g.Or(x, y))
			}
		}
		return l.In(copies)
	}
	for _, i := range im.rng.Perm(len(c.Outputs)) {
		visit(c.Outputs[i])
	}
	return finish(g, c, copies)
}

// A pass copies a cone of ANDs gate by gate, each as the cheapest conjunction of
// earlier signals that leaves the outputs as they are.
type pass struct {
	*improver
	old     *logic.Cone
	readers [][]int // by old node; an output counts as the reader old.Nodes()
	g       *logic.Graph
	values  *simulation
	copies  []logic.Lit  // by old node; a gate not yet reached has a stand-in of the same function
	holds   []int32      // by new node: its readers in use, and the old ones still to come
	signals []logic.Lit  // the inputs, and the new gates that have been in use
	listed  map[int]bool // the nodes of those gates
	solver  *sat.Solver
	solved  int // by this solver
}

func (im *improver) pass(old *logic.Cone) *logic.Cone {
	p := &pass{improver: im, old: old, readers: make([][]int, old.Nodes()), listed: map[int]bool{}}
	p.g, p.copies = im.start(old)
	p.values = &simulation{patterns: im.patterns, g: p.g}
	p.signals = slices.Clone(p.copies[1:])
	for node := old.FirstGate(); node < old.Nodes(); node++ {
		p.copies = append(p.copies, p.copy(node))
		for _, operand := range p.operands(node) {
			p.readers[operand.Node()] = append(p.readers[operand.Node()], node)
		}
	}
	for _, l := range old.Outputs {
		p.readers[l.Node()] = append(p.readers[l.Node()], old.Nodes())
	}
	for node := old.FirstGate(); node < old.Nodes(); node++ {
		p.copies[node] = p.copy(node)
		p.hold(p.copies[node], 1)
		for _, operand := range p.operands(node) {
			p.hold(operand.In(p.copies), -1)
		}
		freed := p.hold(p.copies[node], -1)
		if freed > 0 && p.workLeft > 0 && p.ctx.Err() == nil {
			p.resubstitute(node, freed)
		}
		p.hold(p.copies[node], int32(len(p.readers[node])))
		p.list(p.copies[node])
	}
	return finish(p.g, old, p.copies)
}

func (p *pass) operands(node int) [2]logic.Lit {
	gate := p.old.Gates[node-p.old.FirstGate()]
	return [2]logic.Lit{gate.A, gate.B}
}

func (p *pass) copy(node int) logic.Lit {
	operands := p.operands(node)
	return p.g.And(operands[0].In(p.copies), operands[1].In(p.copies))
}

// list makes l and the gates below it available as divisors.
func (p *pass) list(l logic.Lit) {
	if gate, ok := p.g.Gate(l.Node()); ok && !p.listed[l.Node()] {
		p.listed[l.Node()] = true
		p.list(gate.A)
		p.list(gate.B)
		p.signals = append(p.signals, l&^1)
	}
}

// hold changes the number of readers of l, and returns how many gates that brings
// into use or out of it.
func (p *pass) hold(l logic.Lit, change int32) int {
	gate, ok := p.g.Gate(l.Node())
	if !ok {
		return 0
	}
	p.workLeft -= 10
	p.holds = append(p.holds, make([]int32, p.g.Nodes()-len(p.holds))...)
	before := p.holds[l.Node()]
	p.holds[l.Node()] += change
	if before != 0 && before+change != 0 {
		return 0
	}
	change = max(-1, min(change, 1))
	return 1 + p.hold(gate.A, change) + p.hold(gate.B, change)
}

// cost returns how many gates using l would add.
func (p *pass) cost(l logic.Lit) int {
	p.hold(l, 1)
	return p.hold(l, -1)
}

// resubstitute looks for a copy of a node that takes no more than the gates freed.
// Half the time a copy of the same cost will do, since it opens up later savings.
func (p *pass) resubstitute(node, freed int) {
	w := p.window(node)
	if p.rng.IntN(2) == 0 {
		freed--
	}
	for range proposals {
		candidate, ok := p.propose(p.copies[node], p.care(w), freed)
		if !ok || p.replace(w, candidate) || p.workLeft <= 0 {
			return
		}
	}
}
