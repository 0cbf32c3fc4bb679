package bdd

// This file searches for a good order of the variables by Rudell's sifting.

import (
	"math"
	"slices"
)

// A Layered diagram is quasi-reduced: no two nodes of a level are equal, and no edge
// skips a level. That makes it a minimal deterministic automaton, and its levels easy
// to exchange. States are numbered from zero in each cut, and those of the last cut
// are the leaves.
type Layered struct {
	Order  []int
	Levels [][][2]int32 // by level and state, the next state for each bit
	Root   int32
	Cost   float64 // the sum of WidthCost over the levels

	work  int     // states visited since it was last reported
	slots []int32 // a hash table of the level being built
	spare [][2]int32
}

// WidthCost weighs a cut of the given width. The square punishes a wide cut early,
// before more variables make it explode.
func WidthCost(width int) float64 { return float64(width) * float64(width) }

// Layered returns the quasi-reduced form of d, with the same order.
func (d *Diagram) Layered() *Layered {
	b := NewBuilder(d.Order, len(d.Nodes))
	cut := []Ref{b.Copy(d)}
	l := &Layered{Order: slices.Clone(d.Order), Levels: make([][][2]int32, len(d.Order))}
	if len(d.Order) == 0 {
		l.Root = int32(cut[0])
	}
	numbers := make([]int32, len(b.nodes)) // in the next cut, plus one
	for level := range d.Order {
		var next []Ref
		number := func(r Ref) int32 {
			if level == len(d.Order)-1 {
				return int32(r)
			}
			if numbers[r] == 0 {
				next = append(next, r)
				numbers[r] = int32(len(next))
			}
			return numbers[r] - 1
		}
		for _, r := range cut {
			child := b.Cofactors(r, int32(level))
			l.Levels[level] = append(l.Levels[level], [2]int32{number(child[0]), number(child[1])})
		}
		for _, r := range next {
			numbers[r] = 0
		}
		l.Cost += WidthCost(len(cut))
		cut = next
	}
	return l
}

// Diagram returns the reduced diagram of l.
func (l *Layered) Diagram() *Diagram {
	b := NewBuilder(l.Order, math.MaxInt32)
	refs := []Ref{False, True}
	for level, states := range slices.Backward(l.Levels) {
		above := make([]Ref, len(states))
		for i, next := range states {
			above[i] = b.Node(int32(level), refs[next[0]], refs[next[1]])
		}
		refs = above
	}
	return b.Diagram(refs[l.Root])
}

// number returns the position of a pair in the level, and adds it if it is new.
func (l *Layered) number(level *[][2]int32, pair [2]int32) int32 {
	mask := uint32(len(l.slots) - 1)
	i := (uint32(pair[0])*0x9e3779b1 + uint32(pair[1])*0x85ebca6b) >> 12 & mask
	for ; l.slots[i] != 0; i = (i + 1) & mask {
		if (*level)[l.slots[i]-1] == pair {
			return l.slots[i] - 1
		}
	}
	*level = append(*level, pair)
	l.slots[i] = int32(len(*level))
	return l.slots[i] - 1
}

// swap exchanges a level with the next. Only the cut between them changes.
func (l *Layered) swap(level int) {
	upper, lower, between := l.Levels[level], l.Levels[level+1], l.spare[:0]
	size := 4
	for size < 4*len(upper) {
		size *= 2
	}
	l.slots = slices.Grow(l.slots[:0], size)[:size]
	clear(l.slots)
	for i, next := range upper {
		zero, one := lower[next[0]], lower[next[1]]
		upper[i] = [2]int32{l.number(&between, [2]int32{zero[0], one[0]}), l.number(&between, [2]int32{zero[1], one[1]})}
	}
	l.work += 4 + 2*len(upper)
	l.Cost += WidthCost(len(between)) - WidthCost(len(lower))
	l.Levels[level+1], l.spare = between, lower
	l.Order[level], l.Order[level+1] = l.Order[level+1], l.Order[level]
}

// siftBlock moves the block of levels that starts at first to the place within a
// radius where the cost is least. It turns back once the cost has grown by half.
func (l *Layered) siftBlock(first, length, radius int) {
	start, best, bestCost := first, first, l.Cost
	move := func(direction int) {
		for i := range length {
			if direction > 0 {
				l.swap(first + length - 1 - i)
			} else {
				l.swap(first - 1 + i)
			}
		}
		first += direction
		if l.Cost < bestCost {
			best, bestCost = first, l.Cost
		}
	}
	promising := func() bool { return l.Cost <= 1.5*bestCost+16 }
	for first > max(0, start-radius) && promising() {
		move(-1)
	}
	for first < start || first < min(len(l.Order)-length, start+radius) && promising() {
		move(1)
	}
	for first > best {
		move(-1)
	}
}

// A Meter is told of work done, in about nanoseconds, and says whether to go on.
type Meter func(work int) bool

// SiftVariables sifts the block of levels that starts at each of the variables in
// turn, by at most radius levels. It reports false if the meter stopped it.
func (l *Layered) SiftVariables(variables []int, length, radius int, meter Meter) bool {
	for _, variable := range slices.Clone(variables) {
		if first := slices.Index(l.Order, variable); first+length <= len(l.Order) {
			l.siftBlock(first, length, radius)
		}
		if !l.report(meter) {
			return false
		}
	}
	return true
}

// Sift sifts every variable and every small block, for as long as a pass cuts the
// cost by a tenth and the meter allows.
func (l *Layered) Sift(meter Meter) {
	const maxBlock, radius = 3, 128
	for before := math.Inf(1); l.Cost < 0.9*before; {
		before = l.Cost
		for length := 1; length <= maxBlock; length++ {
			if !l.SiftVariables(l.Order, length, radius, meter) {
				return
			}
		}
	}
}

// Sort puts the variables in the order of a comparison. It gives up, and reports false,
// if the cost passes a limit on the way or the meter stops it.
func (l *Layered) Sort(compare func(a, b int) int, limit float64, meter Meter) bool {
	for i := range l.Order {
		for level := i - 1; level >= 0 && compare(l.Order[level], l.Order[level+1]) > 0; level-- {
			l.swap(level)
		}
		if !l.report(meter) || l.Cost > limit {
			return false
		}
	}
	return true
}

func (l *Layered) report(meter Meter) bool {
	work := 8 * l.work
	l.work = 0
	return meter(work)
}
