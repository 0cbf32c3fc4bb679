package querylearn_test

import (
	"errors"
	"fmt"
	"testing"

	ql "github.com/querylearn/querylearn"
	ct "github.com/querylearn/querylearn/internal/testing/targets/charactertest"
	"github.com/querylearn/querylearn/internal/testing/testenv"
)

func TestGroupSmallPrograms(t *testing.T) {
	var groups []ql.Monoid
	for _, name := range []string{"S3", "D4", "Q8", "A4", "D5", "D8", "D9", "Z5⋊Z4", "Z7⋊Z3", "Heisenberg", "D4×Z3", "S3×Z4"} {
		groups = append(groups, ct.Group(name))
	}
	for seed := range testenv.Trials(240, 20_000) {
		rng, g := ct.Rand(seed), groups[seed%len(groups)]
		vars, length := 1+rng.IntN(10), 1+rng.IntN(30)
		target := ct.Program(rng, vars, g, length)
		if seed%5 == 0 {
			var err error
			if target, err = ql.NewProgram(vars, g, target.Instructions(), rng.IntN(g.Order())); err != nil {
				t.Fatal(err)
			}
		}
		l := characterSeeded(ql.NewProgramLearner(vars, g, length), seed)
		characterExact(t, fmt.Sprintf("seed %d, %v", seed, g), l, target.Eval, ql.Promised, 1<<10)
	}
}

func TestGroupProgramsOnManyVariables(t *testing.T) {
	for name, length := range map[string]int{"S3": 16, "D4": 20, "Q8": 20, "A4": 9, "D5": 9, "Z7⋊Z3": 8} {
		for seed := range testenv.Trials(1, 100) {
			g := ct.Group(name)
			target := ct.Program(ct.Rand(seed), 100, g, length)
			l := characterSeeded(ql.NewProgramLearner(100, g, length), seed)
			res := characterExact(t, fmt.Sprint(name, ", seed ", seed), l, target.Eval, ql.Promised, 0)
			if v, err := ql.Compare(t.Context(), res.Model, ql.Function(target)); err != nil || !v.Proved {
				t.Errorf("%s, seed %d: got %+v, %v", name, seed, v, err)
			}
		}
	}
}

// A p-group bounds the degree whatever the length. Other groups need the length.
func TestGroupWithoutLength(t *testing.T) {
	for name, want := range map[string]ql.Guarantee{"D4": ql.Promised, "S3": ql.Unrefuted, "A4": ql.Unrefuted} {
		g := ct.Group(name)
		characterExact(t, name, ql.NewProgramLearner(40, g, 0), ct.Program(ct.Rand(1), 40, g, 10).Eval, want, 2000)
	}
}

func TestGroupBrokenPromise(t *testing.T) {
	for _, name := range []string{"S3", "D4", "A4", "D5"} {
		_, err := ql.NewProgramLearner(40, ct.Group(name), 12).Learn(t.Context(), hashTarget(1).Oracle())
		if !errors.Is(err, ql.ErrPromise) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

// Compare proves these by their canonical forms, and must not be fooled by a
// change that no random input shows.
func TestGroupModelsAreComparedExactly(t *testing.T) {
	for _, name := range []string{"S3", "D4"} {
		g := ct.Group(name)
		target := ct.Program(ct.Rand(1), 40, g, 24)
		res := characterExact(t, name, ql.NewProgramLearner(40, g, 24), target.Eval, ql.Promised, 0)
		if v, err := ql.Compare(t.Context(), res.Model, ql.Function(target)); err != nil || !v.Proved {
			t.Errorf("%s: got %+v, %v", name, v, err)
		}
		if list, ok := res.Model.(ql.DecisionList); ok {
			rule := list.Rules()[0]
			rule.Terms = append(rule.Terms, ct.Terms(ct.Rand(1), 40, 2, 1, 30, 30)...)
			changed, err := ql.NewDecisionList(40, 2, rule)
			if err != nil {
				t.Fatal(err)
			}
			if v, err := ql.Compare(t.Context(), changed, ql.Function(target)); err != nil || !v.Found {
				t.Errorf("%s with another term: got %+v, %v", name, v, err)
			}
		}
	}
}
