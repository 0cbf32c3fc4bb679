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

// programByDefinition multiplies out the instructions one by one.
func programByDefinition(p ql.Program) func(ql.Bits) bool {
	m, code, accepting := p.Monoid(), p.Instructions(), p.Accepting()
	return func(x ql.Bits) bool {
		product := m.Identity()
		for _, in := range code {
			if x.At(in.Var) {
				in.Zero = in.One
			}
			product = m.Mul(product, in.Zero)
		}
		return slices.Contains(accepting, product)
	}
}

// programMismatch tries every input.
func programMismatch(f ql.Function, want func(ql.Bits) bool) (x ql.Bits, found bool) {
	for i := range uint64(1) << f.Vars() {
		if x := ql.BitsFromUint64(f.Vars(), i); f.Eval(x) != want(x) {
			return x, true
		}
	}
	return x, false
}

func checkProgramComputes(t *testing.T, f ql.Function, want func(ql.Bits) bool) {
	t.Helper()
	if x, found := programMismatch(f, want); found {
		t.Fatalf("wrong on %v: %.2000v", x, f.String())
	}
}

// Every form of a program must compute the function that its definition gives.
func TestProgramForms(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 4))
	for _, m := range monoidZoo() {
		for range testenv.Trials(3, 30) {
			vars := 1 + rng.IntN(6)
			p := mt.RandomProgram(rng, vars, m, rng.IntN(12))
			want := programByDefinition(p)
			checkProgramComputes(t, p, want)

			var loaded ql.Program
			saved := testenv.Must(p.MarshalJSON())
			if err := ql.Unmarshal(saved, &loaded); err != nil || loaded.String() != p.String() {
				t.Fatalf("%s loads as %v, %v", saved, loaded, err)
			}
			checkProgramComputes(t, loaded, want)

			var blif strings.Builder
			if err := ql.WriteFunction(&blif, ql.BLIF, p, "f"); err != nil {
				t.Fatal(err)
			}
			checkProgramComputes(t, testenv.Must(testenv.Must(ql.ReadNetlist(strings.NewReader(blif.String()), ql.BLIF)).Function("f")), want)
			checkProgramComputes(t, testenv.Must(ql.ProgramAutomaton(t.Context(), p, []int{2, 3, 5}[rng.IntN(3)])), want)

			var support []int
			for v := range vars {
				if _, matters := programMismatch(p, func(x ql.Bits) bool { return want(ql.BitsFromUint64(vars, x.Uint64(0)^1<<v)) }); matters {
					support = append(support, v)
				}
			}
			if got := testenv.Must(ql.Support(t.Context(), p)); !slices.Equal(got, support) {
				t.Fatalf("support is %v, want %v: %v", got, support, p)
			}
		}
	}
}

func TestAbelianProgramsOnLongInputs(t *testing.T) {
	rng := rand.New(rand.NewPCG(6, 4))
	const vars = 1000
	for _, m := range []ql.Monoid{
		ql.Cyclic(2), ql.Cyclic(30), ql.Cyclic(70001), monoidCopy(testenv.Must(ql.Product(ql.Cyclic(4), ql.Cyclic(6)))),
		testenv.Must(ql.NewMonoid([][]int{{1, 0}, {0, 1}})),
	} {
		for _, length := range []int{5, 100, 3000} {
			p := mt.RandomProgram(rng, vars, m, length)
			want := programByDefinition(p)
			for range 60 {
				reach := 1 + rng.IntN(vars)
				ones := rng.Perm(reach)[:rng.IntN(reach)>>rng.IntN(8)]
				if x := ql.NewBits(vars, ones...); p.Eval(x) != want(x) {
					t.Fatalf("a program of length %d over %v is wrong on %v", length, m, ones)
				}
			}
		}
	}
}

// The programs read a few of many variables, which rules out trying every input,
// and one of them differs from the other, if at all, by one instruction.
func TestCompareProgramsAgainstBruteForce(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 4))
	const few, many = 11, 40
	widen := func(p ql.Program) ql.Program {
		return testenv.Must(ql.NewProgram(many, p.Monoid(), p.Instructions(), p.Accepting()...))
	}
	zoo, equal := monoidZoo(), 0
	for trial := range testenv.Trials(120, 2000) {
		m := zoo[trial%len(zoo)]
		p := mt.RandomProgram(rng, few, m, 1+rng.IntN(8))
		if rng.IntN(2) == 0 { // true on one input at most, which sampling tends to miss
			p = testenv.Must(mt.RandomDNF(rng, few, 1, few).ProgramOverBitVectors(few))
			m = p.Monoid()
		}
		code := p.Instructions()
		code[rng.IntN(len(code))].One = rng.IntN(m.Order())
		q := testenv.Must(ql.NewProgram(few, m, code, p.Accepting()...))
		if other := zoo[rng.IntN(len(zoo))]; m.Order()*other.Order() < 300 { // the same function, read in another order
			code = nil
			for _, in := range q.Instructions() {
				code = append(code, ql.Instruction{Var: rng.IntN(few), Zero: m.Identity()*other.Order() + other.Identity(), One: m.Identity()*other.Order() + rng.IntN(other.Order())},
					ql.Instruction{Var: in.Var, Zero: in.Zero * other.Order(), One: in.One * other.Order()})
			}
			var accepting []int
			for a := range m.Order() * other.Order() {
				if slices.Contains(p.Accepting(), a/other.Order()) {
					accepting = append(accepting, a)
				}
			}
			q = testenv.Must(ql.NewProgram(few, testenv.Must(ql.Product(m, other)), code, accepting...))
		}
		_, differ := programMismatch(p, q.Eval)
		if !differ {
			equal++
		}
		p, q = widen(p), widen(q)
		for _, h := range []ql.Function{q, testenv.Must(ql.ProgramAutomaton(t.Context(), q, 2))} {
			v, err := ql.Compare(t.Context(), h, p)
			if err != nil || v.Found != differ || v.Proved == differ || v.Found && h.Eval(v.Query) == p.Eval(v.Query) {
				t.Fatalf("got %+v, %v; differ is %v for\n%v\n%v", v, err, differ, p, h)
			}
		}
	}
	if equal < 10 {
		t.Errorf("only %d pairs were equal", equal)
	}
}

// SAT cannot do these: the same sum is taken in another order and another group.
func TestCompareLongAbelianPrograms(t *testing.T) {
	rng := rand.New(rand.NewPCG(8, 4))
	const vars = 10_000
	var z6, z2z3 []ql.Instruction
	for v := range vars {
		a := 1 + rng.IntN(5)
		z6, z2z3 = append(z6, ql.Instruction{Var: v, One: a}), append(z2z3, ql.Instruction{Var: v, One: a%2*3 + a%3})
	}
	slices.Reverse(z2z3)
	p := testenv.Must(ql.NewProgram(vars, ql.Cyclic(6), z6, 5))
	group := testenv.Must(ql.Product(ql.Cyclic(2), ql.Cyclic(3)))
	if v := testenv.Must(ql.Compare(t.Context(), testenv.Must(ql.NewProgram(vars, group, z2z3, 5)), p)); !v.Proved {
		t.Errorf("equal programs gave %+v", v)
	}
	q := testenv.Must(ql.NewProgram(vars, group, z2z3[1:], 5))
	if v := testenv.Must(ql.Compare(t.Context(), q, p)); !v.Found || q.Eval(v.Query) == p.Eval(v.Query) {
		t.Error("unequal programs gave no counterexample")
	}
	if got := len(testenv.Must(ql.Support(t.Context(), q))); got != vars-1 {
		t.Errorf("the support has %d variables, want %d", got, vars-1)
	}
}

func TestProgramOwnsItsSlices(t *testing.T) {
	code, accepting := []ql.Instruction{{One: 1}}, []int{2, 1, 2}
	p := testenv.Must(ql.NewProgram(1, ql.Cyclic(3), code, accepting...))
	if !slices.Equal(accepting, []int{2, 1, 2}) {
		t.Errorf("the caller's slice became %v", accepting)
	}
	code[0].One, accepting[0], p.Instructions()[0].One, p.Accepting()[0] = 0, 0, 0, 0
	if got := fmt.Sprint(p.Instructions(), p.Accepting()); got != "[{0 0 1}] [1 2]" {
		t.Errorf("the program became %s", got)
	}
}

func TestLoadBadPrograms(t *testing.T) {
	for monoid, cause := range map[string]string{
		`{"kind":"free"}`:                                            "unknown kind",
		`{"kind":"cyclic"}`:                                          "0 elements",
		`{"kind":"cyclic","n":1}`:                                    "element 1",
		`{"kind":"table","rows":[[0,0],[0,0]]}`:                      "no identity",
		`{"kind":"table","rows":[[0,1],[1,0]],"names":["e"]}`:        "1 names",
		`{"kind":"product","factors":[{"kind":"cyclic","n":2}]}`:     "two factors",
		`{"kind":"triangular","n":2,"field":6}`:                      "6",
		`{"kind":"transformations","n":4000000,"rows":[[1,0]]}`:      "must list their images",
		`{"kind":"transformations","n":3,"rows":[[1,0]]}`:            "2 elements, not 3",
		`{"kind":"transformations","n":2,"rows":[[1,2,0]]}`:          "more than 2",
		`{"kind":"transformations","n":2,"rows":[[1,0]],"names":[]}`: "0 names",
	} {
		var p ql.Program
		err := ql.Unmarshal([]byte(`{"format":"querylearn","version":1,"kind":"program","model":{"vars":1,"code":[[0,0,1]],"monoid":`+monoid+`}}`), &p)
		if !errors.Is(err, ql.ErrInvalid) && !errors.Is(err, ql.ErrLimit) || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s gave %v, want an error naming %q", monoid, err, cause)
		}
	}
}

func TestProgramOverManyMapsSavesAndLoads(t *testing.T) {
	m, maps, err := ql.Transformations([]int{1, 2, 3, 4, 0}, []int{1, 0, 2, 3, 4}, []int{0, 0, 2, 3, 4})
	if err != nil {
		t.Fatal(err)
	}
	p, err := ql.NewProgram(2, m, []ql.Instruction{{Var: 0, One: maps[0]}, {Var: 1, One: 3000}}, 3000)
	if err != nil {
		t.Fatal(err)
	}
	saved, err := p.MarshalJSON()
	var loaded ql.Program
	if err = errors.Join(err, ql.Unmarshal(saved, &loaded)); err != nil || loaded.Monoid().Order() != 3125 || truthTable(loaded) != "0010" {
		t.Errorf("got %v, %v", loaded, err)
	}
}
