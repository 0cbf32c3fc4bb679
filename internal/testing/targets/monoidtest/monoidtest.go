// Package monoidtest makes the monoids, programs and formulas that tests and
// benchmarks share.
package monoidtest

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	ql "github.com/querylearn/querylearn"
	"github.com/querylearn/querylearn/internal/testing/testenv"
)

// Generate returns the monoid of some valid maps.
func Generate(maps ...[]int) ql.Monoid {
	m, _, err := ql.Transformations(maps...)
	return testenv.Must(m, err)
}

// Map returns the map on n points that f defines.
func Map(n int, f func(point int) int) []int {
	images := make([]int, n)
	for i := range images {
		images[i] = f(i)
	}
	return images
}

// Move returns the map on n points that fixes all but one.
func Move(n, from, to int) []int {
	images := Map(n, func(i int) int { return i })
	images[from] = to
	return images
}

// Permutations generate the symmetric group on the first k of n points.
func Permutations(k, n int) [][]int {
	cycle := func(length int) []int {
		return Map(n, func(i int) int {
			if i < length {
				return (i + 1) % length
			}
			return i
		})
	}
	return [][]int{cycle(k), cycle(min(k, 2))}
}

// AllMaps generate the full transformation monoid.
func AllMaps(n int) [][]int { return append(Permutations(n, n), Move(n, n-1, 0)) }

// Catalan generates the monotone maps that raise no point.
func Catalan(n int) (maps [][]int) {
	for i := 1; i < n; i++ {
		maps = append(maps, Move(n, i, i-1))
	}
	return maps
}

// Monotone generates the maps that preserve order.
func Monotone(n int) [][]int {
	maps := Catalan(n)
	for i := 1; i < n; i++ {
		maps = append(maps, Move(n, i-1, i))
	}
	return maps
}

// RandomProgram draws instructions uniformly and accepts about half the elements.
func RandomProgram(rng *rand.Rand, vars int, m ql.Monoid, length int) ql.Program {
	code := make([]ql.Instruction, length)
	for i := range code {
		code[i] = ql.Instruction{Var: rng.IntN(vars), Zero: rng.IntN(m.Order()), One: rng.IntN(m.Order())}
	}
	return testenv.Must(ql.NewProgram(vars, m, code, rng.Perm(m.Order())[:(m.Order()+1)/2]...))
}

// RandomDNF returns terms of the given number of different variables.
func RandomDNF(rng *rand.Rand, vars, terms, width int) ql.DNF {
	dnf := make(ql.DNF, terms)
	for i := range dnf {
		for _, v := range rng.Perm(vars)[:width] {
			dnf[i] = append(dnf[i], ql.Literal{Var: v, Negated: rng.IntN(2) == 0})
		}
	}
	return dnf
}

// RandomTree splits the leaves at random. No path tests a variable twice while
// there are others, and sibling leaves differ.
func RandomTree(rng *rand.Rand, vars, leaves int) *ql.Tree {
	var grow func(leaves int, path []int) *ql.Tree
	grow = func(leaves int, path []int) *ql.Tree {
		if leaves == 1 {
			return &ql.Tree{Value: rng.IntN(2) == 0}
		}
		t := &ql.Tree{Var: rng.IntN(vars)}
		for len(path) < vars && slices.Contains(path, t.Var) {
			t.Var = rng.IntN(vars)
		}
		path, left := append(path, t.Var), 1+rng.IntN(leaves-1)
		t.Zero, t.One = grow(left, path), grow(leaves-left, path)
		if leaves == 2 {
			t.One.Value = !t.Zero.Value
		}
		return t
	}
	return grow(leaves, nil)
}

// RandomTerms returns monomials of degree 1 up to the given one.
func RandomTerms(rng *rand.Rand, vars, modulus, count, degree int) []ql.Term {
	terms := make([]ql.Term, count)
	for i := range terms {
		terms[i] = ql.Term{Coeff: 1 + rng.IntN(modulus-1), Vars: rng.Perm(vars)[:1+rng.IntN(degree)]}
	}
	return terms
}

// UnambiguousDNF returns terms of which no two hold together. Each starts from
// three literals and then contradicts the earlier terms one by one.
func UnambiguousDNF(rng *rand.Rand, vars, terms int) (dnf ql.DNF) {
draw:
	for len(dnf) < terms {
		term := RandomDNF(rng, vars, 1, 3)[0]
		for _, earlier := range dnf {
			var free []ql.Literal
			clash := false
			for _, l := range earlier {
				opposite := ql.Literal{Var: l.Var, Negated: !l.Negated}
				clash = clash || slices.Contains(term, opposite)
				if !slices.Contains(term, l) {
					free = append(free, opposite)
				}
			}
			if len(free) == 0 {
				continue draw
			}
			if !clash {
				term = append(term, free[rng.IntN(len(free))])
			}
		}
		dnf = append(dnf, term)
	}
	return dnf
}

// SumOfProducts returns a ΣΠΣ circuit modulo 2: a sum of products of affine
// forms, each of which has about half of the variables.
func SumOfProducts(rng *rand.Rand, vars, products, degree int) ql.Program {
	sum := ql.Polynomial{Modulus: 2, Accepting: []int{1}}
	var forms []ql.Program
	for range products {
		sum.Terms = append(sum.Terms, ql.Term{Coeff: 1, Vars: Map(degree, func(i int) int { return len(forms) + i })})
		for range degree {
			var code []ql.Instruction
			for v := range vars {
				if rng.IntN(2) == 0 {
					code = append(code, ql.Instruction{Var: v, One: 1})
				}
			}
			forms = append(forms, testenv.Must(ql.NewProgram(vars, ql.Cyclic(2), code, rng.IntN(2))))
		}
	}
	return testenv.Must(ql.Compose(testenv.Must(sum.ProgramOverMatrices(len(forms))), forms...))
}

// A Class is a family of functions with small automata modulo a prime.
type Class struct {
	Name   string
	Prime  int
	Random func(rng *rand.Rand, vars int) ql.Program
}

// AutomatonClasses returns the classes of GT theorem 19, and DNF with
// logarithmically many terms. Size is the number of terms or leaves where that
// may be large.
func AutomatonClasses(size int) []Class {
	polynomial := func(p, terms int) func(*rand.Rand, int) ql.Program {
		return func(rng *rand.Rand, vars int) ql.Program {
			nonzero := Map(p-1, func(i int) int { return i + 1 })
			return testenv.Must(ql.Polynomial{Modulus: p, Terms: RandomTerms(rng, vars, p, terms, 6), Accepting: nonzero}.ProgramOverMatrices(vars))
		}
	}
	dnf := func(terms int) func(*rand.Rand, int) ql.Program {
		return func(rng *rand.Rand, vars int) ql.Program {
			return testenv.Must(RandomDNF(rng, vars, terms, vars/4).ProgramOverBitVectors(vars))
		}
	}
	// The square of a polynomial modulo 3 is 0 or 1, and has about size terms.
	root := int(math.Sqrt(float64(2 * size)))
	return []Class{
		{fmt.Sprintf("polynomial over F2, %d terms", size), 2, polynomial(2, size)},
		{fmt.Sprintf("polynomial over F3, the square of %d terms", root), 3, polynomial(3, root)},
		{fmt.Sprintf("unambiguous DNF, %d terms", size), 2, func(rng *rand.Rand, vars int) ql.Program {
			return testenv.Must(UnambiguousDNF(rng, vars, size).ProgramOverU(vars))
		}},
		{fmt.Sprintf("decision tree, %d leaves", size), 2, func(rng *rand.Rand, vars int) ql.Program {
			return testenv.Must(RandomTree(rng, vars, size).Program(vars))
		}},
		{"4-term DNF", 2, dnf(4)},
		{"6-term DNF", 2, dnf(6)},
		{"ΣΠΣ over F2, 5 products of degree 3", 2, func(rng *rand.Rand, vars int) ql.Program { return SumOfProducts(rng, vars, 5, 3) }},
	}
}
