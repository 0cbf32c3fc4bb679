// Package compare decides whether two Boolean functions are equal. SAT can compare
// any two, but is poor at counting and at linear algebra, so [methods] lists what to
// try first for each two kinds of model.
//
// programs.go and expand.go hold the methods for programs. Package sat is the last
// resort, and package equiv compares circuits.
package compare

import (
	"cmp"
	"context"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/compare/sat"
	"github.com/querylearn/querylearn/internal/model/automaton"
	"github.com/querylearn/querylearn/internal/model/list"
	"github.com/querylearn/querylearn/internal/model/logic"
	"github.com/querylearn/querylearn/internal/model/program"
)

// A Function is a model of any kind.
type Function interface {
	Eval(x packed.Bits) bool
	Lower(g *logic.Graph, inputs []logic.Lit) logic.Lit
}

// methods is the whole policy. Each row takes the two kinds of model that its
// function names, in either order, and the first to decide has the last word.
var methods = []method{
	between(probeChain),           // chain      any        walks among the levels
	between(followProducts),       // program    program    pairs of products
	between(tryInputs),            // program    any        random inputs, or all
	between(expandBoth),           // program    any        canonical forms
	between(programAndAutomaton),  // program    automaton  both automata in one order
	between(programAsAutomaton),   // program    any        the program's own automaton
	between(twoLists),             // list       list       equal ideals, then SAT
	between(automatonAndFunction), // automaton  any        diagrams or linear algebra
	between(solve),                // any        any        SAT
}

// Differ looks for an input on which two functions of vars variables differ. It is
// exact.
func Differ(ctx context.Context, vars int, a, b Function) (x packed.Bits, found bool, err error) {
	var d outcome
	for _, try := range methods {
		d, err = try(comparison{ctx, vars}, a, b)
		err = cmp.Or(err, ctx.Err())
		if d.Decided || err != nil {
			break
		}
	}
	return d.Input, d.Found && err == nil, err
}

// A comparison is what every method needs.
type comparison struct {
	ctx  context.Context
	vars int
}

// An outcome is left undecided by a method that does not apply or gives up.
type outcome = automaton.Difference

func differAt(x packed.Bits) outcome { return outcome{Decided: true, Found: true, Input: x} }

type method func(c comparison, a, b Function) (outcome, error)

// between makes a method apply only to the kinds A and B.
func between[A, B Function](decide func(comparison, A, B) (outcome, error)) method {
	return func(c comparison, f, g Function) (outcome, error) {
		for _, pair := range [][2]Function{{f, g}, {g, f}} {
			a, isA := pair[0].(A)
			b, isB := pair[1].(B)
			if isA && isB {
				return decide(c, a, b)
			}
		}
		return outcome{}, nil
	}
}

// Gates makes the first output of a cone a [Function].
type Gates struct{ *logic.Cone }

// Lower adds the gates to g.
func (n Gates) Lower(g *logic.Graph, inputs []logic.Lit) logic.Lit {
	return g.Import(n.Cone, inputs)[0]
}

func (c comparison) cone(f Function) (*logic.Cone, error) {
	if gates, ok := f.(Gates); ok {
		return gates.Cone, nil
	}
	g := logic.New(c.ctx, c.vars)
	out := f.Lower(g, g.InputLits())
	if g.Err() != nil {
		return nil, g.Err()
	}
	return g.Cone(out), nil
}

func (c comparison) satisfy(g *logic.Graph, differ logic.Lit) (outcome, error) {
	if g.Err() != nil {
		return outcome{}, g.Err()
	}
	x, found, err := sat.Satisfy(c.ctx, g, differ)
	return outcome{Decided: true, Found: found, Input: packed.Pack(x)}, err
}

func solve(c comparison, a, b Function) (outcome, error) {
	g := logic.New(c.ctx, c.vars)
	inputs := g.InputLits()
	return c.satisfy(g, g.Xor(a.Lower(g, inputs), b.Lower(g, inputs)))
}

func probeChain(c comparison, chain *list.Chain, other Function) (outcome, error) {
	trace := func(x packed.Bits) (bool, int) { return other.Eval(x), 0 }
	if l, ok := other.(list.Model); ok {
		trace = l.Trace
	}
	x, found, err := chain.Probe(c.ctx, trace)
	return outcome{Decided: found, Found: found, Input: x}, err
}

func twoLists(c comparison, a, b list.Model) (outcome, error) {
	if a.Modulus() != b.Modulus() {
		return outcome{}, nil
	}
	g := logic.New(c.ctx, c.vars)
	differ, x, found := list.Miter(g, a, b)
	if found {
		return differAt(x), nil
	}
	return c.satisfy(g, differ)
}

func automatonAndFunction(c comparison, a *automaton.Automaton, other Function) (outcome, error) {
	switch other := other.(type) {
	case *program.Program: // an earlier row has tried its gates
		return outcome{}, nil
	case *automaton.Automaton:
		if d := a.Differ(c.ctx, c.vars, other); d.Decided {
			return d, nil
		}
		if d, err := automatonAndGates(c, a, other); d.Decided || err != nil {
			return d, err
		}
		return automatonAndGates(c, other, a)
	}
	return automatonAndGates(c, a, other)
}

func automatonAndGates(c comparison, a *automaton.Automaton, other Function) (outcome, error) {
	cone, err := c.cone(other)
	if err != nil {
		return outcome{}, err
	}
	return a.DifferFromCone(c.ctx, c.vars, cone), nil
}
