package function

// This file writes paths of the graph into points.

import (
	"math/rand/v2"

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
