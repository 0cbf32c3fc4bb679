package word

// This file finds the transition that a counterexample shows to be wrong.

import (
	"unicode/utf8"

	"github.com/querylearn/querylearn/internal/algebra/gf"
	"github.com/querylearn/querylearn/internal/learn/search"
)

// repair adds a state if the automaton is wrong on a word, and reports whether it was.
// It may still be wrong afterwards.
func (t *table) repair(word string, value int) bool {
	if t.states() == 0 {
		if value != 0 {
			t.addColumn(word)
		}
		return value != 0
	}
	r := t.newReading(word)
	predicted := t.final.Dot(t.weightsAt(r, len(r.cuts)-1))
	if predicted != value {
		t.addColumn(t.newSuffix(r, predicted))
	}
	return predicted != value
}

// weights returns those that follow v on a word. It overwrites v.
func (t *table) weights(v gf.Vector, word string, cost int64) gf.Vector {
	v = t.model.Read(v, word, t.run.Poll)
	states := 0
	for range v.Nonzero() {
		states++
	}
	t.spend(cost * t.readWork(word, states))
	return v
}

// A reading keeps some of the weights along a word, so that a search of the word
// need not read it again for each probe.
type reading struct {
	word    string
	cuts    []int
	spacing int
	marks   []gf.Vector // the weights at the cuts that are multiples of spacing
}

const minSpacing, maxMarks = 4, 64

func (t *table) newReading(word string) *reading {
	cuts := cutsOf(word)
	return &reading{word, cuts, max(minSpacing, (len(cuts)-1)/maxMarks), []gf.Vector{t.model.Start()}}
}

// cutsOf returns where each symbol of a word starts, and its end.
func cutsOf(word string) (cuts []int) {
	for i := range word {
		cuts = append(cuts, i)
	}
	return append(cuts, len(word))
}

// weightsAt returns the weights after the given number of symbols.
func (t *table) weightsAt(r *reading, symbols int) gf.Vector {
	from := func(mark, to int) gf.Vector {
		return t.weights(r.marks[mark].Clone(), r.word[r.cuts[mark*r.spacing]:r.cuts[to]], repairCost)
	}
	for next := len(r.marks); next*r.spacing <= symbols; next++ {
		r.marks = append(r.marks, from(next-1, next*r.spacing))
	}
	return from(symbols/r.spacing, symbols)
}

// hybrid lets the automaton read some symbols, and the target the rest.
func (t *table) hybrid(r *reading, symbols int) (value int) {
	var weights []int
	suffix := r.word[r.cuts[symbols]:]
	for state, weight := range t.weightsAt(r, symbols).Nonzero() {
		t.queue(t.prefixes[state], suffix)
		weights = append(weights, weight)
	}
	if len(weights) > 1 {
		t.know(suffix)
	}
	for i, answer := range t.ask() {
		value = t.field.Add(value, t.field.Mul(weights[i], answer))
	}
	return value
}

// newSuffix returns a suffix of a counterexample on which some transition is
// wrong. The hybrid value is the prediction if the automaton reads everything,
// and the truth if it reads nothing, so some symbol changes it. The search starts
// from the end, since short suffixes share more queries.
func (t *table) newSuffix(r *reading, predicted int) string {
	b := search.Bisection{Low: 0, High: len(r.cuts) - 1}
	for paid, stride := 0, 1; !b.Done(); {
		probe, asked := max(b.High-stride, b.Middle()), t.run.Asked()
		b.Narrow(probe, t.hybrid(r, probe) != predicted)
		if t.run.Asked() > asked {
			paid++
		}
		if paid >= singleSteps || len(r.cuts)-b.High > maxKnownBytes/utf8.UTFMax {
			stride = min(2*stride, len(r.cuts))
		}
	}
	return r.word[r.cuts[b.High]:]
}
