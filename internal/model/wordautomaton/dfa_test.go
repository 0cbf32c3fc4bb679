package wordautomaton

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"testing"

	"github.com/querylearn/querylearn/internal/algebra/gf"
	"github.com/querylearn/querylearn/internal/base/fault"
)

// randomDFA has a class for each symbol, and often a dead state and runs of states.
func randomDFA(t *testing.T, symbols string, states, values int, rng *rand.Rand) *DFA {
	alphabet, err := NewAlphabet(symbols)
	if err != nil {
		t.Fatal(err)
	}
	var classes Classes
	for symbol := range alphabet.Symbols() {
		classes = append(classes, []int{symbol})
	}
	outputs, next := make([]int, states), []int32(nil)
	orderly := rng.IntN(2) == 0
	for state := range outputs {
		outputs[state] = rng.IntN(values)
		for range classes {
			to := rng.IntN(states)
			if orderly && (rng.IntN(5) > 0 || state == states-1) {
				to = []int{min(state+1, states-1), states - 1}[rng.IntN(2)]
			}
			next = append(next, int32(to))
		}
	}
	if orderly {
		outputs[states-1] = 0
	}
	return NewDFA(alphabet, classes, outputs, next)
}

func wordsUpTo(symbols string, length int) []string {
	words := []string{""}
	for i := 0; len([]rune(words[i])) < length; i++ {
		for _, r := range symbols {
			words = append(words, words[i]+string(r))
		}
	}
	return words
}

func TestMinimalAndLeastAgreeWithTheHankelMatrix(t *testing.T) {
	words := wordsUpTo("ab", 6)
	for seed := range uint64(150) {
		f := gf.Prime([]int{2, 3}[seed%2])
		d := randomDFA(t, "ab", 1+int(seed%7), f.Order(), rand.New(rand.NewPCG(seed, 1)))
		rows, basis := map[string]bool{}, f.NewBasis()
		for _, prefix := range words {
			row := f.NewVector(len(words))
			for j, suffix := range words {
				row.Set(j, d.Eval(prefix+suffix))
			}
			rows[row.Key()] = true
			basis.Insert(row)
		}
		minimal := d.Minimal()
		least := minimal.Least(f, func() {})
		least.dfa = nil // so that its own weights are read
		back, err := least.Determinize(t.Context(), 100)
		if err != nil || minimal.States() != len(rows) || back.States() != len(rows) || least.States() != basis.Rank() {
			t.Fatalf("seed %d: %d and %d states for %d rows of rank %d, %v", seed, minimal.States(), least.States(), len(rows), basis.Rank(), err)
		}
		for _, word := range wordsUpTo("ab", 8) {
			if want := d.Eval(word); minimal.Eval(word) != want || least.Eval(word) != want || back.Eval(word) != want {
				t.Fatalf("seed %d: wrong on %q", seed, word)
			}
		}
	}
}

func TestRegexpMatchesTheSameWords(t *testing.T) {
	for seed := range uint64(300) {
		rng := rand.New(rand.NewPCG(seed, 2))
		symbols := []string{"ab", "a", `-]\`, "^\n", ".é\x00", "01"}[seed%6]
		d := randomDFA(t, symbols, 1+rng.IntN(9), 2, rng)
		text, err := d.Regexp(t.Context(), MaxRegexpBytes)
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		expression := regexp.MustCompile("^(?:" + text + ")$")
		words := wordsUpTo(symbols+"z", 3)
		for range 200 {
			words = append(words, d.Alphabet.Random(rng.IntN(14), rng))
		}
		for _, word := range words {
			if expression.MatchString(word) != (d.Eval(word) != 0) {
				t.Fatalf("seed %d: %s is wrong on %q", seed, text, word)
			}
		}
	}
}

func TestRegexpCountsLongRuns(t *testing.T) {
	alphabet, _ := NewAlphabet("ab")
	for _, limit := range []int{280, 2500} {
		values, next := make([]int, limit+2), make([]int32, limit+2)
		for state := range values {
			values[state], next[state] = min(state, 1), int32(min(state+1, limit+1))
		}
		values[limit+1] = 0
		text, err := NewDFA(alphabet, Classes{{0, 1}}, values, next).Regexp(t.Context(), MaxRegexpBytes)
		if limit > maxCount && errors.Is(err, fault.ErrLimit) {
			continue
		}
		if want := fmt.Sprintf("[ab]{1,%d}", limit); err != nil || limit <= maxCount && text != want {
			t.Fatalf("got %.80s, %v; want %s", text, err, want)
		}
		expression, rng := regexp.MustCompile("^(?:"+text+")$"), rand.New(rand.NewPCG(1, 1))
		if !expression.MatchString(alphabet.Random(limit, rng)) || expression.MatchString(alphabet.Random(limit+1, rng)) {
			t.Errorf("%.80s does not stop at %d", text, limit)
		}
	}
}

func TestHugeFormsAreRefused(t *testing.T) {
	d := randomDFA(t, "abc", 300, 2, rand.New(rand.NewPCG(3, 3)))
	for seed := uint64(4); d.Minimal().States() < 200; seed++ {
		d = randomDFA(t, "abc", 300, 2, rand.New(rand.NewPCG(seed, 3)))
	}
	if text, err := d.Regexp(t.Context(), MaxRegexpBytes); !errors.Is(err, fault.ErrLimit) {
		t.Errorf("got %.40s, %v", text, err)
	}
	// A hash: 3h+1 modulo a prime.
	hash := New(gf.Prime(65521), d.Alphabet, []int{0, 1}, []Edge{{0, 0, 0, 1}, {0, 0, 1, 1}, {1, 0, 1, 3}})
	if _, err := hash.Determinize(t.Context(), 1000); !errors.Is(err, fault.ErrLimit) {
		t.Errorf("a hash gave %v", err)
	}
}
