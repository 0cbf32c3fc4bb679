package blackbox

import (
	"math"

	"github.com/querylearn/querylearn/internal/gf"
)

var (
	pSift1     = float64(1.15)
	pSiftF     = float64(1.1)
	pGain      = float64(0.9)
	pBlock     = 3
	pFirstGain = float64(0.6)
	pNarrow    = float64(5)
)

// reorder looks for a better order if the automaton has grown enough to need one.
func (l *grower) reorder() {
	cost := 0.0
	for level := range l.order {
		cost += widthCost(len(l.cuts[level].states))
	}
	if l.direct || cost < pSift1*l.costs.sifted || cost <= pNarrow*float64(len(l.order)) {
		return
	}
	d := l.ladder()
	poll := func() {
		l.spend(8 * int(d.work))
		d.work = 0
	}
	d.siftVariables(l.unsifted, 1, poll)
	if d.cost >= pSiftF*l.costs.fullySifted {
		for before := math.Inf(1); d.cost < 0.9*before; {
			before = d.cost
			for length := 1; length <= pBlock; length++ {
				d.siftVariables(l.order, length, poll)
			}
		}
		l.costs.fullySifted = d.cost
	}
	gain := pGain
	if !l.reordered {
		gain = pFirstGain
	}
	if d.cost < gain*cost {
		l.load(d)
		l.spend(500 * l.size())
		cost, l.tester.recent, l.reordered = d.cost, l.tester.recent[:0], true
	}
	l.unsifted, l.costs.sifted = append(l.unsifted[:0], l.stage.fresh...), cost
}

var pLinear = float64(1)

// isLowRank reports whether a table would learn the hypothesis in fewer queries
// than the trees do, because its states are combinations of a few.
func (l *grower) isLowRank() bool {
	budget := 0.0
	for level := range l.order {
		width := float64(len(l.cuts[level].states))
		budget += pLinear * width * math.Log2(width)
	}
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
			basis.Insert(both)
			vectors[r], _ = basis.Express(both)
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
