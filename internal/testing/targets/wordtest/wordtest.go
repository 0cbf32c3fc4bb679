// Package wordtest makes targets for the word learner's tests and benchmarks.
package wordtest

import (
	"math/rand/v2"
	"testing"

	ql "github.com/querylearn/querylearn"
)

// Field returns the field of the given order.
func Field(t testing.TB, order int) ql.Field {
	t.Helper()
	f, err := ql.NewField(order)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

// Build is [ql.NewWordAutomaton] for arguments that are valid.
func Build(t testing.TB, alphabet string, f ql.Field, final []int, transitions []ql.Transition) ql.Automaton[string, int] {
	t.Helper()
	a, err := ql.NewWordAutomaton(alphabet, f, final, transitions...)
	if err != nil {
		t.Fatal(err)
	}
	return a
}

// Random returns the weights of an automaton in which each possible transition
// has a uniform weight with the given probability, and otherwise none.
func Random(alphabet string, f ql.Field, states int, density float64, rng *rand.Rand) (final []int, transitions []ql.Transition) {
	for from := range states {
		final = append(final, rng.IntN(f.Order()))
		for _, symbol := range alphabet {
			for to := range states {
				if rng.Float64() < density {
					transitions = append(transitions, ql.Transition{From: from, To: to, Symbol: symbol, Weight: rng.IntN(f.Order())})
				}
			}
		}
	}
	return final, transitions
}

// A Check is a function that programmers write, with a field that suits it.
type Check struct {
	Name, Alphabet string
	Order          int
	Eval           func(word string) int

	// Reference is an automaton for it, written from its definition.
	Reference func(testing.TB) ql.Automaton[string, int]
}

const (
	digits    = "0123456789"
	letters   = "abcdefghijklmnopqrstuvwxyz"
	hashPrime = 1_000_000_007
	hashBase  = 131
)

// Checks lists them.
var Checks = []Check{
	{"Luhn check", digits, 2, luhn, luhnReference},
	{"ISBN-10 check", digits + "X", 2, isbn, isbnReference},
	{"rolling hash", letters, hashPrime, rollingHash, hashReference},
}

func indicator(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

func doubled(digit int) int { return 2*digit%10 + digit/5 }

func luhn(number string) int {
	sum := 0
	for i := range len(number) {
		digit := int(number[len(number)-1-i] - '0')
		if i%2 == 1 {
			digit = doubled(digit)
		}
		sum += digit
	}
	return indicator(sum%10 == 0)
}

func isbn(number string) int {
	sum := 0
	for i, r := range number {
		digit := int(r - '0')
		if r == 'X' {
			digit = 10
			if i != 9 {
				return 0
			}
		}
		sum += (10 - i) * digit
	}
	return indicator(len(number) == 10 && sum%11 == 0)
}

func rollingHash(word string) int {
	var hash int64
	for _, r := range word {
		hash = (hash*hashBase + int64(r)) % hashPrime
	}
	return int(hash)
}

// deterministic builds an automaton over F2. A negative next state rejects.
func deterministic(t testing.TB, alphabet string, states int, next func(state, symbol int) int, accepts func(state int) bool) ql.Automaton[string, int] {
	var final []int
	var transitions []ql.Transition
	for from := range states {
		final = append(final, indicator(accepts(from)))
		for symbol, r := range alphabet {
			if to := next(from, symbol); to >= 0 {
				transitions = append(transitions, ql.Transition{From: from, To: to, Symbol: r, Weight: 1})
			}
		}
	}
	return Build(t, alphabet, ql.Field{}, final, transitions)
}

// A state holds the sum if the number ends here, and if one more digit follows.
func luhnReference(t testing.TB) ql.Automaton[string, int] {
	return deterministic(t, digits, 100,
		func(state, digit int) int { return (state/10+digit)%10 + (state+doubled(digit))%10*10 },
		func(state int) bool { return state%10 == 0 })
}

// A state holds the length and the sum so far.
func isbnReference(t testing.TB) ql.Automaton[string, int] {
	return deterministic(t, digits+"X", 11*11,
		func(state, digit int) int {
			length := state / 11
			if length == 10 || digit == 10 && length != 9 {
				return -1
			}
			return 11*(length+1) + (state+(10-length)*digit)%11
		},
		func(state int) bool { return state == 110 })
}

func hashReference(t testing.TB) ql.Automaton[string, int] {
	var transitions []ql.Transition
	for _, r := range letters {
		transitions = append(transitions,
			ql.Transition{From: 0, To: 0, Symbol: r, Weight: 1},
			ql.Transition{From: 0, To: 1, Symbol: r, Weight: int(r)},
			ql.Transition{From: 1, To: 1, Symbol: r, Weight: hashBase})
	}
	return Build(t, letters, Field(t, hashPrime), []int{0, 1}, transitions)
}
