package compact

import (
	"context"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/bdd"
	"github.com/querylearn/querylearn/internal/model/logic"
)

// diagramsOf returns a diagram of each output, each in its own random order.
func diagramsOf(g *logic.Graph, outputs []logic.Lit, rng *rand.Rand) (diagrams []*bdd.Diagram) {
	for _, l := range outputs {
		b := bdd.NewBuilder(rng.Perm(g.Inputs()), 1<<20)
		diagrams = append(diagrams, b.Diagram(b.Import(context.Background(), g.Cone(l))))
	}
	return diagrams
}

// checked returns the network of some diagrams, after trying it on every input.
func checked(t *testing.T, inputs int, diagrams []*bdd.Diagram, work int64) *logic.Cone {
	t.Helper()
	c, err := Network(t.Context(), diagrams, work)
	if err != nil {
		t.Fatal(err)
	}
	for row := range uint64(1) << inputs {
		x, y := packed.PackWord(row), packed.NewVector(len(diagrams))
		c.EvalOutputs(x, y)
		for i, d := range diagrams {
			if y.At(i) != d.Eval(x) {
				t.Fatalf("output %d is wrong on %#x", i, row)
			}
		}
	}
	return c
}

func TestRandomCircuitsStayEquivalent(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for trial := range 120 {
		g := logic.New(t.Context(), 1+trial%12)
		lits := append(g.InputLits(), logic.False)
		pick := func() logic.Lit { return lits[rng.IntN(len(lits))].NotIf(rng.IntN(2) == 0) }
		for range rng.IntN(60) {
			lits = append(lits, []logic.Lit{g.And(pick(), pick()), g.Xor(pick(), pick()), g.Mux(pick(), pick(), pick())}[rng.IntN(3)])
		}
		diagrams := diagramsOf(g, []logic.Lit{pick(), pick(), pick(), lits[len(lits)-1]}, rng)
		work := int64(1) << (trial % 26) // so that the budget runs out at every stage
		c := checked(t, g.Inputs(), diagrams, work)
		if trial%10 == 0 && !reflect.DeepEqual(c, checked(t, g.Inputs(), diagrams, work)) {
			t.Errorf("trial %d gives two different networks", trial)
		}
	}
}

func TestAdderComesBackAsARipple(t *testing.T) {
	const bits = 6
	g := logic.New(t.Context(), 2*bits)
	x := g.InputLits()
	sum := g.AddMod(x[:bits], x[bits:], 1<<bits)
	c := checked(t, 2*bits, diagramsOf(g, sum, rand.New(rand.NewPCG(1, 2))), Thorough)
	if len(c.Gates) > 7*bits {
		t.Errorf("%d gates for %d bits", len(c.Gates), bits)
	}
}
