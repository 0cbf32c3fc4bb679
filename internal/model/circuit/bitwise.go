package circuit

import "math/bits"

// Bitwise returns a two-valued gate as a function of a word whose bit i is input
// i, which is several times faster than Eval. It returns nil unless the gate is a
// [Wide] or a [Cover] that fits a word.
func Bitwise(gate Gate[int]) func(in uint64) int {
	switch g := gate.(type) {
	case *Wide:
		if len(g.In) <= 64 {
			return g.bitwise()
		}
	case *Cover:
		if len(g.In) <= 64 {
			return g.bitwise()
		}
	}
	return nil
}

func (w *Wide) bitwise() func(in uint64) int {
	var negated uint64
	for i := range w.In {
		negated |= uint64(bit(w.negates(i))) << i
	}
	invert := bit(w.Invert)
	switch w.Op {
	case And:
		corner := ^negated & (1<<len(w.In) - 1)
		return func(in uint64) int { return bit(in == corner) ^ invert }
	case Or:
		return func(in uint64) int { return bit(in != negated) ^ invert }
	}
	return func(in uint64) int { return bits.OnesCount64(in^negated)&1 ^ invert }
}

// A Cube holds the words that equal its corner on the bits that it cares for. The
// corner has no other bits.
type Cube struct{ Cares, Corner uint64 }

// WordCubes returns the cubes of a cover of at most 64 inputs.
func (c *Cover) WordCubes() []Cube {
	cubes := make([]Cube, len(c.Cubes))
	for k, text := range c.Cubes {
		for i := range text {
			cubes[k].Cares |= uint64(bit(text[i] != '-')) << i
			cubes[k].Corner |= uint64(bit(text[i] == '1')) << i
		}
	}
	return cubes
}

func (c *Cover) bitwise() func(in uint64) int {
	cubes := c.WordCubes()
	invert := bit(c.Invert)
	return func(in uint64) int {
		for _, cube := range cubes {
			if in&cube.Cares == cube.Corner {
				return 1 ^ invert
			}
		}
		return invert
	}
}
