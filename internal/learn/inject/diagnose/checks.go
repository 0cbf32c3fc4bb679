package diagnose

import (
	"slices"

	"github.com/querylearn/querylearn/internal/learn/inject"
	"github.com/querylearn/querylearn/internal/learn/search"
	"github.com/querylearn/querylearn/internal/model/circuit"
)

// This file chooses the tests for one gate. Each check reports false as soon as a
// test has failed, since the hypothesis has then changed.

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
	visible := map[[2]int]bool{} // whether some path tells a pair of values apart
	hidden := func(a, b int) bool {
		if _, known := visible[[2]int{a, b}]; !known {
			t.search.reset()
			visible[[2]int{a, b}] = t.search.find(w, a, b, t.Wires)
		}
		return !visible[[2]int{a, b}]
	}
	for _, pattern := range patterns {
		c := t.coverage.claim(w, pattern, t.h.eval(w, pattern))
		for rival := range c.rivals {
			g := goal{w, pattern, c.value, rival, &c.rivals[rival]}
			if rival == c.value || g.tests == 0 && t.Values > 2 && hidden(c.value, rival) {
				continue
			}
			if !try(g) {
				return false
			}
		}
	}
	return true
}

// everyBackground tests a goal with the other wires all alike, in each way that it has
// not been. That shows any missing input of an AND or OR that is not a side wire.
func (t *tester) everyBackground(g goal) bool {
	for background := range t.Values {
		if g.carried[background] == nil && t.prepare(g, background) && !t.send(g) {
			return false
		}
	}
	return true
}

// checkQuickly tries a gate that may well change again.
func (t *tester) checkQuickly(w int) bool {
	s := t.patternsOf(w)
	t.search.seed = uint64(w) * stir // one path for all, so that the tests differ little
	once := func(g goal) bool { return g.tests > 0 || !t.prepare(g, 0) || t.send(g) }
	if t.Values > 2 && len(s.levels) > 0 {
		return t.goals(w, s.critical, once) && t.goals(w, s.others, once)
	}
	return t.goals(w, s.critical, t.everyBackground) && t.goals(w, s.others[:min(len(s.others), 1)], once)
}

// checkOtherPaths tries the critical patterns along further paths. Several missing
// inputs of an AND or OR show only if all carry the background at once, and any of them
// may stand beside a path with another value. So each new path must let go of some wire
// that each earlier one held against the background.
func (t *tester) checkOtherPaths(w int) bool {
	p, paths := t.search, t.paths(w)
	return paths == 0 || t.goals(w, t.patternsOf(w).critical, func(g goal) bool {
		for background := range t.Values {
			var tried [][]int
			for len(tried) < paths {
				p.seed = uint64(w+len(tried)) * stir // a later round repeats the tests for free
				p.avoid = tried
				found := t.prepare(g, background)
				p.avoid = nil
				if !found {
					break
				}
				held := slices.DeleteFunc(inject.Without(p.pins, t.h.inputs[w]...), func(v int) bool { return !p.against(v) })
				tried = append(tried, held)
				if !t.send(g) {
					return false
				}
			}
		}
		return true
	})
}

// stir spreads small numbers over all the bits of a seed.
const stir = 0xd1342543de82ef95

// checkRandomly tries a gate with random fillings, which show the inputs of a parity
// and those that matter only in some mixed combination.
func (t *tester) checkRandomly(w int) bool {
	fill := func(quota int) func(g goal) bool {
		return func(g goal) bool {
			for tries, direct := 0, t.direct(quota); tries < 2*quota && (g.random < quota || g.direct < direct); tries++ {
				t.search.seed = t.Rand().Uint64()
				// A test counts against every rival that it can. So take turns, or the
				// paths of the first rival would fill the quotas of all.
				aim := g
				if other := t.Rand().IntN(t.Levels[w]); tries%2 == 1 && other != g.value {
					aim.rival = other
				}
				found := t.prepare(aim, random)
				if found && !t.send(aim) {
					return false
				}
				if !found && aim.rival == g.rival {
					break
				}
			}
			return true
		}
	}
	s := t.patternsOf(w)
	critical, other, otherCount := t.quotas(w)
	return t.goals(w, s.critical, fill(critical)) && t.goals(w, s.others[:otherCount], fill(other))
}

// randomize fills a slice with values of the given levels. Half the time one value is
// favoured, since the terms of real gates mostly want their inputs alike.
func (t *tester) randomize(values []int, levels circuit.Levels) {
	rng := t.Rand()
	favourite, halvings := rng.IntN(t.Values), []int{0, 0, 0, 1, 1, 2}[rng.IntN(6)]
	if t.Capped() && rng.IntN(3) == 0 {
		halvings = 16 // in effect, all alike
	}
	for start := 0; start < len(values); start += 64 {
		drawn := search.SparseWord(rng, halvings) // the wires that do not simply take the favourite
		coins := drawn & rng.Uint64()
		for i, level := range levels[start:min(start+64, len(values))] {
			switch {
			case t.Values == 2:
				values[start+i] = favourite ^ int(coins>>i&1)
			case drawn>>i&1 != 0:
				values[start+i] = rng.IntN(level)
			default:
				values[start+i] = min(favourite, level-1)
			}
		}
	}
}
