package word

// This file is the Hankel-table learner. The rank of the Hankel matrix is the size of the
// least automaton. The table keeps an invertible square part of it, whose rows are the
// states, and each counterexample adds a row and a column. So no hypothesis has more
// states than it needs.

import (
	"slices"

	"github.com/querylearn/querylearn/internal/algebra/gf"
	"github.com/querylearn/querylearn/internal/model/wordautomaton"
)

type table struct {
	*asker
	field *gf.Field

	// The transition from a state on a symbol writes the row of that longer prefix in
	// terms of the rows of the states. The matrices change in place.
	matrices []gf.Matrix // by symbol
	final    gf.Vector
	model    *wordautomaton.Automaton // a view of those two

	prefixes []string  // of the states
	suffixes []string  // of the columns
	inverse  gf.Matrix // turns a row into its combination of states
	children [][]int   // the state whose prefix is one symbol longer, or zero

	known map[string]bool // suffixes that follow many prefixes, with their own suffixes
}

func newTable(a *asker, f *gf.Field) *table {
	t := &table{asker: a, field: f, matrices: make([]gf.Matrix, len(a.symbols)), final: f.NewVector(0), known: map[string]bool{"": true}}
	t.model = wordautomaton.Dense(t.alphabet, t.final, t.matrices)
	return t
}

func (t *table) states() int { return len(t.prefixes) }

// entries returns about how many queries the table has taken.
func (t *table) entries() int64 { return int64(len(t.symbols)) * int64(t.states()) * int64(t.states()) }

// rowsRepeat reports whether many transitions lead to the very same weights.
func (t *table) rowsRepeat() bool {
	rows := map[string]bool{}
	for _, matrix := range t.matrices {
		t.run.Poll()
		for _, row := range matrix {
			rows[row.Key()] = true
		}
	}
	return float64(len(rows)) <= repeatingRows*float64(len(t.symbols)*t.states())
}

// rowWork estimates the nanoseconds to update one row.
func (t *table) rowWork() int64 {
	switch n := int64(t.states()); {
	case t.field.Order() == 2:
		return 40 + n/32
	case t.field.Order() == t.field.Char():
		return 40 + n
	default:
		return 40 + 8*n
	}
}

// readWork estimates the nanoseconds to read a word from the given number of
// states at once.
func (t *table) readWork(word string, states int) int64 {
	if t.field.Order() == t.field.Char() {
		states /= 4 // sums of rows have fast kernels
	}
	return int64(len(word)) * int64(1+states) * t.rowWork() / 2
}

const maxKnownBytes = 1024

func (t *table) know(suffix string) {
	for len(suffix) <= maxKnownBytes && !t.known[suffix] {
		t.known[suffix] = true
		_, suffix = t.alphabet.First(suffix)
	}
}

// addColumn adds a suffix on which some transition is wrong, and makes the
// shortest such transition a state. The first state is the empty word.
func (t *table) addColumn(suffix string) {
	n, symbols := t.states(), t.symbols
	t.tableBytes = 2 * t.field.Bytes((len(symbols)+1)*(n+1), n+1) // with the last hypothesis
	t.run.Hold(t.tableBytes + t.treeBytes)
	t.spend(int64(len(symbols)+1) * int64(n) * t.rowWork())
	t.know(suffix)
	t.suffixes = append(t.suffixes, suffix)
	if n == 0 {
		t.inverse = gf.Matrix{t.field.VectorOf(t.field.Inv(t.run.Ask(suffix)))}
		t.addState("")
		return
	}

	for _, prefix := range t.prefixes {
		t.queue(prefix, suffix)
	}
	for _, prefix := range t.prefixes {
		for _, r := range symbols {
			t.queue(prefix, string(r), suffix)
		}
	}
	answers := t.ask()
	column := t.field.VectorOf(answers[:n]...)

	// A gap is what a combination of states lacks on the new column.
	gaps := t.field.NewMatrix(len(symbols)+1, n)
	parent, symbol := -1, -1
	for a, matrix := range t.matrices {
		t.run.Poll()
		gaps[a].SetDots(matrix, column)
		for state, prefix := range t.prefixes {
			gap := t.field.Sub(answers[n+state*len(symbols)+a], gaps[a].At(state))
			gaps[a].Set(state, gap)
			if gap != 0 && (parent < 0 || len(prefix) < len(t.prefixes[parent])) {
				parent, symbol = state, a
			}
		}
	}
	inverseGaps := gaps[len(symbols)]
	inverseGaps.SetDots(t.inverse, column)
	inverseGaps.Scale(t.field.Neg(1))

	// The new state less its old combination is zero on the old columns and not
	// on the new one, so a multiple of it closes any gap.
	fix := t.matrices[symbol][parent].Clone().Append(t.field.Neg(1))
	fix.Scale(t.field.Neg(t.field.Inv(gaps[symbol].At(parent))))
	closeGaps := func(m gf.Matrix, gaps gf.Vector) {
		t.run.Poll()
		for i := range m {
			m[i] = m[i].Resize(n + 1)
		}
		m.AddOuter(gaps, fix)
	}
	for a, matrix := range t.matrices {
		closeGaps(matrix, gaps[a])
	}
	closeGaps(t.inverse, inverseGaps)
	t.inverse = append(t.inverse, fix)
	t.children[parent][symbol] = n
	t.addState(t.prefixes[parent] + string(symbols[symbol]))
}

// addState asks for the final weight and the transitions of a new state.
func (t *table) addState(prefix string) {
	t.queue(prefix)
	for _, r := range t.symbols {
		for _, suffix := range t.suffixes {
			t.queue(prefix, string(r), suffix)
		}
	}
	answers := t.ask()
	t.prefixes, t.final = append(t.prefixes, prefix), t.final.Append(answers[0])
	t.children = append(t.children, make([]int, len(t.symbols)))
	symbol := 0
	for row := range slices.Chunk(answers[1:], t.states()) {
		t.run.Poll()
		weights := t.field.NewVector(t.states())
		weights.AddProduct(t.field.VectorOf(row...), t.inverse)
		t.matrices[symbol] = append(t.matrices[symbol], weights)
		symbol++
	}
	t.model = wordautomaton.Dense(t.alphabet, t.final, t.matrices)
}

// hypothesis returns a copy of the automaton.
func (t *table) hypothesis() *tableHypothesis {
	matrices := make([]gf.Matrix, len(t.matrices))
	for symbol, matrix := range t.matrices {
		t.run.Poll()
		matrices[symbol] = t.field.NewMatrix(t.states(), t.states())
		for state, row := range matrix {
			matrices[symbol][state].Copy(row)
		}
	}
	model := wordautomaton.Dense(t.alphabet, t.final.Clone(), matrices)
	return &tableHypothesis{model, matrices, t, map[string]gf.Vector{}, map[string]int{}}
}

// outline describes the automaton to its tests.
func (t *table) outline() *outline {
	constant := t.states() == 0 || t.states() == 1 && !slices.ContainsFunc(t.matrices, func(m gf.Matrix) bool { return m[0].At(0) != 1 })
	return &outline{
		asker: t.asker, prefixes: t.prefixes, suffixes: t.suffixes, constant: constant,
		symbolWork: t.readWork("a", 1),
		follow: func(word string) cursor {
			return &weightCursor{t.model, t.weights(t.model.Start(), word, 1), t.field.NewVector(t.states())}
		},
	}
}

type weightCursor struct {
	model         *wordautomaton.Automaton
	weights, next gf.Vector
}

func (c *weightCursor) accepts() bool { return c.weights.Dot(c.model.Final) != 0 }

func (c *weightCursor) step(symbol int) bool {
	c.model.Advance(c.next, c.weights, symbol)
	if c.next.IsZero() {
		return false
	}
	c.weights, c.next = c.next, c.weights
	return true
}
