package querylearn

import (
	"cmp"
	"context"
	"fmt"

	"github.com/querylearn/querylearn/internal/base/fault"
)

// NewProgramLearner learns a program over m with at most length instructions,
// by a strategy that suits both m and the oracle. A length of zero means unknown,
// which can cost a [Promised] guarantee. It takes the first of these that applies,
// and [Learner.Plan] tells which:
//
//	Monoid          Oracle             Learner
//	Abelian group   queries            NewAbelianLearner (GT theorem 8)
//	p-group         queries            NewPolynomialLearner (section 3.3)
//	Gp ⋆ Ab         queries            NewCharacterLearner (theorem 9)
//	LGp ⓜ Com       queries, teacher   NewMultiplicityLearner (theorem 17)
//	DA ⋆ Gp         teacher            NewSubmoduleLearner (theorem 15)
//
// The monoid decides the field and any bounds, and the guarantee and cost are
// that learner's. If [Settings.Epsilon] is set, sampling stands in for a teacher.
// The model is a [Program] in the first case, and otherwise some equivalent
// [Function]. In the last case the learner finds the degree, and gives [ErrLimit]
// where that needs more than about 23,000 monomials modulo 2, or 8,000 otherwise.
//
// If none applies, the theory knows no efficient learner, and the result is
// [errors.ErrUnsupported] with the reason. [NewFunctionLearner] may still succeed.
func NewProgramLearner(vars int, m Monoid, length int) *Learner[Bits, bool, Function] {
	checked, invalid := checkMonoid(m) // once, however often the learner runs
	return &Learner[Bits, bool, Function]{choose: func(ctx context.Context, can abilities) (s strategy[Bits, bool, Function], err error) {
		if err := cmp.Or(checkVars(vars), invalid); err != nil {
			return s, err
		}
		if length < 0 {
			return s, fault.Invalid("the length is %d", length)
		}
		c, err := Classify(ctx, checked)
		tested := can.counterexamples || can.samples
		switch {
		case err != nil:
			return s, err
		case can.queries && c.Abelian:
			return chooseFunction(ctx, NewAbelianLearner(vars, checked), can)
		case can.queries && c.Narrowing != 0:
			return chooseGroup(ctx, vars, checked, c.Narrowing, length, can)
		case can.queries && tested && c.Multiplicity != 0:
			return chooseFunction(ctx, NewMultiplicityLearner(vars, c.Multiplicity), can)
		case tested && c.Submodule != 0:
			return chooseFunction(ctx, NewSubmoduleLearner(vars, c.Submodule, 0), can)
		}
		return s, fault.Unsupported("learning programs over %v %s", checked, c.obstacle(can))
	}}
}

// obstacle says why no strategy suits an oracle, and what to do instead.
func (c Classification) obstacle(can abilities) string {
	const fallback = "NewFunctionLearner, which asks queries and promises nothing"
	switch {
	case c.Multiplicity == 0 && c.Submodule == 0:
		return fmt.Sprintf("efficiently is %s; try %s", c.barrier(), fallback)
	case can.queries:
		return "from queries alone cannot work, since it is not a group (GT fact 6); add a Teacher, set Epsilon, or try " + fallback
	}
	return "from counterexamples alone is open; use an oracle that answers queries too, with this learner or " + fallback
}
