package character

import (
	"math"
	"math/bits"
	"slices"

	"github.com/querylearn/querylearn/internal/algebra/gf"
	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/learn/search"
	"github.com/querylearn/querylearn/internal/session"
)

// A Run is a run of [Learn].
type Run = session.Run[packed.Bits, bool, *Model]

// A learner learns the restriction of the target in which all variables but the
// relevant ones are false. A counterexample may show that more are relevant.
type learner struct {
	run   *Run
	class Class
	field *gf.Field // the prime field, where the answers lie
	judge search.Judge[*Model]
	arena packed.Arena

	relevant   []int // in order of discovery
	isRelevant packed.Vector
	witnesses  []packed.Vector // the counterexamples, restricted

	asked, limit float64 // queries, repeats included
	overspent    bool
}

func newLearner(r *Run, class Class) *learner {
	return &learner{
		run:        r,
		class:      class,
		field:      gf.Prime(class.Prime),
		judge:      search.Judge[*Model]{Run: r, Vars: class.Vars, Certain: class.Certain},
		isRelevant: packed.NewVector(class.Vars),
		limit:      math.Inf(1),
	}
}

// Learn learns a member of the class.
func Learn(r *Run, class Class) {
	l := newLearner(r, class)
	if class.Certain { // its check asks far more than step 1 could save
		l.assumeAllRelevant()
	}
	if done, _ := l.within(class.allowance(), l.interpolate); !done {
		l.learnLayers()
	}
}

// interpolate reports whether it learned the target as a sum.
func (l *learner) interpolate() bool {
	l.findRelevant()
	m := l.class.Roots
	roots := newRootField(l.class.Prime, m)
	byWalsh := func() bool { return l.refine(newRootField(l.class.Prime, 2), l.fitWalsh) }
	byPencil := func() bool { return l.refine(roots, l.newPencil(roots)) }
	switch {
	case roots == nil:
		return false
	case m == 2:
		return byWalsh()
	case m%2 == 1:
		return byPencil()
	}
	// The target may use only ±1, which is far cheaper, so the two take turns.
	pencilMayWork := true
	for budget := firstTurn; budget <= lastTurn; budget *= turnFactor {
		if done, _ := l.within(float64(budget)/2, byWalsh); done {
			return true
		}
		if pencilMayWork {
			done, overspent := l.within(float64(budget), byPencil)
			if done {
				return true
			}
			pencilMayWork = overspent
		} else if budget > lastTurnAlone {
			break
		}
	}
	return false
}

// A fit returns a sum for the restricted target, given the last one or nil. It
// reports false if it cannot.
type fit func(last *sum) (terms []term, ok bool)

// refine fits sums until one passes its tests, and reports whether one did.
func (l *learner) refine(u *rootField, fit fit) bool {
	var s *sum
	for {
		terms, ok := fit(s)
		if !ok || len(terms) > maxTerms || !l.charge(roundCost) {
			return false
		}
		s = l.newSum(u, terms)
		size := len(s.terms)
		if u.degree > 1 { // each then stands for its conjugates, which the fit lists
			size = len(terms)
		}
		tooLong := float64(size) > l.class.Terms
		if tooLong && l.class.Certain {
			return false
		}
		h := l.sumModel(s)
		var x packed.Bits
		var found bool
		if l.mayPromise() {
			x, found = l.judge.Verify(h, l.class.weight(l.class.Terms+float64(size)), false)
		} else {
			x, found = l.try(h, size)
		}
		if !found {
			if tooLong && l.class.Roots == 2 { // only then is the sum unique
				l.refuse(size)
			}
			return true
		}
		l.admit(x)
	}
}

// mayPromise reports whether the caller's bound allows a check that is affordable.
func (l *learner) mayPromise() bool {
	return l.class.Bounded() && l.class.Check(l.run.PromiseDelta()).Affordable()
}

// try tests h, which has about the given number of terms, as if the target were a
// few times larger. The tests are never a negligible part of the run.
func (l *learner) try(h *Model, size int) (packed.Bits, bool) {
	return l.judge.Try(h, bits.Len(uint(max(size, int(l.asked/256))))+2)
}

// refuse ends a run that has shown the target to need more terms than promised.
func (l *learner) refuse(terms int) {
	if !l.overspent {
		l.run.Fail(fault.Promise("modulo %d the target needs at least %d characters, %s", l.class.Prime, terms, l.class.Advice))
	}
}

// within runs f with a budget of queries. Once that is overspent nothing more is
// asked and every answer reads as zero, so f must give up and draw no conclusion.
func (l *learner) within(budget float64, f func() bool) (done, overspent bool) {
	outer := l.limit
	l.limit = min(outer, l.asked+budget)
	done = f()
	overspent, l.overspent, l.limit = l.overspent, false, outer
	return done, overspent
}

// charge counts some queries, and reports whether the budget allows them.
func (l *learner) charge(queries int) bool {
	l.overspent = l.overspent || l.asked+float64(queries) > l.limit
	if !l.overspent {
		l.asked += float64(queries)
	}
	return !l.overspent
}

// spend charges about so many nanoseconds of work.
func (l *learner) spend(work float64) {
	l.run.Spend(int64(work), "check the order of the field, or choose a learner that suits the target: its sum of characters is too large to find")
}

// pointBytes returns the memory of so many points, and of what is always held.
func (l *learner) pointBytes(count int) int64 {
	return int64(count+4)*(8*int64(len(l.isRelevant))+32) + bytesPerRelevant*int64(len(l.relevant))
}

// spendOnRows accounts for adding count rows of the given length over a field.
func (l *learner) spendOnRows(f *gf.Field, count, length int) {
	l.spend(float64(count) * rowWork(f, length))
}

func rowWork(f *gf.Field, length int) float64 { return 8 + float64(f.Bytes(1, length))/4 }

// A recall says whether answers are cached.
type recall bool

const cached recall = true

// fresh is for random points, which repeat only if there are few variables.
func (l *learner) fresh() recall { return len(l.relevant) <= 24 }

// ask asks count queries and passes on each answer, as 0 or 1. It calls point
// for each index in turn, and copies the result.
func (l *learner) ask(count int, mode recall, point func(i int) packed.Vector, answer func(i int, x packed.Bits, value int)) {
	if !l.charge(count) {
		return
	}
	send := l.run.AskOnce
	if mode == cached {
		send = l.run.AskAll
	}
	chunk := min(1+1<<18/(len(l.isRelevant)+1), 1<<12) // of about 2 MB
	queries := make([]packed.Bits, 0, min(count, chunk))
	var answers []bool
	for from := 0; from < count; from += chunk {
		queries = queries[:0]
		for i := from; i < min(from+chunk, count); i++ {
			queries = append(queries, l.arena.Pack(point(i)))
		}
		l.spend(float64(len(queries)) * 100)
		answers = send(answers[:0], queries)
		for i, a := range answers {
			value := 0
			if a {
				value = 1
			}
			answer(from+i, queries[i], value)
		}
	}
}

// hankel returns the answers on the union of each row with each column, which
// have no variable in common, as a matrix over f.
func (l *learner) hankel(f *gf.Field, mode recall, rows, columns []packed.Vector) gf.Matrix {
	m, x := f.NewMatrix(len(rows), len(columns)), l.newPoint()
	l.ask(len(rows)*len(columns), mode, func(i int) packed.Vector {
		copy(x, rows[i/len(columns)])
		x.Xor(columns[i%len(columns)])
		return x
	}, func(i int, _ packed.Bits, value int) { m[i/len(columns)].Set(i%len(columns), value) })
	return m
}

// newPoint returns the point where the given variables are true.
func (l *learner) newPoint(ones ...int) packed.Vector {
	x := packed.NewVector(l.class.Vars)
	for _, variable := range ones {
		x.Flip(variable)
	}
	return x
}

// randomPoint returns a random subset of mask.
func (l *learner) randomPoint(mask packed.Vector) packed.Vector {
	x := l.newPoint()
	for w := range x {
		x[w] = l.run.Rand().Uint64() & mask[w]
	}
	return x
}

// intersect returns the variables that are true in both points.
func intersect(x, y packed.Vector) packed.Vector {
	both := make(packed.Vector, len(x))
	for w := range both {
		both[w] = x[w] & y[w]
	}
	return both
}

// flipped returns a copy of x with one variable inverted.
func flipped(x packed.Vector, variable int) packed.Vector {
	y := slices.Clone(x)
	y.Flip(variable)
	return y
}
