package querylearn

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/querylearn/querylearn/internal/algebra/gf"
	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/learn/function"
	"github.com/querylearn/querylearn/internal/model/automaton"
	"github.com/querylearn/querylearn/internal/model/bdd"
)

// NewMultiplicityLearner learns a Boolean function as an automaton modulo a
// prime, from queries and counterexamples (GT theorem 16). It promises nothing
// about the target. Without a teacher it tests its own hypotheses and ends
// [Unrefuted], or [Proved] if the Effort pays for trying every input or that at
// most doubles the cost. Sampling is uniform.
//
// It finds the variables that matter and chooses their order. Whatever the
// target, it needs O(s²·log vars + vars²) queries and counterexamples, its own
// tests aside, where s is the size of the smallest automaton that reads the
// variables in the given order and whose value is always 0 or 1. A target with
// no small automaton, such as a hash function, ends in [ErrLimit].
func NewMultiplicityLearner(vars, prime int) *Learner[Bits, bool, Automaton[Bits, bool]] {
	type plan = strategy[Bits, bool, Automaton[Bits, bool]]
	return &Learner[Bits, bool, Automaton[Bits, bool]]{choose: func(context.Context, abilities) (plan, error) {
		if err := checkVars(vars); err != nil {
			return plan{}, err
		}
		if !gf.IsPrime(prime) {
			return plan{}, fault.Invalid("the modulus %d is not a prime below 2^31", prime)
		}
		field := gf.Prime(prime)
		return plan{
			domain: bitsDomain(vars),
			plan: func(float64) Plan {
				return Plan{Strategy: "multiplicity automaton over " + publicField(field).String(), Guarantee: Unrefuted, Queries: math.Inf(1)}
			},
			run: newRunner(automaton.FromDiagram(field, bdd.Constant(false)),
				func(m *automaton.Automaton) Automaton[Bits, bool] { return newBitAutomaton(vars, m) },
				func(r *function.Run) { function.Learn(r, vars, field) }),
		}, nil
	}}
}

// NewFunctionLearner learns a Boolean function about which nothing is known,
// in as few queries as this package can. [LearnFunc] runs it. The strategy may
// change between releases; in this one it is [NewMultiplicityLearner] modulo 2,
// with that learner's guarantee and cost.
func NewFunctionLearner(vars int) *Learner[Bits, bool, Function] {
	return &Learner[Bits, bool, Function]{choose: func(ctx context.Context, can abilities) (strategy[Bits, bool, Function], error) {
		return chooseFunction(ctx, NewMultiplicityLearner(vars, 2), can)
	}}
}

// LearnFunc learns f, a function of the given number of bits that is cheap to
// call. It tries every input of up to 24 bits, and otherwise tests to an Epsilon
// of 1e-6. The choice of strategy may change between releases. For hints, see
// [Learner.Hints].
func LearnFunc(ctx context.Context, vars int, f func(Bits) bool, hints ...Bits) (Result[Function], error) {
	if f == nil {
		return refused[Function](), fault.Invalid("the function is nil")
	}
	l := NewFunctionLearner(vars)
	l.Epsilon, l.Hints, l.cheap = 1e-6, hints, true
	result, err := l.Learn(ctx, Func(f))
	if errors.Is(err, ErrLimit) && checkVars(vars) == nil {
		err = fmt.Errorf("%w (LearnFunc has no settings: raise them on NewFunctionLearner)", err)
	}
	return result, err
}
