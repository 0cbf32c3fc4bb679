package genenet

import (
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/logic"
)

// Levels give some genes the level 0 or 1. They serve both for an experiment and
// for what it reads.
type Levels = packed.Experiment[int]

// A Literal says that a gene has a level.
type Literal int32

// Is returns the literal for a gene and a level.
func Is(gene, level int) Literal { return Literal(2*gene + level) }

// Gene returns the gene of l.
func (l Literal) Gene() int { return int(l >> 1) }

// Level returns the level of l.
func (l Literal) Level() int { return int(l & 1) }

// Not returns the literal for the other level.
func (l Literal) Not() Literal { return l ^ 1 }

// Lanes is the number of experiments in a [Block].
const Lanes = 64

// A Block holds the [Levels] of 64 experiments, one in each bit position, or lane.
// Element l has the lanes in which literal l is known to hold.
type Block []uint64

// NewBlock returns a block in which nothing is known.
func NewBlock(genes int) Block { return make(Block, 2*genes) }

// Known returns the lanes in which a gene has a level.
func (b Block) Known(gene int) uint64 { return b[2*gene] | b[2*gene+1] }

// Flip gives a gene its other level in every lane.
func (b Block) Flip(gene int) { b[2*gene], b[2*gene+1] = b[2*gene+1], b[2*gene] }

// Put adds levels to a lane, but for any that are out of range.
func (b Block) Put(lane int, levels Levels) {
	for gene, level := range levels.All() {
		if uint(gene) < uint(len(b)/2) && uint(level) < 2 {
			b[Is(gene, level)] |= 1 << lane
		}
	}
}

// Lane returns the levels in a lane.
func (b Block) Lane(lane int) Levels {
	row := packed.NewRow[int](len(b) / 2)
	for l, lanes := range b {
		if lanes>>lane&1 != 0 {
			row[l/2] = l % 2
		}
	}
	return packed.PackRow(new(packed.Arena), row)
}

// A Simulator runs a network on a block of experiments. It is not safe for
// concurrent use.
type Simulator struct {
	step   logic.Cone // from the level of each gene to its next
	values []uint64   // of the nodes of step

	// Scratch space, by gene:
	next, free, mark, moved []uint64
}

// NewSimulator returns a simulator of the given rules. A gene whose rule is nil is 0
// unless it is fixed.
func NewSimulator(rules []*logic.Cone) *Simulator {
	genes := len(rules)
	step := logic.Cone{Inputs: make([]int, genes), Outputs: make([]logic.Lit, genes)}
	var nodes []logic.Lit
	for gene, rule := range rules {
		step.Inputs[gene] = gene
		if rule == nil {
			continue
		}
		// The new numbers keep the order of each gate's operands, and so its kind.
		nodes = append(nodes[:0], logic.False)
		for _, regulator := range rule.Inputs {
			nodes = append(nodes, logic.Lit(1+regulator)<<1)
		}
		for _, gate := range rule.Gates {
			nodes = append(nodes, logic.Lit(step.Nodes())<<1)
			step.Gates = append(step.Gates, logic.Gate{A: gate.A.In(nodes), B: gate.B.In(nodes)})
		}
		step.Outputs[gene] = rule.Outputs[0].In(nodes)
	}
	words := func() []uint64 { return make([]uint64, genes) }
	return &Simulator{step, make([]uint64, step.Nodes()), words(), words(), words(), words()}
}

// Run stores in steady the levels at which the genes settle. Free genes start at 0
// and all update at once, until the state repeats (Brent's cycle detection). A gene
// that oscillates gets no level. If an experiment has not repeated after about
// twice maxPeriod steps, neither does a gene that changed in the last maxPeriod.
func (s *Simulator) Run(fixed, steady Block, maxPeriod int) {
	levels := s.values[1 : 1+len(s.next)]
	for gene := range levels {
		levels[gene], s.free[gene] = fixed[2*gene+1], ^fixed.Known(gene)
	}
	var still uint64 // the lanes that the last step did not change
	open := ^uint64(0)
	for span := 8; open != 0 && span <= maxPeriod; span *= 2 {
		copy(s.mark, levels)
		clear(s.moved)
		open = ^uint64(0)
		for t := 0; t < span && open != 0; t++ {
			changed, away := s.advance(levels)
			still, open = ^changed, open&changed&away
		}
	}
	for gene, level := range levels {
		settled := still | ^s.moved[gene]
		steady[2*gene], steady[2*gene+1] = settled&^level, settled&level
	}
}

// advance makes one step. It returns the lanes that changed, and those that now
// differ from the mark.
func (s *Simulator) advance(levels []uint64) (changed, away uint64) {
	s.step.Simulate(s.values)
	next, free, mark, moved := s.next[:len(levels)], s.free[:len(levels)], s.mark[:len(levels)], s.moved[:len(levels)]
	for gene, output := range s.step.Outputs[:len(levels)] {
		flips := (output.Of(s.values) ^ levels[gene]) & free[gene]
		next[gene] = levels[gene] ^ flips
		changed |= flips
		away |= next[gene] ^ mark[gene]
		moved[gene] |= next[gene] ^ mark[gene]
	}
	copy(levels, next)
	return changed, away
}
