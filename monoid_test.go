package querylearn_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	ql "github.com/querylearn/querylearn"
	mt "github.com/querylearn/querylearn/internal/testing/targets/monoidtest"
	"github.com/querylearn/querylearn/internal/testing/testenv"
)

// A plainMonoid is a caller's own monoid.
type plainMonoid struct {
	order, identity int
	mul             func(a, b int) int
}

func (m plainMonoid) Order() int       { return m.order }
func (m plainMonoid) Identity() int    { return m.identity }
func (m plainMonoid) Mul(a, b int) int { return m.mul(a, b) }

func monoidCopy(m ql.Monoid) ql.Monoid { return plainMonoid{m.Order(), m.Identity(), m.Mul} }

// monoidZoo has every kind of monoid, on both sides of the size that is tabulated.
func monoidZoo() []ql.Monoid {
	z2, z3, s3 := ql.Cyclic(2), ql.Cyclic(3), testenv.Must(ql.Symmetric(3))
	syntactic, _, _, err := ql.Syntactic("aß", [][]int{{1, 0}, {2, 0}, {0, 2}}, 1)
	return []ql.Monoid{
		ql.Cyclic(1), z2, ql.Cyclic(12), ql.Cyclic(300), s3, ql.U1(), ql.U(), ql.BA2(),
		testenv.Must(ql.Symmetric(1)), testenv.Must(ql.Symmetric(2)), testenv.Must(ql.Symmetric(6)),
		testenv.Must(ql.Dihedral(1)), testenv.Must(ql.Dihedral(2)), testenv.Must(ql.Dihedral(4)), testenv.Must(ql.Dihedral(135)),
		testenv.Must(ql.BitVectors(0)), testenv.Must(ql.BitVectors(5)),
		testenv.Must(ql.Product(ql.Cyclic(4), ql.Cyclic(6))), testenv.Must(ql.Product(ql.Cyclic(5), testenv.Must(ql.BitVectors(2)))),
		testenv.Must(ql.Product(ql.U(), s3)), testenv.Must(ql.Product(ql.Cyclic(1), z3)),
		testenv.Must(ql.Wreath(z3, z2)), testenv.Must(ql.Wreath(z2, s3)), testenv.Must(ql.Wreath(z3, ql.U1())), testenv.Must(ql.Wreath(ql.U1(), ql.BA2())),
		testenv.Must(ql.Triangular(3, ql.Field{})), testenv.Must(ql.Triangular(2, testenv.Must(ql.NewField(4)))), testenv.Must(ql.Triangular(3, testenv.Must(ql.NewField(3)))),
		mt.Generate(), mt.Generate(mt.AllMaps(3)...), mt.Generate(mt.Catalan(7)...),
		mt.Generate(mt.Map(300, func(i int) int { return (i + 1) % 300 })),
		testenv.Must(ql.NewMonoid([][]int{{0, 0, 0}, {0, 2, 1}, {0, 1, 2}})), testenv.Must(syntactic, err),
	}
}

// A copy is checked from scratch, and finds its own generators.
func TestBuiltMonoidsObeyTheLaws(t *testing.T) {
	for _, m := range monoidZoo() {
		want, err := ql.Classify(t.Context(), monoidCopy(m))
		if err != nil {
			t.Fatalf("%v: %v", m, err)
		}
		got := testenv.Must(ql.Classify(t.Context(), m))
		got.Summary, want.Summary = "", ""
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%v and its copy differ:\n%s", m, diff)
		}
		names := map[string]bool{}
		for a := range m.Order() {
			names[ql.ElementName(m, a)] = true
		}
		if len(names) != m.Order() {
			t.Errorf("%v has %d names for %d elements", m, len(names), m.Order())
		}
	}
}

func TestElementNames(t *testing.T) {
	s3, z2 := testenv.Must(ql.Symmetric(3)), ql.Cyclic(2)
	for _, c := range []struct {
		m       ql.Monoid
		element int
		want    string
	}{
		{s3, 3, "(0 1 2)"},
		{s3, 6, "6"},
		{testenv.Must(ql.Symmetric(4)), 7, "(0 1)(2 3)"},
		{testenv.Must(ql.Dihedral(5)), 8, "r^3 s"},
		{testenv.Must(ql.Product(testenv.Must(ql.Product(z2, ql.U())), z2)), 1*12 + 3*2, "(1, ab, 0)"},
		{testenv.Must(ql.Wreath(ql.Cyclic(3), z2)), (2+1*3)*2 + 1, "(2, 1; 1)"},
		{testenv.Must(ql.Triangular(2, testenv.Must(ql.NewField(5)))), 1 + 2*5 + 3*25, "[1 2; 0 3]"},
		{testenv.Must(ql.BitVectors(4)), 3, "0011"},
		{mt.Generate([]int{1, 1, 0}), 1, "[1 1 0]"},
		{monoidCopy(s3), 3, "3"},
	} {
		if got := ql.ElementName(c.m, c.element); got != c.want {
			t.Errorf("element %d of %v is named %q, want %q", c.element, c.m, got, c.want)
		}
	}
}

func TestTransformationsAgainstPlainSearch(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 4))
	for range testenv.Trials(100, 2000) {
		maps := randomMaps(rng)
		n := len(maps[0])
		compose := func(f, g []int) []int { return mt.Map(n, func(i int) int { return g[f[i]] }) }
		all := [][]int{mt.Move(n, 0, 0)}
		number := map[string]int{fmt.Sprint(all[0]): 0}
		for i := 0; i < len(all) && len(all) < 2000; i++ {
			for _, g := range maps {
				f := compose(all[i], g)
				if _, known := number[fmt.Sprint(f)]; !known {
					number[fmt.Sprint(f)], all = len(all), append(all, f)
				}
			}
		}
		if len(all) >= 2000 {
			continue
		}
		m, elements, err := ql.Transformations(maps...)
		if err != nil || m.Order() != len(all) {
			t.Fatalf("%v generate %v, %v; want %d elements", maps, m, err, len(all))
		}
		for k, g := range maps {
			if !slices.Equal(all[elements[k]], g) {
				t.Fatalf("generator %v became %v", g, all[elements[k]])
			}
		}
		for range 50 {
			a, b := rng.IntN(len(all)), rng.IntN(len(all))
			if want := number[fmt.Sprint(compose(all[a], all[b]))]; m.Mul(a, b) != want {
				t.Fatalf("%v: %d×%d = %d, want %d", maps, a, b, m.Mul(a, b), want)
			}
		}
	}
}

func TestLargeMonoidsNeedNoTable(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 4))
	for _, m := range []ql.Monoid{
		ql.Cyclic(math.MaxInt), testenv.Must(ql.Symmetric(12)), testenv.Must(ql.Dihedral(math.MaxInt / 2)),
		testenv.Must(ql.Wreath(ql.U(), ql.Cyclic(9))), testenv.Must(ql.Triangular(4, testenv.Must(ql.NewField(8)))),
		testenv.Must(ql.Product(testenv.Must(ql.Symmetric(8)), testenv.Must(ql.BitVectors(12)))),
	} {
		for range 200 {
			a, b, c := rng.IntN(m.Order()), rng.IntN(m.Order()), rng.IntN(m.Order())
			if m.Mul(m.Mul(a, b), c) != m.Mul(a, m.Mul(b, c)) || m.Mul(a, m.Identity()) != a || m.Mul(m.Identity(), a) != a {
				t.Fatalf("%v breaks a law on %d, %d, %d", m, a, b, c)
			}
		}
	}
}

func TestSyntacticMonoid(t *testing.T) {
	for _, c := range []struct {
		like  ql.Monoid
		next  [][]int
		final []int
		in    func(word string) bool
	}{
		// Both automata have states that are equivalent or cannot be reached.
		{ql.U(), [][]int{{1, 0}, {2, 0}, {3, 3}, {2, 3}, {4, 1}}, []int{2, 3}, func(w string) bool { return strings.Contains(w, "aa") }},
		{ql.BA2(), [][]int{{1, 4}, {4, 2}, {3, 4}, {4, 0}, {4, 4}}, []int{0, 2}, func(w string) bool { return w == strings.Repeat("ab", len(w)/2) }},
	} {
		m, letters, accepting, err := ql.Syntactic("ab", c.next, c.final...)
		if err != nil {
			t.Fatal(err)
		}
		if m.Order() != c.like.Order() || !testenv.Must(ql.Divides(t.Context(), c.like, m)) {
			t.Errorf("%v is not isomorphic to %v", m, c.like)
		}
		for code := 1; code < 1<<9; code++ {
			word, product := "", m.Identity()
			for rest := code; rest > 1; rest >>= 1 {
				word, product = word+string("ab"[rest&1]), m.Mul(product, letters[rest&1])
			}
			if slices.Contains(accepting, product) != c.in(word) {
				t.Fatalf("%v is wrong about %q", c.like, word)
			}
		}
	}
}

// Each table with 0 as its identity stands for one with each other identity.
func TestLabelledMonoidCounts(t *testing.T) {
	type counts struct {
		Labelled    int    // OEIS A058153
		UpToMirror  int    // A058133
		All         [4]int // up to isomorphism, by number of idempotents: A058137
		Commutative [4]int // A058142
	}
	want := []counts{
		{1, 1, [4]int{1}, [4]int{1}},
		{4, 2, [4]int{1, 1}, [4]int{1, 1}},
		{33, 6, [4]int{1, 3, 3}, [4]int{1, 3, 1}},
		{624, 27, [4]int{2, 9, 14, 10}, [4]int{2, 9, 6, 2}},
	}
	for n := 1; n <= testenv.Trials(3, 4); n++ {
		table := make([][]int, n)
		for a := range table {
			table[a] = mt.Map(n, func(b int) int { return max(a, b) })
		}
		var got counts
		var kinds []ql.Monoid
		known := func(m ql.Monoid) bool { // between monoids of one order, division is isomorphism
			return slices.ContainsFunc(kinds, func(kind ql.Monoid) bool { return testenv.Must(ql.Divides(t.Context(), m, kind)) })
		}
		for code := range int(math.Pow(float64(n), float64((n-1)*(n-1)))) {
			for cell := range (n - 1) * (n - 1) {
				table[1+cell/(n-1)][1+cell%(n-1)], code = code%n, code/n
			}
			m, err := ql.NewMonoid(table)
			if err != nil {
				continue
			}
			if got.Labelled += n; known(m) {
				continue
			}
			if !known(plainMonoid{n, 0, func(a, b int) int { return m.Mul(b, a) }}) {
				got.UpToMirror++
			}
			kinds = append(kinds, m)
			class := testenv.Must(ql.Classify(t.Context(), m))
			if got.All[class.Idempotents-1]++; class.Commutative {
				got.Commutative[class.Idempotents-1]++
			}
		}
		if got != want[n-1] {
			t.Errorf("order %d: got %+v, want %+v", n, got, want[n-1])
		}
	}
}

func TestAssociativityErrorNamesATriple(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	s4 := testenv.Must(ql.Symmetric(4))
	for range 100 {
		x, y, shift := 1+rng.IntN(23), 1+rng.IntN(23), 1+rng.IntN(23)
		mul := func(a, b int) int {
			if a == x && b == y {
				return (s4.Mul(a, b) + shift) % 24
			}
			return s4.Mul(a, b)
		}
		_, err := ql.NewProgram(1, plainMonoid{24, 0, mul}, nil)
		_, triple, _ := strings.Cut(fmt.Sprint(err), "not associative on ")
		var a, b, c int
		if _, scanErr := fmt.Sscanf(triple, "(%d, %d, %d)", &a, &b, &c); scanErr != nil || mul(mul(a, b), c) == mul(a, mul(b, c)) {
			t.Fatalf("one wrong product gave %v", err)
		}
	}
}

func TestOwnMonoidIsReadOnce(t *testing.T) {
	calls := 0
	p := testenv.Must(ql.NewProgram(1, plainMonoid{5, 0, func(a, b int) int { calls++; return (a + b) % 5 }}, []ql.Instruction{{One: 2}}, 2))
	p.Eval(ql.NewBits(1, 0))
	testenv.Must(ql.Classify(t.Context(), p.Monoid()))
	if calls != 25 {
		t.Errorf("Mul was called %d times for 25 products", calls)
	}
}

func TestMonoidBadInput(t *testing.T) {
	ctx, z2 := t.Context(), ql.Cyclic(2)
	second := func(_ any, err error) error { return err }
	maps := func(maps ...[]int) error { _, _, err := ql.Transformations(maps...); return err }
	dfa := func(alphabet string, next [][]int, final ...int) error {
		_, _, _, err := ql.Syntactic(alphabet, next, final...)
		return err
	}
	stopped, cancel := context.WithCancel(ctx)
	cancel()
	for _, c := range []struct {
		err, want error
		cause     string
	}{
		{second(ql.NewMonoid(nil)), ql.ErrInvalid, "0 elements"},
		{second(ql.NewMonoid([][]int{{0, 1}, {1}})), ql.ErrInvalid, "row 1 has 1"},
		{second(ql.NewMonoid([][]int{{0, 0}, {0, 0}})), ql.ErrInvalid, "no identity"},
		{second(ql.NewMonoid([][]int{{0, 1}, {1, 2}})), ql.ErrInvalid, "1 and 1 is 2"},
		{second(ql.NewMonoid([][]int{{0, 1, 2}, {1, 0, 0}, {2, 0, 0}})), ql.ErrInvalid, "not associative"},
		{second(ql.Product(z2, nil)), ql.ErrInvalid, "nil"},
		{second(ql.Product(z2, plainMonoid{2, 1, z2.Mul})), ql.ErrInvalid, "Identity returns 1"},
		{second(ql.Product(z2, plainMonoid{1 << 20, 0, nil})), ql.ErrLimit, "8192"},
		{second(ql.Product(z2, ql.Cyclic(math.MaxInt))), ql.ErrLimit, "too large to index"},
		{second(ql.Wreath(z2, ql.Cyclic(math.MaxInt))), ql.ErrLimit, "too large to index"},
		{second(ql.Wreath(z2, ql.Cyclic(60))), ql.ErrLimit, "Z2 ⋆ Z60 is too large"},
		{second(ql.Symmetric(0)), ql.ErrInvalid, "0 points"},
		{second(ql.Symmetric(math.MaxInt)), ql.ErrLimit, "too large"},
		{second(ql.Dihedral(-1)), ql.ErrInvalid, "-1"},
		{second(ql.BitVectors(64)), ql.ErrLimit, "too large"},
		{second(ql.Triangular(0, ql.Field{})), ql.ErrInvalid, "0 rows"},
		{second(ql.Triangular(11, ql.Field{})), ql.ErrLimit, "too large"},
		{maps([]int{0, 1}, []int{0}), ql.ErrInvalid, "generator 1 acts on 1"},
		{maps([]int{0, 2}), ql.ErrInvalid, "maps 1 to 2"},
		{dfa("aa", [][]int{{0, 0}}), ql.ErrInvalid, "twice"},
		{dfa("a", nil), ql.ErrInvalid, "no states"},
		{dfa("ab", [][]int{{0}}), ql.ErrInvalid, "1 transitions for 2"},
		{dfa("a", [][]int{{1}}), ql.ErrInvalid, "leads to 1"},
		{dfa("a", [][]int{{0}}, 1), ql.ErrInvalid, "final state 1"},
		{second(ql.NewProgram(-1, z2, nil)), ql.ErrInvalid, "-1"},
		{second(ql.NewProgram(2, z2, []ql.Instruction{{}, {Var: 2}})), ql.ErrInvalid, "instruction 1 reads variable 2"},
		{second(ql.NewProgram(2, z2, []ql.Instruction{{Zero: -1}})), ql.ErrInvalid, "element -1"},
		{second(ql.NewProgram(2, z2, nil, 2)), ql.ErrInvalid, "accepting element 2"},
		{second(ql.Classify(ctx, testenv.Must(ql.Symmetric(12)))), ql.ErrLimit, "S12 has"},
		{second(ql.Classify(stopped, ql.U())), context.Canceled, ""},
		{second(ql.Divides(ctx, ql.Cyclic(7), testenv.Must(ql.Symmetric(12)))), ql.ErrLimit, "65536"},
		{second(ql.Divides(stopped, ql.U1(), ql.U())), context.Canceled, ""},
	} {
		if !errors.Is(c.err, c.want) || !strings.Contains(c.err.Error(), c.cause) {
			t.Errorf("got %v, want %v naming %q", c.err, c.want, c.cause)
		}
	}
}
