package program

import (
	"context"

	"github.com/querylearn/querylearn/internal/algebra/monoid"
	"github.com/querylearn/querylearn/internal/model/logic"
)

// A barrington emits, for any wire and any element of a perfect group, code
// whose product is that element if the wire is true and the identity otherwise.
type barrington struct {
	ctx      context.Context
	code     *assembler
	cone     *logic.Cone
	identity int
	recipes  map[int]monoid.Recipe
}

func (b *barrington) inverse(g int) int { return b.recipes[g].Inverse }

// Barrington returns a program for the first output of c over a monoid with a
// subgroup that is not solvable.
func Barrington(ctx context.Context, vars int, c *logic.Cone, m *monoid.Monoid) (*Program, error) {
	if leastLength(c) > MaxTranslated {
		return nil, errTooLong()
	}
	perfect, err := m.Perfect(ctx)
	if err != nil {
		return nil, err
	}
	b := &barrington{ctx, newAssembler(m), c, perfect.Elements[0], perfect.Recipes}
	// An element that is its own inverse makes parities short.
	target := perfect.Elements[1]
	for _, g := range perfect.Elements[1:] {
		if b.inverse(g) == g {
			target = g
			break
		}
	}
	b.emit(c.Outputs[0], target)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return b.code.finish(vars, target)
}

func leastLength(c *logic.Cone) int {
	lengths := make([]int, c.FirstGate(), c.Nodes())
	for i := range lengths {
		lengths[i] = 1
	}
	for _, gate := range c.Gates {
		length := lengths[gate.A.Node()] + lengths[gate.B.Node()]
		if !gate.IsXor() {
			length *= 2
		}
		lengths = append(lengths, min(length, MaxTranslated+1))
	}
	return lengths[c.Outputs[0].Node()]
}

func (b *barrington) emit(wire logic.Lit, g int) {
	switch node := wire.Node(); {
	case g == b.identity || wire == logic.False || b.code.tooLong || b.ctx.Err() != nil:
	case node > 0 && node < b.cone.FirstGate():
		b.code.choose(Literal{b.cone.Inputs[node-1], wire.Negated()}, g, b.identity)
	case wire.Negated():
		b.emit(wire.Not(), b.inverse(g))
		b.code.always(g)
	default:
		gate := b.cone.Gates[node-b.cone.FirstGate()]
		if gate.IsXor() { // x + y - 2xy
			b.emit(gate.A, g)
			b.emit(gate.B, g)
			g = b.inverse(b.code.m.Mul(g, g))
		}
		b.emitAnd(gate.A, gate.B, g)
	}
}

// emitAnd uses that a commutator vanishes if either of its operands does.
func (b *barrington) emitAnd(x, y logic.Lit, g int) {
	if g == b.identity || b.ctx.Err() != nil {
		return
	}
	r := b.recipes[g]
	b.emitAnd(x, y, r.Rest)
	b.emit(x, b.inverse(r.A))
	b.emit(y, b.inverse(r.B))
	b.emit(x, r.A)
	b.emit(y, r.B)
}
