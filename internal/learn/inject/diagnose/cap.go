package diagnose

// This file fits tests under MaxFixed. A test then fills only some of the other
// wires, so more tests are needed, and a cap that leaves too few is an error.

import (
	"math"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/base/packed"
)

// strength is how many unknown inputs a capped test should be able to set at once.
func (t *tester) strength() int { return min(max(t.widest, 2), 3) }

// maxDilution is the most that a cap may multiply the tests needed to set them.
const maxDilution = 256

// room returns how many wires a capped test should be able to fill.
func (t *tester) room() int {
	share := math.Pow(maxDilution, -1/float64(t.strength()))
	return max(t.widest+1, 4, int(math.Ceil(share*float64(t.Wires))))
}

// cappedQuota returns the tests that give a group of unknown inputs of w some
// chances to be filled together.
func (t *tester) cappedQuota(w int) int {
	const chances = 16
	room := max(t.MaxFixed-1-t.usedPins[w], t.room())
	unknown := t.strength()
	if len(t.inputs[w]) > 0 {
		unknown = 2
	}
	return int(chances * math.Pow(max(float64(t.Wires-t.usedPins[w])/float64(room), 1), float64(unknown)))
}

// findSmallContext completes a context that leaves room under the cap to fill
// other wires, and one more to diagnose a failure. It notes if there is none.
func (t *tester) findSmallContext(g goal) bool {
	p := t.finder
	for _, p.maxPins = range []int{t.MaxFixed - 1 - t.room(), t.MaxFixed - 1, t.Wires} {
		if !p.find(g.wire, g.value, g.rival) {
			continue
		}
		pins := len(p.pins)
		t.usedPins[g.wire] = pins
		if need := pins + 1 + min(t.room(), t.Wires-pins-len(p.path)); need > max(t.needed, t.MaxFixed) {
			t.needed, t.cramped = need, g.wire
		}
		return pins < t.MaxFixed
	}
	return false
}

// fillRoom starts a row that fills as many wires as the cap allows, chosen at
// random, and the wanted ones first on request.
func (t *tester) fillRoom(wantedFirst bool) {
	p := t.finder
	var first, others []int
	for v := range t.row {
		if t.row[v] = free; p.isSet(v) {
			continue
		}
		if wantedFirst && t.wanted.At(v) {
			first = append(first, v)
		} else {
			others = append(others, v)
		}
	}
	room := t.MaxFixed - 1 - len(p.pins)
	for _, wires := range [][]int{first, others} {
		for i := 0; i < len(wires) && room > 0; i, room = i+1, room-1 {
			j := i + t.Rand().IntN(len(wires)-i)
			t.row[wires[j]], wires[j] = t.filling[wires[j]], wires[i]
		}
	}
}

// checkRoom ends the run if the cap kept the last sweep from testing some gate.
func (t *tester) checkRoom() {
	if t.needed > t.MaxFixed {
		t.Fail(t.capTooSmall("test", t.cramped, t.needed))
	}
}

func (l *learner) capTooSmall(verb string, w, need int) error {
	return fault.Limit("MaxFixed is %d, too few to %s wire %d; %d would do for the wires found so far, and %d for any circuit",
		l.MaxFixed, verb, w, min(need, l.Wires-1), l.Wires-1)
}

// withinCap returns the first of the changes, as many as leave room to fix one
// more wire.
func (l *learner) withinCap(row []int, changes []change) []change {
	if !l.Capped() {
		return changes
	}
	fixed := packed.CountFixed(row)
	for i, c := range changes {
		if c.value == free {
			fixed--
		} else if row[c.wire] == free {
			fixed++
		}
		if fixed >= l.MaxFixed {
			return changes[:i]
		}
	}
	return changes
}
