package monoid

import (
	"context"
	"slices"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/base/grow"
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/base/parallel"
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

// green holds Green's relations: two elements share an R-class if each is a
// right multiple of the other, an L-class likewise on the left, and a J-class
// if each is a factor of the other. An H-class is an R-class cut by an L-class.
type green struct {
	m           *Monoid
	right, left cayley
	r, l, j     partition // the J-classes come after those below them
	idempotents []int
}

func (m *Monoid) checkAnalyzable() error {
	if gens := len(m.Generators()); m.order > MaxAnalyzed || m.order > maxEdges/max(gens, 1) {
		return fault.Limit("%v has %d elements and %d generators; analysis allows %d elements, and %d for the product of the two",
			m, m.order, gens, MaxAnalyzed, maxEdges)
	}
	return nil
}

func newGreen(ctx context.Context, m *Monoid) (*green, error) {
	if err := m.checkAnalyzable(); err != nil {
		return nil, err
	}
	g := &green{m: m}
	g.multiplyRight(ctx)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	g.deriveLeft(ctx)
	classes := [...]*partition{&g.j, &g.r, &g.l}
	graphs := [...][]cayley{{g.right, g.left}, {g.right}, {g.left}}
	parallel.For(len(classes), func(i int) { *classes[i] = components(ctx, m, graphs[i]...) })
	return g, ctx.Err()
}

// productsPerTask is about a millisecond's work for a processor.
const productsPerTask = 1 << 12

// multiplyRight finds the right Cayley graph and the idempotents.
func (g *green) multiplyRight(ctx context.Context) {
	m, gens := g.m, g.m.Generators()
	g.right = cayley{len(gens), make([]int32, m.order*len(gens))}
	size := 1 + productsPerTask/(len(gens)+1)
	idempotents := make([][]int, (m.order+size-1)/size)
	parallel.For(len(idempotents), func(task int) {
		if ctx.Err() != nil {
			return
		}
		for a := task * size; a < min((task+1)*size, m.order); a++ {
			right := g.right.from(a)
			for k, x := range gens {
				right[k] = int32(m.mul(a, x))
			}
			if m.mul(a, a) == a {
				idempotents[task] = append(idempotents[task], a)
			}
		}
	})
	g.idempotents = slices.Concat(idempotents...)
}

// deriveLeft reads the left Cayley graph off the right one, since x(ay) is (xa)y.
func (g *green) deriveLeft(ctx context.Context) {
	m := g.m
	g.left = cayley{g.right.degree, make([]int32, len(g.right.targets))}
	copy(g.left.from(m.identity), g.right.from(m.identity))
	reached, seen := append(make([]int32, 0, m.order), int32(m.identity)), packed.NewVector(m.order)
	seen.Flip(m.identity)
	for i := 0; i < len(reached) && (i%256 != 0 || ctx.Err() == nil); i++ {
		a := int(reached[i])
		for y, ay := range g.right.from(a) {
			if seen.At(int(ay)) {
				continue
			}
			seen.Flip(int(ay))
			reached = append(reached, ay)
			left := g.left.from(int(ay))
			for x, xa := range g.left.from(a) {
				left[x] = g.right.from(int(xa))[y]
			}
		}
	}
}

// components finds the strongly connected components of the union of some
// graphs by Tarjan's method. Each has a higher number than those that it reaches.
// It stops early if ctx ends.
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
		path, pending = grow.Append(path, frame{a, visited, 0}), grow.Append(pending, a)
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
			top.edge++
			if p.of[b] == open {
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
