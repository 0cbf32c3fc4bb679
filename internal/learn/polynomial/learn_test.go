package polynomial

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/querylearn/querylearn/internal/algebra/gf"
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/session"
	"github.com/querylearn/querylearn/internal/testing/enginetest"
)

// A polynomial that is 0 or 1 everywhere is unique, so the learner must find the
// coefficients that Möbius inversion of the truth table gives.
func TestLearnFindsTheCoefficients(t *testing.T) {
	const vars = 11
	for seed := range uint64(12) {
		rng, field := rand.New(rand.NewPCG(seed, 1)), gf.Prime(2+int(seed%2))
		var products [5]uint64
		for i := range products {
			a, b := rng.IntN(vars), rng.IntN(vars)
			products[i] = 1<<a | 1<<b
		}
		target := func(x uint64) bool {
			sum := 0
			for _, p := range products {
				if x&p == p {
					sum++
				}
			}
			return sum%field.Order() == 1
		}
		want := make([]int, 1<<vars)
		for x := range want {
			if target(uint64(x)) {
				want[x] = 1
			}
		}
		for v := range vars {
			for x := range want {
				want[x] = field.Sub(want[x], x>>v&1*want[x&^(1<<v)])
			}
		}

		class := Class{Field: field, Vars: vars, Degree: vars} // with no bound it searches
		if seed%3 == 0 {
			class.Degree, class.Bounded = 2*(field.Order()-1), true
		}
		h, _, err := session.Learn(t.Context(), enginetest.Config(vars, seed, target), nil, Zero(field, vars), func(r *Run) { Learn(r, class) })
		got := make([]int, len(want))
		for coeff, variables := range h.Terms {
			got[new(packed.Arena).PackOnes(variables).Word(0)] = coeff
		}
		if err != nil || !slices.Equal(got, want) {
			t.Fatalf("seed %d: wrong coefficients for %b, error %v", seed, products, err)
		}
	}
}
