package diagnose

// This file decides how many random tests a gate gets. No number is enough for
// every target, since an AND of k unknown literals hides from all but one filling
// in 2^k. So the effort follows the signs that something may be hiding.

import (
	"math"

	"github.com/querylearn/querylearn/internal/model/circuit"
)

type effort struct {
	thorough   bool   // the sweep heeds those signs
	irregular  bool   // some gate is not plain, or there are too few to tell
	intricate  bool   // some irregular gate has a long term, so another may be hiding one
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
	intricateTests = 768  // in an intricate one, unless the gate is a constant
	strayTests     = 2000 // more for the whole circuit, times the root of the number of unread wires
	caution        = 3    // times as many as a wrong gate of the same kind has passed
)

// The paths that a gate is tried along, which its patterns share.
const (
	constantRoutes  = 4
	irregularRoutes = 64
)

// longTerm is the fewest literals in a term that makes a circuit intricate.
const longTerm = 6

// convincing is how many gates must all be plain before the tests rely on it.
const convincing = 64

// plan looks over the hypothesis before a sweep.
func (t *tester) plan() {
	connected := t.connected()
	t.intricate = false
	t.widest, t.irregular, t.parities = 0, len(connected) < convincing, false
	for _, w := range connected {
		t.irregular = t.irregular || !t.shapeOf(w).plain
		t.parities = t.parities || t.isParity(w)
		t.widest = max(t.widest, len(t.inputs[w]))
		t.intricate = t.intricate || t.shapeOf(w).longestTerm >= longTerm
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
	g, ok := t.gates[w].(*circuit.Wide)
	return ok && g.Op == circuit.Xor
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
		total, least, restCount = irregularTests, plainTests, len(s.rest)
		if t.intricate && len(t.inputs[w]) > 0 {
			total = intricateTests
		}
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
// one that aims at another, the gate's nearest neighbors are not independent, and
// those are the likeliest missing inputs.
func (t *tester) direct(quota int) int {
	switch {
	case !t.thorough || !t.irregular:
		return 0
	case t.Wires >= convincing:
		return quota / 4
	case t.shares():
		return quota / 2
	}
	return quota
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

// surprised notes that a gate of some kind failed after passing some random tests.
func (t *tester) surprised(kind, passed int) {
	const most = 4096 // keeps rare noise from raising the quotas without end
	t.hardest[kind] = max(t.hardest[kind], min(passed, most))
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
