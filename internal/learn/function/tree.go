package function

// This file holds the discrimination trees, one for each cut. A prefix is sorted
// into a state by asking it with the suffix of each fork on its way down.

import (
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/bdd"
)

// A branch is the number of a fork, or the complement of a state's.
type branch int32

const noFork branch = -1

func (b branch) isState() bool  { return b < 0 }
func (b branch) state() bdd.Ref { return bdd.Ref(^b) }
func tip(r bdd.Ref) branch      { return branch(^r) }

// A fork splits states by the answer to their access followed by its discriminator.
type fork struct {
	suffix packed.Vector // a point of the subcube, of which only the end counts
	side   [2]branch     // by answer
}

func (g *graph) addFork(suffix packed.Vector, side [2]branch) branch {
	added := branch(len(g.forks))
	for _, b := range side {
		if b.isState() {
			g.states[b.state()].fork = added
		}
	}
	g.forks = append(g.forks, fork{suffix, side})
	return added
}

// graft puts a fork in the place of a state, to tell it from a new state that
// has the given answer.
func (g *graph) graft(old, fresh bdd.Ref, suffix packed.Vector, answer bool) {
	parent := g.states[old].fork
	side := [2]branch{tip(old), tip(old)}
	side[bdd.Leaf(answer)] = tip(fresh)
	b := g.addFork(suffix, side)
	if parent == noFork {
		g.cuts[g.level(old)].tree = b
	} else {
		side := g.forks[parent].side[:]
		side[slices.Index(side, tip(old))] = b
	}
}

// copyTree returns a copy of a tree with its states replaced. The replacement
// may drop one state of the last cut.
func (g *graph) copyTree(b branch, replace func(bdd.Ref) (r bdd.Ref, keep bool)) branch {
	const dropped = ^branch(bdd.False)
	if b.isState() {
		if r, keep := replace(b.state()); keep {
			return tip(r)
		}
		return dropped
	}
	f := g.forks[b]
	side := [2]branch{g.copyTree(f.side[0], replace), g.copyTree(f.side[1], replace)}
	if i := slices.Index(side[:], dropped); i >= 0 {
		return side[1-i]
	}
	return g.addFork(f.suffix, side)
}

// plantTrees derives every tree from the edges of a minimal automaton. Each
// suffix is a bit followed by a suffix of the next cut.
func (g *graph) plantTrees() {
	// Number each cut's states from left to right. Those on the false side of a
	// fork are the ones below its boundary.
	places, boundaries := make([]int, len(g.nodes)), []int{1}
	places[bdd.True] = 1
	g.cuts[len(g.order)].tree = g.addFork(g.base, [2]branch{tip(bdd.False), tip(bdd.True)})

	var plant func(level int, states []bdd.Ref, offset int) branch
	plant = func(level int, states []bdd.Ref, offset int) branch {
		if len(states) == 1 {
			places[states[0]] = offset
			return tip(states[0])
		}
		var best struct {
			fork                branch
			bit, left, evenness int
		}
		stay := g.base.Bit(g.order[level])
		for _, bit := range [2]int{stay, 1 - stay} {
			low, high := len(g.nodes), 0
			for _, r := range states {
				low, high = min(low, places[g.nodes[r].Child[bit]]), max(high, places[g.nodes[r].Child[bit]])
			}
			if low == high {
				continue
			}
			b, left := g.cuts[level+1].tree, 0
			for high < boundaries[b] || low >= boundaries[b] {
				b = g.forks[b].side[bdd.Leaf(low >= boundaries[b])]
			}
			for _, r := range states {
				if places[g.nodes[r].Child[bit]] < boundaries[b] {
					left++
				}
			}
			if evenness := min(left, len(states)-left); evenness > best.evenness {
				best.fork, best.bit, best.left, best.evenness = b, bit, left, evenness
			}
		}
		left := 0
		for i, r := range states {
			if places[g.nodes[r].Child[best.bit]] < boundaries[best.fork] {
				states[left], states[i] = r, states[left]
				left++
			}
		}
		suffix := g.forks[best.fork].suffix
		if best.bit != stay {
			suffix = slices.Clone(suffix)
			suffix.Flip(g.order[level])
		}
		side := [2]branch{plant(level, states[:left], offset), plant(level, states[left:], offset+left)}
		boundaries = append(boundaries, offset+left)
		return g.addFork(suffix, side)
	}
	for level := range slices.Backward(g.order) {
		g.cuts[level].tree = plant(level, g.cuts[level].states, 0)
	}
}
