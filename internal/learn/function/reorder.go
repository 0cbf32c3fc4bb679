package function

// This file decides when to change the order of the variables. The cost of an order is
// the sum of [bdd.WidthCost] over its cuts.

import (
	"cmp"

	"github.com/querylearn/querylearn/internal/model/bdd"
)

// An orderSearch is what the learner keeps between its searches for an order.
type orderSearch struct {
	pattern  pattern // that the order follows; zero if none
	unsifted []int   // the variables freed since the last search
	work     int64

	sifted, fullySifted float64 // the cost after the last search, and the last of all variables
}

// A pattern is a rule that gives every variable a place, so that one which is freed later
// need not be sifted into it. It cuts the input into operands of one width and interleaves
// them, as suits adders and comparators. The given order is that of a single operand.
type pattern struct {
	width     int
	direction int // 1 from the least significant bit, or -1
}

func (p pattern) compare(a, b int) int { return p.direction * cmp.Or(a%p.width-b%p.width, a-b) }

// patternOf returns the pattern that an order hints at, by having many neighbours one
// distance apart, or zero.
func patternOf(order []int) (p pattern) {
	counts, rises := map[int]int{}, 0
	for i := 1; i < len(order); i++ {
		distance := max(order[i]-order[i-1], order[i-1]-order[i])
		counts[distance]++
		if distance >= minOperandBits && counts[distance] > counts[p.width] {
			p.width = distance
		}
	}
	if counts[p.width] < max(minOperandPairs, len(order)/4) {
		return pattern{}
	}
	for i := 1; i < len(order); i++ {
		rises += cmp.Compare(order[i]%p.width, order[i-1]%p.width)
	}
	p.direction = cmp.Or(cmp.Compare(rises, 0), 1)
	return p
}

// reorder looks for a better order if the graph has grown enough to need one.
func (l *kvLearner) reorder() {
	s, cost := &l.ordering, 0.0
	for level := range l.order {
		cost += bdd.WidthCost(len(l.cuts[level].states))
	}
	// Changes are weighed against a stretch of the order, since in a long one a few
	// misplaced variables hardly show in the total.
	stretch, gain := min(1, stretchLevels/float64(len(l.order))), reorderGain
	if s.pattern != (pattern{}) {
		stretch, gain = 1, patternGain
	}
	if l.direct || cost <= narrowCost*float64(len(l.order)) || cost < s.sifted*(1+siftGrowth*stretch) {
		return
	}

	d := l.snapshot().Layered()
	l.meter(100 * l.size())
	d.SiftVariables(s.unsifted, 1, len(l.order), l.meter)
	if d.Cost >= s.fullySifted*(1+fullSiftGrowth*stretch) && s.work <= siftWorkPerQuery*int64(l.run.Asked()) {
		d.Sift(l.meter)
		s.fullySifted = d.Cost
	}
	if d.Cost < cost*(1-gain*stretch) {
		s.pattern = pattern{}
		if p := patternOf(d.Order); p != (pattern{}) {
			regular := l.snapshot().Layered()
			if regular.Sort(p.compare, 4*cost, l.meter) && regular.Cost <= patternSlack*d.Cost {
				s.pattern, d = p, regular
			}
		}
		l.load(d)
		l.oracle.spend(500 * l.size())
		cost = d.Cost
	}
	s.unsifted, s.sifted = append(s.unsifted[:0], l.stage.fresh...), cost
}

func (l *kvLearner) meter(work int) bool {
	l.ordering.work += int64(work)
	l.oracle.spend(work)
	return true
}
