package arithmetic

// This file fits P >> s, where P is a sum of fields and of products of two. Such a
// target is within one of a polynomial whose coefficients are fractions.

import (
	"math/big"
	"slices"

	"github.com/querylearn/querylearn/internal/model/formula"
)

// A fraction is a term of P: a coefficient times field i, and times field j unless
// that is the same one.
type fraction struct {
	i, j        int
	coefficient *big.Int
}

func (t *target) fitSlice(fields []field) {
	for _, ring := range t.rings() {
		for degree := 1; degree <= 2 && len(fields) > 0 && len(fields) <= maxEnumerated; degree++ {
			bound, m := formula.Power(degree), formula.Power(ring)
			large := func(d *big.Int) bool { return nearZero(d, m).CmpAbs(bound) > 0 }
			if t.best == nil && t.spread().BitLen() > degree+2 && !slices.ContainsFunc(differences(t.probed(), degree+1, degree+1, sub), large) {
				t.fitFractions(fields, degree, ring)
			}
		}
	}
}

func (t *target) fitFractions(fields []field, degree, ring int) {
	// At first the coefficients have as many binary places as any could show.
	shift := t.vars
	var terms []fraction
	union := formula.Power(shift)
	for j := range fields {
		for i := j; i >= 0 && (i == j || degree == 2); i-- {
			coefficient, places := t.coefficient(fields[i], fields[j], i != j, ring)
			terms = append(terms, fraction{i, j, shl(coefficient, shift-places)})
			union.Or(union, terms[len(terms)-1].coefficient)
		}
	}
	unused := int(union.TrailingZeroBits())
	shift -= unused
	s := sum{}
	for k, f := range terms {
		terms[k].coefficient = shr(f.coefficient, unused)
		product := monomial{{fields[f.i]}, {fields[f.j]}}
		if f.i == f.j {
			product = product[:1]
		}
		s.terms = append(s.terms, product.times(terms[k].coefficient))
	}
	rounding := t.rounding(fields, terms, shift, ring)
	if shift == 0 || rounding == nil {
		return
	}
	s.constant = add(shl(t.value(zero), shift), rounding)
	width := formula.TypeFor(shift+ring, false).Width
	e := formula.Apply(formula.Shr, s.inRing(shift+ring).expr(width), formula.Int(shift))
	if shift+ring != width || !t.try(formula.Type{Width: width}, e) {
		t.tryLowBits(e, width, ring)
	}
}

// magnitude returns the bits of a field but for its sign.
func (f field) magnitude() []int {
	if f.signed {
		return f.bits[:len(f.bits)-1]
	}
	return f.bits
}

// coefficient returns that of f, or of its product with g, to so many binary places.
// Each doubling of the monomial shows another place, and the rounding errors are so
// small that a step may skip nearly as many places as the ring has bits.
func (t *target) coefficient(f, g field, product bool, ring int) (c *big.Int, places int) {
	a, b := f.magnitude(), g.magnitude()
	places = len(a) - 1
	if product {
		places += len(b) - 1
	}
	c = zero
	for at, step := 0, 0; ; at += step {
		x := formula.Power(a[min(at, len(a)-1)])
		change := sub(t.value(x), t.value(zero))
		if product {
			y := formula.Power(b[max(0, at-len(a)+1)])
			change = sub(sub(t.value(xor(x, y)), t.value(y)), change)
		}
		c = shl(c, step)
		c = add(c, nearZero(sub(change, c), formula.Power(ring)))
		if at == places {
			return c, places
		}
		step = min(max(1, ring-4), places-at)
	}
}

// rounding returns the low bits of P's constant, which are shifted out, or nil if it
// cannot steer the rest of P to every residue. Random tests would miss an error there.
func (t *target) rounding(fields []field, terms []fraction, shift, ring int) *big.Int {
	coefficient := func(i, j int) *big.Int {
		return terms[slices.IndexFunc(terms, func(f fraction) bool { return f.i == min(i, j) && f.j == max(i, j) })].coefficient
	}
	for _, term := range terms {
		// With field j at one and the others at zero, P is a line in field i.
		f, background, slope, offset := fields[term.i], zero, term.coefficient, zero
		if term.i != term.j {
			background = fields[term.j].place(one)
			slope, offset = add(slope, coefficient(term.i, term.i)), coefficient(term.j, term.j)
		}
		if slope.Bit(0) == 0 || len(f.magnitude()) < shift {
			continue
		}
		m := formula.Power(shift)
		inverse := new(big.Int).ModInverse(mod(slope, m), m)
		carries := func(residue *big.Int) bool {
			v := mod(mul(sub(residue, offset), inverse), m)
			plain := add(shr(add(mul(slope, v), offset), shift), t.value(zero))
			return nonzero(mod(sub(t.value(xor(background, f.place(v))), plain), formula.Power(ring)))
		}
		rounding := new(big.Int)
		if shift > 0 && carries(sub(m, one)) {
			for k := shift - 1; k >= 0; k-- {
				if next := add(rounding, formula.Power(k)); carries(sub(m, next)) {
					rounding = next
				}
			}
		}
		return rounding
	}
	return nil
}
