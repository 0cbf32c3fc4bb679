package monoid

// This file builds programs for DNF formulas and for compositions, and holds
// what all the translations share.

import (
	"slices"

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
	m       *Monoid
	code    []Instruction
	pending int // the constants emitted before the first instruction
	tooLong bool
}

func newAssembler(m *Monoid) *assembler { return &assembler{m: m, pending: m.identity} }

// choose emits ifTrue or ifFalse according to l.
func (s *assembler) choose(l Literal, ifTrue, ifFalse int) {
	if l.Negated {
		ifTrue, ifFalse = ifFalse, ifTrue
	}
	if len(s.code) == 0 {
		ifTrue, ifFalse = s.m.mul(s.pending, ifTrue), s.m.mul(s.pending, ifFalse)
	}
	if s.tooLong = len(s.code) == MaxTranslated; !s.tooLong {
		s.code = append(s.code, Instruction{l.Var, ifFalse, ifTrue})
	}
}

// when emits a if l is true.
func (s *assembler) when(l Literal, a int) { s.choose(l, a, s.m.identity) }

// always emits a, at no cost in instructions.
func (s *assembler) always(a int) {
	if last := len(s.code) - 1; last >= 0 {
		s.code[last] = s.m.then(s.code[last], a, a)
	} else {
		s.pending = s.m.mul(s.pending, a)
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
		return NewProgram(vars, s.m, s.code, accepting), nil
	case slices.Contains(accepting, s.pending):
		return NewProgram(vars, s.m, nil, []int{s.m.identity}), nil
	}
	return NewProgram(vars, s.m, nil, nil), nil
}

// DNFOverU brackets each term with two letters a, between which each false
// literal puts a b. The word holds aa just if some term is true.
func DNFOverU(vars int, terms [][]Literal) (*Program, error) {
	s := newAssembler(U())
	for _, term := range terms {
		s.always(uA)
		for _, l := range term {
			s.choose(l, uOne, uB)
		}
		s.always(uAB)
	}
	return s.finish(vars, uZero)
}

// DNFOverBitVectors keeps a bit for each term, which a false literal clears.
func DNFOverBitVectors(vars int, terms [][]Literal) (*Program, error) {
	m, err := BitVectors(len(terms))
	if err != nil || m.order > MaxTranslated {
		return nil, fault.Limit("%d terms need more than the %d accepting vectors allowed", len(terms), MaxTranslated)
	}
	s := newAssembler(m)
	for bit, term := range terms {
		for _, l := range term {
			s.choose(l, m.identity, m.identity&^(1<<bit))
		}
	}
	accepting := make([]int, m.order-1)
	for i := range accepting {
		accepting[i] = i + 1
	}
	p, err := s.finish(vars, accepting...)
	if err == nil && p.start == m.identity {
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
	m, err := Wreath(a, g)
	if err != nil {
		return nil, err
	}
	if a.order == 1 {
		return NewProgram(inner[0].Vars, a, nil, slices.Clone(outer.Accepting)), nil
	}
	others := m.order / g.order / a.order // ways to fill the digits that are not read
	if len(outer.Accepting) > MaxTranslated/others {
		return nil, fault.Limit("the program over %v needs more than the %d accepting elements allowed", m, MaxTranslated)
	}
	for i, p := range inner {
		if !g.same(p.Monoid) {
			return nil, fault.Invalid("inner program %d is over %v, but the first is over %v", i, p.Monoid, g)
		}
	}

	w, s := wreath{a, g}, newAssembler(m)
	for _, in := range outer.Code {
		p := inner[in.Var]
		if s.tooLong {
			break
		}
		for _, step := range p.Code {
			s.choose(Literal{Var: step.Var}, w.shift(step.One), w.shift(step.Zero))
		}
		s.always(w.pair(func(y int) int {
			if p.Accepts(y) {
				return in.One
			}
			return in.Zero
		}, g.identity))
		for _, step := range slices.Backward(p.Code) {
			s.choose(Literal{Var: step.Var}, w.shift(g.Inverse(step.One)), w.shift(g.Inverse(step.Zero)))
		}
	}
	var accepting []int
	place, _ := power(a.order, g.identity)
	for _, x := range outer.Accepting {
		for rest := range others {
			digits := (rest/place*a.order+x)*place + rest%place
			accepting = append(accepting, digits*g.order+g.identity)
		}
	}
	return s.finish(inner[0].Vars, accepting...)
}

// generated returns a monoid of transformations that a translation needs. The
// maps must be few and valid, so that only a limit can be at fault.
func generated(title string, points int, maps ...func(point int) int) (*Monoid, []int, error) {
	generators := make([][]int, len(maps))
	for i, f := range maps {
		generators[i] = make([]int, points)
		for point := range points {
			generators[i][point] = f(point)
		}
	}
	m, elements, err := Transformations(generators, MaxEnumerated)
	if err != nil {
		return nil, nil, fault.Errorf("%w (the %s)", err, title)
	}
	m.title = title
	return m, elements, nil
}

// elementsSending lists the elements that map a point to one that is accepted.
func (m *Monoid) elementsSending(point int, accepted func(point int) bool) (elements []int) {
	for a := range m.order {
		if accepted(m.law.(pointLaw).apply(a, point)) {
			elements = append(elements, a)
		}
	}
	return elements
}
