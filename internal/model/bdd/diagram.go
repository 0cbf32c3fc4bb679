// Package bdd holds ordered binary decision diagrams, which are the automata
// for Boolean functions whose transitions are deterministic.
package bdd

import (
	"math"
	"math/rand/v2"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/logic"
)

// A Ref is the number of a node.
type Ref int32

// The first two nodes of every diagram are its leaves.
const (
	False Ref = 0
	True  Ref = 1
)

// Leaf returns the leaf of the given value.
func Leaf(value bool) Ref {
	if value {
		return True
	}
	return False
}

// IsLeaf reports whether r is [False] or [True].
func (r Ref) IsLeaf() bool { return r <= True }

// Bottom is the level of the leaves.
const Bottom = math.MaxInt32

// A Node tests the variable of its level. Its children lie at greater levels.
type Node struct {
	Level int32
	Child [2]Ref
}

// Leaves returns the nodes that every diagram starts with.
func Leaves() []Node {
	return []Node{{Bottom, [2]Ref{False, False}}, {Bottom, [2]Ref{True, True}}}
}

// A Diagram is an immutable Boolean function. A reduced diagram also has no
// unused, repeated or idle nodes and no empty levels, and lists children before
// their parents.
type Diagram struct {
	Order []int // the variable of each level
	Nodes []Node
	Root  Ref
}

// Constant returns a reduced diagram of the given value.
func Constant(value bool) *Diagram { return &Diagram{Nodes: Leaves(), Root: Leaf(value)} }

// Size returns the number of nodes that are not leaves.
func (d *Diagram) Size() int { return len(d.Nodes) - 2 }

// Eval returns the value on x.
func (d *Diagram) Eval(x packed.Bits) bool {
	r := d.Root
	for !r.IsLeaf() {
		node, bit := &d.Nodes[r], 0
		if x.At(d.Order[node.Level]) {
			bit = 1
		}
		r = node.Child[bit]
	}
	return r == True
}

// Reduce returns the reduced diagram of the same function.
func (d *Diagram) Reduce() *Diagram {
	b := NewBuilder(d.Order, len(d.Nodes))
	return b.Diagram(b.Copy(d))
}

// Lower adds a reduced diagram to g, where inputs[i] is variable i.
func (d *Diagram) Lower(g *logic.Graph, inputs []logic.Lit) logic.Lit {
	lits := append(make([]logic.Lit, 0, len(d.Nodes)), logic.False, logic.True)
	for _, node := range d.Nodes[2:] {
		if g.Err() != nil {
			return logic.False
		}
		lits = append(lits, g.Mux(inputs[d.Order[node.Level]], lits[node.Child[0]], lits[node.Child[1]]))
	}
	return lits[d.Root]
}

// Sample draws uniformly from the assignments to vars variables that satisfy a
// reduced diagram. There must be one.
func (d *Diagram) Sample(vars int, rng *rand.Rand) packed.Vector {
	return d.sample(densities(nil, d.Nodes), vars, rng)
}

// densities extends a list of the share of assignments that satisfy each node.
func densities(known []float64, nodes []Node) []float64 {
	if known == nil {
		known = append(make([]float64, 0, len(nodes)), 0, 1)
	}
	for _, node := range nodes[len(known):] {
		// The floor keeps a very long conjunction from rounding to false.
		known = append(known, max((known[node.Child[0]]+known[node.Child[1]])/2, 1e-300))
	}
	return known
}

func (d *Diagram) sample(density []float64, vars int, rng *rand.Rand) packed.Vector {
	x := packed.NewVector(vars)
	x.Randomize(vars, rng)
	for r := d.Root; !r.IsLeaf(); {
		node := d.Nodes[r]
		zero, one := density[node.Child[0]], density[node.Child[1]]
		bit := rng.Float64() < one/(zero+one)
		x.Set(d.Order[node.Level], bit)
		r = node.Child[x.Bit(d.Order[node.Level])]
	}
	return x
}
