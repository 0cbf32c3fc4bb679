package diagnose

// This file decides how many random tests a gate gets, and whether a cap leaves
// enough room for them. No number is enough for every target, since an AND of k
// unknown literals hides from all but one filling in 2^k. So the effort follows
// the signs that something may be hiding.

import (
	"math"
	"slices"

	"github.com/querylearn/querylearn/internal/network"
	"github.com/querylearn/querylearn/internal/packed"
)

type effort struct {
	thorough   bool   // the sweep heeds those signs
	irregular  bool   // some gate is not plain, or there are too few to tell
	parities   bool   // some gate is a parity
	inhibitors []int  // in an irregular two-valued circuit
	hardest    [2]int // by kind: the most tests that a wrong gate has passed on one pattern
	extra      int    // tests for each gate on account of wires that nothing reads
	widest     int    // the most inputs of a gate

	// The largest experiment that a test wanted and the cap forbade, and its wire.
	needed, cramped int
	usedPins        []int // by the last context of each wire
}

// The random tests for a gate, which its patterns share.
const (
	plainTests     = 8
	parityTests    = 24   // if it may be a parity, and the circuit has some
	irregularTests = 256  // in an irregular circuit
	strayTests     = 2000 // more for the whole circuit, times the root of the number of unread wires
	caution        = 3    // times as many as a wrong gate of the same kind has passed
)

// The paths that a gate is tried along, which its patterns share.
const (
	constantRoutes  = 4
	irregularRoutes = 64
)

// convincing is how many gates must all be plain before the tests rely on it.
const convincing = 64

// plan looks over the hypothesis before a sweep.
func (t *tester) plan() {
	connected := t.connected()
	t.widest, t.irregular, t.parities = 0, len(connected) < convincing, false
	for _, w := range connected {
		t.irregular = t.irregular || !t.shapeOf(w).plain
		t.parities = t.parities || t.isParity(w)
		t.widest = max(t.widest, len(t.inputs[w]))
	}
	t.inhibitors = t.inhibitors[:0]
	for _, v := range connected {
		balance := 0
		for _, reader := range t.readers[v] {
			if push, known := t.wires[reader].pushes[v]; known {
				balance += 2*push - 1
			}
		}
		if balance < 0 && t.irregular && t.Values == 2 {
			t.inhibitors = append(t.inhibitors, v)
		}
	}
	t.extra = int(strayTests * math.Sqrt(float64(t.Wires-len(connected))) / float64(len(connected)))
}

func (t *tester) isParity(w int) bool {
	g, ok := t.gates[w].(*network.Wide)
	return ok && g.Op == network.Xor
}

// quotas returns the random tests that each pattern of the core of w needs, the
// same for the rest, and how many patterns of the rest are tested.
func (t *tester) quotas(w int) (core, rest, restCount int) {
	s := t.shapeOf(w)
	total, least := plainTests, 2
	restCount = min(len(s.rest), 2*len(t.inputs[w]))
	if t.parities && (len(t.inputs[w]) < 2 || t.isParity(w)) {
		total = parityTests
	}
	if t.thorough && t.irregular {
		t.completeShape(w, s)
		total, least, restCount = irregularTests, 8, len(s.rest)
	}
	if t.thorough {
		total, least = total+t.extra, max(least, caution*t.hardest[t.kind(w)])
	}
	if len(t.inputs[w]) == 0 {
		total *= 2 // a constant may hide a whole gate
	}
	if t.thorough && t.Capped() {
		least = max(least, t.cappedQuota(w))
	}
	core = max(total/len(s.core), least)
	return core, max(min(core/4, total/max(restCount, 1)), 1), restCount
}

// direct returns how much of a quota must be met by tests of the gate itself. In
// one that only passes through, the gate's nearest ancestors are not independent,
// and those are the likeliest missing inputs.
func (t *tester) direct(quota int) int {
	switch {
	case !t.thorough || !t.irregular:
		return 0
	case t.Wires < convincing:
		return quota
	}
	return quota / 4
}

// routes returns how many paths each pattern of the core of w is tried along.
func (t *tester) routes(w int) int {
	total := 0
	if t.thorough && (t.irregular || t.extra > 0) {
		total = irregularRoutes
	}
	if len(t.inputs[w]) == 0 {
		total = max(total, constantRoutes)
	}
	return total / len(t.shapeOf(w).core) / (t.Values - 1)
}

// kind is 0 for a constant gate and 1 for any other.
func (t *tester) kind(w int) int { return min(len(t.inputs[w]), 1) }

// surprised notes that a gate failed after passing some random tests.
func (t *tester) surprised(w, passed int) {
	const most = 4096 // keeps rare noise from raising the quotas without end
	t.hardest[t.kind(w)] = max(t.hardest[t.kind(w)], min(passed, most))
}

// cost estimates the experiments of the full tests.
func (t *tester) cost() float64 {
	t.plan()
	t.thorough = true
	cost := 0.0
	for _, w := range t.connected() {
		core, rest, restCount := t.quotas(w)
		cost += float64(core+t.Values)*float64(len(t.shapeOf(w).core)) + float64(rest*restCount)
	}
	return cost
}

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
		if t.row[v] = packed.Free; p.isSet(v) {
			continue
		}
		if wantedFirst && t.wanted.At(v) {
			first = append(first, v)
		} else {
			others = append(others, v)
		}
	}
	room := t.MaxFixed - 1 - len(p.pins)
	for _, wires := range slices.All([][]int{first, others}) {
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
