package diagnose

import "slices"

// A pathSearch looks for a sensitized path in the hypothesis, along which two values of
// a wire give different outputs, much as the D-algorithm of circuit testing drives a
// fault to an output. The problem is NP-hard (AACR theorem 1), so it gives up on a wire
// that has often led nowhere, and relies on varied attempts.
type pathSearch struct {
	t *tester
	h *hypothesis

	// value[k][v] is what v carries when the path starts with the k-th of the two
	// values, or unset.
	value [2][]int
	path  []int
	pins  []int // the fixed wires

	prefer   []int   // the values to give side wires if they will do
	avoid    [][]int // sets of wires, each of which must not be pinned wholly against preference
	seed     uint64  // orders the branches
	maxPins  int
	failures map[[3]int32]int // by wire and pair of values
	patience int              // failures before a wire and pair is given up
}

const unset = -2

func newPathSearch(t *tester) *pathSearch {
	p := &pathSearch{t: t, h: t.h, prefer: t.filling, failures: map[[3]int32]int{}, patience: max(2, searchPatience/t.Wires)}
	for k := range p.value {
		p.value[k] = slices.Repeat([]int{unset}, t.Wires)
	}
	return p
}

// reset forgets the last path.
func (p *pathSearch) reset() {
	p.unpin(0)
	for _, v := range p.path {
		p.set(v, unset, unset)
	}
	p.path = p.path[:0]
}

func (p *pathSearch) set(v, a, b int) { p.value[0][v], p.value[1][v] = a, b }

func (p *pathSearch) isSet(v int) bool { return p.value[0][v] != unset }

func (p *pathSearch) pin(v, value int) {
	if !p.isSet(v) {
		p.pins = append(p.pins, v)
	}
	p.set(v, value, value)
}

// unpin keeps only the first pins.
func (p *pathSearch) unpin(keep int) {
	for _, v := range p.pins[keep:] {
		p.set(v, unset, unset)
	}
	p.pins = p.pins[:keep]
}

// find adds a path that tells two values of w apart, with at most so many pins in all.
func (p *pathSearch) find(w, a, b, maxPins int) bool {
	clear(p.failures)
	p.maxPins = maxPins
	return p.follow(w, a, b)
}

// follow puts w on the path and extends that to the output, or undoes it.
func (p *pathSearch) follow(w, a, b int) bool {
	key := [3]int32{int32(w), int32(min(a, b)), int32(max(a, b))}
	if len(p.pins) > p.maxPins || len(p.failures) > 0 && p.failures[key] >= p.patience || p.avoided() {
		return false
	}
	p.t.Poll()
	p.set(w, a, b)
	p.path = append(p.path, w)
	var buffer [8]int
	if w == p.t.Output || slices.ContainsFunc(p.branches(w, buffer[:0]), p.cross) {
		return true
	}
	p.set(w, unset, unset)
	p.path = p.path[:len(p.path)-1]
	p.failures[key]++
	return false
}

func (p *pathSearch) avoided() bool {
	return slices.ContainsFunc(p.avoid, func(set []int) bool {
		return !slices.ContainsFunc(set, func(v int) bool { return !p.against(v) })
	})
}

// against reports whether v is pinned to a value other than the preferred one.
func (p *pathSearch) against(v int) bool {
	value := p.value[0][v]
	return value != unset && value != p.prefer[v] && value == p.value[1][v]
}

// branches lists the readers of w that are still free, in an order that hashes the seed.
func (p *pathSearch) branches(w int, list []int) []int {
	list = slices.DeleteFunc(append(list, p.h.readers[w]...), p.isSet)
	rank := func(reader int) int { return int((p.seed + uint64(reader)) * 0x9e3779b97f4a7c15 * (p.seed | 1) >> 56) }
	slices.SortStableFunc(list, func(a, b int) int { return rank(a) - rank(b) })
	return list
}

// cross tries to carry the path through the gate of w.
func (p *pathSearch) cross(w int) bool {
	mark, settings := len(p.pins), 1
	for _, v := range p.h.inputs[w] {
		if !p.isSet(v) {
			p.pin(v, p.prefer[v])
			settings = min(settings*p.t.Levels[v], maxSettings+1)
		}
	}
	sides := slices.Clip(p.pins[mark:])
	count, maxTries := settings, p.patience*p.t.Values
	var s *patterns
	if settings > maxSettings {
		s = p.t.patternsOf(w)
		count, maxTries = 1+len(s.critical)+min(len(s.others), maxOthers), 2*p.t.Values
		if s.andOr {
			count = 2
		}
	}
	for n, tries := 0, 0; n < count && tries < maxTries; n++ {
		if s == nil {
			p.shift(sides, n)
		} else if n > 0 {
			p.imitate(s, sides, n-1)
		}
		if a, b := p.h.apply(w, p.value[0]), p.h.apply(w, p.value[1]); a != b {
			if p.follow(w, a, b) {
				return true
			}
			tries++
		}
	}
	p.unpin(mark)
	return false
}

// shift gives some sides their n-th setting, counted from the preferred one.
func (p *pathSearch) shift(sides []int, n int) {
	for _, v := range sides {
		level := p.t.Levels[v]
		p.pin(v, (p.prefer[v]+n)%level)
		n /= level
	}
}

// imitate gives the sides of a wide gate their values in its n-th pattern. If the gate
// is sensitive there, it goes back toward the preferred values while that lasts.
func (p *pathSearch) imitate(s *patterns, sides []int, n int) {
	var pattern []int
	switch {
	case s.andOr:
		pattern = s.critical[0]
	case n < len(s.critical):
		pattern = s.critical[(int(p.seed>>40)+n)%len(s.critical)]
	default:
		pattern = s.others[n-len(s.critical)]
	}
	next := 0
	for i, v := range p.h.inputs[s.wire] {
		if next < len(sides) && v == sides[next] {
			p.pin(v, pattern[i])
			next++
		}
	}
	sensitive := func() bool { return p.h.apply(s.wire, p.value[0]) != p.h.apply(s.wire, p.value[1]) }
	if s.andOr || !sensitive() {
		return
	}
	for _, v := range sides {
		old := p.value[0][v]
		p.pin(v, p.prefer[v])
		if old != p.prefer[v] && !sensitive() {
			p.pin(v, old)
		}
	}
}
