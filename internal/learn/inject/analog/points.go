package analog

import (
	"cmp"
	"math"
	"slices"

	"github.com/querylearn/querylearn/internal/learn/search"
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
	d.addUnseenValue()
	return d.points
}

// addUnseenValue adds a point at which the patch is in the middle of the widest gap
// between its values at the samples. A patch may fit them all by leaping through values
// that the gate never takes there.
func (d *pointSet) addUnseenValue() {
	value := func(fractions []float64) float64 { return d.cell.at(d.cell.point(fractions)) }
	order, values := search.Range(len(d.cell.samples)), make([]float64, len(d.cell.samples))
	for i := range order {
		values[i] = value(d.taken[i])
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(values[i], values[j]) })
	rise := func(k int) float64 { return values[order[k+1]] - values[order[k]] }
	k := slices.MaxFunc(search.Range(len(order)-1), func(j, k int) int { return cmp.Compare(rise(j), rise(k)) })

	from, to, wanted := d.taken[order[k]], d.taken[order[k+1]], values[order[k]]+rise(k)/2
	for range 16 {
		if middle := midpoint(from, to); value(middle) < wanted {
			from = middle
		} else {
			to = middle
		}
	}
	d.add(from, 1e-6)
}

func midpoint(a, b []float64) []float64 {
	middle := make([]float64, len(a))
	for i := range middle {
		middle[i] = (a[i] + b[i]) / 2
	}
	return middle
}
