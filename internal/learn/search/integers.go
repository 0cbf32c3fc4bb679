package search

// This file draws inputs that are rows of integers, as programs see them.

import (
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
)

type integers struct {
	vars    int
	layouts [][]int // each lists the widths of the fields; the likelier stand several times
	rng     *rand.Rand

	// drawn counts the numbers of each width, sign and length that have been given to the
	// field in focus.
	drawn map[[3]int]uint64
}

func newIntegers(vars int, fields []int, rng *rand.Rand) *integers {
	g := &integers{vars: vars, rng: rng, drawn: map[[3]int]uint64{}}
	if slices.ContainsFunc(fields, func(width int) bool { return width > 1 }) {
		g.layouts = slices.Repeat([][]int{fields}, 8)
	}
	g.layouts = append(g.layouts, []int{vars})
	if vars <= 64 {
		g.layouts = slices.Repeat(g.layouts, 3)
	}
	for width := 8; width <= 64 && width < vars; width *= 2 {
		layout := slices.Repeat([]int{width}, vars/width)
		if vars%width > 0 {
			layout = append(layout, vars%width)
		}
		g.layouts = append(g.layouts, layout)
	}
	return g
}

// fill overwrites x. One field is in focus and gets the next of an even spread of
// magnitudes. The others are random, special or related to it.
func (g *integers) fill(x packed.Vector) {
	rng := g.rng
	layout := g.layouts[rng.IntN(len(g.layouts))]
	focus, order, mood := rng.IntN(len(layout)), rng.IntN(8), rng.IntN(4)
	chosen := g.spread(layout[focus])
	if rng.IntN(8) == 0 {
		chosen = g.special(layout[focus])
	}
	if mood == 0 || len(layout) > maxFields {
		fillBiased(x, g.vars, [...]bias{8, 8, fewOnes, fewZeros}[mood], rng)
	} else {
		clear(x)
	}
	at := 0
	for i, width := range layout {
		switch {
		case i == focus:
			store(x, at, width, order, chosen)
		case mood > 0 && rng.IntN(len(layout)) < maxFields:
			store(x, at, width, order, g.companion(chosen, width))
		}
		at += width
	}
}

// maxFields is about the most fields that are made one by one.
const maxFields = 32

// companion draws a field other than the one in focus.
func (g *integers) companion(chosen int64, width int) int64 {
	switch g.rng.IntN(6) {
	case 0:
		return chosen + g.rng.Int64N(3) - 1
	case 1:
		return int64(g.rng.Uint64())
	case 2, 3:
		return g.special(width)
	}
	length, negative := g.magnitude(width)
	return signed(length, negative, g.rng.Uint64())
}

// special returns zero or a power of two, of either sign, or a neighbour of one.
func (g *integers) special(width int) int64 {
	var v int64
	if g.rng.IntN(3) > 0 {
		v = 1 << g.rng.IntN(min(width, 64)) * (1 - 2*g.rng.Int64N(2))
	}
	if g.rng.IntN(2) == 0 {
		v += 2*g.rng.Int64N(2) - 1
	}
	return v
}

// magnitude draws a number of binary digits and a sign. The constants in programs are
// mostly positive and below 2^16, and those of few digits need few tests.
func (g *integers) magnitude(width int) (length int, negative bool) {
	width = min(width, 63)
	length = 1 + g.rng.IntN(width)
	if common := min(width, 17); g.rng.IntN(3) > 0 {
		length = 1 + max(g.rng.IntN(common), g.rng.IntN(common))
	}
	return length, g.rng.IntN(4) == 0
}

// spread draws a number so that those of one length fill their range evenly, by the van
// der Corput sequence. Random ones would leave gaps several times wider.
func (g *integers) spread(width int) int64 {
	length, negative := g.magnitude(width)
	key := [3]int{width, length, 0}
	if negative {
		key[2] = 1
	}
	count := g.drawn[key]
	g.drawn[key]++
	// An offset, the same for all, keeps the low digits from being zero.
	const golden = 0x9E3779B97F4A7C15
	return signed(length, negative, bits.Reverse64(count)+golden*uint64(length))
}

// signed returns the number of a given length whose other digits are the first of a fraction.
func signed(length int, negative bool, fraction uint64) int64 {
	v := int64((1<<63 | fraction>>1) >> (64 - length))
	if negative {
		return -v
	}
	return v
}

// The orders of a field's bits other than the least significant first.
const (
	reversedBits = iota
	reversedBytes
)

// store writes v, in two's complement, to a field.
func store(x packed.Vector, at, width, order int, v int64) {
	for i := range width {
		place := i
		if order == reversedBits {
			place = width - 1 - i
		} else if order == reversedBytes && width%8 == 0 {
			place = width - 8 - i&^7 + i&7
		}
		x.Set(at+place, v>>min(i, 63)&1 == 1)
	}
}
