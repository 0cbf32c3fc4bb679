package diagnose

import (
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/learn/inject"
)

// This file fits tests under MaxFixed. A test then fills only some of the other
// wires, so more tests are needed, and a cap that leaves too few is an error.

// room records how the tests have fitted under the cap.
type room struct {
	pins   []int // by wire: how many its last path took
	needed int   // the largest experiment that a test wanted and the cap forbade
	wire   int   // that it was for
}

// cappedQuota returns the tests that give a group of unknown inputs of w some chances
// to be filled together, or zero if there is no cap.
func (t *tester) cappedQuota(w int) int {
	if !t.Capped() {
		return 0
	}
	pins, group := t.room.pins[w], inject.Together(t.signs.widest)
	if t.kind(w) > 0 {
		group = 2
	}
	return int(cappedChances * inject.Dilution(t.Wires-pins, max(t.MaxFixed-1-pins, t.Room(t.signs.widest)), group))
}

// findPath completes a path for a goal. Under a cap it must leave room to fill other
// wires, and one more to diagnose a failure, and findPath notes if it does not.
func (t *tester) findPath(g goal) bool {
	p := t.search
	if !t.Capped() {
		return p.find(g.wire, g.value, g.rival, t.Wires)
	}
	room := t.Room(t.signs.widest)
	for _, maxPins := range []int{t.MaxFixed - 1 - room, t.MaxFixed - 1, t.Wires} {
		if !p.find(g.wire, g.value, g.rival, maxPins) {
			continue
		}
		pins := len(p.pins)
		t.room.pins[g.wire] = pins
		if needed := pins + 1 + min(room, t.Wires-pins-len(p.path)); needed > t.room.needed {
			t.room.needed, t.room.wire = needed, g.wire
		}
		return pins < t.MaxFixed
	}
	return false
}

// checkRoom ends the run if the cap kept the last sweep from testing some gate.
func (t *tester) checkRoom() {
	if t.room.needed > t.MaxFixed {
		t.Fail(t.CapTooSmall(t.room.wire, t.room.needed))
	}
	if t.kind(t.Output) == 0 {
		t.Must(t.CheckConstant())
	}
}

// withinCap returns the first of the wires, as many as can move from a row to a goal
// and leave room to fix one more.
func (l *learner) withinCap(row, goal, wires []int) []int {
	if !l.Capped() {
		return wires
	}
	fixed := packed.CountFixed(row)
	for i, v := range wires {
		if goal[v] == free {
			fixed--
		} else if row[v] == free {
			fixed++
		}
		if fixed >= l.MaxFixed {
			return wires[:i]
		}
	}
	return wires
}
