package device_test

import (
	"errors"
	"math/bits"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	ql "github.com/querylearn/querylearn"
	"github.com/querylearn/querylearn/internal/testing/targets/devicetest"
	"github.com/querylearn/querylearn/internal/testing/testenv"
)

var short = ql.Settings{Effort: -1}

func seeded(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 1)) }

func wantEqual(t *testing.T, model, target ql.Device) {
	t.Helper()
	if v, err := ql.Compare(t.Context(), model, target); !v.Proved {
		t.Errorf("the model differs from the target: %+v, %v", v, err)
	}
}

// words returns a learner and an oracle for a function between two unsigned integers.
func words(inputs, outputs int, s ql.Settings, f func(x uint64) uint64) (*ql.Learner[ql.Bits, ql.Bits, ql.Device], ql.Oracle[ql.Bits, ql.Bits]) {
	l := ql.NewDeviceLearner([]ql.Port{{Name: "x", Bits: inputs}}, []ql.Port{{Name: "y", Bits: outputs}})
	l.Settings = s
	return l, ql.Func(func(x ql.Bits) ql.Bits { return ql.BitsFromUint64(outputs, f(x.Uint64(0))) })
}

func flag(condition bool, bit int) uint64 {
	if condition {
		return 1 << bit
	}
	return 0
}

func TestProvedIsRightOnEveryInput(t *testing.T) {
	proofs, trials := 0, testenv.Trials(60, 5000)
	for seed := range trials {
		rng := seeded(seed)
		vars := 1 + rng.IntN(12)
		support := 1 + rng.IntN(vars)
		target := devicetest.Shape{Inputs: vars, Outputs: 1 + rng.IntN(6), Support: support, Terms: 8, Literals: support}.Device(rng)
		oracle := ql.Func(target.Eval)
		if seed%3 == 0 {
			oracle = ql.Simulate(target)
		}
		effort := []int64{-1, 1 << 12}[rng.IntN(2)]
		res, err := devicetest.Learner(target, ql.Settings{Seed: uint64(seed), Effort: effort}).Learn(t.Context(), oracle)
		if err != nil && !errors.Is(err, ql.ErrConstant) {
			t.Fatalf("seed %d: %v", seed, err)
		}
		if res.Guarantee != ql.Proved {
			continue
		}
		proofs++
		for i := range uint64(1) << vars {
			if x := ql.BitsFromUint64(vars, i); res.Model.Eval(x) != target.Eval(x) {
				t.Fatalf("seed %d: a proved model is wrong on %v", seed, x)
			}
		}
	}
	t.Logf("%d of %d runs were proved", proofs, trials)
	if proofs < trials/2 {
		t.Error("too few runs were proved")
	}
}

// Long products hide their inputs, so these supports grow while automata are learned.
func TestSupportsThatGrow(t *testing.T) {
	for seed := range testenv.Trials(4, 300) {
		target := devicetest.Shape{Inputs: 64, Outputs: 6, Support: 18, Terms: 6, Literals: 12}.Device(seeded(seed))
		res, err := devicetest.Learner(target, short).Learn(t.Context(), ql.Simulate(target))
		if err != nil || res.Guarantee != ql.Proved {
			t.Fatalf("seed %d: %q, %v", seed, res.Guarantee, err)
		}
		wantEqual(t, res.Model, target)
	}
}

func TestOutputsShareQueries(t *testing.T) {
	const size = 300
	target := devicetest.Shape{Inputs: size, Outputs: size, Support: 5, Terms: 3, Literals: 4}.Device(seeded(1))
	res, err := devicetest.Learner(target, short).Learn(t.Context(), ql.Func(target.Eval))
	// One table alone has up to 32 rows, and its inputs must be found among 300.
	if err != nil || res.Stats.Queries > 32*size {
		t.Errorf("%d queries, %v", res.Stats.Queries, err)
	}
	wantEqual(t, res.Model, target)
}

// A chain of products leads the learner of one output to a corner that chance never
// reaches, where another output has its only term.
func TestOneOutputsCornerTestsAnother(t *testing.T) {
	const address = 0xa5c3_96e1
	l, oracle := words(48, 2, short, func(x uint64) uint64 {
		matched := bits.TrailingZeros32(uint32(x) ^ address)
		return flag(matched%3 == 2, 0) | flag(matched == 32 && x>>40&3 == 1, 1)
	})
	res, err := l.Learn(t.Context(), oracle)
	if support, _ := ql.Support(t.Context(), res.Model.Function(1)); err != nil || len(support) != 34 {
		t.Errorf("the rare output reads %v; error %v", support, err)
	}
}

func TestEqualAndOppositeOutputsAreLearnedOnce(t *testing.T) {
	less := func(x uint64) bool { return x&0x3ff < x>>10&0x3ff }
	var calls []int64
	for _, f := range []func(x uint64) uint64{
		func(x uint64) uint64 { return flag(less(x), 0) },
		func(x uint64) uint64 { return flag(less(x), 0) | flag(!less(x), 1) | flag(less(x), 2) },
		func(x uint64) uint64 { return flag(less(x), 0) | flag(less(x) || x&0x3ff == x>>10&0x3ff, 1) }, // twins for a while
	} {
		var bySeed []int64 // a run's cost varies twofold with its seed
		for seed := range uint64(5) {
			l, oracle := words(24, 3, short, f)
			l.Seed = seed
			res, err := l.Learn(t.Context(), oracle)
			for i := uint64(0); i < 2000 && err == nil; i++ {
				if x := []uint64{hash(i) >> 40, i / 2 * 0x401}[i%2]; res.Model.Eval(ql.BitsFromUint64(24, x)).Uint64(0) != f(x) {
					t.Fatalf("wrong on %#x:\n%v", x, res.Model)
				}
			}
			if err != nil {
				t.Fatal(err)
			}
			bySeed = append(bySeed, res.Stats.Queries)
		}
		slices.Sort(bySeed)
		calls = append(calls, bySeed[len(bySeed)/2])
	}
	if 2*calls[1] > 3*calls[0] {
		t.Errorf("one output took %d calls, and three of a kind %d", calls[0], calls[1])
	}
}

func hash(x uint64) uint64 { return rand.NewPCG(x, x).Uint64() }

func TestAHardOutputLeavesTheOthersFinished(t *testing.T) {
	easy := func(x uint64) uint64 { return flag(x&0xfff < x>>12&0xfff, 0) | flag(x>>30&7 == 5, 2) }
	for name, s := range map[string]ql.Settings{"MaxQueries": {MaxQueries: 60_000}, "MaxWork": {MaxWork: 0.02}} {
		l, oracle := words(40, 4, s, func(x uint64) uint64 { return easy(x) | hash(x)&2 })
		res, err := l.Learn(t.Context(), oracle)
		if !errors.Is(err, ql.ErrLimit) || !strings.Contains(err.Error(), name) || !strings.HasSuffix(err.Error(), `: "y[1]"`) {
			t.Errorf("%s: got %v", name, err)
		}
		if unfinished := res.Model.Unfinished(); res.Guarantee != ql.Partial || !slices.Equal(unfinished, []int{1}) {
			t.Errorf("%s: %q with %v unfinished", name, res.Guarantee, unfinished)
		}
		for i := range uint64(1000) {
			if x := hash(i) >> 24; res.Model.Eval(ql.BitsFromUint64(40, x)).Uint64(0)&^2 != easy(x) {
				t.Fatalf("%s: a finished output is wrong on %#x", name, x)
			}
		}
	}
}

func TestOnlyAllConstantOutputsAreAnError(t *testing.T) {
	l, oracle := words(40, 3, short, func(x uint64) uint64 { return 4 | flag(x&7 == 3, 0) })
	if res, err := l.Learn(t.Context(), oracle); err != nil || len(res.Model.Unfinished()) > 0 {
		t.Errorf("two constant outputs of three gave %v", err)
	}
	l, oracle = words(40, 3, short, func(uint64) uint64 { return 4 })
	if _, err := l.Learn(t.Context(), oracle); !errors.Is(err, ql.ErrConstant) {
		t.Errorf("three constant outputs gave %v", err)
	}
}

func TestAHintCanBeAnExceptionToAFormula(t *testing.T) {
	const odd = 0x1234_abcd
	f := func(x uint64) uint64 { return 10*x ^ flag(x == odd, 3) }
	l, oracle := words(32, 32, short, f)
	l.Hints = []ql.Bits{ql.BitsFromUint64(32, odd)}
	res, err := l.Learn(t.Context(), oracle)
	if err != nil {
		t.Fatal(err)
	}
	for _, x := range []uint64{odd, odd + 1, odd ^ 1<<31, 0, 0xffff_fff0} {
		if got := res.Model.Eval(ql.BitsFromUint64(32, x)); got != ql.BitsFromUint64(32, f(x)) {
			t.Errorf("the model gives %#x on %#x", got.Uint64(0), x)
		}
	}
}

// No whole answer of this oracle is likely to come twice.
func TestVotesAreTakenBitByBit(t *testing.T) {
	const outputs = 200
	target, rng := devicetest.Shape{Inputs: 6, Outputs: outputs, Support: 3, Terms: 2, Literals: 3}.Device(seeded(1)), seeded(2)
	noisy := ql.Func(func(x ql.Bits) ql.Bits {
		y := []byte(target.Eval(x).String())
		y[rng.IntN(outputs)] ^= 1
		y[rng.IntN(outputs)] ^= 1
		answer, _ := ql.ParseBits(string(y))
		return answer
	})
	res, err := devicetest.Learner(target, ql.Settings{Votes: 9}).Learn(t.Context(), noisy)
	if err != nil {
		t.Fatal(err)
	}
	wantEqual(t, res.Model, target)
}

func TestSmallBudgetsAddUpToTheSameModel(t *testing.T) {
	target := devicetest.Shape{Inputs: 40, Outputs: 5, Support: 14, Terms: 4, Literals: 6}.Device(seeded(3))
	whole, err := devicetest.Learner(target, short).Learn(t.Context(), ql.Func(target.Eval))
	if err != nil {
		t.Fatal(err)
	}
	l := devicetest.Learner(target, ql.Settings{Effort: -1, MaxQueries: 1500, Journal: filepath.Join(t.TempDir(), "journal"), Target: "pal"})
	res, err := l.Learn(t.Context(), ql.Func(target.Eval))
	for runs := 1; errors.Is(err, ql.ErrLimit) && runs < 20; runs++ {
		res, err = l.Learn(t.Context(), ql.Func(target.Eval))
	}
	want, _ := whole.Model.MarshalJSON()
	if got, _ := res.Model.MarshalJSON(); err != nil || string(got) != string(want) {
		t.Errorf("resuming gave %v or another model", err)
	}
}

func TestNoInputs(t *testing.T) {
	answer := ql.NewBits(2, 1)
	res, err := ql.NewDeviceLearner(nil, ql.Pins("a", "b")).Learn(t.Context(), ql.Func(func(ql.Bits) ql.Bits { return answer }))
	if err != nil || res.Guarantee != ql.Proved || res.Model.Eval(ql.NewBits(0)) != answer {
		t.Errorf("%q, %v", res.Guarantee, err)
	}
}
