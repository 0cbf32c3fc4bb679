package querylearn_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	ql "github.com/querylearn/querylearn"
	"github.com/querylearn/querylearn/internal/testing/targets/listtest"
	"github.com/querylearn/querylearn/internal/testing/testenv"
)

func TestDecisionListNormalizes(t *testing.T) {
	given := []ql.Rule{{Terms: []ql.Term{{Coeff: -1, Vars: []int{3, 1, 3}}, {Coeff: 4, Vars: []int{2}}, {Coeff: 2, Vars: []int{2}}, {Coeff: math.MinInt32}}, Value: true}}
	list := listOf(t, 4, 6, given...)
	given[0].Terms[0].Vars[1] = 0
	list.Rules()[0].Terms[1].Vars[0] = 0
	want := []ql.Rule{{Terms: []ql.Term{{Coeff: 4}, {Coeff: 5, Vars: []int{1, 3}}}, Value: true}}
	if diff := cmp.Diff(want, list.Rules()); diff != "" {
		t.Error(diff)
	}
	if got := list.String(); got != "4 + 5*x1*x3 != 0 (mod 6)" {
		t.Errorf("prints as %q", got)
	}
	var drawing strings.Builder
	if err := list.WriteDOT(&drawing, "a", `"b"`, "c", "d"); err != nil || !strings.Contains(drawing.String(), `5*\"b\"*d`) {
		t.Errorf("%v in\n%s", err, &drawing)
	}
}

func TestDecisionListRefuses(t *testing.T) {
	for _, c := range [][3]int{{-1, 2, 0}, {3, 1, 0}, {3, -2, 0}, {3, 2, 3}, {3, 2, -1}} {
		if _, err := ql.NewDecisionList(c[0], c[1], ql.Rule{Terms: []ql.Term{{Coeff: 1, Vars: c[2:]}}}); !errors.Is(err, ql.ErrInvalid) {
			t.Errorf("variables, modulus and term %v: %v", c, err)
		}
	}
}

func TestDecisionListOfManyVariables(t *testing.T) {
	list := listOf(t, 5000, 3, ql.Rule{Terms: []ql.Term{{Coeff: 1, Vars: []int{7, 4999}}, {Coeff: 2, Vars: []int{2000}}}, Value: true})
	for _, c := range []struct {
		ones []int
		want bool
	}{{nil, false}, {[]int{4999}, false}, {[]int{7, 4999}, true}, {[]int{2000}, true}, {[]int{7, 2000, 4999}, false}} {
		if list.Eval(ql.NewBits(5000, c.ones...)) != c.want {
			t.Errorf("wrong on %v", c.ones)
		}
	}
}

// The second list is the first with changes that may or may not matter.
func TestDecisionListCompareAgreesWithEnumeration(t *testing.T) {
	equal := 0
	trials := testenv.Trials(300, 5000)
	for seed := range trials {
		rng := rand.New(rand.NewPCG(uint64(seed), 11))
		const vars = 6
		modulus := listModuli[seed%10]
		rules := listRandomRules(vars, modulus, 2, rng)
		changed := append(slices.Clone(rules), ql.Rule{})
		for range 1 + rng.IntN(3) {
			a, b := &changed[rng.IntN(len(changed))], &changed[rng.IntN(len(changed))]
			switch rng.IntN(5) {
			case 0:
				*a, *b = *b, *a
			case 1:
				a.Terms, a.Value = append(slices.Clone(a.Terms), ql.Term{Coeff: 1}), !a.Value
			default:
				a.Terms = slices.Concat(a.Terms, b.Terms)
			}
		}
		first, second := listOf(t, vars, modulus, rules...), listOf(t, vars, modulus, changed...)
		same := countErrors(listtest.NewTeacher(vars, listtest.List(vars, modulus, 2, rules).Eval, rng), second) == 0
		v, err := ql.Compare(t.Context(), first, second)
		if err != nil || v.Proved != same || v.Found == same || v.Found && first.Eval(v.Query) == v.Answer {
			t.Fatalf("%+v, %v for\n%v\nand\n%v", v, err, first, second)
		}
		if same {
			equal++
		}
	}
	if equal < trials/10 || equal > trials*9/10 {
		t.Errorf("%d of %d pairs are equal", equal, trials)
	}
}

// SAT alone would have to try the 12^20 values of the equations.
func TestDecisionListComparesDenseSystems(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 12))
	var system, mixed []ql.Rule
	var sum []ql.Term
	for range 20 {
		p := listtest.Polynomial(100, 12, 1, 0, rng)
		sum = slices.Concat(sum, p)
		system, mixed = append(system, ql.Rule{Terms: p}), append(mixed, ql.Rule{Terms: sum})
	}
	otherwise := ql.Rule{Terms: []ql.Term{{Coeff: 1}}, Value: true}
	v, err := ql.Compare(t.Context(), listOf(t, 100, 12, append(system, otherwise)...), listOf(t, 100, 12, append(mixed, otherwise)...))
	if !v.Proved {
		t.Errorf("%+v, %v", v, err)
	}
}
