package abelian

import "slices"

// A lattice holds relations: integer combinations of the core's coefficients
// that are zero. It includes the multiples of the group's exponent, and is kept
// triangular, so that row k relates coefficient k to earlier ones only.
type lattice struct {
	exponent int64
	rows     [][]int64 // row k has k+1 entries, the last a divisor of the exponent
}

func (g *Group) newLattice() *lattice { return &lattice{exponent: int64(g.exponent)} }

// widen makes room for the given number of coefficients.
func (l *lattice) widen(size int) {
	for k := len(l.rows); k < size; k++ {
		l.rows = append(l.rows, append(make([]int64, k, k+1), l.exponent))
	}
}

func (l *lattice) clone() *lattice {
	return &lattice{l.exponent, slices.Clone(l.rows)} // rows are replaced, never changed
}

// equate records that two subsets have the same sum, and reports whether that
// did not follow already.
func (l *lattice) equate(a, b subset) (grew bool) {
	v := make([]int64, max(a.width(), b.width()))
	l.widen(len(v))
	for k := range a.members() {
		v[k]++
	}
	for k := range b.members() {
		v[k] = (v[k] + l.exponent - 1) % l.exponent
	}
	for k := len(v) - 1; k >= 0; k-- {
		// Euclid's algorithm on the last entries.
		for v = v[:k+1]; v[k] != 0; {
			row := l.rows[k]
			times := v[k] / row[k]
			for j := range k {
				v[j] = (v[j] + (l.exponent-times)*row[j]) % l.exponent
			}
			v[k] %= row[k]
			if v[k] != 0 {
				l.rows[k], v, grew = v, slices.Clone(row), true
			}
		}
	}
	return grew
}

// index returns the order of the largest group that the coefficients can
// generate. It is exact up to 2^53, and may be +Inf.
func (l *lattice) index() float64 {
	index := 1.0
	for k, row := range l.rows {
		index *= float64(row[k])
	}
	return index
}

// constraint says that, given the earlier coefficients, the next one times
// multiple is sum. A multiple of zero means that it is free.
func (l *lattice) constraint(g *Group, earlier []element) (multiple int, sum element) {
	k := len(earlier)
	if l == nil || k >= len(l.rows) || l.rows[k][k] == l.exponent {
		return 0, 0
	}
	for j, a := range earlier {
		sum = g.subtract(sum, g.times(int(l.rows[k][j]), a))
	}
	return int(l.rows[k][k]), sum
}
