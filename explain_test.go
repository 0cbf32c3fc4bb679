package querylearn_test

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	ql "github.com/querylearn/querylearn"
)

// checkAccepted compares Count and Accepted with a trial of every input.
func checkAccepted(t *testing.T, f ql.Function, want func(ql.Bits) bool) {
	t.Helper()
	left := map[ql.Bits]bool{}
	for row := range uint64(1) << f.Vars() {
		x := ql.BitsFromUint64(f.Vars(), row)
		if f.Eval(x) != want(x) {
			t.Fatalf("%v is wrong on %v", f, x)
		}
		if want(x) {
			left[x] = true
		}
	}
	if count, err := ql.Count(t.Context(), f); err != nil || count.Int64() != int64(len(left)) {
		t.Errorf("Count is %v, %v; want %d for %v", count, err, len(left), f)
	}
	for x, err := range ql.Accepted(t.Context(), f) {
		if err != nil || !left[x] {
			t.Fatalf("Accepted yields %v, %v, which is false or a repeat, for %v", x, err, f)
		}
		delete(left, x)
	}
	if len(left) > 0 {
		t.Errorf("Accepted misses %d inputs of %v", len(left), f)
	}
}

func TestQuestionsAboutEveryKindOfFunction(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, f := range append(smallGoldenFunctions(t), multRandomAutomaton(t, rng, 7, 3, 5)) {
		checkAccepted(t, f, f.Eval)
		if text, err := ql.Explain(t.Context(), f); err != nil || strings.Contains(text, "cut short") {
			t.Errorf("Explain gives %q, %v for %v", text, err, f)
		}
		if f.Vars() == 0 {
			continue
		}
		other := randomGates(t, rng, f.Vars(), 20)
		difference, err := ql.Difference(t.Context(), f, other)
		if err != nil {
			t.Fatal(err)
		}
		checkAccepted(t, difference, func(x ql.Bits) bool { return f.Eval(x) != other.Eval(x) })
	}
}

func TestCountIsExactOnManyVariables(t *testing.T) {
	var text strings.Builder
	for i := range 200 {
		fmt.Fprintf(&text, "INPUT(x%d)\n", i)
	}
	f := mustWire(t, mustNetlist(t, ql.Bench, text.String()+"OUTPUT(f)\nf = OR(x3, x150)\n"), "f")
	if got, err := ql.Count(t.Context(), f); err != nil || got.Cmp(new(big.Int).Lsh(big.NewInt(3), 198)) != 0 {
		t.Errorf("got %v, %v", got, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var last error
	for _, last = range ql.Accepted(ctx, f) {
		cancel()
	}
	if !errors.Is(last, context.Canceled) {
		t.Errorf("a cancelled sequence ends with %v", last)
	}
}

func TestQuestionsRefuseBadArguments(t *testing.T) {
	ctx, rng := t.Context(), rand.New(rand.NewPCG(1, 2))
	f := randomGates(t, rng, 4, 5)
	failure := func(_ any, err error) error { return err }
	type wrapper struct{ ql.Function }
	for i, err := range []error{
		failure(ql.Explain(ctx, nil)),
		failure(ql.Explain(ctx, wrapper{f})),
		failure(ql.Explain(ctx, f, ql.Port{Name: "a", Bits: 3})),
		failure(ql.Explain(ctx, f, ql.Port{Name: "a", Bits: 2}, ql.Port{Name: "a", Bits: 2})),
		failure(ql.Explain(ctx, f, ql.Port{Name: "a", Bits: 5}, ql.Port{Name: "b", Bits: -1})),
		failure(ql.Count(ctx, nil)),
		failure(ql.Difference(ctx, f, nil)),
		failure(ql.Difference(ctx, nil, f)),
		failure(ql.Difference(ctx, f, randomGates(t, rng, 5, 5))),
	} {
		if !errors.Is(err, ql.ErrInvalid) {
			t.Errorf("case %d gives %v", i, err)
		}
	}
}
