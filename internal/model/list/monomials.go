package list

import (
	"math"
	"sort"

	"github.com/querylearn/querylearn/internal/base/packed"
	"gonum.org/v1/gonum/stat/combin"
)

// MaxMonomials is the most monomials that a chain may range over.
const MaxMonomials = 1 << 18

// CountMonomials returns the number of monomials up to a degree, or some number
// above [MaxMonomials].
func CountMonomials(vars, degree int) int {
	count := 0.0
	for d := 0; d <= min(degree, vars) && count <= MaxMonomials; d++ {
		count += math.Round(combin.GeneralizedBinomial(float64(vars), float64(d)))
	}
	return int(min(count, MaxMonomials+1))
}

// A numbering gives each monomial a column: by degree, then by the last variable,
// then the one before, and so on. Multiplying two monomials by a third that
// shares no variable with them keeps their order.
type numbering struct {
	vars, degree int
	starts       []int   // the first column of each degree, and then their count
	binomials    [][]int // [d][v] is v choose d: the monomials of degree d below variable v
}

func newNumbering(vars, degree int) *numbering {
	n := &numbering{vars: vars, degree: degree, starts: []int{0}}
	for d := range degree + 1 {
		row := make([]int, vars+1)
		for v := d; v <= vars; v++ {
			row[v] = combin.Binomial(v, d)
		}
		n.binomials, n.starts = append(n.binomials, row), append(n.starts, n.starts[d]+row[vars])
	}
	return n
}

func (n *numbering) count() int { return n.starts[n.degree+1] }

// column returns the number of a monomial whose variables increase.
func (n *numbering) column(vars []int) int {
	column := n.starts[len(vars)]
	for i, v := range vars {
		column += n.binomials[i+1][v]
	}
	return column
}

// monomial is the inverse of column.
func (n *numbering) monomial(column int) []int {
	vars := make([]int, sort.SearchInts(n.starts, column+1)-1)
	column -= n.starts[len(vars)]
	for d := len(vars); d > 0; d-- {
		vars[d-1] = sort.SearchInts(n.binomials[d], column+1) - 1
		column -= n.binomials[d][vars[d-1]]
	}
	return vars
}

// expand sets values, which has a word to spare, to the value of each monomial.
// Those of degree d that end in a true variable copy the first ones of degree d-1.
func (n *numbering) expand(values packed.Vector, x packed.Bits) {
	clear(values)
	if n.degree > 0 {
		x.Unpack(values[:packed.Words(n.vars)])
		for i := packed.Words(n.vars); i > 0; i-- {
			values[i], values[i-1] = values[i]|values[i-1]>>63, values[i-1]<<1
		}
	}
	values[0] |= 1
	for d := 2; d <= n.degree; d++ {
		from, to, offsets, lengths := n.starts[d-1], n.starts[d], n.binomials[d], n.binomials[d-1]
		for v := range x.Ones() {
			copyBits(values, to+offsets[v], from, lengths[v])
		}
	}
}

// copyBits copies a run of bits to a later place that is clear.
func copyBits(v packed.Vector, to, from, length int) {
	for ; length > 0; to, from, length = to+64, from+64, length-64 {
		word := v[from>>6]>>(from&63) | v[from>>6+1]<<1<<(63-from&63)
		if length < 64 {
			word &= 1<<(length&63) - 1
		}
		v[to>>6] |= word << (to & 63)
		v[to>>6+1] |= word >> 1 >> (63 - to&63)
	}
}
