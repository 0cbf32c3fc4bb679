package querylearn_test

import (
	"errors"
	"hash/fnv"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	ql "github.com/querylearn/querylearn"
	"github.com/querylearn/querylearn/internal/algebra/gf"
	"github.com/querylearn/querylearn/internal/testing/targets/wordtest"
	"github.com/querylearn/querylearn/internal/testing/testenv"
)

var wordOrders = []int{2, 3, 4, 9, 251, 256, 65521, 1<<31 - 1}

// wordPathSum evaluates an automaton from its definition.
func wordPathSum(f ql.Field, final []int, transitions []ql.Transition, word string) (value int) {
	weights := map[int]int{0: 1}
	for _, r := range word {
		next := map[int]int{}
		for _, t := range transitions {
			if t.Symbol == r {
				next[t.To] = f.Add(next[t.To], f.Mul(weights[t.From], t.Weight))
			}
		}
		weights = next
	}
	for state, weight := range final {
		value = f.Add(value, f.Mul(weights[state], weight))
	}
	return value
}

// wordsUpTo lists words by length.
func wordsUpTo(alphabet string, length int) []string {
	words := []string{""}
	for i := 0; utf8.RuneCountInString(words[i]) < length; i++ {
		for _, r := range alphabet {
			words = append(words, words[i]+string(r))
		}
	}
	return words
}

// wordRank returns the rank of the Hankel matrix of an automaton.
func wordRank(t *testing.T, a ql.Automaton[string, int], alphabet string) int {
	f, err := gf.New(a.Field().Order())
	if err != nil {
		t.Fatal(err)
	}
	words, basis := wordsUpTo(alphabet, len(a.Final())-1), f.NewBasis()
	for _, prefix := range words {
		row := f.NewVector(len(words))
		for j, suffix := range words {
			row.Set(j, a.Eval(prefix+suffix))
		}
		basis.Insert(row)
	}
	return basis.Rank()
}

func TestWordLearnerFindsLeastAutomaton(t *testing.T) {
	for seed := range testenv.Trials(96, 4000) {
		rng := rand.New(rand.NewPCG(uint64(seed), 1))
		alphabet, f := []string{"aβ", "0", "\uFFFD\x00"}[seed%3], wordtest.Field(t, wordOrders[seed%len(wordOrders)])
		final, transitions := wordtest.Random(alphabet, f, rng.IntN(6), rng.Float64(), rng)
		target := wordtest.Build(t, alphabet, f, final, transitions)
		oracle := ql.Simulate(target)
		if seed%5 == 0 && seed < 500 {
			oracle = ql.Func(target.Eval)
		}
		l := ql.NewWordLearner(alphabet, f)
		l.Effort = -1
		result, err := l.Learn(t.Context(), oracle)
		if errors.Is(err, ql.ErrConstant) && wordRank(t, target, alphabet) <= 1 {
			continue
		}
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		states := len(result.Model.Final())
		if rank := wordRank(t, target, alphabet); states != rank || result.Stats.Rounds > rank+1 {
			t.Fatalf("seed %d: %d states in %d rounds, for rank %d", seed, states, result.Stats.Rounds, rank)
		}
		learned := slices.Collect(result.Model.Transitions())
		for i, word := range wordsUpTo(alphabet, states+len(final)) {
			got := result.Model.Eval(word)
			if got != target.Eval(word) || i%31 == 0 && (got != wordPathSum(f, final, transitions, word) || got != wordPathSum(f, result.Model.Final(), learned, word)) {
				t.Fatalf("seed %d: wrong on %q", seed, word)
			}
		}
	}
}

func TestWordLearnerOnChecks(t *testing.T) {
	for _, check := range wordtest.Checks {
		for seed := range testenv.Trials(1, 20) {
			l := ql.NewWordLearner(check.Alphabet, wordtest.Field(t, check.Order))
			l.Seed, l.Effort = uint64(seed), -1
			result, err := l.Learn(t.Context(), ql.Func(check.Eval))
			if err != nil || result.Guarantee != ql.Unrefuted {
				t.Fatalf("%s, seed %d: %s, %v", check.Name, seed, result.Guarantee, err)
			}
			if v, err := ql.Compare(t.Context(), result.Model, check.Reference(t)); !v.Proved {
				t.Errorf("%s, seed %d: %+v, %v", check.Name, seed, v, err)
			}
			t.Logf("%s: %v %+v", check.Name, result.Model, result.Stats)
		}
	}
}

func TestWordLearnerTakesLongCounterexamples(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	f := wordtest.Field(t, 7)
	final, transitions := wordtest.Random("ab", f, 12, 1, rng)
	target := wordtest.Build(t, "ab", f, final, transitions)
	data := map[string]int{}
	for range 20 {
		word := make([]byte, 3000)
		for i := range word {
			word[i] = "ab"[rng.IntN(2)]
		}
		data[string(word)] = target.Eval(string(word))
	}
	l := ql.NewWordLearner("ab", f)
	l.Effort = -1
	result, err := l.Learn(t.Context(), ql.WithTeacher(ql.Func(target.Eval), ql.Examples(data)))
	if v, _ := ql.Compare(t.Context(), result.Model, target); err != nil || !v.Proved || result.Stats.Queries > 12*12*(2+12) {
		t.Errorf("%+v after %d queries, %v", v, result.Stats.Queries, err)
	}
}

func TestWordCompareFindsShortest(t *testing.T) {
	for seed := range testenv.Trials(160, 4000) {
		rng := rand.New(rand.NewPCG(uint64(seed), 3))
		f := wordtest.Field(t, wordOrders[seed%len(wordOrders)])
		final, transitions := wordtest.Random("ab", f, 5, 0.25, rng)
		first := wordtest.Build(t, "ab", f, final, transitions)
		extra := ql.Transition{From: rng.IntN(5), To: rng.IntN(5), Symbol: 'b', Weight: 1}
		second := wordtest.Build(t, "ab", f, final, append(transitions, extra))
		want := ql.Verdict[string, int]{Proved: true}
		words := wordsUpTo("ab", 9)
		if i := slices.IndexFunc(words, func(w string) bool { return first.Eval(w) != second.Eval(w) }); i >= 0 {
			want = ql.Verdict[string, int]{Found: true, Query: words[i], Answer: second.Eval(words[i])}
		}
		if got, err := ql.Compare(t.Context(), first, second); got != want || err != nil {
			t.Fatalf("seed %d: %+v, %v; want %+v", seed, got, err, want)
		}
	}
}

func TestWordCompareAcrossFields(t *testing.T) {
	// counter accepts the words whose length is a multiple of the period.
	counter := func(order, period int) ql.Automaton[string, int] {
		final, transitions := make([]int, period), []ql.Transition(nil)
		for state := range final {
			transitions = append(transitions, ql.Transition{From: state, To: (state + 1) % period, Symbol: 'a', Weight: 1})
		}
		final[0] = 1
		return wordtest.Build(t, "a", wordtest.Field(t, order), final, transitions)
	}
	if v, err := ql.Compare(t.Context(), counter(2, 500), counter(9, 500)); !v.Proved {
		t.Errorf("one language over two fields: %+v, %v", v, err)
	}
	if v, err := ql.Compare(t.Context(), counter(2, 500), counter(9, 501)); len(v.Query) != 500 || v.Answer != 0 {
		t.Errorf("two languages: %+v, %v", v, err)
	}

	// Both are zero, but one reaches too many weights to visit.
	rng, large := rand.New(rand.NewPCG(1, 4)), wordtest.Field(t, 1<<31-1)
	_, transitions := wordtest.Random("ab", large, 2, 1, rng)
	zero := wordtest.Build(t, "ab", ql.Field{}, nil, nil)
	if v, err := ql.Compare(t.Context(), wordtest.Build(t, "ab", large, []int{0, 0}, transitions), zero); !errors.Is(err, ql.ErrLimit) || v.Proved {
		t.Errorf("too many weights: %+v, %v", v, err)
	}
}

func TestWordJournalIgnoresTheOrderOfTheAlphabet(t *testing.T) {
	journal := filepath.Join(t.TempDir(), "journal")
	learn := func(alphabet string) (ql.Result[ql.Automaton[string, int]], error) {
		l := ql.NewWordLearner(alphabet, ql.Field{})
		l.Journal, l.Checks, l.Effort = journal, -1, -1
		return l.Learn(t.Context(), ql.Func(func(word string) int { return strings.Count(word, "ab") % 2 }))
	}
	if _, err := learn("abβ"); err != nil {
		t.Fatal(err)
	}
	if result, err := learn("βba"); err != nil || result.Stats.Queries > 0 || result.Model.Eval("βab") != 1 {
		t.Errorf("another order gave %v after %+v", err, result.Stats)
	}
	if _, err := learn("abc"); !errors.Is(err, ql.ErrInvalid) || !strings.Contains(err.Error(), "abβ") {
		t.Errorf("other symbols gave %v", err)
	}
}

func TestWordAutomaton(t *testing.T) {
	f := wordtest.Field(t, 5)
	edge := func(from int, symbol rune, to, weight int) ql.Transition {
		return ql.Transition{From: from, To: to, Symbol: symbol, Weight: weight}
	}
	a := wordtest.Build(t, "\uFFFD\"", f, []int{1, 2}, []ql.Transition{
		edge(1, '\uFFFD', 0, 4), edge(0, '"', 1, 1), edge(0, '"', 1, 2), edge(0, '\uFFFD', 0, 1), edge(1, '"', 1, 2), edge(1, '"', 1, 3),
	})
	want := []ql.Transition{edge(0, '\uFFFD', 0, 1), edge(0, '"', 1, 3), edge(1, '\uFFFD', 0, 4)}
	if diff := cmp.Diff(want, slices.Collect(a.Transitions())); diff != "" {
		t.Error(diff)
	}
	for word, want := range map[string]int{"": 1, "\uFFFD": 1, "\"\uFFFD": 2, "\xff": 0, "z": 0} {
		if got := a.Eval(word); got != want {
			t.Errorf("%q has the value %d, want %d", word, got, want)
		}
	}
	for _, bad := range []ql.Transition{edge(2, 'a', 0, 1), edge(0, 'a', -1, 1), edge(0, 'b', 0, 1), edge(0, -7, 0, 1), edge(0, 'a', 0, 5)} {
		if _, err := ql.NewWordAutomaton("a", f, []int{0, 1}, bad); !errors.Is(err, ql.ErrInvalid) {
			t.Errorf("%+v: %v", bad, err)
		}
	}
}

func TestWordLearnerRefuses(t *testing.T) {
	length := ql.Func(func(word string) int { return len(word) })
	for _, alphabet := range []string{"", "aba", "a\xff", "ab"} { // the last has answers outside the field
		if _, err := ql.NewWordLearner(alphabet, ql.Field{}).Learn(t.Context(), length); !errors.Is(err, ql.ErrInvalid) {
			t.Errorf("alphabet %q: %v", alphabet, err)
		}
	}
	l := ql.NewWordLearner("ab", wordtest.Field(t, 251))
	l.MaxMemory = 1 << 20
	result, err := l.Learn(t.Context(), ql.Func(func(word string) int {
		h := fnv.New64()
		h.Write([]byte(word))
		return int(h.Sum64() % 251)
	}))
	if !errors.Is(err, ql.ErrLimit) || len(result.Model.Final()) == 0 {
		t.Errorf("a hash gives %v, %v", result.Model, err)
	}
}

func TestField(t *testing.T) {
	if nine := wordtest.Field(t, 9); (ql.Field{}) != wordtest.Field(t, 2) || nine != wordtest.Field(t, 9) {
		t.Error("fields with the same arithmetic differ")
	}
	other, err := ql.NewField(9, 2, 1, 1)
	if err != nil || other == wordtest.Field(t, 9) || other.Mul(3, 3) != 7 || wordtest.Field(t, 9).Mul(3, 3) != 2 {
		t.Errorf("%v, %v", other, err)
	}
	if f := wordtest.Field(t, 7); f.Add(-1, 16) != 1 || f.Mul(-1, -1) != 1 {
		t.Error("numbers outside the field are not reduced")
	}
	for _, bad := range [][]int{{0}, {1}, {-4}, {6}, {4, 1, 0, 1}, {4, 1, 1}, {4, 1, 1, 2}, {9, 1, 0, 2}} {
		if _, err := ql.NewField(bad[0], bad[1:]...); !errors.Is(err, ql.ErrInvalid) {
			t.Errorf("order and modulus %v: %v", bad, err)
		}
	}
	if _, err := ql.NewField(1 << 17); !errors.Is(err, ql.ErrLimit) {
		t.Errorf("order 2^17: %v", err)
	}
}

func TestWordLearnerFindsRareParts(t *testing.T) {
	for _, c := range []struct{ pattern, hint string }{{`\d+(h|ns|sec)`, "1h"}, {`[a-z]{1,70}`, "a"}} {
		alphabet := "0123456789abcdefghijklmnopqrstuvwxyz"
		l := ql.NewWordLearner(alphabet, ql.Field{})
		l.Hints = []string{c.hint}
		reference := wordtest.FromRegexp(t, alphabet, c.pattern)
		fast, err := ql.Determinize(t.Context(), reference)
		if err != nil {
			t.Fatal(err)
		}
		result, err := l.Learn(t.Context(), ql.Func(fast.Eval))
		if v, _ := ql.Compare(t.Context(), result.Model, reference); err != nil || !v.Proved || result.ErrorBound > 1e-3 {
			t.Errorf("%s: wrong on %q with the bound %v, %v", c.pattern, v.Query, result.ErrorBound, err)
		}
	}
}

func TestRegexpIsShortAndEquivalent(t *testing.T) {
	for _, pattern := range []string{
		`[A-Za-z_]\w*`, `\d{4}-\d\d-\d\d`, `\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])`, `-?\d+(\.\d+)?`,
		`[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?`, `[ab]*a[ab]{6}`, `"([a-z]|\\["\\n])*"`, `([0-9a-f]{2}:){5}[0-9a-f]{2}`, `()`,
	} {
		source := wordtest.FromRegexp(t, wordtest.ASCII, pattern)
		text, err := ql.Regexp(t.Context(), source)
		if err != nil || len(text) > 2*len(pattern) {
			t.Fatalf("%s came back as %s, %v", pattern, text, err)
		}
		if v, err := ql.Compare(t.Context(), wordtest.FromRegexp(t, wordtest.ASCII, text), source); !v.Proved {
			t.Errorf("%s and %s differ on %q, %v", pattern, text, v.Query, err)
		}
	}
	if _, err := ql.Regexp(t.Context(), nil); !errors.Is(err, ql.ErrInvalid) {
		t.Errorf("nil gave %v", err)
	}
}

func TestWordAutomatonIsShownDeterministicIfThatIsSmall(t *testing.T) {
	drawing := func(a ql.Automaton[string, int]) string {
		var text strings.Builder
		if err := a.WriteDOT(&text); err != nil {
			t.Fatal(err)
		}
		return text.String()
	}
	digits := wordtest.FromRegexp(t, wordtest.ASCII, `[1-9]\d*`)
	if text := drawing(digits); strings.Count(text, "->") != 2 || !strings.Contains(text, `0 -> 2 [label="[1-9]"]`) {
		t.Errorf("drew\n%s", text)
	}
	if text := digits.String(); !strings.HasSuffix(text, `[ -~]: [1-9]\d*`) {
		t.Errorf("printed %s", text)
	}
	if text := drawing(wordtest.Checks[2].Reference(t)); !strings.Contains(text, `1 -> 1 [label="[a-z] / 131"]`) {
		t.Errorf("drew a hash as\n%s", text)
	}
	var sparse []rune
	for r := range rune(300) {
		sparse = append(sparse, 0x4e00+2*r)
	}
	if text := wordtest.Build(t, string(sparse), ql.Field{}, nil, nil).String(); !strings.Contains(text, "cut short; 300 symbols") {
		t.Errorf("printed %s", text)
	}
}
