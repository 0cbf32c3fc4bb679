package abelian

import (
	"iter"
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/session"
)

// verify returns an input on which the model is wrong. If it finds none, it has
// claimed the strongest guarantee that it could earn.
func (l *learner) verify() (q packed.Bits, found bool) {
	l.Propose(l.program())
	if !l.HasTeacher() && !l.Enumerates(0) {
		if q, found = l.certify(); found {
			return q, true
		}
		if l.certain {
			return l.refuteUnseen()
		}
		if q, found = l.checks.firstError(l, l.guidedTests()); found {
			return q, true
		}
		if q, found = l.checks.firstError(l, l.wrappingTests()); found {
			return q, true
		}
	}
	span := l.group.newSet(0)
	for _, a := range l.chart.coefficients {
		l.group.generate(span, a)
	}
	return l.checks.refute(l.program(), l.group.quotient(span, l.chart.kernel))
}

// refuteUnseen is the equivalence query under a certain chart, when the model
// can be wrong only about variables that it has not seen. If any of them
// matters, at least half of their subsets have a sum other than zero.
func (l *learner) refuteUnseen() (packed.Bits, bool) {
	h := l.program()
	if len(l.unseen.list) == 0 {
		q, _, found := l.Refute(h, session.Tests[packed.Bits]{Promises: true})
		if !found {
			l.Promise(0)
		}
		return q, found
	}
	contexts, count := l.zeroContexts(), l.checks.testsFor(0.5)
	tests := func(yield func(packed.Bits) bool) {
		l.checks.exact++
		var rest []int
		for range int(count) {
			rest = slices.DeleteFunc(append(rest[:0], l.unseen.list...), func(int) bool { return l.Rand().Uint64()&1 == 0 })
			for _, context := range contexts {
				if !yield(l.query(l.chart.contexts[context], rest...)) {
					return
				}
			}
		}
	}
	q, _, found := l.Refute(h, session.Tests[packed.Bits]{
		Search:   func() (packed.Bits, bool) { return l.checks.firstError(h, tests) },
		Cost:     count * float64(len(contexts)),
		Promises: true,
	})
	if !found {
		l.Promise(l.PromiseDelta())
	}
	return q, found
}

// zeroContexts returns a few contexts that tell zero from every other shift.
func (l *learner) zeroContexts() (contexts []element) {
	ch := l.chart
	for others := ch.shifts[1:]; len(others) > 0; {
		best, fewest := none, others
		for i, context := range ch.rareSums.list {
			l.Poll()
			if alike := ch.divide(others, context)[ch.rare]; len(alike) < len(fewest) {
				best, fewest = context, alike
			}
			if best != none && i >= 64 {
				break
			}
		}
		contexts, others = append(contexts, best), fewest
	}
	return contexts
}

// guidedTests look for errors that uniform tests would seldom meet. They steer
// to rare sums, and try every setting of the variables that matter if those are
// few.
func (l *learner) guidedTests() iter.Seq[packed.Bits] {
	return func(yield func(packed.Bits) bool) {
		x := packed.NewVector(l.vars)
		var rest []int
		for i := range min(l.checks.guidedCount(), 4096) {
			l.checks.scatter(x, i)
			for _, v := range l.variables {
				x.Set(v, false)
			}
			rest = slices.AppendSeq(rest[:0], x.Ones())
			var q packed.Bits
			switch i % 3 {
			case 0:
				q = l.steer(l.rareSum(), rest)
			case 1:
				q = l.steer(l.pick(l.chart.reach), rest)
			default:
				q = l.query(randomSubset(l.Rand(), len(l.variables), 1), rest...)
			}
			if !yield(q) {
				return
			}
		}

		const maxTabulated = 12
		matter := slices.Concat(l.variables, l.spare())
		if len(matter) > maxTabulated {
			return
		}
		for setting := range uint64(1) << len(matter) {
			var flips []int
			for k := range (subset{setting}).members() {
				flips = append(flips, matter[k])
			}
			q := l.query(subset{}, flips...)
			if _, known := l.Known(q); !known && !yield(q) {
				return
			}
		}
	}
}

// spare returns the variables outside the core that matter.
func (l *learner) spare() (variables []int) {
	for v, a := range l.coefficients {
		if a > 0 && !l.holds(v) {
			variables = append(variables, v)
		}
	}
	return variables
}
