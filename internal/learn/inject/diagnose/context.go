package diagnose

import (
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/circuit"
)

// A pathfinder looks for a context: a path of the hypothesis from a wire to the
// output, with values for the wires beside it, along which two values of the wire
// give different outputs. The problem is NP-hard (Theorem 1), so it gives up on a
// wire that has often led nowhere, and relies on varied attempts.
type pathfinder struct {
	*learner

	// value[k][v] is what v carries when the path starts with the k-th of the two
	// values, or unset.
	value [2][]int
	path  []int
	pins  []int // the fixed wires

	prefer   []int         // the values to give side wires if they will do
	spare    packed.Vector // if not nil, wires to keep off the sides if possible
	beaten   [][]int       // sets of wires, each of which must not be pinned wholly against preference
	seed     uint64        // orders the branches
	maxPins  int
	failures map[[3]int32]int // by wire and pair of values
	patience int              // failures before a wire and pair is given up
}

const unset = -2

func newPathfinder(l *learner) *pathfinder {
	p := &pathfinder{learner: l, failures: map[[3]int32]int{}, patience: max(2, 512/l.Wires)}
	for k := range p.value {
		p.value[k] = slices.Repeat([]int{unset}, l.Wires)
	}
	return p
}

// reset forgets the last context.
func (p *pathfinder) reset() {
	p.unpin(0)
	for _, v := range p.path {
		p.set(v, unset, unset)
	}
	p.path = p.path[:0]
}

func (p *pathfinder) set(v, a, b int) { p.value[0][v], p.value[1][v] = a, b }

func (p *pathfinder) isSet(v int) bool { return p.value[0][v] != unset }

func (p *pathfinder) pin(v, value int) {
	if !p.isSet(v) {
		p.pins = append(p.pins, v)
	}
	p.set(v, value, value)
}

// unpin keeps only the first pins.
func (p *pathfinder) unpin(keep int) {
	for _, v := range p.pins[keep:] {
		p.set(v, unset, unset)
	}
	p.pins = p.pins[:keep]
}

// find adds to the pins a context that tells two values of w apart.
func (p *pathfinder) find(w, a, b int) bool {
	clear(p.failures)
	return p.follow(w, a, b)
}

// follow puts w on the path and extends that to the output, or undoes it.
func (p *pathfinder) follow(w, a, b int) bool {
	key := [3]int32{int32(w), int32(min(a, b)), int32(max(a, b))}
	if len(p.pins) > p.maxPins || len(p.failures) > 0 && p.failures[key] >= p.patience || p.isBeaten() {
		return false
	}
	p.Poll()
	p.set(w, a, b)
	p.path = append(p.path, w)
	if w == p.Output {
		return true
	}
	var buffer [8]int
	for _, reader := range p.branches(w, buffer[:0]) {
		if p.cross(reader) {
			return true
		}
	}
	p.set(w, unset, unset)
	p.path = p.path[:len(p.path)-1]
	p.failures[key]++
	return false
}

func (p *pathfinder) isBeaten() bool {
	return slices.ContainsFunc(p.beaten, func(set []int) bool {
		return !slices.ContainsFunc(set, func(v int) bool { return !p.against(v) })
	})
}

// against reports whether v is pinned to a value other than the preferred one.
func (p *pathfinder) against(v int) bool {
	value := p.value[0][v]
	return value != unset && value != p.prefer[v] && value == p.value[1][v]
}

// branches lists the readers of w that are still free, the most promising first.
func (p *pathfinder) branches(w int, list []int) []int {
	for _, reader := range p.readers[w] {
		if !p.isSet(reader) {
			list = append(list, reader)
		}
	}
	if len(list) < 2 {
		return list
	}
	rank := func(reader int) int {
		r := int((p.seed + uint64(reader)) * 0x9e3779b97f4a7c15 * (p.seed | 1) >> 56)
		if p.spare != nil {
			for _, v := range p.inputs[reader] {
				if !p.isSet(v) {
					r += 256 * p.spare.Bit(v)
				}
			}
		}
		return r
	}
	slices.SortStableFunc(list, func(a, b int) int { return rank(a) - rank(b) })
	return list
}

// cross tries to carry the path through the gate of w.
func (p *pathfinder) cross(w int) bool {
	mark := len(p.pins)
	for _, v := range p.inputs[w] {
		if !p.isSet(v) {
			p.pin(v, p.prefer[v])
		}
	}
	sides := p.pins[mark:len(p.pins):len(p.pins)]
	differs := func() bool { return p.apply(w, p.value[0]) != p.apply(w, p.value[1]) }
	tries := 0
	onward := func() bool {
		a, b := p.apply(w, p.value[0]), p.apply(w, p.value[1])
		if a == b {
			return false
		}
		tries++
		return p.follow(w, a, b)
	}
	if onward() {
		return true
	}

	maxTries := p.patience * p.Values
	if count, ok := circuit.Uniform(p.Values, len(sides)).Rows(); ok && count <= 64 {
		for n := 1; n < count && tries < maxTries; n++ {
			digits := n
			for _, v := range sides {
				p.pin(v, (p.prefer[v]+digits)%p.Values)
				digits /= p.Values
			}
			if onward() {
				return true
			}
		}
		p.unpin(mark)
		return false
	}

	// Start from a pattern at which the gate is sensitive, and go back toward the
	// preferred values.
	s := p.tester.shapeOf(w)
	places := make([]int, 0, len(sides))
	for i, v := range p.inputs[w] {
		if len(places) < len(sides) && v == sides[len(places)] {
			places = append(places, i)
		}
	}
	count, first := len(s.core)+min(len(s.rest), maxRest), int(p.seed>>40)
	if s.cornered {
		count, first = 1, 0
	}
	for n := 0; n < count && tries < min(maxTries, 2*p.Values); n++ {
		var pattern []int
		if n < len(s.core) {
			pattern = s.core[(first+n)%len(s.core)]
		} else {
			pattern = s.rest[n-len(s.core)]
		}
		for k, v := range sides {
			p.pin(v, pattern[places[k]])
		}
		if !differs() {
			continue
		}
		for _, v := range sides {
			if old := p.value[0][v]; old != p.prefer[v] && !s.cornered {
				if p.pin(v, p.prefer[v]); !differs() {
					p.pin(v, old)
				}
			}
		}
		if onward() {
			return true
		}
	}
	p.unpin(mark)
	return false
}

// possibleSides returns, for each of the connected wires, a set of wires that may
// carry the given value in a context of it. The others stand beside every path
// with another value, so there is no use in searching.
func (l *learner) possibleSides(connected []int, value int) []packed.Vector {
	possible := make([]packed.Vector, l.Wires)
	for _, w := range connected {
		possible[w] = packed.NewVector(l.Wires)
	}
	for v := range l.Wires {
		possible[l.Output].Set(v, true)
	}
	through := packed.NewVector(l.Wires)
	for _, reader := range slices.Backward(connected) {
		s := l.tester.shapeOf(reader)
		for i, w := range l.inputs[reader] {
			copy(through, possible[reader])
			passes := s.passing(l, reader, i)
			for j, v := range l.inputs[reader] {
				if v != w && !passes[j*l.Values+value] {
					through.Set(v, false)
				}
			}
			for k, word := range through {
				possible[w][k] |= word
			}
		}
	}
	return possible
}
