package wordautomaton

import (
	"math/rand/v2"
	"slices"
	"unicode/utf8"

	"github.com/querylearn/querylearn/internal/base/fault"
)

// An Alphabet numbers its symbols from zero.
type Alphabet struct {
	symbols []rune
	ascii   [utf8.RuneSelf]int32 // each number plus one
	others  map[rune]int32       // likewise
}

// NewAlphabet returns the alphabet of the runes of a string.
func NewAlphabet(symbols string) (*Alphabet, error) {
	if symbols == "" {
		return nil, fault.Invalid("the alphabet is empty")
	}
	if !utf8.ValidString(symbols) {
		return nil, fault.Invalid("the alphabet %.40q is not valid UTF-8", symbols)
	}
	a := &Alphabet{symbols: []rune(symbols), others: map[rune]int32{}}
	for i, r := range a.symbols {
		switch {
		case a.Index(r) >= 0:
			return nil, fault.Invalid("the alphabet has %q twice", r)
		case r < utf8.RuneSelf:
			a.ascii[r] = int32(i + 1)
		default:
			a.others[r] = int32(i + 1)
		}
	}
	return a, nil
}

// Sorted returns the alphabet of the same symbols in increasing order.
func (a *Alphabet) Sorted() *Alphabet {
	sorted, _ := NewAlphabet(string(slices.Sorted(slices.Values(a.symbols))))
	return sorted
}

// Symbols returns the symbols in order. The caller must not change them.
func (a *Alphabet) Symbols() []rune { return a.symbols }

func (a *Alphabet) String() string { return string(a.symbols) }

// Index returns the number of a symbol, or -1.
func (a *Alphabet) Index(r rune) int {
	if uint32(r) < utf8.RuneSelf {
		return int(a.ascii[r]) - 1
	}
	return int(a.others[r]) - 1
}

// First returns the number of the first symbol of a word, or -1, and the rest.
func (a *Alphabet) First(word string) (symbol int, rest string) {
	r, size := utf8.DecodeRuneInString(word)
	if r == utf8.RuneError && size <= 1 {
		return -1, word[size:]
	}
	return a.Index(r), word[size:]
}

// Check says why a string is not a word of the alphabet.
func (a *Alphabet) Check(word string) error {
	for word != "" {
		symbol, rest := a.First(word)
		if symbol < 0 {
			return fault.Invalid("%q is not in the alphabet", word[:len(word)-len(rest)])
		}
		word = rest
	}
	return nil
}

const meanLength = 16

// Sample returns uniform symbols, a geometric number of them.
func (a *Alphabet) Sample(rng *rand.Rand) string {
	length := 0
	for rng.IntN(meanLength+1) != 0 {
		length++
	}
	return a.Random(length, rng)
}

// Random returns so many uniform symbols.
func (a *Alphabet) Random(length int, rng *rand.Rand) string {
	word := make([]rune, length)
	for i := range word {
		word[i] = a.symbols[rng.IntN(len(a.symbols))]
	}
	return string(word)
}
