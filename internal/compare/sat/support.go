package sat

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/logic"
)

// randomBases is how many random points Support tries before it asks the solver.
const randomBases = 64

// Support returns the inputs of g on which out depends, in increasing order.
func Support(ctx context.Context, g *logic.Graph, out logic.Lit) ([]int, error) {
	cone := g.Cone(out)
	s := &supportSearch{cone: cone, values: make([]uint64, cone.Nodes()), support: []int{}}
	for k := range cone.Inputs {
		s.undecided = append(s.undecided, k)
	}
	rng, base := rand.New(rand.NewPCG(1, 2)), packed.NewVector(g.Inputs())
	for i := 0; i < randomBases && len(s.undecided) > 0; i++ {
		base.Randomize(g.Inputs(), rng)
		s.flipEach(ctx, base)
	}
	for len(s.undecided) > 0 {
		input := cone.Inputs[s.undecided[0]]
		s.undecided = s.undecided[1:]
		witness, matters, err := cofactorsDiffer(ctx, cone, g.Inputs(), input)
		if err != nil {
			return nil, err
		}
		if matters {
			// Where one input matters that random points missed, others often do.
			s.support = append(s.support, input)
			s.flipEach(ctx, witness)
			witness.Flip(input)
			s.flipEach(ctx, witness)
		}
	}
	slices.Sort(s.support)
	return s.support, nil
}

type supportSearch struct {
	cone      *logic.Cone
	values    []uint64
	undecided []int // places in cone.Inputs
	support   []int
}

// flipEach finds the undecided inputs whose flip changes the output at base. Bit 0
// of each word is base itself, and each other bit has one input flipped.
func (s *supportSearch) flipEach(ctx context.Context, base packed.Vector) {
	for k, input := range s.cone.Inputs {
		s.values[1+k] = -uint64(base.Bit(input))
	}
	var left []int
	for group := range slices.Chunk(s.undecided, 63) {
		if ctx.Err() != nil {
			left = append(left, group...)
			continue
		}
		for lane, k := range group {
			s.values[1+k] ^= 2 << lane
		}
		s.cone.Simulate(s.values)
		outputs := s.cone.Outputs[0].Of(s.values)
		for lane, k := range group {
			s.values[1+k] ^= 2 << lane
			if outputs>>(lane+1)&1 != outputs&1 {
				s.support = append(s.support, s.cone.Inputs[k])
			} else {
				left = append(left, k)
			}
		}
	}
	s.undecided = left
}

func cofactorsDiffer(ctx context.Context, cone *logic.Cone, inputs, input int) (witness packed.Vector, differ bool, err error) {
	if err := ctx.Err(); err != nil {
		return nil, false, err
	}
	g := logic.New(ctx, inputs)
	lits := g.InputLits()
	lits[input] = logic.False
	zero := g.Import(cone, lits)[0]
	lits[input] = logic.True
	return Satisfy(ctx, g, g.Xor(zero, g.Import(cone, lits)[0]))
}
