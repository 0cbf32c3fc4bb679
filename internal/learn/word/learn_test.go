package word

import (
	"context"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/querylearn/querylearn/internal/algebra/gf"
	"github.com/querylearn/querylearn/internal/model/wordautomaton"
	"github.com/querylearn/querylearn/internal/session"
)

// learn runs an engine with no teacher.
func learn(t *testing.T, symbols string, f *gf.Field, effort int64, target func(string) int, engine func(*asker)) (Hypothesis, session.Stats) {
	t.Helper()
	alphabet, err := wordautomaton.NewAlphabet(symbols)
	if err != nil {
		t.Fatal(err)
	}
	cfg := session.Config[int]{
		Domain:     session.Domain[int]{Size: math.Inf(1), Sample: alphabet.Sample},
		Query:      func(_ context.Context, word string) (int, error) { return target(word), nil },
		MaxQueries: 1e7, MaxMemory: 1 << 30, MaxRounds: 1e6, MaxWork: 1, Workers: 1, Votes: 1, Effort: effort,
	}
	h, outcome, err := session.Learn(t.Context(), cfg, nil, Fixed(wordautomaton.New(f, alphabet, nil, nil)), func(r *Run) {
		if engine == nil {
			Learn(r, f, alphabet)
		} else {
			engine(&asker{run: r, alphabet: alphabet, symbols: alphabet.Symbols()})
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	return h, outcome.Stats
}

// machine returns a random Moore machine over "abc" as a function.
func machine(states int, rng *rand.Rand) func(string) int {
	next, values := make([]int, 3*states), make([]int, states)
	for i := range next {
		next[i], values[i/3] = rng.IntN(states), rng.IntN(2)
	}
	values[0], values[next[0]] = 0, 1
	return func(word string) int {
		state := 0
		for _, r := range word {
			state = next[3*state+int(r-'a')]
		}
		return values[state]
	}
}

func TestTreeFitsEveryAnswerWithFewStates(t *testing.T) {
	for seed := range uint64(20) {
		rng := rand.New(rand.NewPCG(seed, 1))
		target := machine(30, rng)
		learn(t, "abc", gf.Two, 0, target, func(a *asker) {
			for range 500 {
				a.run.Ask(a.run.Sample())
			}
			tree := newTree(a)
			for pause := 510; !tree.settle(pause); pause += 10 {
			}
			dfa := tree.snapshot()
			if dfa.States() > 30 {
				t.Errorf("seed %d: %d states", seed, dfa.States())
			}
			for i := range 400 {
				if word, value := a.run.Answer(i); dfa.Eval(word) != value {
					t.Fatalf("seed %d: wrong on %q", seed, word)
				}
			}
		})
	}
}

func TestLargeDeterministicTargetCostsLessThanItsTable(t *testing.T) {
	const modulus = 90
	var symbols strings.Builder
	for r := range rune(modulus) {
		symbols.WriteRune(r)
	}
	sum := func(word string) (sum int) {
		for _, r := range word {
			sum = (sum + int(r)) % modulus
		}
		return sum
	}
	h, stats := learn(t, symbols.String(), gf.Prime(97), 0, sum, nil)
	model, rng := h.Model(), rand.New(rand.NewPCG(1, 1))
	if model.States() > modulus || stats.Queries > modulus*modulus*modulus/3 {
		t.Errorf("%d states after %d queries", model.States(), stats.Queries)
	}
	for range 1000 {
		if word := model.Alphabet.Sample(rng); model.Read(model.Start(), word, func() {}).Dot(model.Final) != sum(word) {
			t.Fatalf("wrong on %q", word)
		}
	}
}

// With two states and two symbols, the W-method fits with enough further states for any
// keyword of eight symbols.
func TestSuiteIsCompleteForFurtherStates(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for range 10 {
		keyword := "b"
		for range 7 {
			keyword += string("ab"[rng.IntN(2)])
		}
		target := func(word string) int {
			if strings.HasSuffix(word, "a") != (word == keyword) {
				return 1
			}
			return 0
		}
		if h, _ := learn(t, "ab", gf.Two, 1<<14, target, nil); h.Eval(keyword) != target(keyword) {
			t.Errorf("missed %q", keyword)
		}
	}
}
