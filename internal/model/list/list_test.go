package list

import (
	"errors"
	"math/rand/v2"
	"testing"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/logic"
)

// memorize returns a chain that is true on so many random inputs.
func memorize(vars, modulus, degree, examples int) *Chain {
	h, rng, x := NewChain(vars, modulus, degree), rand.New(rand.NewPCG(1, 2)), packed.NewVector(vars)
	for range examples {
		x.Randomize(vars, rng)
		if next, _ := h.Corrected(packed.Pack(x), true); next != nil {
			h = next
		}
	}
	return h
}

func TestRulesAndGatesAgreeWithTheChain(t *testing.T) {
	const vars = 7
	for _, modulus := range []int{2, 3, 4, 6} {
		h, g := memorize(vars, modulus, 2, 20), logic.New(t.Context(), vars)
		cone := g.Cone(h.Lower(g, g.InputLits()))
		for i := range uint64(1 << vars) {
			if x := packed.PackWord(i); h.List().Eval(x) != h.Eval(x) || cone.Eval(x) != h.Eval(x) {
				t.Fatalf("modulo %d they differ on %b", modulus, i)
			}
		}
	}
}

func TestCountMonomials(t *testing.T) {
	for _, c := range [][3]int{{0, 3, 1}, {18, 18, 1 << 18}, {723, 2, 1 + 723 + 723*361}, {1<<18 - 1, 1, 1 << 18}, {1 << 24, 9, MaxMonomials + 1}} {
		if got := CountMonomials(c[0], c[1]); got != c[2] {
			t.Errorf("%v: got %d", c, got)
		}
	}
}

func TestLowerRefusesBeforeAnyGate(t *testing.T) {
	const vars = 90
	long := make(Polynomial, 0, 1<<17)
	for i := range cap(long) {
		long = append(long, Term{1 + i, []int{i % vars, i / vars % vars, i / vars / vars}})
	}
	for _, m := range []Model{memorize(vars, 2, 2, 2000), NewList(vars, MaxModulus, Rule{long, true}, Rule{long, false})} {
		g := logic.New(t.Context(), vars)
		m.Lower(g, g.InputLits())
		if !errors.Is(g.Err(), fault.ErrLimit) || g.Nodes() > 1+vars {
			t.Errorf("%T: %v after %d nodes", m, g.Err(), g.Nodes())
		}
	}
}
