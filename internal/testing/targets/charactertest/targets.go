// Package charactertest makes the targets on which the character and polynomial
// learners are tested and measured. They share no code with the learners.
package charactertest

import (
	"math/bits"
	"math/rand/v2"
	"slices"

	ql "github.com/querylearn/querylearn"
	"github.com/querylearn/querylearn/internal/testing/testenv"
)

// A Target is a Boolean function.
type Target func(ql.Bits) bool

// Oracle answers queries about f, and gives no counterexamples.
func (f Target) Oracle() ql.Oracle[ql.Bits, bool] { return ql.Func(f) }

// Rand returns a seeded generator.
func Rand(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 0x5eed)) }

// Random returns a uniform assignment.
func Random(rng *rand.Rand, vars int) ql.Bits {
	var ones []int
	for from := 0; from < vars; from += 64 {
		for word := rng.Uint64() >> max(from+64-vars, 0); word != 0; word &= word - 1 {
			ones = append(ones, from+bits.TrailingZeros64(word))
		}
	}
	return ql.NewBits(vars, ones...)
}

// A Circuit describes MODp∘MODm circuits.
type Circuit struct {
	Vars, P, M, Gates int
	FanIn             int // zero gives each gate a random weight on every variable
}

// Terms bounds the characters. The output is a polynomial of degree P-1 in the
// gates, each of which has M-1 characters besides the constant.
func (c Circuit) Terms() int {
	terms, linear, binomial := 1, c.Gates*(c.M-1), 1
	for k := range c.P - 1 {
		if c.M == 2 { // each character is its own inverse
			binomial = binomial * (linear - k) / (k + 1)
		} else {
			binomial = binomial * (linear + k) / (k + 1)
		}
		terms += binomial
	}
	return terms
}

// Order returns the order of the least field of characteristic P with M roots of
// unity.
func (c Circuit) Order() int {
	order := c.P
	for order%c.M != 1 {
		order *= c.P
	}
	return order
}

// Random returns a circuit with random weights, in which each gate accepts one
// random residue.
func (c Circuit) Random(rng *rand.Rand) Target {
	type gate struct {
		masks             [][]uint64 // the variables of each weight
		accepting, weight int
	}
	gates := make([]gate, c.Gates)
	for i := range gates {
		g := gate{make([][]uint64, c.M), rng.IntN(c.M), 1 + rng.IntN(c.P-1)}
		for weight := range g.masks {
			g.masks[weight] = make([]uint64, (c.Vars+63)/64)
		}
		for k, variable := range rng.Perm(c.Vars) {
			if c.FanIn == 0 {
				g.masks[rng.IntN(c.M)][variable/64] |= 1 << (variable % 64)
			} else if k < c.FanIn {
				g.masks[1+rng.IntN(c.M-1)][variable/64] |= 1 << (variable % 64)
			}
		}
		gates[i] = g
	}
	accepting := rng.IntN(c.P)
	return func(x ql.Bits) bool {
		total := 0
		for _, g := range gates {
			sum := 0
			for weight := 1; weight < c.M; weight++ {
				for w, mask := range g.masks[weight] {
					if mask != 0 {
						sum += weight * bits.OnesCount64(mask&x.Uint64(w))
					}
				}
			}
			if sum%c.M == g.accepting {
				total += g.weight
			}
		}
		return total%c.P == accepting
	}
}

// Terms returns count random terms modulo a prime, each with from least to most
// variables.
func Terms(rng *rand.Rand, vars, prime, count, least, most int) []ql.Term {
	terms := make([]ql.Term, count)
	for i := range terms {
		t := ql.Term{Coeff: 1 + rng.IntN(prime-1)}
		for degree := min(least+rng.IntN(most-least+1), vars); len(t.Vars) < degree; {
			if variable := rng.IntN(vars); !slices.Contains(t.Vars, variable) {
				t.Vars = append(t.Vars, variable)
			}
		}
		terms[i] = t
	}
	return terms
}

// Polynomial accepts when the sum of the terms is one of the given residues.
func Polynomial(prime int, terms []ql.Term, accepting ...int) Target {
	return func(x ql.Bits) bool {
		sum := 0
	terms:
		for _, t := range terms {
			for _, variable := range t.Vars {
				if !x.At(variable) {
					continue terms
				}
			}
			sum += t.Coeff
		}
		return slices.Contains(accepting, sum%prime)
	}
}

// Program returns a random program that accepts about half of a monoid, and
// neither all of it nor none.
func Program(rng *rand.Rand, vars int, m ql.Monoid, length int) ql.Program {
	code := make([]ql.Instruction, length)
	for i := range code {
		code[i] = ql.Instruction{Var: rng.IntN(vars), Zero: rng.IntN(m.Order()), One: rng.IntN(m.Order())}
	}
	elements := rng.Perm(m.Order())
	count := 1
	for range m.Order() - 2 {
		count += rng.IntN(2)
	}
	return testenv.Must(ql.NewProgram(vars, m, code, elements[:count]...))
}

// Group returns a small group by name. It panics if it does not know the name.
func Group(name string) ql.Monoid {
	generated := func(generators ...[]int) ql.Monoid {
		m, _, err := ql.Transformations(generators...)
		return testenv.Must(m, err)
	}
	switch name {
	case "S3":
		return testenv.Must(ql.Symmetric(3))
	case "D4":
		return testenv.Must(ql.Dihedral(4))
	case "D5":
		return testenv.Must(ql.Dihedral(5))
	case "D8":
		return testenv.Must(ql.Dihedral(8))
	case "D9":
		return testenv.Must(ql.Dihedral(9))
	case "Q8":
		return generated([]int{1, 2, 3, 0, 5, 6, 7, 4}, []int{4, 7, 6, 5, 2, 1, 0, 3})
	case "A4":
		return generated([]int{1, 2, 0, 3}, []int{0, 2, 3, 1})
	case "Z5⋊Z4":
		return generated([]int{1, 2, 3, 4, 0}, []int{0, 2, 4, 1, 3})
	case "Z7⋊Z3":
		return generated([]int{1, 2, 3, 4, 5, 6, 0}, []int{0, 2, 4, 6, 1, 3, 5})
	case "Heisenberg":
		return generated([]int{3, 4, 5, 6, 7, 8, 0, 1, 2}, []int{0, 1, 2, 4, 5, 3, 8, 6, 7})
	case "D4×Z3":
		return testenv.Must(ql.Product(Group("D4"), ql.Cyclic(3)))
	case "S3×Z4":
		return testenv.Must(ql.Product(Group("S3"), ql.Cyclic(4)))
	}
	panic("unknown group " + name)
}

// Disagreement compares a model with a target on every input if there are at most
// count of them, and otherwise on count uniform ones.
func Disagreement(h ql.Function, f Target, count int) (x ql.Bits, found bool) {
	vars, rng := h.Vars(), Rand(count)
	all := vars < 30 && 1<<vars <= count
	if all {
		count = 1 << vars
	}
	for i := range count {
		switch {
		case all:
			x = ql.BitsFromUint64(vars, uint64(i))
		case vars <= 64:
			x = ql.BitsFromUint64(vars, rng.Uint64())
		default:
			x = Random(rng, vars)
		}
		if h.Eval(x) != f(x) {
			return x, true
		}
	}
	return x, false
}
