package querylearn_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	ql "github.com/querylearn/querylearn"
	mt "github.com/querylearn/querylearn/internal/testing/targets/monoidtest"
	"github.com/querylearn/querylearn/internal/testing/testenv"
)

// halvesProgram says whether the halves of its input differ in 0 mod 3 places.
func halvesProgram(half int) ql.Program {
	var gates []ql.Program
	var sum []ql.Instruction
	for i := range half {
		gates = append(gates, testenv.Must(ql.NewProgram(2*half, ql.Cyclic(2), []ql.Instruction{{Var: i, One: 1}, {Var: half + i, One: 1}}, 1)))
		sum = append(sum, ql.Instruction{Var: i, One: 1})
	}
	return testenv.Must(ql.Compose(testenv.Must(ql.NewProgram(half, ql.Cyclic(3), sum, 0)), gates...))
}

// Unless 3 divides h, the middle cut has rank 1 + h + h(h-1)/2 over F3. It has full rank over F2.
func TestProgramAutomatonIsSmallInTheRightField(t *testing.T) {
	for _, c := range []struct{ half, prime, field, width int }{{8, 0, 3, 37}, {8, 2, 2, 256}, {11, 0, 3, 67}} {
		a := testenv.Must(ql.ProgramAutomaton(t.Context(), halvesProgram(c.half), c.prime))
		if a.Field().Order() != c.field || !strings.Contains(a.String(), fmt.Sprintf("width %d,", c.width)) {
			t.Errorf("%+v gave %.100v", c, a.String())
		}
	}
}

func randomFormula(rng *rand.Rand, vars, depth int) (text string) {
	if text = fmt.Sprint("x", rng.IntN(vars)); depth > 0 {
		a, b := randomFormula(rng, vars, depth-1), randomFormula(rng, vars, rng.IntN(depth))
		text = "(" + a + []string{" & ", " | "}[rng.IntN(2)] + b + ")"
	}
	return []string{"", "!"}[rng.IntN(2)] + text
}

func TestFormulaProgram(t *testing.T) {
	rng := rand.New(rand.NewPCG(9, 4))
	s5 := testenv.Must(ql.Symmetric(5))
	monoids := []ql.Monoid{
		s5, mt.Generate([]int{1, 2, 3, 4, 0}, []int{1, 2, 0, 3, 4}),
		mt.Generate([]int{1, 2, 3, 4, 5, 6, 0}, []int{0, 1, 4, 3, 2, 6, 5}), // the simple group of order 168
		mt.Generate([]int{1, 2, 3, 4, 0, 0}, []int{1, 0, 2, 3, 4, 0}),       // S5, but not at the identity
	}
	for trial := range testenv.Trials(24, 400) {
		depth := rng.IntN(5)
		source := "f, " + randomFormula(rng, 6, depth)
		f := testenv.Must(testenv.Must(ql.ReadNetlist(strings.NewReader(source), ql.BNet)).Function("f"))
		p := testenv.Must(ql.FormulaProgram(t.Context(), f, monoids[trial%len(monoids)]))
		checkProgramComputes(t, p, f.Eval)
		if length := len(p.Instructions()); length > 1<<(2*depth) {
			t.Errorf("%s has depth %d but takes %d instructions", source, depth, length)
		}

		// These have XOR gates under and over AND gates.
		list := testenv.Must(ql.NewDecisionList(4, 2, ql.Rule{Terms: mt.RandomTerms(rng, 4, 2, 3, 2)}, ql.Rule{Terms: mt.RandomTerms(rng, 4, 2, 2, 2), Value: true}))
		checkProgramComputes(t, testenv.Must(ql.FormulaProgram(t.Context(), list, s5)), list.Eval)
	}
}

func TestCompose(t *testing.T) {
	rng := rand.New(rand.NewPCG(10, 4))
	s3, shifted := testenv.Must(ql.Symmetric(3)), testenv.Must(ql.NewMonoid([][]int{{1, 2, 0}, {2, 0, 1}, {0, 1, 2}}))
	for range testenv.Trials(3, 30) {
		for _, m := range []ql.Monoid{ql.Cyclic(1), ql.Cyclic(3), ql.U1(), ql.U(), s3} {
			for _, g := range []ql.Monoid{ql.Cyclic(1), ql.Cyclic(2), shifted, s3} {
				outer := mt.RandomProgram(rng, 3, m, rng.IntN(6))
				inner := make([]ql.Program, 3)
				for i := range inner {
					inner[i] = mt.RandomProgram(rng, 6, g, rng.IntN(5))
				}
				checkProgramComputes(t, testenv.Must(ql.Compose(outer, inner...)), func(x ql.Bits) bool {
					var ones []int
					for i, p := range inner {
						if p.Eval(x) {
							ones = append(ones, i)
						}
					}
					return outer.Eval(ql.NewBits(3, ones...))
				})
			}
		}
	}
}

func TestDNFPrograms(t *testing.T) {
	rng := rand.New(rand.NewPCG(11, 4))
	for range testenv.Trials(100, 2000) {
		const vars = 6
		dnf := make(ql.DNF, rng.IntN(6))
		for i := range dnf {
			for range rng.IntN(5) { // terms may be empty, or repeat a variable
				dnf[i] = append(dnf[i], ql.Literal{Var: rng.IntN(vars), Negated: rng.IntN(2) == 0})
			}
		}
		want := func(x ql.Bits) bool {
			return slices.ContainsFunc(dnf, func(term []ql.Literal) bool {
				return !slices.ContainsFunc(term, func(l ql.Literal) bool { return x.At(l.Var) == l.Negated })
			})
		}
		for _, p := range []ql.Program{testenv.Must(dnf.ProgramOverU(vars)), testenv.Must(dnf.ProgramOverBitVectors(vars))} {
			checkProgramComputes(t, p, want)
			checkProgramComputes(t, p, programByDefinition(p))
		}
	}
}

func treeRank(t *ql.Tree) int {
	if t.Zero == nil {
		return 0
	}
	a, b := treeRank(t.Zero), treeRank(t.One)
	return max(a, b, min(a, b)+1)
}

func TestTreeTranslations(t *testing.T) {
	rng := rand.New(rand.NewPCG(12, 4))
	for range testenv.Trials(100, 2000) {
		const vars = 7
		leaves := 1 + rng.IntN(60)>>rng.IntN(4)
		tree := mt.RandomTree(rng, vars, leaves)
		want := func(x ql.Bits) bool {
			node := tree
			for node.Zero != nil {
				node = map[bool]*ql.Tree{false: node.Zero, true: node.One}[x.At(node.Var)]
			}
			return node.Value
		}
		p, list := testenv.Must(tree.Program(vars)), testenv.Must(tree.DecisionList(vars))
		checkProgramComputes(t, p, want)
		checkProgramComputes(t, list, want)
		if !testenv.Must(ql.Classify(t.Context(), p.Monoid())).DA || len(p.Instructions()) != leaves-1 {
			t.Fatalf("%d leaves gave %v", leaves, p)
		}
		for _, rule := range list.Rules() {
			if slices.ContainsFunc(rule.Terms, func(term ql.Term) bool { return len(term.Vars) > treeRank(tree) }) {
				t.Fatalf("rank %d gave %v", treeRank(tree), list)
			}
		}
	}
}

func TestPolynomialTranslations(t *testing.T) {
	rng := rand.New(rand.NewPCG(13, 4))
	const vars = 6
	for _, c := range []struct{ modulus, degree, prime int }{{2, 1, 2}, {2, 2, 2}, {2, 4, 2}, {3, 1, 3}, {3, 3, 3}, {4, 2, 2}, {5, 2, 5}, {6, 1, 0}, {6, 2, 0}} {
		for trial := range testenv.Trials(3, 40) {
			terms := func() []ql.Term {
				return append(mt.RandomTerms(rng, vars, c.modulus, rng.IntN(5), c.degree), ql.Term{Coeff: -rng.IntN(3) / 2})
			}
			polynomial := ql.Polynomial{Modulus: c.modulus, Terms: terms(), Accepting: rng.Perm(c.modulus)[:c.modulus/2]}
			want := func(x ql.Bits) bool {
				sum := c.modulus
				for _, term := range polynomial.Terms {
					if !slices.ContainsFunc(term.Vars, func(v int) bool { return !x.At(v) }) {
						sum += term.Coeff
					}
				}
				return slices.Contains(polynomial.Accepting, sum%c.modulus)
			}
			group, matrices := testenv.Must(polynomial.ProgramOverGroup(vars)), testenv.Must(polynomial.ProgramOverMatrices(vars))
			checkProgramComputes(t, group, want)
			checkProgramComputes(t, matrices, want)

			rules := make([]ql.Rule, 1+rng.IntN(4))
			for i := range rules {
				rules[i] = ql.Rule{Terms: terms(), Value: i%2 == 0}
			}
			list := testenv.Must(ql.NewDecisionList(vars, c.modulus, rules...))
			p := testenv.Must(ql.DecisionListProgram(list))
			checkProgramComputes(t, p, list.Eval)

			if trial > 0 {
				continue
			}
			if class := testenv.Must(ql.Classify(t.Context(), group.Monoid())); !class.Nilpotent || class.PGroup != c.prime {
				t.Errorf("%+v: %s", c, class.Summary)
			}
			if class := testenv.Must(ql.Classify(t.Context(), matrices.Monoid())); class.Multiplicity != c.prime {
				t.Errorf("%+v: %s", c, class.Summary)
			}
			if class := testenv.Must(ql.Classify(t.Context(), p.Monoid())); !class.DAStarG || class.Submodule != c.prime {
				t.Errorf("%+v: %s", c, class.Summary)
			}
		}
	}
}

func TestTranslationBadInput(t *testing.T) {
	ctx, rng := t.Context(), rand.New(rand.NewPCG(14, 4))
	second := func(_ any, err error) error { return err }
	over := func(vars int, m ql.Monoid) ql.Program { return mt.RandomProgram(rng, vars, m, 2) }
	z2, s5 := ql.Cyclic(2), testenv.Must(ql.Symmetric(5))
	loop := &ql.Tree{One: &ql.Tree{}}
	loop.Zero = loop
	long := []ql.Term{{Coeff: 1, Vars: rng.Perm(100)}}
	for _, c := range []struct {
		err, want error
		cause     string
	}{
		{second(ql.ProgramAutomaton(ctx, nil, 2)), ql.ErrInvalid, "nil"},
		{second(ql.ProgramAutomaton(ctx, over(2, z2), 4)), ql.ErrInvalid, "4 is not a prime"},
		{second(ql.ProgramAutomaton(ctx, over(2, ql.U()), 0)), errors.ErrUnsupported, "U is not in"},
		{second(ql.FormulaProgram(ctx, nil, s5)), ql.ErrInvalid, "nil"},
		{second(ql.FormulaProgram(ctx, over(2, z2), testenv.Must(ql.Symmetric(4)))), ql.ErrInvalid, "solvable"},
		{second(ql.FormulaProgram(ctx, mt.RandomProgram(rng, 50, ql.Cyclic(3), 100), s5)), ql.ErrLimit, "instructions"},
		{second(ql.Compose(over(2, z2), over(3, z2))), ql.ErrInvalid, "1 inner programs given for 2"},
		{second(ql.Compose(over(2, z2), over(3, z2), over(4, z2))), ql.ErrInvalid, "4 variables"},
		{second(ql.Compose(over(2, z2), over(3, z2), over(3, ql.Cyclic(3)))), ql.ErrInvalid, "over Z3"},
		{second(ql.Compose(over(1, z2), over(3, ql.U1()))), ql.ErrInvalid, "not a group"},
		{second(ql.Compose(over(1, z2), over(3, s5))), ql.ErrLimit, "too large to index"},
		{second(ql.Compose(over(1, z2), over(3, ql.Cyclic(25)))), ql.ErrLimit, "accepting"},
		{second(ql.DNF{{{Var: 3}}}.ProgramOverU(3)), ql.ErrInvalid, "variable 3"},
		{second(make(ql.DNF, 23).ProgramOverBitVectors(3)), ql.ErrLimit, "23 terms"},
		{second((*ql.Tree)(nil).Program(1)), ql.ErrInvalid, "nil"},
		{second((&ql.Tree{One: &ql.Tree{}}).DecisionList(1)), ql.ErrInvalid, "one child"},
		{second(loop.Program(0)), ql.ErrInvalid, "variable 0"},
		{second(loop.Program(1)), ql.ErrLimit, "cycle"},
		{second(ql.Polynomial{}.ProgramOverGroup(1)), ql.ErrInvalid, "modulus"},
		{second(ql.Polynomial{Modulus: 2, Accepting: []int{2}}.ProgramOverGroup(1)), ql.ErrInvalid, "residue 2"},
		{second(ql.Polynomial{Modulus: 2, Terms: long}.ProgramOverGroup(99)), ql.ErrInvalid, "variable 99"},
		{second(ql.Polynomial{Modulus: 2, Terms: long}.ProgramOverGroup(100)), ql.ErrLimit, "degree 100"},
		{second(ql.Polynomial{Modulus: 257}.ProgramOverMatrices(1)), ql.ErrLimit, "257"},
		{second(ql.DecisionListProgram(nil)), ql.ErrInvalid, "nil"},
		{second(ql.DecisionListProgram(testenv.Must(ql.NewDecisionList(1, 1009)))), ql.ErrLimit, "1009"},
	} {
		if !errors.Is(c.err, c.want) || !strings.Contains(c.err.Error(), c.cause) {
			t.Errorf("got %v, want %v naming %q", c.err, c.want, c.cause)
		}
	}
}
