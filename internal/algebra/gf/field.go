// Package gf does arithmetic and linear algebra over finite fields.
//
// Elements are the ints from 0 to the order less one. Only [New] validates its
// arguments: everything else expects elements in range.
package gf

import (
	"math/bits"
	"slices"

	"github.com/querylearn/querylearn/internal/base/fault"
)

// MaxPower is the largest order of a field that is not prime.
const MaxPower = 1 << 16

// A Field is an immutable finite field. The base-p digits of an element are the
// coefficients of a polynomial, the constant term least significant.
type Field struct {
	order, char int
	reciprocal  uint64     // of the order, scaled by 2^64
	laneShift   uint       // an entry of a vector takes 1<<laneShift bits
	ext         *extension // nil for a prime field
}

// Two is the field of two elements.
var Two = newField(2, 2, nil)

func newField(order, char int, ext *extension) *Field {
	f := &Field{order: order, char: char, reciprocal: ^uint64(0) / uint64(order), ext: ext}
	switch {
	case order == 2:
	case order <= 1<<8:
		f.laneShift = 3
	case order <= 1<<16:
		f.laneShift = 4
	default:
		f.laneShift = 5
	}
	return f
}

// Prime returns the field of order p, for which [IsPrime] must hold.
func Prime(p int) *Field { return Residues(p) }

// Residues returns the integers modulo m, which is at most [MaxPrime]. Unless m
// is prime they are no field: vectors and matrices work, but only units have an
// inverse, and there are no bases.
func Residues(m int) *Field {
	if m == 2 {
		return Two
	}
	return newField(m, m, nil)
}

// New returns the field of the given order. The optional modulus lists the
// coefficients of a monic irreducible polynomial, constant term first. The
// default is the one whose digits form the least number.
func New(order int, modulus ...int) (*Field, error) {
	if order > MaxPrime {
		return nil, fault.Limit("a field may have at most %d elements, not %d", MaxPrime, order)
	}
	powers := Factor(order)
	if len(powers) != 1 {
		return nil, fault.Invalid("no field has %d elements: the order must be a prime or a power of one", order)
	}
	p, degree := powers[0].Prime, powers[0].Exponent
	if degree > 1 && order > MaxPower {
		return nil, fault.Limit("a field whose order is not prime may have at most %d elements, not %d", MaxPower, order)
	}
	if len(modulus) == 0 {
		modulus = leastIrreducible(p, degree)
	} else if err := checkModulus(modulus, p, degree); err != nil {
		return nil, err
	}
	if degree == 1 {
		return Prime(p), nil
	}
	return newField(order, p, newExtension(order, p, slices.Clone(modulus))), nil
}

// Order returns the number of elements.
func (f *Field) Order() int { return f.order }

// Char returns the characteristic.
func (f *Field) Char() int { return f.char }

// Modulus returns a copy of the defining polynomial, or nil for a prime field.
func (f *Field) Modulus() []int {
	if f.ext == nil {
		return nil
	}
	return slices.Clone(f.ext.modulus)
}

// Equal reports whether two fields have the same arithmetic.
func (f *Field) Equal(g *Field) bool {
	return f.order == g.order && (f.ext == nil || slices.Equal(f.ext.modulus, g.ext.modulus))
}

// Has reports whether a is an element.
func (f *Field) Has(a int) bool { return a >= 0 && a < f.order }

// reduce returns x modulo the order, by Barrett's method.
func (f *Field) reduce(x uint64) uint64 {
	q, _ := bits.Mul64(x, f.reciprocal)
	r := x - q*uint64(f.order)
	return min(r, r-uint64(f.order))
}

// Add returns a+b.
func (f *Field) Add(a, b int) int {
	if f.ext != nil {
		return f.ext.add(a, b)
	}
	sum := uint(a) + uint(b)
	return int(min(sum, sum-uint(f.order)))
}

// Neg returns -a.
func (f *Field) Neg(a int) int {
	switch {
	case a == 0:
		return 0
	case f.ext != nil:
		return f.ext.mul(a, f.char-1)
	}
	return f.order - a
}

// Sub returns a-b.
func (f *Field) Sub(a, b int) int { return f.Add(a, f.Neg(b)) }

// Mul returns a×b.
func (f *Field) Mul(a, b int) int {
	if f.ext != nil {
		return f.ext.mul(a, b)
	}
	return int(f.reduce(uint64(a) * uint64(b)))
}

// Inv returns 1/a, for nonzero a.
func (f *Field) Inv(a int) int {
	if f.ext != nil {
		return f.ext.inv(a)
	}
	return InverseMod(a, f.order)
}

// Generator returns the least element whose powers are all the nonzero ones.
func (f *Field) Generator() int { return generator(f.Mul, f.order-1) }

func generator(mul func(a, b int) int, units int) int {
	g, factors := 1, Factor(units)
	for slices.ContainsFunc(factors, func(q Power) bool { return power(mul, g, units/q.Prime) == 1 }) {
		g++
	}
	return g
}

// Pow returns a to a power that is not negative.
func (f *Field) Pow(a, exponent int) int { return power(f.Mul, a, exponent) }

func power(mul func(a, b int) int, a, exponent int) int {
	result := 1
	for ; exponent > 0; exponent >>= 1 {
		if exponent&1 != 0 {
			result = mul(result, a)
		}
		a = mul(a, a)
	}
	return result
}
