package abelian

import (
	"slices"
	"testing"

	"github.com/querylearn/querylearn/internal/algebra/monoid"
	"github.com/querylearn/querylearn/internal/session"
	"github.com/querylearn/querylearn/internal/testing/enginetest"
)

func cyclicGroup(t *testing.T, order int) *Group {
	m, err := monoid.Cyclic(order)
	if err != nil {
		t.Fatal(err)
	}
	return NewGroup(m)
}

func TestLearnIsExact(t *testing.T) {
	const vars = 12
	for _, c := range []struct{ modulus, below uint64 }{{2, 1}, {6, 1}, {7, 3}, {19, 1}, {21, 8}} {
		g, target := cyclicGroup(t, int(c.modulus)), func(x uint64) bool { return (x+3)%c.modulus < c.below }
		h, _, err := session.Learn(t.Context(), enginetest.Config(vars, 1, target), nil, g.Constant(vars, false), func(r *Run) { Learn(r, g, vars) })
		if err != nil {
			t.Fatalf("%+v: %v", c, err)
		}
		enginetest.Exact(t, vars, h, target)
	}
}

// The tests of the rare answer must not favour any value of any field, even among the
// variables of the core.
func TestAcceptedTestsAreSpread(t *testing.T) {
	const vars, modulus = 32, 97
	var accepted []uint64
	cfg := enginetest.Config(vars, 1, func(x uint64) bool {
		if x%modulus == 1 {
			accepted = append(accepted, x)
		}
		return x%modulus == 1
	})
	cfg.Checks = 1
	g := cyclicGroup(t, modulus)
	_, outcome, err := session.Learn(t.Context(), cfg, nil, g.Constant(vars, false), func(r *Run) { Learn(r, g, vars) })
	if err != nil || outcome.Guarantee != session.Promised || len(accepted) < 900 {
		t.Fatalf("%+v after %d accepted inputs, %v", outcome, len(accepted), err)
	}
	for at := range vars - 2 {
		var counts [8]int
		for _, x := range accepted[len(accepted)-800:] {
			counts[x>>at&7]++
		}
		if slices.Min(counts[:]) < 50 {
			t.Errorf("the field at bit %d took its values %v times", at, counts)
		}
	}
}
