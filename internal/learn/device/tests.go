package device

// This file makes the tests that all the outputs share. They look above all for inputs
// that are missing from a support, which no output's own learner can see.

import (
	"iter"
	"math/rand/v2"
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/learn/search"
)

// A tester lays paths of the outputs' diagrams over a background. Outputs share decoders,
// so a rare path of one is where the terms that another has missed are likely to be.
type tester struct {
	engine    *engine
	patience  search.Patience
	passed    int           // tests since an output was last refuted
	accounted int           // the entries that call for no further tests
	failed    bool          // an output has been refuted in this pass
	corners   []packed.Bits // the entries that some hypothesis got wrong
	arena     packed.Arena
}

func (t *tester) remember(corner packed.Bits) { t.corners = append(t.corners, corner) }

// refuted is called when an output that had settled turns out to be wrong.
func (t *tester) refuted() {
	t.patience.Refuted(t.passed)
	t.passed, t.failed = 0, true
}

// pass tests the outputs that have settled, until one is refuted. If none is, those with
// a table are finished, and the others go on to their own closing tests.
func (t *tester) pass(floor int) (passed bool) {
	e := t.engine
	due := slices.DeleteFunc(slices.Clone(e.outputs), func(o *output) bool { return !o.awaitsTests() })
	guides := t.guides()
	t.passed, t.failed = 0, false
	for !t.failed && t.passed < max(floor, min(t.patience.Tests(0), maxSharedTests)) {
		group := make([]packed.Bits, min(max(t.passed/8, minTestGroup), maxTestGroup))
		for i := range group {
			group[i] = t.test(guides)
		}
		e.run.Testing(func() { e.ask(group) })
		t.passed, t.accounted = t.passed+len(group), t.accounted+len(group)
		e.wake()
	}
	if t.failed {
		return false
	}
	t.passed = 0
	for _, o := range due {
		if o.base == nil {
			o.finished = true
		} else {
			o.stage = learning
			o.resume()
		}
	}
	return true
}

// finalPass is a pass when no output is learning. The more they have asked since the
// last such pass that succeeded, the longer it is, unless the Effort is still to come.
func (t *tester) finalPass() {
	v := t.engine.evidence
	floor := min(max((v.count-t.accounted)/2, minSharedTests), maxSharedTests)
	if t.engine.run.Effort() > maxSharedTests {
		floor = minSharedTests
	} else if v.varied.Weight() == 0 {
		floor = constantTests
	}
	if t.pass(floor) {
		t.accounted = v.count
	}
}

// guides returns the paths of each output that has settled on a diagram with some.
func (t *tester) guides() (guides []paths) {
	for _, o := range t.engine.outputs {
		if o.stage == settled && o.h.Source() != nil && o.h.Diagram().Size() > 0 {
			guides = append(guides, newPaths(o.h.Diagram()))
			t.engine.work += stepWork * int64(o.h.Diagram().Size())
		}
	}
	return guides
}

// harder returns the tests on which the session spends part of the Effort.
func (t *tester) harder(int) iter.Seq[packed.Bits] {
	return func(yield func(packed.Bits) bool) {
		guides := t.guides()
		for more := len(guides) > 0; more; {
			more = yield(t.test(guides))
		}
	}
}

// test returns a point that takes a path of one guide, or two, or many.
func (t *tester) test(guides []paths) packed.Bits {
	rng := t.engine.run.Rand()
	x, fixed := t.fill(rng), packed.NewVector(len(t.engine.vars))
	if len(guides) > 0 {
		counts := [...]int{1, 1, 2, 1 + rng.IntN(len(guides))}
		for range counts[rng.IntN(len(counts))] {
			guides[rng.IntN(len(guides))].take(x, fixed, rng)
		}
	}
	// A missing term often differs from a known one in a literal or two.
	if len(guides) > 0 && rng.IntN(4) == 0 {
		inputs := slices.Collect(fixed.Ones())
		for range 1 + rng.IntN(2) {
			x.Flip(inputs[rng.IntN(len(inputs))])
		}
	}
	return t.arena.Pack(x)
}

// background returns values for the inputs that a request leaves open.
func (t *tester) background() packed.Bits { return t.arena.Pack(t.fill(t.engine.run.Rand())) }

// fill returns a uniform point, or a noisy copy of an extreme, a corner or any entry.
func (t *tester) fill(rng *rand.Rand) packed.Vector {
	e := t.engine
	x := packed.NewVector(len(e.vars))
	halvings := 2 + rng.IntN(3)
	switch kind := rng.IntN(10); {
	case kind < 4:
		halvings = 1
	case kind < 6:
		for w := range x {
			x[w] = -uint64(kind & 1)
		}
	case kind < 8 && len(t.corners) > 0:
		t.corners[rng.IntN(len(t.corners))].Unpack(x)
		halvings++
	default:
		entry, _ := e.run.Answer(rng.IntN(e.evidence.count))
		entry.Unpack(x)
		halvings++
	}
	for w := range x {
		x[w] ^= search.SparseWord(rng, halvings)
	}
	x.Trim(len(e.vars))
	return x
}
