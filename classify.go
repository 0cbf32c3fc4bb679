package querylearn

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/querylearn/querylearn/internal/algebra/monoid"
)

// A Classification places a monoid among the varieties of GT.
type Classification struct {
	Commutative bool
	Aperiodic   bool // every subgroup has one element
	DA          bool // every element of a regular J-class is idempotent
	Idempotents int  // how many elements a have a×a = a

	// Abelian, Nilpotent and Solvable each imply Group.
	Group, Abelian, Nilpotent, Solvable bool

	NilpotencyClass int // of a nilpotent group, or zero
	DerivedLength   int // of a solvable group, or zero

	NilpotentSubgroups bool // M_nil: every subgroup is nilpotent
	SolvableSubgroups  bool // otherwise programs compute all of NC1
	HardAsDNF          bool // [U] divides the monoid
	DAStarG            bool // DA ⋆ G: outside it, programs compute every function

	// Each of these is the least prime p for which the monoid was shown to
	// be in the variety, or zero. The last three are named after the strategies
	// of GT, among which [NewProgramLearner] chooses.
	PGroup       int // Gp: a group whose order is a power of p
	Narrowing    int // Gp ⋆ Ab: queries alone suffice
	Submodule    int // DA ⋆ Gp: counterexamples alone suffice
	Multiplicity int // LGp ⓜ Com: both together suffice

	// Summary says for people which strategies apply, or what prevents them.
	Summary string
}

// Classify determines which learning strategies apply to programs over m. Every
// test is exact, except that for an aperiodic monoid it tries DA ⋆ Gp only with
// the primes up to 13. A monoid of this package remembers the result.
//
// Its time is about in proportion to the elements times the generators. It
// returns [ErrLimit] if there are more than 2^22 elements or that product is
// more than 2^25, except for an Abelian group or [BitVectors].
func Classify(ctx context.Context, m Monoid) (Classification, error) {
	checked, err := checkMonoid(m)
	if err != nil {
		return Classification{}, err
	}
	v, err := checked.Varieties(ctx)
	if err != nil {
		return Classification{}, err
	}
	c := Classification{
		Commutative:        checked.IsCommutative(),
		Aperiodic:          v.Aperiodic,
		DA:                 v.DA,
		Group:              checked.IsGroup(),
		Abelian:            checked.IsAbelian(),
		Idempotents:        v.Idempotents,
		NilpotentSubgroups: v.Nilpotent,
		SolvableSubgroups:  v.Solvable,
		HardAsDNF:          v.HasU,
		DAStarG:            v.DAStarG,
		Submodule:          v.DAStarGp,
		Multiplicity:       v.LGpCom.Least(),
	}
	if c.Group {
		c.PGroup, c.Narrowing = v.Orders.Least(), v.DerivedOrders.Least()
		c.Nilpotent, c.Solvable = v.Nilpotent, v.Solvable
		if c.Nilpotent {
			c.NilpotencyClass = v.Class
		}
		if c.Solvable {
			c.DerivedLength = v.DerivedLength
		}
	}
	c.Summary = strings.Join([]string{
		fmt.Sprintf("%v is %s with %d element%s.", checked, c.kind(), checked.Order(), plural(checked.Order())),
		c.power(),
		"Queries alone: " + c.queriesAlone() + ".",
		"Counterexamples alone: " + c.counterexamplesAlone() + ".",
		"Both together: " + c.bothTogether() + ".",
	}, "\n")
	return c, nil
}

func plural(count int) string {
	if count == 1 {
		return ""
	}
	return "s"
}

func (c Classification) kind() string {
	switch {
	case c.Abelian:
		return "an Abelian group"
	case c.PGroup != 0:
		return fmt.Sprintf("a %d-group of class %d", c.PGroup, c.NilpotencyClass)
	case c.Nilpotent:
		return fmt.Sprintf("a nilpotent group of class %d", c.NilpotencyClass)
	case c.Solvable:
		return "a solvable group"
	case c.Group:
		return "a non-solvable group"
	case c.Commutative:
		return "a commutative monoid"
	case c.DA:
		return "a monoid in DA"
	case c.Aperiodic:
		return "an aperiodic monoid"
	}
	return "a monoid"
}

// power follows GT section 4.2.
func (c Classification) power() string {
	switch {
	case !c.DAStarG || !c.NilpotentSubgroups:
		return "Programs over it are universal: they compute every Boolean function."
	case c.Submodule != 0 || c.Commutative || c.Nilpotent:
		return "Programs over it have polynomial length, so they are not universal."
	}
	return "Whether programs over it are universal or have polynomial length is open."
}

// barrier says why no efficient learner is known.
func (c Classification) barrier() string {
	switch {
	case !c.SolvableSubgroups:
		return "as hard as NC1, since a subgroup is not solvable"
	case c.HardAsDNF:
		return "as hard as DNF, since U divides it"
	}
	return "open"
}

func (c Classification) queriesAlone() string {
	switch {
	case !c.Solvable:
		return "cannot work, since it is not a solvable group (fact 6)"
	case c.Abelian:
		return "suffice (theorem 8)"
	case c.PGroup != 0:
		return fmt.Sprintf("suffice, since programs are polynomials modulo %d (section 3.3)", c.PGroup)
	case c.Narrowing != 0:
		return fmt.Sprintf("suffice, since it is in G%d ⋆ Ab (theorem 9)", c.Narrowing)
	case c.Nilpotent:
		return "identify a program (fact 7), but doing so in polynomial time is open"
	}
	return "open"
}

func (c Classification) counterexamplesAlone() string {
	if c.Submodule != 0 {
		return fmt.Sprintf("suffice, since it is in DA ⋆ G%d (theorems 12 and 15)", c.Submodule)
	}
	return c.barrier()
}

func (c Classification) bothTogether() string {
	switch {
	case c.Multiplicity != 0:
		return fmt.Sprintf("suffice, since it is in LG%d ⓜ Com (theorem 17)", c.Multiplicity)
	case c.Submodule != 0:
		return "suffice, since counterexamples do"
	}
	return c.barrier()
}

// Divides reports whether a is the image of a submonoid of b. If it is, programs
// over a are no harder to learn than programs over b (GT fact 2).
//
// The search is exponential in the generators of a. It returns [ErrLimit] after
// 2^27 products, or if b has more than 65,536 elements.
func Divides(ctx context.Context, a, b Monoid) (bool, error) {
	divisor, dividend, err := checkMonoids(a, b)
	if err != nil {
		return false, err
	}
	return monoid.Divides(ctx, divisor, dividend)
}

// WriteEggBox draws the egg-box diagram of m in the Graphviz language. Each
// J-class is a grid with a row for each R-class and a column for each L-class,
// and is joined to the classes just below it. The cells that are groups are
// shaded. It returns [ErrLimit] if there are more than 16,384 cells.
func WriteEggBox(ctx context.Context, w io.Writer, m Monoid) error {
	checked, err := checkMonoid(m)
	if err != nil {
		return err
	}
	return monoid.WriteEggBox(ctx, w, checked)
}
