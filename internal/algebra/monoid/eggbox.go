package monoid

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/format/dot"
)

const (
	maxEggs      = 1 << 14 // H-classes in a drawing
	namesPerCell = 6
)

// WriteEggBox draws each J-class as a grid of its H-classes.
func WriteEggBox(ctx context.Context, w io.Writer, m *Monoid) error {
	g, err := newGreen(ctx, m)
	if err != nil {
		return err
	}
	eggs := map[[2]int32][]int{}
	for a := range m.order {
		at := [2]int32{g.r.of[a], g.l.of[a]}
		eggs[at] = append(eggs[at], a)
		if len(eggs) > maxEggs {
			return fault.Limit("%v has more than the %d H-classes that can be drawn", m, maxEggs)
		}
	}
	classes := g.j.members()
	d := dot.NewWriter(w, "label="+dot.Quote(m.title)+";")
	below := make([]packed.Vector, len(classes))
	for j, class := range classes {
		if err := ctx.Err(); err != nil {
			return err
		}
		var grid [][]dot.Cell
		columns := g.l.among(class)
		for _, r := range g.r.among(class) {
			var row []dot.Cell
			for _, l := range columns {
				row = append(row, m.egg(eggs[[2]int32{r, l}]))
			}
			grid = append(grid, row)
		}
		d.Grid(j, grid)
		for _, k := range g.covers(j, class, below) {
			d.Edge(j, k, "", "arrowhead=none")
		}
	}
	return d.Close()
}

// among lists the classes of the elements, in order of first appearance.
func (p partition) among(elements []int) (classes []int32) {
	seen := map[int32]bool{}
	for _, a := range elements {
		if c := p.of[a]; !seen[c] {
			seen[c], classes = true, append(classes, c)
		}
	}
	return classes
}

func (m *Monoid) egg(elements []int) (cell dot.Cell) {
	for i, a := range elements {
		cell.Shaded = cell.Shaded || m.mul(a, a) == a
		if i < namesPerCell {
			cell.Lines = append(cell.Lines, m.ElementName(a))
		}
	}
	if more := len(elements) - namesPerCell; more > 0 {
		cell.Lines = append(cell.Lines, fmt.Sprintf("and %d more", more))
	}
	return cell
}

// covers returns the J-classes just below class j. It records in below[j] all
// those below, which it expects of each lower number.
func (g *green) covers(j int, class []int, below []packed.Vector) (covered []int) {
	next := map[int]bool{}
	for _, a := range class {
		for k := range g.right.degree {
			next[int(g.j.of[g.right.from(a)[k]])] = true
			next[int(g.j.of[g.left.from(a)[k]])] = true
		}
	}
	delete(next, j)
	below[j] = packed.NewVector(j)
	for _, k := range slices.Backward(slices.Sorted(maps.Keys(next))) {
		if below[j].At(k) {
			continue
		}
		covered = append(covered, k)
		below[j].Set(k, true)
		for i, word := range below[k] {
			below[j][i] |= word
		}
	}
	return covered
}
