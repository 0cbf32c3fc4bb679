package abelian

import (
	"slices"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/base/packed"
)

// A block is some variables outside the core that gave the same answers in the
// same contexts. The answers outlive the fit that chose the contexts.
type block struct {
	variables []int
	records   []sample
	shifts    []element // that explain the records, under the current fit
}

// classify gives coefficients to some variables that have none.
func (l *learner) classify(variables []int) {
	for _, v := range variables {
		l.unseen.remove(v)
	}
	l.settle([]*block{{variables: slices.Clone(variables), shifts: l.fit.shifts}})
}

// join moves a variable into the core.
func (l *learner) join(v int) { l.settle(l.refit(nil, v)) }

// settle classifies blocks. A variable that no shift explains joins the core,
// and then every block is looked at again.
func (l *learner) settle(open []*block) {
	for {
		left, unexplained := l.narrow(open)
		if len(left) == 0 {
			return
		}
		open = l.refit(left, unexplained)
	}
}

// refit fits the core afresh, with any variables that join it. It returns the
// open blocks and the settled ones, all of which are open now.
func (l *learner) refit(open []*block, joining ...int) []*block {
	if l.certain {
		l.run.Fail(fault.Promise("variables %v fix a program over %v that other answers contradict; %s", l.core.variables, l.group.monoid, advice))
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
	l.fit, l.predictor = l.fitter.fit(), nil
	l.run.Hold(l.bytes())

	for _, c := range open {
		l.run.Poll()
		c.variables, c.shifts = slices.DeleteFunc(c.variables, l.core.holds), l.fit.consistent(c.records)
		for _, v := range c.variables {
			l.coefficients[v] = none
		}
	}
	for k, v := range l.core.variables {
		l.coefficients[v] = l.fit.coefficients[k]
		l.unseen.remove(v)
	}
	return slices.DeleteFunc(open, func(c *block) bool { return len(c.variables) == 0 })
}

// narrow asks about the blocks in lock step until each has one shift left. If it
// meets a variable that has none, it returns that and the blocks still open.
func (l *learner) narrow(blocks []*block) (open []*block, unexplained int) {
	for len(blocks) > 0 {
		var even, lopsided []*block
		for _, c := range blocks {
			if len(c.shifts) == 0 {
				return blocks, c.variables[0]
			}
		}
		for _, c := range blocks {
			switch {
			case len(c.shifts) == 1:
				l.conclude(c)
			case len(c.shifts) >= minLopsided*l.fit.rareKinds():
				lopsided = append(lopsided, c)
			default:
				even = append(even, c)
			}
		}
		blocks = append(l.split(even), l.scanAll(lopsided)...)
	}
	return nil, 0
}

func (l *learner) conclude(c *block) {
	for _, v := range c.variables {
		l.coefficients[v] = c.shifts[0]
	}
	l.settled = append(l.settled, c)
}

// split asks one query about each variable, which halves its shifts as nearly
// as it can.
func (l *learner) split(blocks []*block) (parts []*block) {
	contexts, total := make([]element, len(blocks)), 0
	for i, c := range blocks {
		l.run.Poll()
		contexts[i], total = l.fit.splitter(c.shifts, l.fit.reach.list), total+len(c.variables)
	}
	at, first := 0, 0 // the block being asked about, and the number of its first query
	answers := l.core.askEach(total, func(i int) packed.Bits {
		for i-first >= len(blocks[at].variables) {
			at, first = at+1, first+len(blocks[at].variables)
		}
		return l.core.query(l.fit.contexts[contexts[at]], blocks[at].variables[i-first])
	})
	for i, c := range blocks {
		// The parts share the block's list, which keeps its order within each.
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
		for answer, shifts := range l.fit.divide(c.shifts, contexts[i]) {
			if len(variables[answer]) > 0 {
				record := sample{l.fit.contexts[contexts[i]], label(answer)}
				parts = append(parts, &block{variables[answer], append(slices.Clip(c.records), record), shifts})
			}
		}
	}
	return parts
}
