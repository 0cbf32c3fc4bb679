package querylearn_test

import (
	"context"
	"errors"
	"iter"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	ql "github.com/querylearn/querylearn"
	"github.com/querylearn/querylearn/internal/testing/testenv"
)

// A narrowingPair is the parity of two conjunctions of at most two variables.
// Such polynomials are 2-narrowing.
type narrowingPair [2]uint64

func (p narrowingPair) Eval(x ql.Bits) bool {
	return (x.Uint64(0)&p[0] == p[0]) != (x.Uint64(0)&p[1] == p[1])
}

func narrowingPairs(vars int) (pairs []narrowingPair) {
	var terms []uint64
	for term := range uint64(1) << vars {
		if bits.OnesCount64(term) <= 2 {
			terms = append(terms, term)
			for _, other := range terms {
				pairs = append(pairs, narrowingPair{term, other})
			}
		}
	}
	return pairs
}

func TestNarrowingIsExact(t *testing.T) {
	for seed := range testenv.Trials(300, 20000) {
		rng := rand.New(rand.NewPCG(uint64(seed), 5))
		vars := rng.IntN(11)
		pairs := narrowingPairs(vars)
		target := pairs[rng.IntN(len(pairs))]
		l := ql.WithoutEnumeration(ql.NewNarrowingLearner(vars, 2, slices.Values(pairs)))
		l.Checks = -1
		res, err := l.Learn(t.Context(), ql.Func(target.Eval))
		if err != nil || res.Guarantee != ql.Promised || res.Delta != 0 {
			t.Fatalf("seed %d: %+v, %v", seed, res, err)
		}
		plan, _ := l.Plan(t.Context(), ql.Func(target.Eval))
		if want := 1 + vars*(vars+1)/2; res.Stats.Queries != int64(want) || plan.Queries != float64(want) {
			t.Fatalf("seed %d: asked %d queries and planned %v, want %d", seed, res.Stats.Queries, plan.Queries, want)
		}
		for i := range uint64(1) << vars {
			if x := ql.BitsFromUint64(vars, i); res.Model.Eval(x) != target.Eval(x) {
				t.Fatalf("seed %d: learned %b for %b", seed, res.Model, target)
			}
		}
	}
}

func TestNarrowingBrokenPromise(t *testing.T) {
	const vars = 12
	for name, test := range map[string]struct {
		target narrowingPair
		weight int
		hints  []ql.Bits
	}{
		"closing checks": {narrowingPair{0b11, 0b1100}, 1, nil},
		"hint":           {narrowingPair{1, 1<<vars - 1}, 2, []ql.Bits{ql.BitsFromUint64(vars, 1<<vars-1)}},
		"no candidate":   {narrowingPair{1, 0b1110}, 3, nil},
	} {
		l := ql.NewNarrowingLearner(vars, test.weight, slices.Values(narrowingPairs(vars)))
		l.Hints = test.hints
		if res, err := l.Learn(t.Context(), ql.Func(test.target.Eval)); !errors.Is(err, ql.ErrPromise) || res.Guarantee != ql.Partial {
			t.Errorf("%s: %v, %v", name, res.Guarantee, err)
		}
	}
}

func TestNarrowingStopsAnEndlessSequence(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	endless := func(yield func(narrowingPair) bool) {
		for i := 0; yield(narrowingPair{}); i++ {
			if i == 1000 {
				cancel()
			}
		}
	}
	_, err := ql.NewNarrowingLearner(20, 1, endless).Learn(ctx, ql.Func(narrowingPair{1, 2}.Eval))
	if !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func TestNarrowingRefusesBadArguments(t *testing.T) {
	rejectAll := func(vars int) ql.Program {
		p, err := ql.NewProgram(vars, ql.Cyclic(2), nil)
		if err != nil {
			t.Fatal(err)
		}
		return p
	}
	list := func(programs ...ql.Program) iter.Seq[ql.Program] { return slices.Values(programs) }
	for name, l := range map[string]*ql.Learner[ql.Bits, bool, ql.Program]{
		"negative variables": ql.NewNarrowingLearner(-1, 1, list(rejectAll(3))),
		"negative weight":    ql.NewNarrowingLearner(3, -1, list(rejectAll(3))),
		"nil sequence":       ql.NewNarrowingLearner[ql.Program](3, 1, nil),
		"empty sequence":     ql.NewNarrowingLearner(3, 1, list()),
		"nil candidate":      ql.NewNarrowingLearner(3, 1, list(nil)),
		"later wrong size":   ql.NewNarrowingLearner(3, 1, list(rejectAll(3), rejectAll(4))),
	} {
		if _, err := l.Learn(t.Context(), ql.Func(func(ql.Bits) bool { return true })); !errors.Is(err, ql.ErrInvalid) {
			t.Errorf("%s: %v", name, err)
		}
	}
}
