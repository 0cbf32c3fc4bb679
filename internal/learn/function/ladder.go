package function

// This file searches for a good order of the variables, without queries.

import (
	"slices"
)

// A ladder is a minimal deterministic automaton in a form whose levels are easy
// to exchange. States are numbered from zero in each cut, and those of the last
// cut are the leaves.
type ladder struct {
	order []int
	rungs [][][2]int32 // by level and state, the next state for each bit
	root  int32

	cost  float64 // the sum of widthCost over the levels
	work  int     // states visited
	slots []int32 // a hash table of the rung being built
	spare [][2]int32
}

// widthCost weighs a cut of the given width. The square punishes a wide cut
// early, before more variables make it explode.
func widthCost(width int) float64 { return float64(width) * float64(width) }

// startRung prepares to number at most count distinct pairs.
func (d *ladder) startRung(count int) {
	size := 4
	for size < 2*count {
		size *= 2
	}
	d.slots = slices.Grow(d.slots[:0], size)[:size]
	clear(d.slots)
	d.work += 4 + count
}

// number returns the position of a pair in the rung, and adds it if it is new.
func (d *ladder) number(rung *[][2]int32, pair [2]int32) int32 {
	mask := uint32(len(d.slots) - 1)
	i := (uint32(pair[0])*0x9e3779b1 + uint32(pair[1])*0x85ebca6b) >> 12 & mask
	for ; d.slots[i] != 0; i = (i + 1) & mask {
		if (*rung)[d.slots[i]-1] == pair {
			return d.slots[i] - 1
		}
	}
	*rung = append(*rung, pair)
	d.slots[i] = int32(len(*rung))
	return d.slots[i] - 1
}

// swap exchanges a level with the next. Only the cut between them changes.
func (d *ladder) swap(level int) {
	upper, lower, rung := d.rungs[level], d.rungs[level+1], d.spare[:0]
	d.startRung(2 * len(upper))
	for i, next := range upper {
		zero, one := lower[next[0]], lower[next[1]]
		upper[i] = [2]int32{d.number(&rung, [2]int32{zero[0], one[0]}), d.number(&rung, [2]int32{zero[1], one[1]})}
	}
	d.cost += widthCost(len(rung)) - widthCost(len(lower))
	d.rungs[level+1], d.spare = rung, lower
	d.order[level], d.order[level+1] = d.order[level+1], d.order[level]
}

// sift moves the block of levels that starts at first to the place within a
// radius where the cost is least. It turns back once the cost has grown by half.
func (d *ladder) sift(first, length, radius int) {
	start, best, bestCost := first, first, d.cost
	move := func(direction int) {
		for i := range length {
			if direction > 0 {
				d.swap(first + length - 1 - i)
			} else {
				d.swap(first - 1 + i)
			}
		}
		first += direction
	}
	for _, direction := range [2]int{-1, 1} {
		for first+direction >= 0 && first+direction+length <= len(d.order) {
			if returning := direction > 0 && first < start; !returning && (d.cost > 1.5*bestCost+16 || direction*(first-start) >= radius) {
				break
			}
			if move(direction); d.cost < bestCost {
				best, bestCost = first, d.cost
			}
		}
	}
	for first > best {
		move(-1)
	}
}

// siftVariables sifts the block that starts at each of the variables in turn.
// It calls poll before each.
func (d *ladder) siftVariables(variables []int, length, radius int, poll func()) {
	for _, variable := range slices.Clone(variables) {
		poll()
		if first := slices.Index(d.order, variable); first+length <= len(d.order) {
			d.sift(first, length, radius)
		}
	}
}
