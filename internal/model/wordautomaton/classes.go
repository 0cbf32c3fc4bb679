package wordautomaton

// This file groups symbols that behave alike, and writes such groups as character classes.

import (
	"fmt"
	"iter"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// Classes is a partition of the numbers of an alphabet's symbols. Each class is increasing.
type Classes [][]int

// classify groups the numbers below count by the bytes that describe appends for each.
func classify(count int, describe func(key []byte, i int) []byte) (classes Classes) {
	numbers := map[string]int{}
	var key []byte
	for i := range count {
		key = describe(key[:0], i)
		class, known := numbers[string(key)]
		if !known {
			class = len(classes)
			numbers[string(key)], classes = class, append(classes, nil)
		}
		classes[class] = append(classes[class], i)
	}
	return classes
}

// Runes returns the symbols of the given numbers.
func (a *Alphabet) Runes(numbers []int) []rune {
	runes := make([]rune, len(numbers))
	for i, number := range numbers {
		runes[i] = a.symbols[number]
	}
	return runes
}

// ClassText returns an expression, in the syntax of package regexp, that matches just the
// given runes. It is never a negated class, which would match runes outside the alphabet.
func ClassText(runes []rune) string {
	if len(runes) == 1 && isPlain(runes[0]) {
		return regexp.QuoteMeta(string(runes))
	}
	runes = slices.Sorted(slices.Values(runes))
	var text strings.Builder
	for rest := runes; len(rest) > 0; {
		run := 1
		for run < len(rest) && rest[run] == rest[0]+rune(run) {
			run++
		}
		text.WriteString(classMember(rest[0]))
		if run < 3 {
			run = 1
		} else {
			text.WriteString("-" + classMember(rest[run-1]))
		}
		rest = rest[run:]
	}
	switch body := text.String(); {
	case body == "0-9":
		return `\d`
	case body == "0-9A-Z_a-z":
		return `\w`
	case len(runes) == 1:
		return body
	default:
		return "[" + body + "]"
	}
}

// isPlain reports whether a reader can see a rune for what it is.
func isPlain(r rune) bool { return unicode.IsPrint(r) && r != unicode.ReplacementChar }

func classMember(r rune) string {
	switch {
	case strings.ContainsRune(`\[]^-`, r):
		return `\` + string(r)
	case isPlain(r):
		return string(r)
	case r < 0x100:
		return fmt.Sprintf(`\x%02x`, r)
	}
	return fmt.Sprintf(`\x{%x}`, r)
}

// Arrows yields the states that follow one, dead ones aside, each with all the symbols
// that lead to it.
func (d *DFA) Arrows(state int) iter.Seq2[int, []rune] {
	return func(yield func(int, []rune) bool) {
		symbols := map[int][]int{}
		for class, members := range d.Classes {
			to := d.Next(state, class)
			symbols[to] = append(symbols[to], members...)
		}
		for _, to := range slices.Sorted(maps.Keys(symbols)) {
			if !d.IsDead(to) && !yield(to, d.Alphabet.Runes(symbols[to])) {
				return
			}
		}
	}
}
