package abelian

import (
	"cmp"
	"math"
	"slices"
)

// An echo is two disjoint subsets of the core whose samples agree, whichever
// other variables of the core join both. Like twins they probably have equal
// sums, but they cost no queries and need no variables outside the core.
type echo struct {
	a, b     uint64
	evidence float64 // how unlikely their agreement would be by chance, in bits
}

const (
	maxEchoes   = 256
	maxEchoHead = 13 // there are 3^13/2 pairs of subsets
)

// echoHead returns how many variables echoes may hold: the first ones, as long as
// all their subsets have been sampled.
func (c *core) echoHead() (head int) {
	for head < min(len(c.variables), maxEchoHead) && len(c.byWidth[head+1]) == 1<<head {
		head++
	}
	return head
}

// echoes returns the most credible first.
func (c *core) echoes() (found []echo) {
	head := c.echoHead()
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
		c.Poll()
		others := all &^ both
		for a := both; a > both&^a; a = (a - 1) & both {
			b, evidence := both&^a, 0.0
			for u := others; labels[a|u] == labels[b|u]; u = (u - 1) & others {
				if evidence += surprises[labels[a|u]]; u == 0 {
					if evidence > float64(c.group.bits()) { // which makes up for the odds against
						found = append(found, echo{a, b, evidence})
					}
					break
				}
			}
		}
	}
	slices.SortStableFunc(found, func(x, y echo) int { return cmp.Compare(y.evidence, x.evidence) })
	return found[:min(len(found), maxEchoes)]
}

// someEchoes returns relations that might just fix the first coefficients. It
// takes the echoes in order, but passes over each with the given probability,
// since a single false one spoils them all.
func (c *core) someEchoes(echoes []echo, doubt float64) *lattice {
	relations := c.group.newLattice()
	relations.widen(c.echoHead())
	for _, e := range echoes {
		if c.Rand().Float64() >= doubt && relations.equate(subset{e.a}, subset{e.b}) && relations.index() <= float64(c.group.order) {
			break
		}
	}
	return relations
}
