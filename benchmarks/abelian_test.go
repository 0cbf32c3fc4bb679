package benchmarks

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"sort"
	"testing"
	"time"

	ql "github.com/querylearn/querylearn"
	at "github.com/querylearn/querylearn/internal/testing/targets/abeliantest"
)

const abelianSeeds = 5

// An abelianRun holds the medians of several runs.
type abelianRun struct {
	queries, tests int64
	elapsed        time.Duration
	certain        string // how many ended with Delta zero
}

func abelianLearner(target at.Target, seed uint64) *ql.Learner[ql.Bits, bool, ql.Program] {
	l := ql.NewAbelianLearner(len(target.Weights), target.Group.Monoid())
	l.Seed = seed
	return l
}

func runAbelian(b *testing.B, hinted bool, draw func(*rand.Rand) at.Target) abelianRun {
	var queries, tests []int64
	var times []time.Duration
	certain := 0
	for seed := range uint64(abelianSeeds) {
		rng := rand.New(rand.NewPCG(seed, 11))
		target := draw(rng)
		l := abelianLearner(target, seed)
		if hinted {
			l.Hints = []ql.Bits{acceptedInput(target, rng)}
		}
		res, err := l.Learn(b.Context(), ql.Func(target.Eval))
		if err != nil || !target.Equals(res.Model) {
			b.Fatalf("seed %d over %v: wrong model, error %v", seed, target.Group, err)
		}
		queries, tests, times = append(queries, res.Stats.Queries), append(tests, res.Stats.Tests), append(times, res.Stats.Elapsed)
		if res.Guarantee == ql.Promised && res.Delta == 0 {
			certain++
		}
	}
	return abelianRun{median(queries), median(tests), median(times), fmt.Sprintf("%d of %d", certain, abelianSeeds)}
}

func BenchmarkAbelianDense(b *testing.B) {
	t := newTable(b, "abelian-dense", "Group", "Calls", "Floor", "Ratio", "Certain", "Time")
	const vars = 10_000
	for _, row := range []struct {
		name  string
		group at.Group
	}{
		{"Z2", at.Group{2}}, {"Z6", at.Group{6}}, {"Z2×Z2×Z3", at.Group{2, 2, 3}}, {"Z30", at.Group{30}},
		{"Z2^8", at.Power(2, 8)}, {"Z97", at.Group{97}}, {"Z256", at.Group{256}},
	} {
		order := row.group.Order()
		r := runAbelian(b, false, func(rng *rand.Rand) at.Target { return at.Random(rng, row.group, vars, order/2) })
		floor := vars * math.Log2(float64(order))
		t.row(row.name, r.queries, floor, float64(r.queries)/floor, r.certain, r.elapsed)
	}
}

func BenchmarkAbelianSparse(b *testing.B) {
	t := newTable(b, "abelian-sparse", "Variables that matter", "To the last correction", "Floor", "With the checks")
	for _, size := range [][2]int{{10, 10_000}, {100, 10_000}, {10, 100_000}} {
		relevant, vars := size[0], size[1]
		var corrections, totals []int
		for seed := range uint64(abelianSeeds) {
			target := at.Sparse(rand.New(rand.NewPCG(seed, 11)), at.Group{6}, vars, relevant, 3)
			res, err := abelianLearner(target, seed).Learn(b.Context(), ql.Func(target.Eval))
			if err != nil || !target.Equals(res.Model) {
				b.Fatalf("seed %d: wrong model, error %v", seed, err)
			}
			total := int(res.Stats.Queries)
			totals = append(totals, total)
			corrections = append(corrections, sort.Search(total, func(calls int) bool { return rightAfter(b, target, seed, calls) }))
		}
		floor := 0.0
		for i := range relevant {
			floor += math.Log2(5 * float64(vars-i) / float64(i+1))
		}
		t.row(format(relevant)+" of "+format(vars), median(corrections), math.Round(floor), median(totals))
	}
}

// rightAfter reports whether a run that is cut off after some calls returns the
// right model.
func rightAfter(b *testing.B, target at.Target, seed uint64, calls int) bool {
	res, _ := abelianLearner(target, seed).Learn(b.Context(), ql.FuncContext(func(_ context.Context, x ql.Bits) (bool, error) {
		if calls--; calls < 0 {
			return false, errors.New("cut off")
		}
		return target.Eval(x), nil
	}))
	return target.Equals(res.Model)
}

func BenchmarkAbelianChecksums(b *testing.B) {
	t := newTable(b, "abelian-checksums", "Rule", "Bits", "Calls", "Of them tests", "Trying every weight", "Certain", "Time")
	row := func(name string, hinted bool, draw func(*rand.Rand) at.Target) {
		target := draw(rand.New(rand.NewPCG(0, 0)))
		r, vars := runAbelian(b, hinted, draw), len(target.Weights)
		t.row(name, vars, r.queries, r.tests, vars*(target.Group.Order()+1)/2, r.certain, r.elapsed)
	}
	digits := func(modulus, bits, count int, weight func(int) int) func(*rand.Rand) at.Target {
		return func(rng *rand.Rand) at.Target { return at.Digits(modulus, rng.IntN(modulus), bits, count, weight) }
	}
	crc := func(width, poly, bytes int) func(*rand.Rand) at.Target {
		return func(rng *rand.Rand) at.Target { return at.CRC(width, poly, rng.IntN(1<<width), bytes) }
	}
	decimal := func(position int) int {
		weight := 1
		for range 23 - position {
			weight = weight * 10 % 97
		}
		return weight
	}
	row("EAN-13 weights, Z10", false, digits(10, 4, 13, func(i int) int { return 1 + i%2*2 }))
	row("ISBN-10 weights, Z11", false, digits(11, 4, 10, func(i int) int { return 10 - i }))
	row("24 decimal digits, Z97", false, digits(97, 4, 24, decimal))
	row("sum of bytes, Z256", false, digits(256, 8, 64, func(int) int { return 1 }))
	row("random weights, Z256", false, func(rng *rand.Rand) at.Target { return at.Random(rng, at.Group{256}, 512, 1) })
	row("CRC-8, Z2^8", false, crc(8, 0x07, 64))
	row("CRC-16 with a hint, Z2^16", true, crc(16, 0x1021, 64))
}

func BenchmarkAbelianScale(b *testing.B) {
	t := newTable(b, "abelian-scale", "Accepted sums", "Variables", "Calls", "Floor", "Delta", "Time", "Allocated", "Peak memory")
	for _, row := range []struct {
		accepted []int
		vars     int
		kinds    float64 // of coefficient that the answers tell apart
	}{{[]int{0, 1, 3}, 100_000, 6}, {[]int{0}, 100_000, 6}, {[]int{0, 2, 4}, 100_000, 2}, {[]int{0, 1, 3}, 1_000_000, 6}} {
		target := at.Random(rand.New(rand.NewPCG(0, 11)), at.Group{6}, row.vars, 0)
		for _, sum := range row.accepted {
			target.Accepts[sum] = true
		}
		var res ql.Result[ql.Program]
		used := measureUsage(b, func() (err error) {
			res, err = abelianLearner(target, 0).Learn(b.Context(), ql.Func(target.Eval))
			return err
		})
		if !target.Equals(res.Model) {
			b.Fatal("wrong model")
		}
		t.row(fmt.Sprint(row.accepted), row.vars, res.Stats.Queries, float64(row.vars)*math.Log2(row.kinds), res.Delta, used.time, used.allocated, used.peak)
	}
}

// acceptedInput searches for an input that t accepts.
func acceptedInput(t at.Target, rng *rand.Rand) ql.Bits {
	for {
		var ones []int
		for v := range t.Weights {
			if rng.IntN(2) == 0 {
				ones = append(ones, v)
			}
		}
		if x := ql.NewBits(len(t.Weights), ones...); t.Eval(x) {
			return x
		}
	}
}
