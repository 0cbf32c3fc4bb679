package querylearn_test

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	ql "github.com/querylearn/querylearn"
	at "github.com/querylearn/querylearn/internal/testing/targets/abeliantest"
	"github.com/querylearn/querylearn/internal/testing/testenv"
)

// abelianTarget draws one of the kinds of target that have misled a learner.
func abelianTarget(rng *rand.Rand, g at.Group, vars int) at.Target {
	accepted := []int{1, 1 + rng.IntN(g.Order()-1), g.Order() / 2}[rng.IntN(3)]
	switch rng.IntN(7) {
	case 0:
		return abelianAnd(rng, g, vars, 1+rng.IntN(10))
	case 1:
		return abelianPeriodic(rng, g, vars)
	case 2:
		return abelianOutliers(rng, g, vars, accepted)
	case 3:
		return at.Sparse(rng, g, vars, 1+rng.IntN(10), accepted)
	case 4:
		return abelianCounter(rng, g, vars, accepted)
	}
	return at.Random(rng, g, vars, accepted)
}

func TestAbelianIsExactOnAllInputs(t *testing.T) {
	groups := []at.Group{{2}, {3}, {4}, {5}, {6}, {7}, {8}, {9}, {10}, {11}, {16}, {30}, {2, 2}, {4, 2}, {3, 3}, {2, 2, 2}, {2, 2, 3}, {2, 8}, at.Power(2, 5)}
	claims := map[string]int{}
	for seed := range testenv.Trials(300, 20000) {
		rng := rand.New(rand.NewPCG(uint64(seed), 1))
		g, vars := groups[seed%len(groups)], 1+rng.IntN(10)
		target := abelianTarget(rng, g, vars)
		l := ql.WithoutEnumeration(ql.NewAbelianLearner(vars, g.Monoid()))
		l.Seed, l.Checks = uint64(seed), -1 // closing checks would hide a false certificate
		res, err := l.Learn(t.Context(), ql.Func(target.Eval))
		if err != nil {
			t.Fatalf("seed %d: %v: %v", seed, target, err)
		}
		for i := range uint64(1) << vars {
			if x := ql.BitsFromUint64(vars, i); res.Model.Eval(x) != target.Eval(x) {
				t.Fatalf("seed %d: for %v learned, as %s with Delta %v, %v", seed, target, res.Guarantee, res.Delta, res.Model)
			}
		}
		claims[fmt.Sprint(res.Guarantee, " ", res.Delta)]++
	}
	t.Log(claims)
}

// With more variables than tests can cover, a promise rests on the theory alone.
func TestAbelianKeepsItsPromises(t *testing.T) {
	groups := []at.Group{{2}, {4}, {5}, {6}, {8}, {10}, {11}, {12}, {2, 2}, {4, 2}, {3, 3}, {2, 2, 2}, {17}, {30}}
	claims := map[string]int{}
	for seed := range testenv.Trials(100, 3000) {
		rng := rand.New(rand.NewPCG(uint64(seed), 2))
		g, vars := groups[seed%len(groups)], 20+rng.IntN(80)
		target := abelianTarget(rng, g, vars)
		l := ql.NewAbelianLearner(vars, g.Monoid())
		l.Seed, l.Checks, l.MaxQueries = uint64(seed), -1, 60_000
		res, err := l.Learn(t.Context(), ql.Func(target.Eval))
		if errors.Is(err, ql.ErrConstant) {
			claims["constant"]++
			continue
		}
		if err != nil {
			t.Fatalf("seed %d: %v: %v", seed, target, err)
		}
		right := target.Equals(res.Model)
		if !right && res.Guarantee != ql.Unrefuted {
			t.Fatalf("seed %d: for %v learned, as %s with Delta %v, %v", seed, target, res.Guarantee, res.Delta, res.Model)
		}
		claims[fmt.Sprint(res.Guarantee, " ", res.Delta, " ", right)]++
	}
	t.Log(claims)
}

// Variables that can be swapped may still need different coefficients, which the
// last step of the paper's proof overlooks.
func TestAbelianInterchangeableVariables(t *testing.T) {
	for _, target := range []at.Target{
		{Group: at.Group{2, 2}, Weights: []int{1, 2}, Accepts: []bool{false, false, false, true}},
		{Group: at.Group{5}, Weights: []int{1, 2, 3}, Accepts: []bool{true, false, false, false, false}},
	} {
		l := ql.WithoutEnumeration(ql.NewAbelianLearner(len(target.Weights), target.Group.Monoid()))
		if res, err := l.Learn(t.Context(), ql.Func(target.Eval)); err != nil || !target.Equals(res.Model) {
			t.Errorf("%v: learned %v, %v", target, res.Model, err)
		}
	}
}

func TestAbelianGuaranteesAndCosts(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 3))
	decimal := func(position int) int {
		weight := 1
		for range 19 - position {
			weight = weight * 10 % 97
		}
		return weight
	}
	parity := at.Random(rng, at.Group{6}, 100, 0)
	parity.Accepts = []bool{true, false, true, false, true, false}
	for _, test := range []struct {
		name      string
		target    at.Target
		guarantee ql.Guarantee
		delta     float64
		queries   int64
	}{
		{"dense", at.Random(rng, at.Group{30}, 2000, 15), ql.Promised, 0, 11_000},
		{"dense in a large prime", at.Random(rng, at.Group{97}, 100, 48), ql.Promised, 0, 6000},
		{"two sums", at.Random(rng, at.Group{60}, 60, 2), ql.Promised, 0, 15_000},
		{"sparse", at.Sparse(rng, at.Group{7}, 10_000, 12, 3), ql.Promised, 1e-9, 600},
		{"EAN-13", at.Digits(10, 0, 4, 13, func(i int) int { return 1 + i%2*2 }), ql.Promised, 0, 400},
		{"modulo 97", at.Digits(97, 1, 4, 20, decimal), ql.Promised, 0, 4000},
		{"sum of bytes", at.Digits(256, 255, 8, 32, func(int) int { return 1 }), ql.Promised, 0, 6000},
		{"CRC-8", at.CRC(8, 7, 0x55, 32), ql.Promised, 0, 3000},
		{"a quotient leaves room to hide an AND", parity, ql.Promised, 1e-9, 2000},
		{"so much room that no check finds it", abelianAnd(rng, at.Group{30}, 100, 4), ql.Unrefuted, 0, 2000 + 1<<17},
	} {
		l := ql.NewAbelianLearner(len(test.target.Weights), test.target.Group.Monoid())
		l.Checks, l.Effort = -1, -1
		res, err := l.Learn(t.Context(), ql.Func(test.target.Eval))
		if err != nil || res.Guarantee != test.guarantee || res.Delta != test.delta || res.Stats.Queries > test.queries {
			t.Errorf("%s: %s with Delta %v after %d queries, error %v", test.name, res.Guarantee, res.Delta, res.Stats.Queries, err)
		} else if !test.target.Equals(res.Model) {
			t.Errorf("%s: learned %v", test.name, res.Model)
		}
	}
}

func TestAbelianSkipsACheckBeyondItsBudget(t *testing.T) {
	target := abelianAnd(rand.New(rand.NewPCG(1, 4)), at.Power(2, 5), 100, 5)
	target.Group, target.Accepts = at.Power(2, 6), append(target.Accepts, make([]bool, 32)...)
	for budget, want := range map[int64]ql.Guarantee{0: ql.Promised, 5000: ql.Unrefuted} {
		l := ql.NewAbelianLearner(100, target.Group.Monoid())
		l.MaxQueries = budget
		if res, err := l.Learn(t.Context(), ql.Func(target.Eval)); err != nil || res.Guarantee != want {
			t.Errorf("MaxQueries %d: %s, %v", budget, res.Guarantee, err)
		}
	}
}

func TestAbelianFindsALongAnd(t *testing.T) {
	target := abelianAnd(rand.New(rand.NewPCG(1, 5)), at.Group{30}, 60, 29)
	l := ql.NewAbelianLearner(60, ql.Cyclic(30))
	if _, err := l.Learn(t.Context(), ql.Func(target.Eval)); !errors.Is(err, ql.ErrConstant) {
		t.Errorf("unaided: %v", err)
	}
	res, err := l.Learn(t.Context(), ql.Simulate(abelianProgram(target)))
	if err != nil || res.Guarantee != ql.Proved || !target.Equals(res.Model) {
		t.Errorf("with a teacher: %s, %v", res.Guarantee, err)
	}
	var ones []int
	for v, weight := range target.Weights {
		if weight == 1 {
			ones = append(ones, v)
		}
	}
	l.Hints = []ql.Bits{ql.NewBits(60, ones...)}
	if res, err = l.Learn(t.Context(), ql.Func(target.Eval)); err != nil || !target.Equals(res.Model) {
		t.Errorf("with a hint: %v, %v", res.Model, err)
	}
}

// abelianUnits are the units modulo 35, a group Z2×Z12 with scrambled numbers.
type abelianUnits []int

func (u abelianUnits) Order() int    { return len(u) }
func (u abelianUnits) Identity() int { return len(u) - 1 }
func (u abelianUnits) Mul(a, b int) (product int) {
	for u[product] != u[a]*u[b]%35 {
		product++
	}
	return product
}

func TestAbelianOverACallersGroup(t *testing.T) {
	var units abelianUnits
	for a := 34; a > 0; a-- {
		if a%5 != 0 && a%7 != 0 {
			units = append(units, a)
		}
	}
	const vars = 40
	smallProduct := func(x ql.Bits) bool {
		product := 1
		for v := range x.Ones() {
			product = product * units[v*7%len(units)] % 35
		}
		return product < 12
	}
	res, err := ql.NewAbelianLearner(vars, units).Learn(t.Context(), ql.Func(smallProduct))
	if err != nil || res.Guarantee != ql.Promised {
		t.Fatal(res.Guarantee, err)
	}
	rng := rand.New(rand.NewPCG(1, 6))
	for range 2000 {
		if x := ql.BitsFromUint64(vars, rng.Uint64()); res.Model.Eval(x) != smallProduct(x) {
			t.Fatalf("wrong on %v", x)
		}
	}
}

func TestAbelianBrokenPromise(t *testing.T) {
	hash := func(x ql.Bits) uint32 { return crc32.ChecksumIEEE(x.AppendBytes(nil)) * 2654435761 >> 16 }
	for _, g := range []at.Group{{1}, {2}, {6}, {30}, {47}, at.Power(2, 8)} {
		inClass := at.Random(rand.New(rand.NewPCG(1, 7)), g, 200, (g.Order()+1)/2)
		for name, f := range map[string]func(ql.Bits) bool{
			"hash":          func(x ql.Bits) bool { return hash(x)%2 == 0 },
			"noise":         func(x ql.Bits) bool { return inClass.Eval(x) != (hash(x)%20 == 0) },
			"wrong modulus": at.Random(rand.New(rand.NewPCG(1, 8)), at.Group{101}, 200, 50).Eval,
		} {
			res, err := ql.NewAbelianLearner(200, g.Monoid()).Learn(t.Context(), ql.Func(f))
			if !errors.Is(err, ql.ErrPromise) || res.Guarantee != ql.Partial || res.Model == nil {
				t.Errorf("%s over %v: %s, %v", name, g, res.Guarantee, err)
			}
		}
	}
}

// Small integers in a large group can mimic a rule in a small one on all but the
// most lopsided inputs. Once a run has seen that, it searches in vain for seconds,
// which the deadline spares us.
func TestAbelianSeesThroughTooLargeAGroup(t *testing.T) {
	for _, c := range []struct{ modulus, declared, vars int }{{2, 19, 40}, {3, 17, 30}} {
		for seed := range uint64(testenv.Trials(2, 50)) {
			target := at.Random(rand.New(rand.NewPCG(seed, 9)), at.Group{c.modulus}, c.vars, 1)
			ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
			res, err := ql.NewAbelianLearner(c.vars, ql.Cyclic(c.declared)).Learn(ctx, ql.Func(target.Eval))
			if cancel(); err != nil {
				continue
			}
			if v, err := ql.Compare(t.Context(), res.Model, abelianProgram(target)); !v.Proved {
				t.Errorf("%+v, seed %d: %s and wrong on %v, %v", c, seed, res.Guarantee, v.Query, err)
			}
		}
	}
}

func TestAbelianConstants(t *testing.T) {
	for _, vars := range []int{0, 1, 100} {
		for _, order := range []int{1, 6} {
			for _, answer := range []bool{false, true} {
				res, err := ql.NewAbelianLearner(vars, ql.Cyclic(order)).Learn(t.Context(), ql.Func(func(ql.Bits) bool { return answer }))
				if err != nil || len(res.Model.Instructions()) != 0 || res.Model.Eval(ql.NewBits(vars)) != answer {
					t.Errorf("%v on %d variables over Z%d: %v, %v", answer, vars, order, res.Model, err)
				}
			}
		}
	}
}

func TestAbelianRefusesBadArguments(t *testing.T) {
	s3, err := ql.Symmetric(3)
	if err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct {
		vars  int
		group ql.Monoid
		want  error
	}{
		{-1, ql.Cyclic(2), ql.ErrInvalid},
		{3, nil, ql.ErrInvalid},
		{3, s3, ql.ErrInvalid},
		{3, ql.U1(), ql.ErrInvalid},
		{3, ql.Cyclic(1<<16 + 1), ql.ErrLimit},
	} {
		if _, err := ql.NewAbelianLearner(test.vars, test.group).Plan(t.Context(), ql.Func(func(ql.Bits) bool { return true })); !errors.Is(err, test.want) {
			t.Errorf("%d variables over %v: %v", test.vars, test.group, err)
		}
	}
}

// The check that earns a promise seldom meets the rare answer, where these targets
// leave their classes.
func TestPromisesAreTestedOnBothAnswers(t *testing.T) {
	const vars = 40
	residue := func(x uint64) bool { return x%37 == 1 }
	and := func(x uint64) bool { return x&0x7f == 0x55 }
	sum := func(o ql.Oracle[ql.Bits, bool], s ql.Settings) error {
		l := ql.NewAbelianLearner(vars, ql.Cyclic(37))
		l.Settings = s
		_, err := l.Learn(t.Context(), o)
		return err
	}
	candidate := func(f func(uint64) bool) func(ql.Oracle[ql.Bits, bool], ql.Settings) error {
		return func(o ql.Oracle[ql.Bits, bool], s ql.Settings) error {
			l := ql.NewNarrowingLearner(vars, 1, slices.Values([]numberModel{f}))
			l.Settings = s
			_, err := l.Learn(t.Context(), o)
			return err
		}
	}
	for name, c := range map[string]struct {
		rule  func(uint64) bool
		learn func(ql.Oracle[ql.Bits, bool], ql.Settings) error
	}{"sum": {residue, sum}, "candidate sum": {residue, candidate(residue)}, "candidate AND": {and, candidate(and)}} {
		for seed := range uint64(testenv.Trials(2, 40)) {
			oracle := ql.Func(func(x ql.Bits) bool { return c.rule(x.Uint64(0)) && x.Uint64(0)>>(20+seed%12)&63 != 45 })
			if err := c.learn(oracle, ql.Settings{Seed: seed}); !errors.Is(err, ql.ErrPromise) {
				t.Errorf("%s, seed %d: %v", name, seed, err)
			}
		}
	}
}

type numberModel func(uint64) bool

func (f numberModel) Eval(x ql.Bits) bool { return f(x.Uint64(0)) }

// The field lies next to the origin for some seeds, so the error shows before any
// program is certain.
func TestAbelianRefusesAChecksumWithAnException(t *testing.T) {
	for seed := range uint64(testenv.Trials(4, 100)) {
		l := ql.NewAbelianLearner(40, ql.Cyclic(23))
		l.Seed = seed
		_, err := l.Learn(t.Context(), ql.Func(func(x ql.Bits) bool { return x.Uint64(0)%23 == 1 && x.Uint64(0)>>(8+seed%30)&3 != seed%4 }))
		if !errors.Is(err, ql.ErrPromise) {
			t.Errorf("seed %d: %v", seed, err)
		}
	}
}

// No affordable check covers this term, so only the Effort finds it.
func TestAbelianAbsorbsALateCounterexample(t *testing.T) {
	target := func(x uint64) bool { return (x&1 == 1) != (x>>9&0x3ff == 0x2b5) }
	res, err := ql.NewAbelianLearner(40, at.Group{2, 11}.Monoid()).Learn(t.Context(), ql.Func(numberModel(target).Eval))
	if err != nil {
		t.Fatal(err)
	}
	for field := range uint64(1 << 10) {
		if x := field << 9; res.Model.Eval(ql.BitsFromUint64(40, x)) != target(x) {
			t.Fatalf("wrong on %#x", x)
		}
	}
}

// abelianAnd returns a conjunction of as many random literals as g can compute, but at
// most limit.
func abelianAnd(rng *rand.Rand, g at.Group, vars, limit int) at.Target {
	t := at.Random(rng, g, vars, 0)
	clear(t.Weights)
	variables, unit, goal := rng.Perm(vars)[:min(limit, vars)], 1, 0
	for _, m := range slices.Backward(g) {
		for left := m - 1; left > 0 && len(variables) > 0; left, variables = left-1, variables[1:] {
			if t.Weights[variables[0]] = g.Negate(unit); rng.IntN(2) == 0 {
				t.Weights[variables[0]], goal = unit, g.Add(goal, unit)
			}
		}
		unit *= m
	}
	t.Accepts[goal] = true
	return t
}

// abelianOutliers is like [at.Random], but all except one to three weights are in a subgroup.
func abelianOutliers(rng *rand.Rand, g at.Group, vars, accepted int) at.Target {
	t := at.Random(rng, g, vars, accepted)
	last, prime := g[len(g)-1], 2
	for last%prime != 0 {
		prime++
	}
	outliers := 1 + rng.IntN(3)
	for i, v := range rng.Perm(vars) {
		if t.Weights[v] -= t.Weights[v] % prime; i < outliers {
			t.Weights[v]++
		}
	}
	return t
}

// abelianPeriodic is like [at.Random], but adding some element never changes the answer.
func abelianPeriodic(rng *rand.Rand, g at.Group, vars int) at.Target {
	t := at.Random(rng, g, vars, g.Order()/2)
	period := 1 + rng.IntN(g.Order()-1)
	for sum := range t.Accepts {
		for a := g.Add(sum, period); a != sum; a = g.Add(a, period) {
			t.Accepts[a] = t.Accepts[sum]
		}
	}
	return t
}

// abelianCounter is like [at.Random] with every weight one.
func abelianCounter(rng *rand.Rand, g at.Group, vars, accepted int) at.Target {
	t := at.Random(rng, g, vars, accepted)
	t.Weights = slices.Repeat([]int{1}, vars)
	return t
}

// abelianProgram returns the library's form of t.
func abelianProgram(t at.Target) ql.Program {
	var code []ql.Instruction
	for v, w := range t.Weights {
		code = append(code, ql.Instruction{Var: v, One: w})
	}
	var accepting []int
	for sum, accepted := range t.Accepts {
		if accepted {
			accepting = append(accepting, sum)
		}
	}
	return testenv.Must(ql.NewProgram(len(t.Weights), t.Group.Monoid(), code, accepting...))
}
