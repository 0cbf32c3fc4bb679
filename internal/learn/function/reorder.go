package function

import (
	"math"

	"github.com/querylearn/querylearn/internal/algebra/gf"
	"github.com/querylearn/querylearn/internal/model/bdd"
)

// The cost of an order is the sum of bdd.WidthCost over its cuts.
const (
	narrowCost = 5 // for each level; below this no order is much better

	// The variables freed lately are sifted when the cost has grown by the first
	// factor, and all of them if it then stays above the second.
	siftGrowth, fullSiftGrowth = 1.15, 1.1

	// A new order must cut the cost to this share, since it wastes what is known
	// about the old. The given order is often the best in the end, so it needs more.
	reorderGain, firstReorderGain = 0.9, 0.6

	// Sifting everything waits while it has taken more work than this, for each
	// query asked.
	siftWorkPerQuery = 16_000
)

// reorder looks for a better order if the automaton has grown enough to need one.
func (l *grower) reorder() {
	cost := 0.0
	for level := range l.order {
		cost += bdd.WidthCost(len(l.cuts[level].states))
	}
	if l.direct || cost < siftGrowth*l.costs.sifted || cost <= narrowCost*float64(len(l.order)) {
		return
	}
	d := l.sifted()
	gain := reorderGain
	if !l.reordered {
		gain = firstReorderGain
	}
	if d.Cost < gain*cost {
		l.load(d)
		l.scheduleConfirmation()
		l.spend(500 * l.size())
		cost, l.tester.recent, l.reordered = d.Cost, l.tester.recent[:0], true
	}
	l.unsifted, l.costs.sifted = append(l.unsifted[:0], l.stage.fresh...), cost
}

// sifted returns the automaton in the best order that sifting finds.
func (l *grower) sifted() *bdd.Layered {
	d := l.snapshot().Layered()
	meter := func(work int) bool {
		l.siftWork += int64(work)
		l.spend(work)
		return true
	}
	d.SiftVariables(l.unsifted, 1, len(l.order), meter)
	if d.Cost < fullSiftGrowth*l.costs.fullySifted || l.siftWork > siftWorkPerQuery*int64(l.Asked()) {
		return d
	}
	d.Sift(meter)
	l.costs.fullySifted = d.Cost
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
