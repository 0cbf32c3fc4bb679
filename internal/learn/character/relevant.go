package character

import (
	"slices"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/base/packed"
)

// quietPoints is how many random points in a row must show no new variable.
const quietPoints = 48

// findRelevant looks for variables that matter at random points.
func (l *learner) findRelevant() {
	n := l.class.Vars
	for quiet := 0; quiet < quietPoints && len(l.relevant) < n; {
		// When many variables matter, it costs less to suppose that all do. That
		// would spoil the bound on the variables of a hypothesis, if there is one.
		if len(l.relevant) >= max(24, n/8) && l.class.Relevant == n {
			l.assumeAllRelevant()
			return
		}
		points := make([]packed.Vector, min(8+len(l.relevant)+quiet, 64))
		for i := range points {
			points[i] = l.newPoint()
			points[i].Randomize(n, l.Rand())
		}
		if quiet += len(points); l.expose(points) {
			quiet = 0
		}
	}
}

func (l *learner) assumeAllRelevant() {
	for variable := range l.class.Vars {
		l.markRelevant(variable)
	}
}

func (l *learner) markRelevant(variable int) {
	if l.isRelevant.At(variable) {
		return
	}
	l.isRelevant.Flip(variable)
	if l.relevant = append(l.relevant, variable); len(l.relevant) > l.class.Relevant {
		l.Fail(fault.Promise("the target depends on at least %d variables, %s", len(l.relevant), l.class.Advice))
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

// A descent bisects between a point and its restriction, which differ in answer.
type descent struct {
	lower     packed.Vector // the restriction with the first low others added
	answer    int           // on lower
	others    []int         // the true variables that the restriction clears
	low, high int           // adding so many others keeps the answer, and changes it
}

// expose finds a new relevant variable for each point whose answer changes when
// it is restricted, and reports whether there was such a point.
func (l *learner) expose(points []packed.Vector) bool {
	answers := make([]int, 2*len(points))
	l.ask(len(answers), cached, func(i int) packed.Vector {
		if i%2 == 0 {
			return intersect(points[i/2], l.isRelevant)
		}
		return points[i/2]
	}, func(i int, _ packed.Bits, value int) { answers[i] = value })

	var descents []*descent
	for i, x := range points {
		if answers[2*i] != answers[2*i+1] {
			others := slices.DeleteFunc(slices.Collect(x.Ones()), l.isRelevant.At)
			l.Rand().Shuffle(len(others), func(a, b int) { others[a], others[b] = others[b], others[a] })
			descents = append(descents, &descent{intersect(x, l.isRelevant), answers[2*i], others, 0, len(others)})
			l.spend(float64(16 * len(others)))
		}
	}
	exposed, x := len(descents) > 0, l.newPoint()
	for len(descents) > 0 {
		descents = slices.DeleteFunc(descents, func(d *descent) bool {
			if d.high == d.low+1 {
				l.markRelevant(d.others[d.low])
			}
			return d.high == d.low+1
		})
		middle := func(d *descent, onto packed.Vector) packed.Vector {
			for _, variable := range d.others[d.low : (d.low+d.high)/2] {
				onto.Flip(variable)
			}
			return onto
		}
		l.ask(len(descents), cached, func(i int) packed.Vector {
			copy(x, descents[i].lower)
			return middle(descents[i], x)
		}, func(i int, _ packed.Bits, value int) {
			if d := descents[i]; value == d.answer {
				d.lower, d.low = middle(d, d.lower), (d.low+d.high)/2
			} else {
				d.high = (d.low + d.high) / 2
			}
		})
	}
	return exposed
}
