package abelian

import (
	"iter"
	"math/bits"
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/learn/search"
)

// An explorer chooses between two ways to find the variables that matter. If
// they are few it tests random groups of unseen variables and bisects. If they
// are many it sweeps: it classifies every variable in turn.
type explorer struct {
	counterexamples []packed.Bits // on which the model was wrong, and may still be

	size        float64 // of a group, kept near the size that holds one variable that matters
	discoveries int
	nextCheck   int // of the density, in discoveries
	cursor      int // variables before this one have been seen
	batch       int // how many to sweep next
}

func newExplorer(vars int, first packed.Bits) explorer {
	return explorer{counterexamples: []packed.Bits{first}, size: float64(vars) / 8, batch: minBatch}
}

// explore corrects the model until errors are no longer easy to find.
func (l *learner) explore() {
	for misses := 0; ; l.progress() {
		unseen, last := len(l.unseen.list), len(l.explorer.counterexamples)-1
		switch {
		case unseen > 0 && (l.explorer.size <= sweepSize || unseen <= fewUnseen):
			l.sweep()
		case last >= 0:
			if q := l.explorer.counterexamples[last]; l.wrong(q) {
				l.correct(q)
				l.explorer.discoveries++
				l.checkDensity()
				misses = 0
			} else {
				l.explorer.counterexamples = l.explorer.counterexamples[:last]
			}
		case unseen == 0 || misses == maxMisses:
			return
		default:
			largest := largestGroup * float64(unseen)
			l.explorer.size = min(l.explorer.size, largest)
			if l.testGroup(int(l.explorer.size)) {
				l.explorer.size *= afterHit
			} else if l.explorer.size == largest {
				misses++
			} else {
				l.explorer.size *= afterMiss
			}
		}
	}
}

// testGroup flips some unseen variables at a rare sum, where any change is
// likeliest to show.
func (l *learner) testGroup(size int) (found bool) {
	q := l.steer(l.rareSum(), l.unseen.draw(l.run.Rand(), size))
	found = l.wrong(q)
	if found {
		l.explorer.counterexamples = append(l.explorer.counterexamples, q)
	}
	return found
}

func (l *learner) rareSum() element {
	sums := l.fit.rareSums.list
	return sums[l.run.Rand().IntN(len(sums))]
}

// checkDensity tries a small group now and then, so that a target in which most
// variables matter is soon swept.
func (l *learner) checkDensity() {
	if l.explorer.discoveries < l.explorer.nextCheck {
		return
	}
	l.explorer.nextCheck = 3*l.explorer.discoveries + 1
	if len(l.unseen.list) > fewUnseen && l.testGroup(sweepSize-1) {
		l.explorer.size = sweepSize
	}
}

// correct learns something from an input on which the model is wrong.
func (l *learner) correct(q packed.Bits) {
	u, rest := l.core.locate(q)

	// While the core keeps the predicted sum fixed, the answer changes only at
	// a variable whose coefficient is wrong.
	total := l.group.add(l.fit.sum(u), l.sumOf(rest))
	prefix := func(length int) packed.Bits { return l.steer(total, rest[:length]) }
	if !l.wrong(prefix(len(rest))) {
		// So two subsets of the core have the same sum only in the model.
		prefix = func(length int) packed.Bits { return l.core.query(u, rest[:length]...) }
		if l.wrong(prefix(0)) {
			l.core.sample([]subset{u})
			l.settle(l.refit(nil))
			return
		}
	}
	v := rest[search.Bisect(0, len(rest), func(length int) bool {
		q := prefix(length)
		wrong := l.wrong(q)
		if wrong {
			l.explorer.counterexamples = append(l.explorer.counterexamples, q)
		}
		return !wrong
	})]
	if l.unseen.has(v) {
		fit := l.fit
		l.classify([]int{v})
		if l.coefficients[v] != 0 || l.fit != fit {
			return
		}
	}
	l.join(v)
}

// sweep classifies the next batch of variables, and tests the result: a wrong
// fit gives every variable some coefficient all the same.
func (l *learner) sweep() {
	var batch []int
	for ; l.explorer.cursor < l.vars && len(batch) < l.explorer.batch; l.explorer.cursor++ {
		if l.unseen.has(l.explorer.cursor) {
			batch = append(batch, l.explorer.cursor)
		}
	}
	fit := l.fit
	l.classify(batch)
	for !l.certain {
		q, found := l.run.FirstError(l, l.batchTests(batch))
		if !found {
			break
		}
		for l.wrong(q) {
			l.correct(q)
		}
	}

	matter := 0
	for _, v := range batch {
		if l.coefficients[v] != 0 {
			matter++
		}
	}
	switch {
	case sweepSize*matter < len(batch):
		l.explorer.size, l.explorer.batch = 4*sweepSize, minBatch
	case l.fit == fit:
		l.explorer.batch = min(4*l.explorer.batch, maxBatch)
	}
}

// batchTests flips small groups of a batch's variables. The first groups keep
// their order, so that neighbours join the core together.
func (l *learner) batchTests(batch []int) iter.Seq[packed.Bits] {
	return func(yield func(packed.Bits) bool) {
		outside := slices.DeleteFunc(slices.Clone(batch), l.core.holds)
		for i := range min(len(outside), 2*bits.Len(uint(len(outside)))) {
			if i >= 3 {
				l.run.Rand().Shuffle(len(outside), func(a, b int) { outside[a], outside[b] = outside[b], outside[a] })
			}
			if !yield(l.steer(l.rareSum(), outside[:min(len(outside), 2<<(i%4)-1)])) {
				return
			}
		}
	}
}
