package network

import (
	"iter"
	"math"
	"math/bits"

	"github.com/querylearn/querylearn/internal/model/genenet"
	"github.com/querylearn/querylearn/internal/model/logic"
)

// This file judges the rules together, by simulating the table's experiments. Rules that
// each fit may fail as a whole: two genes that copy each other obey their rules at any
// level, and so predict nothing.

// cones returns the rules as gates.
func (f *fit) cones() []*logic.Cone {
	cones := make([]*logic.Cone, len(f.rules))
	for gene, rule := range f.rules {
		if rule != nil {
			cones[gene] = rule.cone(len(f.rules))
		}
	}
	return cones
}

// replays yields each sheet with what the rules predict for it.
func (f *fit) replays(rules []*logic.Cone) iter.Seq2[*sheet, block] {
	return func(yield func(*sheet, block) bool) {
		simulator, steady := genenet.NewSimulator(rules), genenet.NewBlock(len(rules))
		for i := range f.sheets {
			f.spend(simulationWork * int64(len(rules)))
			simulator.Run(f.sheets[i].fixed, steady, searchPeriod)
			if !yield(&f.sheets[i], steady) {
				return
			}
		}
	}
}

// reprice makes a gene dearer as a regulator if the network fails to predict it, and
// cheaper if it has many targets. Where rules fit equally well, that favours the one that
// reads upstream genes and hubs.
func (f *fit) reprice() {
	seen, missed := make([]int, 2*len(f.Genes)), make([]int, 2*len(f.Genes))
	for s, steady := range f.replays(f.cones()) {
		for l, lanes := range s.clean {
			seen[l] += bits.OnesCount64(lanes & s.free[l/2])
			missed[l] += bits.OnesCount64(lanes & s.free[l/2] &^ steady[l])
		}
	}
	targets := make([]float64, len(f.Genes))
	for _, gene := range f.regulated {
		for _, regulator := range f.rules[gene].regulators() {
			targets[regulator]++
		}
	}
	share := func(l int) float64 { return float64(missed[l]) / float64(1+seen[l]) }
	for gene := range f.Genes {
		f.surcharge[gene] = int(unpredictedPrice*max(share(2*gene), share(2*gene+1)) - hubDiscount*math.Log(max(1, targets[gene]/2)))
	}
}

// replayCost returns the weight of the readings that the rules mispredict, or at least
// bound if it is more than that. It marks the genes that they belong to.
func (f *fit) replayCost(rules []*logic.Cone, bound int, wrong []bool) (weight int) {
	for s, steady := range f.replays(rules) {
		var rows uint64
		for _, gene := range f.regulated {
			differs := func(b block) uint64 { return (steady[2*gene] ^ b[2*gene]) | (steady[2*gene+1] ^ b[2*gene+1]) }
			lanes := differs(s.read) & differs(s.clean) & s.free[gene]
			if f.missing {
				lanes &= s.read.Known(gene)
			}
			weight += replayWeight * bits.OnesCount64(lanes)
			wrong[gene] = wrong[gene] || lanes != 0
			rows |= lanes
		}
		weight += replayRowWeight * bits.OnesCount64(rows)
		if weight >= bound {
			break
		}
	}
	return weight
}

// chooseRivals swaps in each rival that lowers the sum of its own cost and the replay's.
func (f *fit) chooseRivals() {
	rules := f.cones()
	wrong, scratch := make([]bool, len(rules)), make([]bool, len(rules))
	least := f.replayCost(rules, math.MaxInt, wrong)
	for _, gene := range f.regulated {
		cost, kept := f.rivals[gene][0].cost, rules[gene]
		for _, r := range f.rivals[gene][1:] {
			extra, loop := r.cost-cost, r.reads(gene)
			if !loop && (!wrong[gene] || extra >= min(least, replayMargin)) {
				continue
			}
			rules[gene] = r.cone(len(rules))
			weight := f.replayCost(rules, least+max(-extra, holdMargin), scratch)
			if loop && weight < least+holdMargin && len(r.regulators()) <= len(f.rules[gene].regulators()) && !r.readsAll(f.rules[gene]) {
				f.mayHold[gene] = true
			}
			if weight+extra < least {
				least, cost, kept, f.rules[gene] = weight, r.cost, rules[gene], r.formula
			}
		}
		rules[gene] = kept
	}
}

// oscillationExplainsBlanks reports whether the rules leave unsteady a fair share of the
// genes that have no reading.
func (f *fit) oscillationExplainsBlanks() bool {
	blanks, unsteady := 0, 0
	for s, steady := range f.replays(f.cones()) {
		for _, gene := range f.regulated {
			blanks += bits.OnesCount64(s.blank(gene))
			unsteady += bits.OnesCount64(s.blank(gene) &^ steady.Known(gene))
		}
	}
	return unsteady*100 >= unsteadyPercent*blanks
}
