package function

// This file grows the subcube: it finds the variables that matter, and chooses
// their levels.

import (
	"math"
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/learn/search"
)

// A supportSearch remembers where the variables that matter have been found.
type supportSearch struct {
	lastFreed int
	logRuns   [2]float64 // how far shrink has had to look for a first and a later variable
}

// shrink is given a counterexample that is none once it is moved into the
// subcube. It moves as many variables as it can back to the base point, and
// returns the others, or nil if they are more than limit.
func (l *kvLearner) shrink(x packed.Vector, limit int) (needed []int) {
	predicted := l.eval(x)
	departures := slices.Clone(x).Blend(l.free(), l.base, x)
	departures.Xor(l.base)
	x.Xor(departures)
	suspects := slices.Collect(departures.Ones())
	failsWith := func(variables []int) bool {
		copy(l.scratch, x)
		for _, variable := range variables {
			l.scratch.Flip(variable)
		}
		l.oracle.spend(4 * len(variables))
		return l.oracle.ask(l.scratch) != predicted
	}

	// Find the shortest run of suspects that keeps the failure; its last is needed.
	// That is often near the variable found before, so the run starts there, and
	// the search starts at the usual length.
	centre, usual := l.support.lastFreed, &l.support.logRuns[0]
	for len(needed) < limit {
		ranked := nearestFirst(suspects, centre)
		stride := int(math.Exp2(*usual) + 0.5)
		gallop := func(b search.Bisection) int {
			at := min(b.Middle(), b.Low+stride)
			stride = min(2*stride, b.High)
			return at
		}
		passes := search.Bisection{High: len(ranked)}.Run(gallop, func(count int) bool { return !failsWith(ranked[:count]) })
		*usual += (math.Log2(float64(passes+1)) - *usual) / 4
		centre, usual, suspects = ranked[passes], &l.support.logRuns[1], ranked[:passes]
		needed = append(needed, centre)
		x.Flip(centre)
		if len(suspects) == 0 || failsWith(nil) {
			return needed
		}
		slices.Sort(suspects)
	}
	return nil
}

// nearestFirst returns some increasing numbers by their distance from centre.
func nearestFirst(numbers []int, centre int) []int {
	ranked := make([]int, 0, len(numbers))
	right, _ := slices.BinarySearch(numbers, centre)
	for left := right - 1; len(ranked) < len(numbers); {
		if right == len(numbers) || left >= 0 && centre-numbers[left] <= numbers[right]-centre {
			ranked, left = append(ranked, numbers[left]), left-1
		} else {
			ranked, right = append(ranked, numbers[right]), right+1
		}
	}
	return ranked
}

// enlarge frees the variables on which x, a counterexample, leaves the subcube.
// They go where the pattern says, for as long as one has served.
func (l *kvLearner) enlarge(x packed.Vector, variables []int) {
	l.run.Hold(l.bytes(len(variables)))
	l.support.lastFreed, l.ordering.unsifted = variables[0], append(l.ordering.unsifted, variables...)
	slices.Sort(variables)
	rule, deepest := l.ordering.pattern, 0
	if rule == (pattern{}) {
		deepest = l.deepestLevel(x, variables)
	}
	for i, variable := range variables {
		l.oracle.spend(4 * (l.size() + len(l.order)*len(x)))
		var level int
		if rule == (pattern{}) {
			level = min(l.besideNeighbour(variable), deepest+i)
		} else {
			level, _ = slices.BinarySearchFunc(l.order, variable, rule.compare)
		}
		l.insert(variable, level)
	}

	edges := l.edges[:0]
	for _, variable := range variables {
		for _, r := range l.cuts[l.levelOf[variable]].states {
			l.recent = append(l.recent, r)
			if e := l.taken(r, l.base) ^ 1; !l.isEntry(e) {
				edges = append(edges, e)
			}
		}
	}
	l.sort(edges...)
}

// deepestLevel returns how low the variables that make x a counterexample may
// go: they must be read before what they act on has been forgotten.
func (l *kvLearner) deepestLevel(x packed.Vector, variables []int) int {
	lost := 0
	for _, variable := range variables {
		lost = max(lost, l.besideNeighbour(variable))
	}
	if lost == 0 || !l.forgets(x, lost) {
		return len(l.order)
	}
	return 1 + search.Bisect(0, lost, func(cut int) bool { return !l.forgets(x, cut) })
}

// besideNeighbour returns a level next to that of the nearest free variable by
// number. It is toward the second nearest only if the variable lies between them.
func (l *kvLearner) besideNeighbour(variable int) int {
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

// forgets reports whether the automaton has by some cut lost what makes x a
// counterexample: another prefix that leads to the same state makes none. It
// tries one prefix far from that of x, and one at random.
func (l *kvLearner) forgets(x packed.Vector, cut int) bool {
	r, y := l.descend(l.root, x, cut), l.scratch
	for _, random := range []bool{false, true} {
		for i, above := range l.cuts[cut].above {
			y[i] = x[i] ^ above
			if random {
				y[i] ^= l.run.Rand().Uint64() & above
			}
		}
		l.reach(y, r, l.run.Rand(), true)
		l.oracle.request(y)
	}
	return slices.Contains(l.oracle.askRequested(), l.eval(x))
}
