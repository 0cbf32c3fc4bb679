package abelian

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/base/packed"
)

// A rowPartition sorts rows, which are subsets of the first variables of the core,
// by their answers under random settings of the other variables. Rows that stay in
// one class probably have equal sums. A few such relations fix the first
// coefficients, which is where a blind search is slow.
type rowPartition struct {
	run   *Run
	group *Group
	core  *core

	relations *lattice

	head     int // the variables of the core that rows may hold
	rows     []subset
	seeds    []uint64 // of the settings, kept so that their answers are reused
	patience int      // settings in a row that must split no class
	steady   int      // passes in a row that changed nothing
	asked    int
}

func newRowPartition(c *core) *rowPartition {
	p := &rowPartition{run: c.run, group: c.group, core: c, head: min(len(c.variables), c.group.bits()), patience: firstPatience}
	// If one sum seems to be accepted and the search is hard all the same, the target may
	// be a checksum with an exception. That has a class too many.
	if rarity := len(c.samples) / c.counts[c.rarer()]; 2*rarity > c.group.order {
		p.count(len(c.variables), firstPatience*rarity/2)
		p.asked = 0
	}
	// By the birthday paradox, this many rows hold a few more equal pairs than
	// there are coefficients.
	p.rows = p.moreRows(p.head, int(math.Sqrt(float64(2*c.group.order*(p.head+4)))))
	p.relate()
	return p
}

// spentAll bounds the queries, which are wasted on a target outside the class.
func (p *rowPartition) spentAll() bool {
	return p.asked > min(partitionQueries*p.group.order, maxCheckQueries)
}

// grow looks for more rows with equal sums.
func (p *rowPartition) grow() {
	p.head = min(len(p.core.variables), p.head+1)
	p.rows = p.moreRows(p.head, len(p.rows)*3/2)
	p.relate()
}

// doubt reacts to relations that no solution obeys. Either one of them is false,
// or the target needs a larger group. It reports whether it could test them more.
func (p *rowPartition) doubt() bool {
	if p.spentAll() || p.patience > maxPatience*p.group.order {
		return false
	}
	before := p.relations.index()
	p.patience *= 3
	p.relate()
	p.steady++
	if p.relations.index() != before {
		p.steady = 0
	}
	if p.steady == 2 { // the relations look true
		p.count(max(p.head, min(len(p.core.variables), p.group.bits()+3)), firstPatience)
	}
	return true
}

// count looks for more classes than the group has elements, among enough rows to have
// nearly every sum.
func (p *rowPartition) count(head, patience int) {
	p.classes(head, p.moreRows(head, rowsPerSum*p.group.order), patience, true)
}

// moreRows returns the rows and random others, up to a total.
func (p *rowPartition) moreRows(head, total int) []subset {
	rows, known := slices.Clone(p.rows), map[subset]bool{}
	for _, u := range rows {
		known[u] = true
	}
	for len(rows) < min(total, 1<<min(head, 30)) {
		if u := randomSubset(p.run.Rand(), head, 1); !known[u] {
			rows, known[u] = append(rows, u), true
		}
	}
	return rows
}

func (p *rowPartition) relate() {
	classes := p.classes(p.head, p.rows, p.patience, false)
	if p.relations != nil && p.spentAll() {
		return // the pass was cut short
	}
	p.relations = p.group.newLattice()
	p.relations.widen(p.head)
	for _, class := range classes {
		for _, u := range class[1:] {
			p.run.Poll()
			p.relations.equate(u, class[0])
		}
	}
}

// classes sorts rows by their answers and returns the classes of two or more. It
// ends the run if it tells apart more rows than the group has elements. If only
// that matters, it asks no more about a class that is a small part of its parent.
func (p *rowPartition) classes(head int, rows []subset, patience int, countOnly bool) [][]subset {
	classes, singles := [][]subset{rows}, 0
	for i, quiet := 0, 0; quiet < patience && len(classes) > 0 && !p.spentAll(); i++ {
		rest, rows, before := p.setting(i, head), slices.Concat(classes...), p.run.Asked()
		answers := p.core.askEach(len(rows), func(j int) packed.Bits { return p.core.query(rows[j], rest...) })
		p.asked += p.run.Asked() - before
		var next [][]subset
		quiet++
		for _, class := range classes {
			var parts [accepted + 1][]subset
			for j, u := range class {
				parts[labelOf(answers[j])] = append(parts[labelOf(answers[j])], u)
			}
			answers = answers[len(class):]
			if parts[rejected] != nil && parts[accepted] != nil {
				quiet = 0
			}
			for _, part := range parts {
				if len(part) == 1 || countOnly && part != nil && minLopsided*len(part) < len(class) {
					singles++
				} else if part != nil {
					next = append(next, part)
				}
			}
		}
		classes = next
		if singles+len(classes) > p.group.order {
			p.run.Fail(fault.Promise("the answers tell apart more settings of variables %v than %v has elements; %s",
				p.core.variables[:head], p.group.monoid, advice))
		}
	}
	return classes
}

// setting returns the variables outside a head that the i-th setting flips.
func (p *rowPartition) setting(i, head int) []int {
	if i == len(p.seeds) {
		p.seeds = append(p.seeds, p.run.Rand().Uint64())
	}
	x := packed.NewVector(p.core.vars)
	x.Randomize(p.core.vars, rand.New(rand.NewPCG(p.seeds[i], 0)))
	for _, v := range p.core.variables[:head] {
		x.Set(v, false)
	}
	return slices.Collect(x.Ones())
}
