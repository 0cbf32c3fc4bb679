package logic

import "testing"

// On constants the graph folds every gate, so the result is a constant too.
func TestResidueArithmetic(t *testing.T) {
	g := New(t.Context(), 0)
	for m := 2; m <= 17; m++ {
		for a := range m {
			for b := range m {
				x, y := ResidueIf(True, a, m), ResidueIf(True, b, m)
				if g.Equals(g.AddMod(x, y, m), (a+b)%m) != True || g.Equals(g.ScaleMod(x, b, m), a*b%m) != True || g.Equals(x, b) != Const(a == b) {
					t.Fatalf("wrong on %d and %d modulo %d", a, b, m)
				}
			}
		}
	}
}
