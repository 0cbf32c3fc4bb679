package abelian

import (
	"slices"

	"github.com/querylearn/querylearn/internal/packed"
)

// certify tries to make the chart certain. Either of two arguments will do: a
// search finds no rival to it, or a table shows as many different sums as the
// group has elements. It may meet an input on which the model is wrong.
func (l *learner) certify() (q packed.Bits, found bool) {
	const maxRecruits = 6
	for recruits := 0; !l.certain && l.chart.complete(); recruits++ {
		result := l.searchRivals()
		if result == exhausted {
			l.certain = true
			break
		}
		spare := l.spare()
		if t, ok := l.planTable(spare); ok {
			if l.Enumerates(t.cost) {
				break
			}
			q, found = l.checks.firstError(l, t.tests)
			l.certain = !found
			return q, found
		}
		if result == overspent || len(spare) == 0 || recruits == maxRecruits || len(l.variables) == maxCore {
			break
		}
		l.join(spare[0]) // its samples may refute the rival
	}
	return "", false
}

// searchRivals looks for coefficients that explain the samples and are not the
// chart's under another name.
func (l *learner) searchRivals() outcome {
	f := l.fitter
	result, steps := f.search(assumption{}, 16*(firstSteps+f.passSteps()), func(rival []element) bool {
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

// A table is a series of queries that, if the model predicts them all, prove
// the chart. Its rows are subsets of the core and its columns are subsets of
// other variables. It tells apart a row for each element, so those rows have all
// the sums there are. A further row that answers like one of them then truly has
// the same sum, and enough such relations leave the coefficients no freedom.
type table struct {
	*learner
	extras    []int      // variables that rows hold beyond the core
	weights   []element  // the coefficients of the core and the extras
	relations [][]subset // for each sum, its further rows

	others  []int // variables that columns hold
	columns *subsetSums
	nodes   []tableNode
	cost    float64
}

// A tableNode is a column and the sums that still need it to be told apart.
type tableNode struct {
	column element
	sums   []element
}

// planTable fails if the table is too dear, or too few variables matter.
func (l *learner) planTable(spare []int) (t *table, ok bool) {
	order := float64(l.group.order)
	if !l.checks.affords(order * order / float64(4*l.chart.rareKinds())) {
		return nil, false
	}
	t = &table{learner: l, weights: slices.Clone(l.chart.coefficients), relations: make([][]subset, l.group.order)}
	ok = t.planRows(spare) && t.planColumns(spare) && l.checks.affords(t.cost)
	return t, ok
}

// planRows picks relations that generate all those among the coefficients.
func (t *table) planRows(spare []int) bool {
	g := t.group
	type relation struct {
		sum element
		row subset
	}
	relate := func(known *lattice, k int, coefficient element) (found []relation) {
		for _, sum := range t.chart.reach.list {
			if t.Poll(); known.index() == float64(g.order) {
				break
			}
			u, next := t.chart.contexts[sum], g.add(sum, coefficient)
			if !u.has(k) && known.equate(u.toggle(k), t.chart.contexts[next]) {
				found = append(found, relation{next, u.toggle(k)})
			}
		}
		return found
	}
	var all []relation
	known := g.newLattice()
	known.widen(len(t.weights))
	for k, a := range t.weights {
		all = append(all, relate(known, k, a)...)
	}

	// The subsets of 1, 2 and 4 have different sums modulo 8, so they show no
	// relation. Another 1 shows the carries.
	tried := g.newSet()
	for _, v := range spare {
		k, a := len(t.weights), t.coefficients[v]
		if known.index() == float64(g.order) || k == maxCore || len(tried.list) == 32 {
			break
		}
		if !tried.insert(a) {
			continue
		}
		wider := known.clone()
		wider.widen(k + 1)
		if found := relate(wider, k, a); wider.index() < known.index() {
			known, all = wider, append(all, found...)
			t.extras, t.weights = append(t.extras, v), append(t.weights, a)
		}
	}
	for _, r := range all {
		t.relations[r.sum] = append(t.relations[r.sum], r.row)
	}
	return known.index() == float64(g.order)
}

// planColumns builds a decision tree that tells all sums apart.
func (t *table) planColumns(spare []int) bool {
	t.columns = t.group.newSubsetSums()
	useless := t.group.newSet()
	for _, v := range spare {
		if a := t.coefficients[v]; !useless.has[a] && !slices.Contains(t.extras, v) {
			t.Poll()
			if t.others = append(t.others, v); !t.columns.extend(a) {
				useless.insert(a)
			}
		}
		if len(t.columns.list) == t.group.order {
			break
		}
	}
	for open := [][]element{t.chart.shifts}; len(open) > 0; open = open[1:] {
		sums := open[0]
		if len(sums) < 2 {
			continue
		}
		t.Poll()
		column := t.chart.splitter(sums, t.columns.list)
		if column == none || t.cost > maxCheckQueries {
			return false
		}
		t.nodes = append(t.nodes, tableNode{column, sums})
		for _, sum := range sums {
			t.cost += float64(1 + len(t.relations[sum]))
		}
		parts := t.chart.divide(sums, column)
		open = append(open, parts[rejected], parts[accepted])
	}
	return true
}

func (t *table) tests(yield func(packed.Bits) bool) {
	ask := func(row subset, flips []int) bool {
		for i, v := range t.extras {
			if k := len(t.variables) + i; row.has(k) {
				row, flips = row.toggle(k), append(flips, v)
			}
		}
		return yield(t.query(row, flips...))
	}
	for _, node := range t.nodes {
		var column []int
		for i := range t.columns.way(node.column) {
			column = append(column, t.others[i])
		}
		for _, sum := range node.sums {
			if !ask(t.chart.contexts[sum], column) {
				return
			}
			for _, row := range t.relations[sum] {
				if !ask(row, column) {
					return
				}
			}
		}
	}
}
