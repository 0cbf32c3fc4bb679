package network

import (
	"slices"

	"github.com/querylearn/querylearn/internal/model/genenet"
)

// This file designs the witnesses that would force a suggested edge. Given one row, the
// other must have the same levels but for the two ends of the edge. So it must fix each
// gene whose rule those levels break, and the search is for a row where few are.

// An aim is an edge that has no witness yet.
type aim struct {
	regulator literal // that turns the gene on
	gene      int
	affected  []int // the two ends and their targets: the rules that may newly break
	fresh     bool  // both rows must be new, since the old ones are too few
}

// seekWitnesses spends up to so many wells on witnesses.
func (p *planner) seekWitnesses(wells int) {
	if p.noise*float64(len(p.regulated)) > maxWrongPerRow {
		return // hardly a row would be read without error
	}
	aims := p.aims()
	p.sampler.rng.Shuffle(len(aims), func(i, j int) { aims[i], aims[j] = aims[j], aims[i] })
	var hard []aim
	for _, a := range aims {
		if len(p.plate) < wells && (a.fresh || !p.pairWithOldRow(a)) {
			hard = append(hard, a)
		}
	}
	for _, a := range hard[:min(len(hard), 2*wells)] {
		if len(p.plate)+2 <= wells {
			p.designPair(a)
		}
	}
	for group := range slices.Chunk(p.plate, genenet.Lanes) { // they test rivals too
		clear(p.fixed)
		for lane, e := range group {
			p.fixed.Put(lane, e)
		}
		p.simulator.Run(p.fixed, p.steady, searchPeriod)
		p.coverage.record(p.fixed, p.steady, firstLanes(len(group)))
	}
}

// aims returns the edges that a witness could force.
func (p *planner) aims() (aims []aim) {
	for _, gene := range p.regulated {
		if !p.trusted(gene) {
			continue
		}
		evidence := p.evidence(gene)
		for _, l := range slices.Compact(slices.Sorted(slices.Values(p.rules[gene].literals))) {
			pairs, _ := evidence.witnesses(l)
			if pairs != nil || p.unmeasured[l.Gene()] {
				continue
			}
			a := aim{regulator: l, gene: gene, fresh: p.noise > 0 || evidence.frail[l.Gene()]}
			for _, other := range p.regulated {
				rule := p.rules[other]
				if p.mayRegulate(other, gene) && (other == l.Gene() || rule.reads(l.Gene()) || rule.reads(gene)) {
					a.affected = append(a.affected, other)
				}
			}
			aims = append(aims, a)
		}
	}
	return aims
}

// partners works out the other row of a witness for each lane. It stores what that row
// must fix in needs, and returns the lanes in which the edge decides the gene, and those in
// which every gene that matters has a level.
func (p *planner) partners(a aim, fixed, steady, needs block) (decisive, settled uint64) {
	flip := func() {
		steady.Flip(a.gene)
		steady.Flip(a.regulator.Gene())
	}
	obeys := func(gene int) uint64 {
		rule := p.rules[gene]
		return rule.is(0, steady)&steady[2*gene] | rule.is(1, steady)&steady[2*gene+1]
	}
	on := genenet.Is(a.gene, 1)
	decisive = obeys(a.gene) &^ fixed.Known(a.gene) & (steady[on]&steady[a.regulator] | steady[on.Not()]&steady[a.regulator.Not()])
	flip()
	defer flip()
	decisive &= obeys(a.gene)
	if decisive == 0 {
		return 0, 0
	}
	copy(needs, fixed)
	hold := func(gene int, lanes uint64) {
		needs[2*gene], needs[2*gene+1] = steady[2*gene]&lanes, steady[2*gene+1]&lanes
	}
	settled = ^uint64(0)
	for _, gene := range p.regulated {
		if held := fixed.Known(gene); held&decisive != 0 {
			hold(gene, held&^obeys(gene))
		}
		if known := steady.Known(gene); known&decisive != decisive && p.mayRegulate(gene, a.gene) {
			settled &= known
		}
	}
	for _, gene := range a.affected {
		hold(gene, ^obeys(gene))
	}
	if regulator := a.regulator.Gene(); p.Condition[regulator] {
		hold(regulator, ^uint64(0))
	}
	return decisive, settled
}

// excess stores, for some lanes, how far the needs are from an allowed experiment.
func (p *planner) excess(needs block, lanes uint64) (excess [genenet.Lanes]int) {
	var count [genenet.Lanes]int
	for l, needed := range needs {
		if p.Condition[l/2] {
			continue
		}
		for lane := range eachLane(needed & lanes) {
			if p.sampler.allowed[l] {
				count[lane]++
			} else {
				excess[lane]++
			}
		}
	}
	for lane := range eachLane(lanes) {
		excess[lane] += max(0, count[lane]-p.sampler.most)
	}
	return excess
}

// verify simulates the partners in some lanes, which must be allowed. It returns a lane
// whose partner is new and does settle as wanted, or -1.
func (p *planner) verify(a aim, steady, needs block, lanes uint64) (lane int, partner well) {
	if lanes == 0 {
		return -1, nil
	}
	reached := genenet.NewBlock(len(p.Genes))
	p.simulator.Run(needs, reached, searchPeriod)
	p.spend(simulationWork * int64(len(p.Genes)))
	for _, gene := range p.regulated {
		if gene == a.gene || gene == a.regulator.Gene() {
			lanes &= reached[2*gene]&steady[2*gene+1] | reached[2*gene+1]&steady[2*gene]
		} else if p.mayRegulate(gene, a.gene) {
			lanes &= reached[2*gene]&steady[2*gene] | reached[2*gene+1]&steady[2*gene+1]
		}
	}
	for lane := range eachLane(lanes) {
		partner = p.sampler.from(partner, needs, lane)
		if !p.taken[partner.levels(len(p.Genes))] {
			return lane, partner
		}
	}
	return -1, nil
}

// feasible returns the lanes that have no excess.
func feasible(lanes uint64, excess *[genenet.Lanes]int) uint64 {
	for lane := range eachLane(lanes) {
		if excess[lane] > 0 {
			lanes &^= 1 << lane
		}
	}
	return lanes
}

// pairWithOldRow adds a well that makes a witness with a row of the table, if it can.
func (p *planner) pairWithOldRow(a aim) bool {
	needs := genenet.NewBlock(len(p.Genes))
	for _, i := range p.sampler.rng.Perm(len(p.sheets))[:min(len(p.sheets), maxSheets)] {
		s := &p.sheets[i]
		decisive, settled := p.partners(a, s.fixed, s.read, needs)
		lanes := decisive & settled & s.free[a.gene]
		excess := p.excess(needs, lanes)
		if lane, partner := p.verify(a, s.read, needs, feasible(lanes, &excess)); lane >= 0 {
			return p.take(partner)
		}
	}
	return false
}

// designPair adds both wells of a witness, if it can evolve one.
func (p *planner) designPair(a aim) {
	var favoured []literal
	for _, gene := range slices.Concat(a.affected, p.rules[a.gene].regulators()) {
		for level := range 2 {
			if l := genenet.Is(gene, level); p.sampler.allowed[l] {
				favoured = append(favoured, l)
			}
		}
	}
	pop, needs := p.newPopulation(), genenet.NewBlock(len(p.Genes))
	for range witnessGenerations {
		p.simulate(pop.wells)
		decisive, settled := p.partners(a, p.fixed, p.steady, needs)
		excess := p.excess(needs, decisive)
		if lane, partner := p.verify(a, p.steady, needs, feasible(decisive&settled, &excess)); lane >= 0 {
			p.take(pop.wells[lane])
			p.take(partner)
			return
		}
		clear(pop.scores[:])
		for lane := range eachLane(decisive) {
			pop.scores[lane] = 1 / float32(1+excess[lane]+2*int(^settled>>lane&1))
		}
		pop.rank()
		p.breed(pop, favoured)
	}
}
