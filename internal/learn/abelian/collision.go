package abelian

import (
	"cmp"
	"math"
	"slices"
)

// A collision is two disjoint subsets of the core whose samples agree, whichever
// other variables of the core join both. They probably have equal sums. Unlike
// the classes of a [rowPartition] they cost no queries.
type collision struct {
	a, b     uint64
	evidence float64 // how unlikely their agreement would be by chance, in bits
}

// collisionHead returns how many variables collisions may hold: the first ones, as long as
// all their subsets have been sampled.
func (c *core) collisionHead() (head int) {
	for head < min(len(c.variables), maxCollisionHead) && len(c.byWidth[head+1]) == 1<<head {
		head++
	}
	return head
}

// collisions returns the most credible first.
func (c *core) collisions() (found []collision) {
	head := c.collisionHead()
	all := uint64(1)<<head - 1
	labels := make([]label, all+1)
	for _, s := range c.samples {
		if s.set.width() <= head {
			labels[s.set[0]] = s.label
		}
	}
	surprise := func(l label) float64 { return math.Log2(float64(len(c.samples)) / float64(c.counts[l]+1)) }
	surprises := [accepted + 1]float64{rejected: surprise(rejected), accepted: surprise(accepted)}
	for both := uint64(1); both <= all; both++ {
		c.run.Poll()
		others := all &^ both
		for a := both; a > both&^a; a = (a - 1) & both {
			b, evidence := both&^a, 0.0
			for u := others; labels[a|u] == labels[b|u]; u = (u - 1) & others {
				evidence += surprises[labels[a|u]]
				if u == 0 {
					if evidence > float64(c.group.bits()) { // which makes up for the odds against
						found = append(found, collision{a, b, evidence})
					}
					break
				}
			}
		}
	}
	slices.SortStableFunc(found, func(x, y collision) int { return cmp.Compare(y.evidence, x.evidence) })
	return found[:min(len(found), maxCollisions)]
}

// someCollisions returns relations that might just fix the first coefficients. It
// takes the collisions in order, but passes over each with the given probability,
// since a single false one spoils them all.
func (c *core) someCollisions(collisions []collision, doubt float64) *lattice {
	relations := c.group.newLattice()
	relations.widen(c.collisionHead())
	for _, e := range collisions {
		if relations.index() <= float64(c.group.order) {
			break
		}
		if c.run.Rand().Float64() >= doubt {
			relations.equate(subset{e.a}, subset{e.b})
		}
	}
	return relations
}
