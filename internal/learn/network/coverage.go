package network

import (
	"math"
	"math/bits"

	"github.com/querylearn/querylearn/internal/model/genenet"
)

// A situation is a part of a gene's rule that decides the rule, with the level that it
// then gives. A row in a situation tests the rivals that add a literal to the part, or put
// one in its place: each literal that holds in the row refutes one of them, or the rule.
type situation struct {
	rows   int       // seen so far
	rivals []pending // the literals that have seldom held in them
}

// A pending literal has held in a situation so many times, less those in which the
// gene's reading then contradicted the rule.
type pending struct {
	literal literal
	seen    int32
}

// A coverage says how well the rows have tested each rule against its neighbours.
type coverage struct {
	*fit
	situations []situation // in the order of visit
	span       int         // the greatest lean that an experiment can have, either way
	wide       block       // scratch space for widen
	worth      []float32   // of seeing a literal again, by how often it has been seen
}

// visit calls do with the lanes of each situation, in a fixed order.
func (c *coverage) visit(b block, free func(gene int) uint64, do func(situation, gene, level int, lanes uint64)) {
	next := 0
	var walk func(gene int, part *formula, off, on uint64)
	walk = func(gene int, part *formula, off, on uint64) {
		do(next, gene, 0, off)
		do(next+1, gene, 1, on)
		next += 2
		// Where the part has the level that one operand suffices for, an operand decides
		// only if it is alone. Where it has the other, they all do.
		var once, twice uint64
		for _, x := range part.operands {
			deciding := ^x.is(1-int(part.kind), b)
			once, twice = once|deciding, twice|once&deciding
		}
		for _, x := range part.operands {
			alone := x.is(int(part.kind), b) &^ twice
			if part.kind == and {
				walk(gene, x, off&alone, on)
			} else {
				walk(gene, x, off, on&alone)
			}
		}
	}
	for _, gene := range c.regulated {
		rule := c.rules[gene]
		walk(gene, rule, rule.is(0, b)&free(gene), rule.is(1, b)&free(gene))
	}
}

// widen returns levels with further literals, which say that an experiment leans at
// least so far toward fixing genes on, or off. They stand for the rivals that add a wide
// AND or OR, such as of a dozen ligands, which no likely row would tell from a constant.
// The lean is the number of genes fixed on, less the number fixed off.
func (c *coverage) widen(fixed, levels block) block {
	var lean [genenet.Lanes]int
	for l, lanes := range fixed {
		for lane := range eachLane(lanes) {
			lean[lane] += 2*(l%2) - 1
		}
	}
	extra := c.wide[copy(c.wide, levels):]
	clear(extra)
	for lane, by := range lean {
		if step := min(max(by, -by)/2, c.span); step > 0 {
			extra[2*(step-1)+min(max(by, 0), 1)] |= 1 << lane
		}
	}
	for l := len(extra) - 3; l >= 0; l-- {
		extra[l] |= extra[l+2]
	}
	return c.wide
}

func (f *fit) newCoverage(span int) coverage {
	c := coverage{fit: f, span: span, wide: genenet.NewBlock(len(f.Genes) + span)}
	doubt := baseDoubt + noiseDoubt*math.Sqrt(f.noise)
	for worth := 1.0; worth > leastWorth; worth *= min(doubt, maxDoubt) {
		c.worth = append(c.worth, float32(worth))
	}
	all := make([][]literal, len(f.Genes)) // by gene: what its rivals may add
	for _, gene := range f.regulated {
		for l := range literal(len(c.wide)) {
			if l.Gene() >= len(f.Genes) || !f.unmeasured[l.Gene()] && f.mayRegulate(l.Gene(), gene) {
				all[gene] = append(all[gene], l)
			}
		}
	}
	for i := range f.sheets {
		s := &f.sheets[i]
		wide := c.widen(s.fixed, s.clean)
		c.visit(s.clean, func(gene int) uint64 { return s.free[gene] }, func(k, gene, level int, lanes uint64) {
			if i == 0 {
				c.situations = append(c.situations, situation{})
				for _, l := range all[gene] {
					c.situations[k].rivals = append(c.situations[k].rivals, pending{literal: l})
				}
			}
			c.update(k, wide, lanes&s.read[genenet.Is(gene, level)], lanes&s.read[genenet.Is(gene, 1-level)])
		})
		f.spend(int64(len(c.situations) * len(f.Genes)))
	}
	return c
}

// update counts the lanes of a situation that agree with the rule, and those that do not.
func (c *coverage) update(k int, b block, agree, disagree uint64) {
	if agree|disagree == 0 {
		return
	}
	s := &c.situations[k]
	s.rows += bits.OnesCount64(agree)
	kept := s.rivals[:0]
	for _, r := range s.rivals {
		r.seen += int32(bits.OnesCount64(b[r.literal]&agree) - bits.OnesCount64(b[r.literal]&disagree))
		if int(r.seen) < len(c.worth) {
			kept = append(kept, r)
		}
	}
	s.rivals = kept
}

// record counts some lanes of a simulation as if they had been read.
func (c *coverage) record(fixed, steady block, lanes uint64) {
	steady = c.widen(fixed, steady)
	c.visit(steady, func(gene int) uint64 { return lanes &^ fixed.Known(gene) }, func(k, _, _ int, lanes uint64) {
		c.update(k, steady, lanes, 0)
	})
}

// score stores what each lane of a simulation would add, and returns the work that took.
func (c *coverage) score(fixed, steady block, scores *[genenet.Lanes]float32) (work int64) {
	clear(scores[:])
	steady = c.widen(fixed, steady)
	var sums [genenet.Lanes]float32
	c.visit(steady, func(gene int) uint64 { return ^fixed.Known(gene) }, func(k, _, _ int, lanes uint64) {
		if lanes == 0 {
			return
		}
		s := &c.situations[k]
		var touched uint64
		for _, r := range s.rivals {
			if hits := lanes & steady[r.literal]; hits != 0 {
				touched |= hits
				worth := c.worth[max(r.seen, 0)]
				for lane := range eachLane(hits) {
					sums[lane] += worth
				}
			}
		}
		for lane := range eachLane(touched) {
			scores[lane] += float32(math.Sqrt(float64(sums[lane])))
			sums[lane] = 0
		}
		if s.rows < rareRows {
			for lane := range eachLane(lanes) {
				scores[lane] += rareWorth / float32(1+s.rows)
			}
		}
		work += int64(20 + len(s.rivals))
	})
	return work
}
