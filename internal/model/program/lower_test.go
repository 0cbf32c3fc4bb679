package program

import (
	"errors"
	"math/rand/v2"
	"testing"

	"github.com/querylearn/querylearn/internal/algebra/monoid"
	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/logic"
)

func randomProgram(t *testing.T, points, vars, length int) *Program {
	m, err := monoid.Symmetric(points)
	if err != nil {
		t.Fatal(err)
	}
	rng, code := rand.New(rand.NewPCG(1, 2)), make([]Instruction, length)
	for i := range code {
		code[i] = Instruction{i % vars, rng.IntN(m.Order()), rng.IntN(m.Order())}
	}
	return New(vars, m, code, []int{0, 1, 5})
}

func TestGatesComputeTheProduct(t *testing.T) {
	p, g := randomProgram(t, 4, 8, 150), logic.New(t.Context(), 8)
	cone := g.Cone(p.Lower(g, g.InputLits()))
	for x := range uint64(1 << 8) {
		product := p.Monoid.Identity()
		for _, in := range p.Code {
			product = p.Monoid.Mul(product, [2]int{in.Zero, in.One}[x>>in.Var&1])
		}
		if input := packed.PackWord(x); p.Product(input) != product || cone.Eval(input) != p.Accepts(product) {
			t.Fatalf("wrong on %b", x)
		}
	}
}

// The first program is too wide, and the second too long.
func TestLowerRefusesEarly(t *testing.T) {
	for _, c := range []struct{ points, length int }{{12, 64}, {7, 3000}} {
		g := logic.New(t.Context(), 64)
		randomProgram(t, c.points, 64, c.length).Lower(g, g.InputLits())
		if !errors.Is(g.Err(), fault.ErrLimit) || g.Nodes() > logic.MaxGates/16 {
			t.Errorf("%+v: %v after %d gates", c, g.Err(), g.Nodes())
		}
	}
}
