package analog

import (
	"cmp"
	"math"
	"slices"
)

// An interval is a closed range of a wire's values.
type interval struct{ lo, hi float64 }

func (i interval) middle() float64           { return (i.lo + i.hi) / 2 }
func (i interval) width() float64            { return i.hi - i.lo }
func (i interval) nearest(y float64) float64 { return max(i.lo, min(i.hi, y)) }

// A valueSet is a list of disjoint intervals in increasing order.
type valueSet []interval

var anyValue = valueSet{{0, 1}}

// nearest returns the value in a set, which is not empty, that is nearest to y.
func (set valueSet) nearest(y float64) float64 {
	return slices.MinFunc(set, func(a, b interval) int {
		return cmp.Compare(math.Abs(a.nearest(y)-y), math.Abs(b.nearest(y)-y))
	}).nearest(y)
}

// A polyline gives the output as a function of one wire's value. Its knots run
// from 0 to 1.
type polyline struct{ ys, outputs []float64 }

// trace follows f, to within about tolerance if none of its features is narrower
// than half a step. Tables jump a little from cell to cell and the target does not,
// so jumps are smoothed away.
func trace(f func(float64) float64, steps int, tolerance float64) polyline {
	const finest = 1.0 / 32768
	var jumps []anchor
	p := polyline{make([]float64, 1, 32), append(make([]float64, 0, 32), f(0))}
	var extend func(y, output float64)
	extend = func(y, output float64) {
		from := p.ys[len(p.ys)-1]
		middle := (from + y) / 2
		between := f(middle)
		switch last := p.outputs[len(p.ys)-1]; {
		case math.Abs(between-(last+output)/2) <= tolerance:
			p.add(middle, between)
			p.add(y, output)
		case y-from > finest:
			extend(middle, between)
			extend(y, output)
		default:
			jumps = append(jumps, anchor{middle, output - last})
			p.add(y, output)
		}
	}
	for i := 1; i <= steps; i++ {
		y := float64(i) / float64(steps)
		extend(y, f(y))
	}
	for _, jump := range jumps {
		for i, y := range p.ys {
			p.outputs[i] -= math.Copysign(max(0, 1-math.Abs(y-jump.y)/anchorSpacing), y-jump.y) * jump.offset / 2
		}
	}
	return p
}

// add appends a knot, which replaces the last if the line goes straight on.
func (p *polyline) add(y, output float64) {
	if n := len(p.ys) - 1; n > 0 && math.Abs(p.along(n, y)-output) < 1e-9 {
		p.ys, p.outputs = p.ys[:n], p.outputs[:n]
	}
	p.ys, p.outputs = append(p.ys, y), append(p.outputs, output)
}

// segment returns the knot that ends the segment over y.
func (p *polyline) segment(y float64) int {
	i, _ := slices.BinarySearch(p.ys[1:len(p.ys)-1], y)
	return i + 1
}

func (p *polyline) along(segment int, y float64) float64 {
	share := (y - p.ys[segment-1]) / (p.ys[segment] - p.ys[segment-1])
	return p.outputs[segment-1] + share*(p.outputs[segment]-p.outputs[segment-1])
}

func (p *polyline) at(y float64) float64 { return p.along(p.segment(y), y) }

// cut returns the values in set whose output is within band of answer.
func (p *polyline) cut(set valueSet, answer, band float64) (kept valueSet) {
	for _, in := range set {
		for i := p.segment(in.lo); i < len(p.ys) && p.ys[i-1] <= in.hi; i++ {
			from, to := p.outputs[i-1]-answer, p.outputs[i]-answer
			if from > band && to > band || from < -band && to < -band {
				continue
			}
			part := interval{max(p.ys[i-1], in.lo), min(p.ys[i], in.hi)}
			if from != to {
				run := (p.ys[i] - p.ys[i-1]) / (to - from)
				a, b := p.ys[i-1]-(from+band)*run, p.ys[i-1]-(from-band)*run
				part = interval{max(part.lo, min(a, b)), min(part.hi, max(a, b))}
			}
			switch last := len(kept) - 1; {
			case part.lo > part.hi:
			case last >= 0 && part.lo <= kept[last].hi+1e-12:
				kept[last].hi = part.hi
			default:
				kept = append(kept, part)
			}
		}
	}
	return kept
}

// span returns how much the output varies over set.
func (p *polyline) span(set ...interval) float64 {
	lo, hi := math.Inf(1), math.Inf(-1)
	see := func(output float64) { lo, hi = min(lo, output), max(hi, output) }
	for _, in := range set {
		i := p.segment(in.lo)
		see(p.along(i, in.lo))
		for ; i < len(p.ys)-1 && p.ys[i] < in.hi; i++ {
			see(p.outputs[i])
		}
		see(p.along(i, in.hi))
	}
	return hi - lo
}

// slope returns the steeper of the mean slopes just outside the ends of in.
func (p *polyline) slope(in interval) float64 {
	const reach = 1.0 / 64
	return max(p.span(interval{max(0, in.lo-reach), in.lo}), p.span(interval{in.hi, min(1, in.hi+reach)})) / reach
}

// A curve is the response to one path. The hypothesis predicts its shape, and
// anchors correct that where readings fall, so that the errors of a wire's
// readers do not pass into its own table.
type curve struct {
	path      *path
	predicted polyline
	corrected polyline
	anchors   []anchor // by value

	// lone marks a curve that few readings use. It is anchored at each reading
	// and not on a grid.
	lone    bool
	gridded bool // its grid has been asked
}

// An anchor is how far the answer lay above the prediction with the wire fixed
// to y.
type anchor struct{ y, offset float64 }

func (c *curve) findAnchor(y float64) (int, bool) {
	return slices.BinarySearchFunc(c.anchors, y, func(a anchor, y float64) int { return cmp.Compare(a.y, y) })
}

func (c *curve) addAnchor(y, answer float64) {
	at, found := c.findAnchor(y)
	if found {
		return
	}
	c.anchors = slices.Insert(c.anchors, at, anchor{y, answer - c.predicted.at(y)})

	ys := slices.Concat(c.corrected.ys, []float64{max(0, y-anchorReach), y, min(1, y+anchorReach)})
	slices.Sort(ys)
	ys = slices.Compact(ys)
	c.corrected = polyline{ys, make([]float64, len(ys))}
	next := 0
	for i, y := range ys {
		for next < len(c.anchors) && c.anchors[next].y < y {
			next++
		}
		// A correction fades out toward the next anchor, or sooner.
		reach := anchorReach
		around := c.anchors[max(next-1, 0):min(next+1, len(c.anchors))]
		if len(around) == 2 {
			reach = min(reach, around[1].y-around[0].y)
		}
		c.corrected.outputs[i] = c.predicted.at(y)
		for _, a := range around {
			c.corrected.outputs[i] += a.offset * max(0, 1-math.Abs(y-a.y)/reach)
		}
	}
}

// missingAnchor returns a value to fix the wire to, unless the curve is already
// trusted at y. Anchors lie on binary fractions so that readings share them.
func (c *curve) missingAnchor(y float64, p precision) (at float64, missing bool) {
	if len(c.path.Wires) == 1 {
		return 0, false // the wire is the output
	}
	near := func(at float64) bool {
		return math.Abs(at-y) <= anchorSpacing/2 && c.predicted.span(interval{min(at, y), max(at, y)}) <= p.tolerance/2
	}
	i, _ := c.findAnchor(y)
	around := c.anchors[max(i-1, 0):min(i+1, len(c.anchors))]
	if slices.ContainsFunc(around, func(a anchor) bool { return near(a.y) }) ||
		len(around) == 2 && around[1].y-around[0].y <= anchorSpacing &&
			math.Abs(around[1].offset-around[0].offset) <= p.tolerance/4+2*p.noise {
		return 0, false
	}
	for step := anchorSpacing; step > 1e-6; step /= 2 {
		at = math.Round(y/step) * step
		if near(at) {
			return at, true
		}
		for _, end := range []float64{at, at + math.Copysign(step, y-at)} {
			if _, found := c.findAnchor(end); !found && !c.lone {
				return end, true
			}
		}
	}
	return 0, false
}
