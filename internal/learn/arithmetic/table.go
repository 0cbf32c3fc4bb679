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
	"github.com/querylearn/querylearn/internal/learn/search"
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
	value, flipped := t.flips(t.random(0))
	var sensitive []int
	for bit, v := range flipped {
		if v.Cmp(value) != 0 {
			sensitive = append(sensitive, bit)
		}
	}
	if len(sensitive) < minSensitive {
		return
	}
	// Real tables have many vectors that are nearly periods. Those count as evidence,
	// unless values often agree by chance.
	penalty := 2
	if most > len(values)/4 {
		penalty = len(values)
	}
	// Plain logic has periods too, made of bits that it ignores, and is cheaper as a diagram.
	isEvidence := func(p *big.Int) bool {
		unchanged := slices.DeleteFunc(slices.Clone(sensitive), func(bit int) bool { return p.Bit(bit) == 1 })
		return len(unchanged) <= len(sensitive)*3/4 && t.isPeriod(p, penalty)
	}
	if t.findPeriod(len(sensitive)-3, isEvidence) {
		t.tabulate(min(max(len(sensitive)-minSensitive, minSensitive-2), maxTableRank))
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
func (t *target) findPeriod(maxDimension int, isPeriod func(*big.Int) bool) bool {
	inner, steps := []*big.Int{zero}, [2][]*big.Int{{zero}, {zero}}
	for dimension := 0; dimension <= maxDimension; dimension++ {
		size := len(inner) * (len(steps[0]) + len(steps[1]))
		suspects := t.suspects(inner, steps)
		for _, period := range suspects[:min(len(suspects), size/2)] {
			if t.allowance() > len(t.probed()) && isPeriod(period) {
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

// A table holds the target on a coset of a space. A place in it is a set of basis
// vectors, and its point is the first point plus those.
type table struct {
	t      *target
	points []*big.Int
	values []uint64
	places [][]int // for each input bit, those to which flipping it may move the first point
}

// tabulate doubles a table until every input acts like one of its points. Each vector
// that it adds is proved not to act like any, so the table is never larger than needed.
func (t *target) tabulate(maxRank int) {
	tab := &table{t: t, points: t.uniform[:1:1], values: t.lowValues(t.uniform[:1])}
	for {
		vector := tab.locateBits()
		if vector == nil {
			t.values(each(formula.Span(0, min(len(tab.values)/2, maxTableTests)), t.direction)...)
			if t.try(tab.formula()) || t.missed == nil {
				return
			}
			vector, t.near = tab.blame(t.missed), nil
		}
		if len(tab.values) == 1<<maxRank {
			return
		}
		more := translate(tab.points, vector)
		tab.points, tab.values = append(tab.points, more...), append(tab.values, t.lowValues(more)...)
	}
}

// locateBits finds the places of all input bits, or returns a bit that has none.
func (tab *table) locateBits() *big.Int {
	tab.places = nil
	for bit := range tab.t.vars {
		places := tab.locate(formula.Power(bit))
		if len(places) == 0 {
			return formula.Power(bit)
		}
		tab.places = append(tab.places, places)
	}
	return nil
}

// locate returns the places to which adding a vector may move the first point. It asks
// until no entry tells them apart, and in the same order however large the table has
// grown, so that earlier answers serve again.
func (tab *table) locate(vector *big.Int) []int {
	places := formula.Span(0, len(tab.values))
	for at := 0; at < len(tab.values) && (at == 0 || len(places) > 1); at++ {
		tab.t.spend(len(places))
		differs := func(place int) bool { return tab.values[at^place] != tab.values[at^places[0]] }
		if at == 0 || slices.ContainsFunc(places, differs) {
			value := formula.Low(tab.t.value(xor(tab.points[at], vector)))
			places = slices.DeleteFunc(places, func(place int) bool { return tab.values[at^place] != value })
		}
	}
	return slices.Clone(places)
}

// blame takes an input on which the table's formula is wrong, and returns a new vector.
// Flipping a bit and moving to its place should be a period. Such steps lead from the
// input into the table, and one of them changes the value.
func (tab *table) blame(missed *big.Int) *big.Int {
	t, first := tab.t, tab.points[0]
	move := func(x *big.Int, place int) *big.Int { return xor(x, xor(tab.points[place], first)) }
	chain, flipped := []*big.Int{missed}, []int{}
	for bit := range t.vars {
		if missed.Bit(bit) != first.Bit(bit) {
			chain, flipped = append(chain, move(xor(chain[len(flipped)], formula.Power(bit)), tab.places[bit][0])), append(flipped, bit)
		}
	}
	same := func(x *big.Int) bool { return t.value(x).Cmp(t.value(missed)) == 0 }
	step := search.Bisect(0, len(flipped), func(k int) bool { return same(chain[k]) })

	// The bit has no place at all, unless it has another that the table cannot tell
	// from the first. Then the input that can tell is outside the table.
	places := tab.places[flipped[step]]
	if slices.ContainsFunc(places[1:], func(place int) bool { return !same(move(chain[step], place^places[0])) }) {
		return xor(chain[step], first)
	}
	return formula.Power(flipped[step])
}

// formula indexes the table by the lowest input bits whose places are independent.
func (tab *table) formula() (formula.Type, *formula.Expr) {
	t, rank := tab.t, bits.Len(uint(len(tab.values)))-1
	index, basis := &formula.Expr{Op: formula.Linear}, gf.Two.NewBasis()
	order, origin := []int{0}, 0
	for bit, places := range tab.places {
		if places[0] == 0 {
			continue
		}
		column, added := basis.Include(gf.FromBits(packed.Vector{uint64(places[0])}, rank))
		if added {
			order = append(order, each(order, func(place int) int { return place ^ places[0] })...)
		}
		index.Bits, index.Columns = append(index.Bits, bit), append(index.Columns, integer(column.Bits()))
		origin ^= places[0] * int(tab.points[0].Bit(bit))
	}
	shown := formula.Ones(len(t.outputs)).Uint64()
	entries := each(order, func(place int) uint64 { return tab.values[place^origin] & shown })
	return formula.TypeFor(max(rank, len(t.outputs)), false), &formula.Expr{Op: formula.Lookup, Args: []*formula.Expr{index}, Table: entries}
}
