package function

import (
	"math"

	"github.com/querylearn/querylearn/internal/algebra/gf"
)

// The cost of an order is the sum of widthCost over its cuts.
const (
	narrowCost = 5 // for each level; below this no order is much better

	// The variables freed lately are sifted when the cost has grown by the first
	// factor, and all of them if it then stays above the second.
	siftGrowth, fullSiftGrowth = 1.15, 1.1

	// A new order must cut the cost to this share, since it wastes what is known
	// about the old. The given order is often the best in the end, so it needs more.
	reorderGain, firstReorderGain = 0.9, 0.6

	maxBlock   = 3   // levels that move together
	siftRadius = 128 // levels that an old variable moves at once

	// Sifting everything waits while it has taken more work than this, for each
	// query asked.
	siftWorkPerQuery = 16_000
)

// reorder looks for a better order if the automaton has grown enough to need one.
func (l *grower) reorder() {
	cost := 0.0
	for level := range l.order {
		cost += widthCost(len(l.cuts[level].states))
	}
	if l.direct || cost < siftGrowth*l.costs.sifted || cost <= narrowCost*float64(len(l.order)) {
		return
	}
	d := l.sifted()
	gain := reorderGain
	if !l.reordered {
		gain = firstReorderGain
	}
	if d.cost < gain*cost {
		l.load(d)
		l.scheduleConfirmation()
		l.spend(500 * l.size())
		cost, l.tester.recent, l.reordered = d.cost, l.tester.recent[:0], true
	}
	l.unsifted, l.costs.sifted = append(l.unsifted[:0], l.stage.fresh...), cost
}

// sifted returns the automaton in the best order that sifting finds.
func (l *grower) sifted() *ladder {
	d := l.ladder()
	poll := func() {
		l.siftWork += 8 * int64(d.work)
		l.spend(8 * d.work)
		d.work = 0
	}
	d.siftVariables(l.unsifted, 1, len(l.order), poll)
	if d.cost < fullSiftGrowth*l.costs.fullySifted || l.siftWork > siftWorkPerQuery*int64(l.Asked()) {
		return d
	}
	for before := math.Inf(1); d.cost < 0.9*before; {
		before = d.cost
		for length := 1; length <= maxBlock; length++ {
			d.siftVariables(d.order, length, siftRadius, poll)
		}
	}
	l.costs.fullySifted = d.cost
	return d
}

// isLowRank reports whether a table would learn the hypothesis in fewer queries
// than the trees do, because its states are combinations of a few.
func (l *grower) isLowRank() bool {
	budget := 0.0
	for level := range l.order {
		width := float64(len(l.cuts[level].states))
		budget += width * math.Log2(width)
	}
	// A random function has a table no larger than its diagram, but not a small one.
	budget = min(budget, math.Ldexp(0.5, len(l.order)))

	// Write each state in a basis of its cut, from the bottom up.
	vectors := make([]gf.Vector, len(l.nodes))
	vectors[0], vectors[1] = l.field.VectorOf(0), l.field.VectorOf(1)
	for level, rank := len(l.order)-1, 1; level >= 0; level-- {
		basis := l.field.NewBasis()
		for _, r := range l.cuts[level].states {
			both := l.field.NewVector(2 * rank)
			for bit, child := range l.nodes[r].Child {
				for i, weight := range vectors[child].Nonzero() {
					both.Set(bit*rank+i, weight)
				}
			}
			vectors[r], _ = basis.Include(both)
			l.spend(200 + int(l.field.Bytes(basis.Rank(), rank)))
			if float64(basis.Rank())*float64(basis.Rank()) > budget {
				return false
			}
		}
		rank = basis.Rank()
		budget -= float64(rank) * float64(rank)
	}
	return true
}
