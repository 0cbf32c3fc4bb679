package monoid

import (
	"context"
	"math/rand/v2"

	"github.com/querylearn/querylearn/internal/base/fault"
)

// This file finds the commutators that Barrington's construction multiplies.

const maxPerfect = 1 << 16

// A Perfect is a subgroup that its commutators generate.
type Perfect struct {
	Elements []int // the identity first, which need not be the monoid's
	Recipes  map[int]Recipe
}

// A Recipe writes an element as Rest×[A, B]. Following Rest leads to the identity.
type Recipe struct{ Rest, A, B, Inverse int }

// Perfect returns a small perfect subgroup that is not trivial.
func (m *Monoid) Perfect(ctx context.Context) (Perfect, error) {
	s, members, err := perfectSubgroup(ctx, m)
	if err != nil {
		return Perfect{}, err
	}
	p := Perfect{Recipes: map[int]Recipe{s.identity: {Inverse: s.identity}}}
	for _, a := range members {
		p.Elements = append(p.Elements, s.elements[a])
	}
	// Random commutators give nearly every element, and products of them the rest.
	rng := rand.New(rand.NewPCG(1, 2))
	draw := func() int { return members[rng.IntN(len(members))] }
	for trial := 0; len(p.Recipes) < len(members) && ctx.Err() == nil; trial++ {
		rest, a, b := members[0], draw(), draw()
		if trial > 32*len(members) {
			rest = draw()
		}
		g := s.mul(rest, s.commutator(a, b))
		_, usable := p.Recipes[s.elements[rest]]
		if _, known := p.Recipes[s.elements[g]]; usable && !known {
			p.Recipes[s.elements[g]] = Recipe{s.elements[rest], s.elements[a], s.elements[b], s.elements[s.inverse(g)]}
		}
	}
	return p, ctx.Err()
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
