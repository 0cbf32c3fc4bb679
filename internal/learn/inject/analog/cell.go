package analog

import (
	"math"
	"slices"

	"github.com/querylearn/querylearn/internal/model/analoggate"
)

// A box is a range for each input of a gate.
type box []interval

// local appends the coordinates that run from -1 to 1 across the box.
func (b box) local(dst, x []float64) []float64 {
	for i, in := range b {
		dst = append(dst, 2*(x[i]-in.lo)/in.width()-1)
	}
	return dst
}

// point returns the point at the given fractions of the box's sides.
func (b box) point(fractions []float64) []float64 {
	x := make([]float64, len(b))
	for i, in := range b {
		x[i] = in.lo + fractions[i]*in.width()
	}
	return x
}

func (b box) widest() (width float64) {
	for _, in := range b {
		width = max(width, in.width())
	}
	return width
}

// A cell is a box of a table under construction.
type cell struct {
	box
	axis         int
	lower, upper *cell // nil in a leaf
	parent       *cell // its patch stands in until there is one here

	samples []*sample // of a leaf, those on its faces included
	patch   analoggate.Patch
	hill    *analoggate.Formula // of the root, in place of its patch
	fits    int                 // patches tried since the table was last complete
	open    bool                // the patch is yet to be checked against some samples
}

func (c *cell) at(x []float64) float64 {
	if c.patch.Pieces == nil {
		if c.parent == nil {
			return math.NaN()
		}
		return c.parent.at(x)
	}
	if c.hill != nil {
		return c.hill.Eval(x)
	}
	var u [analoggate.MaxInputs]float64
	return c.patch.At(c.local(u[:0], x))
}

// leaves calls visit for each leaf that holds x, or for all if x is nil.
func (c *cell) leaves(x []float64, visit func(*cell)) {
	if c.lower == nil {
		visit(c)
		return
	}
	middle := c.box[c.axis].middle()
	if x == nil || x[c.axis] <= middle {
		c.lower.leaves(x, visit)
	}
	if x == nil || x[c.axis] >= middle {
		c.upper.leaves(x, visit)
	}
}

// holds reports whether x is a sample.
func (c *cell) holds(x []float64) (found bool) {
	c.leaves(x, func(leaf *cell) {
		found = found || slices.ContainsFunc(leaf.samples, func(s *sample) bool { return slices.Equal(s.x, x) })
	})
	return found
}

func (c *cell) flatten(cells []analoggate.Cell) []analoggate.Cell {
	if c.lower == nil {
		return append(cells, analoggate.Cell{Patch: c.patch})
	}
	at := len(cells)
	cells = c.lower.flatten(append(cells, analoggate.Cell{Axis: c.axis}))
	cells[at].Upper = len(cells)
	return c.upper.flatten(cells)
}
