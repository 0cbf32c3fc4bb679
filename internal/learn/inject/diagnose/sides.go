package diagnose

import (
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/circuit"
)

// This file finds missing inputs among the side wires. Those have set values on any one
// path, so it takes several paths to give each wire each background.

// checkBoundary tries the critical patterns of a gate until each other wire has had each
// value that it can.
func (t *tester) checkBoundary(w int) bool {
	s := t.patternsOf(w)
	t.finishWalk(s)
	return t.goals(w, s.critical, func(g goal) bool {
		t.search.seed = t.Rand().Uint64()
		ok := t.everyBackground(g)
		for background := 0; ok && background < t.Values; background++ {
			ok = t.varySides(g, background)
		}
		return ok
	})
}

// varySides tests a goal until each wire that can has carried the background.
func (t *tester) varySides(g goal, background int) bool {
	if t.possible[background] == nil {
		t.Hold(t.Reserved + int64(t.Values)*int64(t.Wires)*int64(t.Wires)/8)
		t.possible[background] = t.possibleSides(background)
	}
	possible, seen := t.possible[background][g.wire], g.carried[background]
	if possible == nil || seen == nil { // the wire was found during this sweep, or has no path
		return true
	}
	wanted := packed.NewVector(t.Wires)
	for i := range wanted {
		wanted[i] = possible[i] &^ seen[i] &^ t.l.descendants[g.wire][i]
	}
	t.wanted = func(v int) bool { return wanted.At(v) && !seen.At(v) }
	defer func() { t.wanted = nil }()
	for v := range wanted.Ones() {
		if seen.At(v) || slices.Contains(t.h.inputs[g.wire], v) {
			continue
		}
		t.search.seed = t.Rand().Uint64()
		if t.prepare(g, background, v) && !t.send(g) {
			return false
		}
	}
	return true
}

// possibleSides returns, for each connected wire, the wires that may carry a value while
// it is read. The others stand beside every path with another value, or lack that level,
// so there is no use in searching.
func (t *tester) possibleSides(value int) []packed.Vector {
	connected, possible := t.h.connected(), make([]packed.Vector, t.Wires)
	for _, w := range connected {
		possible[w] = packed.NewVector(t.Wires)
	}
	for v, level := range t.Levels {
		possible[t.Output].Set(v, value < level)
	}
	through := packed.NewVector(t.Wires)
	for _, reader := range slices.Backward(connected) {
		passes := t.passing(t.patternsOf(reader))
		for i, w := range t.h.inputs[reader] {
			copy(through, possible[reader])
			for j, v := range t.h.inputs[reader] {
				if v != w && !passes[i].At(j*t.Values+value) {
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

// passing says which values the other inputs of a gate may have while input i matters:
// bit j*Values+v of element i is for value v of input j.
func (t *tester) passing(s *patterns) []packed.Vector {
	if s.passes != nil {
		return s.passes
	}
	if _, isWide := t.h.gates[s.wire].(*circuit.Wide); !isWide {
		t.complete(s)
	}
	for i, level := range s.levels {
		s.passes = append(s.passes, packed.NewVector(len(s.levels)*t.Values))
		for _, pattern := range slices.Concat(s.critical, s.others) {
			t.Poll()
			value, old := t.h.eval(s.wire, pattern), pattern[i]
			matters := false
			for v := 0; v < level && !matters; v++ {
				pattern[i] = v
				matters = v != old && t.h.eval(s.wire, pattern) != value
			}
			pattern[i] = old
			for j := 0; matters && j < len(pattern); j++ {
				s.passes[i].Set(j*t.Values+pattern[j], true)
			}
		}
	}
	return s.passes
}
