package diagnose

import (
	"cmp"
	"math"
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
)

// A cover is a short sum of products that holds some points and avoids others. It
// is repaired as points arrive. Its methods return the steps that they took.
type cover struct {
	inside, outside []packed.Vector
	cubes           []cube
	stale           bool // some inside point may be in no cube
}

// A cube holds the points that agree with its corner wherever it cares.
type cube struct{ corner, cares packed.Vector }

func (c cube) holds(point packed.Vector) bool {
	for i, word := range point {
		if (word^c.corner[i])&c.cares[i] != 0 {
			return false
		}
	}
	return true
}

func (c *cover) holds(point packed.Vector) bool {
	return slices.ContainsFunc(c.cubes, func(q cube) bool { return q.holds(point) })
}

func (c *cover) add(point packed.Vector, inside bool) (steps int) {
	steps = len(c.cubes)
	if c.holds(point) != inside {
		c.stale = true
	}
	if inside {
		c.inside = append(c.inside, point)
	} else {
		c.outside = append(c.outside, point)
		c.cubes = slices.DeleteFunc(c.cubes, func(q cube) bool { return q.holds(point) })
	}
	return steps
}

// complete adds cubes until every inside point is in one, and then drops those
// that the rest make needless.
func (c *cover) complete(width int, useless func(i, value int) bool, poll func()) (steps int) {
	if !c.stale {
		return 0
	}
	c.stale = false
	for _, point := range c.inside {
		if !c.holds(point) {
			poll()
			c.cubes = append(c.cubes, c.expand(point, width, useless))
			steps += 4 * width * (len(c.inside) + len(c.outside))
		}
	}
	depth := make([]int, len(c.inside))
	for _, q := range c.cubes {
		poll()
		for i, point := range c.inside {
			if q.holds(point) {
				depth[i]++
			}
		}
	}
	steps += 8 * len(c.cubes) * len(c.inside)
	c.cubes = slices.DeleteFunc(c.cubes, func(q cube) bool {
		for i, point := range c.inside {
			if depth[i] == 1 && q.holds(point) {
				return false
			}
		}
		for i, point := range c.inside {
			if q.holds(point) {
				depth[i]--
			}
		}
		return true
	})
	return steps
}

// expand returns a largest cube around a point. It first lets go of the useless
// literals, and then of those that keep out more inside points than outside ones.
func (c *cover) expand(point packed.Vector, width int, useless func(i, value int) bool) cube {
	q := cube{point, packed.NewVector(width)}
	order, worth := make([]int, width), make([]int, width)
	for i := range width {
		order[i] = i
		q.cares.Set(i, true)
		if useless(i, point.Bit(i)) {
			worth[i] = math.MinInt
			continue
		}
		for _, p := range c.outside {
			worth[i] += (p.Bit(i) ^ point.Bit(i)) * len(c.inside)
		}
		for _, p := range c.inside {
			worth[i] -= (p.Bit(i) ^ point.Bit(i)) * len(c.outside)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(worth[a], worth[b]) })
	for _, i := range order {
		q.cares.Flip(i)
		if slices.ContainsFunc(c.outside, q.holds) {
			q.cares.Flip(i)
		}
	}
	return q
}

// strings returns the cubes as BLIF writes them.
func (c *cover) strings(width int) []string {
	cubes := make([]string, len(c.cubes))
	text := make([]byte, width)
	for k, q := range c.cubes {
		for i := range text {
			text[i] = "--01"[2*q.cares.Bit(i)+q.corner.Bit(i)]
		}
		cubes[k] = string(text)
	}
	return cubes
}

// size returns the number of points added.
func (c *cover) size() int { return len(c.inside) + len(c.outside) }
