package gf

// This file holds the operations on two rows of words. Where the machine has its own
// kernel, that takes as many leading words as it can.

import (
	"golang.org/x/exp/constraints"

	"github.com/querylearn/querylearn/internal/base/packed"
)

// addScaled adds c×w to v, which is no shorter.
func (f *Field) addScaled(v []uint64, c int, w []uint64) {
	switch f.laneShift {
	case 0:
		xor(v, w)
	case 3:
		addScaledLanes(f, lanes[uint8](v), c, lanes[uint8](w))
	case 4:
		addScaledLanes(f, lanes[uint16](v), c, lanes[uint16](w))
	default:
		addScaledLanes(f, lanes[uint32](v), c, lanes[uint32](w))
	}
}

func xor(v, w []uint64) {
	done := xorFast(v, w)
	packed.Vector(v[done:]).Xor(w[done:])
}

func addScaledLanes[T constraints.Unsigned](f *Field, v []T, c int, w []T) {
	v = v[:len(w)]
	switch e := f.ext; {
	case e == nil:
		for i, a := range w {
			v[i] = T(f.reduce(uint64(v[i]) + uint64(c)*uint64(a)))
		}
	case f.char == 2:
		products := e.exp[e.log[c]:]
		for i, a := range w {
			if a != 0 {
				v[i] ^= T(products[e.log[a]])
			}
		}
	default:
		for i, a := range w {
			v[i] = T(e.add(int(v[i]), e.mul(c, int(a))))
		}
	}
}

// dot returns the dot product of as many words as both rows have.
func (f *Field) dot(v, w []uint64) int {
	common := min(len(v), len(w))
	sum, done := f.dotFast(v[:common], w[:common])
	if done == common {
		return sum
	}
	v, w = v[done:common], w[done:common]
	switch f.laneShift {
	case 0:
		return sum ^ packed.Vector(v).Dot(w)
	case 3:
		return dotLanes(f, sum, lanes[uint8](v), lanes[uint8](w))
	case 4:
		return dotLanes(f, sum, lanes[uint16](v), lanes[uint16](w))
	}
	return dotLanes(f, sum, lanes[uint32](v), lanes[uint32](w))
}

func dotLanes[T constraints.Unsigned](f *Field, start int, v, w []T) int {
	if e := f.ext; e != nil {
		for i, a := range v {
			start = e.add(start, e.mul(int(a), int(w[i])))
		}
		return start
	}
	sum := uint64(start)
	for i, a := range v {
		sum += uint64(a) * uint64(w[i])
		if sum >= 1<<63 {
			sum = f.reduce(sum)
		}
	}
	return int(f.reduce(sum))
}
