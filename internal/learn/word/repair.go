package word

// This file finds the transition that a counterexample shows to be wrong.

import (
	"unicode/utf8"

	"github.com/querylearn/querylearn/internal/algebra/gf"
)

// repair adds states until the automaton is right on a word, and reports whether
// it had to.
func (t *table) repair(word string, value int) (changed bool) {
	if t.States() == 0 && value != 0 {
		t.addColumn(word)
		changed = true
	}
	for {
		r := t.newReading(word)
		predicted := t.Final.Dot(t.weightsAt(r, len(r.cuts)-1))
		if predicted == value {
			return changed
		}
		t.addColumn(t.newSuffix(r, predicted))
		changed = true
	}
}

// weights returns those that follow v on a word. It overwrites v.
func (t *table) weights(v gf.Vector, word string, cost int64) gf.Vector {
	v = t.read(v, word, t.r.Poll)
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
	cuts    []int // where each symbol starts, and the end
	spacing int
	marks   []gf.Vector // the weights at the cuts that are multiples of spacing
}

const minSpacing, maxMarks = 4, 64

// repairCost weighs the reading of counterexamples. That is nearly all the work on
// a target with no small automaton, which so ends in seconds, at some 600 states.
const repairCost = 4

func (t *table) newReading(word string) *reading {
	r := &reading{word: word, marks: []gf.Vector{t.start()}}
	for i := range word {
		r.cuts = append(r.cuts, i)
	}
	r.cuts, r.spacing = append(r.cuts, len(word)), max(minSpacing, len(r.cuts)/maxMarks)
	return r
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
		value = t.Field.Add(value, t.Field.Mul(weights[i], answer))
	}
	return value
}

// singleSteps is how many paid probes move only one symbol. If the first of them
// finds the error, all its queries belong to the new column.
const singleSteps = 2

// newSuffix returns a suffix of a counterexample on which some transition is
// wrong. The hybrid value is the prediction if the automaton reads everything,
// and the truth if it reads nothing, so some symbol changes it. The search starts
// from the end, since short suffixes share more queries.
func (t *table) newSuffix(r *reading, predicted int) string {
	cuts := r.cuts
	wrong, right := 0, len(cuts)-1
	for paid, stride := 0, 1; right-wrong > 1; {
		probe, asked := max(right-stride, (wrong+right)/2), t.r.Asked()
		if t.hybrid(r, probe) == predicted {
			right = probe
		} else {
			wrong = probe
		}
		if t.r.Asked() > asked {
			paid++
		}
		if paid >= singleSteps || len(cuts)-right > maxKnownBytes/utf8.UTFMax {
			stride = min(2*stride, len(cuts))
		}
	}
	return r.word[cuts[right]:]
}
