package analog

import (
	"cmp"
	"math"
	"slices"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/learn/inject"
	"github.com/querylearn/querylearn/internal/model/analoggate"
)

// A builder refines one table until every patch has predicted samples that were
// drawn after it was fitted. All open cells advance together.
type builder struct {
	*learner
	w      *wire
	reader *reader
	open   []*cell
	unread []*sample
	shared []bool // by axis: the input is a side of some path
	splits int
}

// build brings w's table in line with its paths, its precision and its suspect
// points. It gives up if it finds that w has another input, or that its readers
// must be built again first.
func (l *learner) build(w *wire) {
	b := &builder{learner: l, w: w, reader: l.newReader(w), unread: slices.Clone(w.samples)}
	defer func(held int64) {
		l.Reserved = held
		for _, s := range w.samples {
			s.curves, s.examined, s.queued = nil, 0, false
		}
	}(l.Reserved)
	for _, id := range w.inputs {
		b.shared = append(b.shared, slices.ContainsFunc(w.paths, func(p *path) bool { return slices.Contains(p.Sides, id) }))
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
	for recheck := firstRecheck << len(w.inputs); len(b.open) > 0; {
		b.reader.read(b.unread)
		cells := b.open
		b.open, b.unread = nil, nil
		// A fault in a reader, a missing input or a jump makes a gate look rough
		// however small its cells are.
		if b.splits > recheck {
			recheck *= 4
			if b.repairReaders(cells) || l.findInputs(w, b.clues(cells)) {
				return
			}
			for range 3 {
				b.checkContinuous(cells[b.Rand().IntN(len(cells))])
			}
		}
		b.loosen()
		var next [][]float64
		for _, c := range cells {
			c.open = false
		}
		for _, c := range cells {
			next = append(next, b.advance(c)...)
			if len(w.samples)+len(next) > maxSamples {
				l.Fail(fault.Limit("the gate of wire %d, with %d inputs, is too intricate to tabulate; %s", w.id, len(w.inputs), advice))
			}
		}
		for _, x := range next {
			b.sample(x)
		}
	}
	w.gate = &analoggate.Table{In: w.inputs, Cells: w.root.flatten(nil)}
	if w.root.lower == nil && w.root.hill != nil {
		w.gate = w.root.hill
	}
	l.publish()
}

// clues returns the experiments behind the sample that is hardest to read, in each of a
// few of the cells.
func (b *builder) clues(cells []*cell) (clues []clue) {
	for range 4 {
		c := cells[b.Rand().IntN(len(cells))]
		s := slices.MaxFunc(c.samples, func(s, t *sample) int { return cmp.Compare(s.slack, t.slack) })
		for _, o := range s.seen {
			clues = append(clues, clue{o.curve.path, inject.Set(alone(o.curve.path, b.NewRow()), b.w.inputs, s.x)})
		}
	}
	return clues
}

// repairReaders tests the readers of w at random values and those that some cells give it.
// A narrow feature or an input that their gates lack falsifies every reading that it bears
// on, and so does a feature that a curve was traced too coarsely to show. If there is one,
// it has that repaired and this table started again, and reports true.
func (b *builder) repairReaders(cells []*cell) bool {
	var rows [][]float64
	limit, coarse := firstLimit*b.Tolerance+b.noise, false
	for i := range readerTests {
		c := cells[b.Rand().IntN(len(cells))]
		s := c.samples[b.Rand().IntN(len(c.samples))]
		curve, y := s.seen[b.Rand().IntN(len(s.seen))].curve, []float64{c.at(s.x), b.Rand().Float64()}[i%2]
		row := inject.Set(alone(curve.path, b.NewRow()), b.w.inputs, s.x)
		row[b.w.id] = y
		rows = append(rows, b.trim(row))
		coarse = coarse || s.slack > limit
	}
	worst := slices.MinFunc(b.try(rows), worstFirst)
	switch {
	case b.w.restarts == maxRestarts:
		return false
	case worst.error > limit:
		b.repair([][]float64{worst.row})
	case coarse && b.w.traceSteps < maxTraceSteps:
		b.w.traceSteps *= 8
	default:
		return false
	}
	b.w.restarts++
	b.rewire(b.w)
	return true
}

// loosen gives a costly gate more of the tolerance, which is the cheapest way to share
// it out. The tests take that back if the errors add up to too much.
func (b *builder) loosen() {
	share := min(firstShare*math.Sqrt(float64(len(b.w.samples))/costlySamples), mostShare)
	if b.w.blamed == 0 {
		b.w.tolerance = max(b.w.tolerance, share*b.Tolerance-b.noise)
	}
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
	b.Reserve(1, 256+8*len(b.w.paths))
}

// advance accepts, refits or halves a cell, and returns the points to read next.
func (b *builder) advance(c *cell) [][]float64 {
	if c.patch.Pieces == nil {
		if points := b.survey(c); len(points) > 0 {
			return points
		}
	}
	limit := b.w.misfit()
	b.spend(len(c.samples) * len(b.w.paths))
	if c.patch.Pieces != nil && !slices.ContainsFunc(c.samples, func(s *sample) bool { return s.misfit(c.at(s.x)) > limit }) {
		return nil
	}
	enough := b.w.tolerance/16 + 2*b.w.noise
	f := b.fit(c, enough)
	c.patch, c.hill, c.fits = f.best, nil, c.fits+1
	if len(c.box) == 0 {
		return nil
	}
	if c == b.w.root && f.bestError > enough {
		c.hill = f.hill(b.w.inputs, enough)
	}
	// A patch that barely fits its own samples is unlikely to fit fresh ones.
	if f.bestError <= limit-b.w.tolerance/5 && c.fits <= maxFits {
		return b.trials(c)
	}
	if b.examine(c) {
		c.fits, c.patch = c.fits-1, analoggate.Patch{}
		b.reopen(c)
		return nil
	}
	if c.widest() <= minWidth {
		b.checkContinuous(c)
		return nil // the fault is in the curves, and the tests will judge it
	}
	b.halve(c, f.bends())
	return slices.Concat(b.survey(c.lower), b.survey(c.upper))
}

// examine has the samples that spoil a cell's fit read again, more closely, and
// reports whether there were any. A reading rests on curves that are only nearly
// right, and no amount of halving would remove one that is wrong.
func (b *builder) examine(c *cell) (queued bool) {
	const small = 1.0 / 32
	if b.w.id == b.Output {
		return false
	}
	suspects := slices.DeleteFunc(slices.Clone(c.samples), func(s *sample) bool { return s.misfit(c.at(s.x)) <= 0.7*b.w.misfit() })
	guess := c.at
	if c.widest() <= small {
		// A patch can bend to meet the wrong reading, and miss the right ones.
		var values []float64
		for _, s := range c.samples {
			y := c.at(s.x)
			values = append(values, s.nearest(y).nearest(y))
		}
		slices.Sort(values)
		suspects, guess = c.samples, func([]float64) float64 { return values[len(values)/2] }
	} else if len(suspects) > len(c.samples)/6 {
		return false
	}
	for _, s := range suspects {
		if s.queued {
			queued = true // by a neighbour
		} else if s.examined == 0 || s.examined == 1 && c.widest() <= small {
			s.guess, s.queued, queued = guess(s.x), true, true
			s.examined++
			b.unread = append(b.unread, s)
		}
	}
	return queued
}

// checkContinuous chases the largest difference between a cell's corners down to
// a point, and ends the run if it is still there.
func (b *builder) checkContinuous(c *cell) {
	s := c.samples[b.Rand().IntN(len(c.samples))]
	row := func(x []float64) []float64 { return inject.Set(alone(s.seen[0].curve.path, b.NewRow()), b.w.inputs, x) }
	var corners, rows [][]float64
	for _, fractions := range lattice(len(c.box), 2) {
		corners, rows = append(corners, c.point(fractions)), append(rows, row(c.point(fractions)))
	}
	answers := b.askRows(rows...)
	lo, hi := slices.Min(answers), slices.Max(answers)
	from, to := corners[slices.Index(answers, lo)], corners[slices.Index(answers, hi)]
	for math.Abs(hi-lo) > b.w.tolerance+2*b.Noise {
		middle := midpoint(from, to)
		if distance(from, to) < 1e-12 {
			b.failAt(row(from), fault.Promise("the answer jumps by %.3g when the inputs %v of wire %d barely move; a gate is not continuous, or Analog.Noise (%v) is too low",
				math.Abs(hi-lo), b.w.inputs, b.w.id, b.Noise), lo, hi)
		}
		if answer := b.askRows(row(middle))[0]; math.Abs(answer-lo) > math.Abs(answer-hi) {
			to, hi = middle, answer
		} else {
			from, lo = middle, answer
		}
	}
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
		h := &cell{box: slices.Clone(c.box), parent: c}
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
