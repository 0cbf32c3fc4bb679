package benchmarks

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	ql "github.com/querylearn/querylearn"
	"github.com/querylearn/querylearn/internal/algebra/monoid"
	mt "github.com/querylearn/querylearn/internal/testing/targets/monoidtest"
	"github.com/querylearn/querylearn/internal/testing/testenv"
)

// libsemigroups returns a program that enumerates with that library, or "" if
// QUERYLEARN_LIBSEMIGROUPS does not name its install prefix. The program is kept
// between runs, since it is slow to compile.
func libsemigroups(b *testing.B) string {
	prefix := os.Getenv("QUERYLEARN_LIBSEMIGROUPS")
	if prefix == "" {
		return ""
	}
	const source = "testdata/enumerate.cpp"
	folder := filepath.Join(testenv.Must(os.UserCacheDir()), "querylearn")
	program := filepath.Join(folder, fmt.Sprintf("enumerate-%.8x", sha256.Sum256(append(testenv.Must(os.ReadFile(source)), prefix...))))
	if _, err := os.Stat(program); err == nil {
		return program
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		b.Fatal(err)
	}
	include, lib := filepath.Join(prefix, "include"), filepath.Join(prefix, "lib")
	output, err := exec.Command(testenv.Tool(b, "g++", "c++"), "-std=c++14", "-O3", "-DNDEBUG", "-march=native",
		"-I"+include, "-I"+filepath.Join(include, "eigen3"), source, "-o", program,
		"-L"+lib, "-Wl,-rpath,"+lib, "-lsemigroups", "-lfmt", "-pthread").CombinedOutput()
	if err != nil {
		b.Fatalf("%v\n%s", err, output)
	}
	return program
}

func enumerateWithPeer(b *testing.B, program string, maps [][]int) (order int, elapsed time.Duration) {
	command := exec.Command(program)
	command.Stdin = strings.NewReader(strings.NewReplacer("[", " ", "]", " ").Replace(fmt.Sprint(len(maps[0]), maps)))
	output, err := command.Output()
	if err == nil {
		_, err = fmt.Sscan(string(output), &order, &elapsed)
	}
	if err != nil {
		b.Fatalf("libsemigroups: %v", err)
	}
	return order, elapsed
}

func BenchmarkMonoidEnumeration(b *testing.B) {
	peer := libsemigroups(b)
	t := newTable(b, "monoid-enumeration", "monoid", "elements", "peak memory", "time", "libsemigroups", "ratio")
	for _, c := range []struct {
		name string
		maps [][]int
		runs int
	}{
		{"Catalan, 12 points", mt.Catalan(12), 3},
		{"S9", mt.Permutations(9, 9), 3},
		{"T7", mt.AllMaps(7), 3},
		{"monotone maps, 12 points", mt.Monotone(12), 1},
		{"S10", mt.Permutations(10, 10), 1},
	} {
		var m ql.Monoid
		var ours, theirs []time.Duration
		var u usage
		for range c.runs {
			u = measureUsage(b, func() (err error) {
				m, _, err = ql.Transformations(c.maps...)
				return err
			})
			if ours = append(ours, u.time); peer == "" {
				continue
			}
			order, elapsed := enumerateWithPeer(b, peer, c.maps)
			if theirs = append(theirs, elapsed); order != m.Order() {
				b.Errorf("%s has %d elements, but libsemigroups finds %d", c.name, m.Order(), order)
			}
		}
		if peer == "" {
			t.row(c.name, m.Order(), u.peak, median(ours), "not run", "")
		} else {
			t.row(c.name, m.Order(), u.peak, median(ours), median(theirs), float64(median(theirs))/float64(median(ours)))
		}
	}
}

// cayleyTime returns how long a plain loop takes to multiply each element by each
// generator on both sides, which is the input to Green's relations.
func cayleyTime(m ql.Monoid) time.Duration {
	gens, start := m.(*monoid.Monoid).Generators(), time.Now()
	for a := range m.Order() {
		for _, g := range gens {
			m.Mul(a, g)
			m.Mul(g, a)
		}
	}
	return time.Since(start)
}

func BenchmarkMonoidClassification(b *testing.B) {
	t := newTable(b, "monoid-classification", "monoid", "elements", "peak memory", "building", "Classify", "Cayley graphs by a plain loop")
	s6 := testenv.Must(ql.Symmetric(6))
	table := make([][]int, s6.Order())
	for a := range table {
		table[a] = mt.Map(s6.Order(), func(b int) int { return s6.Mul(a, b) })
	}
	for _, c := range []struct {
		name  string
		build func() (ql.Monoid, error)
	}{
		{"S6, from its table", func() (ql.Monoid, error) { return ql.NewMonoid(table) }},
		{"U1 ⋆ Z12", func() (ql.Monoid, error) { return ql.Wreath(ql.U1(), ql.Cyclic(12)) }},
		{"triangular 5×5 over F2", func() (ql.Monoid, error) { return ql.Triangular(5, ql.Field{}) }},
		{"S9", func() (ql.Monoid, error) { return ql.Symmetric(9) }},
		{"T6", func() (ql.Monoid, error) { return mt.Generate(mt.AllMaps(6)...), nil }},
		{"T7", func() (ql.Monoid, error) { return mt.Generate(mt.AllMaps(7)...), nil }},
	} {
		var m ql.Monoid
		building := measureUsage(b, func() (err error) {
			m, err = c.build()
			return err
		})
		u := measureUsage(b, func() error {
			_, err := ql.Classify(b.Context(), m)
			return err
		})
		t.row(c.name, m.Order(), max(building.peak, u.peak), building.time, u.time, cayleyTime(m))
	}
}

func BenchmarkPrograms(b *testing.B) {
	t := newTable(b, "programs", "monoid", "variables", "instructions", "Eval, 3 ones", "Eval, random", "plain loop", "Compare")
	rng := rand.New(rand.NewPCG(1, 1))
	z2 := ql.Cyclic(2)
	z2x8 := z2
	for range 7 {
		z2x8 = testenv.Must(ql.Product(z2x8, z2))
	}
	for _, c := range []struct {
		name         string
		m            ql.Monoid
		vars, length int
	}{
		{"Z30", ql.Cyclic(30), 10_000, 10_000},
		{"Z30", ql.Cyclic(30), 100_000, 100_000},
		{"Z2^8", z2x8, 10_000, 10_000},
		{"S3", testenv.Must(ql.Symmetric(3)), 64, 24},
		{"D4", testenv.Must(ql.Dihedral(4)), 64, 40},
	} {
		p := mt.RandomProgram(rng, c.vars, c.m, c.length)
		code, accepting := p.Instructions(), p.Accepting()
		plain := func(x ql.Bits) bool {
			product := c.m.Identity()
			for _, in := range code {
				if x.At(in.Var) {
					in.Zero = in.One
				}
				product = c.m.Mul(product, in.Zero)
			}
			return slices.Contains(accepting, product)
		}
		perCall := func(f func(ql.Bits) bool, ones, calls int) time.Duration {
			inputs := make([]ql.Bits, 20)
			for i := range inputs {
				if inputs[i] = ql.NewBits(c.vars, rng.Perm(c.vars)[:ones]...); f(inputs[i]) != plain(inputs[i]) {
					b.Fatalf("%s: Eval is wrong", c.name)
				}
			}
			start := time.Now()
			for i := range calls {
				f(inputs[i%len(inputs)])
			}
			return time.Since(start) / time.Duration(calls)
		}

		// The same function, written over another monoid.
		doubled := slices.Clone(code)
		for i, in := range code {
			doubled[i] = ql.Instruction{Var: in.Var, Zero: 2 * in.Zero, One: 2*in.One + rng.IntN(2)}
		}
		q := testenv.Must(ql.NewProgram(c.vars, testenv.Must(ql.Product(c.m, z2)), doubled,
			mt.Map(2*len(accepting), func(i int) int { return 2*accepting[i/2] + i%2 })...))
		start := time.Now()
		if v := testenv.Must(ql.Compare(b.Context(), q, p)); !v.Proved {
			b.Errorf("%s: equal programs gave %+v", c.name, v)
		}
		compare := time.Since(start)
		t.row(c.name, c.vars, c.length, perCall(p.Eval, 3, 100_000), perCall(p.Eval, c.vars/2, 10_000), perCall(plain, c.vars/2, 100), compare)
	}
}

func BenchmarkAutomatonClasses(b *testing.B) {
	t := newTable(b, "automaton-classes", "class", "least states in the given order", "states", "rounds", "queries", "learner time", "teacher time", "peak memory")
	const vars = 64
	large := mt.AutomatonClasses(500)
	largeTree := large[slices.IndexFunc(large, func(c mt.Class) bool { return strings.Contains(c.Name, "tree") })]
	for _, class := range append(mt.AutomatonClasses(50), largeTree) {
		b.Run(class.Name, func(b *testing.B) {
			target := class.Random(rand.New(rand.NewPCG(19, 1)), vars)
			teacher := &timedTeacher[ql.Bits, bool]{teacher: ql.Simulate(target).(ql.Teacher[ql.Bits, bool])}
			var res ql.Result[ql.Automaton[ql.Bits, bool]]
			u := measureUsage(b, func() (err error) {
				res, err = ql.NewMultiplicityLearner(vars, class.Prime).Learn(b.Context(), ql.WithTeacher(ql.Func(target.Eval), teacher))
				return err
			})
			if res.Guarantee != ql.Proved {
				b.Fatal(res.Guarantee)
			}
			least := testenv.Must(ql.ProgramAutomaton(b.Context(), target, class.Prime))
			t.row(class.Name, len(least.Final()), len(res.Model.Final()), res.Stats.Rounds, res.Stats.Queries, u.time-teacher.spent, teacher.spent, u.peak)
		})
	}
}
