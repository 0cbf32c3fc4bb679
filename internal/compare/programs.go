package compare

import (
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/querylearn/querylearn/internal/algebra/gf"
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/automaton"
	"github.com/querylearn/querylearn/internal/model/list"
	"github.com/querylearn/querylearn/internal/model/program"
)

// This file compares programs by the methods that suit them better than SAT.

const (
	programSamples     = 128     // random inputs tried before any exact method
	maxEnumeratedSteps = 1 << 26 // instructions run to try every input
	otherEvalSteps     = 256     // what the other function's Eval counts for
	maxExpandedOrder   = 256     // of a group whose programs are expanded
)

func followProducts(c comparison, p, q *program.Program) (outcome, error) {
	x, found, ok, err := program.Differ(c.ctx, p, q)
	return outcome{Decided: ok, Found: found, Input: x}, err
}

// tryInputs tries random inputs, and then all of them if they are few.
func tryInputs(c comparison, p *program.Program, other Function) (outcome, error) {
	var arena packed.Arena
	v, rng := packed.NewVector(c.vars), rand.New(rand.NewPCG(1, 2))
	for i := 0; i < programSamples && c.ctx.Err() == nil; i++ {
		v.Randomize(c.vars, rng)
		if x := arena.Pack(v); p.Eval(x) != other.Eval(x) {
			return differAt(x), nil
		}
	}
	if c.vars > 30 || len(p.Code)+otherEvalSteps > maxEnumeratedSteps>>c.vars {
		return outcome{}, nil
	}
	for i := 0; i < 1<<c.vars && c.ctx.Err() == nil; i++ {
		if x := arena.PackWord(uint64(i)); p.Eval(x) != other.Eval(x) {
			return differAt(x), nil
		}
	}
	return outcome{Decided: true}, nil
}

// expandBoth decides only that the two are equal, if p is over a p-group or a group
// like S3 and the other function has the same canonical form.
func expandBoth(c comparison, p *program.Program, other Function) (outcome, error) {
	g := p.Monoid
	if g.Order() > maxExpandedOrder || !g.IsGroup() || g.IsAbelian() {
		return outcome{}, nil
	}
	v, err := g.Varieties(c.ctx)
	prime := v.DerivedOrders.Least()
	if err != nil || prime == 0 {
		return outcome{}, err
	}
	sylow, err := g.Sylow(c.ctx, prime)
	if err != nil || sylow.Exponent > 2 {
		return outcome{}, err
	}
	e := newExpander(c.ctx, gf.Prime(prime), sylow.Exponent == 2)
	var theirs expansion
	switch other := other.(type) {
	case *automaton.Automaton:
		theirs = e.Automaton(other)
	case list.Model:
		theirs = e.List(other.List())
	}
	if theirs == nil {
		return outcome{}, nil
	}
	ours := e.Program(p)
	return outcome{Decided: ours != nil && maps.Equal(ours, theirs)}, nil
}

// programAndAutomaton builds the program's automaton in the other's order, which is
// far faster than getting one from its gates.
func programAndAutomaton(c comparison, p *program.Program, a *automaton.Automaton) (outcome, error) {
	reads := slices.Sorted(slices.Values(p.Reads()))
	order := slices.DeleteFunc(automaton.Interleave(a.Order(), reads), func(v int) bool {
		_, read := slices.BinarySearch(reads, v)
		return !read
	})
	if machine := p.QuickAutomaton(c.ctx, a.Field, order); machine != nil {
		if d, err := automatonAndFunction(c, a, machine); d.Decided || err != nil {
			return d, err
		}
	}
	return automatonAndGates(c, a, p)
}

// programAsAutomaton replaces p by its automaton, in the order that it reads.
func programAsAutomaton(c comparison, p *program.Program, other Function) (outcome, error) {
	if _, tried := other.(*automaton.Automaton); tried {
		return outcome{}, nil
	}
	machine := p.QuickAutomaton(c.ctx, nil, p.Reads())
	q, isProgram := other.(*program.Program)
	switch {
	case machine != nil && isProgram:
		return programAndAutomaton(c, q, machine)
	case machine != nil:
		return automatonAndFunction(c, machine, other)
	case isProgram:
		if machine := q.QuickAutomaton(c.ctx, nil, q.Reads()); machine != nil {
			return programAndAutomaton(c, p, machine)
		}
	}
	return outcome{}, nil
}
