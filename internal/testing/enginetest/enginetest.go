// Package enginetest runs an engine for Boolean functions without the root package,
// for tests in the engine's own package.
package enginetest

import (
	"context"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/session"
)

// Config describes a run on a function of fewer than 64 variables, which are the bits
// of its argument. It has no checks and never enumerates, so the engine works alone.
func Config(vars int, seed uint64, target func(x uint64) bool) session.Config[bool] {
	return session.Config[bool]{
		Domain: session.Domain[bool]{
			Size:   math.Ldexp(1, vars),
			Sample: func(rng *rand.Rand) string { return string(packed.PackWord(rng.Uint64() >> (64 - vars))) },
		},
		Query:      func(_ context.Context, query string) (bool, error) { return target(packed.Bits(query).Word(0)), nil },
		MaxQueries: 1e7, MaxMemory: 1 << 30, MaxWork: 1, MaxRounds: 1e6,
		Workers: 1, BatchSize: 1, Votes: 1, Seed: seed, NoEnumeration: true,
	}
}

// Exact fails the test unless a model agrees with the target on every input.
func Exact(t testing.TB, vars int, h session.Model[packed.Bits, bool], target func(x uint64) bool) {
	t.Helper()
	for x := range uint64(1) << vars {
		if h.Eval(packed.PackWord(x)) != target(x) {
			t.Fatalf("the model is wrong on %#b", x)
		}
	}
}
