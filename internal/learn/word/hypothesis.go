package word

import "github.com/querylearn/querylearn/internal/algebra/gf"

// A Hypothesis is an automaton with a fast way to evaluate the words of the
// learner's table, each of which the session checks before it accepts a model.
// Such a word is the prefix of a state, a symbol and a known suffix, so it takes
// one dot product. Only the Automaton may leave the learner's goroutine.
type Hypothesis struct {
	*Automaton
	table    *table
	backward map[string]gf.Vector // the value of a known suffix from each state
	others   map[string]int       // the values of the other words so far
}

// Zero returns the hypothesis without states.
func Zero(f *gf.Field, alphabet *Alphabet) *Hypothesis {
	return &Hypothesis{Automaton: New(f, alphabet, nil, nil)}
}

// Eval returns the value of a word of the alphabet.
func (h *Hypothesis) Eval(whole string) int {
	if h.States() == 0 {
		return 0
	}
	for state, word := 0, whole; ; {
		if word == "" {
			return h.Final.At(state)
		}
		var symbol int
		symbol, word = h.Alphabet.first(word)
		if child := h.table.children[state][symbol]; child > 0 && child < h.States() {
			state = child
			continue
		}
		weights := h.steps[symbol].matrix[state]
		if h.table.known[word] {
			return weights.Dot(h.values(word))
		}
		value, ok := h.others[whole]
		if !ok {
			value = h.read(weights.Clone(), word, h.table.r.Poll).Dot(h.Final)
			h.others[whole] = value
		}
		return value
	}
}

func (h *Hypothesis) values(suffix string) gf.Vector {
	if suffix == "" {
		return h.Final
	}
	v, ok := h.backward[suffix]
	if !ok {
		symbol, rest := h.Alphabet.first(suffix)
		v = h.Field.NewVector(h.States())
		v.SetDots(h.steps[symbol].matrix, h.values(rest))
		h.backward[suffix] = v
		h.table.r.Poll()
	}
	return v
}
