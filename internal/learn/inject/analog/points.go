package analog

import (
	"cmp"
	"math"
	"slices"

	"github.com/querylearn/querylearn/internal/model/analoggate"
)

// A pointSet collects new points in a cell, given as fractions of its sides.
type pointSet struct {
	b      *builder
	cell   *cell
	taken  [][]float64 // the cell's samples, then the new points
	points [][]float64 // the new points, as the gate's inputs
}

func (b *builder) newPointSet(c *cell) *pointSet {
	d := &pointSet{b: b, cell: c, taken: make([][]float64, len(c.samples))}
	for i, s := range c.samples {
		d.taken[i] = make([]float64, len(c.box))
		for axis, in := range c.box {
			d.taken[i][axis] = (s.x[axis] - in.lo) / in.width()
		}
	}
	return d
}

// add takes a point unless it is within gap of another.
func (d *pointSet) add(fractions []float64, gap float64) {
	if _, distance := d.nearest(fractions); distance > gap {
		d.points, d.taken = append(d.points, d.cell.point(fractions)), append(d.taken, fractions)
	}
}

// nearest returns the nearest of the cell's samples, and the distance to the
// nearest point, new ones included.
func (d *pointSet) nearest(fractions []float64) (s *sample, least float64) {
	d.b.spend(len(d.taken) / 8)
	least = 1
	for i, p := range d.taken {
		if distance := distance(fractions, p); distance <= least {
			least = distance
			if i < len(d.cell.samples) {
				s = d.cell.samples[i]
			}
		}
	}
	return s, least
}

// random draws a point, often on a face. Each value of an input that is a side
// wire costs new curves, so those keep to a grid.
func (d *pointSet) random() []float64 {
	fractions := make([]float64, len(d.b.shared))
	for axis, shared := range d.b.shared {
		fractions[axis] = analoggate.Clamp(1.2*d.b.Rand().Float64() - 0.1)
		if shared && len(fractions) > 1 {
			fractions[axis] = math.Round(fractions[axis]*32) / 32
		}
	}
	return fractions
}

// bestOf returns the best of some random points.
func (d *pointSet) bestOf(count int, score func(fractions []float64) float64) (best []float64) {
	bestScore := math.Inf(-1)
	for range count {
		fractions := d.random()
		if s := score(fractions); best == nil || s > bestScore {
			best, bestScore = fractions, s
		}
	}
	return best
}

// survey returns the points that a cell still needs before its first fit: a
// lattice, at whose corners a crease that clips the cell shows most, and then the
// emptiest places.
func (b *builder) survey(c *cell) [][]float64 {
	d, inputs := b.newPointSet(c), len(c.box)
	want, perAxis := 2*analoggate.CubicTerms(inputs), 2
	if inputs == 0 {
		want = 1
	} else if c == b.w.root {
		// This is all that a simple gate is ever asked, so it grows with the
		// precision wanted.
		want = max(want, int(float64(firstSamples+firstSamplesPerPair*inputs*inputs)*b.thoroughness()))
	}
	for inputs > 0 && math.Pow(float64(2*perAxis-1), float64(inputs)) <= 0.8*float64(want) {
		perAxis = 2*perAxis - 1
	}
	for _, fractions := range lattice(inputs, perAxis) {
		d.add(fractions, 1e-9)
	}
	for try := 0; len(d.taken) < want && try < 2*want; try++ {
		d.add(d.bestOf(8, func(fractions []float64) float64 {
			_, clearance := d.nearest(fractions)
			return clearance
		}), 1e-9)
	}
	return d.points
}

// trials returns fresh points on which a new patch is most likely to fail.
func (b *builder) trials(c *cell) [][]float64 {
	d, inputs := b.newPointSet(c), len(c.box)
	value := func(fractions []float64) float64 { return c.at(c.point(fractions)) }

	// Far from the samples, where the output is sensitive.
	for range trialsPerInput * (inputs + 1) {
		d.add(d.bestOf(8, func(fractions []float64) float64 {
			s, clearance := d.nearest(fractions)
			if y := value(fractions); s != nil {
				clearance *= s.slope(interval{y, y}) + 0.01
			}
			return clearance
		}), 1e-9)
	}
	// At the extremes, where the gate may reach values that no sample has.
	const gap = 0.02
	for _, sign := range []float64{-1, 1} {
		d.add(d.bestOf(64*inputs, func(fractions []float64) float64 { return sign * value(fractions) }), gap)
	}
	d.addRamps()
	d.addRivals()
	return d.points
}

// addRamps adds points halfway up the patch's longest climbs between neighbouring
// samples. A patch may fit them all by leaping from one branch to another, through
// values that the gate never takes there.
func (d *pointSet) addRamps() {
	type ramp struct {
		from, to int
		detour   float64
	}
	var ramps []ramp
	c := d.cell
	values := make([]float64, len(c.samples))
	for i, s := range c.samples {
		values[i] = c.at(s.x)
	}
	reach := c.neighbourhood()
	for i, s := range c.samples {
		d.b.spend(i)
		worst := ramp{detour: d.b.w.tolerance}
		for j := range c.samples {
			if distance(d.taken[i], d.taken[j]) > reach || values[j] <= values[i] {
				continue
			}
			for _, curve := range s.curves {
				line := &curve.predicted
				if detour := line.span(interval{values[i], values[j]}) - 0.9*math.Abs(line.at(values[j])-line.at(values[i])); detour > worst.detour {
					worst = ramp{i, j, detour}
				}
			}
		}
		if worst.from != worst.to {
			ramps = append(ramps, worst)
		}
	}
	slices.SortStableFunc(ramps, func(a, b ramp) int { return cmp.Compare(b.detour, a.detour) })
	for _, r := range ramps[:min(len(ramps), 2*len(c.box)+2)] {
		from, to := d.taken[r.from], d.taken[r.to]
		for range 12 {
			if middle := midpoint(from, to); c.at(c.point(middle)) < (values[r.from]+values[r.to])/2 {
				from = middle
			} else {
				to = middle
			}
		}
		d.add(from, 1e-6)
	}
}

// addRivals adds points between neighbouring samples where another branch of one
// is about as near to the other as the patch's own value. The gate may cross a fold
// in the curves there and come back, while the patch sails smoothly past.
func (d *pointSet) addRivals() {
	type pair struct {
		from, to int
		gap      float64
	}
	var pairs []pair
	c, reach := d.cell, d.cell.neighbourhood()
	for i, s := range c.samples {
		if len(s.branches) < 2 {
			continue
		}
		d.b.spend(len(c.samples))
		own := s.nearest(c.at(s.x))
		for j, t := range c.samples {
			if i == j || distance(d.taken[i], d.taken[j]) > reach {
				continue
			}
			const plausibleSlope = 3
			y, gap := c.at(t.x), distance(s.x, t.x)
			for k := range s.branches {
				if rival := &s.branches[k]; rival != own && math.Abs(rival.nearest(y)-y) < plausibleSlope*gap {
					if stake := rival.slope * math.Abs(rival.middle()-own.middle()); stake > 2*d.b.w.tolerance {
						pairs = append(pairs, pair{i, j, gap})
					}
				}
			}
		}
	}
	d.b.Rand().Shuffle(len(pairs), func(i, j int) { pairs[i], pairs[j] = pairs[j], pairs[i] })
	most := len(d.points) + len(c.samples)/2
	for _, p := range pairs {
		if len(d.points) < most && p.gap > 1.0/32 {
			d.add(midpoint(d.taken[p.from], d.taken[p.to]), reach/5)
		}
	}
}

// neighbourhood returns a fraction of the cell's sides that takes in the nearest
// few samples to a point.
func (c *cell) neighbourhood() float64 {
	return 1.5 * math.Pow(float64(len(c.samples)), -1/float64(len(c.box)))
}

func midpoint(a, b []float64) []float64 {
	middle := make([]float64, len(a))
	for i := range middle {
		middle[i] = (a[i] + b[i]) / 2
	}
	return middle
}
