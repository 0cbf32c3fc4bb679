package program

// This file builds programs for DNF formulas and for compositions, and holds
// what all the translations share.

import (
	"slices"

	"github.com/querylearn/querylearn/internal/algebra/monoid"
	"github.com/querylearn/querylearn/internal/base/fault"
)

// MaxTranslated bounds the instructions of a translation, and its accepting set.
const MaxTranslated = 1 << 22

// A Literal is true when variable Var differs from Negated.
type Literal struct {
	Var     int
	Negated bool
}

// An assembler collects the code of a program.
type assembler struct {
	m       *monoid.Monoid
	code    []Instruction
	pending int // the constants emitted before the first instruction
	tooLong bool
}

func newAssembler(m *monoid.Monoid) *assembler { return &assembler{m: m, pending: m.Identity()} }

// choose emits ifTrue or ifFalse according to l.
func (s *assembler) choose(l Literal, ifTrue, ifFalse int) {
	if l.Negated {
		ifTrue, ifFalse = ifFalse, ifTrue
	}
	if len(s.code) == 0 {
		ifTrue, ifFalse = s.m.Mul(s.pending, ifTrue), s.m.Mul(s.pending, ifFalse)
	}
	s.tooLong = len(s.code) == MaxTranslated
	if !s.tooLong {
		s.code = append(s.code, Instruction{l.Var, ifFalse, ifTrue})
	}
}

// when emits a if l is true.
func (s *assembler) when(l Literal, a int) { s.choose(l, a, s.m.Identity()) }

// always emits a, at no cost in instructions.
func (s *assembler) always(a int) {
	if last := len(s.code) - 1; last >= 0 {
		s.code[last] = then(s.m, s.code[last], a, a)
	} else {
		s.pending = s.m.Mul(s.pending, a)
	}
}

func errTooLong() error {
	return fault.Limit("the program needs more than %d instructions", MaxTranslated)
}

func (s *assembler) finish(vars int, accepting ...int) (*Program, error) {
	switch {
	case s.tooLong:
		return nil, errTooLong()
	case len(s.code) > 0:
		return New(vars, s.m, s.code, accepting), nil
	case slices.Contains(accepting, s.pending):
		return New(vars, s.m, nil, []int{s.m.Identity()}), nil
	}
	return New(vars, s.m, nil, nil), nil
}

// DNFOverU brackets each term with two letters a, between which each false
// literal puts a b. The word holds aa just if some term is true.
func DNFOverU(vars int, terms [][]Literal) (*Program, error) {
	s := newAssembler(monoid.U())
	for _, term := range terms {
		s.always(monoid.UA)
		for _, l := range term {
			s.choose(l, monoid.UOne, monoid.UB)
		}
		s.always(monoid.UAB)
	}
	return s.finish(vars, monoid.UZero)
}

// DNFOverBitVectors keeps a bit for each term, which a false literal clears.
func DNFOverBitVectors(vars int, terms [][]Literal) (*Program, error) {
	m, err := monoid.BitVectors(len(terms))
	if err != nil || m.Order() > MaxTranslated {
		return nil, fault.Limit("%d terms need more than the %d accepting vectors allowed", len(terms), MaxTranslated)
	}
	s := newAssembler(m)
	for bit, term := range terms {
		for _, l := range term {
			s.choose(l, m.Identity(), m.Identity()&^(1<<bit))
		}
	}
	accepting := make([]int, m.Order()-1)
	for i := range accepting {
		accepting[i] = i + 1
	}
	p, err := s.finish(vars, accepting...)
	if err == nil && p.start == m.Identity() {
		p.Code = p.steps // one instruction for each variable
	}
	return p, err
}

// Compose returns the program over a wreath product that feeds inner[i] to
// variable i of outer. The inner programs have the same variables and group.
//
// Each outer instruction becomes its inner program, an element that emits
// according to the product reached, and the inverse of the inner program.
func Compose(outer *Program, inner []*Program) (*Program, error) {
	a, g := outer.Monoid, inner[0].Monoid
	m, err := monoid.Wreath(a, g)
	if err != nil {
		return nil, err
	}
	if a.Order() == 1 {
		return New(inner[0].Vars, a, nil, slices.Clone(outer.Accepting)), nil
	}
	others := m.Order() / g.Order() / a.Order() // ways to fill the digits that are not read
	if len(outer.Accepting) > MaxTranslated/others {
		return nil, fault.Limit("the program over %v needs more than the %d accepting elements allowed", m, MaxTranslated)
	}
	for i, p := range inner {
		if !g.Same(p.Monoid) {
			return nil, fault.Invalid("inner program %d is over %v, but the first is over %v", i, p.Monoid, g)
		}
	}

	s := newAssembler(m)
	shift := func(y int) int { return monoid.WreathElement(a, g, func(int) int { return a.Identity() }, y) }
	for _, in := range outer.Code {
		p := inner[in.Var]
		if s.tooLong {
			break
		}
		for _, step := range p.Code {
			s.choose(Literal{Var: step.Var}, shift(step.One), shift(step.Zero))
		}
		s.always(monoid.WreathElement(a, g, func(y int) int {
			if p.Accepts(y) {
				return in.One
			}
			return in.Zero
		}, g.Identity()))
		for _, step := range slices.Backward(p.Code) {
			s.choose(Literal{Var: step.Var}, shift(g.Inverse(step.One)), shift(g.Inverse(step.Zero)))
		}
	}
	var accepting []int
	place, _ := monoid.IntPower(a.Order(), g.Identity())
	for _, x := range outer.Accepting {
		for rest := range others {
			digits := (rest/place*a.Order()+x)*place + rest%place
			accepting = append(accepting, digits*g.Order()+g.Identity())
		}
	}
	return s.finish(inner[0].Vars, accepting...)
}
