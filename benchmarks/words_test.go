package benchmarks

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"
	"unicode/utf8"

	ql "github.com/querylearn/querylearn"
	"github.com/querylearn/querylearn/internal/testing/targets/wordtest"
)

func BenchmarkWords(b *testing.B) {
	t := newTable(b, "words", "Target", "Teacher", "States", "Queries", "Floor", "Counterexamples", "Learner time", "Peak memory", "Queries, default `Effort`")
	run := func(name, alphabet string, eval func(string) int, reference ql.Automaton[string, int], taught bool) {
		b.Run(fmt.Sprint(name, " ", taught), func(b *testing.B) {
			teacher := &timedTeacher[string, int]{teacher: ql.Simulate(reference).(ql.Teacher[string, int])}
			oracle := ql.Func(func(word string) int {
				defer func(start time.Time) { teacher.spent += time.Since(start) }(time.Now())
				return eval(word)
			})
			if taught {
				oracle = ql.WithTeacher(oracle, teacher)
			}
			var result ql.Result[ql.Automaton[string, int]]
			l := ql.NewWordLearner(alphabet, reference.Field())
			l.Effort = -1
			u := measureUsage(b, func() (err error) {
				result, err = l.Learn(b.Context(), oracle)
				return err
			})
			learnerTime, usual := u.time-teacher.spent, result
			if !taught {
				usual, _ = ql.NewWordLearner(alphabet, reference.Field()).Learn(b.Context(), oracle)
			}
			if v, err := ql.Compare(b.Context(), result.Model, reference); !v.Proved {
				b.Fatalf("%+v, %v", v, err)
			}
			// A least automaton has this many weights that a change of basis cannot fix.
			n := len(result.Model.Final())
			floor := (utf8.RuneCountInString(alphabet)-1)*n*n + 2*n
			t.row(name, map[bool]string{true: "exact", false: "none"}[taught], n, result.Stats.Queries, floor, result.Stats.Rounds-1, learnerTime, u.peak, usual.Stats.Queries)
		})
	}
	for _, c := range []struct {
		order, states int
		taught        bool
	}{{2, 200, true}, {2, 200, false}, {65521, 100, true}, {65521, 100, false}, {256, 60, true}, {2, 640, true}} {
		const alphabet = "acgt"
		f := wordtest.Field(b, c.order)
		final, transitions := wordtest.Random(alphabet, f, c.states, 1, rand.New(rand.NewPCG(1, 103)))
		target := wordtest.Build(b, alphabet, f, final, transitions)
		run(fmt.Sprintf("random, %d states, F%d", c.states, c.order), alphabet, target.Eval, target, c.taught)
	}
	for _, check := range wordtest.Checks {
		run(check.Name, check.Alphabet, check.Eval, check.Reference(b), false)
	}
	// deterministic runs a machine whose symbols are the first runes.
	deterministic := func(name string, order, symbols int, values []int, next func(state, symbol int) int) {
		var alphabet []rune
		var transitions []ql.Transition
		for symbol := range symbols {
			alphabet = append(alphabet, rune(symbol))
			for state := range values {
				transitions = append(transitions, ql.Transition{From: state, To: next(state, symbol), Symbol: rune(symbol), Weight: 1})
			}
		}
		reference := wordtest.Build(b, string(alphabet), wordtest.Field(b, order), values, transitions)
		fast, err := ql.Determinize(b.Context(), reference)
		if err != nil {
			b.Fatal(err)
		}
		run(name, string(alphabet), fast.Eval, reference, false)
	}
	rng, bytes, bits := rand.New(rand.NewPCG(2, 103)), make([]int, 256), make([]int, 2000)
	for i := range bits {
		bytes[i%256], bits[i] = i%256, rng.IntN(2)
	}
	deterministic("sum of bytes modulo 256, F257", 257, 256, bytes, func(state, symbol int) int { return (state + symbol) % 256 })
	deterministic("random deterministic, 2,000 states", 2, 4, bits, func(int, int) int { return rng.IntN(len(bits)) })
}

const octet = `(25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)`

// The suite and the printer were tuned on the first seven.
var formats = []struct {
	name, alphabet, pattern string
	hints                   []string
}{
	{"identifier", wordtest.ASCII, `[A-Za-z_]\w*`, nil},
	{"decimal number", wordtest.ASCII, `-?\d+(\.\d+)?`, nil},
	{"with an exponent", wordtest.ASCII, `-?\d+(\.\d+)?(e[+-]\d+)?`, nil},
	{"duration", wordtest.ASCII, `\d+(s|ms|min)`, []string{"1s"}},
	{"IPv4 address", "0123456789.", `(` + octet + `\.){3}` + octet, []string{"192.168.1.1"}},
	{"date", "0123456789-", `\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])`, []string{"2024-05-17"}},
	{"280 symbols at most", "ab", `[ab]{1,280}`, nil},
	{"time of day", wordtest.ASCII, `([01]\d|2[0-3]):[0-5]\d(:[0-5]\d)?`, []string{"12:30"}},
	{"integer literal", wordtest.ASCII, `0|[1-9]\d*|0x[0-9a-f]+|0b[01]+`, nil},
	{"size", wordtest.ASCII, `\d+([KMG]i?B|B)`, []string{"1B"}},
	{"version", wordtest.ASCII, `v?\d+\.\d+\.\d+(-rc\d+)?`, []string{"1.2.3"}},
	{"JSON number", wordtest.ASCII, `-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?`, nil},
	{"port", "0123456789", `[1-9]\d{0,3}|[1-5]\d{4}|6[0-4]\d{3}|65[0-4]\d\d|655[0-2]\d|6553[0-5]`, nil},
	{"user name", wordtest.ASCII, `[a-z][a-z0-9_-]{2,31}`, nil},
	{"e-mail address", wordtest.ASCII, `[a-z0-9.]+@[a-z]+(\.[a-z]{2,})+`, []string{"a@b.cd"}},
}

func BenchmarkFormats(b *testing.B) {
	const seeds = 3
	t := newTable(b, "formats", "Format", "Exact", "Calls", "Time", "Exact, negative `Effort`", "Calls", "Source bytes", "`Regexp` bytes")
	for _, format := range formats {
		b.Run(format.name, func(b *testing.B) {
			reference := wordtest.FromRegexp(b, format.alphabet, format.pattern)
			run := func(effort int64) (exact string, calls int64, elapsed time.Duration) {
				right, costs, times := 0, []int64(nil), []time.Duration(nil)
				for seed := range uint64(seeds) {
					l := ql.NewWordLearner(format.alphabet, ql.Field{})
					l.Seed, l.Effort, l.Hints = seed, effort, format.hints
					result, err := l.Learn(b.Context(), ql.Func(wordtest.Matcher(format.pattern)))
					if v, _ := ql.Compare(b.Context(), result.Model, reference); err == nil && v.Proved {
						right++
					} else if effort == 0 {
						b.Logf("seed %d: wrong on %q, %v", seed, v.Query, err)
					}
					costs, times = append(costs, result.Stats.Queries), append(times, result.Stats.Elapsed)
				}
				return fmt.Sprintf("%d of %d", right, seeds), median(costs), median(times)
			}
			exact, calls, elapsed := run(0)
			shortExact, shortCalls, _ := run(-1)
			text, err := ql.Regexp(b.Context(), reference)
			if err != nil {
				b.Fatal(err)
			}
			if v, err := ql.Compare(b.Context(), wordtest.FromRegexp(b, format.alphabet, text), reference); !v.Proved {
				b.Fatalf("%s: %+v, %v", text, v, err)
			}
			b.Log(text)
			t.row(format.name, exact, calls, elapsed, shortExact, shortCalls, len(format.pattern), len(text))
		})
	}
}
