package querylearn

// This file turns a group in Gp ⋆ Ab into the bounds that its learner needs.

import (
	"context"
	"fmt"
	"math"

	"github.com/querylearn/querylearn/internal/algebra/gf"
	"github.com/querylearn/querylearn/internal/algebra/monoid"
	"github.com/querylearn/querylearn/internal/learn/character"
	"github.com/querylearn/querylearn/internal/learn/polynomial"
)

// chooseGroup returns the strategy for programs over a group whose commutator
// subgroup has an order that is a power of prime. A length of zero means unknown.
func chooseGroup(ctx context.Context, vars int, group Monoid, prime, length int, can abilities) (strategy[Bits, bool, Function], error) {
	var sylow monoid.Sylow
	g, err := checkMonoid(group)
	if err == nil {
		sylow, err = g.Sylow(ctx, prime)
	}
	if err != nil {
		return strategy[Bits, bool, Function]{}, err
	}
	relevant, terms := vars, math.Inf(1)
	if length > 0 {
		relevant, terms = min(vars, length), programTerms(sylow, prime, length)
	}
	advice := fmt.Sprintf("too many for a program of length %d over %v; raise the length, or pass 0", length, g)

	if sylow.Index == 1 {
		if sylow.Degree <= relevant || relevant == vars {
			advice = fmt.Sprintf("too many for any program over %v", g)
		}
		return chooseFunction(ctx, polynomialLearner(func() (polynomial.Class, error) {
			return polynomial.Class{Field: gf.Prime(prime), Vars: vars, Degree: min(sylow.Degree, relevant), Bounded: true, Advice: advice}, checkVars(vars)
		}), can)
	}
	return chooseFunction(ctx, characterLearner(func() (character.Class, error) {
		return character.Class{Vars: vars, Prime: prime, Roots: sylow.Exponent, Terms: terms, Relevant: relevant, Advice: advice}, checkVars(vars)
	}), can)
}

// programTerms bounds the characters in a program over a group P ⋊ B. The product
// is an element of P, made of one factor for each instruction, times one of B. A
// factor depends on a variable and on the product in B before it, and a function
// of such a product is a sum of at most |B| characters.
func programTerms(s monoid.Sylow, prime, length int) float64 {
	index, l := float64(s.Index), float64(length)
	if s.Elementary {
		// Along an eigenvector of B, each instruction adds two characters. The
		// output has degree below prime in each such coordinate.
		monomials := 1.0
		for k := 1; k < prime; k++ {
			monomials = monomials * (2*l + float64(k)) / float64(k)
		}
		return math.Ceil(index * math.Pow(monomials, float64(s.Dimension)))
	}
	// In the group algebra, a product of over s.Degree factors less 1 is zero.
	total, choices := 1.0, 1.0
	for k := range min(s.Degree, length) {
		choices = choices * 2 * index * (l - float64(k)) / float64(k+1)
		total += choices
	}
	return math.Ceil(index * total)
}
