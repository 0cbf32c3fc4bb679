package querylearn

import (
	"context"
	"fmt"
	"math"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/learn/submodule"
	"github.com/querylearn/querylearn/internal/model/list"
)

// NewSubmoduleLearner learns a decision list whose rules have at most the given
// degree, from counterexamples alone (GT theorem 12). The modulus need not be
// prime. That covers k-decision lists, k-CNF, k-DNF and trees of rank k at degree
// k, and systems of equations at their own degree. For a prime p, a rule that
// tests a polynomial of degree d for any set of values needs degree d(p-1), and a
// conjunction of such tests the sum of their degrees (GT lemma 13, corollary 14).
//
// Degree 0 finds the degree, by raising it whenever the examples prove it too
// small. If they prove a stated degree too small, the error is [ErrPromise].
//
// Let λ be the number of monomials up to the degree, times the number of prime
// factors of the modulus with repeats. A target with r rules takes at most
// min((r+1)λ, λ(λ+1)/2) counterexamples, whichever ones the teacher picks. Each
// takes time in proportion to λ². At most 2^18 monomials are allowed.
//
// A [Teacher] is never asked a query, except to check a journal or for Hints or
// Epsilon, so WithTeacher(nil, Examples(data)) fits a list to labeled data. It
// needs some λ examples to reach each rule, and predicts false for an input that
// is unlike all the true ones. Without a teacher the learner tests the
// neighbours of its examples, and ends [Unrefuted]. If Epsilon is set it asks
// only inputs drawn by Sample, which is PAC learning from random examples.
// Sampling is uniform.
func NewSubmoduleLearner(vars, modulus, degree int) *Learner[Bits, bool, DecisionList] {
	class := submodule.Class{Vars: vars, Modulus: modulus, Degree: degree}
	return &Learner[Bits, bool, DecisionList]{
		choose: func(_ context.Context, can abilities) (s strategy[Bits, bool, DecisionList], err error) {
			if err := checkListClass(class); err != nil {
				return s, err
			}
			plan := Plan{Strategy: fmt.Sprintf("nested submodules modulo %d", modulus), Guarantee: Unrefuted}
			if !can.counterexamples {
				plan.Queries = math.Inf(1)
			}
			return strategy[Bits, bool, DecisionList]{
				domain:              bitsDomain(vars),
				counterexamplesOnly: true,
				plan:                func(float64) Plan { return plan },
				run:                 newRunner(list.Model(list.NewList(vars, modulus)), newDecisionList, class.Learn),
			}, nil
		},
	}
}

func checkListClass(c submodule.Class) error {
	if err := checkRing(c.Vars, c.Modulus); err != nil {
		return err
	}
	if c.Degree < 0 {
		return fault.Invalid("the degree is %d; it must be positive, or 0 to find it", c.Degree)
	}
	if list.CountMonomials(c.Vars, c.FirstDegree()) > list.MaxMonomials {
		return fault.Limit("%d variables have more than %d monomials up to degree %d", c.Vars, list.MaxMonomials, c.FirstDegree())
	}
	return nil
}
