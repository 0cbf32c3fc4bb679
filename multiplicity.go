package querylearn

import "iter"

// A Transition is a weighted edge of an [Automaton].
type Transition struct {
	From, To int
	Symbol   rune
	Weight   int
}

// An Automaton is a multiplicity automaton that starts in state 0. Its value on
// a word is the sum over paths of the product of their weights and the final
// weight. Automaton[string, int] returns that value. Automaton[Bits, bool]
// reads the symbols '0' and '1' and reports whether the value is nonzero.
type Automaton[Q, A comparable] interface {
	Hypothesis[Q, A]
	Field() Field
	VarOrder() []int                   // the order in which bits are read; nil for words
	Final() []int                      // a copy; one weight for each state
	Transitions() iter.Seq[Transition] // those of nonzero weight
}
