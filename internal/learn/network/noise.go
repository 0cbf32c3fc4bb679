package network

import (
	"math/bits"
	"slices"

	"github.com/querylearn/querylearn/internal/model/genenet"
)

// This file estimates how often readings are wrong.

// misfits counts the readings of a gene that its rule contradicts.
func (f *fit) misfits(gene int) int {
	return f.count(func(s *sheet) uint64 { return s.misfits(gene, f.rules[gene]) })
}

// misfits returns the lanes in which a rule, on the clean levels, contradicts a reading.
func (s *sheet) misfits(gene int, rule *formula) uint64 {
	return s.free[gene] & (rule.is(0, s.clean)&s.read[genenet.Is(gene, 1)] | rule.is(1, s.clean)&s.read[genenet.Is(gene, 0)])
}

// unexplainedBlanks counts the rows in which a gene has no reading although its rule
// gives it a level.
func (f *fit) unexplainedBlanks(gene int) int {
	return f.count(func(s *sheet) uint64 { return s.blank(gene) & f.rules[gene].decided(s.clean) })
}

// readings counts the rows in which a gene is free and was read.
func (f *fit) readings(gene int) int {
	return f.count(func(s *sheet) uint64 { return s.free[gene] & s.read.Known(gene) })
}

// estimateNoise takes what most genes suffer from for a fault of the readings, and
// what a few do for a fault of their rules.
func (f *fit) estimateNoise() {
	var rates []float64
	total := 0
	for _, gene := range f.regulated {
		misfits := f.misfits(gene)
		total += misfits
		rates = append(rates, float64(misfits)/float64(max(f.readings(gene), 1)))
	}
	slices.Sort(rates)
	f.noise = f.leastNoise
	if total >= leastMisfits && rates[len(rates)/4] > 0 {
		f.noise = max(f.noise, rates[(len(rates)-1)/2])
	}
}

// slipRate estimates noise so slight that most genes show none, and that a search would
// patch with false edges. A reading that breaks its gene's rule is a slip if the gene's
// targets behave as the rule says. If they follow the reading, the rule lacks a rare case.
// It returns zero unless slips are the more usual explanation.
func (f *fit) slipRate() float64 {
	sound := slices.DeleteFunc(slices.Clone(f.regulated), func(gene int) bool {
		return len(f.rules[gene].literals) == 0 || 100*f.misfits(gene) > soundPercent*f.readings(gene)
	})
	checked, slips := 0, 0     // readings
	slipping, followed := 0, 0 // genes
	for _, gene := range sound {
		targets := slices.DeleteFunc(slices.Clone(sound), func(target int) bool { return !f.rules[target].reads(gene) })
		before, follows := slips, false
		for i := range f.sheets {
			s := &f.sheets[i]
			var mended, broken uint64 // by flipping the gene
			for _, target := range targets {
				was := s.misfits(target, f.rules[target])
				s.clean.Flip(gene)
				now := s.misfits(target, f.rules[target])
				s.clean.Flip(gene)
				mended, broken = mended|was&^now, broken|now&^was
			}
			odd := s.misfits(gene, f.rules[gene])
			checked += bits.OnesCount64((mended | broken) & s.free[gene])
			slips += bits.OnesCount64(odd & mended &^ broken)
			follows = follows || odd&broken != 0
		}
		slipping += min(slips-before, 1)
		if follows {
			followed++
		}
	}
	if 2*slipping <= followed || slipping < 2 && followed > 0 {
		return 0
	}
	return float64(slips) / float64(checked)
}
