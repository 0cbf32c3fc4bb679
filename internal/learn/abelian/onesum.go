package abelian

import (
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
)

// planOneSum returns a proof that only one sum has the rare answer, or nil. Two
// rows then have the same sum if both get that answer in one column, which proves
// the relations of a [table] without its decision tree.
//
// It too tells apart a row for each element, which takes a query for every pair.
// But variables that two rows share do not affect whether their sums differ. So k
// variables give at most 3^k/2 pairs, and k can be small.
func (t *table) planOneSum(spare []int) *proof {
	l, g, rareSums := t.l, t.l.group, t.l.fit.rareSums.list
	if len(rareSums) != 1 || len(t.columns.sums.reach.list) < g.order {
		return nil
	}
	matter := slices.Concat(l.core.variables, spare)
	rows := l.fewestSpanning(matter)
	columns := l.newColumns(matter, rows.variables)
	if len(rows.sums.reach.list) < g.order || len(columns.sums.reach.list) < g.order {
		return nil
	}

	// A row is a mask of positions in rows.variables. Each test is a row, with
	// the column that gives another row the rare answer.
	masks := make([]int, g.order)
	for _, sum := range rows.sums.reach.list {
		for k := range rows.sums.way(sum) {
			masks[sum] |= 1 << k
		}
	}
	planned := packed.NewVector(1 << (2 * len(rows.variables)))
	for i, a := range masks {
		l.run.Poll()
		for _, b := range masks[:i] {
			low, high := min(a&^b, b&^a), max(a&^b, b&^a)
			planned.Set(low<<len(rows.variables)|low, true)
			planned.Set(low<<len(rows.variables)|high, true)
		}
	}
	flips := func(mask int) (variables []int) {
		for k := range (subset{uint64(mask)}).members() {
			variables = append(variables, rows.variables[k])
		}
		return variables
	}
	tests := func(yield func(packed.Bits) bool) {
		for _, mask := range masks {
			if !yield(l.core.query(subset{}, flips(mask)...)) {
				return
			}
		}
		for _, r := range t.relations {
			column := t.columns.flips(g.subtract(rareSums[0], r.sum))
			if !yield(t.entry(r.row, column)) || !yield(t.entry(t.l.fit.contexts[r.sum], column)) {
				return
			}
		}
		for pair := range planned.Ones() {
			rare, row := pair>>len(rows.variables), pair&(1<<len(rows.variables)-1)
			column := columns.flips(g.subtract(rareSums[0], l.sumOf(flips(rare))))
			if !yield(l.core.query(subset{}, append(column, flips(row)...)...)) {
				return
			}
		}
	}
	return &proof{tests, float64(g.order + 2*len(t.relations) + planned.Weight())}
}

// maxRowVariables keeps a pair of rows within 28 bits.
const maxRowVariables = 14

// fewestSpanning picks variables greedily, to reach every sum with few.
func (l *learner) fewestSpanning(variables []int) *columns {
	kinds := l.group.newSet()
	variables = slices.DeleteFunc(slices.Clone(variables), func(v int) bool { return !kinds.insert(l.coefficients[v]) })
	c := &columns{sums: l.group.newSubsetSums()}
	for len(c.variables) < maxRowVariables {
		best, most := 0, 0
		for i, v := range variables {
			l.run.Poll()
			gain := 0
			for _, sum := range c.sums.reach.list {
				if !c.sums.reach.has[l.group.add(sum, l.coefficients[v])] {
					gain++
				}
			}
			if gain > most {
				best, most = i, gain
			}
		}
		if most == 0 {
			break
		}
		c.sums.extend(l.coefficients[variables[best]])
		c.variables, variables = append(c.variables, variables[best]), slices.Delete(variables, best, best+1)
	}
	return c
}
