package abelian

import (
	"slices"

	"github.com/querylearn/querylearn/internal/algebra/gf"
)

// A set of elements remembers the order in which they came.
type set struct {
	list []element
	has  []bool
}

func (g *Group) newSet(members ...element) *set {
	s := &set{has: make([]bool, g.order)}
	for _, a := range members {
		s.insert(a)
	}
	return s
}

func (s *set) insert(a element) (added bool) {
	if s.has[a] {
		return false
	}
	s.list, s.has[a] = append(s.list, a), true
	return true
}

// generate grows a subgroup until it holds a.
func (g *Group) generate(subgroup *set, a element) {
	if subgroup.has[a] {
		return
	}
	for i := 0; i < len(subgroup.list); i++ {
		subgroup.insert(g.add(subgroup.list[i], a))
	}
}

// stabilizer returns the subgroup of the candidates that map members onto itself.
func (g *Group) stabilizer(members *set, candidates []element) *set {
	subgroup := g.newSet(0)
	witnesses := slices.Clone(members.list)
	for _, shift := range candidates {
		if subgroup.has[shift] {
			continue
		}
		i := slices.IndexFunc(witnesses, func(a element) bool { return !members.has[g.add(a, shift)] })
		if i < 0 {
			g.generate(subgroup, shift)
		} else {
			// A member near the edge of the set refutes the next shift too.
			witnesses[0], witnesses[i] = witnesses[i], witnesses[0]
		}
	}
	return subgroup
}

// quotient returns the cyclic factors of a subgroup modulo a smaller one.
func (g *Group) quotient(subgroup, kernel *set) (factors []factor) {
	for _, sylow := range gf.Factor(g.exponent) {
		// Each factor of at least this order multiplies by the prime the number
		// of elements that the order kills.
		p, first, before := sylow.Prime, len(factors), len(kernel.list)
		for order := p; order <= sylow.Value(); order *= p {
			killed := 0
			for _, a := range subgroup.list {
				if kernel.has[g.times(order, a)] {
					killed++
				}
			}
			for i := first; before < killed; i, before = i+1, before*p {
				if i == len(factors) {
					factors = append(factors, factor{prime: p})
				}
				factors[i].order = order
			}
		}
	}
	return factors
}

// A homomorphism of a group into itself is known on a subgroup.
type homomorphism struct {
	domain *set
	image  []element
}

func newHomomorphism(g *Group) *homomorphism {
	return &homomorphism{g.newSet(0), make([]element, g.order)}
}

func (h *homomorphism) restart() {
	for _, a := range h.domain.list[1:] {
		h.domain.has[a] = false
	}
	h.domain.list = h.domain.list[:1]
}

// extend makes the map take from to to, unless no homomorphism could.
func (h *homomorphism) extend(g *Group, from, to element) bool {
	a, b := from, to
	for !h.domain.has[a] {
		a, b = g.add(a, from), g.add(b, to)
	}
	if h.image[a] != b {
		return false
	}
	for i := 0; i < len(h.domain.list); i++ {
		a := h.domain.list[i]
		next := g.add(a, from)
		if h.domain.insert(next) {
			h.image[next] = g.add(h.image[a], to)
		}
	}
	return true
}
