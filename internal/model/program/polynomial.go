package program

import (
	"fmt"
	"slices"

	"github.com/querylearn/querylearn/internal/algebra/monoid"
	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/model/list"
)

// registers are the vectors v[0], ..., v[degree-1] modulo a number, with v[0] as
// the least significant digit. Letter i adds v[i-1] to v[i], and letter 0 adds
// one to v[0]. The letters generate the unitriangular matrices, a nilpotent
// group that is a p-group if the modulus is a power of p.
type registers struct {
	modulus, degree int
	points          int
}

func newRegisters(modulus, degree int) (registers, error) {
	if order, ok := monoid.IntPower(modulus, degree*(degree+1)/2); !ok || order > monoid.MaxEnumerated {
		return registers{}, fault.Limit("degree %d modulo %d needs a group of more than %d elements", degree, modulus, monoid.MaxEnumerated)
	}
	points, _ := monoid.IntPower(modulus, degree)
	return registers{modulus, degree, points}, nil
}

// letters fix any points past the registers.
func (r registers) letters() (maps []func(int) int) {
	for i := range r.degree {
		place, _ := monoid.IntPower(r.modulus, i)
		maps = append(maps, func(p int) int {
			if p >= r.points {
				return p
			}
			digit, addend := p/place%r.modulus, 1
			if i > 0 {
				addend = p / (place / r.modulus) % r.modulus
			}
			return p + ((digit+addend)%r.modulus-digit)*place
		})
	}
	return maps
}

// add emits code that adds a polynomial to the last register, provided that the
// others are zero, as it leaves them.
func (r registers) add(s *assembler, letters []int, terms list.Polynomial) {
	last := r.degree - 1
	for _, t := range terms {
		step := func(i, times int) {
			if a := s.m.Power(letters[i], times); i < len(t.Vars) {
				s.when(Literal{Var: t.Vars[i]}, a)
			} else {
				s.always(a)
			}
		}
		for i := range last {
			step(i, 1)
		}
		step(last, t.Coeff)
		for i := last - 1; i >= 0; i-- {
			step(i, r.modulus-1)
		}
	}
}

// PolynomialOverGroup returns a program over a nilpotent group that accepts when
// the sum of the terms is one of the accepting residues.
func PolynomialOverGroup(vars, modulus int, terms list.Polynomial, accepting []int) (*Program, error) {
	r := registers{modulus: modulus, degree: 1}
	if terms.Degree() <= 1 {
		m, err := monoid.Cyclic(modulus)
		if err != nil {
			return nil, err
		}
		s := newAssembler(m)
		r.add(s, []int{1}, terms)
		return s.finish(vars, slices.Clone(accepting)...)
	}
	r, err := newRegisters(modulus, terms.Degree())
	if err != nil {
		return nil, err
	}
	m, letters, err := monoid.Generated(fmt.Sprintf("unitriangular group UT%d(Z%d)", r.degree+1, modulus), r.points, r.letters()...)
	if err != nil {
		return nil, err
	}
	s := newAssembler(m)
	r.add(s, letters, terms)
	return s.finish(vars, m.ElementsSending(0, func(p int) bool { return slices.Contains(accepting, p/(r.points/modulus)) })...)
}

// DecisionList returns a program for the first of the rules that fires, or false.
// A letter for each value sends all registers but zero to a verdict, which no
// letter moves. The monoid divides the wreath product of a monoid in DA, which
// keeps the first verdict, with the group of the registers.
func DecisionList(vars, modulus int, rules []list.Rule) (*Program, error) {
	degree := 1
	for _, rule := range rules {
		degree = max(degree, rule.Terms.Degree())
	}
	r, err := newRegisters(modulus, degree)
	if err != nil {
		return nil, err
	}
	yes, no := r.points, r.points+1
	maps := r.letters()
	for _, verdict := range []int{yes, no} {
		maps = append(maps, func(p int) int {
			if 0 < p && p < r.points {
				return verdict
			}
			return p
		})
	}
	if r.points > maxListPoints {
		return nil, fault.Limit("degree %d modulo %d needs maps on more than %d points", degree, modulus, maxListPoints)
	}
	m, letters, err := monoid.Generated(fmt.Sprintf("monoid of decision lists of degree %d modulo %d", degree, modulus), r.points+2, maps...)
	if err != nil {
		return nil, err
	}
	s := newAssembler(m)
	for _, rule := range rules {
		r.add(s, letters, rule.Terms)
		if rule.Value {
			s.always(letters[degree])
		} else {
			s.always(letters[degree+1])
		}
	}
	return s.finish(vars, m.ElementsSending(0, func(p int) bool { return p == yes })...)
}

// The monoid of a decision list has about twice the square of its points as
// elements. Past this many their images do not fit.
const maxListPoints = 400

// The same holds for the monoid of a polynomial.
const maxMatrixModulus = 256

// PolynomialOverMatrices is like [PolynomialOverGroup] for a monoid that depends
// on the modulus alone. It acts on a sum and a bit for the current monomial, as
// triangular matrices of three rows do.
func PolynomialOverMatrices(vars, modulus int, terms list.Polynomial, accepting []int) (*Program, error) {
	if modulus > maxMatrixModulus {
		return nil, fault.Limit("the modulus is %d, more than the %d allowed", modulus, maxMatrixModulus)
	}
	m, letters, err := monoid.Generated(fmt.Sprintf("monoid of polynomials modulo %d", modulus), 2*modulus,
		func(p int) int { return p | 1 },
		func(p int) int { return p &^ 1 },
		func(p int) int { return (p + 2*(p&1)) % (2 * modulus) })
	if err != nil {
		return nil, err
	}
	set, unset, add := letters[0], letters[1], letters[2]
	s := newAssembler(m)
	for _, t := range terms {
		s.always(set)
		for _, v := range t.Vars {
			s.when(Literal{v, true}, unset)
		}
		s.always(m.Power(add, t.Coeff))
	}
	return s.finish(vars, m.ElementsSending(0, func(p int) bool { return slices.Contains(accepting, p/2) })...)
}
