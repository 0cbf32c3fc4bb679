package diagnose

import (
	"iter"
	"math"

	"github.com/querylearn/querylearn/internal/learn/search"
	"github.com/querylearn/querylearn/internal/model/circuit"
)

// This file decides how many random tests a gate gets. No number is enough for
// every target, since an AND of k unknown literals hides from all but one filling
// in 2^k. So the effort follows the signs that something may be hiding.

type signs struct {
	heeded    bool // by the present sweep
	irregular bool // some gate is not plain, or there are too few to tell
	intricate bool // some irregular gate has a long term, so another may be hiding one
	parities  bool // some gate is a parity
	unread    int  // tests for each gate on account of wires that nothing reads
	widest    int  // the most inputs of a gate

	patience [2]search.Patience // by kind, for the tests of one pattern
}

// kind is 0 for a constant gate and 1 for any other.
func (t *tester) kind(w int) int { return min(len(t.h.inputs[w]), 1) }

// survey reads the signs off the hypothesis, and returns its connected wires.
func (t *tester) survey() []int {
	connected, s := t.h.connected(), &t.signs
	s.widest, s.irregular, s.intricate, s.parities = 0, len(connected) < convincing, false, false
	for _, w := range connected {
		s.irregular = s.irregular || !t.patternsOf(w).plain
		s.intricate = s.intricate || t.patternsOf(w).longestTerm >= longTerm
		s.parities = s.parities || t.isParity(w)
		s.widest = max(s.widest, len(t.h.inputs[w]))
	}
	s.unread = int(unreadTests * math.Sqrt(float64(t.Wires-len(connected))) / float64(len(connected)))
	return connected
}

func (t *tester) isParity(w int) bool {
	g, ok := t.h.gates[w].(*circuit.Wide)
	return ok && g.Op == circuit.Xor
}

// quotas returns the random tests that each critical pattern of w needs, the same for
// the other patterns, and how many of those are tested.
func (t *tester) quotas(w int) (critical, other, otherCount int) {
	s, signs := t.patternsOf(w), &t.signs
	total, least := plainTests, 2
	otherCount = min(len(s.others), 2*len(s.levels))
	if signs.parities && (len(s.levels) < 2 || t.isParity(w)) {
		total = parityTests
	}
	if signs.heeded && signs.irregular {
		t.complete(s)
		total, least, otherCount = irregularTests, plainTests, len(s.others)
		if signs.intricate && len(s.levels) > 0 {
			total = intricateTests
		}
	}
	if signs.heeded {
		total, least = total+signs.unread, signs.patience[t.kind(w)].Tests(max(least, t.cappedQuota(w)))
	}
	if len(s.levels) == 0 {
		total *= 2 // a constant may hide a whole gate
	}
	critical = max(total/len(s.critical), least)
	return critical, max(min(critical/4, total/max(otherCount, 1)), 1), otherCount
}

// direct returns how much of a quota must be met by tests of the gate itself. In
// one that aims at another, the gate's nearest neighbours are not independent, and
// those are the likeliest missing inputs.
func (t *tester) direct(quota int) int {
	switch {
	case !t.signs.heeded || !t.signs.irregular:
		return 0
	case t.Wires >= convincing:
		return quota / 4
	case t.shares():
		return quota / 2
	}
	return quota
}

// paths returns how many paths each critical pattern of w is tried along.
func (t *tester) paths(w int) int {
	total := 0
	if t.signs.heeded && (t.signs.irregular || t.signs.unread > 0) {
		total = irregularPaths
	}
	if t.kind(w) == 0 {
		total = max(total, constantPaths)
	}
	return total / len(t.patternsOf(w).critical) / (t.Values - 1)
}

// cost estimates the experiments of the full tests.
func (t *tester) cost() (cost float64) {
	t.signs.heeded = true
	for _, w := range t.survey() {
		critical, other, otherCount := t.quotas(w)
		cost += float64(critical+t.Values)*float64(len(t.patternsOf(w).critical)) + float64(other*otherCount)
	}
	return cost
}

// harder returns the tests to spend the Effort on, or nil. By default they go only to a
// plain circuit, whose few tests would miss one irregular gate among the rest.
func (t *tester) harder() func(count int) iter.Seq[experiment] {
	wires, rounds := t.survey(), int(min(t.Effort()/effortPerTest, math.MaxInt32))
	if t.signs.irregular {
		rounds -= irregularTests
	}
	if rounds <= 0 {
		return nil
	}
	tests := func(yield func(experiment) bool) {
		for round := range rounds {
			for _, w := range wires {
				critical := t.patternsOf(w).critical
				g := goal{wire: w, pattern: critical[round%len(critical)]}
				g.value = t.h.eval(w, g.pattern)
				g.rival = (g.value + 1 + t.Rand().IntN(t.Levels[w]-1)) % t.Levels[w]
				t.search.seed = t.Rand().Uint64()
				if t.prepare(g, random) && !yield(t.Pack(t.row)) {
					return
				}
			}
		}
	}
	return func(int) iter.Seq[experiment] { return tests }
}
