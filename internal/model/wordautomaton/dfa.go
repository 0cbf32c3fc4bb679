package wordautomaton

import (
	"context"
	"slices"

	"github.com/querylearn/querylearn/internal/algebra/gf"
	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/base/intern"
)

// A DFA is a deterministic automaton with a value at each state, also called a Moore
// machine. It starts in state 0, and is immutable.
type DFA struct {
	Alphabet *Alphabet
	Classes  Classes
	Values   []int

	classOf []int32 // by symbol
	next    []int32 // by state and then class
}

// NewDFA returns the automaton whose transitions are listed by state and then by class.
func NewDFA(alphabet *Alphabet, classes Classes, values []int, next []int32) *DFA {
	d := &DFA{alphabet, classes, values, make([]int32, len(alphabet.symbols)), next}
	for class, symbols := range classes {
		for _, symbol := range symbols {
			d.classOf[symbol] = int32(class)
		}
	}
	return d
}

// States returns the number of states.
func (d *DFA) States() int { return len(d.Values) }

// Next returns the state that follows another on any symbol of a class.
func (d *DFA) Next(state, class int) int { return int(d.next[state*len(d.Classes)+class]) }

// Step is [DFA.Next] for the number of a symbol.
func (d *DFA) Step(state, symbol int) int { return d.Next(state, int(d.classOf[symbol])) }

// Read returns the state that a word leads to, or -1 if it has a foreign symbol.
func (d *DFA) Read(word string) (state int) {
	for word != "" {
		var symbol int
		symbol, word = d.Alphabet.First(word)
		if symbol < 0 {
			return -1
		}
		state = d.Step(state, symbol)
	}
	return state
}

// Eval returns the value of a word, which is zero if a symbol is foreign.
func (d *DFA) Eval(word string) int {
	if state := d.Read(word); state >= 0 {
		return d.Values[state]
	}
	return 0
}

// IsDead reports whether a state has the value zero and cannot be left.
func (d *DFA) IsDead(state int) bool {
	row := d.next[state*len(d.Classes):][:len(d.Classes)]
	return d.Values[state] == 0 && !slices.ContainsFunc(row, func(to int32) bool { return int(to) != state })
}

// Automaton returns d with a transition of weight one for each state and symbol.
func (d *DFA) Automaton(f *gf.Field) *Automaton {
	edges := make([]Edge, 0, d.States()*len(d.classOf))
	for symbol := range d.classOf {
		for state := range d.Values {
			edges = append(edges, Edge{state, symbol, d.Step(state, symbol), 1})
		}
	}
	a := New(f, d.Alphabet, d.Values, edges)
	a.dfa = d
	return a
}

// The largest deterministic automaton that is built.
const (
	MaxDFAStates      = 1 << 18
	MaxDFATransitions = 1 << 22
	maxWeightBytes    = 1 << 28
)

// Determinize returns the least DFA of a function. Its states are the weights that words
// lead to; if there are more than maxStates of those, it returns an error.
func (a *Automaton) Determinize(ctx context.Context, maxStates int) (*DFA, error) {
	if a.dfa != nil && a.dfa.States() <= maxStates {
		return a.dfa.Minimal(), nil
	}
	maxStates = min(maxStates, MaxDFATransitions/len(a.steps), int(maxWeightBytes/(2*a.Field.Bytes(1, a.States())+1)))
	dfa, _, err := a.explore(ctx, maxStates)
	if err != nil {
		return nil, err
	}
	if len(dfa.next) < dfa.States()*len(dfa.Classes) {
		return nil, fault.Limit("the words lead to more than %d deterministic states; use the automaton as it is", maxStates)
	}
	return dfa.Minimal(), nil
}

// explore searches breadth first for the weights that words lead to, until it has more
// than maxStates. It returns their automaton, which then lacks its last transitions, and
// the transition that first led to each state but the start.
func (a *Automaton) explore(ctx context.Context, maxStates int) (dfa *DFA, ways []int, err error) {
	classes := a.Classes()
	weights := []gf.Vector{a.Start()}
	numbers := map[string]int32{weights[0].Key(): 0}
	values := []int{weights[0].Dot(a.Final)}
	scratch := a.Field.NewVector(a.States())
	var next []int32
	for len(next) < len(weights)*len(classes) && len(weights) <= maxStates {
		if err := ctx.Err(); err != nil {
			return nil, nil, err
		}
		a.Advance(scratch, weights[len(next)/len(classes)], classes[len(next)%len(classes)][0])
		to, known := numbers[scratch.Key()]
		if !known {
			to = int32(len(weights))
			numbers[scratch.Key()], weights = to, append(weights, scratch.Clone())
			values, ways = append(values, scratch.Dot(a.Final)), append(ways, len(next))
		}
		next = append(next, to)
	}
	return NewDFA(a.Alphabet, classes, values, next), ways, nil
}

// AccessWords returns a shortest word to each of the first maxStates deterministic states.
// Of states that differ only in their own value, as a protocol's do, it takes one.
func (a *Automaton) AccessWords(ctx context.Context, maxStates int) ([]string, error) {
	dfa, ways, err := a.explore(ctx, maxStates)
	if err != nil {
		return nil, err
	}
	width, words := len(dfa.Classes), []string{""}
	for _, way := range ways {
		words = append(words, words[way/width]+string(a.Alphabet.symbols[dfa.Classes[way%width][0]]))
	}
	var kept []string
	for _, alike := range classify(len(words), func(key []byte, state int) []byte {
		if (state+1)*width > len(dfa.next) {
			return intern.AppendKey(key, dfa.States()+state)
		}
		for class := range width {
			key = intern.AppendKey(key, dfa.Next(state, class))
		}
		return key
	}) {
		kept = append(kept, words[alike[0]])
	}
	return kept, nil
}

// maxReduceWork bounds the bytes of arithmetic in [DFA.Least]: a few seconds.
const maxReduceWork = 1 << 36

// Least returns the multiplicity automaton with the fewest states for the function of a
// minimal DFA. If that is too much work, it leaves out only the dead state.
//
// The values of a suffix from each state make a column of the Hankel matrix. The columns
// are closed under putting a symbol in front, and the states whose rows are independent
// are kept.
func (d *DFA) Least(f *gf.Field, poll func()) *Automaton {
	live := 0
	for state := range d.Values {
		if !d.IsDead(state) {
			live++
		}
	}
	var rows gf.Matrix
	if n := float64(d.States()); float64(len(d.Classes))*n*float64(f.Bytes(d.States(), d.States())) <= maxReduceWork {
		rows = d.hankelRows(f, live, poll)
	}
	var kept []int
	terms := make([][]Edge, d.States()) // each state as a sum of those kept
	basis := f.NewBasis()
	for state := range d.Values {
		poll()
		if rows == nil && !d.IsDead(state) || rows != nil && basis.Insert(rows[state]) {
			terms[state], kept = []Edge{{To: len(kept), Weight: 1}}, append(kept, state)
		} else if rows != nil {
			sum, _ := basis.Express(rows[state])
			for to, weight := range sum.Nonzero() {
				terms[state] = append(terms[state], Edge{To: to, Weight: weight})
			}
		}
	}
	var final []int
	var edges []Edge
	for from, state := range kept {
		final = append(final, d.Values[state])
		for symbol := range d.classOf {
			for _, term := range terms[d.Step(state, symbol)] {
				edges = append(edges, Edge{from, symbol, term.To, term.Weight})
			}
		}
	}
	a := New(f, d.Alphabet, final, edges)
	a.dfa = d
	return a
}

// hankelRows returns the row of each state on a basis of the columns, or nil if the rows
// of the live states are independent.
func (d *DFA) hankelRows(f *gf.Field, live int, poll func()) gf.Matrix {
	basis, column := f.NewBasis(), f.VectorOf(d.Values...)
	var columns gf.Matrix
	if basis.Insert(column) {
		columns = append(columns, column.Clone())
	}
	for j := 0; j < len(columns) && len(columns) < live; j++ {
		for class := range d.Classes {
			poll()
			for state := range d.Values {
				column.Set(state, columns[j].At(d.Next(state, class)))
			}
			if basis.Insert(column) {
				columns = append(columns, column.Clone())
			}
		}
	}
	if len(columns) == live {
		return nil
	}
	rows := f.NewMatrix(d.States(), len(columns))
	for j, column := range columns {
		for state, value := range column.Nonzero() {
			rows[state].Set(j, value)
		}
	}
	return rows
}
