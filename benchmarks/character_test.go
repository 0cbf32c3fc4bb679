package benchmarks

import (
	"fmt"
	"math"
	"testing"
	"time"

	ql "github.com/querylearn/querylearn"
	ct "github.com/querylearn/querylearn/internal/testing/targets/charactertest"
)

// A characterCase learns one seeded target, and says whether the model is right.
type characterCase[H ql.Function] func(seed int) (l *ql.Learner[ql.Bits, bool, H], f ct.Target, right func(H) bool)

// characterCost holds medians over the seeds.
type characterCost struct {
	queries, tests int64
	elapsed        time.Duration
	allocated      megabytes
	guarantee      ql.Guarantee
}

func characterMeasure[H ql.Function](b *testing.B, seeds int, newCase characterCase[H]) characterCost {
	var queries, tests []int64
	var elapsed []time.Duration
	var allocated []float64
	guarantee := ql.Promised
	for seed := range seeds {
		l, f, right := newCase(seed)
		l.Seed = uint64(seed)
		var res ql.Result[H]
		used := measureUsage(b, func() (err error) {
			res, err = l.Learn(b.Context(), f.Oracle())
			return err
		})
		if !right(res.Model) {
			b.Fatalf("seed %d: wrong model", seed)
		}
		if res.Guarantee != ql.Promised {
			guarantee = res.Guarantee
		}
		queries, tests = append(queries, res.Stats.Queries), append(tests, res.Stats.Tests)
		elapsed, allocated = append(elapsed, used.time), append(allocated, float64(used.allocated))
	}
	return characterCost{median(queries), median(tests), median(elapsed), megabytes(median(allocated)), guarantee}
}

// characterAgrees compares a model with its target on fresh uniform inputs.
func characterAgrees[H ql.Function](f ct.Target, inputs int) func(H) bool {
	return func(h H) bool {
		_, found := ct.Disagreement(h, f, inputs)
		return !found
	}
}

// characterProved compares a model with its target exactly.
func characterProved[H ql.Function](b *testing.B, target ql.Function) func(H) bool {
	return func(h H) bool {
		v, err := ql.Compare(b.Context(), h, target)
		return err == nil && v.Proved
	}
}

func BenchmarkCharacters(b *testing.B) {
	type model = ql.Automaton[ql.Bits, bool]
	t := newTable(b, "characters", "circuit", "variables", "terms", "queries", "of them tests", "per term", "floor", "guarantee", "time", "allocated")
	for _, c := range []struct {
		ct.Circuit
		seeds int
	}{
		{ct.Circuit{Vars: 128, P: 3, M: 2, Gates: 16}, 5},
		{ct.Circuit{Vars: 64, P: 2, M: 3, Gates: 4}, 5},
		{ct.Circuit{Vars: 64, P: 2, M: 3, Gates: 8}, 5},
		{ct.Circuit{Vars: 64, P: 2, M: 3, Gates: 16}, 5},
		{ct.Circuit{Vars: 64, P: 2, M: 3, Gates: 8, FanIn: 3}, 5},
		{ct.Circuit{Vars: 1280, P: 3, M: 2, Gates: 16}, 1},
		{ct.Circuit{Vars: 128, P: 3, M: 2, Gates: 50}, 1},
		{ct.Circuit{Vars: 640, P: 2, M: 3, Gates: 16}, 1},
	} {
		cost := characterMeasure(b, c.seeds, func(seed int) (*ql.Learner[ql.Bits, bool, model], ct.Target, func(model) bool) {
			f := c.Random(ct.Rand(seed))
			return ql.NewCharacterLearner(c.Vars, c.Order(), c.Terms()), f, characterAgrees[model](f, 1000)
		})
		name := fmt.Sprintf("MOD%d∘MOD%d, %d gates", c.P, c.M, c.Gates)
		floor := float64(c.Gates*c.Vars) * math.Log2(float64(c.M))
		if c.FanIn > 0 {
			name += fmt.Sprintf(" of fan-in %d", c.FanIn)
			floor = float64(c.Gates) * bitsToChoose(c.Vars, c.FanIn)
		}
		t.row(name, c.Vars, c.Terms(), cost.queries, cost.tests, cost.queries/int64(c.Terms()), int(floor), cost.guarantee, cost.elapsed, cost.allocated)
	}
}

// bitsToChoose returns the bits needed to choose k of n things.
func bitsToChoose[N int | float64](n N, k int) (bits float64) {
	for i := range k {
		bits += math.Log2((float64(n) - float64(i)) / float64(i+1))
	}
	return bits
}

func BenchmarkPolynomials(b *testing.B) {
	t := newTable(b, "polynomials", "polynomial", "variables", "queries", "of them tests", "floor", "time", "allocated")
	for _, c := range []struct {
		vars, prime, terms, degree int
		seeds                      int
	}{
		{1000, 2, 50, 3, 5},
		{1000, 3, 10, 2, 5},
		{1000, 3, 20, 2, 5},
		{1000, 5, 6, 2, 5},
		{10_000, 2, 500, 3, 1},
	} {
		cost := characterMeasure(b, c.seeds, func(seed int) (*ql.Learner[ql.Bits, bool, ql.DecisionList], ct.Target, func(ql.DecisionList) bool) {
			f := ct.Polynomial(c.prime, ct.Terms(ct.Rand(seed), c.vars, c.prime, c.terms, c.degree, c.degree), 1)
			// A wrong model of this degree would show itself about ten times.
			inputs := 10 << (c.degree * (c.prime - 1))
			return ql.NewPolynomialLearner(c.vars, c.prime, c.degree), f, characterAgrees[ql.DecisionList](f, max(inputs, 500))
		})
		floor := bitsToChoose(math.Exp2(bitsToChoose(c.vars, c.degree)), c.terms) + float64(c.terms)*math.Log2(float64(c.prime-1))
		t.row(fmt.Sprintf("%d terms of degree %d, equal to 1 modulo %d", c.terms, c.degree, c.prime),
			c.vars, cost.queries, cost.tests, int(floor), cost.elapsed, cost.allocated)
	}
}

func BenchmarkGroupPrograms(b *testing.B) {
	t := newTable(b, "group-programs", "group", "length", "queries", "of them tests", "floor", "guarantee", "time", "allocated")
	for _, c := range []struct {
		group  string
		length int
	}{{"S3", 48}, {"D4", 48}, {"Q8", 48}, {"A4", 16}, {"D5", 16}} {
		g := ct.Group(c.group)
		cost := characterMeasure(b, 5, func(seed int) (*ql.Learner[ql.Bits, bool, ql.Function], ct.Target, func(ql.Function) bool) {
			target := ct.Program(ct.Rand(seed), 32, g, c.length)
			return ql.NewProgramLearner(32, g, c.length), target.Eval, characterProved[ql.Function](b, target)
		})
		floor := float64(c.length) * math.Log2(32*float64(g.Order()))
		t.row(c.group, c.length, cost.queries, cost.tests, int(floor), cost.guarantee, cost.elapsed, cost.allocated)
	}
}
