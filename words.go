package querylearn

import (
	"context"
	"fmt"
	"math"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/learn/word"
	"github.com/querylearn/querylearn/internal/model/wordautomaton"
	"github.com/querylearn/querylearn/internal/session"
)

// NewWordLearner learns a function from strings over the runes of alphabet to
// elements of f, as a multiplicity automaton (GT theorem 16). Any finite automaton
// is one, and so are checksums and hashes that are linear over f, often with far
// fewer states. An answer outside the field gives [ErrInvalid]. The order of the
// runes in alphabet makes no difference, to the run or to its journal.
//
// A model that is right has the least possible number of states, n, unless there are
// thousands. For s symbols it takes at most 2n counterexamples, and O(n²(s + log m))
// queries if the longest has m symbols. A target whose deterministic automaton is not
// much larger takes far fewer. One with no small automaton ends in [ErrLimit].
//
// Without a [Teacher] the learner tests each transition, long and repetitive words, and
// the neighbours of words that it knows. It spends [Settings.Effort] on a conformance
// suite, and ends [Unrefuted]. If few words have a value other than zero, or the target
// has keywords, give them as hints. Sampling picks symbols uniformly and lengths
// geometrically, with mean 16.
//
// [Regexp] and [Determinize] give the model in forms that people read.
func NewWordLearner(alphabet string, f Field) *Learner[string, int, Automaton[string, int]] {
	return &Learner[string, int, Automaton[string, int]]{
		choose: func(context.Context, abilities) (s strategy[string, int, Automaton[string, int]], err error) {
			symbols, err := wordautomaton.NewAlphabet(alphabet)
			if err != nil {
				return s, err
			}
			symbols = symbols.Sorted()
			field := f.arithmetic()
			s.domain = wordDomain(symbols, f)
			s.plan = func(float64) Plan {
				return Plan{Strategy: fmt.Sprintf("multiplicity automaton over %v", f), Guarantee: Unrefuted, Queries: math.Inf(1)}
			}
			s.run = newRunner(word.Fixed(wordautomaton.New(field, symbols, nil, nil)),
				func(h word.Hypothesis) Automaton[string, int] { return &wordAutomaton{h.Model()} },
				func(r *word.Run) { word.Learn(r, field, symbols) })
			return s, nil
		},
	}
}

// wordDomain returns the words of an alphabet, with answers in a field.
func wordDomain(alphabet *wordautomaton.Alphabet, f Field) domain[string, int] {
	same := func(word string) string { return word }
	return domain[string, int]{
		Domain: session.Domain[int]{
			Name:   fmt.Sprintf("words %q to %v", alphabet, f),
			Size:   math.Inf(1),
			Sample: alphabet.Sample,
			Stored: func(word string) bool { return alphabet.Check(word) == nil },
			CheckAnswer: func(a int) error {
				if a < 0 || a >= f.Order() {
					return fault.Invalid("the answer %d is not an element of %v, which has 0 to %d", a, f, f.Order()-1)
				}
				return nil
			},
		},
		admit:  alphabet.Check,
		encode: same,
		decode: same,
	}
}
