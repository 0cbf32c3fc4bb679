package querylearn_test

import (
	"errors"
	"math/rand/v2"
	"strings"
	"testing"

	ql "github.com/querylearn/querylearn"
	mt "github.com/querylearn/querylearn/internal/testing/targets/monoidtest"
	"github.com/querylearn/querylearn/internal/testing/testenv"
)

func programOracle(kind string, p ql.Program) ql.Oracle[ql.Bits, bool] {
	switch kind {
	case "queries":
		return ql.Func(p.Eval)
	case "counterexamples":
		return ql.WithTeacher(nil, ql.Simulate(p).(ql.Teacher[ql.Bits, bool]))
	}
	return ql.Simulate(p)
}

func TestProgramLearnerChoosesAndLearns(t *testing.T) {
	rng := rand.New(rand.NewPCG(15, 4))
	s3, d4 := testenv.Must(ql.Symmetric(3)), testenv.Must(ql.Dihedral(4))
	for _, c := range []struct {
		m      ql.Monoid
		oracle string
		field  int // of an automaton, or the modulus of a list; 0 for a program
	}{
		{ql.Cyclic(6), "queries", 0},
		{monoidCopy(ql.Cyclic(6)), "both", 0},
		{ql.Cyclic(9), "counterexamples", 3},
		{d4, "queries", 2},
		{d4, "counterexamples", 2},
		{s3, "queries", 3},
		{s3, "both", 3},
		{ql.U1(), "both", 2},
		{ql.U1(), "counterexamples", 2},
		{testenv.Must(ql.Triangular(2, testenv.Must(ql.NewField(3)))), "both", 3},
		{ql.BA2(), "both", 2},
		{testenv.Must(ql.Wreath(ql.U1(), ql.Cyclic(3))), "counterexamples", 3},
	} {
		for trial := range testenv.Trials(2, 50) {
			const vars, length = 7, 8
			target := mt.RandomProgram(rng, vars, c.m, length)
			l := ql.WithoutEnumeration(ql.NewProgramLearner(vars, c.m, length*(trial%2)))
			res, err := l.Learn(t.Context(), programOracle(c.oracle, target))
			if err != nil && !(errors.Is(err, ql.ErrConstant) && c.oracle == "queries") {
				t.Fatalf("%s: %v\n%v", c.oracle, err, target)
			}
			checkProgramComputes(t, res.Model, target.Eval)
			field := 0
			switch h := res.Model.(type) {
			case ql.Automaton[ql.Bits, bool]:
				field = h.Field().Order()
			case ql.DecisionList:
				field = h.Modulus()
			}
			if field != c.field {
				t.Errorf("%v with %s gave a model modulo %d, want %d", c.m, c.oracle, field, c.field)
			}
		}
	}
}

func TestProgramLearnerSamplesInPlaceOfATeacher(t *testing.T) {
	rng := rand.New(rand.NewPCG(16, 4))
	const vars = 30
	dnf := testenv.Must(mt.RandomDNF(rng, vars, 3, 3).ProgramOverBitVectors(vars))
	parity := testenv.Must(ql.NewProgram(vars, ql.BA2(), []ql.Instruction{{Var: 3, Zero: 1, One: 3}, {Var: 7, Zero: 2, One: 3}}, 3))
	for _, target := range []ql.Program{dnf, parity} {
		l := ql.NewProgramLearner(vars, target.Monoid(), 0)
		l.Epsilon = 0.01
		res, err := l.Learn(t.Context(), ql.Func(target.Eval))
		if err != nil || res.Guarantee != ql.Probable || !testenv.Must(ql.Compare(t.Context(), res.Model, target)).Proved {
			t.Errorf("%v: %v, %v", target.Monoid(), res.Guarantee, err)
		}
	}
}

func TestProgramLearnerRefusals(t *testing.T) {
	target := testenv.Must(ql.NewProgram(4, ql.U1(), nil))
	for _, c := range []struct {
		m             ql.Monoid
		length        int
		oracle, cause string
		want          error
	}{
		{ql.U1(), 0, "queries", "fact 6", errors.ErrUnsupported},
		{ql.BA2(), 0, "queries", "add a Teacher", errors.ErrUnsupported},
		{ql.U(), 0, "both", "as hard as DNF", errors.ErrUnsupported},
		{testenv.Must(ql.Symmetric(5)), 0, "queries", "as hard as NC1", errors.ErrUnsupported},
		{testenv.Must(ql.Symmetric(4)), 0, "both", "open", errors.ErrUnsupported},
		{testenv.Must(ql.Symmetric(3)), 0, "counterexamples", "counterexamples alone is open", errors.ErrUnsupported},
		{ql.Cyclic(6), 0, "counterexamples", "counterexamples alone is open", errors.ErrUnsupported},
		{ql.Cyclic(6), -1, "both", "length", ql.ErrInvalid},
		{nil, 0, "both", "nil", ql.ErrInvalid},
	} {
		_, err := ql.NewProgramLearner(4, c.m, c.length).Learn(t.Context(), programOracle(c.oracle, target))
		if !errors.Is(err, c.want) || !strings.Contains(err.Error(), c.cause) || c.want != ql.ErrInvalid && !strings.Contains(err.Error(), "NewFunctionLearner") {
			t.Errorf("%v with %s gave %v, want %v naming %q", c.m, c.oracle, err, c.want, c.cause)
		}
	}
}

func TestTheorem19ClassesAreLearned(t *testing.T) {
	rng := rand.New(rand.NewPCG(17, 4))
	const vars = 12
	for _, class := range mt.AutomatonClasses(10) {
		for range testenv.Trials(1, 20) {
			target := class.Random(rng, vars)
			res, err := ql.WithoutEnumeration(ql.NewMultiplicityLearner(vars, class.Prime)).Learn(t.Context(), ql.Simulate(target))
			if err != nil || res.Guarantee != ql.Proved {
				t.Fatalf("%s: %v, %v", class.Name, res.Guarantee, err)
			}
			checkProgramComputes(t, res.Model, target.Eval)
		}
	}
}
