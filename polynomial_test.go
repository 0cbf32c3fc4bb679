package querylearn_test

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"testing"

	ql "github.com/querylearn/querylearn"
	ct "github.com/querylearn/querylearn/internal/testing/targets/charactertest"
	"github.com/querylearn/querylearn/internal/testing/testenv"
)

func TestPolynomialSmallTargets(t *testing.T) {
	for seed := range testenv.Trials(400, 20_000) {
		rng := ct.Rand(seed)
		vars, prime, degree := rng.IntN(11), []int{2, 2, 3, 5, 7}[rng.IntN(5)], 1+rng.IntN(4)
		f := ct.Polynomial(prime, ct.Terms(rng, vars, prime, rng.IntN(20), 0, degree), rng.Perm(prime)[:1+rng.IntN(prime-1)]...)
		if seed%7 == 0 && vars > 0 {
			degree = 1 + rng.IntN(vars)
			f = characterAnd(rng, vars, degree)
		}
		// So few variables make dense interpolation the cheaper, unless there is no
		// bound. An AND could escape the tests that are then run.
		l, want := ql.NewPolynomialLearner(vars, prime, degree), ql.Promised
		if seed%2 == 0 && seed%7 != 0 {
			l, want = ql.NewPolynomialLearner(vars, prime, 0), ql.Unrefuted
		}
		characterExact(t, fmt.Sprint("seed ", seed), characterSeeded(l, seed), f, want, 1<<10)
	}
}

// The polynomial is unique, so the model must have the target's own terms.
func TestPolynomialFindsTheTerms(t *testing.T) {
	for seed := range testenv.Trials(60, 5000) {
		rng := ct.Rand(seed)
		vars, degree := 20+rng.IntN(300), 2+rng.IntN(4)
		terms := ct.Terms(rng, 1+rng.IntN(vars), 2, rng.IntN(60), rng.IntN(degree), degree)
		target, err := ql.NewDecisionList(vars, 2, ql.Rule{Terms: terms, Value: true})
		if err != nil {
			t.Fatal(err)
		}
		l := characterSeeded(ql.NewPolynomialLearner(vars, 2, degree), seed)
		res := characterExact(t, fmt.Sprint("seed ", seed), l, ct.Polynomial(2, terms, 1), ql.Promised, 0)
		if got, want := res.Model.String(), target.String(); got != want {
			t.Fatalf("seed %d: got %s, want %s", seed, got, want)
		}
	}
}

func TestPolynomialAcceptingSets(t *testing.T) {
	for seed := range testenv.Trials(12, 500) {
		rng := ct.Rand(seed)
		prime := 3 + 2*(seed%2)
		f := ct.Polynomial(prime, ct.Terms(rng, 200, prime, 6, 1, 2), rng.Perm(prime)[:1+rng.IntN(prime-1)]...)
		characterExact(t, fmt.Sprint("seed ", seed), characterSeeded(ql.NewPolynomialLearner(200, prime, 2), seed), f, ql.Promised, 3000)
	}
}

func TestPolynomialCost(t *testing.T) {
	for _, c := range []struct {
		vars, used, terms int
		budget            int64
	}{
		{1000, 1000, 50, 1_800},
		{1000, 24, 1200, 4_500}, // dense in a few variables: 2,325 coefficients
	} {
		f := ct.Polynomial(2, ct.Terms(ct.Rand(0), c.used, 2, c.terms, 3, 3), 1)
		l := ql.NewPolynomialLearner(c.vars, 2, 3)
		l.Checks = -1
		res := characterExact(t, fmt.Sprint(c), l, f, ql.Promised, 100)
		if res.Stats.Queries > c.budget {
			t.Errorf("%+v: took %d queries", c, res.Stats.Queries)
		}
	}
}

func TestPolynomialWithoutBound(t *testing.T) {
	for _, degree := range []int{3, 12, 40} {
		terms := slices.Concat(ct.Terms(ct.Rand(1), 100, 2, 10, 1, 3), ct.Terms(ct.Rand(2), 100, 2, 1, degree, degree))
		res := characterExact(t, fmt.Sprint(degree), ql.NewPolynomialLearner(100, 2, 0), ct.Polynomial(2, terms, 1), ql.Unrefuted, 1000)
		if got := res.Model.Rules()[0].Terms; len(got[len(got)-1].Vars) != degree {
			t.Errorf("degree %d: got %v", degree, res.Model)
		}
	}
}

func TestPolynomialCertain(t *testing.T) {
	f := ct.Polynomial(3, ct.Terms(ct.Rand(1), 30, 3, 20, 1, 1), 2)
	l := ql.NewCertainPolynomialLearner(30, 3, 1)
	plan, err := l.Plan(t.Context(), f.Oracle())
	res := characterExact(t, "certain", l, f, ql.Promised, 1000)
	const ball = 1 + 30 + 30*29/2
	if err != nil || res.Delta != 0 || res.Stats.Queries < ball || float64(res.Stats.Queries) > plan.Queries || plan.Queries > 2*ball+2000 {
		t.Errorf("Delta %v, %d queries, plan %+v, %v", res.Delta, res.Stats.Queries, plan, err)
	}
}

func TestPolynomialBrokenPromise(t *testing.T) {
	rng := ct.Rand(1)
	for name, f := range map[string]ct.Target{
		"hash":            hashTarget(1),
		"one degree more": ct.Polynomial(2, ct.Terms(rng, 60, 2, 20, 4, 4), 1),
		"a wide AND":      ct.Polynomial(2, ct.Terms(rng, 60, 2, 1, 40, 40), 1),
		"the wrong prime": ct.Polynomial(3, ct.Terms(rng, 60, 3, 30, 1, 1), 0),
	} {
		for _, l := range []*ql.Learner[ql.Bits, bool, ql.DecisionList]{ql.NewPolynomialLearner(60, 2, 3), ql.NewCertainPolynomialLearner(60, 2, 2)} {
			if res, err := l.Learn(t.Context(), f.Oracle()); !errors.Is(err, ql.ErrPromise) || res.Guarantee != ql.Partial {
				t.Errorf("%s: got %s, %v", name, res.Guarantee, err)
			}
		}
	}
}

func TestPolynomialGivesUp(t *testing.T) {
	for _, prime := range []int{2, 3} {
		t.Run(fmt.Sprint(prime), func(t *testing.T) { characterGivesUp(t, ql.NewPolynomialLearner(48, prime, 0)) })
	}
}

func TestPolynomialAsksInGroups(t *testing.T) {
	characterSpeedup(t, ql.NewPolynomialLearner(200, 2, 3), ct.Polynomial(2, ct.Terms(ct.Rand(1), 200, 2, 1000, 3, 3), 1), 8)
}

func TestPolynomialRejectsBadArguments(t *testing.T) {
	for name, l := range map[string]*ql.Learner[ql.Bits, bool, ql.DecisionList]{
		"negative vars":      ql.NewPolynomialLearner(-1, 2, 1),
		"negative degree":    ql.NewPolynomialLearner(4, 2, -1),
		"prime 1":            ql.NewPolynomialLearner(4, 1, 1),
		"prime 6":            ql.NewPolynomialLearner(4, 6, 1),
		"certain of nothing": ql.NewCertainPolynomialLearner(4, 2, 0),
	} {
		if res, err := l.Learn(t.Context(), hashTarget(1).Oracle()); !errors.Is(err, ql.ErrInvalid) || res.Stats.Queries > 0 {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

// A random input of these targets is half a megabyte.
func TestWideTargetsKeepToMaxMemory(t *testing.T) {
	const vars, limit = 1 << 22, 8 << 20
	live := func() int64 {
		var m runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&m)
		return int64(m.HeapAlloc)
	}
	before, peak, calls := live(), int64(0), 0
	oracle := ql.Func(func(x ql.Bits) bool {
		if calls++; calls%4 == 0 {
			peak = max(peak, live())
		}
		return x.At(5) != (x.At(70_000) && x.At(vars-1))
	})
	characters, polynomial := ql.NewCharacterLearner(vars, 3, 8), ql.NewPolynomialLearner(vars, 2, 2)
	characters.MaxMemory, polynomial.MaxMemory = limit, limit
	_, first := characters.Learn(t.Context(), oracle)
	_, second := polynomial.Learn(t.Context(), oracle)
	if !errors.Is(first, ql.ErrLimit) || !errors.Is(second, ql.ErrLimit) || peak-before > limit*3/2 {
		t.Errorf("held %d bytes; the errors are %v and %v", peak-before, first, second)
	}
}
