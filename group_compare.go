package querylearn

// This file proves a program over a group equal to the model that was learned
// from it.

import (
	"context"
	"maps"

	"github.com/querylearn/querylearn/internal/expand"
	"github.com/querylearn/querylearn/internal/gf"
)

// maxExpandedOrder is the order of the largest group whose programs are expanded.
const maxExpandedOrder = 256

// sameExpansion reports whether one function is a program over a p-group or a
// group like S3, and the other has the same canonical form. False proves nothing.
func sameExpansion(ctx context.Context, a, b Function) bool {
	if _, ok := a.(*program); !ok {
		a, b = b, a
	}
	p, ok := a.(*program)
	if !ok {
		return false
	}
	e := p.expander(ctx)
	if e == nil {
		return false
	}
	if _, found, decided := p.differByTrial(ctx, b); decided {
		return !found
	}
	var theirs expand.Sum
	switch b := b.(type) {
	case *bitAutomaton:
		theirs = e.Automaton(b.machine)
	case *decisionList:
		theirs = e.List(b.list())
	}
	if theirs == nil {
		return false
	}
	ours := e.Program(p.core)
	return ours != nil && maps.Equal(ours, theirs)
}

// expander returns nil unless the group is one whose programs have few terms.
func (p *program) expander(ctx context.Context) *expand.Expander {
	g := p.core.Monoid
	if g.Order() > maxExpandedOrder || !g.IsGroup() || g.IsAbelian() {
		return nil
	}
	v, err := g.Varieties(ctx)
	prime := v.DerivedOrders.Least()
	if err != nil || prime == 0 {
		return nil
	}
	sylow, err := g.Sylow(ctx, prime)
	if err != nil || sylow.Exponent > 2 {
		return nil
	}
	return expand.New(ctx, gf.Prime(prime), sylow.Exponent == 2)
}
