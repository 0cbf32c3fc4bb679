// Package sat decides whether a literal of a network can be true, which is
// how two models are compared exactly. It is the only user of the SAT solver.
package sat

import (
	"cmp"
	"context"
	"runtime"
	"time"

	"github.com/go-air/gini"
	"github.com/go-air/gini/z"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/logic"
)

// A Solver answers a series of questions about one graph, which may grow in
// between. It encodes only the gates that they reach, and keeps what it learns.
type Solver struct {
	graph *logic.Graph
	sat   *gini.Gini
	vars  []z.Lit // by node; z.LitNull until encoded
}

// NewSolver returns a solver for g.
func NewSolver(g *logic.Graph) *Solver {
	s := &Solver{graph: g, sat: gini.New()}
	s.vars = []z.Lit{s.sat.Lit()}
	s.clause(s.vars[0].Not())
	return s
}

// Solve looks for inputs that make all the goals true.
func (s *Solver) Solve(ctx context.Context, goals ...logic.Lit) (inputs packed.Vector, found bool, err error) {
	if err := s.assume(ctx, goals...); err != nil {
		return nil, false, err
	}
	found, err = s.wait(ctx)
	if !found {
		return nil, false, err
	}
	return s.solution(packed.NewVector(s.graph.Inputs())), true, nil
}

// Try is Solve for a goal that is probably easy. It is cheaper, since only the time
// limit can interrupt it. It stores a solution in inputs, and leaves there the
// inputs that it has not met. A solver that has not decided is of no further use.
func (s *Solver) Try(goal logic.Lit, inputs packed.Vector, limit time.Duration) (found, decided bool) {
	if s.assume(s.graph.Context(), goal) != nil {
		return false, false
	}
	result := s.sat.Try(limit)
	if result == 1 {
		s.solution(inputs)
	}
	return result == 1, result != 0
}

// Size returns the number of nodes that are encoded.
func (s *Solver) Size() int { return int(s.sat.MaxVar()) }

func (s *Solver) assume(ctx context.Context, goals ...logic.Lit) error {
	if err := s.graph.Err(); err != nil {
		return err
	}
	for _, goal := range goals {
		if err := s.encode(ctx, goal.Node()); err != nil {
			return err
		}
	}
	for _, goal := range goals {
		s.sat.Assume(s.lit(goal))
	}
	return nil
}

func (s *Solver) solution(inputs packed.Vector) packed.Vector {
	for i, v := range s.vars[1 : 1+s.graph.Inputs()] {
		if v != z.LitNull {
			inputs.Set(i, s.sat.Value(v))
		}
	}
	return inputs
}

// solveWithin is Solve with a time limit, past which it has not decided.
func (s *Solver) solveWithin(ctx context.Context, patience time.Duration, goals ...logic.Lit) (inputs packed.Vector, found, decided bool, err error) {
	limited, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	inputs, found, err = s.Solve(limited, goals...)
	return inputs, found, err == nil, cmp.Or(s.graph.Err(), ctx.Err())
}

// wait runs the solver until it is done or ctx ends. Polling leaves the search
// undisturbed, so its answer does not depend on timing.
func (s *Solver) wait(ctx context.Context) (satisfiable bool, err error) {
	search, start := s.sat.GoSolve(), time.Now()
	for {
		if result, done := search.Test(); done {
			return result == 1, nil
		}
		if err := ctx.Err(); err != nil {
			search.Stop()
			return false, err
		}
		if waited := time.Since(start); waited < time.Millisecond {
			runtime.Gosched()
		} else {
			time.Sleep(min(waited/8, 5*time.Millisecond))
		}
	}
}

func (s *Solver) lit(l logic.Lit) z.Lit {
	if l.Negated() {
		return s.vars[l.Node()].Not()
	}
	return s.vars[l.Node()]
}

func (s *Solver) clause(lits ...z.Lit) {
	for _, l := range lits {
		s.sat.Add(l)
	}
	s.sat.Add(z.LitNull)
}

// encode adds the clauses of the cone of root.
func (s *Solver) encode(ctx context.Context, root int) error {
	s.vars = append(s.vars, make([]z.Lit, s.graph.Nodes()-len(s.vars))...)
	for stack := []int{root}; len(stack) > 0; {
		if err := ctx.Err(); err != nil {
			return err
		}
		node := stack[len(stack)-1]
		gate, isGate := s.graph.Gate(node)
		switch {
		case s.vars[node] != z.LitNull:
			stack = stack[:len(stack)-1]
		case !isGate:
			v := s.sat.Lit()
			s.vars[node] = v
			s.clause(v, s.vars[0].Not()) // the solver only knows variables that it has seen
		case s.vars[gate.A.Node()] == z.LitNull:
			stack = append(stack, gate.A.Node())
		case s.vars[gate.B.Node()] == z.LitNull:
			stack = append(stack, gate.B.Node())
		default:
			s.vars[node] = s.define(gate)
		}
	}
	return nil
}

func (s *Solver) define(gate logic.Gate) z.Lit {
	out, a, b := s.sat.Lit(), s.lit(gate.A), s.lit(gate.B)
	if gate.IsXor() {
		s.clause(out.Not(), a, b)
		s.clause(out.Not(), a.Not(), b.Not())
		s.clause(out, a.Not(), b)
		s.clause(out, a, b.Not())
	} else {
		s.clause(out.Not(), a)
		s.clause(out.Not(), b)
		s.clause(out, a.Not(), b.Not())
	}
	return out
}
