package word

// This file holds the conformance suite, on which the Effort is spent.
//
// The W-method tries every word made of a state's prefix, up to k+1 symbols and a suffix.
// If the hypothesis passes, the target is the same or has more than k further states. Here
// those symbols are one of each class, which makes k larger, and holds if the symbols of
// a class do act alike. Other patterns try every symbol in one or two places, for those
// that do not.

import (
	"cmp"
	"iter"
	"math/bits"
	"slices"
	"strings"
	"unicode"

	"github.com/querylearn/querylearn/internal/model/wordautomaton"
)

// A position lists the choices for one symbol of a test. Any rune of a choice will do.
type position [][]rune

// A pattern stands for each of its prefixes, followed by each choice at each position and
// by each of its suffixes.
type pattern struct {
	prefixes []string
	middle   []position
	suffixes []string
}

func (p pattern) size() float64 {
	size := float64(len(p.prefixes)) * float64(len(p.suffixes))
	for _, choices := range p.middle {
		size *= float64(len(choices))
	}
	return size
}

// word builds a test from a way to choose among a number of things.
func (o *outline) word(p pattern, choose func(among int) int) string {
	suffix := p.suffixes[choose(len(p.suffixes))]
	var middle []rune
	for _, choices := range p.middle {
		runes := choices[choose(len(choices))]
		middle = append(middle, runes[o.run.Rand().IntN(len(runes))])
	}
	return p.prefixes[choose(len(p.prefixes))] + string(middle) + suffix
}

// words yields all the tests of a pattern.
func (o *outline) words(p pattern) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := range int64(p.size()) {
			digit := func(base int) int {
				d := i % int64(base)
				i /= int64(base)
				return int(d)
			}
			if !yield(o.word(p, digit)) {
				return
			}
		}
	}
}

func (o *outline) everySymbol() (every position) {
	for i := range o.symbols {
		every = append(every, o.symbols[i:i+1])
	}
	return every
}

// suite yields about count tests, and then random ones without end.
func (o *outline) suite(model *wordautomaton.Automaton, count int) iter.Seq[string] {
	return func(yield func(string) bool) {
		rng := o.run.Rand()
		var classes position
		for _, class := range model.Classes() {
			classes = append(classes, o.alphabet.Runes(class))
		}
		whole, sampled := o.patterns(classes, count)
		for _, p := range whole {
			for word := range o.words(p) {
				if !yield(word) {
					return
				}
			}
		}
		for range count / longShare {
			if !yield(o.longTest(classes)) {
				return
			}
		}
		// A deterministic state may be a sum of others, and so have no prefix of its own.
		access, err := model.AccessWords(o.run.Context(), min(accessPerState*(model.States()+1), maxAccessWords))
		o.run.Must(err)
		wide := *o
		wide.prefixes = slices.Concat(access, o.prefixes)
		for yield(wide.randomTest()) && yield(wide.splicedTest()) && yield(wide.splicedTest()) {
			p := sampled[rng.IntN(1+rng.IntN(len(sampled)))]
			p.prefixes = wide.prefixes
			if !yield(o.word(p, rng.IntN)) {
				return
			}
		}
	}
}

// patterns returns those that fit in the tests, and the smallest of those that do not.
func (o *outline) patterns(classes position, count int) (whole, sampled []pattern) {
	prefixes, suffixes, end := o.prefixes, o.suffixes, []string{""}
	if len(prefixes) == 0 {
		prefixes, suffixes = end, end
	}
	const maxMiddle = 16
	spent := 0.0
	for length := 1; length <= maxMiddle && len(sampled) < 3; length++ {
		p := pattern{prefixes, slices.Repeat([]position{classes}, length), suffixes}
		if spent+p.size() <= float64(count/wMethodShare) && length < maxMiddle {
			whole, spent = append(whole, p), spent+p.size()
		} else {
			sampled = append(sampled, p)
		}
	}

	// Keywords and units are mostly of small letters.
	every := o.everySymbol()
	letters := slices.DeleteFunc(slices.Clone(every), func(choice []rune) bool { return !unicode.IsLower(choice[0]) })
	common := slices.DeleteFunc(slices.Clone(every), func(choice []rune) bool { return !strings.ContainsRune(commonLetters, choice[0]) })
	others := []pattern{{end, []position{letters, letters, letters}, end}}
	for _, middle := range [][]position{
		{every}, {every, classes}, {classes, every}, {every, classes, classes}, {classes, every, classes},
		{every, every}, {every, every, classes}, {letters, letters}, {common, common, common}, {letters, letters, letters},
	} {
		others = append(others, pattern{prefixes, middle, end}, pattern{prefixes, middle, suffixes})
	}
	others = slices.DeleteFunc(others, func(p pattern) bool { return p.size() == 0 })
	// A suffix or a class in the middle helps less than it costs, so the endings go first.
	cost := func(p pattern) float64 { return p.size() * float64(min(len(p.suffixes), 4)) }
	slices.SortStableFunc(others, func(a, b pattern) int { return cmp.Compare(cost(a), cost(b)) })
	for _, p := range others {
		if spent+p.size() <= float64(count-count/randomShare) {
			whole, spent = append(whole, p), spent+p.size()
		} else {
			sampled = append(sampled, p)
		}
	}
	bySize := func(a, b pattern) int { return cmp.Compare(a.size(), b.size()) }
	slices.SortStableFunc(whole, bySize)
	slices.SortStableFunc(sampled, bySize)
	return whole, sampled
}

// longTest returns a word long enough to pass a limit on a length or a count: a run of
// one symbol, or a walk that stays within the format.
func (o *outline) longTest(classes position) string {
	rng := o.run.Rand()
	draw := func() rune {
		class := classes[rng.IntN(len(classes))]
		return class[rng.IntN(len(class))]
	}
	length := longestTest >> rng.IntN(bits.Len(longestTest)-4)
	length -= rng.IntN(length / 4)
	prefix := pick(o.prefixes, rng)
	if rng.IntN(2) == 0 {
		return o.walk(prefix, length, func() int { return o.alphabet.Index(draw()) })
	}
	return prefix + strings.Repeat(string(draw()), length) + pick(o.suffixes, rng)
}

// splicedTest joins a prefix to pieces of other prefixes and of suffixes. Most symbols
// reset a protocol or break a format, and those in the pieces are known to make progress.
func (o *outline) splicedTest() string {
	rng := o.run.Rand()
	word := pick(o.prefixes, rng)
	for range 1 + rng.IntN(3) {
		source := o.prefixes
		if rng.IntN(2) == 0 {
			source = o.suffixes
		}
		piece := []rune(pick(source, rng))
		piece = piece[rng.IntN(max(len(piece), 1)):]
		word += string(piece[:min(len(piece), 1+rng.IntN(3))])
	}
	return word + pick(o.suffixes, rng)
}
