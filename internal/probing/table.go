package probing

import (
	"math"
	"slices"

	"github.com/querylearn/querylearn/internal/analog"
	"github.com/querylearn/querylearn/internal/fault"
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
	guide        *cell // the parent, whose patch stands in until there is one here

	samples []*sample // of a leaf, those on its faces included
	patch   analog.Patch
	fits    int  // patches tried since the table was last complete
	open    bool // the patch is yet to be checked against some samples
}

func (c *cell) at(x []float64) float64 {
	if c.patch.Pieces == nil {
		if c.guide == nil {
			return math.NaN()
		}
		return c.guide.at(x)
	}
	var u [analog.MaxInputs]float64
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

func (c *cell) flatten(cells []analog.Cell) []analog.Cell {
	if c.lower == nil {
		return append(cells, analog.Cell{Patch: c.patch})
	}
	at := len(cells)
	cells = c.lower.flatten(append(cells, analog.Cell{Axis: c.axis}))
	cells[at].Upper = len(cells)
	return c.upper.flatten(cells)
}

// A builder refines one table until every patch has predicted samples that were
// drawn after it was fitted. All open cells advance together.
type builder struct {
	*reader
	open   []*cell
	unread []*sample
	shared []bool // by axis: the input is a side of some probe
	splits int
}

// build brings w's table in line with its probes, its precision and its suspect
// points. It gives up if it finds that w has another input.
func (l *learner) build(w *wire) {
	b := &builder{reader: l.newReader(w), unread: slices.Clone(w.samples)}
	defer func(held int64) {
		l.held = held
		for _, s := range w.samples {
			s.curves = nil
		}
	}(l.held)
	for _, id := range w.inputs {
		b.shared = append(b.shared, slices.ContainsFunc(w.probes, func(p *probe) bool { return slices.Contains(p.sides, id) }))
	}
	if w.root == nil {
		w.root = &cell{box: slices.Repeat(box(anyValue), len(w.inputs))}
	}
	w.root.leaves(nil, func(c *cell) {
		c.fits = 0
		b.reopen(c)
	})
	for _, x := range w.suspects {
		b.sample(x)
	}
	w.suspects, w.swept, w.sloped = nil, false, false
	for recheck := 32 << len(w.inputs); len(b.open) > 0; {
		b.read(b.unread)
		cells := b.open
		b.open, b.unread = nil, nil
		// A missing input makes a gate look rough however small its cells are.
		if b.splits > recheck {
			recheck *= 4
			if l.findInputs(w, b.doubts(cells)) {
				return
			}
		}
		var next [][]float64
		for _, c := range cells {
			c.open = false
			next = append(next, b.advance(c)...)
		}
		for _, x := range next {
			b.sample(x)
		}
	}
	w.table = &analog.Table{In: w.inputs, Cells: w.root.flatten(nil)}
	l.publish()
}

// doubts returns experiments in which the open cells are hardest to read.
func (b *builder) doubts(cells []*cell) (clues []clue) {
	for range 4 {
		c := cells[b.Rand().IntN(len(cells))]
		s := slices.MaxFunc(c.samples, func(s, t *sample) int { return int(math.Copysign(1, s.slack-t.slack)) })
		for _, o := range s.seen {
			clues = append(clues, clue{o.curve.probe, set(o.curve.probe.fill(b.newRow()), b.w.inputs, s.x)})
		}
	}
	return clues
}

func (b *builder) reopen(c *cell) {
	if !c.open {
		c.open, b.open = true, append(b.open, c)
	}
}

// sample queues x for reading, unless that was done before.
func (b *builder) sample(x []float64) {
	if b.w.root.holds(x) {
		return
	}
	s := &sample{x: x}
	b.w.root.leaves(x, func(c *cell) {
		c.samples, s.guess = append(c.samples, s), c.at(x)
		b.reopen(c)
	})
	b.w.samples, b.unread = append(b.w.samples, s), append(b.unread, s)
	b.hold(256 + 8*len(b.w.probes))
}

const (
	maxFits  = 3             // before a cell is halved
	minWidth = 1.0 / 1048576 // of a cell's longest side
)

// advance accepts, refits or halves a cell, and returns the points to read next.
func (b *builder) advance(c *cell) [][]float64 {
	if c.patch.Pieces == nil {
		if points := b.design(c); len(points) > 0 {
			return points
		}
	}
	limit := b.w.misfit()
	b.work(len(c.samples) * len(b.w.probes))
	if c.patch.Pieces != nil && !slices.ContainsFunc(c.samples, func(s *sample) bool { return s.misfit(c.at(s.x)) > limit }) {
		return nil
	}
	f := b.fit(c, b.w.tolerance/16+2*b.w.noise)
	c.patch = f.best
	if c.fits++; len(c.box) == 0 {
		return nil
	}
	// A patch that barely fits its own samples is unlikely to fit fresh ones.
	if f.bestError <= limit-b.w.tolerance/5 && c.fits <= maxFits {
		return b.trials(c)
	}
	if c.widest() <= minWidth {
		b.failAt(b.firstRow(b.w, c.samples[0]), fault.Promise(
			"the gate of wire %d is not continuous here, or the answers are noisier than Analog.Noise says", b.w.id))
	}
	b.halve(c, f.bends())
	return slices.Concat(b.design(c.lower), b.design(c.upper))
}

// halve cuts the axis along which the cell bends most, unless it is already thin.
func (b *builder) halve(c *cell, bends []float64) {
	const maxAspect = 4
	for axis, in := range c.box {
		if in.width()*maxAspect < c.widest() {
			bends[axis] = -1
		}
	}
	c.axis = max(0, slices.Index(bends, slices.Max(bends)))
	in := c.box[c.axis]
	half := func(in interval) *cell {
		h := &cell{box: slices.Clone(c.box), guide: c}
		h.box[c.axis] = in
		for _, s := range c.samples {
			if x := s.x[c.axis]; in.nearest(x) == x {
				h.samples = append(h.samples, s)
			}
		}
		b.reopen(h)
		return h
	}
	c.lower, c.upper = half(interval{in.lo, in.middle()}), half(interval{in.middle(), in.hi})
	c.samples = nil
	b.splits++
}

// design returns the points that a cell still needs before its first fit: its
// corners, where a crease that clips it shows most, and then the emptiest places.
func (b *builder) design(c *cell) (points [][]float64) {
	inputs := len(c.box)
	taken := c.taken()
	add := func(fractions []float64) {
		points, taken = append(points, c.point(fractions)), append(taken, fractions)
	}
	perAxis := 2
	if inputs <= 2 {
		perAxis = 3
	}
	for _, fractions := range lattice(inputs, perAxis) {
		if clearance(fractions, taken) > 0 {
			add(fractions)
		}
	}
	want := 2 * analog.CubicTerms(inputs)
	if c == b.w.root {
		// This is all that a simple gate is ever asked, so it grows with the
		// precision wanted.
		want = max(want, int(float64(inputs*inputs)*min(100, 1/math.Sqrt(b.w.tolerance))))
	}
	for inputs > 0 && len(taken) < want {
		add(b.bestOf(c, func(fractions []float64) float64 { return clearance(fractions, taken) }))
	}
	return points
}

// taken returns the cell's samples as fractions of its sides.
func (c *cell) taken() [][]float64 {
	taken := make([][]float64, len(c.samples))
	for i, s := range c.samples {
		taken[i] = make([]float64, len(c.box))
		for axis, in := range c.box {
			taken[i][axis] = (s.x[axis] - in.lo) / in.width()
		}
	}
	return taken
}

// clearance returns the distance from x to the nearest of the points.
func clearance(x []float64, points [][]float64) float64 {
	least := 1.0
	for _, p := range points {
		if d := distance(x, p); d < least {
			least = d
		}
	}
	return least
}

// randomFractions draws a point of a cell, often on a face. Each value of an
// input that is a side wire costs new curves, so those keep to a grid.
func (b *builder) randomFractions() []float64 {
	fractions := make([]float64, len(b.shared))
	for axis, shared := range b.shared {
		fractions[axis] = analog.Clamp(1.2*b.Rand().Float64() - 0.1)
		if shared && len(fractions) > 1 {
			fractions[axis] = math.Round(fractions[axis]*16) / 16
		}
	}
	return fractions
}

// bestOf returns the best of a few random points.
func (b *builder) bestOf(c *cell, score func(fractions []float64) float64) (best []float64) {
	b.work(len(c.samples))
	bestScore := math.Inf(-1)
	for range 8 {
		fractions := b.randomFractions()
		if s := score(fractions); s > bestScore {
			best, bestScore = fractions, s
		}
	}
	return best
}

// trials returns fresh points on which a new patch is most likely to fail: far
// from the samples, where the output is sensitive, and on the creases.
func (b *builder) trials(c *cell) (points [][]float64) {
	taken := c.taken()
	for i := range 2*len(c.box) + 2 {
		fractions := b.bestOf(c, func(fractions []float64) float64 {
			y := c.at(c.point(fractions))
			s := c.samples[b.Rand().IntN(len(c.samples))]
			return clearance(fractions, taken) * (s.slope(interval{y, y}) + 0.01)
		})
		if i%2 == 0 && len(c.patch.Pieces) > 1 {
			fractions = c.crease(fractions, taken[b.Rand().IntN(len(taken)):], taken)
		}
		points, taken = append(points, c.point(fractions)), append(taken, fractions)
	}
	return points
}

// crease walks from a point toward the first of the others that lies on another
// piece, and returns where the piece changes.
func (c *cell) crease(from []float64, others ...[][]float64) []float64 {
	piece := func(fractions []float64) int {
		piece, _ := c.patch.Best(c.local(nil, c.point(fractions)))
		return piece
	}
	start, all := piece(from), slices.Concat(others...)
	other := slices.IndexFunc(all, func(fractions []float64) bool { return piece(fractions) != start })
	if other < 0 {
		return from
	}
	to := all[other]
	for range 10 {
		middle := make([]float64, len(from))
		for i := range middle {
			middle[i] = (from[i] + to[i]) / 2
		}
		if piece(middle) == start {
			from = middle
		} else {
			to = middle
		}
	}
	return from
}
