package zmod

import (
	"iter"
	"slices"

	"github.com/querylearn/querylearn/internal/algebra/gf"
)

// An Equation names a linear form that is zero on a span. The form belongs to one
// prime power p^e of the modulus, and is a multiple of p^(e-Strength). Divided
// by that and taken modulo p, its last nonzero coefficient is a 1 at Column.
type Equation struct{ Column, Part, Strength int }

// Equations yields, by increasing column, equations whose solutions are exactly s.
// A smaller span has an equation at least as strong for each of their columns.
func (s Span) Equations() iter.Seq[Equation] {
	return func(yield func(Equation) bool) {
		strengths := make([][]int8, len(s.parts))
		for i, p := range s.parts {
			strengths[i] = p.strengths(s.n)
		}
		for column := range s.n {
			for i := range s.parts {
				if strength := int(strengths[i][column]); strength > 0 && !yield(Equation{column, i, strength}) {
					return
				}
			}
		}
	}
}

// strengths counts the layers in which each column is not a pivot. Those layers
// come first.
func (p *part) strengths(n int) []int8 {
	counts := make([]int8, n)
	for column := range counts {
		counts[column] = int8(len(p.layers))
	}
	for i := range p.layers {
		for _, pivot := range p.layers[i].digits.Pivots() {
			counts[pivot]--
		}
	}
	return counts
}

// Coefficients yields the columns and values modulo m of the nonzero coefficients
// of an equation of s. It takes as long as a few calls of [Span.Contains].
func (s Span) Coefficients(e Equation) iter.Seq2[int, int] {
	p := s.parts[e.Part]
	q := p.layers[0].ring.Order()
	whole := gf.Residues(s.m)
	unit := whole.Mul(s.m/q, gf.InverseMod(s.m/q%q, q)) // 1 modulo q, 0 modulo the rest
	return func(yield func(int, int) bool) {
		for column, a := range p.equation(s.n, e.Column, e.Strength).Nonzero() {
			if !yield(column, whole.Mul(a, unit)) {
				return
			}
		}
	}
}

// equation builds the form one base-p digit at a time. A form that is zero on a
// layer is zero on the layer above but for the top digit, which it then corrects.
func (p *part) equation(n, column, strength int) gf.Vector {
	field := p.field()
	var y gf.Vector
	for i := strength - 1; i >= 0; i-- {
		l := &p.layers[i]
		top := l.ring.Order() / field.Order()
		wider := l.ring.NewVector(n)
		digit, products := field.NewVector(n), field.NewVector(len(l.lifts))
		if i == strength-1 {
			digit.Set(column, 1)
		} else {
			wider.SetQuotients(y, 1)
			for k, lift := range l.lifts {
				products.Set(k, field.Neg(lift.Dot(wider)/top))
			}
		}
		l.digits.Solve(digit, products)
		for k, a := range digit.Nonzero() {
			wider.Set(k, wider.At(k)+a*top)
		}
		y = wider
	}
	return y
}

// dotCost is about how much slower a row is in a dot product than in a reduction.
const dotCost = 4

// fewEquations counts a use of p, and returns its equations if they are the
// faster test and have earned their cost.
func (p *part) fewEquations(n int) (gf.Matrix, bool) {
	rank := p.layers[0].digits.Rank()
	count := n - rank
	if count*dotCost > rank {
		return nil, false
	}
	var known gf.Matrix
	if stored := p.equations.Load(); stored != nil {
		known = *stored
	}
	if len(known) == count {
		return known, true
	}
	uses := p.uses.Add(1)
	if uses < 4*dotCost || uses%dotCost != 0 {
		return nil, false
	}
	// Adding one equation now and then keeps every call short.
	skip := len(known)
	for column, strength := range p.strengths(n) {
		if strength == 0 {
			continue
		}
		skip--
		if skip < 0 {
			more := append(slices.Clip(known), p.equation(n, column, int(strength)))
			p.equations.Store(&more)
			break
		}
	}
	return nil, false
}
