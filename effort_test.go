package querylearn_test

import (
	"errors"
	"iter"
	"math/rand/v2"
	"slices"
	"testing"

	ql "github.com/querylearn/querylearn"
)

func TestDefaultsFindOrdinaryRareCases(t *testing.T) {
	for name, c := range map[string]struct {
		bits   int
		target func(x uint64) bool
		probes []uint64
	}{
		"a range of small numbers": {64, func(x uint64) bool { return x >= 1<<40 || 8000 <= x && x <= 8099 }, []uint64{7999, 8000, 8099, 8100}},
		"negative ones":            {32, func(x uint64) bool { return int32(x) > 0 || -300 < int32(x) && int32(x) < -273 }, []uint64{1<<32 - 280, 1<<32 - 273}},
		"a term of many zeros":     {60, func(x uint64) bool { return x&3 == 3 || x>>20 == 0x10_0000_0400 }, []uint64{0x10_0000_0400 << 20, 0}},
		"one input of a small set": {14, func(x uint64) bool { return x&1 == 1 || x == 0x2a5c }, []uint64{0x2a5c, 0x2a5e}},
	} {
		res, err := ql.NewFunctionLearner(c.bits).Learn(t.Context(), ql.Func(func(x ql.Bits) bool { return c.target(x.Uint64(0)) }))
		proved := res.Guarantee == ql.Proved
		if err != nil || proved != (c.bits <= 17) || proved != (res.ErrorBound == 0) || res.ErrorBound > 1e-3 {
			t.Errorf("%s: %s with the bound %v, %v", name, res.Guarantee, res.ErrorBound, err)
		}
		for _, x := range c.probes {
			if res.Model.Eval(ql.BitsFromUint64(c.bits, x)) != c.target(x) {
				t.Errorf("%s: wrong on %#x", name, x)
			}
		}
	}
}

func TestCallersTests(t *testing.T) {
	const magic = 0xfeedfacecafe
	oracle := ql.Func(func(x ql.Bits) bool { return x.At(63) || x.Uint64(0) == magic })
	l := ql.NewFunctionLearner(64)
	l.Effort = -1
	l.Tests = func(h ql.Function, rng *rand.Rand) iter.Seq[ql.Bits] {
		return func(yield func(ql.Bits) bool) {
			for h.Vars() == 64 && yield(ql.BitsFromUint64(64, magic^rng.Uint64N(64)^rng.Uint64N(2)*rng.Uint64())) {
			}
		}
	}
	res, err := l.Learn(t.Context(), oracle)
	if err != nil || !res.Model.Eval(ql.BitsFromUint64(64, magic)) || res.Model.Eval(ql.BitsFromUint64(64, magic+1)) {
		t.Errorf("endless tests gave %v, %v", res.Model, err)
	}

	l.Tests = func(ql.Function, *rand.Rand) iter.Seq[ql.Bits] { return slices.Values([]ql.Bits{ql.NewBits(3)}) }
	if res, err = l.Learn(t.Context(), oracle); !errors.Is(err, ql.ErrInvalid) || res.ErrorBound != 1 {
		t.Errorf("a short test gave %v with the bound %v", err, res.ErrorBound)
	}
}

func TestLearningFromRandomExamplesSpendsNoEffort(t *testing.T) {
	drawn := map[ql.Bits]bool{}
	l := ql.NewSubmoduleLearner(40, 2, 1)
	l.Epsilon = 0.02
	l.Sample = func(rng *rand.Rand) ql.Bits {
		x := ql.BitsFromUint64(40, rng.Uint64())
		drawn[x] = true
		return x
	}
	res, err := l.Learn(t.Context(), ql.Func(func(x ql.Bits) bool {
		if !drawn[x] {
			t.Fatalf("asked %v, which was not drawn", x)
		}
		return x.At(1) != x.At(7)
	}))
	if err != nil || res.Guarantee != ql.Probable {
		t.Errorf("%s, %v", res.Guarantee, err)
	}
}
