package abelian

import (
	"slices"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/base/packed"
)

// A cohort is some variables outside the core that gave the same answers in the
// same contexts. The answers outlive the chart that chose the contexts.
type cohort struct {
	variables []int
	records   []sample
	shifts    []element // that explain the records, under the current chart
}

// classify gives coefficients to some variables that have none.
func (l *learner) classify(variables []int) {
	for _, v := range variables {
		l.unseen.remove(v)
	}
	l.settle([]*cohort{{variables: slices.Clone(variables), shifts: l.chart.shifts}})
}

// join moves a variable into the core.
func (l *learner) join(v int) { l.settle(l.refit(nil, v)) }

// settle classifies cohorts. A variable that no shift explains joins the core,
// and then every cohort is looked at again.
func (l *learner) settle(open []*cohort) {
	for {
		var misfit int
		if open, misfit = l.narrow(open); len(open) == 0 {
			return
		}
		open = l.refit(open, misfit)
	}
}

// refit charts the core afresh, with any variables that join it. It returns the
// open cohorts and the settled ones, all of which are open now.
func (l *learner) refit(open []*cohort, joining ...int) []*cohort {
	if l.certain {
		l.Fail(fault.Promise("variables %v fix a program over %v that other answers contradict; %s", l.variables, l.group.monoid, advice))
	}
	open, l.settled = append(open, l.settled...), nil
	for _, v := range joining {
		var contexts []subset
		for _, c := range open {
			if slices.Contains(c.variables, v) {
				for _, r := range c.records {
					contexts = append(contexts, r.set)
				}
			}
		}
		l.fitter.enlarge(v, contexts)
	}
	l.chart, l.guesser = l.fitter.fit(), nil
	l.Hold(l.bytes())

	for _, c := range open {
		l.Poll()
		c.variables, c.shifts = slices.DeleteFunc(c.variables, l.holds), l.chart.consistent(c.records)
		for _, v := range c.variables {
			l.coefficients[v] = none
		}
	}
	for k, v := range l.variables {
		l.coefficients[v] = l.chart.coefficients[k]
		l.unseen.remove(v)
	}
	return slices.DeleteFunc(open, func(c *cohort) bool { return len(c.variables) == 0 })
}

// narrow asks about the cohorts in lock step until each has one shift left. If it
// meets a variable that has none, it returns that and the cohorts still open.
func (l *learner) narrow(cohorts []*cohort) (open []*cohort, misfit int) {
	for len(cohorts) > 0 {
		var even, lopsided []*cohort
		for _, c := range cohorts {
			if len(c.shifts) == 0 {
				return cohorts, c.variables[0]
			}
		}
		for _, c := range cohorts {
			switch {
			case len(c.shifts) == 1:
				l.conclude(c)
			case len(c.shifts) >= minLopsided*l.chart.rareKinds():
				lopsided = append(lopsided, c)
			default:
				even = append(even, c)
			}
		}
		cohorts = append(l.split(even), l.scan(lopsided)...)
	}
	return nil, 0
}

func (l *learner) conclude(c *cohort) {
	for _, v := range c.variables {
		l.coefficients[v] = c.shifts[0]
	}
	l.settled = append(l.settled, c)
}

// split asks one query about each variable, which halves its shifts as nearly
// as it can.
func (l *learner) split(cohorts []*cohort) (parts []*cohort) {
	contexts, total := make([]element, len(cohorts)), 0
	for i, c := range cohorts {
		l.Poll()
		contexts[i], total = l.chart.splitter(c.shifts, l.chart.reach.list), total+len(c.variables)
	}
	at, first := 0, 0 // the cohort being asked about, and the number of its first query
	answers := l.askEach(total, func(i int) packed.Bits {
		for i-first >= len(cohorts[at].variables) {
			at, first = at+1, first+len(cohorts[at].variables)
		}
		return l.query(l.chart.contexts[contexts[at]], cohorts[at].variables[i-first])
	})
	for i, c := range cohorts {
		// The parts share the cohort's list, which keeps its order within each.
		kept, others := c.variables[:0], l.others[:0]
		for j, v := range c.variables {
			if answers[j] {
				others = append(others, v)
			} else {
				kept = append(kept, v)
			}
		}
		copy(c.variables[len(kept):], others)
		variables := [...][]int{rejected: slices.Clip(kept), accepted: c.variables[len(kept):]}
		answers, l.others = answers[len(c.variables):], others
		for answer, shifts := range l.chart.divide(c.shifts, contexts[i]) {
			if len(variables[answer]) > 0 {
				record := sample{l.chart.contexts[contexts[i]], label(answer)}
				parts = append(parts, &cohort{variables[answer], append(slices.Clip(c.records), record), shifts})
			}
		}
	}
	return parts
}
