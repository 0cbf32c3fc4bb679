package monoid

// This file decides DA ⋆ G and DA ⋆ Gp. A monoid is in one just if a group of
// that kind, reading the same letters, can tell the idempotents of each regular
// R-class from its other elements.

import (
	"context"
	"fmt"

	"github.com/querylearn/querylearn/internal/algebra/gf"
	"github.com/querylearn/querylearn/internal/base/fault"
)

// blocks describes the graph that joins an R-class to an L-class where they
// meet in an idempotent. A block is a connected component.
type blocks struct {
	complete bool    // each block has all its edges; otherwise U divides the monoid
	closed   bool    // moreover the idempotents of each block multiply to idempotents
	width    []int32 // for each L-class, the number of L-classes in its block
}

func (g *green) idempotentBlocks() blocks {
	rows := int32(g.r.count)
	linked := newForest(g.r.count + g.l.count)
	for _, e := range g.idempotents {
		linked.union(g.r.of[e], rows+g.l.of[e])
	}
	heights, widths := make([]int32, len(linked)), make([]int32, len(linked))
	for class := range int32(len(linked)) {
		if class < rows {
			heights[linked.find(class)]++
		} else {
			widths[linked.find(class)]++
		}
	}
	b := blocks{width: make([]int32, g.l.count)}
	for l := range b.width {
		b.width[l] = widths[linked.find(rows+int32(l))]
	}
	var cells int64
	for root := range linked {
		cells += int64(heights[root]) * int64(widths[root])
	}
	b.complete = cells == int64(len(g.idempotents))
	if !b.complete {
		return b
	}

	// A full block is closed if each idempotent is the product of the two that
	// share its row and its column with a fixed corner.
	corner := map[int32]int{}
	rowEnd, columnEnd := make([]int, g.r.count), make([]int, g.l.count)
	for _, e := range g.idempotents {
		corner[linked.find(g.r.of[e])] = e
	}
	for _, e := range g.idempotents {
		c := corner[linked.find(g.r.of[e])]
		if g.l.of[e] == g.l.of[c] {
			rowEnd[g.r.of[e]] = e
		}
		if g.r.of[e] == g.r.of[c] {
			columnEnd[g.l.of[e]] = e
		}
	}
	for _, e := range g.idempotents {
		if g.m.mul(rowEnd[g.r.of[e]], columnEnd[g.l.of[e]]) != e {
			return b
		}
	}
	b.closed = true
	return b
}

// No subgroup singles out a prime for an aperiodic monoid, so these are tried.
var smallPrimes = []int{2, 3, 5, 7, 11, 13}

// leastSeparatingPrime decides DA ⋆ Gp for a monoid in DA ⋆ G.
func (g *green) leastSeparatingPrime(ctx context.Context, classes []regularClass, b blocks, orders Primes) (int, error) {
	candidates := []int{int(orders)}
	switch orders {
	case None:
		return 0, nil
	case Every:
		candidates = smallPrimes
	}
next:
	for _, p := range candidates {
		for _, c := range classes {
			if ok, err := g.separates(ctx, c, b, gf.Prime(p)); err != nil {
				return 0, err
			} else if !ok {
				continue next
			}
		}
		return p, nil
	}
	return 0, nil
}

// separates reports whether p-groups tell apart as many elements of an R-class
// as all groups do. No group tells apart those that lie in one block.
func (g *green) separates(ctx context.Context, c regularClass, b blocks, f *gf.Field) (bool, error) {
	if int(b.width[g.l.of[c.idempotent]])*len(c.subgroup) == len(c.row) {
		return true, nil // one block: the p-group of the class itself does it
	}
	row, edges := g.walkRow(c.idempotent)
	parts := partition{of: make([]int32, len(c.row)), count: 1}
	for {
		finer, err := refine(ctx, f, edges, parts)
		if err != nil {
			return false, err
		}
		if finer.count == parts.count {
			break
		}
		parts = finer
	}
	for _, part := range parts.members() {
		if len(part) != int(b.width[g.l.of[row[part[0]]]]) {
			return false, nil
		}
	}
	return true, nil
}

// An edge multiplies an element of an R-class by a generator and stays inside.
type edge struct{ from, generator, to int32 }

// walkRow lists the R-class of e and the edges between positions in that list.
// The first edge into each position comes before any edge out of it.
func (g *green) walkRow(e int) (row []int, edges []edge) {
	row = []int{e}
	position := map[int32]int32{int32(e): 0}
	for i := 0; i < len(row); i++ {
		for k, b := range g.right.from(row[i]) {
			if g.r.of[b] != g.r.of[e] {
				continue
			}
			if _, seen := position[b]; !seen {
				position[b], row = int32(len(row)), append(row, int(b))
			}
			edges = append(edges, edge{int32(i), int32(k), position[b]})
		}
	}
	return row, edges
}

const maxRefineBytes = 1 << 28

// refine splits the parts as finely as one more layer of a p-group can. That
// layer counts, modulo p, how often a path reads each generator in each part,
// and must give the same count, up to cycles, for all paths to one element.
func refine(ctx context.Context, f *gf.Field, edges []edge, parts partition) (partition, error) {
	counters := map[[2]int32]int{}
	for _, e := range edges {
		key := [2]int32{parts.of[e.from], e.generator}
		if _, known := counters[key]; !known {
			counters[key] = len(counters)
		}
	}
	if f.Bytes(len(parts.of)+2*len(counters), len(counters)) > maxRefineBytes {
		return parts, fault.Limit("deciding DA ⋆ Gp for an R-class of %d elements takes more than %d bytes", len(parts.of), maxRefineBytes)
	}
	paths := gf.Matrix{f.NewVector(len(counters))}
	span := f.NewBasis()
	for _, e := range edges {
		if err := ctx.Err(); err != nil {
			return parts, err
		}
		v, k := paths[e.from].Clone(), counters[[2]int32{parts.of[e.from], e.generator}]
		v.Set(k, f.Add(v.At(k), 1))
		if int(e.to) == len(paths) {
			paths = append(paths, v)
			continue
		}
		v.AddScaled(f.Neg(1), paths[e.to])
		span.Insert(v)
	}

	cycles := span.Rank()
	finer := partition{of: make([]int32, len(paths))}
	numbers := map[string]int32{}
	for i, v := range paths {
		if err := ctx.Err(); err != nil {
			return parts, err
		}
		coordinates, _ := span.Include(v)
		var key []byte
		for k, c := range coordinates.Nonzero() {
			if k >= cycles {
				key = fmt.Appendf(key, "%d:%d ", k, c)
			}
		}
		if _, known := numbers[string(key)]; !known {
			numbers[string(key)] = int32(len(numbers))
		}
		finer.of[i] = numbers[string(key)]
	}
	finer.count = len(numbers)
	return finer, nil
}
