package word

// The Hankel matrix of a function has its value on uv in row u and column v. Its
// rank is the size of the least automaton. The learner keeps an invertible square
// part of it, whose rows are the states, and each counterexample adds a row and a
// column. So no hypothesis has more states than it needs.

import (
	"slices"

	"github.com/querylearn/querylearn/internal/algebra/gf"
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/session"
)

// A Run is the session of a learner.
type Run = session.Run[string, int, *Hypothesis]

type table struct {
	r *Run

	// The automaton changes in place. The transition from a state on a symbol
	// writes the row of that longer prefix in terms of the rows of the states.
	*Automaton
	prefixes []string  // of the states
	suffixes []string  // of the columns
	inverse  gf.Matrix // turns a row into its combination of states
	children [][]int   // the state whose prefix is one symbol longer, or zero

	known map[string]bool // suffixes that follow many prefixes, with their own suffixes
	work  int64

	arena   packed.Arena
	scratch []byte
	queries []string
}

func newTable(r *Run, f *gf.Field, alphabet *Alphabet) *table {
	return &table{r: r, Automaton: New(f, alphabet, nil, nil), known: map[string]bool{"": true}}
}

// queue adds the concatenation of the parts to the next group of queries.
func (t *table) queue(parts ...string) {
	t.r.Poll()
	t.scratch = t.scratch[:0]
	for _, part := range parts {
		t.scratch = append(t.scratch, part...)
	}
	t.queries = append(t.queries, t.arena.Cut(t.scratch))
	t.spend(100 + int64(len(t.scratch)/2))
}

func (t *table) ask() []int {
	answers := t.r.AskAll(make([]int, 0, len(t.queries)), t.queries)
	t.queries = t.queries[:0]
	return answers
}

// spend counts estimated nanoseconds.
func (t *table) spend(work int64) {
	t.work += work
	t.r.LimitWork(t.work, "try another field: over this one the target has no small automaton")
}

// rowWork estimates the nanoseconds to update one row.
func (t *table) rowWork() int64 {
	switch n := int64(t.States()); {
	case t.Field.Order() == 2:
		return 40 + n/32
	case t.Field.Order() == t.Field.Char():
		return 40 + n
	default:
		return 40 + 8*n
	}
}

// readWork estimates the nanoseconds to read a word from the given number of
// states at once.
func (t *table) readWork(word string, states int) int64 {
	if t.Field.Order() == t.Field.Char() {
		states /= 4 // sums of rows have fast kernels
	}
	return int64(len(word)) * int64(1+states) * t.rowWork() / 2
}

const maxKnownBytes = 1024

func (t *table) know(suffix string) {
	for len(suffix) <= maxKnownBytes && !t.known[suffix] {
		t.known[suffix] = true
		_, suffix = t.Alphabet.first(suffix)
	}
}

// addColumn adds a suffix on which some transition is wrong, and makes the
// shortest such transition a state. The first state is the empty word.
func (t *table) addColumn(suffix string) {
	n, symbols := t.States(), t.Alphabet.symbols
	t.r.Hold(2 * t.Field.Bytes((len(symbols)+1)*(n+1), n+1)) // with the last hypothesis
	t.spend(int64(len(symbols)+1) * int64(n) * t.rowWork())
	t.know(suffix)
	t.suffixes = append(t.suffixes, suffix)
	if n == 0 {
		t.inverse = gf.Matrix{t.Field.VectorOf(t.Field.Inv(t.r.Ask(suffix)))}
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
	column := t.Field.VectorOf(answers[:n]...)

	// A gap is what a combination of states lacks on the new column.
	gaps := t.Field.NewMatrix(len(symbols)+1, n)
	parent, symbol := -1, -1
	for a, s := range t.steps {
		t.r.Poll()
		gaps[a].SetDots(s.matrix, column)
		for state, prefix := range t.prefixes {
			gap := t.Field.Sub(answers[n+state*len(symbols)+a], gaps[a].At(state))
			if gaps[a].Set(state, gap); gap != 0 && (parent < 0 || len(prefix) < len(t.prefixes[parent])) {
				parent, symbol = state, a
			}
		}
	}
	inverseGaps := gaps[len(symbols)]
	inverseGaps.SetDots(t.inverse, column)
	inverseGaps.Scale(t.Field.Neg(1))

	// The new state less its old combination is zero on the old columns and not
	// on the new one, so a multiple of it closes any gap.
	fix := t.steps[symbol].matrix[parent].Clone().Append(t.Field.Neg(1))
	fix.Scale(t.Field.Neg(t.Field.Inv(gaps[symbol].At(parent))))
	closeGaps := func(m gf.Matrix, gaps gf.Vector) {
		t.r.Poll()
		for i := range m {
			m[i] = m[i].Resize(n + 1)
		}
		m.AddOuter(gaps, fix)
	}
	for a, s := range t.steps {
		closeGaps(s.matrix, gaps[a])
	}
	closeGaps(t.inverse, inverseGaps)
	t.inverse = append(t.inverse, fix)
	t.children[parent][symbol] = n
	t.addState(t.prefixes[parent] + string(symbols[symbol]))
}

// addState asks for the final weight and the transitions of a new state.
func (t *table) addState(prefix string) {
	t.queue(prefix)
	for _, r := range t.Alphabet.symbols {
		for _, suffix := range t.suffixes {
			t.queue(prefix, string(r), suffix)
		}
	}
	answers := t.ask()
	t.prefixes, t.Final = append(t.prefixes, prefix), t.Final.Append(answers[0])
	t.children = append(t.children, make([]int, len(t.steps)))
	symbol := 0
	for row := range slices.Chunk(answers[1:], t.States()) {
		t.r.Poll()
		weights := t.Field.NewVector(t.States())
		weights.AddProduct(t.Field.VectorOf(row...), t.inverse)
		t.steps[symbol].matrix = append(t.steps[symbol].matrix, weights)
		symbol++
	}
}

// hypothesis returns a copy of the automaton.
func (t *table) hypothesis() *Hypothesis {
	a := &Automaton{t.Field, t.Alphabet, t.Final.Clone(), make([]step, len(t.steps))}
	for symbol, s := range t.steps {
		t.r.Poll()
		a.steps[symbol].matrix = t.Field.NewMatrix(t.States(), t.States())
		for state, row := range s.matrix {
			a.steps[symbol].matrix[state].Copy(row)
		}
	}
	return &Hypothesis{a, t, map[string]gf.Vector{}, map[string]int{}}
}
