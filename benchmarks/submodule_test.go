package benchmarks

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	ql "github.com/querylearn/querylearn"
	"github.com/querylearn/querylearn/internal/algebra/gf"
	"github.com/querylearn/querylearn/internal/model/list"
	"github.com/querylearn/querylearn/internal/testing/targets/listtest"
)

// A timedTeacher keeps count of the time that is not the learner's.
type timedTeacher[Q, A comparable] struct {
	teacher ql.Teacher[Q, A]
	spent   time.Duration
	given   int
}

func (t *timedTeacher[Q, A]) Counterexample(ctx context.Context, h ql.Model[Q, A]) (ql.Verdict[Q, A], error) {
	start := time.Now()
	v, err := t.teacher.Counterexample(ctx, h)
	if t.spent += time.Since(start); v.Found {
		t.given++
	}
	return v, err
}

func BenchmarkSubmoduleClasses(b *testing.B) {
	const vars = 14
	t := newTable(b, "submodule-classes", "Target", "Modulus", "Degree", "Counterexamples", "Bound", "Rules", "Learner time", "Teacher time")
	for _, class := range slices.Concat(listtest.Classes, listtest.ProgramClasses) {
		var target listtest.Target
		var given, bounds, rules []int
		var times, teacherTimes []time.Duration
		for seed := range uint64(3) {
			rng := rand.New(rand.NewPCG(seed, 100))
			target = class.Draw(vars, rng)
			teacher := &timedTeacher[ql.Bits, bool]{teacher: listtest.NewTeacher(vars, target.Eval, rng)}
			result, err := target.Learn(b.Context(), ql.WithTeacher(nil, teacher))
			if err != nil || result.Guarantee != ql.Proved {
				b.Fatalf("%s: %s, %v", class.Name, result.Guarantee, err)
			}
			given, bounds = append(given, teacher.given), append(bounds, target.Bound())
			rules, times = append(rules, len(result.Model.Rules())), append(times, result.Stats.Elapsed-teacher.spent)
			teacherTimes = append(teacherTimes, teacher.spent)
		}
		t.row(class.Name, target.Modulus, target.Degree, median(given), median(bounds), median(rules), median(times), median(teacherTimes))
	}
}

func plantedList(b *testing.B, vars, modulus, degree, terms int, seed uint64) ql.DecisionList {
	rng := rand.New(rand.NewPCG(seed, 101))
	list, err := ql.NewDecisionList(vars, modulus, listtest.Planted(vars, modulus, degree, 4, terms, rng)...)
	if err != nil {
		b.Fatal(err)
	}
	return list
}

// eliminationTime returns how long it takes to bring a random n by n matrix to
// echelon form modulo each prime factor.
func eliminationTime(modulus, n int) (total time.Duration) {
	for _, power := range gf.Factor(modulus) {
		f := gf.Prime(power.Prime)
		m, start := randomMatrix(f, n, n), time.Now()
		rankOf(f, m)
		total += time.Since(start)
	}
	return total
}

func BenchmarkSubmoduleScale(b *testing.B) {
	t := newTable(b, "submodule-scale", "Modulus, variables, degree", "Terms a rule", "Counterexamples", "Bound", "Rules", "Learner time", "With the teacher", "Elimination alone", "Peak memory")
	for _, c := range []struct{ modulus, vars, degree, terms int }{
		{2, 64, 2, 0}, {2, 64, 2, 6}, {2, 128, 2, 0}, {2, 200, 2, 0}, {2, 2000, 1, 0}, {3, 64, 2, 0}, {4, 24, 2, 0}, {6, 100, 1, 0},
	} {
		name := fmt.Sprintf("%d, %d, %d", c.modulus, c.vars, c.degree)
		b.Run(fmt.Sprint(name, ", ", c.terms), func(b *testing.B) {
			target := plantedList(b, c.vars, c.modulus, c.degree, c.terms, 1)
			teacher := &timedTeacher[ql.Bits, bool]{teacher: ql.Simulate(target).(ql.Teacher[ql.Bits, bool])}
			var result ql.Result[ql.DecisionList]
			u := measureUsage(b, func() (err error) {
				result, err = ql.NewSubmoduleLearner(c.vars, c.modulus, c.degree).Learn(b.Context(), ql.WithTeacher(nil, teacher))
				return err
			})
			if result.Guarantee != ql.Proved {
				b.Fatal(result.Guarantee)
			}
			monomials := list.CountMonomials(c.vars, c.degree)
			elimination := eliminationTime(c.modulus, monomials) * time.Duration(teacher.given) / time.Duration(monomials)
			t.row(name, len(target.Rules()[0].Terms), teacher.given, listtest.Bound(c.vars, c.modulus, c.degree, 4),
				len(result.Model.Rules()), u.time-teacher.spent, u.time, elimination, u.peak)
		})
	}
}

func BenchmarkSubmoduleWithoutTeacher(b *testing.B) {
	t := newTable(b, "submodule-data", "Source of examples", "Examples", "Error rate", "Rules", "Time", "The target's time", "Peak memory")
	const vars = 64
	target := plantedList(b, vars, 2, 2, 6, 1)
	rng := rand.New(rand.NewPCG(1, 102))
	labeled := func(count int) map[ql.Bits]bool {
		data := map[ql.Bits]bool{}
		for range count {
			x := ql.BitsFromUint64(vars, rng.Uint64())
			data[x] = target.Eval(x)
		}
		return data
	}
	heldOut := labeled(20_000)
	run := func(name string, examples int64, epsilon float64, oracle ql.Oracle[ql.Bits, bool]) {
		l := ql.NewSubmoduleLearner(vars, 2, 2)
		l.Epsilon, l.Effort = epsilon, -1
		var result ql.Result[ql.DecisionList]
		u := measureUsage(b, func() (err error) {
			result, err = l.Learn(b.Context(), oracle)
			return err
		})
		examples += result.Stats.Queries
		start := time.Now()
		for range examples {
			target.Eval(ql.BitsFromUint64(vars, rng.Uint64()))
		}
		labeling := time.Since(start)
		wrong := 0.0
		for x, value := range heldOut {
			if result.Model.Eval(x) != value {
				wrong++
			}
		}
		t.row(name, examples, wrong/float64(len(heldOut)), len(result.Model.Rules()), u.time, labeling, u.peak)
	}
	run("guided queries", 0, 0, ql.Func(target.Eval))
	run("random, ε = 0.01", 0, 0.01, ql.Func(target.Eval))
	for _, count := range []int{50_000, 500_000} {
		run("labeled data", int64(count), 0, ql.WithTeacher(nil, ql.Examples(labeled(count))))
	}
}
