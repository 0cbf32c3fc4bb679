package network

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/querylearn/querylearn/internal/model/genenet"
)

// Propose returns up to count distinct experiments that would best test the network
// that explains the rows.
func Propose(lab *Lab, rows []Row, count int, rng *rand.Rand, spend Spend) []genenet.Levels {
	return newFit(lab, rows, spend).propose(rows, count, rng)
}

// A planner fills a plate.
type planner struct {
	*fit
	sampler   *Sampler
	simulator *genenet.Simulator
	coverage  coverage

	plate []genenet.Levels
	taken map[genenet.Levels]bool // the plate, and the rows that need no repeat

	fixed, steady block // the last simulation
}

// propose plans a plate that follows the done rows, which may be more than f has fitted.
func (f *fit) propose(done []Row, count int, rng *rand.Rand) []genenet.Levels {
	p := &planner{
		fit: f, simulator: genenet.NewSimulator(f.cones()), taken: map[genenet.Levels]bool{},
		fixed: genenet.NewBlock(len(f.Genes)), steady: genenet.NewBlock(len(f.Genes)),
	}
	for _, row := range done {
		p.taken[row.Fixed] = true
	}
	if len(f.regulated) == 0 { // nothing has been read yet
		p.sampler = NewSampler(f.Lab, nil, rng)
	} else {
		p.sampler = NewSampler(f.Lab, f.unmeasured, rng)
		p.coverage = f.newCoverage((len(p.sampler.conditions) + p.sampler.most) / 2)
		p.seekWitnesses(count * witnessPercent / 100)
		p.cover(count)
	}
	// What is left is filled at random, with repeats of old rows if a small lab has no
	// new ones.
	for range 2 {
		for misses := 0; len(p.plate) < count && misses < maxMisses+len(p.taken); misses++ {
			if p.take(p.sampler.random(nil)) {
				misses = 0
			}
			p.spend(int64(10 * len(f.Genes)))
		}
		clear(p.taken)
		for _, e := range p.plate {
			p.taken[e] = true
		}
	}
	return p.plate
}

// take adds a well to the plate if it is new.
func (p *planner) take(w well) bool {
	e := w.levels(len(p.Genes))
	if p.taken[e] {
		return false
	}
	p.plate, p.taken[e] = append(p.plate, e), true
	return true
}

// simulate predicts up to 64 wells.
func (p *planner) simulate(wells []well) {
	clear(p.fixed)
	for lane, w := range wells {
		for _, l := range w {
			p.fixed[l] |= 1 << lane
		}
	}
	p.simulator.Run(p.fixed, p.steady, searchPeriod)
	p.spend(simulationWork * int64(len(p.Genes)))
}

// A population is 64 wells that evolve toward a high score.
type population struct {
	wells, spare []well
	scores       [genenet.Lanes]float32
	ranks        []int // the lanes, best first
}

func (p *planner) newPopulation() *population {
	pop := &population{wells: make([]well, genenet.Lanes), spare: make([]well, genenet.Lanes)}
	for lane := range pop.wells {
		pop.wells[lane], pop.ranks = p.newcomer(nil), append(pop.ranks, lane)
	}
	return pop
}

// newcomer overwrites w with a random well, or with a variant of an old row.
func (p *planner) newcomer(w well) well {
	rng := p.sampler.rng
	if rng.IntN(2) == 0 {
		return p.sampler.random(w)
	}
	s := &p.sheets[rng.IntN(len(p.sheets))]
	w = p.sampler.from(w, s.fixed, rng.IntN(len(s.rows)))
	return p.sampler.mutate(w, w, nil)
}

func (pop *population) rank() {
	// Later lanes hold the mutants, which win ties so that a search can drift.
	slices.SortFunc(pop.ranks, func(a, b int) int { return cmp.Or(cmp.Compare(pop.scores[b], pop.scores[a]), b-a) })
}

// breed keeps the best wells, and replaces the others with their mutants and newcomers.
func (p *planner) breed(pop *population, favoured []literal) {
	for lane, w := range pop.spare {
		switch {
		case lane < survivors:
			w = append(w[:0], pop.wells[pop.ranks[lane]]...)
		case lane < survivors+newcomers:
			w = p.newcomer(w)
		default:
			w = p.sampler.mutate(w, pop.wells[pop.ranks[lane%survivors]], favoured)
		}
		pop.spare[lane] = w
	}
	pop.wells, pop.spare = pop.spare, pop.wells
}

// cover fills the plate greedily, each time with the well that would test most rivals.
func (p *planner) cover(count int) {
	pop := p.newPopulation()
	for range count - len(p.plate) {
		for range generations {
			p.breed(pop, nil)
			p.simulate(pop.wells)
			p.spend(p.coverage.score(p.fixed, p.steady, &pop.scores))
			pop.rank()
		}
		for _, lane := range pop.ranks {
			if p.take(pop.wells[lane]) {
				p.coverage.record(p.fixed, p.steady, 1<<lane)
				break
			}
		}
	}
}
