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
	engine   *engine
	patience search.Patience
	passed   int           // tests since an output was last refuted
	failed   bool          // an output has been refuted in this pass
	corners  []packed.Bits // the entries that some hypothesis got wrong
	arena    packed.Arena
}

func (t *tester) remember(corner packed.Bits) { t.corners = append(t.corners, corner) }

// refuted is called when an output that had settled turns out to be wrong.
func (t *tester) refuted() {
	t.patience.Refuted(t.passed)
	t.passed, t.failed = 0, true
}

// pass tests the outputs that have settled, until one is refuted. If none is, those with
// a table are finished, and the others go on to their own closing tests.
func (t *tester) pass() {
	e := t.engine
	all := t.guides()
	due := slices.DeleteFunc(slices.Clone(all), func(o *output) bool { return o.finished })
	floor := min(max(e.evidence.count/2, minSharedTests), maxSharedTests)
	if e.evidence.varied.Weight() == 0 {
		floor = maxSharedTests
	}
	t.passed, t.failed = 0, false
	for len(due) > 0 && !t.failed {
		guides := all
		if t.passed >= t.patience.Tests(floor) {
			guides = slices.DeleteFunc(slices.Clone(due), func(o *output) bool { return o.tested >= o.testsDue() })
		}
		if len(guides) == 0 {
			break
		}
		group := make([]packed.Bits, min(max(t.passed/8, minTestGroup), maxTestGroup))
		for i := range group {
			group[i] = t.test(e.run.Rand(), guides)
		}
		e.run.Testing(func() { e.ask(group) })
		t.passed += len(group)
		e.wake()
	}
	if t.failed {
		return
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
}

// guides returns the outputs that have settled.
func (t *tester) guides() []*output {
	return slices.DeleteFunc(slices.Clone(t.engine.outputs), func(o *output) bool { return o.stage != settled })
}

// harder returns the tests on which the session spends part of the Effort.
func (t *tester) harder(int) iter.Seq[packed.Bits] {
	return func(yield func(packed.Bits) bool) {
		guides := t.guides()
		for len(guides) > 0 && yield(t.test(t.engine.run.Rand(), guides)) {
		}
	}
}

// test returns a point that takes a path of some of the guides.
func (t *tester) test(rng *rand.Rand, guides []*output) packed.Bits {
	n := len(t.engine.vars)
	x, fixed := t.fill(rng), packed.NewVector(n)
	count := 1
	switch rng.IntN(4) {
	case 0:
		count = 2
	case 1:
		count = 1 + rng.IntN(len(guides))
	}
	for ; count > 0; count-- {
		o := guides[rng.IntN(len(guides))]
		if o.tested++; o.h.Source() != nil {
			o.pathsOf().take(x, fixed, rng)
		}
	}
	// A missing term often differs from a known one in a literal or two.
	if rng.IntN(3) == 0 {
		for inputs, flips := slices.Collect(fixed.Ones()), 1+rng.IntN(2); flips > 0 && len(inputs) > 0; flips-- {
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
	switch kind := rng.IntN(8); {
	case kind < 2:
		halvings = 1
	case kind < 4:
		for w := range x {
			x[w] = -uint64(kind & 1)
		}
	case kind < 6 && len(t.corners) > 0:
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
