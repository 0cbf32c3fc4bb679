package device

// This file finds the supports of all the outputs at once, by flipping inputs.

import (
	"math/bits"
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/learn/search"
)

// survey asks a sample, and then flips the inputs at its points. One flip speaks of every
// output, so that goes on while it finds inputs sooner than [output.widen] would.
func (e *engine) survey() {
	n, rng := len(e.vars), e.run.Rand()
	uniform := slices.Collect(search.Uniform(n, sampleSize/2, rng))
	for x := range search.Skewed(n, len(uniform), rng) {
		e.sample = append(e.sample, x, uniform[len(e.sample)/2])
	}
	residues := e.ask(e.sample)

	size := 1 // of a group of inputs
	if n > maxSingleFlips {
		size = n/flipGroups + 1
	}
	cost := n / size * (1 + 2*bits.Len(uint(size-1)))
	if e.evidence.varied.Weight()*likelyInputs*queriesPerInput < cost {
		return
	}
	misses := 0
	for i := 0; i < len(e.sample) && misses < surveyMisses; i++ {
		groups := slices.Collect(slices.Chunk(rng.Perm(n), size))
		if e.flipGroups(e.sample[i], residues[i], groups)*queriesPerInput <= cost {
			misses++
		}
	}
}

// flipGroups finds, for each output and group, the input whose flip changes the output at
// the centre, if the group has just one. It returns how many of those are new.
//
// It flips the whole group, and for each binary digit of a place in the group, the inputs
// with that digit 0 and those with it 1. One such input shows in exactly one of each
// pair, and so spells out its place.
func (e *engine) flipGroups(centre, residue packed.Bits, groups [][]int) (found int) {
	var queries []packed.Bits
	for _, group := range groups {
		flipped := func(mask, digits int) packed.Bits {
			x := centre.Vector(len(e.vars))
			for place, input := range group {
				if place&mask == digits {
					x.Flip(input)
				}
			}
			return packed.Pack(x)
		}
		queries = append(queries, flipped(0, 0))
		for digit := 1; digit < len(group); digit *= 2 {
			queries = append(queries, flipped(digit, 0), flipped(digit, digit))
		}
	}
	answers, before := e.ask(queries), residue.Vector(len(e.outputs))
	for _, group := range groups {
		changed, pairs := answers[0].Vector(len(e.outputs)), answers[1:][:2*bits.Len(uint(len(group)-1))]
		changed.Xor(before)
		for bit := range changed.Ones() {
			place, ok := spell(pairs, bit, before.At(bit))
			if ok && place < len(group) && e.outputs[bit].include(group[place]) {
				found++
			}
		}
		answers = answers[1+len(pairs):]
	}
	return found
}

// spell returns the number whose digits say in which of each pair an output has changed.
func spell(pairs []packed.Bits, bit int, before bool) (place int, ok bool) {
	for digit := range len(pairs) / 2 {
		zero, one := pairs[2*digit].At(bit), pairs[2*digit+1].At(bit)
		if zero == one {
			return 0, false
		}
		if one != before {
			place |= 1 << digit
		}
	}
	return place, true
}
