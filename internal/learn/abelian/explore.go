package abelian

import (
	"iter"
	"math/bits"
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
)

// An explorer chooses between two ways to find the variables that matter. If
// they are few it tests random groups of unseen variables and bisects. If they
// are many it sweeps: it classifies every variable in turn.
type explorer struct {
	leads []packed.Bits // on which the model was wrong, and may still be

	size        float64 // of a group, kept near the size that holds one variable that matters
	discoveries int
	nextCheck   int // of the density, in discoveries
	cursor      int // variables before this one have been seen
	batch       int // how many to sweep next
}

const (
	sweepSize = 4  // groups of at most this size give way to a sweep
	fewUnseen = 32 // and so do this few variables
	minBatch  = 16
	maxMisses = 8 // of the largest groups, before exploring ends
)

func newExplorer(vars int, lead packed.Bits) explorer {
	return explorer{leads: []packed.Bits{lead}, size: float64(vars) / 8, batch: minBatch}
}

// explore corrects the model until errors are no longer easy to find.
func (l *learner) explore() {
	for misses := 0; ; l.progress() {
		unseen, last := len(l.unseen.list), len(l.leads)-1
		switch {
		case unseen > 0 && (l.size <= sweepSize || unseen <= fewUnseen):
			l.sweep()
		case last >= 0:
			if q := l.leads[last]; l.wrong(q) {
				l.correct(q)
				l.discoveries++
				l.checkDensity()
				misses = 0
			} else {
				l.leads = l.leads[:last]
			}
		case unseen == 0 || misses == maxMisses:
			return
		default:
			largest := 0.75 * float64(unseen)
			l.size = min(l.size, largest)
			if l.testGroup(int(l.size)) { // these factors balance at two hits in five
				l.size *= 0.7
			} else if l.size == largest {
				misses++
			} else {
				l.size *= 1.25
			}
		}
	}
}

// testGroup flips some unseen variables at a rare sum, where any change is
// likeliest to show.
func (l *learner) testGroup(size int) (found bool) {
	q := l.steer(l.rareSum(), l.unseen.draw(l.Rand(), size))
	if found = l.wrong(q); found {
		l.leads = append(l.leads, q)
	}
	return found
}

func (l *learner) rareSum() element { return l.pick(l.chart.rareSums) }

func (l *learner) pick(s *set) element { return s.list[l.Rand().IntN(len(s.list))] }

// checkDensity tries a small group now and then, so that a target in which most
// variables matter is soon swept.
func (l *learner) checkDensity() {
	if l.discoveries < l.nextCheck {
		return
	}
	l.nextCheck = 3*l.discoveries + 1
	if len(l.unseen.list) > fewUnseen && l.testGroup(sweepSize-1) {
		l.size = sweepSize
	}
}

// correct learns something from an input on which the model is wrong.
func (l *learner) correct(q packed.Bits) {
	u, rest := l.locate(q)

	// While the core keeps the predicted sum fixed, the answer changes only at
	// a variable whose coefficient is wrong.
	total := l.group.add(l.chart.sum(u), l.sumOf(rest))
	prefix := func(length int) packed.Bits { return l.steer(total, rest[:length]) }
	if !l.wrong(prefix(len(rest))) {
		// So two subsets of the core have the same sum only in the model.
		prefix = func(length int) packed.Bits { return l.query(u, rest[:length]...) }
		if l.wrong(prefix(0)) {
			l.sample([]subset{u})
			l.settle(l.refit(nil))
			return
		}
	}
	right, wrong := 0, len(rest)
	for wrong-right > 1 {
		middle := (right + wrong) / 2
		if q := prefix(middle); l.wrong(q) {
			wrong, l.leads = middle, append(l.leads, q)
		} else {
			right = middle
		}
	}

	v := rest[right]
	if l.unseen.has(v) {
		chart := l.chart
		if l.classify([]int{v}); l.coefficients[v] != 0 || l.chart != chart {
			return
		}
	}
	l.join(v)
}

// sweep classifies the next batch of variables, and tests the result: a wrong
// chart gives every variable some coefficient all the same.
func (l *learner) sweep() {
	var batch []int
	for ; l.cursor < l.vars && len(batch) < l.batch; l.cursor++ {
		if l.unseen.has(l.cursor) {
			batch = append(batch, l.cursor)
		}
	}
	chart := l.chart
	l.classify(batch)
	for !l.certain {
		q, found := l.FirstError(l, l.batchTests(batch))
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
		l.size, l.batch = 4*sweepSize, minBatch
	case l.chart == chart:
		l.batch = min(4*l.batch, 1<<14)
	}
}

// batchTests flips small groups of a batch's variables. The first groups keep
// their order, so that neighbours join the core together.
func (l *learner) batchTests(batch []int) iter.Seq[packed.Bits] {
	return func(yield func(packed.Bits) bool) {
		outside := slices.DeleteFunc(slices.Clone(batch), l.holds)
		for i := range min(len(outside), 2*bits.Len(uint(len(outside)))) {
			if i >= 3 {
				l.Rand().Shuffle(len(outside), func(a, b int) { outside[a], outside[b] = outside[b], outside[a] })
			}
			if !yield(l.steer(l.rareSum(), outside[:min(len(outside), 2<<(i%4)-1)])) {
				return
			}
		}
	}
}
