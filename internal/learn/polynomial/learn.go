package polynomial

import (
	"math"
	"slices"

	"github.com/querylearn/querylearn/internal/algebra/gf"
	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/learn/search"
	"github.com/querylearn/querylearn/internal/session"
)

// A Class is the set of Boolean functions that are polynomials of some degree.
type Class struct {
	Field   *gf.Field
	Vars    int
	Degree  int  // at most Vars
	Bounded bool // the caller promised Degree; otherwise it is Vars
	Certain bool // no chance of error is allowed

	// Advice ends an error. It says what the caller promised and how to relax it.
	Advice string
}

// Check returns the first test of a hypothesis. A polynomial of degree d that is
// not zero is not zero on a point of weight d, nor on a fraction 2^-d of points.
func (c Class) Check(delta float64) search.Check {
	if c.Certain {
		delta = 0
	}
	return search.Check{Vars: c.Vars, Weight: c.Degree, Delta: search.Share(delta, 1)}
}

// Dense reports whether every point of small weight is asked, because the
// check would ask them all anyway.
func (c Class) Dense(delta float64) bool {
	check := c.Check(delta)
	return c.Bounded && check.Certain() && check.Affordable()
}

// A Run is a run of [Learn].
type Run = session.Run[packed.Bits, bool, *Polynomial]

// A learner grows a polynomial h.
type learner struct {
	run   *Run
	class Class
	judge search.Judge[*Polynomial]
	h     *Polynomial
	prior *prior
	arena packed.Arena

	proposed int // the terms of the last proposal

	// Since the last interpolation, which asked interpolated points, searches
	// that met no new variable have found rediscovered terms for spent queries.
	interpolated        float64
	rediscovered, spent int
}

// Learn learns a member of the class.
func Learn(r *Run, class Class) {
	l := &learner{
		run:   r,
		class: class,
		judge: search.Judge[*Polynomial]{Run: r, Vars: class.Vars, Certain: class.Certain},
		h:     Zero(class.Field, class.Vars),
		prior: newPrior(class.Vars, class.Degree),
	}
	if class.Dense(r.PromiseDelta()) {
		r.Hold(l.bytes() + bytesPerMember*int64(class.Vars))
		l.interpolate(search.Range(class.Vars), class.Degree)
	} else {
		l.interpolate(nil, 0)
		l.findTerms()
	}
	for {
		x, found := l.refute()
		if !found {
			return
		}
		r.Hold(l.bytes() + bytesPerMember*int64(x.Vector(class.Vars).Weight()))
		l.extract([][]int{slices.Collect(x.Ones())})
		l.findTerms()
	}
}

func (l *learner) refute() (packed.Bits, bool) {
	if l.class.Bounded {
		return l.judge.Verify(l.h.clone(), l.class.Degree, false)
	}
	return l.judge.Try(l.h.clone(), l.prior.highest+extraDegrees)
}

// spend charges some work, with that which the hypothesis has done since last time.
func (l *learner) spend(work int) {
	l.run.Spend(int64(work)+l.h.takeWork(), "check the prime, or choose a learner that suits the target: its polynomial has no end in sight")
}

// bytes returns the memory of the hypothesis and of a few inputs as bits.
func (l *learner) bytes() int64 { return bytesPerTerm*int64(l.h.terms) + int64(l.class.Vars)/2 }

// residuals returns the residual on each set of increasing variables.
func (l *learner) residuals(sets ...[]int) []int {
	answers := l.ask(sets)
	values := make([]int, len(sets))
	for i, ones := range sets {
		values[i] = l.residual(ones, answers[i])
	}
	return values
}

func (l *learner) ask(sets [][]int) []bool {
	queries := make([]packed.Bits, len(sets))
	for i, ones := range sets {
		queries[i] = l.arena.PackOnes(ones)
	}
	return l.run.AskAll(nil, queries)
}

func (l *learner) residual(ones []int, answer bool) int {
	l.spend(workPerQuery + workPerMember*len(ones))
	if answer {
		return l.class.Field.Sub(1, l.h.value(ones))
	}
	return l.class.Field.Neg(l.h.value(ones))
}

// add adds a term to h.
func (l *learner) add(coeff int, vars []int) {
	l.h.add(coeff, vars)
	l.prior.observe(vars)
	if l.h.terms > l.proposed+l.proposed/4 {
		l.proposed = l.h.terms
		l.run.Hold(l.bytes())
		l.run.Propose(l.h.clone())
	}
}

// interpolate makes h right on every subset of the increasing vars with at most
// degree members. This is Möbius inversion: once h is right on all smaller sets,
// the residual on a set is the error in its coefficient, which is then final.
func (l *learner) interpolate(vars []int, degree int) {
	const chunk = 1 << 12
	var sets [][]int
	flush := func() {
		for i, answer := range l.ask(sets) {
			if c := l.residual(sets[i], answer); c != 0 {
				l.add(c, sets[i])
			}
		}
		sets = sets[:0]
	}
	for ones := range search.Ball(vars, degree) {
		sets = append(sets, slices.Clone(ones))
		if len(sets) == chunk {
			flush()
		}
	}
	flush()
}

// findTerms adds terms until even large random sets show no residual.
func (l *learner) findTerms() {
	l.prior.resume()
	for !l.prior.exhausted() {
		before := l.run.Asked()
		hits := l.findHits()
		known := len(l.prior.known)
		l.extract(hits)
		if len(l.prior.known) == known {
			l.rediscovered += len(hits)
			l.spent += l.run.Asked() - before
			l.interpolateIfDense()
		}
	}
}

// findHits returns random sets with a residual, about as many as are worth searching
// together. There may be none.
func (l *learner) findHits() (hits [][]int) {
	sets := make([][]int, 3*l.prior.width(l.h.terms)-2)
	l.run.Hold(l.bytes() + int64(bytesPerMember*float64(len(sets))*l.prior.sampleSize()))
	for i := range sets {
		sets[i] = l.prior.sample(l.run.Rand())
	}
	for i, c := range l.residuals(sets...) {
		l.prior.record(c != 0, len(sets))
		if c != 0 {
			hits = append(hits, sets[i])
		}
	}
	return hits
}

// interpolateIfDense asks all small sets of the known variables, once that looks
// cheaper than finding the remaining terms one by one.
func (l *learner) interpolateIfDense() {
	size := search.BallSize(len(l.prior.known), l.prior.highest)
	cost, spent := size-l.interpolated, float64(l.spent)
	ahead := l.prior.remaining() * spent / math.Max(float64(l.rediscovered), 1)
	if l.rediscovered < minRediscovered || cost <= 0 || spent < minSpentShare*cost || spent+ahead < cost {
		return
	}
	l.interpolate(slices.Sorted(slices.Values(l.prior.known)), l.prior.highest)
	l.interpolated, l.rediscovered, l.spent = size, 0, 0
}

// extract corrects h at least once, given sets on which the residual is not zero.
func (l *learner) extract(sets [][]int) {
	for _, ones := range l.narrow(sets) {
		// An earlier search of this batch may have found the same term.
		if l.residuals(ones)[0] != 0 {
			l.settle(ones)
		}
	}
}

// settle turns the result of a search into terms. It is usually one term. If it
// is not, a later search undoes the mistake, which costs less than checking all.
func (l *learner) settle(ones []int) {
	size := len(ones)
	for len(ones) > l.class.Degree {
		ones = l.dropExcess(ones)
	}
	if len(ones) > maxSubcube {
		ones = l.dropEach(ones)
	}
	if len(ones) < size && len(ones) <= maxSubcube {
		l.interpolate(ones, len(ones))
	} else {
		l.add(l.residuals(ones)[0], ones)
	}
}

// dropExcess returns a proper subset with a residual, given a set that has one
// and is larger than the degree. The alternating sum of a polynomial over a
// subcube of a higher dimension is zero, so that subcube has a second such point.
func (l *learner) dropExcess(ones []int) []int {
	chosen := l.run.Rand().Perm(len(ones))[:l.class.Degree+1]
	for dropped := range search.Ball(chosen, len(chosen)) {
		subset := slices.Clone(ones)
		for _, at := range dropped {
			subset[at] = -1
		}
		subset = slices.DeleteFunc(subset, func(variable int) bool { return variable < 0 })
		if len(dropped) > 0 && l.residuals(subset)[0] != 0 {
			return subset
		}
	}
	l.run.Fail(fault.Promise("modulo %d the target has a term of over %d variables, %s", l.class.Field.Order(), l.class.Degree, l.class.Advice))
	return nil
}

// dropEach drops single variables for as long as a residual remains.
func (l *learner) dropEach(ones []int) []int {
	for {
		subsets := make([][]int, len(ones))
		for i := range ones {
			subsets[i] = slices.Concat(ones[:i], ones[i+1:])
		}
		at := slices.IndexFunc(l.residuals(subsets...), func(c int) bool { return c != 0 })
		if at < 0 {
			return ones
		}
		ones = subsets[at]
	}
}
