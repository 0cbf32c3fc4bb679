package monoid

import (
	"context"
	"math/rand/v2"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/model/logic"
)

const maxPerfect = 1 << 16

// A recipe writes an element as rest×[a, b].
type recipe struct {
	rest, a, b int
	known      bool
}

// A barrington emits, for any wire and any element of a perfect group, code
// whose product is that element if the wire is true and the identity otherwise.
type barrington struct {
	*subgroup
	code    *assembler
	cone    *logic.Cone
	recipes []recipe
}

// Barrington returns a program for the first output of c over a monoid with a
// subgroup that is not solvable.
func Barrington(ctx context.Context, vars int, c *logic.Cone, m *Monoid) (*Program, error) {
	if leastLength(c) > MaxTranslated {
		return nil, errTooLong()
	}
	s, perfect, err := perfectSubgroup(ctx, m)
	if err != nil {
		return nil, err
	}
	b := &barrington{s, newAssembler(m), c, s.recipes(perfect)}
	// An element that is its own inverse makes parities short.
	target := perfect[1]
	for _, g := range perfect[1:] {
		if s.mul(g, g) == perfect[0] {
			target = g
			break
		}
	}
	b.emit(c.Outputs[0], target)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return b.code.finish(vars, s.elements[target])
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

// perfectSubgroup returns the least last term of a derived series that is not
// trivial, as elements of a maximal subgroup. The identity is first.
func perfectSubgroup(ctx context.Context, m *Monoid) (best *subgroup, perfect []int, err error) {
	g, err := newGreen(ctx, m)
	if err != nil {
		return nil, nil, err
	}
	index := make([]int32, m.order)
	for _, c := range g.regularClasses() {
		if len(c.subgroup) < 60 { // the order of A5, the least group that is not solvable
			continue
		}
		s := newSubgroup(ctx, m, c, index)
		if last := s.derivedSeries().last(); len(last.elements) > 1 && (best == nil || len(last.elements) < len(perfect)) {
			best, perfect = s, last.elements
		}
	}
	switch {
	case ctx.Err() != nil:
		return nil, nil, ctx.Err()
	case best == nil:
		return nil, nil, fault.Invalid("every subgroup of %v is solvable; Barrington's construction needs one that is not, as S5 is", m)
	case len(perfect) > maxPerfect:
		return nil, nil, fault.Limit("the perfect subgroup of %v has more than %d elements; S5 is enough", m, maxPerfect)
	}
	return best, perfect, nil
}

// recipes tries random commutators, and then products of them for the few
// elements, if any, that are not commutators themselves.
func (s *subgroup) recipes(perfect []int) []recipe {
	recipes := make([]recipe, len(s.elements))
	recipes[perfect[0]].known = true
	rng := rand.New(rand.NewPCG(1, 2))
	draw := func() int { return perfect[rng.IntN(len(perfect))] }
	for trial, missing := 0, len(perfect)-1; missing > 0 && s.ctx.Err() == nil; trial++ {
		r := recipe{perfect[0], draw(), draw(), true}
		if trial > 32*len(perfect) {
			r.rest = draw()
		}
		if g := s.mul(r.rest, s.commutator(r.a, r.b)); recipes[r.rest].known && !recipes[g].known {
			recipes[g] = r
			missing--
		}
	}
	return recipes
}

func (b *barrington) emit(wire logic.Lit, g int) {
	switch node := wire.Node(); {
	case b.elements[g] == b.identity || wire == logic.False || b.code.tooLong || b.ctx.Err() != nil:
	case node > 0 && node < b.cone.FirstGate():
		b.code.choose(Literal{b.cone.Inputs[node-1], wire.Negated()}, b.elements[g], b.identity)
	case wire.Negated():
		b.emit(wire.Not(), b.inverse(g))
		b.code.always(b.elements[g])
	default:
		gate := b.cone.Gates[node-b.cone.FirstGate()]
		if gate.IsXor() { // x + y - 2xy
			b.emit(gate.A, g)
			b.emit(gate.B, g)
			g = b.inverse(b.mul(g, g))
		}
		b.emitAnd(gate.A, gate.B, g)
	}
}

// emitAnd uses that a commutator vanishes if either of its operands does.
func (b *barrington) emitAnd(x, y logic.Lit, g int) {
	if b.elements[g] == b.identity || b.ctx.Err() != nil {
		return
	}
	r := b.recipes[g]
	b.emitAnd(x, y, r.rest)
	b.emit(x, b.inverse(r.a))
	b.emit(y, b.inverse(r.b))
	b.emit(x, r.a)
	b.emit(y, r.b)
}
