package monoid_test

import (
	"testing"

	ql "github.com/querylearn/querylearn"
	"github.com/querylearn/querylearn/internal/algebra/gf"
	"github.com/querylearn/querylearn/internal/algebra/monoid"
	"github.com/querylearn/querylearn/internal/testing/targets/charactertest"
)

// lastPower multiplies out the powers of the augmentation ideal of the subgroup
// of elements whose order is a power of p.
func lastPower(g *monoid.Monoid, p int) int {
	f := gf.Prime(p)
	ideal := f.NewMatrix(1, g.Order())
	ideal[0].Set(g.Identity(), 1)
	for power := 0; ; power++ {
		var next gf.Matrix
		span := f.NewBasis()
		for b := range g.Order() {
			if g.Power(b, p*p*p*p*p) != g.Identity() {
				continue
			}
			for _, v := range ideal {
				product := f.NewVector(g.Order())
				for a, c := range v.Nonzero() {
					product.Set(g.Mul(a, b), c)
				}
				if product.AddScaled(p-1, v); span.Insert(product) {
					next = append(next, product)
				}
			}
		}
		if ideal = next; len(ideal) == 0 {
			return power
		}
	}
}

func TestSylow(t *testing.T) {
	for _, c := range []struct {
		group           ql.Monoid
		p               int
		index, exponent int
		elementary      bool
	}{
		{charactertest.Group("S3"), 3, 2, 2, true},
		{charactertest.Group("A4"), 2, 3, 3, true},
		{charactertest.Group("D4"), 2, 1, 1, false},
		{charactertest.Group("Q8"), 2, 1, 1, false},
		{charactertest.Group("D8"), 2, 1, 1, false},
		{charactertest.Group("D9"), 3, 2, 2, false},
		{charactertest.Group("Z5⋊Z4"), 5, 4, 4, true},
		{charactertest.Group("Heisenberg"), 3, 1, 1, false},
		{charactertest.Group("D4×Z3"), 2, 3, 3, false},
		{charactertest.Group("S3×Z4"), 3, 8, 4, true},
		{ql.Cyclic(32), 2, 1, 1, false},
	} {
		g := c.group.(*monoid.Monoid)
		s, err := g.Sylow(t.Context(), c.p)
		if degree := lastPower(g, c.p); err != nil || s.Degree != degree || s.Index != c.index || s.Exponent != c.exponent || s.Elementary != c.elementary {
			t.Errorf("%v: got %+v, %v; want %+v with degree %d", g, s, err, c, degree)
		}
	}
}
