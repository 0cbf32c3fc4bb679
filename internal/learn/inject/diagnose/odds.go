package diagnose

import (
	"cmp"
	"math/bits"
	"slices"
	"sort"
)

// Odds learn where a target's gates tend to find their inputs, so that a search
// for the next one can split its suspects by likelihood rather than by number.
// Wires are classed twice: by their distance from the gate in the hypothesis, and
// by the difference of their numbers. A class that says nothing costs little.
type odds struct {
	hits, expected [2][classes]float64

	distance []int // of each wire from the gate
	unsorted []change
	sums     []float64 // of the weights before each change
}

const (
	classes  = 64
	maxReach = 6 // greater distances share a class
)

// suspects sorts changes with the likeliest input of w first. It returns the rule
// for splitting them, and a function that takes the one that was guilty. Both last
// until the next call.
func (l *learner) suspects(w int, changes []change) (split func(lo, hi int) int, found func(v int)) {
	if l.Capped() { // the order of the changes keeps within the cap
		return halve, func(int) {}
	}
	o := &l.odds
	l.measureDistances(w)
	classify := func(v int) [2]int {
		gap := 2 * bits.Len(uint(max(v-w, w-v)))
		if v > w {
			gap++
		}
		return [2]int{o.distance[v], gap}
	}
	var rate [2][classes]float64
	for k := range rate {
		for c := range classes {
			rate[k][c] = (o.hits[k][c] + 1) / (o.expected[k][c] + 1)
		}
	}
	weight := func(c [2]int) float64 { return float64(rate[0][c[0]] * rate[1][c[1]]) }

	// There are few classes, so sort those and deal the changes out.
	var counts [maxReach + 3][classes]int
	var present [][2]int
	for _, step := range changes {
		c := classify(step.wire)
		if counts[c[0]][c[1]]++; counts[c[0]][c[1]] == 1 {
			present = append(present, c)
		}
	}
	slices.SortStableFunc(present, func(a, b [2]int) int { return cmp.Compare(weight(b), weight(a)) })
	next, sums := counts, append(o.sums[:0], 0)
	for _, c := range present {
		next[c[0]][c[1]] = len(sums) - 1
		for range counts[c[0]][c[1]] {
			sums = append(sums, sums[len(sums)-1]+weight(c))
		}
	}
	o.sums, o.unsorted = sums, append(o.unsorted[:0], changes...)
	for _, step := range o.unsorted {
		c := classify(step.wire)
		changes[next[c[0]][c[1]]] = step
		next[c[0]][c[1]]++
	}

	split = func(lo, hi int) int {
		half := (sums[lo] + sums[hi]) / 2
		mid := lo + sort.SearchFloat64s(sums[lo:hi], half)
		if mid > lo && half-sums[mid-1] < sums[mid]-half {
			mid--
		}
		return min(max(mid, lo+1), hi-1)
	}
	found = func(v int) {
		// Each classing is charged with what the other alone would have predicted.
		for k, class := range classify(v) {
			o.hits[k][class]++
			for _, c := range present {
				o.expected[k][c[k]] += float64(counts[c[0]][c[1]]) * rate[1-k][c[1-k]] / sums[len(sums)-1]
			}
		}
	}
	return split, found
}

// measureDistances finds how many edges of the hypothesis, in either direction,
// separate each wire from w. Wires that nothing reads have a class of their own.
func (l *learner) measureDistances(w int) {
	const far, unread = maxReach + 1, maxReach + 2
	distance := l.odds.distance[:0]
	for _, readers := range l.readers {
		if distance = append(distance, far); len(readers) == 0 {
			distance[len(distance)-1] = unread
		}
	}
	distance[w] = 0
	for queue := []int{w}; len(queue) > 0 && distance[queue[0]] < maxReach; queue = queue[1:] {
		u := queue[0]
		for _, neighbors := range [][]int{l.inputs[u], l.readers[u]} {
			for _, v := range neighbors {
				if distance[v] >= far {
					distance[v] = distance[u] + 1
					queue = append(queue, v)
				}
			}
		}
	}
	l.odds.distance = distance
}
