package logic

import (
	"math/bits"
	"slices"
)

// A Residue is a number below some modulus, in binary, low bit first. All
// residues for one modulus have the same length.
type Residue []Lit

// ResidueIf returns value, which is below m, if l is true and zero otherwise.
func ResidueIf(l Lit, value, m int) Residue {
	r := make(Residue, bits.Len(uint(m-1)))
	for i := range r {
		if value>>i&1 != 0 {
			r[i] = l
		}
	}
	return r
}

// Select returns one if selector is true and zero otherwise.
func (g *Graph) Select(selector Lit, zero, one Residue) Residue {
	r := make(Residue, len(zero))
	for i := range r {
		r[i] = g.Mux(selector, zero[i], one[i])
	}
	return r
}

// Equals returns whether r is the given value.
func (g *Graph) Equals(r Residue, value int) Lit {
	same := make([]Lit, len(r))
	for i, l := range r {
		same[i] = l.NotIf(value>>i&1 == 0)
	}
	return g.AndAll(same...)
}

// AddMod returns a+b modulo m.
func (g *Graph) AddMod(a, b Residue, m int) Residue {
	if a.isZero() {
		return b
	}
	if b.isZero() {
		return a
	}
	sum, carry := g.addWithCarry(a, b)
	gap := int(uint(1)<<len(a) - uint(m))
	if gap == 0 {
		return sum
	}
	reduced, wrapped := g.addWithCarry(sum, ResidueIf(True, gap, m))
	return g.Select(g.Or(carry, wrapped), sum, reduced)
}

// ScaleMod returns factor×a modulo m, for a factor that is not negative.
func (g *Graph) ScaleMod(a Residue, factor, m int) Residue {
	product := make(Residue, len(a))
	for i := bits.Len(uint(factor)) - 1; i >= 0; i-- {
		product = g.AddMod(product, product, m)
		if factor>>i&1 != 0 {
			product = g.AddMod(product, a, m)
		}
	}
	return product
}

func (r Residue) isZero() bool {
	return !slices.ContainsFunc(r, func(l Lit) bool { return l != False })
}

func (g *Graph) addWithCarry(a, b Residue) (sum Residue, carry Lit) {
	sum = make(Residue, len(a))
	for i := range sum {
		half := g.Xor(a[i], b[i])
		sum[i] = g.Xor(half, carry)
		carry = g.Mux(half, a[i], carry)
	}
	return sum, carry
}
