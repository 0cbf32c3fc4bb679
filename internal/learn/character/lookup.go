package character

// This file finds a variable's signs with about one query for each, when the
// coefficients span few dimensions. Setting the variable then shifts a function that is
// small enough to tabulate, and a few of its values tell which shift that is.

import (
	"cmp"
	"math/bits"
	"slices"
	"sort"

	"github.com/querylearn/querylearn/internal/algebra/gf"
	"github.com/querylearn/querylearn/internal/base/packed"
)

// A lookup tells the shifts apart by where the residual is zero among 64 points.
type lookup struct {
	basis  []coefficient
	points []packed.Vector // relative to the origin
	shifts []shift         // by increasing signature
}

// A shift is a choice of which coefficients of the basis to negate.
type shift struct {
	signature uint64 // the first point is the highest bit
	negates   uint32
}

// newLookup returns nil if a table would not tell the shifts apart, or is too large
// for the number of variables that it would serve.
func (w *walsh) newLookup(coefficients []coefficient, vars int) *lookup {
	span := gf.Two.NewBasis()
	t := &lookup{basis: w.independent(span, coefficients)}
	rank := len(t.basis)
	if rank == 0 || rank > maxLookupRank || vars < 8*confirmedVars || 1<<rank>>12 > vars || len(w.directions) > 64 {
		return nil
	}
	values := make([]int32, 1<<rank)
	for _, s := range coefficients {
		w.l.spendOnRows(gf.Two, 2*rank, rank)
		combination, _ := span.Express(w.signsOf(s))
		values[combination.Bits()[0]] = int32(s.value)
	}
	w.transform(values)

	var signs hash // maps a sum of directions to its place in values
	for _, s := range t.basis {
		signs = append(signs, s.signs[0])
	}
	t.shifts = make([]shift, len(values))
	for range 64 {
		w.l.spend(float64(2 * len(values)))
		mask := w.randomHash(1)
		t.points = append(t.points, w.basis(mask)[0])
		at := signs.bucket(coefficient{signs: packed.Vector(mask)})
		for i := range t.shifts {
			t.shifts[i] = shift{t.shifts[i].signature<<1 | uint64(min(values[at^i], 1)), uint32(i)}
		}
	}
	compared := 0
	slices.SortFunc(t.shifts, func(a, b shift) int {
		compared++
		if compared%(1<<16) == 0 {
			w.l.spend(1 << 19)
		}
		return cmp.Compare(a.signature, b.signature)
	})
	for i := 1; i < len(t.shifts); i++ {
		if t.shifts[i].signature == t.shifts[i-1].signature {
			return nil
		}
	}
	return t
}

// lookUp returns the variables that negate each coefficient of the basis. It reports
// false if one is no shift of the table.
func (w *walsh) lookUp(t *lookup, vars []int) (negated []packed.Vector, ok bool) {
	rows := w.measure(nil, confirmedVars*len(t.points), func(i int, x packed.Vector) {
		x.Xor(t.points[i%len(t.points)])
		x.Flip(vars[i/len(t.points)])
	})
	candidates := make([][]shift, len(vars))
	for i := range vars {
		candidates[i] = t.shifts
	}
	for i, row := range slices.Collect(slices.Chunk(rows, len(t.points))) {
		for point, value := range row {
			candidates[i] = keepShifts(candidates[i], point, value[0])
		}
		if len(candidates[i]) == 0 {
			return nil, false
		}
	}

	for {
		var open []int
		for i, c := range candidates {
			if len(c) > 1 {
				open = append(open, i)
			}
		}
		if len(open) == 0 {
			break
		}
		for j, value := range w.measure(nil, len(open), func(j int, x packed.Vector) {
			x.Xor(t.points[firstDifference(candidates[open[j]])])
			x.Flip(vars[open[j]])
		}) {
			c := &candidates[open[j]]
			*c = keepShifts(*c, firstDifference(*c), value[0])
		}
	}

	for b := range t.basis {
		negated = append(negated, w.l.newPoint())
		for i, variable := range vars {
			negated[b].Set(variable, candidates[i][0].negates>>b&1 == 1)
		}
	}
	return negated, true
}

// firstDifference returns the first point on which some sorted shifts differ.
func firstDifference(shifts []shift) int {
	return bits.LeadingZeros64(shifts[0].signature ^ shifts[len(shifts)-1].signature)
}

// keepShifts returns the shifts that predict whether the value at a point is zero,
// given sorted ones that agree on all earlier points.
func keepShifts(shifts []shift, point int, value int32) []shift {
	zeros := sort.Search(len(shifts), func(i int) bool { return shifts[i].signature<<point>>63 == 1 })
	if value == 0 {
		return shifts[:zeros]
	}
	return shifts[zeros:]
}
