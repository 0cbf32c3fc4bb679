package miter

import (
	"context"
	"math/rand/v2"

	"github.com/querylearn/querylearn/internal/logic"
)

// Support returns the inputs of g on which out depends, in increasing order.
func Support(ctx context.Context, g *logic.Graph, out logic.Lit) ([]int, error) {
	cone := g.Cone(out)
	rng := rand.New(rand.NewPCG(1, 2))
	values := make([]uint64, cone.Nodes())
	for k := range cone.Inputs {
		values[1+k] = rng.Uint64()
	}
	cone.Simulate(values)
	before := cone.Outputs[0].Of(values)

	support := []int{}
	for k, input := range cone.Inputs {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		values[1+k] = ^values[1+k]
		cone.Simulate(values)
		values[1+k] = ^values[1+k]
		matters := cone.Outputs[0].Of(values) != before
		if !matters {
			var err error
			if matters, err = cofactorsDiffer(ctx, cone, g.Inputs(), input); err != nil {
				return nil, err
			}
		}
		if matters {
			support = append(support, input)
		}
	}
	return support, nil
}

func cofactorsDiffer(ctx context.Context, cone *logic.Cone, inputs, input int) (bool, error) {
	g := logic.New(ctx, inputs)
	lits := g.InputLits()
	lits[input] = logic.False
	zero := g.Import(cone, lits)[0]
	lits[input] = logic.True
	_, found, err := Satisfy(ctx, g, g.Xor(zero, g.Import(cone, lits)[0]))
	return found, err
}
