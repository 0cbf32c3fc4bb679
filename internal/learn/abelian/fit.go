package abelian

import (
	"slices"

	"github.com/querylearn/querylearn/internal/base/fault"
)

// A fitter finds the coefficients of the core. The search is exponential, so it
// first tries assumptions that hold for the targets on which that would hurt.
type fitter struct {
	run      *Run
	group    *Group
	core     *core
	searcher *searcher

	spent     int64     // steps
	allowance int64     // for each attempt of this round
	solution  []element // the last one found, and perhaps a guess at the next coefficient

	// Samples only accumulate, so a refuted assumption stays refuted.
	severalSums  [accepted + 1]bool // have this label
	severalKinds int                // more coefficients than this differ

	oneSums [accepted + 1]oneSum

	partition *rowPartition // nil until a search needs its help
}

// enlarge adds a variable to the core, with enough samples to fit it.
func (f *fitter) enlarge(v int, contexts []subset) {
	last := len(f.core.variables)
	f.core.admit(v, contexts)
	if k, ok := f.core.position[v-1]; ok && f.expectsOneSum() && len(f.solution) == last {
		// The bits of a number double, and until they wrap no answer says so.
		f.solution = append(slices.Clip(f.solution), f.core.signed(v, f.core.signed(v-1, f.group.times(2, f.solution[k]))))
	}
	switch {
	case f.core.tabulated():
	case f.expectsOneSum():
		f.seekRelations(3 * f.group.order)
	default:
		f.draw(2*f.group.order, func() subset { return randomSubset(f.run.Rand(), last, 1+f.run.Rand().IntN(4)/3).toggle(last) })
	}
}

func (f *fitter) draw(count int, next func() subset) {
	sets := make([]subset, count)
	for i := range sets {
		sets[i] = next()
	}
	f.core.sample(sets)
}

// seekRelations samples until the rare answers, if they have one sum, leave the
// search little to guess, or until patience draws in a row add nothing.
func (f *fitter) seekRelations(patience int) {
	order, size := f.group.order, len(f.core.variables)
	chunk, index := max(8, order/16), f.oneSumRelations().index()
	for idle := 0; idle < patience && index > float64(order) && !f.core.tabulated(); idle += chunk {
		f.draw(chunk, func() subset { return randomSubset(f.run.Rand(), size, 1) })
		if now := f.oneSumRelations().index(); now < index {
			index, idle = now, 0
		}
	}
}

// addRelations helps a search that had too much to guess. It samples further, and
// if that was tried it takes in a neighbouring variable, whose relations also
// bind the others.
func (f *fitter) addRelations(round int) {
	if round == 0 || !f.admitNext() {
		f.seekRelations(6 * f.group.order)
	}
}

// admitNext enlarges the core with the variable after its last, if there is room.
func (f *fitter) admitNext() bool {
	if len(f.core.variables) == min(f.core.vars, maxCore) {
		return false
	}
	v := f.core.variables[len(f.core.variables)-1]
	for f.core.holds(v) {
		v = (v + 1) % f.core.vars
	}
	f.enlarge(v, nil)
	return true
}

// lengthenHead doubles the samples that collisions can draw on, up to about sixteen for
// each element, and reports whether it did.
func (f *fitter) lengthenHead() bool {
	head := f.core.collisionHead()
	if head >= min(f.group.bits()+4, maxCollisionHead) || head == len(f.core.variables) && !f.admitNext() {
		return false
	}
	u := uint64(1)<<head - 1
	f.draw(1<<head, func() subset { u++; return subset{u} })
	return true
}

// fit returns the fit of some coefficients that explain the samples. It may
// enlarge the core.
func (f *fitter) fit() *coreFit {
	for {
		f.solve()
		f.run.Spend(workPerStep*(16*firstSteps+4*f.passSteps()), workAdvice) // for the fit and its tests
		rare, before := f.core.rarer(), f.core.counts
		c := newCoreFit(f.core, f.solution)
		// A second sum with the rare label more likely means a wrong guess.
		if f.severalSums[rare] || f.core.counts[rare] == before[rare] {
			return c
		}
	}
}

// expectsOneSum reports whether one sum may account for every rarer answer, as
// it does in a checksum.
func (f *fitter) expectsOneSum() bool { return !f.severalSums[f.core.rarer()] }

// solve tries each kind of assumption in turn, in rounds that double the budget.
func (f *fitter) solve() {
	var collisions []collision
	for round := 0; ; round++ {
		f.allowance = (firstSteps + f.passSteps()) << min(round, 30)
		if f.expectsOneSum() {
			result := f.attempt(assumption{relations: f.oneSumRelations()})
			if result == stopped {
				return
			}
			f.severalSums[f.core.rarer()] = result == exhausted
			if result == overspent && round < relationRounds {
				f.addRelations(round)
				continue
			}
		}
		if f.tryFewKinds() || f.tryCollisions(collisions) {
			return
		}
		if f.partition == nil && round >= partitionRound {
			f.partition = newRowPartition(f.core)
		}
		if f.partition != nil && f.tryPartition(round >= partitionRound) {
			return
		}
		switch f.attempt(assumption{}) {
		case stopped:
			return
		case exhausted:
			f.run.Fail(fault.Promise("no program over %v gives the answers seen on variables %v; %s", f.group.monoid, f.core.variables, advice))
		}
		if round >= 2 && f.lengthenHead() || collisions == nil {
			collisions = f.core.collisions()
		}
	}
}

// tryFewKinds assumes that few coefficients differ, as in a counter.
func (f *fitter) tryFewKinds() (solved bool) {
	for ; f.severalKinds < maxKinds; f.severalKinds++ {
		if result := f.attempt(assumption{distinct: f.severalKinds + 1}); result != exhausted {
			return result == stopped
		}
	}
	return false
}

// tryCollisions spends the allowance on short searches under some of the collisions.
func (f *fitter) tryCollisions(collisions []collision) (solved bool) {
	for end, doubt := f.spent+f.allowance, 0.0; len(collisions) > 0 && f.spent < end; doubt = f.run.Rand().Float64() {
		f.spent += stepsPerLattice
		f.run.Spend(workPerStep*stepsPerLattice, workAdvice)
		if f.searchOnce(assumption{relations: f.core.someCollisions(collisions, doubt)}, firstSteps+f.passSteps(), shuffled) == stopped {
			return true
		}
	}
	return false
}

// tryPartition assumes the relations of the partition, and tests them further while a
// search refutes them. If they are too few it may ask for more.
func (f *fitter) tryPartition(mayGrow bool) (solved bool) {
	result := f.attempt(assumption{relations: f.partition.relations})
	for result == exhausted && f.partition.doubt() {
		result = f.attempt(assumption{relations: f.partition.relations})
	}
	if result == overspent && mayGrow {
		f.partition.grow()
	}
	return result == stopped
}

// passSteps is ample for a search that seldom turns back.
func (f *fitter) passSteps() int64 {
	size := int64(len(f.core.variables))
	return int64(len(f.core.samples))*(4+size/4) + 4*size*int64(f.group.order)
}

// A oneSum holds the relations that follow if all the samples with one label have
// the same sum.
type oneSum struct {
	relations *lattice
	first     subset
	read      int // samples
}

// oneSumRelations returns those for the rarer label.
func (f *fitter) oneSumRelations() *lattice {
	rare := f.core.rarer()
	o := &f.oneSums[rare]
	for _, s := range f.core.samples[o.read:] {
		switch {
		case s.label != rare:
		case o.relations == nil:
			o.relations, o.first = f.group.newLattice(), s.set
		default:
			f.run.Poll()
			o.relations.equate(s.set, o.first)
		}
	}
	o.read = len(f.core.samples)
	o.relations.widen(len(f.core.variables))
	return o.relations
}

// attempt searches from the last solution and then briefly in several random
// orders, since one early wrong choice can take the whole allowance.
func (f *fitter) attempt(a assumption) outcome {
	result := f.searchOnce(a, f.allowance, ordering{preferred: f.solution})
	for i := 0; i < restarts && result == overspent; i++ {
		result = f.searchOnce(a, f.allowance/restarts+f.passSteps(), shuffled)
	}
	return result
}

func (f *fitter) searchOnce(a assumption, budget int64, o ordering) outcome {
	result, steps := f.searcher.search(a, o, budget, func(coefficients []element) bool {
		f.solution = slices.Clone(coefficients)
		return true
	})
	f.spent += steps
	return result
}
