package sat

import (
	"context"
	"math/bits"
	"math/rand/v2"
	"time"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/logic"
)

// Satisfy looks for inputs of g that make the goal true. It is exact.
//
// Random simulation comes first, since it finds most answers far sooner than the
// solver and they are more varied. A goal that then holds out against the solver
// is simplified by merging equal nodes. Only for such a goal can the choice of
// inputs depend on timing.
func Satisfy(ctx context.Context, g *logic.Graph, goal logic.Lit) (inputs packed.Vector, found bool, err error) {
	if err := g.Err(); err != nil || goal == logic.False {
		return nil, false, err
	}
	if inputs, found, err := simulate(ctx, g, goal); found || err != nil {
		return inputs, found, err
	}
	if inputs, found, decided, err := NewSolver(g).solveWithin(ctx, directPatience, goal); decided || err != nil {
		return inputs, found, err
	}
	return sweep(ctx, g, goal)
}

const directPatience = time.Second

const simulationRounds = 16

func simulate(ctx context.Context, g *logic.Graph, goal logic.Lit) (packed.Vector, bool, error) {
	cone := g.Cone(goal)
	rng := rand.New(rand.NewPCG(uint64(cone.Nodes()), uint64(goal)))
	values := make([]uint64, cone.Nodes())
	for range simulationRounds {
		if err := ctx.Err(); err != nil {
			return nil, false, err
		}
		for k := range cone.Inputs {
			values[1+k] = rng.Uint64()
		}
		cone.Simulate(values)
		if hits := cone.Outputs[0].Of(values); hits != 0 {
			inputs := packed.NewVector(g.Inputs())
			for k, i := range cone.Inputs {
				inputs.Set(i, values[1+k]>>bits.TrailingZeros64(hits)&1 != 0)
			}
			return inputs, true, nil
		}
	}
	return nil, false, nil
}
