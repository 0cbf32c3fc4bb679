package character

import (
	"slices"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/learn/search"
)

// findRelevant looks for variables that matter at random points.
func (l *learner) findRelevant() {
	n := l.class.Vars
	for quiet := 0; quiet < quietPoints && len(l.relevant) < n && !l.overspent; {
		// When many variables matter, it costs less to suppose that all do. That
		// would spoil the bound on the variables of a hypothesis, if there is one.
		if len(l.relevant) >= max(manyRelevant, n/relevantShare) && l.class.Relevant == n {
			l.assumeAllRelevant()
			return
		}
		points := make([]packed.Vector, min(8+len(l.relevant)+quiet, 64))
		l.run.Hold(l.pointBytes(len(points)))
		for i := range points {
			points[i] = l.newPoint()
			points[i].Randomize(n, l.run.Rand())
		}
		quiet += len(points)
		if l.expose(points) {
			quiet = 0
		}
	}
}

func (l *learner) assumeAllRelevant() {
	l.run.Hold(bytesPerRelevant * int64(l.class.Vars))
	for variable := range l.class.Vars {
		l.markRelevant(variable)
	}
}

func (l *learner) markRelevant(variable int) {
	if l.isRelevant.At(variable) {
		return
	}
	l.isRelevant.Flip(variable)
	l.relevant = append(l.relevant, variable)
	if len(l.relevant) > l.class.Relevant {
		l.run.Fail(fault.Promise("the target depends on at least %d variables, %s", len(l.relevant), l.class.Advice))
	}
}

// admit takes in a counterexample. It finds variables until the restricted target
// has the same answer there, which makes the restricted point a counterexample.
func (l *learner) admit(counterexample packed.Bits) {
	x := counterexample.Vector(l.class.Vars)
	if l.expose([]packed.Vector{x}) {
		l.findRelevant()
		for l.expose([]packed.Vector{x}) {
		}
	}
	l.witnesses = append(l.witnesses, intersect(x, l.isRelevant))
}

// A variableSearch bisects between the restriction of a point and the point, which
// differ in answer. It adds the other variables in a cycle from a random start, so
// that searches which run together tend to end at different ones.
type variableSearch struct {
	point  packed.Vector
	start  int
	answer int // on the restriction
	bounds search.Bisection
}

// hybrid sets x to the restriction with so many variables from the start restored.
func (s *variableSearch) hybrid(x, relevant packed.Vector, vars, count int) packed.Vector {
	below := func(w, end int) uint64 { return 1<<min(max(end-64*w, 0), 64) - 1 }
	for w := range x {
		restored := below(w, s.start+count)&^below(w, s.start) | below(w, s.start+count-vars)
		x[w] = s.point[w] & (relevant[w] | restored)
	}
	return x
}

// expose finds a new relevant variable for each point whose answer changes when
// it is restricted, and reports whether there was such a point.
func (l *learner) expose(points []packed.Vector) bool {
	if len(l.relevant) == l.class.Vars {
		return false
	}
	answers := make([]int, 2*len(points))
	l.ask(len(answers), cached, func(i int) packed.Vector {
		if i%2 == 0 {
			return intersect(points[i/2], l.isRelevant)
		}
		return points[i/2]
	}, func(i int, _ packed.Bits, value int) { answers[i] = value })

	n, x := l.class.Vars, l.newPoint()
	var searches []*variableSearch
	for i, point := range points {
		if answers[2*i] != answers[2*i+1] {
			searches = append(searches, &variableSearch{point, l.run.Rand().IntN(n), answers[2*i], search.Bisection{High: n}})
		}
	}
	// A step that adds no true variable repeats a query, which the cache answers.
	for open := slices.Clone(searches); len(open) > 0 && !l.overspent; {
		open = slices.DeleteFunc(open, func(s *variableSearch) bool { return s.bounds.Done() })
		l.ask(len(open), cached, func(i int) packed.Vector {
			return open[i].hybrid(x, l.isRelevant, n, open[i].bounds.Middle())
		}, func(i int, _ packed.Bits, value int) {
			open[i].bounds.Narrow(open[i].bounds.Middle(), value == open[i].answer)
		})
	}
	if l.overspent {
		return false
	}
	for _, s := range searches {
		l.markRelevant((s.start + s.bounds.Low) % n)
	}
	return len(searches) > 0
}
