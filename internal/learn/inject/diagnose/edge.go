package diagnose

// This file finds the extreme patterns of a gate: those in which every input is as
// near to changing the value as it can be. For a monotone gate they are the minimal
// ones and the maximal zeros, and another monotone gate that agrees on all of them
// is equal to it.

import (
	"math/bits"
	"slices"

	"github.com/querylearn/querylearn/internal/model/circuit"
)

// walkEdge adds extreme patterns of the gate of w to its core. It can treat the gate
// as a black box.
func (l *learner) walkEdge(w int, s *shape, starts [][]int, most int) {
	width, rng := len(l.inputs[w]), l.Rand()
	// raises[i] is the value of input i that last gave the greater output.
	raises := slices.Repeat([]int{l.Values - 1}, width)
	across := func(pattern []int, value int) (exits []change) {
		for i, old := range pattern {
			pattern[i] = (old + 1 + rng.IntN(l.Values-1)) % l.Values
			if other := l.eval(w, pattern); other != value {
				exits = append(exits, change{i, pattern[i]})
				if raises[i] = old; other > value {
					raises[i] = pattern[i]
				}
			}
			pattern[i] = old
		}
		return exits
	}
	for _, pattern := range starts {
		l.spend(w, 2*width*width)
		across(pattern, l.eval(w, pattern))
	}

	// Each new extreme leads on to all its neighbors across the edge. When those run
	// out, start afresh, until that has long found nothing.
	var queue [][]int
	if !s.shallow {
		queue = l.primeCorners(w, raises)
	}
	expanded := map[string]bool{}
	for idle := 0; (len(queue) > 0 || idle < len(starts)+len(s.core)) && len(s.core) < most; {
		l.spend(w, 2*width*width)
		if len(queue) == 0 {
			idle++
			queue = append(queue, slices.Clone(starts[rng.IntN(len(starts))]))
		}
		pattern := queue[0]
		queue = queue[1:]
		value := l.eval(w, pattern)
		for _, i := range rng.Perm(width) {
			old := pattern[i]
			if pattern[i] = raises[i]; value > 0 {
				pattern[i] = l.Values - 1 - raises[i]
			}
			if pattern[i] != old && l.eval(w, pattern) != value {
				pattern[i] = old
			}
		}
		key := string(appendKey(nil, pattern))
		if expanded[key] {
			continue
		}
		if expanded[key] = true; s.add(&s.core, pattern) {
			idle = 0
		}
		for _, exit := range across(pattern, value) {
			neighbor := slices.Clone(pattern)
			neighbor[exit.wire] = exit.value
			queue = append(queue, neighbor)
		}
	}
}

// primeCorners returns a pattern in each prime implicant of the gate of w and of
// its negation, with the other inputs set against its value. If the gate is unate
// those are all its extremes, some of which a walk would seldom reach. It returns
// none unless the gate is a cover with few primes. It corrects raises by the cover.
func (l *learner) primeCorners(w int, raises []int) (patterns [][]int) {
	cover, isCover := l.gates[w].(*circuit.Cover)
	if !isCover || len(cover.In) > 64 {
		return nil
	}
	primes, value := cover.WordCubes(), 1
	if cover.Invert {
		value = 0
	}
	for _, cube := range primes {
		for i := range raises {
			if cube.Cares>>i&1 != 0 {
				raises[i] = int(cube.Corner>>i&1) ^ value ^ 1
			}
		}
	}
	for range 2 {
		var ok bool
		if primes, ok = l.negate(w, primes); !ok {
			break
		}
		value = 1 - value
		for _, prime := range primes {
			pattern := make([]int, len(raises))
			for i := range pattern {
				if pattern[i] = raises[i] ^ value; prime.Cares>>i&1 != 0 {
					pattern[i] = int(prime.Corner >> i & 1)
				}
			}
			patterns = append(patterns, pattern)
		}
	}
	return patterns
}

// negate returns the prime implicants of the negation of a sum of cubes, by
// multiplying it out. It reports false if they get too many.
func (l *learner) negate(w int, cubes []circuit.Cube) (primes []circuit.Cube, ok bool) {
	primes = []circuit.Cube{{}}
	for _, cube := range cubes {
		var kept, longer []circuit.Cube
		for _, p := range primes {
			if (p.Corner^cube.Corner)&p.Cares&cube.Cares != 0 {
				kept = append(kept, p)
				continue
			}
			for open := cube.Cares &^ p.Cares; open != 0; open &= open - 1 {
				input := open & -open
				longer = append(longer, circuit.Cube{Cares: p.Cares | input, Corner: p.Corner | input&^cube.Corner})
			}
		}
		slices.SortStableFunc(longer, func(a, b circuit.Cube) int { return bits.OnesCount64(a.Cares) - bits.OnesCount64(b.Cares) })
		for _, p := range longer {
			l.spend(w, len(kept))
			holds := func(q circuit.Cube) bool { return q.Cares&^p.Cares == 0 && p.Corner&q.Cares == q.Corner }
			if !slices.ContainsFunc(kept, holds) {
				kept = append(kept, p)
			}
			if len(kept) > maxCore {
				return nil, false
			}
		}
		primes = kept
	}
	return primes, true
}
