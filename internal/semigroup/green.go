package semigroup

import (
	"context"

	"github.com/querylearn/querylearn/internal/fault"
)

// Limits on a monoid whose structure is worked out element by element.
const (
	MaxAnalyzed = 1 << 22
	maxEdges    = 1 << 25 // elements times generators
)

// A cayley graph has an edge from each element for each generator.
type cayley struct {
	degree  int
	targets []int32
}

func (c cayley) from(a int) []int32 { return c.targets[a*c.degree : (a+1)*c.degree] }

// A partition numbers its classes from 0.
type partition struct {
	of    []int32
	count int
}

// green holds Green's relations: two elements share an R-class if each is a
// right multiple of the other, an L-class likewise on the left, and a J-class
// if each is a factor of the other. An H-class is an R-class cut by an L-class.
type green struct {
	m           *Monoid
	right, left cayley
	r, l, j     partition // a J-class has a higher number than those below it
	idempotents []int
}

func newGreen(ctx context.Context, m *Monoid) (*green, error) {
	gens := m.Generators()
	if m.order > MaxAnalyzed || m.order > maxEdges/max(len(gens), 1) {
		return nil, fault.Limit("%v has %d elements and %d generators; analysis allows %d elements, and %d for the product of the two",
			m, m.order, len(gens), MaxAnalyzed, maxEdges)
	}
	g := &green{m: m}
	g.right = cayley{len(gens), make([]int32, m.order*len(gens))}
	g.left = cayley{len(gens), make([]int32, m.order*len(gens))}
	for a := range m.order {
		if a%64 == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		right, left := g.right.from(a), g.left.from(a)
		for k, x := range gens {
			right[k], left[k] = int32(m.mul(a, x)), int32(m.mul(x, a))
		}
		if m.mul(a, a) == a {
			g.idempotents = append(g.idempotents, a)
		}
	}
	g.r = components(ctx, m, g.right)
	g.l = components(ctx, m, g.left)
	g.j = components(ctx, m, g.right, g.left)
	return g, ctx.Err()
}

// components finds the strongly connected components of the union of some
// graphs by Tarjan's method. It stops early if ctx ends.
func components(ctx context.Context, m *Monoid, graphs ...cayley) partition {
	const open = -1
	type frame struct{ node, number, edge int32 }
	p := partition{of: make([]int32, m.order)}
	low := make([]int32, m.order) // zero until visited
	var path []frame
	var pending []int32
	visited, degree := int32(0), int32(graphs[0].degree)
	visit := func(a int32) {
		visited++
		low[a], p.of[a] = visited, open
		path, pending = append(grow(path, 1), frame{a, visited, 0}), append(grow(pending, 1), a)
	}
	visit(int32(m.identity)) // every element is reached from here
	for turn := 0; len(path) > 0; turn++ {
		if turn%(1<<14) == 0 && ctx.Err() != nil {
			break
		}
		top := &path[len(path)-1]
		a := top.node
		if int(top.edge) < len(graphs)*int(degree) {
			b := graphs[top.edge/degree].from(int(a))[top.edge%degree]
			if low[b] == 0 {
				visit(b) // the edge is taken again on the way back
				continue
			}
			if top.edge++; p.of[b] == open {
				low[a] = min(low[a], low[b])
			}
			continue
		}
		if low[a] == top.number {
			for p.of[a] == open {
				p.of[pending[len(pending)-1]] = int32(p.count)
				pending = pending[:len(pending)-1]
			}
			p.count++
		}
		path = path[:len(path)-1]
	}
	return p
}

// members lists each class in increasing order.
func (p partition) members() [][]int {
	sizes := make([]int, p.count)
	for _, c := range p.of {
		sizes[c]++
	}
	lists, space := make([][]int, p.count), make([]int, len(p.of))
	for c, size := range sizes {
		lists[c], space = space[:0:size], space[size:]
	}
	for a, c := range p.of {
		lists[c] = append(lists[c], a)
	}
	return lists
}

// A regularClass is a J-class that holds an idempotent. Its R-classes are all
// alike, and so are its maximal subgroups, so one of each stands for the rest.
type regularClass struct {
	idempotent int
	row        []int // the R-class of the idempotent
	subgroup   []int // its H-class
}

func (g *green) regularClasses() (classes []regularClass) {
	rows := g.r.members()
	seen := make([]bool, g.j.count)
	for _, e := range g.idempotents {
		if seen[g.j.of[e]] {
			continue
		}
		seen[g.j.of[e]] = true
		c := regularClass{idempotent: e, row: rows[g.r.of[e]]}
		for _, a := range c.row {
			if g.l.of[a] == g.l.of[e] {
				c.subgroup = append(c.subgroup, a)
			}
		}
		classes = append(classes, c)
	}
	return classes
}

// A forest is a union-find structure.
type forest []int32

func newForest(n int) forest {
	f := make(forest, n)
	for i := range f {
		f[i] = int32(i)
	}
	return f
}

func (f forest) find(a int32) int32 {
	for f[a] != a {
		f[a] = f[f[a]]
		a = f[a]
	}
	return a
}

func (f forest) union(a, b int32) (merged bool) {
	a, b = f.find(a), f.find(b)
	f[max(a, b)] = min(a, b)
	return a != b
}
