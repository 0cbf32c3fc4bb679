package diagnose

import (
	"cmp"
	"slices"

	"github.com/querylearn/querylearn/internal/learn/search"
	"github.com/querylearn/querylearn/internal/model/circuit"
	"github.com/querylearn/querylearn/internal/model/logic"
)

// A cover is a short sum of products that holds some patterns and avoids others. It is
// repaired as patterns arrive, by the expand and irredundant steps of Espresso.
type cover struct {
	inside, outside [][]int
	cubes           logic.Cover
	stale           bool // some inside pattern may be in no cube
}

func (c *cover) holds(pattern []int) bool {
	return slices.ContainsFunc(c.cubes, func(q logic.Cube) bool { return circuit.Satisfies(pattern, q) })
}

// size returns the number of patterns added.
func (c *cover) size() int { return len(c.inside) + len(c.outside) }

func (c *cover) add(pattern []int, inside bool) {
	c.stale = c.stale || c.holds(pattern) != inside
	if inside {
		c.inside = append(c.inside, pattern)
	} else {
		c.outside = append(c.outside, pattern)
		c.cubes = slices.DeleteFunc(c.cubes, func(q logic.Cube) bool { return circuit.Satisfies(pattern, q) })
	}
}

// complete adds cubes until every inside pattern is in one, and then drops those
// that the rest make needless.
func (c *cover) complete(spend func(steps int)) {
	if !c.stale {
		return
	}
	c.stale = false
	for _, pattern := range c.inside {
		if !c.holds(pattern) {
			spend(len(pattern) * c.size())
			c.cubes = append(c.cubes, c.expand(pattern))
		}
	}
	held, holders := make([][]int, len(c.cubes)), make([]int, len(c.inside))
	for k, q := range c.cubes {
		spend(4 * len(c.inside))
		for i, pattern := range c.inside {
			if circuit.Satisfies(pattern, q) {
				held[k] = append(held[k], i)
				holders[i]++
			}
		}
	}
	var needed logic.Cover
	for k, q := range c.cubes {
		if slices.ContainsFunc(held[k], func(i int) bool { return holders[i] == 1 }) {
			needed = append(needed, q)
			continue
		}
		for _, i := range held[k] {
			holders[i]--
		}
	}
	c.cubes = needed
}

// expand returns a largest cube around a pattern. It first lets go of the literals that
// keep out more inside patterns than outside ones.
func (c *cover) expand(pattern []int) (cube logic.Cube) {
	worth := make([]int, len(pattern))
	keptOutBy := make([]int, len(c.outside)) // how many literals
	for i, v := range pattern {
		for k, p := range c.outside {
			worth[i] += (p[i] ^ v) * len(c.inside)
			keptOutBy[k] += p[i] ^ v
		}
		for _, p := range c.inside {
			worth[i] -= (p[i] ^ v) * len(c.outside)
		}
	}
	order := search.Range(len(pattern))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(worth[a], worth[b]) })
literals:
	for _, i := range order {
		for k, p := range c.outside {
			if p[i] != pattern[i] && keptOutBy[k] == 1 {
				cube = append(cube, logic.Input(i).NotIf(pattern[i] == 0))
				continue literals
			}
		}
		for k, p := range c.outside {
			keptOutBy[k] -= p[i] ^ pattern[i]
		}
	}
	slices.Sort(cube)
	return cube
}
