package querylearn

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/querylearn/querylearn/internal/algebra/gf"
	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/learn/polynomial"
	"github.com/querylearn/querylearn/internal/learn/search"
	"github.com/querylearn/querylearn/internal/model/list"
)

// NewPolynomialLearner learns whether a polynomial of at most the given degree,
// modulo a prime, falls in some accepting set, from queries alone (GT section
// 3.3). The model has one rule: the unique polynomial that is 1 where the target
// accepts and 0 elsewhere. Its degree is at most D = degree×(prime-1). Programs
// over p-groups have this form; [NewProgramLearner] works out their degree.
//
// The result is [Promised], unless that would take over five million tests. A
// degree of zero means unknown, and the result is then [Unrefuted]. A target that
// is seen to have a term of degree above D gives [ErrPromise].
//
// Each term of the model costs about log2(vars) queries for each of its variables,
// and less if they recur. Where terms turn out dense, it asks every assignment of
// weight at most D to their variables instead. The closing check takes about
// 2^D×ln(1/Delta) tests, and up to 1,800 more make sure that both answers are tested.
// Sampling is uniform.
func NewPolynomialLearner(vars, prime, degree int) *Learner[Bits, bool, DecisionList] {
	return polynomialLearner(func() (polynomial.Class, error) { return polynomialClass(vars, prime, degree) })
}

// NewCertainPolynomialLearner is [NewPolynomialLearner] with no chance of error:
// the result is [Promised] with a Delta of zero. It asks every assignment of weight
// at most degree×(prime-1), which [Learner.Plan] counts. The degree must not be zero.
func NewCertainPolynomialLearner(vars, prime, degree int) *Learner[Bits, bool, DecisionList] {
	return polynomialLearner(func() (polynomial.Class, error) {
		class, err := polynomialClass(vars, prime, degree)
		class.Certain = true
		if err == nil && degree == 0 {
			err = fault.Invalid("certainty needs a bound on the degree")
		}
		return class, err
	})
}

func polynomialClass(vars, prime, degree int) (class polynomial.Class, err error) {
	switch {
	case !gf.IsPrime(prime):
		return class, fault.Invalid("%d is not a prime below 2^31", prime)
	case degree < 0:
		return class, fault.Invalid("the degree is %d", degree)
	}
	class = polynomial.Class{Field: gf.Prime(prime), Vars: vars, Degree: vars, Bounded: degree > 0,
		Advice: fmt.Sprintf("too many for degree %d; raise it, pass 0, or check the prime", degree)}
	if degree > 0 && degree <= vars/(prime-1) {
		class.Degree = degree * (prime - 1)
	}
	return class, checkVars(vars)
}

func polynomialLearner(validate func() (polynomial.Class, error)) *Learner[Bits, bool, DecisionList] {
	return &Learner[Bits, bool, DecisionList]{choose: func(_ context.Context, can abilities) (s strategy[Bits, bool, DecisionList], err error) {
		class, err := validate()
		if err != nil {
			return s, err
		}
		prime := class.Field.Order()
		s.domain = bitsDomain(class.Vars)
		s.plan = func(delta float64) Plan {
			kind, queries := "sparse", math.Inf(1)
			if class.Dense(delta) {
				kind, queries = "dense", class.Check(delta).Size()+search.SkewedTests+search.AnswersCost(can.checks)
			}
			return checkedPlan(fmt.Sprintf("%s interpolation of a polynomial modulo %d", kind, prime), queries, class.Bounded, class.Check(delta))
		}
		publish := func(p *polynomial.Polynomial) DecisionList {
			rule := list.Rule{Value: true}
			for coeff, vars := range p.Terms {
				rule.Terms = append(rule.Terms, list.Term{Coeff: coeff, Vars: slices.Clone(vars)})
			}
			return newDecisionList(list.NewList(class.Vars, prime, rule))
		}
		s.run = newRunner(polynomial.Zero(class.Field, class.Vars), publish, func(r *polynomial.Run) { polynomial.Learn(r, class) })
		return s, nil
	}}
}
