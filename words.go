package querylearn

import (
	"context"
	"fmt"
	"math"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/learn/word"
	"github.com/querylearn/querylearn/internal/session"
)

// NewWordLearner learns a function from strings over the runes of alphabet to
// elements of f, as a multiplicity automaton (GT theorem 16). Any finite automaton
// is one, and so are checksums and hashes that are linear over f, often with far
// fewer states. An answer outside the field gives [ErrInvalid]. The order of the
// runes in alphabet makes no difference, to the run or to its journal.
//
// A model that is right has the least possible number of states, n. For s symbols
// it takes at most n counterexamples, and O(n²(s + log m)) queries if the longest
// has m symbols; about (s-1)n² is typical, and that many weights are unknown. The
// arithmetic takes time in proportion to sn³. A target with no small automaton
// ends in [ErrLimit], at some hundreds of states unless MaxMemory is raised.
//
// Without a [Teacher] the learner tests each transition, long and repetitive
// words, and the neighbours of words that it knows, and ends [Unrefuted]. If few
// words have a value other than zero, give one as a hint. Sampling picks symbols
// uniformly and lengths geometrically, with mean 16.
func NewWordLearner(alphabet string, f Field) *Learner[string, int, Automaton[string, int]] {
	return &Learner[string, int, Automaton[string, int]]{
		choose: func(context.Context, abilities) (s strategy[string, int, Automaton[string, int]], err error) {
			symbols, err := word.NewAlphabet(alphabet)
			if err != nil {
				return s, err
			}
			symbols = symbols.Sorted()
			field := f.arithmetic()
			s.domain = wordDomain(symbols, f)
			s.plan = func(float64) Plan {
				return Plan{Strategy: fmt.Sprintf("multiplicity automaton over %v", f), Guarantee: Unrefuted, Queries: math.Inf(1)}
			}
			s.run = newRunner(word.Zero(field, symbols),
				func(h *word.Hypothesis) Automaton[string, int] { return &wordAutomaton{h.Automaton} },
				func(r *word.Run) { word.Learn(r, field, symbols) })
			return s, nil
		},
	}
}

// wordDomain returns the words of an alphabet, with answers in a field.
func wordDomain(alphabet *word.Alphabet, f Field) domain[string, int] {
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
