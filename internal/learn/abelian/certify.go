package abelian

import (
	"iter"
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
)

// certify tries to make the chart certain. Either of two arguments will do: a
// search finds no rival to it, or the answers show as many different sums as
// the group has elements. It may meet an input on which the model is wrong.
func (l *learner) certify() (q packed.Bits, found bool) {
	maxRecruits := min(6, 4096/l.group.order) // each takes a few queries for each element
	for recruits := 0; !l.certain && l.chart.complete(); recruits++ {
		result := l.searchRivals()
		if result == exhausted {
			l.certain = true
			break
		}
		spare := l.spare()
		if p := l.planProof(spare); p != nil {
			if l.Enumerates(p.cost) {
				break
			}
			q, found = l.checks.firstError(l, p.tests)
			l.certain = !found
			return q, found
		}
		if result == overspent || len(spare) == 0 || recruits == maxRecruits || len(l.variables) == maxCore {
			break
		}
		l.join(l.mostUnusual(spare)) // its samples may refute the rival
	}
	return "", false
}

// mostUnusual returns a variable whose coefficient the fewest others share. It is
// the likeliest to show something new.
func (l *learner) mostUnusual(variables []int) int {
	shares := make([]int, l.group.order)
	for _, a := range l.coefficients {
		shares[max(a, 0)]++
	}
	return slices.MinFunc(variables, func(v, w int) int { return shares[l.coefficients[v]] - shares[l.coefficients[w]] })
}

// A proof is a series of queries that make the chart certain if the model
// predicts them all.
type proof struct {
	tests iter.Seq[packed.Bits]
	cost  float64
}

// planProof returns the cheapest proof, or nil if none is possible and
// affordable. The spare variables matter and are outside the core.
func (l *learner) planProof(spare []int) (best *proof) {
	order := float64(l.group.order)
	if !l.checks.affords(order * order / float64(16*l.chart.rareKinds())) {
		return nil // not even worth planning
	}
	t := l.newTable(spare)
	if t == nil {
		return nil
	}
	for _, p := range []*proof{t.planTree(), t.planOneSum(spare)} {
		if p != nil && l.checks.affords(p.cost) && (best == nil || p.cost < best.cost) {
			best = p
		}
	}
	return best
}

// columns are settings of some variables, one for each sum that they reach.
type columns struct {
	*subsetSums
	variables []int
}

// newColumns takes variables from a list, except those for rows, until they
// reach every sum.
func (l *learner) newColumns(list, rows []int) *columns {
	c := &columns{subsetSums: l.group.newSubsetSums()}
	useless := l.group.newSet()
	for _, v := range list {
		if a := l.coefficients[v]; len(c.list) < l.group.order && !useless.has[a] && !slices.Contains(rows, v) {
			l.Poll()
			if c.variables = append(c.variables, v); !c.extend(a) {
				useless.insert(a)
			}
		}
	}
	return c
}

// flips returns variables whose coefficients add up to sum.
func (c *columns) flips(sum element) (variables []int) {
	for i := range c.way(sum) {
		variables = append(variables, c.variables[i])
	}
	return variables
}

// searchRivals looks for coefficients that explain the samples and are not the
// chart's under another name.
func (l *learner) searchRivals() outcome {
	f := l.fitter
	result, steps := f.search(assumption{}, ordering{}, 16*(firstSteps+f.passSteps()), func(rival []element) bool {
		f.budget -= int64(len(rival) * l.group.order)
		return !l.renames(rival)
	})
	f.spent += steps
	return result
}

// renames reports whether a homomorphism takes the coefficients of a complete
// chart to the given ones. If those explain the samples it is one to one, since
// the samples tell all sums apart.
func (l *learner) renames(coefficients []element) bool {
	g := l.group
	partial := newHomomorphism(g)
	for k, a := range l.chart.coefficients {
		if !partial.extend(g, a, coefficients[k]) {
			return false
		}
	}
	return true
}
