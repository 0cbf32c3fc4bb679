package abelian

// This file tests that sums wrap around where the model says. Given too large a
// group, a search can fit a target by integers that are small beside its order.
// That model is right until a sum wraps, which few random inputs make it do.

import (
	"cmp"
	"iter"
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/learn/search"
)

// phase is a character: it maps a onto the integers modulo the exponent, by the
// homomorphism that c names. It returns the residue nearest to zero.
func (g *Group) phase(c, a element) int {
	var sum int64
	for _, f := range g.factors {
		sum += int64(f.digit(c)) * int64(f.digit(a)) * int64(g.exponent/f.order)
	}
	residue := int(sum % int64(g.exponent))
	if 2*residue > g.exponent {
		residue -= g.exponent
	}
	return residue
}

// smallestPhases returns up to count characters under which the coefficients are
// smallest, but not all zero.
func (l *learner) smallestPhases(count int) []element {
	const sampled = 32 // coefficients
	var coefficients []element
	for _, a := range l.coefficients {
		if a > 0 && len(coefficients) < sampled {
			coefficients = append(coefficients, a)
		}
	}
	var characters []element
	sizes := make([]int, l.group.order)
	for c := range element(l.group.order) {
		l.run.Poll()
		if l.group.negative[c] <= c { // its phases are the opposite, or all tie
			continue
		}
		for _, a := range coefficients {
			phase := l.group.phase(c, a)
			sizes[c] += max(phase, -phase)
		}
		if sizes[c] > 0 {
			characters = append(characters, c)
		}
	}
	slices.SortStableFunc(characters, func(c, d element) int { return cmp.Compare(sizes[c], sizes[d]) })
	return characters[:min(len(characters), count)]
}

// wrappingTests yields inputs in which most flipped variables pull one way under
// such a character.
func (l *learner) wrappingTests() iter.Seq[packed.Bits] {
	return func(yield func(packed.Bits) bool) {
		x := packed.NewVector(l.vars)
		for _, c := range l.smallestPhases(wrapCharacters) {
			sides := [2]packed.Vector{packed.NewVector(l.vars), packed.NewVector(l.vars)}
			for v, a := range l.coefficients {
				if a > 0 {
					phase := l.group.phase(c, a)
					sides[0].Set(v, phase > 0)
					sides[1].Set(v, phase < 0)
				}
			}
			// An error shows only where one of the two answers is the rare one.
			for i := range min(l.checks.guidedCount(), 16*len(l.fit.shifts)/l.fit.rareKinds()) {
				for w := range x {
					x[w] = sides[i%2][w] ^ l.core.origin[w] ^ search.SparseWord(l.run.Rand(), 2+i/2%5)
				}
				x.Trim(l.vars)
				if !yield(l.core.arena.Pack(x)) {
					return
				}
			}
		}
	}
}
