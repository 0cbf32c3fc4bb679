package diagnose

// This file chooses the tests for one gate. Each check reports false as soon as a
// test has failed, since the hypothesis has then changed.

import (
	"math/bits"
	"slices"
)

// A goal is to show that a gate does not have a rival value on a pattern.
type goal struct {
	wire    int
	pattern []int
	value   int
	rival   int
	*evidence
}

// goals calls try for each rival value on each pattern, until it reports false.
func (t *tester) goals(w int, patterns [][]int, try func(g goal) bool) bool {
	var hidden map[[2]int]bool // pairs of values that no context tells apart
	for _, pattern := range patterns {
		c := t.ledger.claim(w, pattern, t.eval(w, pattern))
		for rival := range c.rivals {
			g := goal{w, pattern, c.value, rival, &c.rivals[rival]}
			if rival == c.value {
				continue
			}
			if pair := [2]int{c.value, rival}; g.tests == 0 && t.Values > 2 {
				if _, known := hidden[pair]; !known {
					if hidden == nil {
						hidden = map[[2]int]bool{}
					}
					hidden[pair] = !t.distinguishes(w, c.value, rival)
				}
				if hidden[pair] {
					continue
				}
			}
			if !try(g) {
				return false
			}
		}
	}
	return true
}

func (t *tester) distinguishes(w, a, b int) bool {
	p := t.finder
	p.reset()
	p.prefer, p.spare, p.maxPins = t.filling, nil, t.Wires
	return p.find(w, a, b)
}

// glance tries the core of a gate with the other wires all alike, which shows any
// missing input of an AND or OR.
func (t *tester) glance(w int) bool {
	s := t.shapeOf(w)
	t.finder.seed = uint64(w) * stir // one path for all, so that the tests differ little
	once := func(g goal) bool { return g.tests > 0 || t.try(g, 0, none) != failed }
	if t.Values > 2 && len(t.inputs[w]) > 0 {
		return t.goals(w, s.core, once) && t.goals(w, s.rest, once)
	}
	return t.goals(w, s.core, func(g goal) bool {
		for tone := range t.Values {
			if g.tonedBy(tone) == nil && t.try(g, tone, none) == failed {
				return false
			}
		}
		return true
	}) && t.goals(w, s.rest[:min(len(s.rest), 1)], once)
}

// vary tries the core of a gate until each other wire has had each value that it
// can. The wires beside one path have set values, so this takes several paths.
func (t *tester) vary(w int) bool {
	t.deepen(w, t.shapeOf(w))
	return t.goals(w, t.shapeOf(w).core, func(g goal) bool {
		for tone := range t.Values {
			if !t.varyTone(g, tone) {
				return false
			}
		}
		return true
	})
}

func (t *tester) varyTone(g goal, tone int) bool {
	if t.possible[tone] == nil {
		t.Hold(t.bytes + int64(t.Values)*int64(t.Wires)*int64(t.Wires)/8)
		t.possible[tone] = t.possibleSides(t.connected(), tone)
	}
	t.finder.seed = t.Rand().Uint64()
	if g.tonedBy(tone) == nil {
		if result := t.try(g, tone, none); result != passed || g.tonedBy(tone) == nil {
			return result != failed
		}
	}
	possible, seen := t.possible[tone][g.wire], g.tonedBy(tone)
	if possible == nil { // the wire was found during this sweep
		return true
	}
	for i := range t.wanted {
		t.wanted[i] = possible[i] &^ seen[i] &^ t.descendants[g.wire][i]
	}
	t.wanted.Set(g.wire, false)
	for _, v := range t.inputs[g.wire] {
		t.wanted.Set(v, false)
	}
	for i := range t.wanted {
		for t.wanted[i] != 0 {
			v := 64*i + bits.TrailingZeros64(t.wanted[i])
			t.finder.seed = t.Rand().Uint64()
			if t.try(g, tone, v) == failed {
				return false
			}
			t.wanted.Set(v, false)
			for j, word := range seen {
				t.wanted[j] &^= word
			}
		}
	}
	return true
}

// reroute tries the core of a gate along further paths. Several missing inputs of
// an AND or OR show only if all carry the tone at once, and any of them may stand
// beside a path with another value. So each new path must let go of some wire that
// each earlier one held against the tone.
func (t *tester) reroute(w int) bool {
	p, routes := t.finder, t.routes(w)
	return routes == 0 || t.goals(w, t.shapeOf(w).core, func(g goal) bool {
		for tone := range t.Values {
			var beaten [][]int
			for len(beaten) < routes {
				p.seed = uint64(w+len(beaten)) * stir // a later round repeats the tests for free
				p.beaten = beaten
				found := t.prepare(g, tone, none)
				if p.beaten = nil; !found {
					break
				}
				held := slices.DeleteFunc(slices.Clone(p.pins), func(v int) bool {
					return !p.against(v) || slices.Contains(t.inputs[w], v)
				})
				beaten = append(beaten, held)
				if t.send(g, tone) == failed {
					return false
				}
			}
		}
		return true
	})
}

// stir spreads small numbers over all the bits of a seed.
const stir = 0xd1342543de82ef95

// scatter tries a gate with random fillings, which show the inputs of a parity and
// those that matter only in some mixed combination.
func (t *tester) scatter(w int) bool {
	fill := func(quota int) func(g goal) bool {
		return func(g goal) bool {
			for tries, direct := 0, t.direct(quota); tries < 2*quota && (g.random < quota || g.direct < direct); tries++ {
				t.finder.seed = t.Rand().Uint64()
				// A test counts against every rival that it can. So take turns, or the
				// contexts of the first rival would fill the quotas of all.
				aim := g
				if other := t.Rand().IntN(t.Values); tries%2 == 1 && other != g.value {
					aim.rival = other
				}
				switch result := t.try(aim, noTone, none); {
				case result == failed:
					return false
				case result == blocked && aim.rival == g.rival:
					return true
				}
			}
			return true
		}
	}
	s := t.shapeOf(w)
	core, rest, restCount := t.quotas(w)
	return t.goals(w, s.core, fill(core)) && t.goals(w, s.rest[:restCount], fill(rest))
}

// randomize fills a slice with values. Half the time one value is favored, since
// the terms of real gates mostly want their inputs alike.
func (t *tester) randomize(values []int) {
	rng := t.Rand()
	favorite, pull := rng.IntN(t.Values), []int{0, 0, 0, 1, 1, 2}[rng.IntN(6)]
	if t.Capped() && rng.IntN(3) == 0 {
		pull = 16 // in effect, all alike
	}
	for start := 0; start < len(values); start += 64 {
		noisy := ^uint64(0) // the wires that do not simply take the favorite
		for range pull {
			noisy &= rng.Uint64()
		}
		chunk := values[start:min(start+64, len(values))]
		if t.Values == 2 {
			noisy &= rng.Uint64()
			for i := range chunk {
				chunk[i] = favorite ^ int(noisy>>(i&63)&1)
			}
			continue
		}
		for i := range chunk {
			if chunk[i] = favorite; noisy>>i&1 != 0 {
				chunk[i] = rng.IntN(t.Values)
			}
		}
	}
}

// castInRoles sometimes flips the wires that have so far acted as inhibitors. A
// gene tends to play one role, so a filling that favors 1 then favors activation.
func (t *tester) castInRoles(values []int) {
	if len(t.inhibitors) > 0 && t.Rand().IntN(2) == 0 {
		for _, v := range t.inhibitors {
			values[v] ^= 1
		}
	}
}
