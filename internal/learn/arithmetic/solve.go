package arithmetic

// This file solves linear equations under a modulus that need not be prime.

import (
	"math/big"
	"math/bits"
	"slices"

	"github.com/querylearn/querylearn/internal/model/formula"
)

// residues are the integers under a modulus below 2^63, or modulo 2^64 if it is zero.
// Package zmod stops at 2^31, and does not choose among solutions.
type residues uint64

func (z residues) mul(a, b uint64) uint64 {
	if z&(z-1) == 0 {
		return a * b & uint64(z-1)
	}
	high, low := bits.Mul64(a, b)
	return bits.Rem64(high, low, uint64(z))
}

func (z residues) sub(a, b uint64) uint64 {
	if a < b {
		return a - b + uint64(z)
	}
	return a - b
}

// solve solves linear equations, each with its right side last, through their Howell
// form. It takes each unknown as near zero as the later ones allow.
func (z residues) solve(rows [][]uint64) ([]*big.Int, bool) {
	n, m := len(rows[0])-1, add(natural(uint64(z-1)), one)
	pivots := make([][]uint64, n)
	for j := range pivots {
		// Euclid's algorithm on rows leaves one that is not zero in this column.
		pivot := make([]uint64, n+1)
		for i, row := range rows {
			for row[j] != 0 {
				if pivot[j] != 0 {
					z.eliminate(row[j:], pivot[j:], row[j]/pivot[j])
				}
				if row[j] != 0 {
					row, pivot = pivot, z.normalize(row, j, m)
				}
			}
			rows[i] = row
		}
		if pivot[j] != 0 {
			order := new(big.Int).Div(m, natural(pivot[j]))
			pivots[j], rows = pivot, append(rows, z.scale(pivot, formula.Low(order)))
		}
	}
	if slices.ContainsFunc(rows, func(row []uint64) bool { return row[n] != 0 }) {
		return nil, false
	}
	solution := slices.Repeat([]*big.Int{zero}, n)
	for j, pivot := range slices.Backward(pivots) {
		if pivot == nil {
			continue
		}
		solution[j] = nearZero(natural(pivot[n]/pivot[j]), new(big.Int).Div(m, natural(pivot[j])))
		value := mod(solution[j], m).Uint64()
		for _, earlier := range pivots[:j] {
			if earlier != nil {
				earlier[n] = z.sub(earlier[n], z.mul(earlier[j], value))
			}
		}
	}
	return solution, true
}

func (z residues) eliminate(row, pivot []uint64, times uint64) {
	for k, entry := range pivot {
		row[k] = z.sub(row[k], z.mul(entry, times))
	}
}

func (z residues) scale(row []uint64, by uint64) []uint64 {
	return each(row, func(entry uint64) uint64 { return z.mul(entry, by) })
}

// normalize returns row scaled by a unit so that its entry j divides m.
func (z residues) normalize(row []uint64, j int, m *big.Int) []uint64 {
	unit := new(big.Int)
	divisor := new(big.Int).GCD(unit, nil, natural(row[j]), m)
	for gcd([]*big.Int{unit, m}).Cmp(one) != 0 {
		unit.Add(unit, new(big.Int).Div(m, divisor))
	}
	return z.scale(row, mod(unit, m).Uint64())
}
