package abelian

import (
	"slices"

	"github.com/querylearn/querylearn/internal/base/fault"
)

// A run may take maxSteps steps of search, which is about fifteen seconds. A first
// attempt gets firstSteps beyond what it needs to read the samples.
const (
	maxSteps   = 3e9
	firstSteps = 1 << 17
)

// A fitter finds the coefficients of the core. The search is exponential, so it
// first tries assumptions that hold for the targets on which that would hurt.
type fitter struct {
	*searcher
	spent     int64     // steps
	allowance int64     // for each attempt of this round
	solution  []element // the last one found, and perhaps a guess at the next coefficient

	// Samples only accumulate, so a refuted assumption stays refuted.
	severalSums  [accepted + 1]bool // have this label
	severalKinds int                // more coefficients than this differ

	oneSums [accepted + 1]oneSum

	twins *twins // nil until a search needs their help
}

// enlarge adds a variable to the core, with enough samples to fit it.
func (f *fitter) enlarge(v int, contexts []subset) {
	last := len(f.variables)
	f.admit(v, contexts)
	if k, ok := f.position[v-1]; ok && f.expectsOneSum() && len(f.solution) == last {
		// The bits of a number double, and until they wrap no answer says so.
		f.solution = append(slices.Clip(f.solution), f.signed(v, f.signed(v-1, f.group.times(2, f.solution[k]))))
	}
	switch {
	case f.tabulated():
	case f.expectsOneSum():
		f.seekRelations(3 * f.group.order)
	default:
		f.draw(2*f.group.order, func() subset { return randomSubset(f.Rand(), last, 1+f.Rand().IntN(4)/3).toggle(last) })
	}
}

func (f *fitter) draw(count int, next func() subset) {
	sets := make([]subset, count)
	for i := range sets {
		sets[i] = next()
	}
	f.sample(sets)
}

// seekRelations samples until the rare answers, if they have one sum, leave the
// search little to guess, or until patience draws in a row add nothing.
func (f *fitter) seekRelations(patience int) {
	order, size := f.group.order, len(f.variables)
	chunk, index := max(8, order/16), f.oneSumRelations().index()
	for idle := 0; idle < patience && index > float64(order) && !f.tabulated(); idle += chunk {
		f.draw(chunk, func() subset { return randomSubset(f.Rand(), size, 1) })
		if now := f.oneSumRelations().index(); now < index {
			index, idle = now, 0
		}
	}
}

// addRelations helps a search that had too much to guess. It samples further, and
// if that was tried it takes in a neighbouring variable, whose relations also
// bind the others.
func (f *fitter) addRelations(round int) {
	if round == 0 || !f.recruit() {
		f.seekRelations(6 * f.group.order)
	}
}

// recruit enlarges the core with the variable after its last, if there is room.
func (f *fitter) recruit() bool {
	if len(f.variables) == min(f.vars, maxCore) {
		return false
	}
	v := f.variables[len(f.variables)-1]
	for f.holds(v) {
		v = (v + 1) % f.vars
	}
	f.enlarge(v, nil)
	return true
}

// lengthenHead doubles the samples that echoes can draw on, up to about sixteen for
// each element, and reports whether it did.
func (f *fitter) lengthenHead() bool {
	head := f.echoHead()
	if head >= min(f.group.bits()+4, maxEchoHead) || head == len(f.variables) && !f.recruit() {
		return false
	}
	u := uint64(1)<<head - 1
	f.draw(1<<head, func() subset { u++; return subset{u} })
	return true
}

// fit returns the chart of some coefficients that explain the samples. It may
// enlarge the core.
func (f *fitter) fit() *chart {
	for {
		f.solve()
		f.spent += 16*firstSteps + 4*f.passSteps() // for the chart and its tests
		rare, before := f.rarer(), f.counts
		c := newChart(f.core, f.solution)
		// A second sum with the rare label more likely means a wrong guess.
		if f.severalSums[rare] || f.counts[rare] == before[rare] {
			return c
		}
	}
}

// expectsOneSum reports whether one sum may account for every rarer answer, as
// it does in a checksum.
func (f *fitter) expectsOneSum() bool { return !f.severalSums[f.rarer()] }

// solve tries each kind of assumption in turn, in rounds that double the budget.
func (f *fitter) solve() {
	const (
		relationRounds = 6 // in which one sum is the only assumption, while it stands
		twinsRound     = 6 // twins cost queries, so plain search comes first
	)
	var echoes []echo
	for round := 0; ; round++ {
		f.allowance = (firstSteps + f.passSteps()) << round
		if f.expectsOneSum() {
			result := f.attempt(assumption{relations: f.oneSumRelations()})
			if result == stopped {
				return
			}
			f.severalSums[f.rarer()] = result == exhausted
			if result == overspent && round < relationRounds {
				f.addRelations(round)
				continue
			}
		}
		if f.tryFewKinds() || f.tryEchoes(echoes) {
			return
		}
		if f.twins == nil && round >= twinsRound {
			f.twins = newTwins(f.core)
		}
		if f.twins != nil && f.tryTwins(round >= twinsRound) {
			return
		}
		switch f.attempt(assumption{}) {
		case stopped:
			return
		case exhausted:
			f.Fail(fault.Promise("no program over %v gives the answers seen on variables %v; %s", f.group.monoid, f.variables, advice))
		}
		if round >= 2 && f.lengthenHead() || echoes == nil {
			echoes = f.echoes()
		}
	}
}

// tryFewKinds assumes that few coefficients differ, as in a counter.
func (f *fitter) tryFewKinds() (solved bool) {
	for ; f.severalKinds < 3; f.severalKinds++ {
		if result := f.attempt(assumption{distinct: f.severalKinds + 1}); result != exhausted {
			return result == stopped
		}
	}
	return false
}

// tryEchoes spends the allowance on short searches under some of the echoes.
func (f *fitter) tryEchoes(echoes []echo) (solved bool) {
	for end, doubt := f.spent+f.allowance, 0.0; len(echoes) > 0 && f.spent < end; doubt = f.Rand().Float64() {
		f.spent += 4096 // for the lattice
		if f.searchOnce(assumption{relations: f.someEchoes(echoes, doubt)}, firstSteps+f.passSteps(), shuffled) == stopped {
			return true
		}
	}
	return false
}

// tryTwins assumes the twins' relations, and tests them further while a search
// refutes them. If they are too few it may ask for more.
func (f *fitter) tryTwins(mayGrow bool) (solved bool) {
	result := f.attempt(assumption{relations: f.twins.relations})
	for result == exhausted && f.twins.doubt() {
		result = f.attempt(assumption{relations: f.twins.relations})
	}
	if result == overspent && mayGrow {
		f.twins.grow()
	}
	return result == stopped
}

// passSteps is ample for a search that seldom turns back.
func (f *fitter) passSteps() int64 {
	size := int64(len(f.variables))
	return int64(len(f.samples))*(4+size/4) + 4*size*int64(f.group.order)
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
	rare := f.rarer()
	o := &f.oneSums[rare]
	for _, s := range f.samples[o.read:] {
		switch {
		case s.label != rare:
		case o.relations == nil:
			o.relations, o.first = f.group.newLattice(), s.set
		default:
			f.Poll()
			o.relations.equate(s.set, o.first)
		}
	}
	o.read = len(f.samples)
	o.relations.widen(len(f.variables))
	return o.relations
}

// attempt searches from the last solution and then briefly in several random
// orders, since one early wrong choice can take the whole allowance.
func (f *fitter) attempt(a assumption) outcome {
	const restarts = 8
	result := f.searchOnce(a, f.allowance, ordering{preferred: f.solution})
	for i := 0; i < restarts && result == overspent; i++ {
		result = f.searchOnce(a, f.allowance/restarts+f.passSteps(), shuffled)
	}
	return result
}

func (f *fitter) searchOnce(a assumption, budget int64, o ordering) outcome {
	if f.spent > maxSteps {
		f.Fail(fault.Limit("gave up the search for a program over %v that gives the answers seen on variables %v; there may be none, so %s",
			f.group.monoid, f.variables, advice))
	}
	result, steps := f.search(a, o, min(budget, maxSteps-f.spent+1), func(coefficients []element) bool {
		f.solution = slices.Clone(coefficients)
		return true
	})
	f.spent += steps
	return result
}
