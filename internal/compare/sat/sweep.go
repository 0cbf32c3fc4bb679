package sat

import (
	"context"
	"math/rand/v2"
	"time"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/logic"
)

// A sweeper copies a cone gate by gate, and merges each gate into an earlier one
// that is proved equal. Two versions of one circuit share many such gates, and
// each small proof makes the next one easy.
type sweeper struct {
	patience   time.Duration // for proving two nodes equal
	cone       *logic.Cone
	graph      *logic.Graph
	solver     *Solver
	rng        *rand.Rand
	copies     []logic.Lit // by node of the cone, so far
	values     []uint64
	phases     []bool         // each node's value on the first pattern
	signatures []uint64       // a hash of its values, relative to that one
	firsts     map[uint64]int // the first copied node with each signature
}

// sweep starts over with more patience until it decides, since one merge that is
// missed on a busy machine can leave the rest out of reach.
func sweep(ctx context.Context, g *logic.Graph, goal logic.Lit) (packed.Vector, bool, error) {
	cone := g.Cone(goal)
	for patience := 20 * time.Millisecond; ; patience *= 4 {
		if inputs, found, decided, err := sweepWithin(ctx, patience, cone, g.Inputs()); decided || err != nil {
			return inputs, found, err
		}
	}
}

// The last solve of a sweep is given this many times the patience of a merge.
const lastSolveShare = 500

func sweepWithin(ctx context.Context, patience time.Duration, cone *logic.Cone, inputs int) (witness packed.Vector, found, decided bool, err error) {
	s := &sweeper{
		patience:   patience,
		cone:       cone,
		graph:      logic.New(ctx, inputs),
		rng:        rand.New(rand.NewPCG(1, 2)),
		copies:     []logic.Lit{logic.False},
		values:     make([]uint64, cone.Nodes()),
		signatures: make([]uint64, cone.Nodes()),
		firsts:     map[uint64]int{},
	}
	s.solver = NewSolver(s.graph)
	for _, i := range cone.Inputs {
		s.copies = append(s.copies, s.graph.Input(i))
	}
	for range simulationRounds {
		if err := ctx.Err(); err != nil {
			return nil, false, false, err
		}
		s.refine(func(int) uint64 { return s.rng.Uint64() })
	}
	for _, gate := range cone.Gates {
		merged, err := s.merge(ctx, s.graph.Join(gate, gate.A.In(s.copies), gate.B.In(s.copies)))
		if err != nil {
			return nil, false, false, err
		}
		s.copies = append(s.copies, merged)
	}
	return s.solver.solveWithin(ctx, lastSolveShare*patience, cone.Outputs[0].In(s.copies))
}

// merge returns the earliest literal found equal to l, the copy of the next node.
func (s *sweeper) merge(ctx context.Context, l logic.Lit) (logic.Lit, error) {
	node := len(s.copies)
	for {
		first, ok := s.firsts[s.signatures[node]]
		if !ok {
			s.firsts[s.signatures[node]] = node
			return l, ctx.Err()
		}
		twin := s.copies[first].NotIf(s.phases[first] != s.phases[node])
		if twin == l {
			return l, ctx.Err()
		}
		differ := s.graph.Xor(l, twin)
		witness, found, decided, err := s.solver.solveWithin(ctx, s.patience, differ)
		switch {
		case err != nil || !decided:
			return l, err
		case !found:
			return twin, nil
		}
		// The witness and 63 of its neighbours split this class and often others.
		s.refine(func(input int) uint64 {
			return -uint64(witness.Bit(input)) ^ s.rng.Uint64()&s.rng.Uint64()&s.rng.Uint64()&s.rng.Uint64()&^1
		})
	}
}

// refine adds 64 patterns to every signature.
func (s *sweeper) refine(patterns func(input int) uint64) {
	for k, input := range s.cone.Inputs {
		s.values[1+k] = patterns(input)
	}
	s.cone.Simulate(s.values)
	for node, v := range s.values {
		if node == len(s.phases) {
			s.phases = append(s.phases, v&1 != 0)
		}
		if s.phases[node] {
			v = ^v
		}
		hash := (s.signatures[node] ^ v) * 0x9e3779b97f4a7c15
		s.signatures[node] = hash ^ hash>>29
	}
	clear(s.firsts)
	for node := len(s.copies) - 1; node >= 0; node-- {
		s.firsts[s.signatures[node]] = node
	}
}
