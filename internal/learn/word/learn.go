package word

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/querylearn/querylearn/internal/algebra/gf"
	"github.com/querylearn/querylearn/internal/session"
)

const (
	minPatience        = 4096
	constantPatience   = 1 << 16 // while every answer is the same
	testsPerTransition = 16
	maxPairedSymbols   = 40
	maxRetried         = 8 // old counterexamples tried before each equivalence query
)

type learner struct {
	*table
	errors      []string // the counterexamples so far
	longestWait int      // the most tests that passed before one
}

// Learn is the engine.
func Learn(r *Run, f *gf.Field, alphabet *Alphabet) {
	l := &learner{table: newTable(r, f, alphabet)}
	for {
		h := l.hypothesis()
		word, value, found := r.Refute(h, session.Tests[string]{Search: func() (string, bool) { return l.search(h) }})
		if !found {
			return
		}
		l.errors = append(l.errors, word)
		// A new state changes every transition, so it often breaks a word that
		// was right. Those words are counterexamples that cost nothing.
		for changed := l.repair(word, value); changed; {
			changed = false
			for _, old := range l.errors[max(len(l.errors)-maxRetried, 0):] {
				if l.repair(old, r.Ask(old)) {
					changed = true
					r.Propose(l.hypothesis())
				}
			}
		}
	}
}

// search stands in for a teacher.
func (l *learner) search(h *Hypothesis) (string, bool) {
	patience := max(minPatience+testsPerTransition*l.States()*len(l.steps), 4*l.longestWait)
	if l.constant() {
		patience = max(patience, constantPatience)
	}
	tried := 0
	word, found := l.r.FirstError(h, func(yield func(string) bool) {
		for ; tried < patience && yield(l.test()); tried++ {
		}
	})
	if !found {
		return l.r.FirstError(h, l.endings)
	}
	l.longestWait = max(l.longestWait, tried)
	return word, true
}

// endings yields every way to end a word one symbol after a state, or two if the
// alphabet is small. A state that accepts only one check digit looks dead to
// nearly every other test.
func (l *learner) endings(yield func(string) bool) {
	lasts := []string{""}
	if len(l.steps) <= maxPairedSymbols {
		lasts = append(lasts, strings.Split(l.Alphabet.String(), "")...)
	}
	for _, prefix := range l.prefixes {
		for _, r := range l.Alphabet.symbols {
			for _, last := range lasts {
				if !yield(prefix + string(r) + last) {
					return
				}
			}
		}
	}
}

// constant reports whether the automaton is the least one of a constant function.
func (l *learner) constant() bool {
	return l.States() == 0 || l.States() == 1 && !slices.ContainsFunc(l.steps, func(s step) bool { return s.matrix[0].At(0) != 1 })
}

// test draws a word. Uniform words alone would seldom pass a check digit, stay
// within a format, or be long enough to overflow a counter.
func (l *learner) test() string {
	rng := l.r.Rand()
	anyLength := func() int { return rng.IntN(2 << rng.IntN(bits.Len(uint(128+2*l.States())))) }
	pick := func(words []string) string {
		if i := rng.IntN(len(words) + 1); i < len(words) {
			return words[i]
		}
		return ""
	}
	var word string
	switch kind := rng.IntN(8); {
	case kind == 0 || l.constant() && kind < 5:
		word = l.r.Sample()
	case kind < 3:
		word = pick(l.prefixes) + l.Alphabet.random(1+rng.IntN(3), rng) + pick(l.suffixes)
	case kind == 3:
		word = l.mutate(pick(l.errors))
	case kind == 4:
		if word = l.walk(pick(l.prefixes)); rng.IntN(2) == 0 {
			word = l.mutate(word)
		}
	case kind < 7:
		word = pick(l.prefixes) + l.Alphabet.random(anyLength()>>rng.IntN(4), rng) + pick(l.suffixes)
	default:
		period := 1 + rng.IntN(2)*rng.IntN(3)
		word = pick(l.prefixes) + strings.Repeat(l.Alphabet.random(period, rng), anyLength()/period) + pick(l.suffixes)
	}
	l.spend(l.readWork(word, 1))
	return word
}

// mutate replaces, inserts or deletes a symbol, one or more times.
func (l *learner) mutate(word string) string {
	rng, symbols := l.r.Rand(), []rune(word)
	for again := true; again; again = rng.IntN(2) == 0 {
		from := rng.IntN(len(symbols) + 1)
		removed, added := 1, 1
		if rng.IntN(3) == 0 {
			removed = rng.IntN(2)
			added = 1 - removed
		}
		symbols = slices.Replace(symbols, from, min(from+removed, len(symbols)), []rune(l.Alphabet.random(added, rng))...)
	}
	return string(symbols)
}

// walk extends a word with symbols after which the automaton can still give a
// value other than zero, and tends to stop where it does.
func (l *learner) walk(word string) string {
	rng, symbols := l.r.Rand(), []rune(word)
	v, next := l.weights(l.start(), word, 1), l.Field.NewVector(l.States())
	for range 4*meanLength + 4*len(l.steps) {
		if l.r.Poll(); v.Dot(l.Final) != 0 && rng.IntN(4) == 0 {
			break
		}
		symbol := rng.IntN(len(l.steps))
		if l.advance(next, v, symbol); !next.IsZero() {
			v, next, symbols = next, v, append(symbols, l.Alphabet.symbols[symbol])
		}
	}
	return string(symbols)
}
