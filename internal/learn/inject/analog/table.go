package analog

import (
	"cmp"
	"math"
	"slices"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/model/analoggate"
)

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
// points. It gives up if it finds that w has another input, or that its readers
// must be built again first.
func (l *learner) build(w *wire) {
	b := &builder{reader: l.newReader(w), unread: slices.Clone(w.samples)}
	defer func(held int64) {
		l.held = held
		for _, s := range w.samples {
			s.curves, s.examined, s.queued = nil, 0, false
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
	start := l.effort
	w.suspects, w.swept, w.sloped = nil, false, false
	for recheck := 32 << len(w.inputs); len(b.open) > 0; {
		b.read(b.unread)
		cells := b.open
		b.open, b.unread = nil, nil
		// A fault in a reader, a missing input or a jump makes a gate look rough
		// however small its cells are.
		if b.splits > recheck {
			recheck *= 4
			doubts := b.doubts(cells)
			if b.repairReaders(doubts, recheck) || l.findInputs(w, b.clues(doubts)) {
				return
			}
			for range 3 {
				b.checkContinuous(cells[b.Rand().IntN(len(cells))])
			}
		}
		var next [][]float64
		for _, c := range cells {
			c.open = false
		}
		for _, c := range cells {
			next = append(next, b.advance(c)...)
			if l.effort-start > maxEffort || len(w.samples)+len(next) > maxSamples {
				l.Fail(fault.Limit("the gate of wire %d, with %d inputs, is too intricate to tabulate; %s", w.id, len(w.inputs), l.advice()))
			}
		}
		for _, x := range next {
			b.sample(x)
		}
	}
	w.table = &analoggate.Table{In: w.inputs, Cells: w.root.flatten(nil)}
	l.publish()
}

// doubts returns the samples that are hardest to read in a few of the cells.
func (b *builder) doubts(cells []*cell) (doubts []*sample) {
	for range 4 {
		c := cells[b.Rand().IntN(len(cells))]
		doubts = append(doubts, slices.MaxFunc(c.samples, func(s, t *sample) int { return cmp.Compare(s.slack, t.slack) }))
	}
	return doubts
}

// clues returns the experiments that read some samples.
func (b *builder) clues(samples []*sample) (clues []clue) {
	for _, s := range samples {
		for _, o := range s.seen {
			clues = append(clues, clue{o.curve.probe, set(o.curve.probe.fill(b.newRow()), b.w.inputs, s.x)})
		}
	}
	return clues
}

// repairReaders asks the curves that read some samples at many evenly spaced
// values. A narrow feature that the tables of the path and the anchors both missed
// falsifies every reading that falls on it. If there is one, repairReaders has it
// repaired and this table started again, and reports true.
func (b *builder) repairReaders(samples []*sample, steps int) bool {
	const maxRestarts, maxSteps = 8, 1 << 12
	if b.w.id == b.Output || b.w.restarts == maxRestarts {
		return false
	}
	steps = min(steps, maxSteps)
	var scanned []*curve
	var errors [][]float64
	for _, s := range samples {
		for _, o := range s.seen {
			if slices.Contains(scanned, o.curve) {
				continue
			}
			scanned = append(scanned, o.curve)
			if y, miss := b.scan(o.curve, steps); miss > b.w.misfit() {
				errors = append(errors, set(o.curve.probe.fill(b.newRow()), []int{b.w.id}, []float64{y}))
			}
		}
	}
	if errors == nil {
		return false
	}
	b.w.restarts++
	b.repair(errors)
	b.rewire(b.w)
	return true
}

// scan returns the value of the wire at which a curve is farthest from the answer,
// and how far.
func (b *builder) scan(c *curve, steps int) (worst, miss float64) {
	row, experiments := c.probe.fill(b.row), make([]experiment, steps)
	at := func(i int) float64 { return (float64(i) + 0.5) / float64(steps) }
	for i := range experiments {
		b.work(b.Wires / 8)
		row[b.w.id] = at(i)
		experiments[i] = b.pack(row)
	}
	for i, answer := range b.ask(experiments) {
		if gap := math.Abs(answer - c.corrected.at(at(i))); gap > miss {
			worst, miss = at(i), gap
		}
	}
	return worst, miss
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
	maxEffort  = 500_000_000   // on one table
	maxSamples = 1 << 20       // in one table
	maxFits    = 3             // before a cell is halved
	minWidth   = 1.0 / 1048576 // of a cell's longest side
)

// advance accepts, refits or halves a cell, and returns the points to read next.
func (b *builder) advance(c *cell) [][]float64 {
	if c.patch.Pieces == nil {
		if points := b.survey(c); len(points) > 0 {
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
	row := func(x []float64) []float64 { return set(s.seen[0].curve.probe.fill(b.newRow()), b.w.inputs, x) }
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
