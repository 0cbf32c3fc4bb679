package automaton

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/querylearn/querylearn/internal/algebra/gf"
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/logic"
)

const testVars = 7

func randomAutomaton(rng *rand.Rand, p int, order []int) *Automaton {
	b, states := NewBuilder(gf.Prime(p)), 1
	for _, variable := range order {
		if rng.IntN(5) == 0 {
			continue
		}
		width := 1 + rng.IntN(3)
		b.Read(variable, width)
		for range 2 * states * width {
			b.Add(rng.IntN(states), rng.IntN(2), rng.IntN(width), rng.IntN(p))
		}
		states = width
	}
	final := make([]int, states)
	for i := range final {
		final[i] = 1 + rng.IntN(p-1)
	}
	return b.Finish(final)
}

// sumOverPaths is the definition of an automaton's value.
func sumOverPaths(a *Automaton, x packed.Bits, cut, state int) (sum int) {
	layers, final := a.Layers()
	if cut == len(layers) {
		return final[state]
	}
	for _, e := range layers[cut].Edges(state, bitOf(x, layers[cut].Var)) {
		sum = a.Field.Add(sum, a.Field.Mul(int(e.Weight), sumOverPaths(a, x, cut+1, int(e.To))))
	}
	return sum
}

func truthTable(eval func(packed.Bits) bool) (table [1 << testVars]bool) {
	for i := range table {
		table[i] = eval(packed.PackWord(uint64(i)))
	}
	return table
}

func coneOf(t *testing.T, a *Automaton) *logic.Cone {
	g := logic.New(t.Context(), testVars)
	return g.Cone(a.Lower(g, g.InputLits()))
}

func coneEval(c *logic.Cone) func(packed.Bits) bool {
	return c.Eval
}

// withoutDiagram returns a copy of a that acts as if its diagram were too large.
func withoutDiagram(a *Automaton) *Automaton {
	c := New(a.Field, a.layers, a.final)
	c.reduce.Do(func() {})
	return c
}

func TestEveryFormAgreesWithTheDefinition(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for trial := range 200 {
		a := randomAutomaton(rng, []int{2, 3, 5, gf.MaxPrime}[trial%4], rng.Perm(testVars))
		want := truthTable(func(x packed.Bits) bool { return sumOverPaths(a, x, 0, 0) != 0 })
		expanded := FromDiagram(a.Field, a.Diagram())
		for name, eval := range map[string]func(packed.Bits) bool{
			"Eval":          a.Eval,
			"vectors":       withoutDiagram(a).Eval,
			"expanded":      func(x packed.Bits) bool { return sumOverPaths(expanded, x, 0, 0) == 1 },
			"diagram gates": coneEval(coneOf(t, a)),
		} {
			if truthTable(eval) != want {
				t.Fatalf("trial %d: %s is wrong", trial, name)
			}
		}
		if a.Field.Order() > 5 {
			continue
		}
		if truthTable(coneEval(coneOf(t, withoutDiagram(a)))) != want {
			t.Fatalf("trial %d: the modular gates are wrong", trial)
		}
		support := []int{}
		for variable := range testVars {
			if truthTable(func(x packed.Bits) bool { return want[x.Word(0)^1<<variable] }) != want {
				support = append(support, variable)
			}
		}
		for _, form := range []*Automaton{a, withoutDiagram(a)} {
			if got, ok := form.Support(t.Context()); !ok || !slices.Equal(got, support) {
				t.Fatalf("trial %d: support %v, %v; want %v", trial, got, ok, support)
			}
		}
	}
}

func TestComparisonsAreExact(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 1))
	for trial := range 150 {
		p, order := []int{2, 3, 5}[trial%3], rng.Perm(testVars)
		a := randomAutomaton(rng, p, order)
		for _, b := range []*Automaton{randomAutomaton(rng, p, order), FromDiagram(a.Field, a.Diagram())} {
			g := NewAlgebra(t.Context(), a.Field, order, maxAlgebraWork)
			for name, d := range map[string]Difference{
				"automata":      a.Differ(t.Context(), testVars, b),
				"algebra":       g.differ(g.Of(a), g.Of(b), a.Eval, b.Eval, rng),
				"diagram, cone": a.DifferFromCone(t.Context(), testVars, coneOf(t, b)),
				"algebra, cone": g.differ(g.Of(a), g.OfCone(coneOf(t, b)), a.Eval, b.Eval, rng),
			} {
				differ := truthTable(a.Eval) != truthTable(b.Eval)
				if !d.Decided || d.Found != differ || d.Found && a.Eval(d.Input) == b.Eval(d.Input) {
					t.Fatalf("trial %d, %s: got %+v; the functions differ: %v", trial, name, d, differ)
				}
			}
		}
	}
}
