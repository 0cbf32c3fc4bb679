package arithmetic

// This file fits a table that is indexed by parities of the input, as the hashes that
// spread addresses over cache slices are. A period is a vector that changes none of
// the parities, and so can be added to any input without changing the value.

import (
	"math/big"
	"math/bits"
	"slices"

	"github.com/querylearn/querylearn/internal/algebra/gf"
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/formula"
)

func (t *target) fitTable() {
	if t.near != nil || t.vars > maxTableInputs || len(t.outputs) > 64 || t.vars > t.allowance() {
		return
	}
	values, counts, most := t.probed(), map[uint64]int{}, 0
	for _, v := range each(values, formula.Low) {
		counts[v]++
		most = max(most, counts[v])
	}
	if most > len(values)*7/8 || most == 1 && t.spread().BitLen() > 8 {
		return
	}
	// A function of few inputs has periods too, but is cheaper as a diagram.
	value, flipped := t.flips(t.random(0))
	sensitive := len(slices.DeleteFunc(flipped, func(v *big.Int) bool { return v.Cmp(value) == 0 }))
	if sensitive < minSensitive {
		return
	}
	// Real tables have many vectors that are nearly periods. Those count as evidence,
	// unless values often agree by chance.
	penalty := 2
	if most > len(values)/4 {
		penalty = len(values)
	}
	if t.findPeriod(sensitive-3, penalty) {
		t.tabulate(min(sensitive-2, maxTableRank))
	}
}

// direction returns the i-th of some random vectors.
func (t *target) direction(i int) *big.Int { return t.random(orderCubes + i) }

func (t *target) lowValues(xs []*big.Int) []uint64 {
	return each(t.values(xs...), formula.Low)
}

// findPeriod looks for a period in a random space, which it doubles until it finds
// one. With k parities there is one by dimension k+1.
//
// The space is the sum of three, and it asks only about two sums of two of them. The
// inner space tells inputs apart, and the others are the baby and the giant steps.
func (t *target) findPeriod(maxDimension, penalty int) bool {
	inner, steps := []*big.Int{zero}, [2][]*big.Int{{zero}, {zero}}
	for dimension := 0; dimension <= maxDimension; dimension++ {
		size := len(inner) * (len(steps[0]) + len(steps[1]))
		suspects := t.suspects(inner, steps)
		for _, period := range suspects[:min(len(suspects), size/2)] {
			if t.allowance() > len(t.probed()) && t.isPeriod(period, penalty) {
				return true
			}
		}
		grown := &inner
		if len(suspects) <= size/2 {
			grown = &steps[0]
			if len(steps[1]) < len(steps[0]) {
				grown = &steps[1]
			}
			size = len(inner) * len(*grown)
		}
		if size > t.allowance() {
			break
		}
		*grown = append(*grown, translate(*grown, t.direction(dimension))...)
	}
	return false
}

// suspects returns the vectors of the space that look like periods on the inner space.
func (t *target) suspects(inner []*big.Int, steps [2][]*big.Int) (found []*big.Int) {
	var values [2][]uint64
	for side := range steps {
		var xs []*big.Int
		for _, step := range steps[side] {
			xs = append(xs, translate(inner, xor(step, t.random(0)))...)
		}
		values[side] = t.lowValues(xs)
	}
	t.spend(2 * len(values[0]) * len(steps[1]))
	for i, baby := range steps[0] {
		for j := range values[1] {
			same := i > 0 || j > 0
			for k := 0; k < len(inner) && same; k++ {
				same = values[0][i*len(inner)+k] == values[1][j^k]
			}
			if same && len(found) < len(values[0])+len(values[1]) {
				found = append(found, xor(baby, xor(steps[1][j/len(inner)], inner[j%len(inner)])))
			}
		}
	}
	return found
}

// isPeriod adds p to each probe, and gives up once the values that stay do not
// outnumber those that change by the given factor.
func (t *target) isPeriod(p *big.Int, penalty int) bool {
	credit := 0
	for _, x := range t.cubes(probeCubes)[1:] {
		credit++
		if t.value(xor(x, p)).Cmp(t.value(x)) != 0 {
			credit -= penalty + 1
		}
		if credit < 0 {
			return false
		}
	}
	return true
}

// A table holds the target on a coset of a space. The place of a point lists the basis
// vectors that lead to it from the first.
type table struct {
	t      *target
	points []*big.Int
	values []uint64
}

// tabulate doubles a table until every input acts like one of its points.
func (t *target) tabulate(maxRank int) {
	tab := &table{t, []*big.Int{t.random(0)}, t.lowValues([]*big.Int{t.random(0)})}
	var missed *big.Int
	for next, streak, refits := 0, 0, 0; refits <= maxRank; next++ {
		vector, checks := t.direction(next), locateChecks<<refits
		if missed != nil {
			vector, checks, missed = xor(missed, t.random(0)), len(tab.values), nil
		}
		if _, ok := tab.locate(vector, checks); !ok {
			if len(tab.values) >= 1<<maxRank {
				return
			}
			more := translate(tab.points, vector)
			tab.points, tab.values, streak = append(tab.points, more...), append(tab.values, t.lowValues(more)...), 0
			continue
		}
		streak++
		if streak < locateStreak {
			continue
		}
		for i := range len(tab.values) / entriesPerTest {
			t.random(orderCubes + next + i)
		}
		t.values(t.uniform[orderCubes+next:]...)
		if t.try(tab.formula(refits)) {
			return
		}
		missed, streak, refits = t.missed, 0, refits+1
	}
}

// locate returns the place that adding a vector moves the first point to, if the
// vector moves so many more points accordingly. Each call that it makes first tells two
// remaining places apart. If the vector is new, they all end up in the table.
func (tab *table) locate(vector *big.Int, checks int) (int, bool) {
	size := len(tab.values)
	places, stride := formula.Span(0, size), 0x9e3779b1%int64(2*size)|1
	for k := int64(0); k < int64(size) && (len(places) > 1 || checks > 0); k++ {
		at := int(k * stride % int64(size))
		differs := func(place int) bool { return tab.values[at^place] != tab.values[at^places[0]] }
		tab.t.spend(len(places))
		if !slices.ContainsFunc(places, differs) {
			if checks <= 0 {
				continue
			}
			checks--
		}
		value := formula.Low(tab.t.value(xor(tab.points[at], vector)))
		places = slices.DeleteFunc(places, func(place int) bool { return tab.values[at^place] != value })
		if len(places) == 0 {
			return 0, false
		}
	}
	return places[0], true
}

// formula locates each input bit, and indexes the table by the lowest that differ.
func (tab *table) formula(checks int) (formula.Type, *formula.Expr) {
	t, rank := tab.t, bits.Len(uint(len(tab.values)))-1
	index, basis := &formula.Expr{Op: formula.Linear}, gf.Two.NewBasis()
	places, origin := []int{0}, 0
	for at := range t.vars {
		place, _ := tab.locate(formula.Power(at), checks)
		if place == 0 {
			continue
		}
		column, added := basis.Include(gf.FromBits(packed.Vector{uint64(place)}, rank))
		if added {
			places = append(places, each(places, func(p int) int { return p ^ place })...)
		}
		index.Bits, index.Columns = append(index.Bits, at), append(index.Columns, integer(column.Bits()))
		origin ^= place * int(t.random(0).Bit(at))
	}
	shown := formula.Ones(len(t.outputs)).Uint64()
	entries := each(places, func(place int) uint64 { return tab.values[place^origin] & shown })
	return formula.TypeFor(max(rank, len(t.outputs)), false), &formula.Expr{Op: formula.Lookup, Args: []*formula.Expr{index}, Table: entries}
}
