package abelian

import (
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
)

// A table has subsets of the core for rows and subsets of other variables for
// columns. If it tells apart a row for each element, those rows have all the sums
// there are. A further row that answers like one of them then truly has the same
// sum, and enough such relations leave the coefficients no freedom.
type table struct {
	l         *learner
	extras    []int // variables that rows hold beyond the core
	relations []relation
	columns   *columns
}

// A relation says that a row has the same sum as that sum's context.
type relation struct {
	sum element
	row subset
}

// newTable returns nil if too few variables matter to show enough relations.
func (l *learner) newTable(spare []int) *table {
	t := &table{l: l}
	if !t.planRows(spare) {
		return nil
	}
	t.columns = l.newColumns(spare, t.extras)
	return t
}

// entry returns the query for a row and the variables of a column.
func (t *table) entry(row subset, column []int) packed.Bits {
	for i, v := range t.extras {
		if k := len(t.l.core.variables) + i; row.has(k) {
			row, column = row.toggle(k), append(column, v)
		}
	}
	return t.l.core.query(row, column...)
}

// planRows picks relations that generate all those among the coefficients.
func (t *table) planRows(spare []int) bool {
	g := t.l.group
	relate := func(known *lattice, k int, coefficient element) (found []relation) {
		for _, sum := range t.l.fit.reach.list {
			t.l.run.Poll()
			if known.index() == float64(g.order) {
				break
			}
			u, next := t.l.fit.contexts[sum], g.add(sum, coefficient)
			if !u.has(k) && known.equate(u.toggle(k), t.l.fit.contexts[next]) {
				found = append(found, relation{next, u.toggle(k)})
			}
		}
		return found
	}
	known := g.newLattice()
	known.widen(len(t.l.core.variables))
	for k, a := range t.l.fit.coefficients {
		t.relations = append(t.relations, relate(known, k, a)...)
	}

	// The subsets of 1, 2 and 4 have different sums modulo 8, so they show no
	// relation. Another 1 shows the carries.
	tried := g.newSet()
	for _, v := range spare {
		k, a := len(t.l.core.variables)+len(t.extras), t.l.coefficients[v]
		if known.index() == float64(g.order) || k == maxCore || len(tried.list) == maxExtrasTried {
			break
		}
		if !tried.insert(a) {
			continue
		}
		wider := known.clone()
		wider.widen(k + 1)
		if found := relate(wider, k, a); wider.index() < known.index() {
			known, t.relations = wider, append(t.relations, found...)
			t.extras = append(t.extras, v)
		}
	}
	return known.index() == float64(g.order)
}

// planTree returns a proof that sends every row down a decision tree of columns,
// or nil if the columns cannot tell all sums apart.
func (t *table) planTree() *proof {
	rows := make([][]subset, t.l.group.order)
	for sum, context := range t.l.fit.contexts {
		rows[sum] = []subset{context}
	}
	for _, r := range t.relations {
		rows[r.sum] = append(rows[r.sum], r.row)
	}
	type node struct {
		column element
		sums   []element // that reach it
	}
	var nodes []node
	cost := 0
	for open := [][]element{t.l.fit.shifts}; len(open) > 0; open = open[1:] {
		sums := open[0]
		if len(sums) < 2 {
			continue
		}
		t.l.run.Poll()
		column := t.l.fit.splitter(sums, t.columns.sums.reach.list)
		if column == none || cost > maxCheckQueries {
			return nil
		}
		nodes = append(nodes, node{column, sums})
		for _, sum := range sums {
			cost += len(rows[sum])
		}
		parts := t.l.fit.divide(sums, column)
		open = append(open, parts[rejected], parts[accepted])
	}
	return &proof{cost: float64(cost), tests: func(yield func(packed.Bits) bool) {
		for _, n := range nodes {
			column := t.columns.flips(n.column)
			for _, sum := range n.sums {
				for _, row := range rows[sum] {
					if !yield(t.entry(row, column)) {
						return
					}
				}
			}
		}
	}}
}

// columns are settings of some variables, one for each sum that they reach.
type columns struct {
	sums      *subsetSums
	variables []int
}

// newColumns takes variables from a list, except those for rows, until they
// reach every sum.
func (l *learner) newColumns(list, rows []int) *columns {
	c := &columns{sums: l.group.newSubsetSums()}
	useless := l.group.newSet()
	for _, v := range list {
		if a := l.coefficients[v]; len(c.sums.reach.list) < l.group.order && !useless.has[a] && !slices.Contains(rows, v) {
			l.run.Poll()
			c.variables = append(c.variables, v)
			if !c.sums.extend(a) {
				useless.insert(a)
			}
		}
	}
	return c
}

// flips returns variables whose coefficients add up to sum.
func (c *columns) flips(sum element) (variables []int) {
	for i := range c.sums.way(sum) {
		variables = append(variables, c.variables[i])
	}
	return variables
}
