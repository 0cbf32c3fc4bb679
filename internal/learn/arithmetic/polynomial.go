package arithmetic

// This file fits polynomials in whole fields, and in the ANDs of fields.

import (
	"math/big"
	"math/bits"
	"slices"

	"github.com/querylearn/querylearn/internal/model/formula"
)

// An atom is the AND of some fields, and a monomial is a product of atoms.
type (
	atom     []field
	monomial []atom
)

func (t *target) fitPolynomial(fields []field) {
	if len(fields) == 0 {
		return
	}
	if m := t.modulus(2); m != nil && !isPower(m) && m.IsInt64() {
		unsigned := each(fields, func(f field) field { return field{bits: f.bits} })
		for _, basis := range bases(unsigned, 2) {
			if s, ok := t.interpolate(basis, m, nil); ok && t.best == nil {
				t.tryResidue(s, m)
			}
		}
		return
	}
	if !t.carriesUpward(fields) {
		return
	}
	for _, basis := range bases(fields, maxDegree) {
		for _, ring := range t.rings() {
			if t.best == nil && len(basis) < t.allowance() {
				t.fitBasis(basis, ring)
			}
		}
	}
}

// fitBasis fits a combination of monomials modulo 2^ring. A wide value is solved for
// in its low 64 bits, and confirmed whole.
func (t *target) fitBasis(basis []monomial, ring int) {
	var missed []*big.Int
	for range maxRefits {
		s, ok := t.interpolate(basis, formula.Power(min(ring, 64)), missed)
		if !ok || t.tryInRing(s, ring) || t.missed == nil {
			return
		}
		missed = append(missed, t.missed)
	}
}

// carriesUpward reports whether the low bits of the target seem to ignore the high
// bits of the fields, as they do in any expression of +, * and bitwise operators.
func (t *target) carriesUpward(fields []field) bool {
	low, high := len(t.outputs), new(big.Int)
	for _, f := range fields {
		if len(f.bits) > 1 {
			low = min(low, len(f.bits)/2)
		}
	}
	for _, f := range fields {
		high.Or(high, f.place(shl(neg(one), low)))
	}
	for i := range 2 {
		values := t.values(t.random(i), xor(t.random(i), and(high, t.random(i+2))), xor(t.random(i), high))
		if nonzero(and(gcd([]*big.Int{sub(values[0], values[1]), sub(values[0], values[2])}), formula.Ones(low))) {
			return false
		}
	}
	return true
}

// bases lists the monomials up to each degree, in the fields and then in their ANDs.
// The shortest list comes first.
func bases(fields []field, degree int) (lists [][]monomial) {
	choices := [][]atom{each(fields, func(f field) atom { return atom{f} })}
	if len(fields) > 1 && len(fields) <= bits.Len(maxMonomials)-1 {
		ands := []atom{nil}
		for _, f := range fields {
			ands = append(ands, each(ands, func(a atom) atom { return append(slices.Clip(a), f) })...)
		}
		slices.SortStableFunc(ands, func(a, b atom) int { return len(a) - len(b) })
		choices = append(choices, ands[1:])
	}
	for _, atoms := range choices {
		basis, last, from := []monomial{nil}, []int{0}, 0
		for range degree {
			for end := len(basis); from < end && len(basis) <= maxMonomials; from++ {
				for i := last[from]; i < len(atoms); i++ {
					basis, last = append(basis, append(slices.Clip(basis[from]), atoms[i])), append(last, i)
				}
			}
			if len(basis) <= maxMonomials {
				lists = append(lists, basis)
			}
		}
	}
	slices.SortStableFunc(lists, func(a, b []monomial) int { return len(a) - len(b) })
	return lists
}

// interpolate returns a combination of the monomials that equals the target modulo m
// on random inputs and on some more. The first monomial is 1.
func (t *target) interpolate(basis []monomial, m *big.Int, more []*big.Int) (sum, bool) {
	xs := slices.Clone(more)
	for i := range len(basis) + spareRows {
		xs = append(xs, t.random(i))
	}
	z := residues(formula.Low(m))
	rows := make([][]uint64, len(xs))
	for i, value := range t.values(xs...) {
		rows[i] = append(each(basis, func(factors monomial) uint64 { return factors.at(xs[i], z) }), mod(value, m).Uint64())
	}
	t.spend(len(rows) * len(basis) * (len(basis) + 256))
	factors, ok := z.solve(rows)
	if !ok {
		return sum{}, false
	}
	s := sum{constant: factors[0]}
	for degree := maxDegree; degree > 0; degree-- {
		for i, product := range basis {
			if len(product) == degree && nonzero(factors[i]) {
				s.terms = append(s.terms, product.times(factors[i]))
			}
		}
	}
	return s, true
}

func (m monomial) at(x *big.Int, z residues) uint64 {
	product := uint64(1)
	for _, a := range m {
		value := ^uint64(0)
		for _, f := range a {
			value &= f.low(x)
		}
		product = z.mul(product, value)
	}
	return product
}

func (m monomial) times(factor *big.Int) term {
	size := 0
	for _, a := range m {
		size += len(a[0].bits)
	}
	atoms := each(m, func(a atom) *formula.Expr { return formula.Apply(formula.And, each(a, field.expr)...) })
	return term{factor, formula.Apply(formula.Mul, atoms...), size}
}
