package querylearn

import (
	"context"
	"fmt"
	"math"

	"github.com/querylearn/querylearn/internal/algebra/gf"
	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/learn/character"
	"github.com/querylearn/querylearn/internal/learn/search"
)

// NewCharacterLearner learns a 0/1-valued sum of at most terms linear characters
// over the field of the given order, from queries alone (GT theorem 9 and
// corollary 11). A character is a product with one nonzero element of the field
// for each true variable. The order is a prime power from 3 to 2^16, and the
// model is an automaton modulo that prime.
//
// Programs over groups in Gp ⋆ Ab have this form; [NewProgramLearner] works out
// their field and terms. So do MODp∘MODm circuits, where the order is a power of
// p that is 1 modulo m. With s gates, MOD3∘MOD2 has order 3 and at most
// 1+s(s+1)/2 terms, and MOD2∘MOD3 has order 4 and at most 1+2s.
//
// The result is [Promised], unless that would take over five million tests. A
// terms of zero means unknown, and the result is then [Unrefuted]. A target that
// is seen to need more terms gives [ErrPromise].
//
// For t terms on r relevant variables, learning takes about t×r queries or fewer
// if the characters take only the values ±1, and t×r + 3t² otherwise. Where
// characters that are not ±1 differ in only a few variables, it takes up to r×t².
// The closing check takes about 2t×ln(1/Delta) tests over order 3, with t^1.7 for t
// over order 4 and a higher power over larger fields; here t is the bound, and
// [Plan.Strategy] gives the number. Up to 1,800 more make sure that both answers are
// tested. Sampling is uniform.
func NewCharacterLearner(vars, order, terms int) *Learner[Bits, bool, Automaton[Bits, bool]] {
	return characterLearner(func() (character.Class, error) { return characterClass(vars, order, terms) })
}

// NewCertainCharacterLearner is [NewCharacterLearner] with no chance of error:
// the result is [Promised] with a Delta of zero. Its check is the paper's, which
// tries every assignment of small weight. That takes vars^O(log terms) queries, so
// call [Learner.Plan] first. The bound on terms must not be zero.
func NewCertainCharacterLearner(vars, order, terms int) *Learner[Bits, bool, Automaton[Bits, bool]] {
	return characterLearner(func() (character.Class, error) {
		class, err := characterClass(vars, order, terms)
		class.Certain = true
		if err == nil && terms == 0 {
			err = fault.Invalid("certainty needs a bound on the terms")
		}
		return class, err
	})
}

func characterClass(vars, order, terms int) (class character.Class, err error) {
	switch {
	case terms < 0:
		return class, fault.Invalid("the number of terms is %d", terms)
	case order == 2:
		return class, fault.Invalid("the field of order 2 has only the constant character; MOD2∘MOD3 needs order 4, and parities of ANDs need NewPolynomialLearner")
	case order > character.MaxOrder:
		return class, fault.Limit("the order of the field is %d; it may be at most %d", order, character.MaxOrder)
	}
	field, err := gf.New(order)
	if err != nil {
		return class, err
	}
	class = character.Class{Vars: vars, Prime: field.Char(), Roots: order - 1, Terms: float64(terms), Relevant: vars,
		Advice: fmt.Sprintf("but the bound is %d; raise it, pass 0, or check the order of the field", terms)}
	if terms == 0 {
		class.Terms = math.Inf(1)
	}
	return class, checkVars(vars)
}

func characterLearner(validate func() (character.Class, error)) *Learner[Bits, bool, Automaton[Bits, bool]] {
	type model = Automaton[Bits, bool]
	return &Learner[Bits, bool, model]{choose: func(_ context.Context, can abilities) (s strategy[Bits, bool, model], err error) {
		class, err := validate()
		if err != nil {
			return s, err
		}
		s.domain = bitsDomain(class.Vars)
		s.plan = func(delta float64) Plan {
			name := fmt.Sprintf("sparse interpolation of characters with %d roots of unity modulo %d", class.Roots, class.Prime)
			return checkedPlan(name, class.Queries()+search.AnswersCost(can.checks), class.Bounded(), class.Check(delta))
		}
		s.run = newRunner(character.Zero(class.Prime),
			func(m *character.Model) model { return newBitAutomaton(class.Vars, m.Automaton) },
			func(r *character.Run) { character.Learn(r, class) })
		return s, nil
	}}
}

// checkedPlan describes a strategy that ends with a check, if it has a bound.
func checkedPlan(name string, queries float64, bounded bool, check search.Check) Plan {
	plan := Plan{Strategy: name, Guarantee: Promised, Queries: queries}
	switch {
	case !bounded:
		plan.Guarantee = Unrefuted
	case check.Certain() && check.Affordable():
		plan.Strategy += fmt.Sprintf(", checked on the %.0f assignments of weight at most %d", check.Size(), check.Weight)
	case check.Affordable():
		plan.Strategy += fmt.Sprintf(", checked on up to %.0f random assignments", check.Size())
	default:
		plan.Guarantee = Unrefuted
		plan.Strategy += fmt.Sprintf(", without the %.3g tests that a promise would take", check.Size())
	}
	return plan
}
