package monoid

import "context"

// A subgroup is a group inside a monoid, whose identity may be any idempotent.
// Its methods stop early, with meaningless results, once ctx ends.
type subgroup struct {
	ctx      context.Context
	m        *Monoid
	identity int
	elements []int
	index    []int32 // of each element in elements
	whole    *closure
}

// newSubgroup takes index, which has room for every element of m, as scratch
// space. Subgroups that share no element may share it.
func newSubgroup(ctx context.Context, m *Monoid, c regularClass, index []int32) *subgroup {
	s := &subgroup{ctx: ctx, m: m, identity: c.idempotent, elements: c.subgroup, index: index}
	for i, a := range s.elements {
		index[a] = int32(i)
	}
	s.whole = s.trivial()
	// Walking from both ends finds unlike elements, which generate more.
	for i := range s.elements {
		s.whole.add(len(s.elements) - 1 - i)
		s.whole.add(i)
	}
	return s
}

// wholeGroup returns a group as a subgroup of itself.
func wholeGroup(ctx context.Context, m *Monoid) *subgroup {
	s := &subgroup{ctx: ctx, m: m, identity: m.identity, elements: make([]int, m.order), index: make([]int32, m.order)}
	for a := range m.order {
		s.elements[a], s.index[a] = a, int32(a)
	}
	s.whole = s.trivial()
	for _, g := range m.Generators() {
		s.whole.add(g)
	}
	return s
}

// From here on an element is its position in s.elements.

func (s *subgroup) mul(a, b int) int {
	if len(s.elements) == s.m.order { // the positions are the elements
		return s.m.mul(a, b)
	}
	return int(s.index[s.m.mul(s.elements[a], s.elements[b])])
}

func (s *subgroup) inverse(a int) int {
	return int(s.index[s.m.Power(s.elements[a], 2*len(s.elements)-1)])
}

func (s *subgroup) commutator(a, b int) int { return s.mul(s.inverse(s.mul(b, a)), s.mul(a, b)) }

func (s *subgroup) trivial() *closure {
	return newGroupClosure(s.ctx, len(s.elements), int(s.index[s.identity]), s.mul)
}

// commutators returns [a, b] for normal subgroups a and b. It is the normal
// closure of the commutators of their generators.
func (s *subgroup) commutators(a, b *closure) *closure {
	c := s.trivial()
	for _, x := range a.gens {
		for _, y := range b.gens {
			c.add(s.commutator(x, y))
		}
	}
	for i := 0; i < len(c.gens); i++ {
		for _, y := range s.whole.gens {
			c.add(s.commutator(c.gens[i], y))
		}
	}
	return c
}

// A series is a falling chain of subgroups that starts with the whole group.
type series []*closure

func (s series) last() *closure { return s[len(s)-1] }

// descend repeats a step until it changes nothing.
func (s *subgroup) descend(step func(*closure) *closure) series {
	terms := series{s.whole}
	for len(terms.last().elements) > 1 {
		next := step(terms.last())
		if len(next.elements) >= len(terms.last().elements) {
			break
		}
		terms = append(terms, next)
	}
	return terms
}

// derivedSeries ends in the trivial group just if the group is solvable.
func (s *subgroup) derivedSeries() series {
	return s.descend(func(h *closure) *closure { return s.commutators(h, h) })
}

// centralSeries ends in the trivial group just if the group is nilpotent.
func (s *subgroup) centralSeries() series {
	return s.descend(func(h *closure) *closure { return s.commutators(h, s.whole) })
}
