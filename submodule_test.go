package querylearn_test

import (
	"context"
	"errors"
	"math/bits"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	ql "github.com/querylearn/querylearn"
	"github.com/querylearn/querylearn/internal/testing/targets/listtest"
	"github.com/querylearn/querylearn/internal/testing/testenv"
)

// listTeacher is a teacher made from a function.
type listTeacher func(ql.Model[ql.Bits, bool]) (ql.Verdict[ql.Bits, bool], error)

func (f listTeacher) Counterexample(_ context.Context, h ql.Model[ql.Bits, bool]) (ql.Verdict[ql.Bits, bool], error) {
	return f(h)
}

func listOf(t *testing.T, vars, modulus int, rules ...ql.Rule) ql.DecisionList {
	t.Helper()
	list, err := ql.NewDecisionList(vars, modulus, rules...)
	if err != nil {
		t.Fatal(err)
	}
	return list
}

// listLearn checks a run against the bound, and its model on every input.
func listLearn(t *testing.T, target listtest.Target, teacher *listtest.Teacher) ql.DecisionList {
	t.Helper()
	oracle := ql.Func(func(ql.Bits) bool {
		t.Error("the learner asked a query")
		return false
	})
	l := ql.WithoutEnumeration(ql.NewSubmoduleLearner(target.Vars, target.Modulus, target.Degree))
	result, err := l.Learn(t.Context(), ql.WithTeacher(oracle, teacher))
	if err != nil || result.Guarantee != ql.Proved {
		t.Fatalf("%+v: %s, %v", target, result.Guarantee, err)
	}
	if teacher.Given > target.Bound() || result.Stats.Rounds != teacher.Given+1 {
		t.Fatalf("%+v: %d counterexamples in %d rounds, against a bound of %d", target, teacher.Given, result.Stats.Rounds, target.Bound())
	}
	rules := listtest.List(target.Vars, target.Modulus, 0, result.Model.Rules())
	for i, x := range teacher.Inputs {
		if result.Model.Eval(x) != teacher.Values[i] || rules.Eval(x.Uint64(0)) != teacher.Values[i] {
			t.Fatalf("%+v: wrong on %v:\n%v", target, x, result.Model)
		}
	}
	return result.Model
}

func TestSubmoduleSubsumedClasses(t *testing.T) {
	for _, class := range listtest.Classes {
		t.Run(class.Name, func(t *testing.T) {
			for seed := range testenv.Trials(2, 30) {
				rng := rand.New(rand.NewPCG(uint64(seed), 1))
				target := class.Draw(9, rng)
				listLearn(t, target, listtest.NewTeacher(target.Vars, target.Eval, rng))
			}
		})
	}
}

func TestSubmoduleLearnsPrograms(t *testing.T) {
	for _, class := range listtest.ProgramClasses {
		for seed := range testenv.Trials(2, 30) {
			rng := rand.New(rand.NewPCG(uint64(seed), 1))
			target := class.Draw(9, rng)
			teacher := listtest.NewTeacher(target.Vars, target.Eval, rng)
			result, err := target.Learn(t.Context(), ql.WithTeacher(nil, teacher))
			if err != nil || countErrors(teacher, result.Model) > 0 || teacher.Given == 0 || teacher.Given > target.Bound() {
				t.Errorf("%s, seed %d: %v after %d counterexamples", class.Name, seed, err, teacher.Given)
			}
		}
	}
}

var listModuli = []int{2, 2, 3, 4, 5, 6, 8, 9, 12, 30, 257, 1 << 17, 1<<31 - 1}

func listRandomRules(vars, modulus, degree int, rng *rand.Rand) []ql.Rule {
	rules := listtest.Planted(vars, modulus, degree, rng.IntN(7), rng.IntN(5), rng)
	for i := range rules {
		rules[i].Value = rules[i].Value != (rng.IntN(4) == 0)
	}
	return rules
}

func TestSubmoduleRandomTargets(t *testing.T) {
	for seed := range testenv.Trials(200, 10_000) {
		rng := rand.New(rand.NewPCG(uint64(seed), 2))
		vars, modulus, degree := rng.IntN(9), listModuli[seed%len(listModuli)], 1+rng.IntN(3)
		if modulus > 6 {
			vars = min(vars, 6)
		}
		target := listtest.List(vars, modulus, degree, listRandomRules(vars, modulus, degree, rng))
		teacher := listtest.NewTeacher(vars, target.Eval, rng)
		if sign := seed%3 - 1; sign != 0 { // the lightest or the heaviest
			weight := func(i int) int { return sign * bits.OnesCount64(teacher.Inputs[i].Uint64(0)) }
			teacher.Pick = func(wrong []int) int {
				return slices.MinFunc(wrong, func(i, j int) int { return weight(i) - weight(j) })
			}
		}
		listLearn(t, target, teacher)
	}
}

// The least helpful teacher is found by playing every sequence of choices.
func TestSubmoduleAgainstEveryTeacher(t *testing.T) {
	for seed := range testenv.Trials(4, 200) {
		rng := rand.New(rand.NewPCG(uint64(seed), 3))
		modulus := []int{2, 3, 4, 6}[seed%4]
		target := listtest.List(3, modulus, 1, listtest.Planted(3, modulus, 1, 1+rng.IntN(4), 1+rng.IntN(2), rng))
		table := listtest.NewTeacher(3, target.Eval, rng)
		for scripts := [][]int{nil}; len(scripts) > 0; {
			script, teacher := scripts[len(scripts)-1], *table
			scripts = scripts[:len(scripts)-1]
			teacher.Pick = func(wrong []int) int {
				if teacher.Given == len(script) {
					for _, other := range wrong[1:] {
						scripts = append(scripts, append(slices.Clone(script), other))
					}
					script = append(script, wrong[0])
				}
				return script[teacher.Given]
			}
			listLearn(t, target, &teacher)
		}
	}
}

// The paper's bound of n log m counterexamples is for one level only.
func TestSubmoduleLongListNeedsQuadraticallyMany(t *testing.T) {
	const vars = 9
	target := listtest.Target{Vars: vars, Modulus: 2, Degree: 1, Rules: vars, Eval: func(x uint64) bool {
		return x != 0 && bits.TrailingZeros64(x)%2 == 0
	}}
	teacher := listtest.NewTeacher(vars, target.Eval, rand.New(rand.NewPCG(1, 4)))
	teacher.Pick = func(wrong []int) int {
		depth := func(i int) int { return bits.TrailingZeros64(teacher.Inputs[i].Uint64(0)) }
		return slices.MinFunc(wrong, func(i, j int) int { return depth(i) - depth(j) })
	}
	if listLearn(t, target, teacher); teacher.Given < vars*vars/2 {
		t.Errorf("only %d counterexamples", teacher.Given)
	}
}

func TestSubmoduleReadsBackShort(t *testing.T) {
	for _, modulus := range []int{2, 3, 4, 6} {
		counts := map[int]int{}
		for seed := range testenv.Trials(8, 200) {
			rng := rand.New(rand.NewPCG(uint64(seed), 5))
			target := listtest.List(11, modulus, 2, listtest.Planted(11, modulus, 2, 4, 2+seed%3, rng))
			model := listLearn(t, target, listtest.NewTeacher(11, target.Eval, rng))
			if counts[len(model.Rules())]++; len(model.Rules()) > 8 {
				t.Errorf("modulo %d, seed %d reads back as\n%v", modulus, seed, model)
			}
		}
		t.Logf("modulo %d, lists by number of rules: %v", modulus, counts)
	}
}

func TestSubmoduleDegree(t *testing.T) {
	for _, modulus := range []int{2, 3, 6} {
		rng := rand.New(rand.NewPCG(uint64(modulus), 6))
		target := listtest.List(10, modulus, 3, listtest.Planted(10, modulus, 3, 2, 0, rng))
		teacher := listtest.NewTeacher(10, target.Eval, rng)
		result, err := ql.NewSubmoduleLearner(10, modulus, 1).Learn(t.Context(), ql.WithTeacher(nil, teacher))
		if !errors.Is(err, ql.ErrPromise) || result.Guarantee != ql.Partial || result.Model == nil {
			t.Errorf("modulo %d, degree 1 gives %s, %v", modulus, result.Guarantee, err)
		}
		result, err = ql.NewSubmoduleLearner(10, modulus, 0).Learn(t.Context(), ql.WithTeacher(nil, teacher))
		if err != nil || countErrors(teacher, result.Model) > 0 {
			t.Fatalf("modulo %d, degree 0 gives %v\n%v", modulus, err, result.Model)
		}
		for _, rule := range result.Model.Rules() {
			if last := rule.Terms[len(rule.Terms)-1]; len(last.Vars) > 3 {
				t.Errorf("modulo %d, a rule has the term %v", modulus, last)
			}
		}
	}
}

// A teacher may keep hypotheses and use them later, from any goroutine.
func TestSubmoduleHypothesesNeverChange(t *testing.T) {
	for _, modulus := range []int{2, 12} {
		rng := rand.New(rand.NewPCG(uint64(modulus), 7))
		target := listtest.List(5, modulus, 2, listtest.Planted(5, modulus, 2, 3, 3, rng))
		table := listtest.NewTeacher(5, target.Eval, rng)
		var wg sync.WaitGroup
		var checks []func()
		keeper := listTeacher(func(h ql.Model[ql.Bits, bool]) (ql.Verdict[ql.Bits, bool], error) {
			then := listtest.NewTeacher(5, func(x uint64) bool { return h.Eval(ql.BitsFromUint64(5, x)) }, rng)
			check := func() {
				rules, err := ql.NewDecisionList(5, modulus, h.(ql.DecisionList).Rules()...)
				if err != nil || countErrors(then, h)+countErrors(then, rules) > 0 {
					t.Errorf("a hypothesis changed, or its rules are another function (%v)", err)
				}
			}
			checks = append(checks, check)
			wg.Go(check)
			return table.Counterexample(t.Context(), h)
		})
		if _, err := ql.NewSubmoduleLearner(5, modulus, 2).Learn(t.Context(), ql.WithTeacher(nil, keeper)); err != nil {
			t.Error(err)
		}
		wg.Wait()
		for _, check := range checks {
			check()
		}
	}
}

func TestSubmoduleSimulatedAndWithoutTeacher(t *testing.T) {
	for seed := range testenv.Trials(6, 90) {
		rng := rand.New(rand.NewPCG(uint64(seed), 8))
		modulus, degree, terms := []int{2, 3, 4}[seed%3], 1+seed/6%2, seed/3%2*3
		vars := 90 / (degree * degree)
		target := listOf(t, vars, modulus, listtest.Planted(vars, modulus, degree, 4, terms, rng)...)
		for _, oracle := range []ql.Oracle[ql.Bits, bool]{ql.Simulate(target), ql.Func(target.Eval)} {
			result, err := ql.NewSubmoduleLearner(vars, modulus, degree).Learn(t.Context(), oracle)
			if err != nil && !errors.Is(err, ql.ErrConstant) {
				t.Fatalf("seed %d: %v", seed, err)
			}
			if v, err := ql.Compare(t.Context(), result.Model, target); err != nil || !v.Proved {
				t.Errorf("seed %d, %s: %v, %v", seed, result.Guarantee, v, err)
			}
		}
	}
}

func TestSubmoduleFitsLabeledData(t *testing.T) {
	const vars = 20
	for _, size := range []int{30, 700, 6000} {
		rng := rand.New(rand.NewPCG(uint64(size), 9))
		target := listOf(t, vars, 2, listtest.Planted(vars, 2, 2, 4, 4, rng)...)
		data := map[ql.Bits]bool{}
		for len(data) < size {
			x := ql.BitsFromUint64(vars, rng.Uint64())
			data[x] = target.Eval(x)
		}
		result, err := ql.NewSubmoduleLearner(vars, 2, 2).Learn(t.Context(), ql.WithTeacher(nil, ql.Examples(data)))
		if err != nil || result.Guarantee != ql.Unrefuted {
			t.Fatalf("%d examples: %s, %v", size, result.Guarantee, err)
		}
		for x, value := range data {
			if result.Model.Eval(x) != value {
				t.Fatalf("%d examples: wrong on %v", size, x)
			}
		}
		t.Logf("%d examples: %d rounds, %d rules", size, result.Stats.Rounds, len(result.Model.Rules()))
		if v, err := ql.Compare(t.Context(), result.Model, target); size == 6000 && !v.Proved {
			t.Errorf("%d examples do not pin the list down: %v\n%v", size, err, result.Model)
		}
	}
}

func TestSubmodulePAC(t *testing.T) {
	const vars, epsilon = 14, 0.02
	for seed := range testenv.Trials(2, 40) {
		rng := rand.New(rand.NewPCG(uint64(seed), 10))
		target := listOf(t, vars, 2, listtest.Planted(vars, 2, 2, 9, seed%2*5, rng)...)
		drawn := map[ql.Bits]bool{}
		l := ql.WithoutEnumeration(ql.NewSubmoduleLearner(vars, 2, 2))
		l.Epsilon, l.Delta, l.Seed = epsilon, 1e-4, uint64(seed)
		l.Sample = func(rng *rand.Rand) ql.Bits {
			x := ql.BitsFromUint64(vars, rng.Uint64())
			drawn[x] = true
			return x
		}
		result, err := l.Learn(t.Context(), ql.Func(func(x ql.Bits) bool {
			if !drawn[x] {
				t.Fatalf("%v is not a random example", x)
			}
			return target.Eval(x)
		}))
		if err != nil || result.Guarantee != ql.Probable || result.Epsilon != epsilon {
			t.Fatalf("seed %d: %s, %v", seed, result.Guarantee, err)
		}
		table := listtest.NewTeacher(vars, func(x uint64) bool { return target.Eval(ql.BitsFromUint64(vars, x)) }, rng)
		rate, rules := float64(countErrors(table, result.Model))/(1<<vars), len(result.Model.Rules())
		if t.Logf("seed %d: error rate %.4f with %d rules", seed, rate, rules); rate > epsilon || rules > 32 {
			t.Fail()
		}
	}
}

func TestSubmoduleRefuses(t *testing.T) {
	hash := ql.Func(func(x ql.Bits) bool { return rand.NewPCG(x.Uint64(0), 1).Uint64()%2 == 0 })
	for _, c := range []struct {
		vars, modulus, degree int
		memory                int64
		want                  error
	}{
		{-1, 2, 1, 0, ql.ErrInvalid},
		{4, 1, 1, 0, ql.ErrInvalid},
		{4, 2, -1, 0, ql.ErrInvalid},
		{1 << 20, 2, 1 << 20, 0, ql.ErrLimit},
		{1000, 2, 2, 0, ql.ErrLimit},
		{30, 6, 2, 0, ql.ErrPromise},
		{300, 2, 0, 0, ql.ErrLimit},
		{64, 2, 3, 1 << 20, ql.ErrLimit},
	} {
		l := ql.NewSubmoduleLearner(c.vars, c.modulus, c.degree)
		l.MaxMemory = c.memory
		if _, err := l.Learn(t.Context(), hash); !errors.Is(err, c.want) {
			t.Errorf("%+v: %v", c, err)
		}
	}
}

// countErrors counts the teacher's inputs on which h is wrong.
func countErrors(t *listtest.Teacher, h ql.Model[ql.Bits, bool]) (count int) {
	for i, x := range t.Inputs {
		if h.Eval(x) != t.Values[i] {
			count++
		}
	}
	return count
}
