package character

import (
	"math/bits"
	"testing"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/session"
	"github.com/querylearn/querylearn/internal/testing/enginetest"
)

// modOfMods is a MODp∘MODm circuit of two gates on the low 14 variables.
func modOfMods(p, m int) func(uint64) bool {
	return func(x uint64) bool {
		sum := 0
		for _, mask := range []uint64{0x1b6d, 0x3f1a} {
			sum += min(bits.OnesCount64(x&mask)%m, 1)
		}
		return sum%p == 1
	}
}

var smallClasses = []Class{
	{Vars: 15, Relevant: 15, Prime: 3, Roots: 2, Terms: 4},
	{Vars: 15, Relevant: 15, Prime: 2, Roots: 3, Terms: 5},
}

// Whatever the budget, interpolation keeps to it and draws no false conclusion, and
// the layers can take over.
func TestInterpolationStopsAtAnyBudget(t *testing.T) {
	for _, class := range smallClasses {
		target, finished := modOfMods(class.Prime, class.Roots), map[bool]int{}
		for budget := 1.0; budget < 6000; budget *= 3 {
			h, _, err := session.Learn(t.Context(), enginetest.Config(class.Vars, 1, target), nil, Zero(class.Prime), func(r *Run) {
				l := newLearner(r, class)
				done, _ := l.within(budget, l.interpolate)
				finished[done]++
				if l.asked > budget {
					t.Errorf("%+v: asked %v queries of %v", class, l.asked, budget)
				}
				if !done {
					l.learnLayers()
				}
			})
			if err != nil {
				t.Fatalf("%+v, budget %v: %v", class, budget, err)
			}
			enginetest.Exact(t, class.Vars, h.Automaton, target)
		}
		if len(finished) < 2 {
			t.Errorf("%+v: every budget ended alike: %v", class, finished)
		}
	}
}

func TestHybridRestoresACycle(t *testing.T) {
	const vars = 150
	s := variableSearch{point: packed.Vector{^uint64(0), ^uint64(0), 1<<(vars-128) - 1}, start: 100}
	relevant := packed.Vector{1 << 7, 0, 0}
	for count := range vars + 1 {
		x := s.hybrid(packed.NewVector(vars), relevant, vars, count)
		for v := range vars {
			if x.At(v) != (v == 7 || (v+vars-s.start)%vars < count) {
				t.Fatalf("after %d steps variable %d is %t", count, v, x.At(v))
			}
		}
	}
}
