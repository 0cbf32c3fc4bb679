package automaton

// This file compares an automaton with other functions, by the methods that
// suit it better than SAT.

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/bdd"
	"github.com/querylearn/querylearn/internal/model/logic"
)

const (
	randomInputs   = 1 << 10 // tried before any exact method
	quickInputs    = 8       // tried before the automata are even read
	maxMiterNodes  = 1 << 20 // of the diagrams behind one comparison
	maxAlgebraWork = 1 << 32 // some seconds
)

// A Difference is the outcome of a comparison.
type Difference struct {
	Decided bool // false if the comparison gave up
	Found   bool
	Input   packed.Bits // on which the functions differ
}

// newRand returns a source that depends on the automaton, so that a teacher's
// counterexamples vary from round to round and yet can be repeated.
func (a *Automaton) newRand() *rand.Rand {
	var seed uint64
	mix := func(x, y int32) { seed = (seed + uint64(x)<<32 + uint64(y)) * 0x9e3779b97f4a7c15 }
	if a.source != nil {
		for _, node := range a.source.Nodes {
			mix(int32(node.Child[0]), int32(node.Child[1]))
		}
	} else {
		for _, l := range a.layers {
			for _, e := range l.edges {
				mix(e.To, e.Weight)
			}
		}
	}
	return rand.New(rand.NewPCG(seed, 1))
}

// DifferFromCone compares a with the first output of c, both functions of vars
// variables.
func (a *Automaton) DifferFromCone(ctx context.Context, vars int, c *logic.Cone) Difference {
	rng := a.newRand()
	values := make([]uint64, c.Nodes())
	var arena packed.Arena
	x := packed.NewVector(vars)
	for range randomInputs / 64 {
		for k := range c.Inputs {
			values[1+k] = rng.Uint64()
		}
		c.Simulate(values)
		for lane := range 64 {
			if ctx.Err() != nil {
				return Difference{}
			}
			x.Randomize(vars, rng)
			for k, variable := range c.Inputs {
				x.Set(variable, values[1+k]>>lane&1 != 0)
			}
			if input := arena.Pack(x); a.Eval(input) != (c.Outputs[0].Of(values)>>lane&1 != 0) {
				return Difference{true, true, input}
			}
		}
	}

	order := Interleave(a.Order(), c.Inputs)
	if d := a.Diagram(); d != nil {
		b := bdd.NewBuilder(order, maxMiterNodes+d.Size())
		if miter := b.Xor(b.Copy(d), b.Import(ctx, c)); !b.Full() {
			if miter == bdd.False {
				return Difference{Decided: true}
			}
			return Difference{true, true, packed.Pack(b.Diagram(miter).Sample(vars, rng))}
		}
		if a.source != nil {
			return Difference{}
		}
	}
	g := NewAlgebra(ctx, a.Field, order, maxAlgebraWork)
	return g.differ(g.Of(a), g.OfCone(c), a.Eval, c.Eval, rng)
}

// Differ compares two functions of vars variables by linear algebra. It gives up
// unless they have the same field and their orders agree, and leaves two
// diagrams, which are better compared as such, to [Automaton.DifferFromCone].
func (a *Automaton) Differ(ctx context.Context, vars int, b *Automaton) Difference {
	rng, x := a.newRand(), packed.NewVector(vars)
	for i := 0; i < randomInputs && ctx.Err() == nil; i++ {
		if i == quickInputs && a.sameEdges(b) {
			return Difference{Decided: true}
		}
		x.Randomize(vars, rng)
		if input := packed.Pack(x); a.Eval(input) != b.Eval(input) {
			return Difference{true, true, input}
		}
	}
	order, ok := merge(a.Order(), b.Order())
	if !ok || !a.Field.Equal(b.Field) || a.source != nil && b.source != nil {
		return Difference{}
	}
	g := NewAlgebra(ctx, a.Field, order, maxAlgebraWork)
	return g.differ(g.Of(a), g.Of(b), a.Eval, b.Eval, rng)
}

// sameEdges reports whether b is a copy of a.
func (a *Automaton) sameEdges(b *Automaton) bool {
	as, aFinal := a.Layers()
	bs, bFinal := b.Layers()
	return a.Field.Equal(b.Field) && slices.Equal(aFinal, bFinal) && slices.EqualFunc(as, bs, func(x, y *Layer) bool {
		return x.Var == y.Var && slices.Equal(x.starts, y.starts) && slices.Equal(x.edges, y.edges)
	})
}

// differ compares the Boolean functions of two automata. Unequal values may
// both be true, so it takes their costly powers if the values prove nothing.
func (g *Algebra) differ(a, b *Dense, evalA, evalB func(packed.Bits) bool, rng *rand.Rand) Difference {
	var arena packed.Arena
	const attempts = 32
	for stage := range 3 {
		switch stage {
		case 1: // a hypothesis is nearly 0 or 1 everywhere, so b is the one to try first
			b = g.Truth(b)
		case 2:
			a = g.Truth(a)
		}
		gap := g.Sub(a, b)
		if gap == nil || gap.IsZero() {
			return Difference{Decided: gap != nil}
		}
		for range attempts {
			if x := arena.PackOnes(g.Witness(gap, func() int { return rng.IntN(2) })); evalA(x) != evalB(x) {
				return Difference{true, true, x}
			}
		}
	}
	return Difference{}
}

// Support returns the variables on which the function depends, in increasing
// order, unless that is too much work.
func (a *Automaton) Support(ctx context.Context) (vars []int, ok bool) {
	if d := a.Diagram(); d != nil {
		vars = append([]int{}, d.Order...)
		slices.Sort(vars)
		return vars, true
	}
	g := NewAlgebra(ctx, a.Field, a.Order(), maxAlgebraWork)
	d := g.Truth(g.Of(a))
	if d == nil {
		return nil, false
	}
	return g.Support(d), true
}

// Interleave extends an order with those of some increasing variables that it
// lacks. Each follows the variable before it, since neighbours tend to interact.
func Interleave(order, vars []int) []int {
	followers := make(map[int][]int, len(order))
	for _, variable := range order {
		followers[variable] = nil
	}
	var result []int
	leader := -1
	for _, variable := range vars {
		if _, present := followers[variable]; present {
			leader = variable
		} else if leader < 0 {
			result = append(result, variable)
		} else {
			followers[leader] = append(followers[leader], variable)
		}
	}
	for _, variable := range order {
		result = append(append(result, variable), followers[variable]...)
	}
	return result
}

// merge returns an order of which both are subsequences, if there is one.
func merge(a, b []int) (order []int, ok bool) {
	inA := make(map[int]int, len(a))
	for i, variable := range a {
		inA[variable] = i
	}
	taken := 0
	for _, variable := range b {
		if i, shared := inA[variable]; !shared {
			order = append(order, variable)
		} else if i < taken {
			return nil, false
		} else {
			order, taken = append(order, a[taken:i+1]...), i+1
		}
	}
	return append(order, a[taken:]...), true
}
