package function

// This file writes paths of the graph into points.

import (
	"math/rand/v2"
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/bdd"
)

// separate overwrites bits of x so that two states of a cut differ on it. It keeps the
// bits that make no difference to either, and if told to follow x as many others as it can.
func (g *graph) separate(x packed.Vector, a, b bdd.Ref, rng *rand.Rand, follow bool) {
	for _, variable := range g.order[g.level(a):] {
		if a == b {
			return
		}
		as, bs, bit := g.nodes[a].Child, g.nodes[b].Child, x.Bit(variable)
		if as[0] != as[1] || bs[0] != bs[1] {
			if !follow {
				bit = int(rng.Uint32() & 1)
			}
			if as[bit] == bs[bit] {
				bit ^= 1
			}
			x.Set(variable, bit == 1)
		}
		a, b = as[bit], bs[bit]
	}
}

// reach overwrites bits of x so that it leads to r. It keeps the bits that make no
// difference, and if told to follow x most of the others.
func (g *graph) reach(x packed.Vector, r bdd.Ref, rng *rand.Rand, follow bool) {
	for level := g.level(r) - 1; level >= 0; level-- {
		parents, variable := g.states[r].parents, g.order[level]
		e := parents[rng.IntN(len(parents))]
		for tries := min(3, 2*len(parents)-2); follow && tries > 0 && e.bit() != x.Bit(variable); tries-- {
			e = parents[rng.IntN(len(parents))]
		}
		r = e.source()
		if !g.idle(r) {
			x.Set(variable, e.bit() == 1)
		}
	}
}

// nearestEntries returns for each state the last edge of a prefix that leads to it and
// departs from x in as few bits as can be.
func (g *graph) nearestEntries(x packed.Vector) []edge {
	entries, distances := make([]edge, len(g.nodes)), make([]int, len(g.nodes))
	for e := range g.edgesDown {
		departs := e.bit() ^ x.Bit(g.variable(e.source()))
		to, distance := g.target(e), distances[e.source()]+departs
		if entries[to] == noEdge || distance < distances[to] || distance == distances[to] && departs == 0 {
			entries[to], distances[to] = e, distance
		}
	}
	return entries
}

// endWithDiscriminator overwrites the free variables from r down with the suffix that tells
// r from its nearest relatives.
func (g *graph) endWithDiscriminator(x packed.Vector, r bdd.Ref) {
	if at := g.states[r].fork; at >= 0 {
		for _, variable := range g.order[g.level(r):] {
			x.Set(variable, g.forks[at].suffix.At(variable))
		}
	}
}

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

// A detour is a state that a prefix would reach if one of its bits were flipped, and the
// number of such bits.
type detour struct {
	state bdd.Ref
	flips int32
}

// endInCorner overwrites bits of x from a level down so that it is a corner: many single
// flips change its value, as where a number equals the bound that it is compared with.
// Special cases gather there, and chance almost never reaches one. It keeps each bit
// whose opposite promises no more than slack extra.
func (g *graph) endInCorner(x packed.Vector, from int, slack int32) {
	g.measure()
	r, detours := g.root, make([]detour, 0, maxDetours+1)
	// promise weighs the flips that still matter after a bit, and the variables that may yet.
	promise := func(bit int) int32 {
		next := g.nodes[r].Child[bit]
		promise := g.states[next].height
		for _, d := range detours {
			if g.nodes[d.state].Child[bit] != next {
				promise += flipWorth * d.flips
			}
		}
		return promise
	}
	for level, variable := range g.order {
		bit := x.Bit(variable)
		if gain := promise(bit^1) - promise(bit); level >= from && (gain > slack || gain > 0 && g.idle(r)) {
			bit ^= 1
			x.Flip(variable)
		}
		for i, d := range detours {
			detours[i].state = g.nodes[d.state].Child[bit]
		}
		all := append(detours, detour{g.nodes[r].Child[bit^1], 1})
		r, detours = g.nodes[r].Child[bit], detours[:0]
		for _, d := range all {
			if i := slices.IndexFunc(detours, func(kept detour) bool { return kept.state == d.state }); i >= 0 {
				detours[i].flips += d.flips
			} else if d.state != r && len(detours) < maxDetours {
				detours = append(detours, d)
			}
		}
	}
}
