// Package program holds programs over monoids (GT section 2.3), and the
// translations between them and other models.
//
// program.go and sums.go evaluate a program. branching.go merges the products that
// it cannot tell apart, lower.go makes it gates, and automaton.go makes it a
// multiplicity automaton. differ.go follows two programs together. translate.go,
// tree.go, polynomial.go and barrington.go build programs from other models.
package program

import (
	"cmp"
	"slices"
	"sync"

	"github.com/querylearn/querylearn/internal/algebra/monoid"
	"github.com/querylearn/querylearn/internal/base/packed"
)

// An Instruction emits One if variable Var is true, and Zero otherwise.
type Instruction struct{ Var, Zero, One int }

// emitted returns the element for the word of the input that holds the variable.
func (in Instruction) emitted(word uint64) int {
	isOne := -int(word >> (in.Var & 63) & 1) // a mask: a branch would be mispredicted
	return in.Zero ^ (in.Zero^in.One)&isOne
}

// A Program accepts an input if the product of the elements that its code emits
// is in Accepting. It is immutable.
type Program struct {
	Vars      int
	Monoid    *monoid.Monoid
	Code      []Instruction
	Accepting []int // increasing

	accepts []bool // by element, or nil if the monoid is large

	// The function is also start times what the steps emit. Each step reads its
	// variable to some effect, and no two neighbours read the same one. Over a
	// commutative monoid their variables increase, and over an Abelian group
	// each emits the identity for false.
	start int
	steps []Instruction

	sums func() *sumIndex // nil unless the monoid is an Abelian group

	automata *automatonCache
}

// New keeps its arguments, which must all be in range. It sorts the
// accepting set.
func New(vars int, m *monoid.Monoid, code []Instruction, accepting []int) *Program {
	slices.Sort(accepting)
	p := &Program{Vars: vars, Monoid: m, Code: code, Accepting: slices.Compact(accepting), automata: new(automatonCache)}
	if m.Order() <= 4096+64*len(accepting) {
		p.accepts = make([]bool, m.Order())
		for _, a := range p.Accepting {
			p.accepts[a] = true
		}
	}
	p.simplify()
	if m.IsAbelian() {
		p.sums = sync.OnceValue(func() *sumIndex { return newSumIndex(p) })
	}
	return p
}

func (p *Program) simplify() {
	m, code := p.Monoid, slices.Clone(p.Code)
	if m.IsCommutative() {
		slices.SortFunc(code, func(a, b Instruction) int { return cmp.Compare(a.Var, b.Var) })
	}
	abelian := m.IsAbelian()
	p.start, p.steps = m.Identity(), code[:0]
	for _, in := range code {
		if abelian && in.Zero != m.Identity() {
			p.start = m.Mul(p.start, in.Zero)
			in.Zero, in.One = m.Identity(), m.Mul(in.One, m.Inverse(in.Zero))
		}
		if last := len(p.steps) - 1; last >= 0 && p.steps[last].Var == in.Var {
			in = then(m, p.steps[last], in.Zero, in.One)
			p.steps = p.steps[:last]
		}
		switch last := len(p.steps) - 1; {
		case in.Zero != in.One:
			p.steps = append(p.steps, in)
		case last >= 0:
			p.steps[last] = then(m, p.steps[last], in.Zero, in.One)
		default:
			p.start = m.Mul(p.start, in.One)
		}
	}
}

// then multiplies what an instruction emits on the right.
func then(m *monoid.Monoid, in Instruction, zero, one int) Instruction {
	return Instruction{in.Var, m.Mul(in.Zero, zero), m.Mul(in.One, one)}
}

// Accepts reports whether a is in the accepting set.
func (p *Program) Accepts(a int) bool {
	if p.accepts != nil {
		return p.accepts[a]
	}
	_, found := slices.BinarySearch(p.Accepting, a)
	return found
}

// Eval reports whether the program accepts x.
func (p *Program) Eval(x packed.Bits) bool { return p.Accepts(p.Product(x)) }

// Product returns the product of the elements emitted on x.
func (p *Program) Product(x packed.Bits) int {
	if p.sums != nil {
		return p.sums().sum(x)
	}
	product, current, word := p.start, -1, uint64(0)
	var emitted [64]int
	for steps := range slices.Chunk(p.steps, len(emitted)) {
		for i, in := range steps {
			if in.Var>>6 != current {
				current, word = in.Var>>6, x.Word(in.Var>>6)
			}
			emitted[i] = in.emitted(word)
		}
		product = p.Monoid.MulAll(product, emitted[:len(steps)])
	}
	return product
}
