package querylearn_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	ql "github.com/querylearn/querylearn"
	mt "github.com/querylearn/querylearn/internal/testing/targets/monoidtest"
	"github.com/querylearn/querylearn/internal/testing/testenv"
)

func TestClassifyAgainstDefinitions(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 4))
	seen := map[string]int{}
	trials := testenv.Trials(80, 4000)
	for done := 0; done < trials; {
		maps := randomMaps(rng)
		m, gens, _ := ql.Transformations(maps...)
		if m.Order() > 60 || m.Order() < 5 && rng.IntN(8) > 0 {
			continue
		}
		done++
		got, d := testenv.Must(ql.Classify(t.Context(), m)), newDefinitions(m, gens)
		for name, pair := range map[string][2]any{
			"Commutative":        {got.Commutative, d.Commutative()},
			"Group":              {got.Group, d.Group()},
			"Aperiodic":          {got.Aperiodic, d.Aperiodic()},
			"DA":                 {got.DA, d.DA()},
			"NilpotentSubgroups": {got.NilpotentSubgroups, d.NilpotentSubgroups()},
			"SolvableSubgroups":  {got.SolvableSubgroups, d.SolvableSubgroups()},
			"HardAsDNF":          {got.HardAsDNF, d.DividedBy(ql.U(), 1, 2)},
			"DAStarG":            {got.DAStarG, d.DAStarG()},
			"Submodule":          {got.Submodule, d.DAStarGp(rng, got.Submodule)},
			"Multiplicity":       {got.Multiplicity, d.LGpCom()},
		} {
			if seen[fmt.Sprint(name, "=", pair[0])]++; pair[0] != pair[1] {
				t.Errorf("maps %v: %s is %v, but by definition %v", maps, name, pair[0], pair[1])
			}
		}
		for _, small := range []struct {
			m    ql.Monoid
			x, y int
		}{{ql.BA2(), 1, 2}, {testenv.Must(ql.Dihedral(3)), 1, 3}, {testenv.Must(ql.BitVectors(2)), 1, 2}} {
			if got, want := testenv.Must(ql.Divides(t.Context(), small.m, m)), d.DividedBy(small.m, small.x, small.y); got != want {
				t.Errorf("maps %v: division by %v is %v, want %v", maps, small.m, got, want)
			}
		}
	}
	t.Log(seen)
}

func TestClassifyKnownMonoids(t *testing.T) {
	z2, z3 := ql.Cyclic(2), ql.Cyclic(3)
	heisenberg := testenv.Must(ql.Polynomial{Modulus: 3, Terms: []ql.Term{{Coeff: 1, Vars: []int{0, 1}}}}.ProgramOverGroup(2)).Monoid()
	for _, c := range []struct {
		m      ql.Monoid
		primes [3]int // Narrowing, Submodule, Multiplicity
		says   []string
	}{
		{ql.Cyclic(6), [3]int{2, 0, 2}, []string{"Abelian", "not universal", "theorem 8"}},
		{ql.Cyclic(1 << 30), [3]int{2, 2, 2}, []string{"theorems 12"}},
		{testenv.Must(ql.BitVectors(30)), [3]int{0, 2, 2}, []string{"fact 6"}},
		{testenv.Must(ql.Symmetric(3)), [3]int{3, 0, 3}, []string{"are universal", "G3 ⋆ Ab", "Counterexamples alone: open"}},
		{heisenberg, [3]int{3, 3, 3}, []string{"3-group of class 2"}},
		{testenv.Must(ql.Product(heisenberg, testenv.Must(ql.Dihedral(4)))), [3]int{}, []string{"nilpotent", "fact 7", "Both together: open"}},
		{testenv.Must(ql.Symmetric(4)), [3]int{}, []string{"solvable", "Queries alone: open"}},
		{testenv.Must(ql.Symmetric(5)), [3]int{}, []string{"fact 6", "NC1"}},
		{ql.U(), [3]int{}, []string{"are universal", "fact 6", "DNF"}},
		{ql.BA2(), [3]int{0, 2, 0}, []string{"polynomial length", "since counterexamples do"}},
		{testenv.Must(ql.Wreath(ql.U1(), z3)), [3]int{0, 3, 0}, []string{"DA ⋆ G3"}},
		{testenv.Must(ql.Wreath(ql.U1(), ql.Cyclic(6))), [3]int{}, []string{"polynomial length is open"}},
		{testenv.Must(ql.Wreath(z3, z2)), [3]int{3, 0, 3}, nil},
		{testenv.Must(ql.Triangular(3, ql.Field{})), [3]int{0, 0, 2}, []string{"LG2 ⓜ Com"}},
	} {
		got := testenv.Must(ql.Classify(t.Context(), c.m))
		if primes := [3]int{got.Narrowing, got.Submodule, got.Multiplicity}; primes != c.primes {
			t.Errorf("%v has primes %v, want %v", c.m, primes, c.primes)
		}
		for _, text := range c.says {
			if !strings.Contains(got.Summary, text) {
				t.Errorf("the summary does not say %q:\n%s", text, got.Summary)
			}
		}
	}
}

func TestClassifyAgainstGAP(t *testing.T) {
	data, err := os.ReadFile(testenv.Corpus(t, "monoids", "groups.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	reader := csv.NewReader(bytes.NewReader(data))
	reader.Comma = '\t'
	rows := testenv.Must(reader.ReadAll())
	for _, row := range rows[1:] {
		number := func(column string) int {
			text := row[slices.Index(rows[0], column)]
			if value, special := map[string]int{"-": 0, "all": 2}[text]; special {
				return value
			}
			return testenv.Must(strconv.Atoi(text))
		}
		var maps [][]int
		for text := range strings.SplitSeq(row[slices.Index(rows[0], "generators")], ";") {
			images := strings.Split(text, ",")
			maps = append(maps, mt.Map(len(images), func(i int) int { return testenv.Must(strconv.Atoi(images[i])) }))
		}
		m := mt.Generate(maps...)
		got := testenv.Must(ql.Classify(t.Context(), m))
		want := ql.Classification{
			Group: true, Idempotents: 1, DAStarG: true, Aperiodic: m.Order() == 1, DA: m.Order() == 1,
			Commutative: number("abelian") == 1, Abelian: number("abelian") == 1,
			Nilpotent: number("nilpotent") == 1, NilpotentSubgroups: number("nilpotent") == 1, NilpotencyClass: number("class"),
			Solvable: number("solvable") == 1, SolvableSubgroups: number("solvable") == 1, DerivedLength: number("derived_length"),
			PGroup: number("p_group"), Submodule: number("p_group"),
			Narrowing: number("gp_ab_primes"), Multiplicity: number("gp_ab_primes"),
			Summary: got.Summary,
		}
		if diff := cmp.Diff(want, got); diff != "" || m.Order() != number("order") {
			t.Errorf("group %v has order %d:\n%s", row[:3], m.Order(), diff)
		}
	}
	t.Logf("%d groups", len(rows)-1)
}

// booleanMatrices returns the monoid of the n×n Boolean matrices whose entries
// pass a test, as maps on the sets of rows.
func booleanMatrices(n int, allowed func(i, j int, entry bool) bool) ql.Monoid {
	var maps [][]int
matrices:
	for matrix := range 1 << (n * n) {
		for cell := range n * n {
			if !allowed(cell/n, cell%n, matrix>>cell&1 != 0) {
				continue matrices
			}
		}
		maps = append(maps, mt.Map(1<<n, func(set int) (image int) {
			for i := range n {
				image |= set >> i & 1 * (matrix >> (n * i) & (1<<n - 1))
			}
			return image
		}))
	}
	return mt.Generate(maps...)
}

// The counts are from OEIS A000248 and the manual of GAP's Semigroups package.
func TestPublishedMonoidCounts(t *testing.T) {
	for n, want := range []int{1, 3, 10, 41, 196, 1057, 6322}[:testenv.Trials(5, 7)] {
		if got := testenv.Must(ql.Classify(t.Context(), mt.Generate(mt.AllMaps(n+1)...))).Idempotents; got != want {
			t.Errorf("T%d has %d idempotents, want %d", n+1, got, want)
		}
	}
	var singular, brandt [][]int
	for k := range 16 {
		singular = append(singular, mt.Move(4, k/4, k%4))
	}
	for from := range 15 {
		brandt = append(brandt, slices.Repeat([]int{15}, 16))
		brandt[from][from] = (from + 1) % 15
	}
	for name, c := range map[string]struct {
		m     ql.Monoid
		order int
	}{
		"Catalan":       {mt.Generate(mt.Catalan(6)...), 132},
		"partial maps":  {mt.Generate(append(mt.Permutations(5, 6), mt.Move(6, 0, 1), mt.Move(6, 0, 5))...), 7776},
		"monotone":      {mt.Generate(mt.Monotone(5)...), 126},
		"singular":      {mt.Generate(singular...), 232 + 1},
		"Brandt":        {mt.Generate(brandt...), 226 + 1},
		"triangular":    {booleanMatrices(3, func(i, j int, entry bool) bool { return i <= j || !entry }), 64},
		"unitriangular": {booleanMatrices(4, func(i, j int, entry bool) bool { return i < j || entry == (i == j) }), 64},
		"reflexive":     {booleanMatrices(3, func(i, j int, entry bool) bool { return i != j || entry }), 64},
	} {
		idempotents := 0
		for a := range c.m.Order() {
			if c.m.Mul(a, a) == a {
				idempotents++
			}
		}
		if got := testenv.Must(ql.Classify(t.Context(), c.m)).Idempotents; c.m.Order() != c.order || got != idempotents {
			t.Errorf("%s: %d elements and %d idempotents, want %d and %d", name, c.m.Order(), got, c.order, idempotents)
		}
	}
}

// The J-classes of Tn are the maps of each rank, counted in OEIS A090657. The
// cells of rank k are groups of order k!.
func TestEggBoxOfAllMaps(t *testing.T) {
	for _, want := range [][]int{{1}, {2, 2}, {3, 18, 6}, {4, 84, 144, 24}, {5, 300, 1500, 1200, 120}, {6, 930, 10800, 23400, 10800, 720}}[:testenv.Trials(5, 6)] {
		m := mt.Generate(mt.AllMaps(len(want))...)
		var drawing strings.Builder
		if err := ql.WriteEggBox(t.Context(), &drawing, m); err != nil {
			t.Fatal(err)
		}
		var got []int
		factorial := 1
		for k, grid := range strings.Split(drawing.String(), "<table")[1:] {
			factorial *= k + 1
			got = append(got, strings.Count(grid, "<td")*factorial)
		}
		shaded, edges := strings.Count(drawing.String(), "bgcolor"), strings.Count(drawing.String(), "->")
		if !slices.Equal(got, want) || shaded != testenv.Must(ql.Classify(t.Context(), m)).Idempotents || edges != len(want)-1 {
			t.Errorf("%v: classes of %v elements with %d shaded cells and %d edges, want %v", m, got, shaded, edges, want)
		}
	}
}

type oddlyNamedMonoid struct{ ql.Monoid }

func (oddlyNamedMonoid) String() string           { return `"}; <x>` }
func (oddlyNamedMonoid) ElementName(a int) string { return `</td>&amp;"\N` + "\x00" + strconv.Itoa(a) }

func TestMonoidDrawingsKeepNamesAsText(t *testing.T) {
	graphviz := testenv.Tool(t, "dot")
	m := oddlyNamedMonoid{testenv.Must(ql.BitVectors(3))}
	var eggBox, program bytes.Buffer
	if err := ql.WriteEggBox(t.Context(), &eggBox, m); err != nil {
		t.Fatal(err)
	}
	if edges := strings.Count(eggBox.String(), "->"); edges != 12 {
		t.Errorf("the cube has %d edges", edges)
	}
	if err := testenv.Must(ql.NewProgram(1, m, []ql.Instruction{{One: 1}}, 1)).WriteDOT(&program, `a"b`); err != nil {
		t.Fatal(err)
	}
	for _, source := range []*bytes.Buffer{&eggBox, &program} {
		command := exec.Command(graphviz, "-Tsvg")
		command.Stdin = source
		svg, err := command.CombinedOutput()
		if err != nil || !bytes.Contains(svg, []byte(`&lt;/td&gt;&amp;amp;&quot;\N\x001`)) {
			t.Errorf("dot: %v\n%.1500s", err, svg)
		}
	}
}

// No random 2-group of order 128 shows that this monoid is in DA ⋆ G2.
func TestClassifyNeedsADeepGroup(t *testing.T) {
	m, gens, _ := ql.Transformations([]int{0, 5, 0, 4, 0, 1}, []int{0, 2, 5, 1, 0, 0}, []int{0, 4, 0, 0, 1, 3})
	got := testenv.Must(ql.Classify(t.Context(), m)).Submodule
	if want := newDefinitions(m, gens).DAStarGp(rand.New(rand.NewPCG(1, 1)), 2); got != 2 || want != 2 {
		t.Errorf("the prime is %d, and by definition %d", got, want)
	}
}
