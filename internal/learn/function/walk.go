package function

// This file writes paths of the automaton into points.

import (
	"math/rand/v2"
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/bdd"
)

// A gait says how a walk chooses among edges.
type gait int

const (
	walkRandom gait = iota
	walkFollow      // keeps the bits that the point has
	walkLong        // passes as many states that are not idle as it can
)

// measure brings the states' heights and depths, and the sinks, up to date. They
// only guide tests, so in a large automaton a few edits may wait.
func (g *graph) measure() {
	if g.edits <= g.size()/256 {
		return
	}
	g.edits = 0
	step := func(r bdd.Ref) int32 { return int32(bdd.Leaf(!g.idle(r))) }
	for level := range slices.Backward(g.order) {
		for _, r := range g.cuts[level].states {
			child := g.nodes[r].Child
			g.states[r].height, g.states[r].depth = step(r)+max(g.states[child[0]].height, g.states[child[1]].height), 0
		}
	}
	g.sinks = g.sinks[:0]
	varies := func(e edge) bool { return g.states[e.source()].height > 0 }
	for level := range g.order {
		for _, r := range g.cuts[level].states {
			if s := &g.states[r]; s.height == 0 && slices.ContainsFunc(s.parents, varies) {
				g.sinks = append(g.sinks, r)
			}
			for _, child := range g.nodes[r].Child {
				g.states[child].depth = max(g.states[child].depth, g.states[r].depth+step(r))
			}
		}
	}
}

// separate overwrites bits of x so that two states of a cut differ on it. It
// keeps the bits that make no difference to either.
func (g *graph) separate(x packed.Vector, a, b bdd.Ref, rng *rand.Rand, how gait) {
	for _, variable := range g.order[g.level(a):] {
		as, bs := g.nodes[a].Child, g.nodes[b].Child
		bit := x.Bit(variable)
		if as[0] != as[1] || bs[0] != bs[1] {
			coins := rng.Uint32()
			if how != walkFollow {
				bit = int(coins & 1)
			}
			height := func(bit int) int32 { return max(g.states[as[bit]].height, g.states[bs[bit]].height) }
			if as[bit] == bs[bit] || how == walkLong && as[1-bit] != bs[1-bit] && height(1-bit) > height(bit) && coins&126 != 0 {
				bit ^= 1
			}
			x.Set(variable, bit == 1)
		}
		if a, b = as[bit], bs[bit]; a == b {
			return
		}
	}
}

// reach overwrites bits of x so that it leads to r. It keeps the bits that make
// no difference.
func (g *graph) reach(x packed.Vector, r bdd.Ref, rng *rand.Rand, how gait) {
	for level := g.level(r) - 1; level >= 0; level-- {
		parents, variable := g.states[r].parents, g.order[level]
		e := parents[0]
		if len(parents) > 1 {
			coins := rng.Uint64()
			pick := func() edge {
				coins = coins*0x5851f42d4c957f2d + 1
				return parents[coins>>32*uint64(len(parents))>>32]
			}
			e = pick()
			for tries := 3; tries > 0 && how != walkRandom; tries-- {
				if rival := pick(); how == walkFollow && e.bit() != x.Bit(variable) ||
					how == walkLong && g.states[rival.source()].depth > g.states[e.source()].depth {
					e = rival
				}
			}
		}
		if r = e.source(); !g.idle(r) {
			x.Set(variable, e.bit() == 1)
		}
	}
}
