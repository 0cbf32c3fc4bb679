package word

// This file holds the short rule: the tests that stand in for a teacher.

import (
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
)

// An outline is what the tests know about a hypothesis.
type outline struct {
	*asker
	prefixes, suffixes []string
	constant           bool
	symbolWork         int64 // to evaluate one symbol of a test

	follow func(word string) cursor
}

// A cursor is where a word leads in a hypothesis.
type cursor interface {
	accepts() bool

	// step moves on by a symbol, unless every value from there on would be zero.
	step(symbol int) bool
}

func (o *outline) search(h Hypothesis) (string, bool) {
	transitions := len(o.prefixes) * len(o.symbols)
	floor := minPatience + transitions + (testsPerTransition-1)*min(transitions, manyTransitions)
	if o.constant {
		floor = constantPatience
	}
	tried := 0
	word, found := o.run.FirstError(h, func(yield func(string) bool) {
		for ; tried < o.patience.Tests(floor); tried++ {
			word := o.randomTest()
			o.spend(o.symbolWork * int64(len(word)))
			if !yield(word) {
				return
			}
		}
	})
	if found {
		o.patience.Refuted(tried)
		return word, true
	}
	// A state that accepts only one check digit looks dead to nearly every other test.
	every := o.everySymbol()
	word, found = o.run.FirstError(h, o.words(pattern{o.prefixes, []position{every}, []string{""}}))
	if found || len(o.symbols) > maxPairedSymbols {
		return word, found
	}
	return o.run.FirstError(h, o.words(pattern{o.prefixes, []position{every, every}, []string{""}}))
}

// pick returns one of the words, or the empty one.
func pick(words []string, rng *rand.Rand) string {
	if i := rng.IntN(len(words) + 1); i < len(words) {
		return words[i]
	}
	return ""
}

// randomTest draws a word. Uniform words alone would seldom pass a check digit, stay
// within a format, or be long enough to overflow a counter.
func (o *outline) randomTest() string {
	rng := o.run.Rand()
	anyLength := func() int { return rng.IntN(2 << rng.IntN(bits.Len(uint(128+2*len(o.prefixes))))) }
	var middle string
	switch kind := rng.IntN(8); {
	case kind == 0 || o.constant && kind < 5:
		return o.run.Sample()
	case kind < 3:
		middle = o.alphabet.Random(1+rng.IntN(3), rng)
	case kind == 3:
		return o.mutate(pick(o.errors, rng))
	case kind == 4:
		word := o.walk(pick(o.prefixes, rng), 0, func() int { return rng.IntN(len(o.symbols)) })
		if rng.IntN(2) == 0 {
			return o.mutate(word)
		}
		return word
	case kind < 7:
		middle = o.alphabet.Random(anyLength()>>rng.IntN(4), rng)
	default:
		period := 1 + rng.IntN(2)*rng.IntN(3)
		middle = strings.Repeat(o.alphabet.Random(period, rng), anyLength()/period)
	}
	return pick(o.prefixes, rng) + middle + pick(o.suffixes, rng)
}

// mutate replaces, inserts or deletes a symbol, one or more times.
func (o *outline) mutate(word string) string {
	rng, symbols := o.run.Rand(), []rune(word)
	for again := true; again; again = rng.IntN(2) == 0 {
		from := rng.IntN(len(symbols) + 1)
		removed, added := 1, 1
		if rng.IntN(3) == 0 {
			removed = rng.IntN(2)
			added = 1 - removed
		}
		symbols = slices.Replace(symbols, from, min(from+removed, len(symbols)), []rune(o.alphabet.Random(added, rng))...)
	}
	return string(symbols)
}

// walk extends a word with those of the drawn symbols after which the hypothesis can
// still give a value other than zero. Once it has the given length, it tends to stop
// where the hypothesis does.
func (o *outline) walk(word string, length int, draw func() int) string {
	symbols, at := []rune(word), o.follow(word)
	for range 64 + 4*len(o.symbols) + 4*length {
		o.run.Poll()
		if len(symbols) >= length && at.accepts() && o.run.Rand().IntN(4) == 0 {
			break
		}
		if symbol := draw(); at.step(symbol) {
			symbols = append(symbols, o.symbols[symbol])
		}
	}
	return string(symbols)
}
