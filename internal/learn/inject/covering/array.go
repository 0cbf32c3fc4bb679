// Package covering builds covering arrays, whose rows show every assignment of
// every few columns, and covering designs, whose blocks hold every few points.
package covering

import (
	"math"
	"math/bits"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/querylearn/querylearn/internal/algebra/gf"
)

// An Array is a covering array whose entries are computed on demand.
type Array struct {
	Rows int
	At   func(row, column int) int
}

// MaxStrength is the greatest strength that [NewArray] builds.
const MaxStrength = 3

// NewArray returns an array in which any strength columns, 2 or 3, take every
// assignment of values. The alphabet must be small enough to tabulate them.
func NewArray(strength, columns, values int) Array {
	order := values
	for len(gf.Factor(order)) > 1 {
		order++
	}
	f, err := gf.New(order)
	if err != nil {
		panic(err) // far larger fields exist than any table has values
	}
	a := pairs(f, columns)
	if strength == 3 {
		a = triples(f, columns)
	}
	if order == values {
		return a
	}
	return Array{a.Rows, func(row, column int) int { return a.At(row, column) % values }}
}

// polynomial evaluates the polynomial whose coefficients are the given number of
// digits of a row. At the point after the last element it gives the leading one.
// Any that many points take every assignment exactly once.
func polynomial(f *gf.Field, row, digits, point int) (value int) {
	q := f.Order()
	if point == q {
		return row % q
	}
	for range digits {
		value, row = f.Add(f.Mul(value, point), row%q), row/q
	}
	return value
}

// pairs has strength 2.
func pairs(f *gf.Field, columns int) Array {
	q := f.Order()
	if q == 2 {
		return binaryPairs(columns)
	}
	// Two columns differ in some digit, and each digit has its own lines. They
	// share the row of zeros.
	places := []int{1}
	for reach := q + 1; reach < columns; reach *= q + 1 {
		places = append(places, reach)
	}
	return Array{1 + len(places)*(q*q-1), func(row, column int) int {
		if row == 0 {
			return 0
		}
		row--
		return polynomial(f, 1+row%(q*q-1), 2, column/places[row/(q*q-1)]%(q+1))
	}}
}

// binaryPairs is the least possible (Katona; Kleitman and Spencer): after a row
// of zeros, the columns are distinct sets that each hold over half the rows.
func binaryPairs(columns int) Array {
	rows := 4
	for Binomial(rows-1, (rows+1)/2) < float64(columns) {
		rows++
	}
	var sets []uint32
	for set := uint32(0); len(sets) < columns; set += 2 {
		if bits.OnesCount32(set) == (rows+1)/2 {
			sets = append(sets, set)
		}
	}
	return Array{rows, func(row, column int) int { return int(sets[column] >> row & 1) }}
}

// triples has strength 3. It multiplies the columns of a narrower array by two
// (Roux) or by the order of the field, whichever takes fewer rows.
func triples(f *gf.Field, columns int) Array {
	q := f.Order()
	switch {
	case columns <= 2 && q == 2:
		return pairs(f, columns)
	case columns <= q+1:
		return Array{q * q * q, func(row, column int) int { return polynomial(f, row, 3, column) }}
	}
	best := multiply(f, columns, 2)
	if q > 2 {
		if a := multiply(f, columns, q); a.Rows < best.Rows {
			best = a
		}
	}
	return best
}

// multiply makes copies of each column of a narrower array, one for each of the
// first few field elements. That array covers three different originals. Two
// copies of one that differ need a slope added to an array of strength 2, and
// three copies need the parabolas.
func multiply(f *gf.Field, columns, copies int) Array {
	q, originals := f.Order(), (columns+copies-1)/copies
	three, two := triples(f, originals), pairs(f, originals)
	sloped, parabolas := (q-1)*two.Rows, 0
	if copies > 2 {
		parabolas = (q - 1) * q * q
	}
	return Array{three.Rows + sloped + parabolas, func(row, column int) int {
		original, point := column/copies, column%copies
		if row < three.Rows {
			return three.At(row, original)
		}
		row -= three.Rows
		if row < sloped {
			return f.Add(two.At(row/(q-1), original), f.Mul(1+row%(q-1), point))
		}
		row -= sloped
		return polynomial(f, row/(q-1)*q+1+row%(q-1), 3, point)
	}}
}

// RandomRows returns how many uniform rows show every assignment of one unknown
// set of strength columns, except with the given probability.
func RandomRows(strength, values int, failure float64) float64 {
	assignments := math.Pow(float64(values), float64(strength))
	return math.Ceil(assignments * math.Log(assignments/failure))
}

// Binomial returns the number of ways to choose k of n, approximately if it is huge.
func Binomial(n, k int) float64 {
	if k > n {
		return 0
	}
	return math.Round(combin.GeneralizedBinomial(float64(n), float64(k)))
}
