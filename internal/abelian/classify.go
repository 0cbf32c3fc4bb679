package abelian

import (
	"slices"

	"github.com/querylearn/querylearn/internal/fault"
	"github.com/querylearn/querylearn/internal/packed"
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
	type question struct {
		context  element
		variable int
	}
	var questions []question
	for _, c := range cohorts {
		l.Poll()
		context := l.chart.splitter(c.shifts, l.chart.reach.list)
		for _, v := range c.variables {
			questions = append(questions, question{context, v})
		}
	}
	answers := l.askEach(len(questions), func(i int) packed.Bits {
		return l.query(l.chart.contexts[questions[i].context], questions[i].variable)
	})
	for _, c := range cohorts {
		context := questions[0].context
		var variables [accepted + 1][]int
		for i, v := range c.variables {
			variables[labelOf(answers[i])] = append(variables[labelOf(answers[i])], v)
		}
		questions, answers = questions[len(c.variables):], answers[len(c.variables):]
		for answer, shifts := range l.chart.divide(c.shifts, context) {
			if variables[answer] != nil {
				record := sample{l.chart.contexts[context], label(answer)}
				parts = append(parts, &cohort{variables[answer], append(slices.Clip(c.records), record), shifts})
			}
		}
	}
	return parts
}
