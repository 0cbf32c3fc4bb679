package search

import (
	"slices"
	"testing"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/session"
	"github.com/querylearn/querylearn/internal/testing/enginetest"
)

type numberModel func(uint64) bool

func (f numberModel) Eval(x packed.Bits) bool { return f(x.Word(0)) }

// judged runs some tests on 40 variables, and returns how many queries had each answer.
func judged(t *testing.T, checks int, target numberModel, tests func(j *Judge[numberModel])) (asked map[bool]int) {
	asked = map[bool]int{}
	counted := false
	cfg := enginetest.Config(40, 1, func(x uint64) bool {
		if counted {
			asked[target(x)]++
		}
		return target(x)
	})
	cfg.Checks = checks
	_, _, err := session.Learn(t.Context(), cfg, nil, target, func(r *session.Run[packed.Bits, bool, numberModel]) {
		r.AskAll(nil, []packed.Bits{"", packed.PackWord(1<<40 - 1)})
		counted = true
		tests(&Judge[numberModel]{Run: r, Vars: 40})
		counted = false
	})
	if err != nil {
		t.Fatal(err)
	}
	return asked
}

func wideAnd(x uint64) bool { return x&0xffff == 0xffff }

func TestBothAnswersAsksOnlyWhatIsMissing(t *testing.T) {
	for _, c := range []struct {
		checks             int
		passed             Passed
		rejected, accepted int
	}{{64, Passed{}, 900, 900}, {64, Passed{Rejected: 5000, Accepted: 100}, 0, 800}, {0, Passed{}, 0, 0}} {
		asked := judged(t, c.checks, wideAnd, func(j *Judge[numberModel]) {
			if x, found := j.BothAnswers(wideAnd, c.passed, j.Walk(wideAnd)); found {
				t.Errorf("a right model failed on %q", x)
			}
		})
		if asked[false] != c.rejected || asked[true] != c.accepted {
			t.Errorf("%+v: asked %v", c, asked)
		}
	}
}

func TestWalkSpreadsOverANarrowSubcube(t *testing.T) {
	var fields [16]int
	judged(t, 0, wideAnd, func(j *Judge[numberModel]) {
		for x := range j.Walk(wideAnd).Tests(0, 1600) {
			if !wideAnd(x.Word(0)) {
				t.Fatalf("drew %#x", x.Word(0))
			}
			fields[x.Word(0)>>30&15]++
		}
		if _, ok := j.Walk(func(uint64) bool { return false })(true); ok {
			t.Error("drew an input that a constant never accepts")
		}
	})
	if slices.Min(fields[:]) < 60 || slices.Max(fields[:]) > 140 {
		t.Errorf("a free field took its values %v times", fields)
	}
}
