package blackbox

// This file grows the subcube: it finds the variables that matter, and chooses
// their levels.

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/querylearn/querylearn/internal/packed"
)

var pGallop = float64(1)

// shrink is given a counterexample that is none once it is moved into the
// subcube. It moves as many variables as it can back to the base point, and
// returns the others, or nil if they are more than limit.
func (l *grower) shrink(x packed.Vector, limit int) (needed []int) {
	var departed []int
	for i, word := range x {
		for word = (word ^ l.base[i]) &^ l.free()[i]; word != 0; word &= word - 1 {
			departed = append(departed, i<<6|bits.TrailingZeros64(word))
		}
	}
	predicted := l.eval(x)
	x.Blend(l.free(), x, l.base)
	failsWith := func(count int) bool {
		copy(l.scratch, x)
		for _, variable := range departed[:count] {
			l.scratch.Flip(variable)
		}
		return l.ask(l.scratch) != predicted
	}

	// The next variable is often near the last one found, so those come first.
	centre, reach := l.lastFreed, &l.gaps[0]
	for len(needed) < limit {
		slices.SortStableFunc(departed, func(a, b int) int { return cmp.Compare(max(a-centre, centre-a), max(b-centre, centre-b)) })
		l.spend(64 * len(departed))
		passes, fails := 0, len(departed)
		for stride := int(math.Exp2(*reach) + 0.5); fails-passes > 1; stride *= 2 {
			count := (passes + fails) / 2
			if pGallop > 0 {
				count = min(count, passes+stride)
			}
			if failsWith(count) {
				fails = count
			} else {
				passes = count
			}
		}
		*reach += (math.Log2(float64(fails)) - *reach) / 4
		centre, reach = departed[passes], &l.gaps[1]
		needed, departed = append(needed, centre), departed[:passes]
		if x.Flip(centre); len(departed) == 0 || failsWith(0) {
			return needed
		}
	}
	return nil
}

var pDepart = float64(1)
var pPlace = float64(1)
var pTrials = 2

// enlarge frees the variables on which x, a counterexample, leaves the subcube.
func (l *grower) enlarge(x packed.Vector, variables []int) {
	l.lastFreed = variables[0]
	l.spend(4 * len(variables) * (l.size() + len(l.order)*len(x)))
	l.hold(int64(len(variables)) * int64(l.width()+1) * l.stateBytes())
	slices.Sort(variables)
	l.unsifted = append(l.unsifted, variables...)
	defer func() {
		for _, variable := range variables {
			if pDepart > 0 {
				l.sortDepartures(variable)
			}
			for _, r := range l.cuts[l.levelOf[variable]].states {
				l.tester.note(r)
			}
		}
	}()
	if !l.reordered {
		for _, variable := range variables {
			level, _ := slices.BinarySearch(l.order, variable)
			l.insert(variable, level)
		}
		return
	}
	limit := len(l.order) // the deepest place that suits x
	if pPlace == 1 {
		limit = 0
		for _, variable := range variables {
			limit = max(limit, l.besideNeighbour(variable))
		}
	}
	suits := limit
	if pPlace > 0 && l.forgets(x, limit) {
		for suits = 0; limit-suits > 1; {
			if cut := (suits + limit) / 2; l.forgets(x, cut) {
				limit = cut
			} else {
				suits = cut
			}
		}
	} else if pPlace == 1 {
		limit = len(l.order)
	}
	for _, variable := range variables {
		level := min(l.besideNeighbour(variable), limit)
		if pPlace == 2 {
			level = limit
		}
		l.insert(variable, level)
		limit++
	}
}

// besideNeighbour returns a level next to that of the nearest free variable by
// number, on the side away from the second nearest.
func (l *grower) besideNeighbour(variable int) int {
	first, second := -1, -1 // levels
	gap := func(level int) int { return max(l.order[level]-variable, variable-l.order[level]) }
	for level := range l.order {
		if first < 0 || gap(level) < gap(first) {
			first, second = level, first
		} else if second < 0 || gap(level) < gap(second) {
			second = level
		}
	}
	if second < 0 {
		return 0
	}
	between := (l.order[first] < variable) != (l.order[second] < variable)
	if (second < first) != between {
		return first + 1
	}
	return first
}

// forgets reports whether the diagram has by some cut lost what makes x a
// counterexample: another prefix that leads to the same node is none.
func (l *grower) forgets(x packed.Vector, cut int) bool {
	if cut == 0 {
		return false
	}
	r, predicted := l.descend(l.root, x, cut), l.eval(x)
	for trial := range pTrials {
		y := l.scratch
		for i, m := range l.cuts[cut].above {
			if y[i] = x[i] ^ m; trial > 0 {
				y[i] ^= l.Rand().Uint64() & m
			}
		}
		if l.reach(y, r, l.Rand(), walkFollow); l.ask(y) == predicted {
			return true
		}
	}
	return false
}
