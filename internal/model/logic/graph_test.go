package logic

import (
	"errors"
	"math/rand/v2"
	"testing"

	"github.com/querylearn/querylearn/internal/base/packed"
)

// Six inputs make a truth table one word, against which each cone is checked.
func TestConesMatchTruthTablesAndGatesAreMerged(t *testing.T) {
	const inputs = 6
	rng, g := rand.New(rand.NewPCG(1, 1)), New(t.Context(), 0)
	for range 20 {
		g.Reset(inputs)
		lits, tables := g.InputLits(), make([]uint64, inputs)
		for x := range 64 {
			for i := range inputs {
				tables[i] |= uint64(x>>i&1) << x
			}
		}
		for range 300 {
			a, b := rng.IntN(len(lits)), rng.IntN(len(lits))
			join, table := g.Xor, tables[a]^tables[b]
			if rng.IntN(3) == 0 {
				join, table = g.Or, tables[a]|tables[b]
			}
			l, nodes := join(lits[a], lits[b]), g.Nodes()
			if join(lits[b], lits[a]) != l || g.Nodes() != nodes {
				t.Fatal("a gate was made twice")
			}
			lits, tables = append(lits, l.Not()), append(tables, ^table)
		}
		for i, l := range lits {
			cone := g.Cone(l)
			for x := range uint64(64) {
				if cone.Eval(packed.PackWord(x)) != (tables[i]>>x&1 != 0) {
					t.Fatalf("literal %d is wrong on %06b", i, x)
				}
			}
		}
	}
}

func TestAStoppedGraphKeepsItsFirstReason(t *testing.T) {
	g, first := New(t.Context(), 2), errors.New("first")
	g.Stop(first)
	g.Stop(errors.New("second"))
	if g.And(g.Input(0), g.Input(1)); g.Err() != first || g.Nodes() != 3 {
		t.Errorf("%d nodes and the error %v", g.Nodes(), g.Err())
	}
}
