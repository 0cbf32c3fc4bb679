package genenet

import (
	"context"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/compare/sat"
	"github.com/querylearn/querylearn/internal/model/logic"
)

// Difference looks for an experiment that two networks of equal size predict differently.
// If it finds none, exact reports whether there is none.
//
// Equal rules prove the networks equal. Where a gene's rules differ, it fixes all the
// other genes to such a state. That shows the difference unless it lies in holding a level
// that the gene, starting from 0, does not reach there.
func (n *Network) Difference(ctx context.Context, other *Network) (e Levels, found, exact bool, err error) {
	g := logic.New(ctx, len(n.Genes))
	inputs := g.InputLits()
	exact = true
	for gene, a := range n.Genes {
		b := other.Genes[gene]
		if a.Unmeasured != b.Unmeasured {
			exact = false
		}
		nextFrom := func(x Gene, level logic.Lit) logic.Lit {
			if x.Rule == nil {
				return logic.False
			}
			inputs[gene] = level
			defer func() { inputs[gene] = g.Input(gene) }()
			return g.Import(x.Rule, inputs)[0]
		}
		rises, holds := nextFrom(a, logic.False), g.Xor(nextFrom(a, logic.True), nextFrom(b, logic.True))
		shows := g.Or(g.Xor(rises, nextFrom(b, logic.False)), g.And(rises, holds))
		for _, goal := range []logic.Lit{shows, holds} {
			state, differ, err := sat.Satisfy(ctx, g, goal)
			if err != nil {
				return "", false, false, err
			}
			if !differ {
				continue
			}
			row := make([]int, len(n.Genes))
			for i := range row {
				row[i] = state.Bit(i)
			}
			row[gene], exact = packed.Free, false
			e = packed.PackRow(new(packed.Arena), row)
			if n.Predict(e)[0] != other.Predict(e)[0] {
				return e, true, false, nil
			}
		}
	}
	return "", false, exact, nil
}
