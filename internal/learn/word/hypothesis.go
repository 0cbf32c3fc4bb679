package word

import (
	"github.com/querylearn/querylearn/internal/algebra/gf"
	"github.com/querylearn/querylearn/internal/model/wordautomaton"
)

// A Hypothesis is a model in the form that suits the learner that made it. Only its
// Model may leave the learner's goroutine.
type Hypothesis interface {
	Eval(word string) int
	Model() *wordautomaton.Automaton
}

// Fixed returns the hypothesis that is the given model.
func Fixed(model *wordautomaton.Automaton) Hypothesis { return fixed{model} }

type fixed struct{ *wordautomaton.Automaton }

func (h fixed) Model() *wordautomaton.Automaton { return h.Automaton }

type treeHypothesis struct {
	*wordautomaton.DFA
	field *gf.Field
}

func (h treeHypothesis) Model() *wordautomaton.Automaton { return h.Automaton(h.field) }

// A tableHypothesis has a fast way to evaluate the words of the table, each of which the
// session checks before it accepts a model. Such a word is the prefix of a state, a
// symbol and a known suffix, so it takes one dot product.
type tableHypothesis struct {
	*wordautomaton.Automaton
	matrices []gf.Matrix
	table    *table
	backward map[string]gf.Vector // the value of a known suffix from each state
	others   map[string]int       // the values of the other words so far
}

func (h *tableHypothesis) Model() *wordautomaton.Automaton { return h.Automaton }

// Eval returns the value of a word of the alphabet.
func (h *tableHypothesis) Eval(whole string) int {
	if h.States() == 0 {
		return 0
	}
	for state, word := 0, whole; ; {
		if word == "" {
			return h.Final.At(state)
		}
		var symbol int
		symbol, word = h.Alphabet.First(word)
		if child := h.table.children[state][symbol]; child > 0 && child < h.States() {
			state = child
			continue
		}
		weights := h.matrices[symbol][state]
		if h.table.known[word] {
			return weights.Dot(h.values(word))
		}
		value, ok := h.others[whole]
		if !ok {
			value = h.Read(weights.Clone(), word, h.table.run.Poll).Dot(h.Final)
			h.others[whole] = value
		}
		return value
	}
}

func (h *tableHypothesis) values(suffix string) gf.Vector {
	if suffix == "" {
		return h.Final
	}
	v, ok := h.backward[suffix]
	if !ok {
		symbol, rest := h.Alphabet.First(suffix)
		v = h.Field.NewVector(h.States())
		v.SetDots(h.matrices[symbol], h.values(rest))
		h.backward[suffix] = v
		h.table.run.Poll()
	}
	return v
}
