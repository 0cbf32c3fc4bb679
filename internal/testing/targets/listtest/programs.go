package listtest

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	ql "github.com/querylearn/querylearn"
	"github.com/querylearn/querylearn/internal/testing/testenv"
)

// Learn runs [ql.NewProgramLearner] if the target is a program, and otherwise
// [ql.NewSubmoduleLearner].
func (t Target) Learn(ctx context.Context, o ql.Oracle[ql.Bits, bool]) (ql.Result[ql.DecisionList], error) {
	if t.monoid == nil {
		return ql.NewSubmoduleLearner(t.Vars, t.Modulus, t.Degree).Learn(ctx, o)
	}
	result, err := ql.NewProgramLearner(t.Vars, t.monoid, 0).Learn(ctx, o)
	list, ok := result.Model.(ql.DecisionList)
	if err == nil && !ok {
		err = fmt.Errorf("the model is a %T", result.Model)
	}
	return ql.Result[ql.DecisionList]{Model: list, Guarantee: result.Guarantee, Stats: result.Stats}, err
}

// ProgramClasses lists programs over two monoids in DA⋆G2.
var ProgramClasses = []Class{
	{"program over BA2", func(n int, rng *rand.Rand) Target { return program(n, ql.BA2(), 2, rng) }},
	{"program over U1 wreath Z2", func(n int, rng *rand.Rand) Target {
		return program(n, testenv.Must(ql.Wreath(ql.U1(), ql.Cyclic(2))), 4, rng)
	}},
}

// program draws instructions, and keeps each one that leaves two products common.
// It accepts the rarer of the two. The degree is enough for any such program.
func program(vars int, m ql.Monoid, degree int, rng *rand.Rand) Target {
	var code []ql.Instruction
	product := func(x uint64) int {
		value := m.Identity()
		for _, in := range code {
			value = m.Mul(value, [2]int{in.Zero, in.One}[x>>in.Var&1])
		}
		return value
	}
	const samples = 128
	accepted := m.Identity()
	for try := 0; try < 40*vars && len(code) < 3*vars; try++ {
		code = append(code, ql.Instruction{Var: rng.IntN(vars), Zero: rng.IntN(m.Order()), One: rng.IntN(m.Order())})
		counts := make([]int, m.Order())
		for range samples {
			counts[product(rng.Uint64())]++
		}
		counts[slices.Index(counts, slices.Max(counts))] = 0
		if second := slices.Max(counts); second >= samples/12 {
			accepted = slices.Index(counts, second)
		} else {
			code = code[:len(code)-1]
		}
	}
	target := newTarget(vars, 2, degree, len(code)*len(code)+1, func(x uint64) bool { return product(x) == accepted })
	target.monoid = m
	return target
}
