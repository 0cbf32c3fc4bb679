package circuittest

import (
	"context"
	"math/big"
	"slices"

	"github.com/querylearn/querylearn"
	"github.com/querylearn/querylearn/internal/model/circuit"
)

// NewAndOrLearner returns the textbook learner for AND and OR gates with any
// negations: it keeps the largest that fits, so each mistake removes an input. If
// none fits it solves for a parity.
func NewAndOrLearner(_ int, candidates []int) querylearn.GateLearner {
	return &andOrLearner{candidates: candidates, guess: circuit.Constant(0)}
}

type andOrLearner struct {
	candidates []int
	examples   [2][][]int // by output
	guess      querylearn.Gate[int]
}

func (l *andOrLearner) Gate() querylearn.Gate[int] { return l.guess }

func (l *andOrLearner) Update(_ context.Context, in, allowed []int) (bool, error) {
	l.examples[allowed[0]] = append(l.examples[allowed[0]], in)
	if len(l.examples[1-allowed[0]]) == 0 {
		l.guess = circuit.Constant(allowed[0])
		return true, nil
	}
	var best *circuit.Wide
	for value := range 2 {
		if g := l.conjunction(value); g != nil && (best == nil || len(g.In) < len(best.In)) {
			best = g
		}
	}
	if best == nil {
		best = l.parity()
		if best == nil {
			return false, nil
		}
	}
	l.guess = best
	return true, nil
}

// conjunction returns the gate that has the given value when the candidates agree
// with all the examples of that value, or nil if it gets another example wrong.
func (l *andOrLearner) conjunction(value int) *circuit.Wide {
	g := &circuit.Wide{Op: circuit.And, Invert: value == 0}
	first, unexplained := l.examples[value][0], slices.Clone(l.examples[1-value])
	for i, wire := range l.candidates {
		differs := func(in []int) bool { return in[i] != first[i] }
		if !slices.ContainsFunc(l.examples[value], differs) {
			g.In, g.Negated = append(g.In, wire), append(g.Negated, first[i] == 0)
			unexplained = slices.DeleteFunc(unexplained, differs)
		}
	}
	if len(unexplained) > 0 {
		return nil
	}
	return g
}

// parity returns a parity that fits the examples, or nil. Bit 0 of an equation is
// the output, bit 1 the constant term, and the candidates follow.
func (l *andOrLearner) parity() *circuit.Wide {
	basis := make([]*big.Int, len(l.candidates)+2) // by leading bit
	for value, examples := range l.examples {
		for _, in := range examples {
			equation := big.NewInt(int64(2 + value))
			for i, v := range in {
				equation.SetBit(equation, i+2, uint(v))
			}
			for equation.Sign() != 0 && basis[equation.BitLen()-1] != nil {
				equation.Xor(equation, basis[equation.BitLen()-1])
			}
			if equation.Sign() != 0 {
				basis[equation.BitLen()-1] = equation
			}
		}
	}
	if basis[0] != nil {
		return nil
	}
	g, terms := &circuit.Wide{Op: circuit.Xor}, []int{0}
	for lead, equation := range basis {
		var bit uint
		for _, term := range terms {
			if equation != nil {
				bit ^= equation.Bit(term)
			}
		}
		if bit == 0 {
			continue
		}
		terms = append(terms, lead)
		if lead == 1 {
			g.Invert = true
		} else {
			g.In = append(g.In, l.candidates[lead-2])
		}
	}
	return g
}
