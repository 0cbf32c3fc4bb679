package analog

import (
	"math"
	"slices"

	"github.com/querylearn/querylearn/internal/learn/inject"
	"github.com/querylearn/querylearn/internal/model/analoggate"
)

// A precision says how well a wire is to be learned. Like every error here, its
// numbers are measured at the output.
type precision struct{ tolerance, noise float64 }

// band is how far an answer may lie from an anchored curve.
func (p precision) band() float64 { return p.tolerance/6 + 2*p.noise }

// misfit is how far a patch may lie from a reading.
func (p precision) misfit() float64 { return p.tolerance + 2.5*p.noise }

// wide is how far an answer may lie from a curve that is not anchored.
func (p precision) wide(band float64) float64 { return band + 1.5*p.tolerance }

// finer is the precision for settling a doubt.
func (p precision) finer() precision { return precision{p.tolerance / 4, p.noise} }

// An observation is the answer to a curve's path with the wire left free.
type observation struct {
	curve  *curve
	answer float64
}

// explain returns the values in set that give each answer to within band.
func explain(seen []observation, set valueSet, band float64) valueSet {
	for _, o := range seen {
		set = o.curve.corrected.cut(set, o.answer, band)
	}
	return set
}

// bestExplanation widens band until some values explain the answers.
func bestExplanation(seen []observation, band float64) (valueSet, float64) {
	for ; ; band *= 1.25 {
		if values := explain(seen, anyValue, band); len(values) > 0 {
			return values, band
		}
	}
}

// A sample is what is known about a gate's value at one point.
type sample struct {
	x     []float64
	guess float64 // NaN if there is none

	examined int  // how often a fit cast doubt on it; the guess is then the rival
	queued   bool // for such a reading

	curves   []*curve // one for each path, while the table is being built
	seen     []observation
	branches []branch // the value is in one, and the output cannot tell which
	slack    float64  // how much the answers contradict each other
}

// A branch is a range of values that explain a sample's answers.
type branch struct {
	interval         // has no width if the curves cross it steadily
	slope    float64 // of the steepest curve
}

// slope returns the output's greatest sensitivity around some values.
func (s *sample) slope(in interval) (steepest float64) {
	for _, c := range s.curves {
		steepest = max(steepest, c.predicted.slope(in))
	}
	return steepest
}

// nearest returns the branch that is nearest to y.
func (s *sample) nearest(y float64) *branch {
	best := &s.branches[0]
	for i := 1; i < len(s.branches); i++ {
		if b := &s.branches[i]; math.Abs(b.nearest(y)-y) < math.Abs(best.nearest(y)-y) {
			best = b
		}
	}
	return best
}

// misfit returns the error at the output from giving the gate the value y.
func (s *sample) misfit(y float64) float64 {
	read, worst := s.nearest(y).nearest(y), 0.0
	if read == y {
		return 0
	}
	for _, c := range s.curves {
		worst = max(worst, math.Abs(c.predicted.at(y)-c.predicted.at(read)))
	}
	return worst - s.slack
}

// nextPath returns a curve that would say more about the sample, or nil.
func (s *sample) nextPath(values valueSet, band float64, p precision) (next *curve) {
	if len(s.seen) == 0 {
		best := -1.0
		for _, c := range s.curves {
			score := c.predicted.span(anyValue...)
			if !math.IsNaN(s.guess) {
				score = score/8 + c.predicted.slope(interval{s.guess, s.guess})
			}
			if score > best {
				next, best = c, score
			}
		}
		return next
	}
	if c := s.arbiter(values, band, p); c != nil {
		return c
	}
	// Where a curve turns or is flat, a small error in it hides a whole branch.
	// So a path is also asked if it tells apart values that nearly fit.
	wide := p.wide(band)
	nearly := explain(s.seen, anyValue, wide)
	best := 1.0
	for _, c := range s.curves {
		if s.saw(c) {
			continue
		}
		need := max(c.predicted.span(values...)/(2*band+p.tolerance/2+p.noise), c.predicted.span(nearly...)/(4*wide))
		if need > best {
			next, best = c, need
		}
	}
	return next
}

// saw reports whether the sample has been read through c.
func (s *sample) saw(c *curve) bool {
	return slices.ContainsFunc(s.seen, func(o observation) bool { return o.curve == c })
}

// arbiter returns the curve, not yet asked, that best tells the values from a
// rival, or nil if none does. A curve may miss a dip between its anchors, and the
// answer then points to a wrong branch, which every other curve would hold against
// the right patch. Only the two ends count: a bump between them tells nothing.
func (s *sample) arbiter(values valueSet, band float64, p precision) (best *curve) {
	rivals := s.nearMisses(values, band, p)
	if s.examined > 0 {
		rivals = append(rivals, interval{s.guess, s.guess})
	}
	widest := p.tolerance / 2
	for _, rival := range rivals {
		y := rival.middle()
		read := values.nearest(y)
		for _, c := range s.curves {
			if gap := math.Abs(c.predicted.at(y) - c.predicted.at(read)); gap > widest && !s.saw(c) {
				best, widest = c, gap
			}
		}
	}
	return best
}

// nearMisses returns the branches, apart from values, that nearly explain the
// answers. Such a branch may be lost only to an error in a curve.
func (s *sample) nearMisses(values valueSet, band float64, p precision) valueSet {
	return slices.DeleteFunc(slices.Clone(explain(s.seen, anyValue, p.wide(band))), func(in interval) bool {
		return slices.ContainsFunc(values, func(v interval) bool { return in.lo <= v.lo && v.hi <= in.hi })
	})
}

// conclude turns the values that explain the answers into branches.
func (s *sample) conclude(values valueSet, band float64, p precision) {
	s.slack, s.branches = band-p.band(), s.branches[:0]
	for _, in := range values {
		level := p.tolerance/64 + 2*p.noise
		for ; level < band; level *= 2 {
			if core := explain(s.seen, valueSet{in}, level); len(core) > 0 {
				in = interval{core[0].lo, core[len(core)-1].hi}
				break
			}
		}
		b := branch{in, s.slope(in)}
		if in.lo > 0 && in.hi < 1 && in.width()*b.slope <= 6*level {
			b.interval = interval{in.middle(), in.middle()}
		}
		s.branches = append(s.branches, b)
	}
}

// An anchoring is a request to fix the wire to y under a curve's path.
type anchoring struct {
	curve *curve
	y     float64
}

// anchorGrid appends anchorings all along a curve.
func anchorGrid(dst []anchoring, c *curve) []anchoring {
	for y := 0.0; y <= 1; y += anchorSpacing {
		dst = append(dst, anchoring{c, y})
	}
	return dst
}

// missingAnchors appends what must be asked before the values can be trusted.
func missingAnchors(dst []anchoring, seen []observation, values valueSet, p precision) []anchoring {
	for _, in := range values[:min(len(values), maxBranches)] {
		for _, o := range seen {
			if at, missing := o.curve.missingAnchor(in.middle(), p); missing {
				dst = append(dst, anchoring{o.curve, at})
			}
		}
	}
	return dst
}

// missingAnchors appends the anchorings that the values read so far call for.
func (s *sample) missingAnchors(dst []anchoring, values valueSet, band float64, p precision) []anchoring {
	dst = missingAnchors(dst, s.seen, values, p)
	var doubtful valueSet
	if in := values[0]; band > p.band() {
		doubtful = valueSet{{in.lo, in.lo}, {in.hi, in.hi}}
	}
	doubtful = append(doubtful, s.nearMisses(values, band, p)...)
	if s.examined > 0 {
		dst = missingAnchors(dst, s.seen, append(valueSet{{s.guess, s.guess}}, values...), p.finer())
	}
	return missingAnchors(dst, s.seen, doubtful, p)
}

// anchor asks the anchorings, along with any experiments already given, and
// returns the answers to those.
func (l *learner) anchor(w *wire, anchorings []anchoring, experiments []experiment) []float64 {
	others := len(experiments)
	for _, a := range anchorings {
		row := alone(a.curve.path, l.row)
		row[w.id] = a.y
		experiments = append(experiments, l.Pack(row))
	}
	answers := l.ask(experiments)
	for i, a := range anchorings {
		l.spend(len(a.curve.corrected.ys))
		a.curve.addAnchor(a.y, answers[others+i])
	}
	return answers[:others]
}

// firstRow returns the first experiment that read s.
func (l *learner) firstRow(w *wire, s *sample) []float64 {
	return inject.Set(alone(s.seen[0].curve.path, l.NewRow()), w.inputs, s.x)
}

// A reader reads one gate, and keeps the curves of its paths meanwhile.
type reader struct {
	*learner
	w      *wire
	curves map[curveKey]*curve
	coarse map[[analoggate.MaxInputs]uint8][]*curve // see curvesNear
}

// A curveKey is a path and the values of the inputs that are its sides.
type curveKey struct {
	path *path
	x    [analoggate.MaxInputs]float64
}

func (l *learner) newReader(w *wire) *reader {
	return &reader{l, w, map[curveKey]*curve{}, map[[analoggate.MaxInputs]uint8][]*curve{}}
}

// curvesAt returns the curve of each path when the gate's inputs are x.
func (r *reader) curvesAt(x []float64) []*curve {
	curves := make([]*curve, len(r.w.paths))
	for i, p := range r.w.paths {
		key := curveKey{path: p}
		for axis, id := range r.w.inputs {
			if slices.Contains(p.Sides, id) {
				key.x[axis] = x[axis]
			}
		}
		curves[i] = r.curves[key]
		if curves[i] != nil {
			continue
		}
		// Paths that differ only in the gate's inputs are the same experiment.
		p = p.With(r.w.inputs, x)
		if twin := slices.IndexFunc(curves[:i], func(c *curve) bool {
			return slices.Equal(c.path.Wires, p.Wires) && slices.Equal(c.path.Values, p.Values)
		}); twin >= 0 {
			curves[i] = curves[twin]
		} else {
			curves[i] = r.newCurve(r.w, p, len(x) == 0 || p.Touches(r.w.inputs))
			r.Reserve(1, 32*cap(curves[i].predicted.ys))
		}
		r.curves[key] = curves[i]
		r.Reserve(1, 256)
	}
	return curves
}

// read finds the branches of the samples, which ask their questions in step.
func (r *reader) read(samples []*sample) {
	p := r.w.precision
	for _, s := range samples {
		s.queued = false
		if s.examined == 0 {
			s.curves, s.seen = r.curvesAt(s.x), nil
		}
	}
	open := slices.Clone(samples)
	for step := 0; len(open) > 0; step++ {
		var asked []*sample
		var experiments []experiment
		var anchorings []anchoring
		open = slices.DeleteFunc(open, func(s *sample) (done bool) {
			r.spend(8 * len(s.curves))
			values, band := bestExplanation(s.seen, p.band())
			if step < maxReadSteps {
				if c := s.nextPath(values, band, p); c != nil {
					if !c.lone && !c.gridded && r.w.id != r.Output {
						c.gridded, anchorings = true, anchorGrid(anchorings, c)
					}
					s.seen = append(s.seen, observation{curve: c})
					asked = append(asked, s)
					experiments = append(experiments, r.Pack(inject.Set(alone(c.path, r.row), r.w.inputs, s.x)))
					return false
				}
				before := len(anchorings)
				anchorings = s.missingAnchors(anchorings, values, band, p)
				if len(anchorings) > before {
					return false
				}
			}
			s.conclude(values, band, p)
			return true
		})
		for i, answer := range r.anchor(r.w, anchorings, experiments) {
			asked[i].seen[len(asked[i].seen)-1].answer = answer
		}
	}
}
