package benchmarks

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	ql "github.com/querylearn/querylearn"
	"github.com/querylearn/querylearn/internal/testing/targets/wordtest"
)

func BenchmarkWords(b *testing.B) {
	t := newTable(b, "words", "Target", "Teacher", "States", "Queries", "Floor", "Counterexamples", "Learner time", "Peak memory")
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
			u := measureUsage(b, func() (err error) {
				result, err = ql.NewWordLearner(alphabet, reference.Field()).Learn(b.Context(), oracle)
				return err
			})
			if v, err := ql.Compare(b.Context(), result.Model, reference); !v.Proved {
				b.Fatalf("%+v, %v", v, err)
			}
			// A least automaton has this many weights that a change of basis cannot fix.
			n := len(result.Model.Final())
			floor := (len(alphabet)-1)*n*n + 2*n
			t.row(name, map[bool]string{true: "exact", false: "none"}[taught], n, result.Stats.Queries, floor, result.Stats.Rounds-1, u.time-teacher.spent, u.peak)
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
}
