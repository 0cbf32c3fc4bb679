package querylearn_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	ql "github.com/querylearn/querylearn"
	ct "github.com/querylearn/querylearn/internal/testing/targets/charactertest"
	"github.com/querylearn/querylearn/internal/testing/testenv"
)

// characterExact learns f without enumeration. It checks the guarantee, and the
// model on every input or else on as many as given.
func characterExact[H ql.Function](t *testing.T, name string, l *ql.Learner[ql.Bits, bool, H], f ct.Target, want ql.Guarantee, inputs int) ql.Result[H] {
	t.Helper()
	res, err := ql.WithoutEnumeration(l).Learn(t.Context(), f.Oracle())
	if errors.Is(err, ql.ErrConstant) && want == ql.Unrefuted {
		err, want = nil, ql.Partial // the comparison shows whether f is constant
	}
	if err != nil || res.Guarantee != want {
		t.Fatalf("%s: got %s, %v; want %s", name, res.Guarantee, err, want)
	}
	if x, found := ct.Disagreement(res.Model, f, inputs); found {
		t.Fatalf("%s: the model is wrong on %v", name, x)
	}
	return res
}

func characterSeeded[H ql.Function](l *ql.Learner[ql.Bits, bool, H], seed int) *ql.Learner[ql.Bits, bool, H] {
	l.Seed = uint64(seed)
	return l
}

// characterAnd returns the AND of some literals of random sign.
func characterAnd(rng *rand.Rand, vars, literals int) ct.Target {
	chosen, signs := rng.Perm(vars)[:literals], rng.Uint64()
	return func(x ql.Bits) bool {
		for i, variable := range chosen {
			if x.At(variable) != (signs>>i&1 == 1) {
				return false
			}
		}
		return true
	}
}

func characterCircuit(rng *rand.Rand, vars int) ct.Circuit {
	moduli := [][2]int{{3, 2}, {3, 2}, {2, 3}, {2, 3}, {5, 2}, {2, 7}, {3, 4}, {2, 5}, {7, 3}}[rng.IntN(9)]
	return ct.Circuit{Vars: vars, P: moduli[0], M: moduli[1], Gates: 1 + rng.IntN(6), FanIn: rng.IntN(2) * (1 + rng.IntN(4))}
}

func TestCharacterSmallTargets(t *testing.T) {
	for seed := range testenv.Trials(300, 20_000) {
		rng := ct.Rand(seed)
		vars := rng.IntN(11)
		c := characterCircuit(rng, vars)
		f, order, terms := c.Random(rng), c.Order(), c.Terms()
		switch literals := rng.IntN(vars + 1); seed % 8 {
		case 0:
			f, terms = characterAnd(rng, vars, literals), 1<<literals
		case 1: // an AND hidden in a circuit
			circuit, and := f, characterAnd(rng, vars, literals)
			f, terms = func(x ql.Bits) bool { return circuit(x) != and(x) }, 1<<vars
		}
		l, want := ql.NewCharacterLearner(vars, order, terms), ql.Promised
		if seed%5 == 0 {
			l = ql.NewCertainCharacterLearner(vars, order, terms)
		} else if seed%5 == 1 && seed%8 > 1 {
			l, want = ql.NewCharacterLearner(vars, order, 0), ql.Unrefuted
		}
		characterExact(t, fmt.Sprintf("seed %d, %+v", seed, c), characterSeeded(l, seed), f, want, 1<<10)
	}
}

// Interpolation needs more variables than the small targets have.
func TestCharacterInterpolates(t *testing.T) {
	for _, c := range []struct {
		ct.Circuit
		budget int64
	}{
		{ct.Circuit{Vars: 128, P: 3, M: 2, Gates: 16}, 16_000},
		{ct.Circuit{Vars: 100, P: 3, M: 2, Gates: 24}, 60_000}, // too many dimensions for a table,
		{ct.Circuit{Vars: 2000, P: 3, M: 2, Gates: 4, FanIn: 3}, 2_000},
		{ct.Circuit{Vars: 64, P: 2, M: 3, Gates: 16}, 14_000},
		{ct.Circuit{Vars: 40, P: 2, M: 7, Gates: 1}, 100_000},
		{ct.Circuit{Vars: 40, P: 5, M: 2, Gates: 3}, 15_000},
	} {
		for seed := range testenv.Trials(1, 50) {
			l := characterSeeded(ql.NewCharacterLearner(c.Vars, c.Order(), c.Terms()), seed)
			l.Checks = -1
			name := fmt.Sprintf("seed %d, %+v", seed, c)
			res := characterExact(t, name, l, c.Random(ct.Rand(seed)), ql.Promised, 200)
			if seed == 0 && res.Stats.Queries > c.budget {
				t.Errorf("%s: took %d queries", name, res.Stats.Queries)
			}
		}
	}
}

func TestCharacterMediumTargets(t *testing.T) {
	for seed := range testenv.Trials(12, 1000) {
		rng := ct.Rand(seed)
		c := characterCircuit(rng, 12+rng.IntN(4))
		c.Gates = min(c.Gates, 3)
		l := characterSeeded(ql.NewCharacterLearner(c.Vars, c.Order(), c.Terms()), seed)
		characterExact(t, fmt.Sprintf("seed %d, %+v", seed, c), l, c.Random(rng), ql.Promised, 1<<c.Vars)
	}
}

// Narrow gates defeat the pencil, so these are learned layer by layer.
func TestCharacterNarrowGates(t *testing.T) {
	c := ct.Circuit{Vars: 48, P: 2, M: 3, Gates: 6, FanIn: 3}
	for seed := range testenv.Trials(2, 100) {
		f := c.Random(ct.Rand(seed))
		characterExact(t, "bounded", characterSeeded(ql.NewCharacterLearner(c.Vars, 4, c.Terms()), seed), f, ql.Promised, 2000)
		characterExact(t, "unbounded", characterSeeded(ql.NewCharacterLearner(c.Vars, 4, 0), seed), f, ql.Unrefuted, 2000)
	}
}

// An AND of k literals has 2^k terms and density 2^-k, the least that a sum can
// have. With a large Delta the misses can be counted.
func TestCharacterDeltaIsEarned(t *testing.T) {
	const vars, literals, delta = 40, 8, 0.1
	trials, wrong := testenv.Trials(100, 2000), 0
	for seed := range trials {
		f := characterAnd(ct.Rand(seed), vars, literals)
		l := characterSeeded(ql.NewCharacterLearner(vars, 3, 1<<literals), seed)
		l.Delta, l.Checks = delta, -1
		res, err := l.Learn(t.Context(), f.Oracle())
		if err != nil || res.Guarantee != ql.Promised || res.Delta != delta {
			t.Fatalf("seed %d: got %s, Delta %v, %v", seed, res.Guarantee, res.Delta, err)
		}
		if _, found := ct.Disagreement(res.Model, f, 2000); found {
			wrong++
		}
	}
	if float64(wrong) > delta*float64(trials) {
		t.Errorf("%d of %d models are wrong", wrong, trials)
	}
}

func TestCharacterCertain(t *testing.T) {
	for _, c := range []ct.Circuit{
		{Vars: 24, P: 3, M: 2, Gates: 3},
		{Vars: 24, P: 2, M: 3, Gates: 2},
		{Vars: 20, P: 2, M: 3, Gates: 2, FanIn: 2},
	} {
		for seed := range testenv.Trials(1, 20) {
			f := c.Random(ct.Rand(seed))
			l := characterSeeded(ql.WithoutEnumeration(ql.NewCertainCharacterLearner(c.Vars, c.Order(), c.Terms())), seed)
			plan, err := l.Plan(t.Context(), f.Oracle())
			if err != nil || plan.Guarantee != ql.Promised || !strings.Contains(plan.Strategy, "weight at most") {
				t.Fatalf("%+v: got %+v, %v", c, plan, err)
			}
			res := characterExact(t, fmt.Sprint(c), l, f, ql.Promised, 1000)
			if res.Delta != 0 || float64(res.Stats.Queries) > plan.Queries || plan.Queries > 1e6 {
				t.Errorf("%+v: Delta %v, %d queries, planned %v", c, res.Delta, res.Stats.Queries, plan.Queries)
			}
		}
	}
}

func TestCharacterUnaffordablePromise(t *testing.T) {
	c := ct.Circuit{Vars: 64, P: 3, M: 2, Gates: 3}
	f, l := c.Random(ct.Rand(1)), ql.NewCharacterLearner(c.Vars, 3, 1<<30)
	if plan, err := l.Plan(t.Context(), f.Oracle()); err != nil || plan.Guarantee != ql.Unrefuted {
		t.Errorf("got %+v, %v", plan, err)
	}
	characterExact(t, "a huge bound", l, f, ql.Unrefuted, 200)
}

func TestCharacterBrokenPromise(t *testing.T) {
	rng := ct.Rand(1)
	for name, c := range map[string]struct {
		order, terms int
		f            ct.Target
	}{
		"hash, order 3":   {3, 100, hashTarget(1)},
		"hash, order 4":   {4, 30, hashTarget(1)},
		"hash, order 5":   {5, 30, hashTarget(1)},
		"one term short":  {3, 7, characterAnd(rng, 40, 3)},
		"too many gates":  {4, 9, ct.Circuit{Vars: 40, P: 2, M: 3, Gates: 9}.Random(rng)},
		"the wrong field": {3, 50, ct.Circuit{Vars: 40, P: 2, M: 3, Gates: 3}.Random(rng)},
		"a wide AND":      {3, 50, ct.Polynomial(2, ct.Terms(rng, 40, 2, 1, 30, 30), 1)},
	} {
		res, err := ql.NewCharacterLearner(40, c.order, c.terms).Learn(t.Context(), c.f.Oracle())
		if !errors.Is(err, ql.ErrPromise) || res.Guarantee != ql.Partial || res.Model == nil {
			t.Errorf("%s: got %s, %v after %d queries", name, res.Guarantee, err, res.Stats.Queries)
		}
	}
}

// characterGivesUp checks that a learner with no bound ends on a target with no
// structure. Unless testing in full, a small budget ends it.
func characterGivesUp[H ql.Function](t *testing.T, l *ql.Learner[ql.Bits, bool, H]) {
	t.Helper()
	l.MaxQueries = int64(testenv.Trials(20_000, 0))
	if res, err := l.Learn(t.Context(), hashTarget(1).Oracle()); !errors.Is(err, ql.ErrLimit) {
		t.Errorf("got %s, %v", res.Guarantee, err)
	}
}

func TestCharacterGivesUp(t *testing.T) {
	for _, order := range []int{3, 4, 5} {
		t.Run(fmt.Sprint(order), func(t *testing.T) { characterGivesUp(t, ql.NewCharacterLearner(48, order, 0)) })
	}
}

func TestCharacterUsesHintsAndTeachers(t *testing.T) {
	const vars = 60
	rare := ql.Term{Coeff: 1, Vars: []int{3, 7, 11, 19, 23, 31, 37, 41, 43, 47, 53, 59}}
	target, err := ql.NewDecisionList(vars, 2, ql.Rule{Terms: []ql.Term{{Coeff: 1, Vars: []int{0}}, rare}, Value: true})
	if err != nil {
		t.Fatal(err)
	}
	for _, order := range []int{3, 4} {
		res, err := ql.NewCharacterLearner(vars, order, 0).Learn(t.Context(), ql.Simulate(ql.Function(target)))
		if err != nil || res.Guarantee != ql.Proved {
			t.Errorf("order %d with a teacher: got %s, %v", order, res.Guarantee, err)
		}
		l := ql.NewCharacterLearner(vars, order, 0)
		l.Hints = []ql.Bits{ql.NewBits(vars, rare.Vars...)}
		res = characterExact(t, "with a hint", l, target.Eval, ql.Unrefuted, 1000)
		if v, err := ql.Compare(t.Context(), res.Model, ql.Function(target)); err != nil || !v.Proved {
			t.Errorf("order %d with a hint: got %+v, %v", order, v, err)
		}
	}
}

// characterBatches counts the turns that sixteen workers would take.
type characterBatches struct {
	f     ct.Target
	turns int64
}

func (o *characterBatches) Query(_ context.Context, x ql.Bits) (bool, error) {
	o.turns++
	return o.f(x), nil
}

func (o *characterBatches) QueryBatch(_ context.Context, xs []ql.Bits, answers []bool) (int, error) {
	o.turns += int64(len(xs)+15) / 16
	for i, x := range xs {
		answers[i] = o.f(x)
	}
	return len(xs), nil
}

func characterSpeedup[H ql.Function](t *testing.T, l *ql.Learner[ql.Bits, bool, H], f ct.Target, want int64) {
	t.Helper()
	o := &characterBatches{f: f}
	res, err := l.Learn(t.Context(), o)
	t.Logf("%d queries in %d turns", res.Stats.Queries, o.turns)
	if err != nil || res.Stats.Queries < want*o.turns {
		t.Errorf("want %d queries a turn; error %v", want, err)
	}
}

func TestCharacterAsksInGroups(t *testing.T) {
	for _, c := range []ct.Circuit{{Vars: 64, P: 3, M: 2, Gates: 12}, {Vars: 64, P: 2, M: 3, Gates: 12}} {
		characterSpeedup(t, ql.NewCharacterLearner(c.Vars, c.Order(), c.Terms()), c.Random(ct.Rand(1)), 12)
	}
}

func TestCharacterRejectsBadArguments(t *testing.T) {
	for name, c := range map[string]struct {
		l    *ql.Learner[ql.Bits, bool, ql.Automaton[ql.Bits, bool]]
		want error
	}{
		"negative vars":      {ql.NewCharacterLearner(-1, 3, 1), ql.ErrInvalid},
		"negative terms":     {ql.NewCharacterLearner(4, 3, -1), ql.ErrInvalid},
		"order 0":            {ql.NewCharacterLearner(4, 0, 1), ql.ErrInvalid},
		"order 2":            {ql.NewCharacterLearner(4, 2, 1), ql.ErrInvalid},
		"order 6":            {ql.NewCharacterLearner(4, 6, 1), ql.ErrInvalid},
		"huge order":         {ql.NewCharacterLearner(4, 65537, 1), ql.ErrLimit},
		"certain of nothing": {ql.NewCertainCharacterLearner(4, 3, 0), ql.ErrInvalid},
	} {
		if res, err := c.l.Learn(t.Context(), hashTarget(1).Oracle()); !errors.Is(err, c.want) || res.Stats.Queries > 0 {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
}

// hashTarget returns a function with no structure.
func hashTarget(seed uint64) ct.Target {
	return func(x ql.Bits) bool {
		h := seed
		for w := range (x.Len() + 63) / 64 {
			h = rand.NewPCG(h, x.Uint64(w)).Uint64()
		}
		return h>>32&1 == 1
	}
}
