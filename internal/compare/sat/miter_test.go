package sat

import (
	"context"
	"errors"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/logic"
)

func TestSolversMatchBruteForce(t *testing.T) {
	const inputs = 5
	direct := func(ctx context.Context, g *logic.Graph, goal logic.Lit) (packed.Vector, bool, error) {
		return NewSolver(g).Solve(ctx, goal)
	}
	rng := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		g := logic.New(t.Context(), inputs)
		lits := g.InputLits()
		pick := func() logic.Lit { return lits[rng.IntN(len(lits))].NotIf(rng.IntN(2) == 0) }
		for range 20 {
			lits = append(lits, g.And(pick(), pick()), g.Xor(pick(), pick()))
		}
		goal := g.AndAll(pick(), pick(), pick(), pick())
		cone := g.Cone(goal)
		want := false
		for x := range uint64(1 << inputs) {
			want = want || cone.Eval(packed.PackWord(x))
		}
		for i, solve := range []func(context.Context, *logic.Graph, logic.Lit) (packed.Vector, bool, error){Satisfy, direct, sweep} {
			x, found, err := solve(t.Context(), g, goal)
			if err != nil || found != want || found && !cone.Eval(packed.Pack(x)) {
				t.Fatalf("solver %d gave %v, %v, %v; satisfiable is %v", i, x, found, err, want)
			}
		}
	}
}

// middleBit multiplies two numbers. Its XORs are native or made of ANDs.
func middleBit(g *logic.Graph, a, b []logic.Lit, xor func(a, b logic.Lit) logic.Lit) logic.Lit {
	sum := make([]logic.Lit, len(a))
	for i := range a {
		carry := logic.False
		for j := i; j < len(a); j++ {
			term := g.And(a[i], b[j-i])
			half := xor(sum[j], term)
			sum[j], carry = xor(half, carry), g.Or(g.And(sum[j], term), g.And(half, carry))
		}
	}
	return sum[len(a)-1]
}

func TestSweepProvesTwoVersionsOfAMultiplier(t *testing.T) {
	g := logic.New(t.Context(), 32)
	a, b := g.InputLits()[:16], g.InputLits()[16:]
	spelledOut := func(x, y logic.Lit) logic.Lit { return g.Or(g.And(x, y.Not()), g.And(x.Not(), y)) }
	differ := g.Xor(middleBit(g, a, b, g.Xor), middleBit(g, a, b, spelledOut))
	if _, found, err := sweep(t.Context(), g, differ); found || err != nil {
		t.Errorf("got %v, %v", found, err)
	}
	needle := g.AndAll(g.InputLits()...)
	if x, _, err := sweep(t.Context(), g, g.Or(differ, needle)); err != nil || x.Weight() != 32 {
		t.Errorf("with a needle got %v, %v", x, err)
	}
}

func TestSatisfyStopsWithItsContext(t *testing.T) {
	g := logic.New(t.Context(), 48)
	a, b := g.InputLits()[:24], g.InputLits()[24:]
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	// Proving that multiplication commutes would take years.
	if _, _, err := Satisfy(ctx, g, g.Xor(middleBit(g, a, b, g.Xor), middleBit(g, b, a, g.Xor))); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}
