package covering

import (
	"slices"

	"gonum.org/v1/gonum/stat/combin"
)

// A Design greedily chooses blocks of points until every set of a given strength
// lies within one. The size may change from block to block. When there are many
// sets, points go in groups that are never split.
type Design struct {
	points, strength int
	group            int                          // points in each group
	choose           [][]int                      // choose[k][n] is n choose k
	covered          []bool                       // by the rank of a set of groups
	sets             *combin.CombinationGenerator // of groups
	first            []int                        // where it stands: no earlier set is uncovered; nil when none is
	uses             []int                        // blocks so far that hold each group
	block            []int                        // the groups last proposed, in increasing order
}

// Groups grow until there are at most fewSets sets of them, if the blocks allow.
const (
	fewSets = 1 << 13
	maxSets = 1 << 26
)

// NewDesign returns a design for blocks of about the given size, which is at least
// the strength, which is at most the number of points. It returns nil if
// millions of blocks would be needed.
func NewDesign(points, strength, size int) *Design {
	d := &Design{points: points, strength: strength, group: 1, first: make([]int, strength)}
	for Binomial(d.groups(), strength) > fewSets && (d.group+1)*strength <= size {
		d.group++
	}
	sets := Binomial(d.groups(), strength)
	if sets > maxSets {
		return nil
	}
	d.covered, d.uses = make([]bool, int(sets)), make([]int, d.groups())
	for k := range strength + 1 {
		d.choose = append(d.choose, make([]int, d.groups()))
		for n := range d.groups() {
			d.choose[k][n] = int(min(Binomial(n, k), maxSets))
		}
	}
	d.sets = combin.NewCombinationGenerator(d.groups(), strength)
	d.advance()
	return d
}

func (d *Design) groups() int { return (d.points + d.group - 1) / d.group }

// MinSize returns the size of the smallest blocks that make progress.
func (d *Design) MinSize() int { return d.group * d.strength }

// Done reports whether every set is covered.
func (d *Design) Done() bool { return d.first == nil }

// rank numbers the increasing sets in colexicographic order. An extra member, if
// it is not negative, is merged into the set.
func (d *Design) rank(set []int, extra int) (rank int) {
	k := 1
	for _, member := range set {
		if extra >= 0 && extra < member {
			rank, extra, k = rank+d.choose[k][extra], -1, k+1
		}
		rank, k = rank+d.choose[k][member], k+1
	}
	if extra >= 0 {
		rank += d.choose[k][extra]
	}
	return rank
}

// subsets visits the subsets of an increasing set that have the given size and
// extend the prefix.
func subsets(prefix, set []int, size int, visit func([]int)) {
	if len(prefix) == size {
		visit(prefix)
		return
	}
	for i := 0; len(prefix)+len(set)-i >= size; i++ {
		subsets(append(prefix, set[i]), set[i+1:], size, visit)
	}
}

// Propose returns a block of at most the given size, which is at least
// [Design.MinSize], that holds many uncovered sets.
func (d *Design) Propose(size int) []int {
	d.block = d.block[:0]
	gain := make([]int, d.groups()) // uncovered sets that a group would add; -1 once added
	scratch, merged := make([]int, 0, d.strength), make([]int, 0, d.strength)
	credit := func(set []int) {
		for g := range gain {
			if gain[g] >= 0 && !d.covered[d.rank(set, g)] {
				gain[g]++
			}
		}
	}
	add := func(g int) {
		gain[g] = -1
		if d.strength >= 2 {
			subsets(scratch, d.block, d.strength-2, func(set []int) {
				at, _ := slices.BinarySearch(set, g)
				credit(slices.Insert(append(merged, set...), at, g))
			})
		}
		at, _ := slices.BinarySearch(d.block, g)
		d.block = slices.Insert(d.block, at, g)
	}
	if d.strength == 1 {
		credit(nil)
	}
	for _, g := range d.first {
		add(g)
	}
	for d.strength > 0 && len(d.block) < min(size/d.group, d.groups()) {
		best := 0
		for g := range gain {
			if gain[g] > gain[best] || gain[g] == gain[best] && d.uses[g] < d.uses[best] {
				best = g
			}
		}
		add(best)
	}
	var points []int
	for _, g := range d.block {
		for p := g * d.group; p < min((g+1)*d.group, d.points); p++ {
			points = append(points, p)
		}
	}
	return points
}

// Accept marks the sets of the block last proposed as covered.
func (d *Design) Accept() {
	for _, g := range d.block {
		d.uses[g]++
	}
	subsets(make([]int, 0, d.strength), d.block, d.strength, func(set []int) { d.covered[d.rank(set, -1)] = true })
	for d.first != nil && d.covered[d.rank(d.first, -1)] {
		d.advance()
	}
}

// advance steps first to the next set.
func (d *Design) advance() {
	if d.sets.Next() {
		d.sets.Combination(d.first)
	} else {
		d.first = nil
	}
}
