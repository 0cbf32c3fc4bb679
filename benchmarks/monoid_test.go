package benchmarks

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	ql "github.com/querylearn/querylearn"
	mt "github.com/querylearn/querylearn/internal/monoidtest"
	"github.com/querylearn/querylearn/internal/testenv"
)

// monoidCost returns the time that f takes and the megabytes that it allocates.
func monoidCost(f func()) (time.Duration, float64) {
	var before, after runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&before)
	start := time.Now()
	f()
	elapsed := time.Since(start)
	runtime.ReadMemStats(&after)
	return elapsed, float64(after.TotalAlloc-before.TotalAlloc) / 1e6
}

// libsemigroups returns a program that enumerates with that library, or "" if
// QUERYLEARN_LIBSEMIGROUPS does not name its install prefix. The program is kept
// between runs, since it is slow to compile.
func libsemigroups(b *testing.B) string {
	prefix := os.Getenv("QUERYLEARN_LIBSEMIGROUPS")
	if prefix == "" {
		return ""
	}
	const source = "testdata/enumerate.cpp"
	folder := filepath.Join(mt.Must(os.UserCacheDir()), "querylearn")
	program := filepath.Join(folder, fmt.Sprintf("enumerate-%.8x", sha256.Sum256(append(mt.Must(os.ReadFile(source)), prefix...))))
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
	t := newTable(b, "monoid-enumeration", "monoid", "elements", "allocated MB", "time", "libsemigroups", "ratio")
	for _, c := range []struct {
		name string
		maps [][]int
	}{
		{"Catalan, 12 points", mt.Catalan(12)},
		{"S9", mt.Permutations(9, 9)},
		{"T7", mt.AllMaps(7)},
		{"monotone maps, 12 points", mt.Monotone(12)},
	} {
		var m ql.Monoid
		var ours, theirs []time.Duration
		var allocated float64
		for range 3 {
			var elapsed time.Duration
			elapsed, allocated = monoidCost(func() { m = mt.Generate(c.maps...) })
			if ours = append(ours, elapsed); peer == "" {
				continue
			}
			order, elapsed := enumerateWithPeer(b, peer, c.maps)
			if theirs = append(theirs, elapsed); order != m.Order() {
				b.Errorf("%s has %d elements, but libsemigroups finds %d", c.name, m.Order(), order)
			}
		}
		if peer == "" {
			t.row(c.name, m.Order(), allocated, median(ours), "not run", "")
		} else {
			t.row(c.name, m.Order(), allocated, median(ours), median(theirs), float64(median(theirs))/float64(median(ours)))
		}
	}
	var m ql.Monoid
	elapsed, allocated := monoidCost(func() { m = mt.Generate(mt.Permutations(10, 10)...) })
	t.row("S10", m.Order(), allocated, elapsed, "not run", "")
}

func BenchmarkMonoidClassification(b *testing.B) {
	t := newTable(b, "monoid-classification", "monoid", "elements", "allocated MB", "time", "budget")
	s6 := mt.Must(ql.Symmetric(6))
	table := make([][]int, s6.Order())
	for a := range table {
		table[a] = mt.Map(s6.Order(), func(b int) int { return s6.Mul(a, b) })
	}
	for _, c := range []struct {
		name, budget string
		build        func() ql.Monoid
	}{
		{"S6, from its table", "", func() ql.Monoid { return mt.Must(ql.NewMonoid(table)) }},
		{"U1 ⋆ Z9", "", func() ql.Monoid { return mt.Must(ql.Wreath(ql.U1(), ql.Cyclic(9))) }},
		{"triangular 5×5 over F2", "", func() ql.Monoid { return mt.Must(ql.Triangular(5, ql.Field{})) }},
		{"S8", "", func() ql.Monoid { return mt.Must(ql.Symmetric(8)) }},
		{"T6", "2 s", func() ql.Monoid { return mt.Generate(mt.AllMaps(6)...) }},
		{"T7", "", func() ql.Monoid { return mt.Generate(mt.AllMaps(7)...) }},
	} {
		var m ql.Monoid
		elapsed, allocated := monoidCost(func() {
			m = c.build()
			mt.Must(ql.Classify(b.Context(), m))
		})
		t.row(c.name, m.Order(), allocated, elapsed, c.budget)
	}
}

func BenchmarkPrograms(b *testing.B) {
	t := newTable(b, "programs", "monoid", "variables", "instructions", "Eval, 3 ones", "Eval, random", "plain loop", "Compare")
	rng := rand.New(rand.NewPCG(1, 1))
	z2 := ql.Cyclic(2)
	z2x8 := z2
	for range 7 {
		z2x8 = mt.Must(ql.Product(z2x8, z2))
	}
	for _, c := range []struct {
		name         string
		m            ql.Monoid
		vars, length int
	}{
		{"Z30", ql.Cyclic(30), 10_000, 10_000},
		{"Z30", ql.Cyclic(30), 100_000, 100_000},
		{"Z2^8", z2x8, 10_000, 10_000},
		{"S3", mt.Must(ql.Symmetric(3)), 64, 24},
		{"D4", mt.Must(ql.Dihedral(4)), 64, 40},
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
		q := mt.Must(ql.NewProgram(c.vars, mt.Must(ql.Product(c.m, z2)), doubled,
			mt.Map(2*len(accepting), func(i int) int { return 2*accepting[i/2] + i%2 })...))
		compare, _ := monoidCost(func() {
			if v := mt.Must(ql.Compare(b.Context(), q, p)); !v.Proved {
				b.Errorf("%s: equal programs gave %+v", c.name, v)
			}
		})
		t.row(c.name, c.vars, c.length, perCall(p.Eval, 3, 100_000), perCall(p.Eval, c.vars/2, 10_000), perCall(plain, c.vars/2, 100), compare)
	}
}

func BenchmarkAutomatonClasses(b *testing.B) {
	t := newTable(b, "automaton-classes", "class", "least states in the given order", "states", "rounds", "queries", "time")
	const vars = 64
	for _, class := range mt.AutomatonClasses(50) {
		b.Run(class.Name, func(b *testing.B) {
			target := class.Random(rand.New(rand.NewPCG(19, 1)), vars)
			res, err := ql.NewMultiplicityLearner(vars, class.Prime).Learn(b.Context(), ql.Simulate(target))
			if err != nil || res.Guarantee != ql.Proved {
				b.Fatalf("%v, %v", res.Guarantee, err)
			}
			least := mt.Must(ql.ProgramAutomaton(b.Context(), target, class.Prime))
			t.row(class.Name, len(least.Final()), len(res.Model.Final()), res.Stats.Rounds, res.Stats.Queries, res.Stats.Elapsed)
		})
	}
}
