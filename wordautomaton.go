package querylearn

import (
	"context"
	"fmt"
	"iter"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/model/wordautomaton"
)

// NewWordAutomaton returns an automaton over the runes of alphabet, with one state
// for each final weight. Weights are elements of f, and those of parallel
// transitions add up. Its value is zero on a string with any other rune.
//
// [Compare] is exact for two automata, and finds a shortest counterexample. Over
// different fields it compares the values as numbers, and must visit all the
// weights that words lead to. Those are few if each automaton equals a small
// deterministic one; past 2^18 of them, it returns [ErrLimit].
func NewWordAutomaton(alphabet string, f Field, final []int, transitions ...Transition) (Automaton[string, int], error) {
	symbols, err := wordautomaton.NewAlphabet(alphabet)
	if err != nil {
		return nil, err
	}
	field := f.arithmetic()
	for state, weight := range final {
		if !field.Has(weight) {
			return nil, fault.Invalid("the final weight of state %d is %d, which is not an element of %v", state, weight, f)
		}
	}
	edges := make([]wordautomaton.Edge, len(transitions))
	for i, t := range transitions {
		edges[i] = wordautomaton.Edge{From: t.From, Symbol: symbols.Index(t.Symbol), To: t.To, Weight: t.Weight}
		switch {
		case min(t.From, t.To) < 0 || max(t.From, t.To) >= len(final):
			return nil, fault.Invalid("transition %d joins states %d and %d, and there are %d final weights", i, t.From, t.To, len(final))
		case edges[i].Symbol < 0:
			return nil, fault.Invalid("transition %d reads %q, which is not in the alphabet", i, t.Symbol)
		case !field.Has(t.Weight):
			return nil, fault.Invalid("the weight of transition %d is %d, which is not an element of %v", i, t.Weight, f)
		}
	}
	return &wordAutomaton{wordautomaton.New(field, symbols, final, edges)}, nil
}

type wordAutomaton struct{ machine *wordautomaton.Automaton }

func (a *wordAutomaton) Eval(word string) int { return a.machine.Eval(word) }
func (a *wordAutomaton) Vars() int            { return 0 }
func (a *wordAutomaton) VarOrder() []int      { return nil }
func (a *wordAutomaton) Field() Field         { return publicField(a.machine.Field) }
func (a *wordAutomaton) Final() []int         { return a.machine.Final.Ints() }
func (a *wordAutomaton) domain() domain[string, int] {
	return wordDomain(a.machine.Alphabet, a.Field())
}
func (a *wordAutomaton) self() Hypothesis[string, int] { return a }

func (a *wordAutomaton) Transitions() iter.Seq[Transition] {
	return func(yield func(Transition) bool) {
		for e := range a.machine.Edges() {
			if !yield(Transition{e.From, e.To, a.machine.Alphabet.Symbols()[e.Symbol], e.Weight}) {
				return
			}
		}
	}
}

func (a *wordAutomaton) compare(ctx context.Context, h Hypothesis[string, int]) (v Verdict[string, int], ok bool, err error) {
	other, ok := h.(*wordAutomaton)
	if !ok {
		return v, false, nil
	}
	word, found, err := wordautomaton.Differ(ctx, other.machine, a.machine)
	if !found {
		return Verdict[string, int]{Proved: err == nil}, true, err
	}
	return Verdict[string, int]{Found: true, Query: word, Answer: a.Eval(word)}, true, nil
}

const wordAutomatonKind = "word-automaton"

type savedWordAutomaton struct {
	Alphabet string `json:"alphabet"`
	Order    int    `json:"order"`
	Modulus  []int  `json:"modulus,omitempty"`
	Final    []int  `json:"final"`

	// Each is a state, the position of a symbol in the alphabet, the next state
	// and a weight.
	Transitions [][]int `json:"transitions"`
}

func (a *wordAutomaton) MarshalJSON() ([]byte, error) {
	m := a.machine
	saved := savedWordAutomaton{m.Alphabet.String(), m.Field.Order(), m.Field.Modulus(), a.Final(), [][]int{}}
	for e := range m.Edges() {
		saved.Transitions = append(saved.Transitions, []int{e.From, e.Symbol, e.To, e.Weight})
	}
	return marshalModel(wordAutomatonKind, saved)
}

func init() { registerKind(wordAutomatonKind, loadWordAutomaton) }

func loadWordAutomaton(saved savedWordAutomaton) (Automaton[string, int], error) {
	f, err := NewField(saved.Order, saved.Modulus...)
	if err != nil {
		return nil, err
	}
	symbols := []rune(saved.Alphabet)
	transitions := make([]Transition, len(saved.Transitions))
	for i, t := range saved.Transitions {
		if len(t) != 4 || t[1] < 0 || t[1] >= len(symbols) {
			return nil, fmt.Errorf("transition %d is not a state, the number of a symbol, a state and a weight", i)
		}
		transitions[i] = Transition{From: t[0], Symbol: symbols[t[1]], To: t[2], Weight: t[3]}
	}
	return NewWordAutomaton(saved.Alphabet, f, saved.Final, transitions...)
}
