package function

// This file steers tests to corners: points at which many single flips change the value, as
// where a number equals the bound that it is compared with. Special cases gather there, and
// chance almost never reaches one.

import (
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/bdd"
)

// measure brings the states' heights up to date. They only guide tests, so in a large
// graph a few edits may wait.
func (g *graph) measure() {
	if g.edits <= g.size()/256 {
		return
	}
	g.edits = 0
	for level := range slices.Backward(g.order) {
		for _, r := range g.cuts[level].states {
			child := g.nodes[r].Child
			g.states[r].height = int32(bdd.Leaf(!g.idle(r))) + max(g.states[child[0]].height, g.states[child[1]].height)
		}
	}
}

// A trail is a prefix of a point: the state that it reaches, and the other states that it
// would reach if one of its bits were flipped.
type trail struct {
	state   bdd.Ref
	detours [maxDetours]detour
	count   int   // of detours
	flips   int32 // of all of them
}

// A detour is a state, and the number of single flips that lead to it.
type detour struct {
	state bdd.Ref
	flips int32
}

// advance extends t by a bit.
func (g *graph) advance(t *trail, bit int) {
	child, old := g.nodes[t.state].Child, t.detours[:t.count]
	t.state, t.count, t.flips = child[bit], 0, 0
	for _, d := range old {
		t.add(detour{g.nodes[d.state].Child[bit], d.flips})
	}
	t.add(detour{child[bit^1], 1})
}

func (t *trail) add(d detour) {
	i := slices.IndexFunc(t.detours[:t.count], func(kept detour) bool { return kept.state == d.state })
	switch {
	case i >= 0:
		t.detours[i].flips += d.flips
	case d.state == t.state || t.count == maxDetours:
		return
	default:
		t.detours[t.count] = d
		t.count++
	}
	t.flips += d.flips
}

// promise weighs the flips that still matter after a bit, and the variables that may yet.
func (g *graph) promise(t *trail, bit int) int32 {
	next := g.nodes[t.state].Child[bit]
	promise := g.states[next].height
	for _, d := range t.detours[:t.count] {
		if g.nodes[d.state].Child[bit] != next {
			promise += flipWorth * d.flips
		}
	}
	return promise
}

// endInCorner overwrites bits of x from a level down so that it ends in a corner. It keeps
// each bit whose opposite promises no more than slack extra.
func (g *graph) endInCorner(x packed.Vector, from int, slack int32) {
	g.measure()
	t := trail{state: g.root}
	for level, variable := range g.order {
		bit := x.Bit(variable)
		if gain := g.promise(&t, bit^1) - g.promise(&t, bit); level >= from && (gain > slack || gain > 0 && g.idle(t.state)) {
			x.Flip(variable)
		}
		g.advance(&t, x.Bit(variable))
	}
}

// cornerPrefixes returns for each state a point whose prefix leads there, has many flips
// that still matter, and is otherwise near the background. A later bit may undo those
// flips, so at each edge a prefix may also start afresh from the nearest.
func (g *graph) cornerPrefixes(b background) []packed.Vector {
	type prefix struct {
		point packed.Vector
		trail trail
		cost  int32 // bits that depart from the background, less the worth of the flips
	}
	best, x := make([]prefix, len(g.nodes)), slices.Clone(b.point)
	best[g.root] = prefix{point: b.point, trail: trail{state: g.root}}
	for e := range g.edgesDown {
		r, variable := e.source(), g.variable(e.source())
		for _, p := range []prefix{{x, trail{state: r}, g.lead(x, b, b.entries[r])}, best[r]} {
			before := p.trail.flips
			g.advance(&p.trail, e.bit())
			p.cost += int32(e.bit()^b.point.Bit(variable)) - flipWorth*(p.trail.flips-before)
			if to := &best[g.target(e)]; to.point == nil || p.cost < to.cost {
				*to = prefix{slices.Clone(p.point), p.trail, p.cost}
				to.point.Set(variable, e.bit() == 1)
			}
		}
	}
	points := make([]packed.Vector, len(best))
	for r, p := range best {
		points[r] = p.point
	}
	return points
}
