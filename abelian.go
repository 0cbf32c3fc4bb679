package querylearn

import (
	"context"
	"math"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/learn/abelian"
)

// NewAbelianLearner learns a program over an Abelian group from queries alone
// (GT theorem 8 and corollary 10). The caller promises that the target adds up
// one element of the group for each true variable and accepts some of the sums,
// as a checksum or any Boolean combination of MOD gates does. The model is such
// a program, with one instruction for each variable that matters. Its elements
// may differ from the target's by an automorphism of the group.
//
// The guarantee is the best of these that the run can earn:
//
//   - [Promised] with Delta zero, if the answers leave no other program. That is
//     usual when most variables matter and the target needs the whole group.
//   - [Promised] with Delta, after random tests that a wrong model would fail.
//   - [Unrefuted], if that would take more than 2^21 tests or half of MaxQueries.
//     This cannot be avoided: Z30 computes an AND of 29 literals. The run then
//     spends [Settings.Effort] on tests that buy no guarantee.
//
// Before it promises, it tests inputs of both answers, with up to 1,800 queries that
// a negative [Settings.Checks] saves. A target that is seen to be outside the class,
// such as a checksum with an exception, gives [ErrPromise].
//
// For a group of order g, a variable costs about log2(g) queries if half of the
// sums are accepted. If one sum is, it costs g/2, or about one where the weights
// follow a recurrence, as those of a CRC do; an accepted input among the Hints
// then saves about g more. If few variables matter, each costs about log2(vars)
// extra and the others nothing. Certainty about a single accepted sum takes up to
// g²/2 queries once, and about g in a power of Z2.
//
// The group may have up to 65,536 elements. The first few coefficients are found
// by a search, which ends in [ErrLimit] once [Settings.MaxWork] is spent. That can
// happen from about 200 elements on if several sums are accepted, and for a target
// that is nearly in the class, such as a rule whose modulus is far below the group's
// order. Tests are drawn uniformly.
func NewAbelianLearner(vars int, group Monoid) *Learner[Bits, bool, Program] {
	return &Learner[Bits, bool, Program]{choose: func(context.Context, abilities) (s strategy[Bits, bool, Program], err error) {
		if err := checkVars(vars); err != nil {
			return s, err
		}
		m, err := checkMonoid(group)
		switch {
		case err != nil:
			return s, err
		case !m.IsGroup():
			return s, fault.Invalid("%v is not a group; NewProgramLearner takes other monoids", m)
		case !m.IsCommutative():
			return s, fault.Invalid("the group %v is not Abelian; NewProgramLearner takes other groups", m)
		case m.Order() > abelian.MaxOrder:
			return s, fault.Limit("the group has %d elements, more than the %d allowed", m.Order(), abelian.MaxOrder)
		}
		g := abelian.NewGroup(m)
		return strategy[Bits, bool, Program]{
			domain: bitsDomain(vars),
			plan: func(float64) Plan {
				return Plan{Strategy: "sums in the Abelian group " + m.String(), Guarantee: Promised, Queries: math.Inf(1)}
			},
			run: newRunner(g.Constant(vars, false), publishProgram, func(r *abelian.Run) { abelian.Learn(r, g, vars) }),
		}, nil
	}}
}
