package function

// This file steers tests to corners: points at which many variables decide the
// answer at once, as they do where a number equals the bound that it is compared
// with. Special cases gather there, and chance almost never reaches one.

import (
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/bdd"
)

// A trail is a prefix of a point: the state that it reaches, and the other states
// that it would reach if one of its bits were flipped.
type trail struct {
	state   bdd.Ref
	shadows [maxShadows]shadow
	count   int   // of shadows
	flips   int32 // of all of them
}

// A shadow is a state, and the number of single flips that lead to it.
type shadow struct {
	state bdd.Ref
	flips int32
}

const (
	maxShadows = 8 // bounds the work of a step in a wide cut

	// A flip that matters is worth this many variables that may yet matter, or
	// bits that stay as the background has them.
	flipWorth = 2
)

// advance extends t by a bit.
func (g *graph) advance(t *trail, bit int) {
	child, old := g.nodes[t.state].Child, t.shadows[:t.count]
	t.state, t.count, t.flips = child[bit], 0, 0
	for _, s := range old {
		t.add(shadow{g.nodes[s.state].Child[bit], s.flips})
	}
	t.add(shadow{child[bit^1], 1})
}

func (t *trail) add(s shadow) {
	if s.state == t.state {
		return
	}
	for i := range t.count {
		if t.shadows[i].state == s.state {
			t.shadows[i].flips += s.flips
			t.flips += s.flips
			return
		}
	}
	if t.count < maxShadows {
		t.shadows[t.count] = s
		t.count, t.flips = t.count+1, t.flips+s.flips
	}
}

// endInCorner overwrites bits of x from a level down, so that many single flips
// change its value. It keeps each bit whose opposite promises no more than slack
// extra. The heights must have been measured.
func (g *graph) endInCorner(x packed.Vector, from int, slack int32) {
	t := trail{state: g.root}
	for level, variable := range g.order {
		bit := x.Bit(variable)
		if level >= from {
			gain := g.promise(&t, bit^1) - g.promise(&t, bit)
			if gain > slack || gain > 0 && g.idle(t.state) {
				bit ^= 1
				x.Flip(variable)
			}
		}
		g.advance(&t, bit)
	}
}

// promise weighs the flips that still matter after a bit, and the variables that
// may yet.
func (g *graph) promise(t *trail, bit int) int32 {
	next := g.nodes[t.state].Child[bit]
	promise := g.states[next].height
	for _, s := range t.shadows[:t.count] {
		if g.nodes[s.state].Child[bit] != next {
			promise += flipWorth * s.flips
		}
	}
	return promise
}
