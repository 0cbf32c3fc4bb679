package bdd

// This file counts and lists the nodes and the solutions of functions.

import (
	"context"
	"iter"
	"math/big"
	"math/rand/v2"
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/logic"
)

// Density returns the share of all assignments that satisfy r.
func (b *Builder) Density(r Ref) float64 {
	b.densities = densities(b.densities, b.nodes)
	return b.densities[r]
}

// Sample is [Diagram.Sample] for a function of the builder.
func (b *Builder) Sample(r Ref, vars int, rng *rand.Rand) packed.Vector {
	b.densities = densities(b.densities, b.nodes)
	return (&Diagram{b.order, b.nodes, r}).sample(b.densities, vars, rng)
}

// Holds evaluates r, given the value of each level.
func (b *Builder) Holds(r Ref, value func(level int32) bool) bool {
	for !r.IsLeaf() {
		node := &b.nodes[r]
		r = node.Child[Leaf(value(node.Level))]
	}
	return r == True
}

// Reach returns the nodes of some functions, other than the leaves.
func (b *Builder) Reach(roots ...Ref) []Ref {
	b.visited = append(b.visited, make([]bool, len(b.nodes)-len(b.visited))...)
	var reached []Ref
	visit := func(r Ref) {
		if !r.IsLeaf() && !b.visited[r] {
			b.visited[r], reached = true, append(reached, r)
		}
	}
	for _, r := range roots {
		visit(r)
	}
	for i := 0; i < len(reached); i++ {
		visit(b.nodes[reached[i]].Child[0])
		visit(b.nodes[reached[i]].Child[1])
	}
	for _, r := range reached {
		b.visited[r] = false
	}
	b.Spend(len(reached) / 4) // a visit is about that much cheaper than a step
	return reached
}

// Count returns the number of assignments to vars variables that satisfy a reduced
// diagram.
func (d *Diagram) Count(vars int) *big.Int {
	level := func(r Ref) int { return min(int(d.Nodes[r].Level), len(d.Order)) }
	lastUse := make([]int, len(d.Nodes))
	for r, node := range d.Nodes {
		lastUse[node.Child[0]], lastUse[node.Child[1]] = r, r
	}
	counts := make([]*big.Int, len(d.Nodes)) // over the levels from the node's own down
	counts[False], counts[True] = big.NewInt(0), big.NewInt(1)
	for r := 2; r < len(d.Nodes); r++ {
		counts[r] = new(big.Int)
		for _, child := range d.Nodes[r].Child {
			counts[r].Add(counts[r], new(big.Int).Lsh(counts[child], uint(level(child)-level(Ref(r))-1)))
			if lastUse[child] == r {
				counts[child] = nil // or a deep diagram would take quadratic space
			}
		}
	}
	return new(big.Int).Lsh(counts[d.Root], uint(vars-len(d.Order)+level(d.Root)))
}

// Paths yields disjoint cubes whose union is a reduced diagram's function.
func (d *Diagram) Paths() iter.Seq[logic.Cube] {
	return func(yield func(logic.Cube) bool) {
		var walk func(r Ref, path logic.Cube) bool
		walk = func(r Ref, path logic.Cube) bool {
			if r.IsLeaf() {
				return r == False || yield(slices.Sorted(slices.Values(path)))
			}
			node := d.Nodes[r]
			l := logic.Input(d.Order[node.Level])
			return walk(node.Child[0], append(path, l.Not())) && walk(node.Child[1], append(path, l))
		}
		walk(d.Root, make(logic.Cube, 0, len(d.Order)))
	}
}

// FromCone returns the reduced diagram of a cone's first output, or nil if ctx ends
// or building it takes more than limit nodes in every order tried. Those are the
// given orders, which must hold all the cone's inputs, and two of its own.
func FromCone(ctx context.Context, c *logic.Cone, limit int, orders ...[]int) *Diagram {
	descending := slices.Clone(c.Inputs)
	slices.Reverse(descending)
	orders = append(orders, c.DepthFirstInputs(), descending)
	// Small limits come first, so that a bad order costs little beside a good one.
	for _, nodes := range []int{limit >> 8, limit >> 4, limit} {
		for _, order := range orders {
			b := NewBuilder(order, nodes)
			if root := b.Import(ctx, c); !b.full {
				return b.Diagram(root)
			}
		}
	}
	return nil
}
