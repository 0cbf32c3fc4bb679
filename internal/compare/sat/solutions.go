package sat

import (
	"context"
	"time"

	"github.com/querylearn/querylearn/internal/model/logic"
)

// Solutions calls yield with each assignment to the inputs of c that makes its first
// output true, until there are no more or yield returns false.
func Solutions(ctx context.Context, c *logic.Cone, yield func(logic.Cube) bool) error {
	g, goal := graphOf(ctx, c)
	solver, inputs := NewSolver(g), g.InputLits()
	x, found, err := Satisfy(ctx, g, goal) // it is better at showing that there is none
	for found {
		cube := make(logic.Cube, len(c.Inputs))
		for k, i := range c.Inputs {
			cube[k] = logic.Input(i).NotIf(!x.At(i))
		}
		if !yield(cube) {
			return nil
		}
		goal = g.And(goal, g.Product(cube, inputs).Not())
		x, found, err = solver.Solve(ctx, goal)
	}
	return err
}

// refutePatience is how long Refutes tries.
const refutePatience = 10 * time.Second

// Refutes reports whether the first output of c can soon be shown never to be true.
func Refutes(ctx context.Context, c *logic.Cone) bool {
	ctx, cancel := context.WithTimeout(ctx, refutePatience)
	defer cancel()
	g, goal := graphOf(ctx, c)
	_, found, err := Satisfy(ctx, g, goal)
	return !found && err == nil
}

func graphOf(ctx context.Context, c *logic.Cone) (*logic.Graph, logic.Lit) {
	inputs := 0
	if len(c.Inputs) > 0 {
		inputs = c.Inputs[len(c.Inputs)-1] + 1
	}
	g := logic.New(ctx, inputs)
	return g, g.Import(c, g.InputLits())[0]
}
