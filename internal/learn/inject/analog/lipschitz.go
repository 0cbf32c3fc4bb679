package analog

import (
	"iter"
	"math"
	"slices"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/learn/inject"
	"github.com/querylearn/querylearn/internal/model/analoggate"
	"github.com/querylearn/querylearn/internal/model/circuit"
)

// Bound bounds the experiments of a run, which ends rather than pass it. The
// bound is infinite unless Lipschitz and FanIn are given. It allows each wire a
// few sweeps, at the greatest sensitivity that its depth could have.
func Bound(c *inject.Config, a Accuracy) float64 {
	if a.Lipschitz == 0 || c.FanIn == 0 {
		return math.Inf(1)
	}
	wires, depth := float64(c.Wires), c.Wires-1
	if c.Depth > 0 {
		depth = min(depth, c.Depth)
	}
	points := math.Pow(max(1, a.Lipschitz), float64(depth))*max(wires, 6)/a.Tolerance + 8
	return math.Ceil(wires * (2*math.Pow(points, float64(min(c.FanIn, c.Wires-1))) + 10_000))
}

// sweep looks for features too narrow for the patches' own samples. It asks each
// gate on a grid so fine that, under the Lipschitz bound, what lies between the
// points moves the output by at most that gate's share of the tolerance. It
// refines the tables that fail, and returns experiments that show missing inputs.
func (l *learner) sweep() (errors [][]float64) {
	for pass := 0; ; pass++ {
		gates := 0
		for _, id := range l.net.Cone() {
			l.checkSlopes(&l.wires[id])
			gates += min(1, len(l.wires[id].inputs))
		}
		cone := l.net.Cone()
		next := len(cone) - 1
		for ; next >= 0; next-- {
			w := &l.wires[cone[next]]
			if w.swept {
				continue
			}
			held := l.Reserved
			r := l.newReader(w)
			w.suspects = r.sweepTable(l.Tolerance/float64(max(1, gates)), 64<<min(pass, 10))
			if w.suspects != nil {
				l.Reserved, w.build = held, true
				break
			}
			errors = r.sweepOthers()
			l.Reserved = held
			if errors != nil {
				return errors
			}
			w.swept = true
		}
		if next < 0 {
			return nil
		}
		l.settle()
	}
}

// curvesNear is curvesAt on a coarse grid, which is enough to choose paths by.
func (r *reader) curvesNear(x []float64) []*curve {
	const steps = 16
	var key [analoggate.MaxInputs]uint8
	for i := range x {
		key[i] = uint8(x[i]*steps + 0.5)
	}
	curves := r.coarse[key]
	if curves == nil {
		near := make([]float64, len(x))
		for i := range near {
			near[i] = float64(key[i]) / steps
		}
		curves = r.curvesAt(near)
		r.coarse[key] = curves
		r.Reserve(1, 64+8*len(curves))
	}
	return curves
}

// steepest returns the greatest slope of any curve over some values.
func steepest(curves []*curve, in interval) (slope float64) {
	const run = 1.0 / 32 // long enough to step over the seams of a table
	for _, c := range curves {
		for y := max(0, min(in.lo, 1-run)); y <= min(in.hi, 1-run); y += run / 2 {
			slope = max(slope, c.predicted.span(interval{y, y + run})/run)
		}
	}
	return slope
}

// spacing returns how far apart the points in a block may be.
func (r *reader) spacing(block box, share float64) float64 {
	reach := 1.0 // how far the gate may stray unseen
	for _, fractions := range lattice(len(block), 3) {
		x := block.point(fractions)
		y, curves := r.w.gate.Eval(x), r.curvesNear(x)
		pad := r.Lipschitz * block.widest() / 16
		for reach*steepest(curves, interval{y - reach - pad, y + reach + pad}) > share {
			r.spend(32 * len(curves))
			reach *= 0.9
		}
	}
	return 2 * reach / r.Lipschitz
}

// centres yields the middles of the cells of a grid on b.
func (b box) centres(perAxis int) iter.Seq[[]float64] {
	return func(yield func([]float64) bool) {
		at, fractions := make([]int, len(b)), make([]float64, len(b))
		for levels, more := circuit.Uniform(perAxis, len(b)), true; more; more = levels.Next(at) {
			for axis, i := range at {
				fractions[axis] = (float64(i) + 0.5) / float64(perAxis)
			}
			if !yield(b.point(fractions)) {
				return
			}
		}
	}
}

// sensitivePaths returns paths of which one changes if the gate at x leaves its
// predicted value.
func (r *reader) sensitivePaths(x []float64, share float64) (paths []*path) {
	y, curves := r.w.gate.Eval(x), r.curvesNear(x)
	r.spend(4 * len(curves))
	around := interval{max(0, y-1.0/16), min(1, y+1.0/16)}
	for {
		var best *curve
		bestSpan := 2 * share
		for _, c := range curves {
			if span := c.predicted.span(around); span > bestSpan || best == nil && paths == nil {
				best, bestSpan = c, span
			}
		}
		if best == nil || len(paths) == len(curves) {
			return paths
		}
		paths = append(paths, best.path)
		if len(paths) == 1 {
			around = anyValue[0]
		}
		// A continuous gate cannot reach another branch without leaving this one.
		for _, in := range best.predicted.cut(valueSet{around}, best.predicted.at(y), share/2) {
			if in.nearest(y) == y {
				around = in
			}
		}
	}
}

// sweepTable returns the points of the grid, at most the given number, at which
// the table is worst, if it is wrong there and they are not samples already.
func (r *reader) sweepTable(share float64, most int) (suspects [][]float64) {
	w := r.w
	if len(w.inputs) == 0 {
		return nil
	}
	var wrong []trial // whose rows are the gate's inputs
	var points [][]float64
	var experiments []experiment
	flush := func() {
		for i, answer := range r.ask(experiments) {
			if e := math.Abs(answer - r.net.Eval(experiments[i])); e > w.misfit()+w.tolerance/2 && !w.root.holds(points[i]) {
				wrong = append(wrong, trial{points[i], e})
			}
		}
		slices.SortStableFunc(wrong, worstFirst)
		wrong, points, experiments = wrong[:min(len(wrong), most)], points[:0], experiments[:0]
	}
	// Each block has a grid of its own, as fine as the output is sensitive there.
	blocks := max(2, 16>>((len(w.inputs)+1)/2))
	width, index := 1/float64(blocks), 0
	for centre := range w.root.centres(blocks) {
		block := make(box, len(centre))
		for axis, x := range centre {
			block[axis] = interval{x - width/2, x + width/2}
		}
		// A second sweep keeps the first's grid, and so its answers, if it can.
		if index == len(w.grids) {
			w.grids = append(w.grids, 1)
		}
		if needed := min(width/r.spacing(block, share), 1<<30); float64(w.grids[index]) < needed {
			w.grids[index] = int(math.Ceil(needed))
		}
		for x := range block.centres(w.grids[index]) {
			for _, p := range r.sensitivePaths(x, share) {
				points, experiments = append(points, x), append(experiments, r.Pack(inject.Set(alone(p, r.row), w.inputs, x)))
			}
			if len(experiments) >= 1024 {
				flush()
			}
		}
		index++
	}
	flush()
	for _, t := range wrong {
		suspects = append(suspects, t.row)
	}
	return suspects
}

// sweepOthers looks for an input that matters only in a narrow range. It draws
// enough random values of all the wires to meet, about three times, any feature
// that alone would break the tolerance.
func (r *reader) sweepOthers() (errors [][]float64) {
	w := r.w
	axes := len(w.inputs) + 1
	if r.FanIn > 0 {
		axes = min(r.FanIn, axes+1)
	}
	axes = min(axes, r.Wires-1)
	if axes <= len(w.inputs) || r.Depth > 0 && r.net.Depths()[w.id] >= r.Depth {
		return nil
	}
	for left := 1.0; left > 0 && errors == nil; {
		var rows [][]float64
		for len(rows) < 256 && left > 0 {
			x := r.uniformValues(len(w.inputs))
			y := w.gate.Eval(x)
			perAxis := r.Lipschitz * steepest(r.curvesNear(x), interval{y - 0.1, y + 0.1}) / r.Tolerance
			left -= 1 / (3*math.Pow(perAxis, float64(axes)) + 8)
			for _, p := range r.sensitivePaths(x, r.Tolerance/2) {
				rows = append(rows, r.trim(inject.Set(p.Apply(r.uniformValues(r.Wires)), w.inputs, x)))
			}
		}
		for _, t := range r.try(rows) {
			if t.error > r.Tolerance/2+r.noise && len(errors) < climbers/2 {
				errors = append(errors, t.row)
			}
		}
	}
	return errors
}

func (l *learner) uniformValues(count int) []float64 {
	x := make([]float64, count)
	for i := range x {
		x[i] = l.Rand().Float64()
	}
	return x
}

// checkSlopes ends the run if two readings of w are farther apart than the
// Lipschitz bound allows, even when each is given the whole tolerance.
func (l *learner) checkSlopes(w *wire) {
	if w.sloped {
		return
	}
	w.sloped = true
	band := l.Slack()
	if w.id != l.Output {
		band += l.Tolerance
	}
	ranges := make(map[*sample]interval, len(w.samples))
	for _, s := range w.samples {
		l.spend(8)
		values, _ := bestExplanation(s.seen, band)
		ranges[s] = interval{values[0].lo, values[len(values)-1].hi}
	}
	compare := func(samples []*sample) {
		samples = samples[:min(len(samples), 256)]
		for _, s := range samples {
			l.spend(len(samples))
			for _, t := range samples {
				if rise, run := ranges[s].lo-ranges[t].hi, distance(s.x, t.x); rise > l.Lipschitz*run {
					l.failAt(l.firstRow(w, s), fault.Promise(
						"the gate of wire %d changes by at least %.4g when wires %v go from %.4g to %.4g, a slope of %.4g, but Analog.Lipschitz is %v",
						w.id, rise, w.inputs, t.x, s.x, rise/run, l.Lipschitz), s.seen[0].answer)
				}
			}
		}
	}
	compare(w.samples)
	w.root.leaves(nil, func(c *cell) { compare(c.samples) })
}
