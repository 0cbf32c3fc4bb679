package abelian

import (
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/learn/search"
	"github.com/querylearn/querylearn/internal/model/program"
	"github.com/querylearn/querylearn/internal/session"
)

// verify returns an input on which the model is wrong. If it finds none, it has
// claimed the strongest guarantee that it could earn.
func (l *learner) verify() (q packed.Bits, found bool) {
	h := l.program()
	l.run.Propose(h)
	if !l.run.HasTeacher() && !l.run.Enumerates(0) {
		q, found = l.certify()
		if l.certain {
			return l.refuteUnseen(h)
		}
		if !found {
			q, found = l.checks.judge.FirstError(l, l.wrappingTests())
		}
		if found {
			return q, true
		}
	}
	span := l.group.newSet(0)
	for _, a := range l.fit.coefficients {
		l.group.generate(span, a)
	}
	return l.checks.refute(h, l.group.quotient(span, l.fit.kernel), l.drawing(h))
}

// refuteUnseen is the equivalence query under a certain fit, when the model
// can be wrong only about variables that it has not seen. If any of them
// matters, at least half of their subsets have a sum other than zero.
func (l *learner) refuteUnseen(h *program.Program) (packed.Bits, bool) {
	var contexts []element
	var count, delta float64
	if len(l.unseen.list) > 0 {
		contexts, count, delta = l.zeroContexts(), l.checks.testsFor(0.5), l.run.PromiseDelta()
	}
	tests := func(yield func(packed.Bits) bool) {
		l.checks.exact++
		var rest []int
		for range int(count) {
			rest = slices.DeleteFunc(append(rest[:0], l.unseen.list...), func(int) bool { return l.run.Rand().Uint64()&1 == 0 })
			for _, context := range contexts {
				if !yield(l.core.query(l.fit.contexts[context], rest...)) {
					return
				}
			}
		}
	}
	q, _, found := l.run.Refute(h, session.Tests[packed.Bits]{
		Search: func() (packed.Bits, bool) {
			if q, found := l.checks.judge.FirstError(h, tests); found {
				return q, true
			}
			return l.checks.judge.BothAnswers(h, search.Passed{}, l.drawing(h))
		},
		Cost:     count*float64(len(contexts)) + search.AnswersCost(l.run.Checks()),
		Promises: true,
	})
	if !found {
		l.run.Promise(delta)
	}
	return q, found
}

// drawing returns a way to draw inputs with a given answer from the model h. It takes
// a uniform input, and if that has the other answer it sets a few variables so that the
// sum is right. Those are chosen anew now and then, so that no variable is always biased.
func (l *learner) drawing(h *program.Program) search.Draw {
	g, rng, x := l.group, l.run.Rand(), packed.NewVector(l.vars)
	sums := map[label][]element{}
	for _, sum := range l.fit.reach.list {
		sums[l.fit.labels[sum]] = append(sums[l.fit.labels[sum]], sum)
	}
	atOrigin := g.private[h.Product(l.core.query(subset{}))]
	matter := slices.Concat(l.core.variables, l.spare())
	var solver *columns
	solved := 0
	return func(answer bool) (packed.Bits, bool) {
		wanted := sums[labelOf(answer)]
		x.Randomize(l.vars, rng)
		if q := l.core.arena.Pack(x); h.Eval(q) == answer || len(wanted) == 0 {
			return q, len(wanted) > 0
		}
		if solved%drawsPerSolver == 0 {
			rng.Shuffle(len(matter), func(i, j int) { matter[i], matter[j] = matter[j], matter[i] })
			solver = l.newColumns(matter, nil)
		}
		solved++
		for _, v := range solver.variables {
			x.Set(v, l.core.origin.At(v))
		}
		sum := g.subtract(g.private[h.Product(l.core.arena.Pack(x))], atOrigin)
		for _, v := range solver.flips(g.subtract(wanted[rng.IntN(len(wanted))], sum)) {
			x.Flip(v)
		}
		return l.core.arena.Pack(x), true
	}
}

// zeroContexts returns a few contexts that tell zero from every other shift.
func (l *learner) zeroContexts() (contexts []element) {
	fit := l.fit
	for others := fit.shifts[1:]; len(others) > 0; {
		best, fewest := none, others
		for i, context := range fit.rareSums.list {
			l.run.Poll()
			if alike := fit.divide(others, context)[fit.rare]; len(alike) < len(fewest) {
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

// spare returns the variables outside the core that matter.
func (l *learner) spare() (variables []int) {
	for v, a := range l.coefficients {
		if a > 0 && !l.core.holds(v) {
			variables = append(variables, v)
		}
	}
	return variables
}
