// Package genenet holds Boolean gene networks, which may have feedback, and
// simulates experiments on them 64 at a time.
package genenet

import (
	"context"
	"slices"

	"github.com/querylearn/querylearn/internal/compare/sat"
	"github.com/querylearn/querylearn/internal/model/logic"
)

// MaxPeriod is the longest oscillation that a prediction follows to its end.
const MaxPeriod = 1 << 14

// A Network has a rule for each gene, and what is known about those rules.
type Network struct {
	Genes []Gene
	Edges []Edge  // by target, then by regulator; none leads from a gene to itself
	Noise float64 // the estimated share of wrong readings
}

// A Gene is one node of a network.
type Gene struct {
	Name       string
	Rule       *logic.Cone // over all the genes; nil for a condition
	Unmeasured bool        // predictions give it no level unless it is fixed
	Misfits    int         // readings of the gene that its rule contradicts
	SelfLoop   bool        // its rule depends on the gene itself
}

// An Edge says that one gene regulates another.
type Edge struct {
	From, To      int
	Sign          int         // 1, -1, or 0 for both
	Forced        bool        // the witnesses show it to be direct
	ViaUnmeasured bool        // they would, but for unmeasured genes
	Witnesses     [][2]Levels // experiments that read To as off and as on
}

// Reads reports whether a gene occurs in the rule of g.
func (g Gene) Reads(gene int) bool {
	if g.Rule == nil {
		return false
	}
	_, found := slices.BinarySearch(g.Rule.Inputs, gene)
	return found
}

// Rules returns the rule of each gene.
func (n *Network) Rules() []*logic.Cone {
	rules := make([]*logic.Cone, len(n.Genes))
	for i, gene := range n.Genes {
		rules[i] = gene.Rule
	}
	return rules
}

// Predict returns the steady levels in each experiment, as [Simulator.Run] defines them.
func (n *Network) Predict(experiments ...Levels) []Levels {
	simulator := NewSimulator(n.Rules())
	fixed, steady := NewBlock(len(n.Genes)), NewBlock(len(n.Genes))
	readouts := make([]Levels, 0, len(experiments))
	for group := range slices.Chunk(experiments, Lanes) {
		clear(fixed)
		for lane, e := range group {
			fixed.Put(lane, e)
		}
		for l := range fixed { // a spare lane repeats the first, so that it cannot take longer
			fixed[l] |= -(fixed[l] & 1) << len(group)
		}
		simulator.Run(fixed, steady, MaxPeriod)
		for i, gene := range n.Genes {
			if gene.Unmeasured {
				copy(steady[Is(i, 0):Is(i+1, 0)], fixed[Is(i, 0):])
			}
		}
		for lane := range group {
			readouts = append(readouts, steady.Lane(lane))
		}
	}
	return readouts
}

// Local returns a rule with its regulators numbered from zero.
func Local(rule *logic.Cone) *logic.Cone {
	local := *rule
	local.Inputs = make([]int, len(rule.Inputs))
	for k := range local.Inputs {
		local.Inputs[k] = k
	}
	return &local
}

// Regulate returns the edges into a gene that its rule implies, and sets its SelfLoop. A
// regulator activates if raising it raises the rule in some state, and inhibits if that
// lowers the rule in some state.
func (n *Network) Regulate(ctx context.Context, gene int) ([]Edge, error) {
	rule := n.Genes[gene].Rule
	local := Local(rule)
	var edges []Edge
	for k, regulator := range rule.Inputs {
		g := logic.New(ctx, len(rule.Inputs))
		given := func(level logic.Lit) logic.Lit {
			inputs := g.InputLits()
			inputs[k] = level
			return g.Import(local, inputs)[0]
		}
		low, high := given(logic.False), given(logic.True)
		edge, found := Edge{From: regulator, To: gene}, false
		for level, goal := range []logic.Lit{g.And(low, high.Not()), g.And(low.Not(), high)} {
			_, possible, err := sat.Satisfy(ctx, g, goal)
			if err != nil {
				return nil, err
			}
			if possible {
				edge.Sign, found = edge.Sign+2*level-1, true
			}
		}
		if found && regulator == gene {
			n.Genes[gene].SelfLoop = true
		} else if found {
			edges = append(edges, edge)
		}
	}
	return edges, nil
}
