package abelian

import (
	"cmp"
	"slices"
)

// An echo is two disjoint subsets of the core whose samples agree, whichever
// other variables of the core join both. Like twins they probably have equal
// sums, but they cost no queries and need no variables outside the core.
type echo struct {
	a, b     uint64
	evidence int // how often they agree on the answer that they agree on less
}

const (
	maxEchoVariables = 13 // there are 3^13/2 pairs of subsets
	minEvidence      = 3
)

// echoes searches the first variables of the core, whose subsets have all been
// sampled, and returns the most credible first.
func (c *core) echoes() (found []echo) {
	head := min(len(c.variables), c.group.bits()+1, maxEchoVariables)
	all := uint64(1)<<head - 1
	labels := make([]label, all+1)
	for _, s := range c.samples {
		if s.set.width() <= head {
			labels[s.set[0]] = s.label
		}
	}
	for both := uint64(1); both <= all; both++ {
		c.Poll()
		others := all &^ both
		for a := both; a > both&^a; a = (a - 1) & both {
			b := both &^ a
			var agreed [accepted + 1]int
			for u := others; labels[a|u] == labels[b|u]; u = (u - 1) & others {
				if agreed[labels[a|u]]++; u == 0 {
					if evidence := min(agreed[rejected], agreed[accepted]); evidence >= minEvidence {
						found = append(found, echo{a, b, evidence})
					}
					break
				}
			}
		}
	}
	slices.SortStableFunc(found, func(x, y echo) int { return cmp.Compare(y.evidence, x.evidence) })
	return found
}

// echoLattices returns the lattices that ever more of the echoes generate.
func (c *core) echoLattices() (lattices []*lattice) {
	relations := c.group.newLattice()
	for _, e := range c.echoes() {
		if c.Poll(); relations.equate(subset{e.a}, subset{e.b}) {
			lattices = append(lattices, relations.clone())
		}
	}
	return lattices
}
