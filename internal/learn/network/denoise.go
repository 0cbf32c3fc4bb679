package network

import (
	"slices"

	"github.com/querylearn/querylearn/internal/model/genenet"
)

// This file corrects readings by loopy belief propagation (Pearl, 1988). In a steady
// state each free gene obeys its rule, so a level is attested by its own reading, by
// its regulators and by its targets.

// chances has a probability, or odds, for each lane.
type chances [genenet.Lanes]float32

// A factor is a formula with the state of the propagation through it.
type factor struct {
	*formula
	parts   []factor
	holds   chances // that the formula is true, by what the other rules say
	message chances // of a leaf: this rule's factor in the odds that the gene is on
}

func newFactor(f *formula) factor {
	x := factor{formula: f}
	for _, operand := range f.operands {
		x.parts = append(x.parts, newFactor(operand))
	}
	return x
}

func (x *factor) reset() {
	for lane := range x.message {
		x.message[lane] = 1
	}
	for i := range x.parts {
		x.parts[i].reset()
	}
}

// beliefs hold the odds that each gene is on.
type beliefs []chances

// forward computes holds, taking the operands for independent.
func (x *factor) forward(odds beliefs) {
	if x.kind == leaf {
		gene := &odds[x.literal.Gene()]
		for lane := range x.holds {
			on := 1 - x.message[lane]/(x.message[lane]+gene[lane])
			x.holds[lane] = min(max(on, leastChance), 1-leastChance)
		}
		if x.literal.Level() == 0 {
			x.holds.negate()
		}
		return
	}
	for lane := range x.holds {
		x.holds[lane] = 1
	}
	for i := range x.parts {
		x.parts[i].forward(odds)
		for lane := range x.holds {
			x.holds[lane] *= x.neutral(x.parts[i].holds[lane])
		}
	}
	if x.kind == or {
		x.holds.negate()
	}
}

func (c *chances) negate() {
	for lane := range c {
		c[lane] = 1 - c[lane]
	}
}

// neutral turns the chance that an operand is true into the chance that it leaves x
// to the other operands.
func (x *factor) neutral(holds float32) float32 {
	if x.kind == or {
		return 1 - holds
	}
	return holds
}

// backward sends the leaves their messages. The likelihood of all that is known of the
// rule is now, and it grows by slope with the chance that x holds.
func (x *factor) backward(odds beliefs, now, slope *chances) {
	if x.kind == leaf {
		gene := &odds[x.literal.Gene()]
		for lane, holds := range x.holds {
			on, off := now[lane]+slope[lane]*(1-holds), now[lane]-slope[lane]*holds
			if x.literal.Level() == 0 {
				on, off = off, on
			}
			message := max(on, leastChance) / max(off, leastChance)
			gene[lane] *= message / x.message[lane]
			x.message[lane] = message
		}
		return
	}
	for i := range x.parts {
		inner := *slope
		for j := range x.parts {
			for lane := 0; lane < len(inner) && j != i; lane++ {
				inner[lane] *= x.neutral(x.parts[j].holds[lane])
			}
		}
		x.parts[i].backward(odds, now, &inner)
	}
}

// denoise sets the clean levels to the likeliest, given the readings and the rules.
func (f *fit) denoise() {
	// The rule of gene g is the constraint that own[g], a leaf, equals rules[g].
	own, rules := make([]factor, len(f.Genes)), make([]factor, len(f.Genes))
	doubt := make([]float32, len(f.Genes)) // the chance that a rule is wrong in a row
	leaves := 0
	for _, gene := range f.regulated {
		own[gene], rules[gene] = newFactor(newLeaf(genenet.Is(gene, 1))), newFactor(f.rules[gene])
		rate := float64(f.misfits(gene)) / float64(1+f.count(func(s *sheet) uint64 { return s.free[gene] }))
		doubt[gene] = float32(min(max(rate-f.noise, leastDoubt), 0.5))
		leaves += 1 + len(f.rules[gene].literals)
	}
	odds := make(beliefs, len(f.Genes))
	for i := range f.sheets {
		s := &f.sheets[i]
		f.start(odds, s)
		for _, gene := range f.regulated {
			own[gene].reset()
			rules[gene].reset()
		}
		order := slices.Clone(f.regulated)
		for range denoiseSweeps {
			for _, gene := range order {
				propagate(odds, &own[gene], &rules[gene], doubt[gene], s.free[gene])
			}
			slices.Reverse(order)
		}
		f.finish(odds, s)
		f.spend(int64(denoiseSweeps * leaves * propagationWork))
	}
}

// propagate updates the messages of one rule, which binds only in the free lanes.
func propagate(odds beliefs, gene, rule *factor, doubt float32, free uint64) {
	gene.forward(odds)
	rule.forward(odds)
	var now, byGene, byRule chances
	for lane := range now {
		p, q := gene.holds[lane], rule.holds[lane]
		trust := (1 - 2*doubt) * float32(free>>lane&1)
		now[lane] = doubt + trust*(p*q+(1-p)*(1-q))
		byGene[lane], byRule[lane] = trust*(2*q-1), trust*(2*p-1)
	}
	gene.backward(odds, &now, &byGene)
	rule.backward(odds, &now, &byRule)
}

// start sets the odds that each gene is on from the readings alone.
func (f *fit) start(odds beliefs, s *sheet) {
	noise := max(float32(f.noise), leastChance)
	for gene := range odds {
		levels := s.read
		if f.unmeasured[gene] {
			levels = s.clean
		}
		for lane := range odds[gene] {
			wrong := noise
			if f.rules[gene] == nil || f.unmeasured[gene] || s.free[gene]>>lane&1 == 0 {
				wrong = certain
			}
			switch {
			case levels[genenet.Is(gene, 1)]>>lane&1 != 0:
				odds[gene][lane] = (1 - wrong) / wrong
			case levels[genenet.Is(gene, 0)]>>lane&1 != 0:
				odds[gene][lane] = wrong / (1 - wrong)
			default:
				odds[gene][lane] = 1
			}
		}
	}
}

// finish turns the odds into clean levels.
func (f *fit) finish(odds beliefs, s *sheet) {
	for _, gene := range f.regulated {
		var on, sure uint64
		for lane, o := range odds[gene] {
			if o > 1 {
				on |= 1 << lane
			}
			if f.missing && max(o, 1/o) > imputeOdds {
				sure |= 1 << lane
			}
		}
		known := s.free[gene] & (s.read.Known(gene) | sure)
		s.clean[genenet.Is(gene, 0)] = s.fixed[genenet.Is(gene, 0)] | known&^on
		s.clean[genenet.Is(gene, 1)] = s.fixed[genenet.Is(gene, 1)] | known&on
	}
}
