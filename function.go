package querylearn

import (
	"context"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/compare/sat"
	"github.com/querylearn/querylearn/internal/model/logic"
)

// A Function is a Boolean function of a fixed number of bits, such as a
// [Program], a [DecisionList] or an [Automaton]. Its Eval panics if it is given
// any other number of bits.
type Function = Hypothesis[Bits, bool]

// A lowerable can be written as gates. Every Function of this package is one.
type lowerable interface {
	// lower adds the function to g, where inputs[i] is variable i. It returns
	// soon after g.Err() is set.
	lower(g *logic.Graph, inputs []logic.Lit) logic.Lit
}

// lower adds f to g, whose inputs are its variables.
func lower(g *logic.Graph, f Function) (logic.Lit, error) {
	if f == nil {
		return logic.False, fault.Invalid("the function is nil")
	}
	if _, ok := own(f); !ok {
		return logic.False, fault.Invalid("%T is not a model of this package", f)
	}
	out := f.(lowerable).lower(g, g.InputLits())
	return out, g.Err()
}

// gatesOf returns a new graph that holds f.
func gatesOf(ctx context.Context, f Function) (*logic.Graph, logic.Lit, error) {
	if f == nil {
		return nil, logic.False, fault.Invalid("the function is nil")
	}
	g := logic.New(ctx, f.Vars())
	out, err := lower(g, f)
	return g, out, err
}

// A supporter is a Function that can find its support without SAT.
type supporter interface {
	// support reports ok as false if it has no method for this function.
	support(ctx context.Context) (vars []int, ok bool, err error)
}

// Support returns the variables on which f depends, in increasing order. It is
// exact: a variable that the model mentions to no effect is left out. Showing that
// can take a SAT solver, and so be slow.
func Support(ctx context.Context, f Function) ([]int, error) {
	if s, ok := f.(supporter); ok && f.self() == f {
		if vars, ok, err := s.support(ctx); ok || err != nil {
			return vars, err
		}
	}
	g, out, err := gatesOf(ctx, f)
	if err != nil {
		return nil, err
	}
	return sat.Support(ctx, g, out)
}
