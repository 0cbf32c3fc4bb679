// Package wordautomaton holds functions of strings as multiplicity automata, and their
// deterministic forms: it compares them, determinizes and minimizes them, and writes them
// as regular expressions.
package wordautomaton

import (
	"cmp"
	"iter"
	"slices"
	"sort"

	"github.com/querylearn/querylearn/internal/algebra/gf"
	"github.com/querylearn/querylearn/internal/base/intern"
)

// An Edge is a weighted transition on the symbol of some number.
type Edge struct{ From, Symbol, To, Weight int }

// An Automaton starts in state 0, if it has any states. It is immutable.
type Automaton struct {
	Field    *gf.Field
	Alphabet *Alphabet
	Final    gf.Vector
	steps    []step // by symbol
	dfa      *DFA   // if not nil, the same function in a form that is faster to evaluate
}

// A step holds the transitions on one symbol, in whichever form is smaller.
type step struct {
	matrix gf.Matrix
	edges  []Edge // in order; used if matrix is nil
}

const edgeBytes = 32

// New returns an automaton from weights and edges that are in range. The weights
// of parallel edges add up. It takes over the edges.
func New(f *gf.Field, alphabet *Alphabet, final []int, edges []Edge) *Automaton {
	a := &Automaton{Field: f, Alphabet: alphabet, Final: f.VectorOf(final...), steps: make([]step, len(alphabet.symbols))}
	slices.SortFunc(edges, func(e, d Edge) int { return cmp.Or(e.Symbol-d.Symbol, e.From-d.From, e.To-d.To) })
	for len(edges) > 0 {
		e, count := edges[0], 1
		for ; count < len(edges) && edges[count] == (Edge{e.From, e.Symbol, e.To, edges[count].Weight}); count++ {
			e.Weight = f.Add(e.Weight, edges[count].Weight)
		}
		edges = edges[count:]
		if e.Weight != 0 {
			a.steps[e.Symbol].edges = append(a.steps[e.Symbol].edges, e)
		}
	}
	for i, s := range a.steps {
		if f.Bytes(len(final), len(final)) <= edgeBytes*int64(len(s.edges)) {
			a.steps[i] = step{matrix: f.NewMatrix(len(final), len(final))}
			for _, e := range s.edges {
				a.steps[i].matrix[e.From].Set(e.To, e.Weight)
			}
		}
	}
	return a
}

// Dense returns the automaton with the given matrix for each symbol, which it keeps.
func Dense(alphabet *Alphabet, final gf.Vector, matrices []gf.Matrix) *Automaton {
	a := &Automaton{Field: final.Field(), Alphabet: alphabet, Final: final, steps: make([]step, len(matrices))}
	for symbol, matrix := range matrices {
		a.steps[symbol].matrix = matrix
	}
	return a
}

// Classes groups the symbols that have the same transitions.
func (a *Automaton) Classes() Classes {
	return classify(len(a.steps), func(key []byte, symbol int) []byte {
		s := a.steps[symbol]
		for _, row := range s.matrix {
			key = append(key, row.Key()...)
		}
		for _, e := range s.edges {
			key = intern.AppendKey(key, e.From, e.To, e.Weight)
		}
		return append(key, byte(min(len(s.matrix), 1)))
	})
}

// States returns the number of states.
func (a *Automaton) States() int { return a.Final.Len() }

// from returns the edges of a state.
func (s step) from(state int) []Edge {
	edges := s.edges[sort.Search(len(s.edges), func(i int) bool { return s.edges[i].From >= state }):]
	return edges[:sort.Search(len(edges), func(i int) bool { return edges[i].From > state })]
}

// Edges yields the edges of nonzero weight, by state, symbol and target.
func (a *Automaton) Edges() iter.Seq[Edge] {
	return func(yield func(Edge) bool) {
		var sparse []Edge
		var dense []int
		for symbol, s := range a.steps {
			sparse = append(sparse, s.edges...)
			if s.matrix != nil {
				dense = append(dense, symbol)
			}
		}
		slices.SortStableFunc(sparse, func(e, d Edge) int { return e.From - d.From })
		var edges []Edge
		for state := range a.States() {
			for edges = edges[:0]; len(sparse) > 0 && sparse[0].From == state; sparse = sparse[1:] {
				edges = append(edges, sparse[0])
			}
			for _, symbol := range dense {
				for to, weight := range a.steps[symbol].matrix[state].Nonzero() {
					edges = append(edges, Edge{state, symbol, to, weight})
				}
			}
			slices.SortStableFunc(edges, func(e, d Edge) int { return e.Symbol - d.Symbol })
			for _, e := range edges {
				if !yield(e) {
					return
				}
			}
		}
	}
}

// Start returns the weight of each state before any symbol.
func (a *Automaton) Start() gf.Vector {
	v := a.Field.NewVector(a.States())
	if v.Len() > 0 {
		v.Set(0, 1)
	}
	return v
}

// Advance sets next to the weights that follow v on a symbol, which may be -1.
func (a *Automaton) Advance(next, v gf.Vector, symbol int) {
	next.Clear()
	if symbol < 0 {
		return
	}
	s := a.steps[symbol]
	if s.matrix != nil {
		next.AddProduct(v, s.matrix)
		return
	}
	for state, weight := range v.Nonzero() {
		for _, e := range s.from(state) {
			next.Set(e.To, a.Field.Add(next.At(e.To), a.Field.Mul(weight, e.Weight)))
		}
	}
}

// Read returns the weights that follow v on a word. It overwrites v.
func (a *Automaton) Read(v gf.Vector, word string, poll func()) gf.Vector {
	next := a.Field.NewVector(v.Len())
	for word != "" && !v.IsZero() {
		poll()
		var symbol int
		symbol, word = a.Alphabet.First(word)
		a.Advance(next, v, symbol)
		v, next = next, v
	}
	return v
}

// Eval returns the value of a word, which is zero if a symbol is foreign.
func (a *Automaton) Eval(word string) int {
	if a.dfa != nil {
		return a.dfa.Eval(word)
	}
	return a.Read(a.Start(), word, func() {}).Dot(a.Final)
}
