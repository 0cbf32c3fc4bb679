package diagnose

import (
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/learn/inject"
)

// A tester stands in for a teacher. Each test fixes the inputs of one gate, frees
// a path from it to the output, and fills in the other wires. A gate that lacks
// an input fails when the filling gives that input the wrong value.
type tester struct {
	*inject.Target[int]
	l *learner
	h *hypothesis

	search   *pathSearch
	coverage *coverage
	patterns []*patterns // by wire; nil until needed
	signs    signs
	room     room

	waiting   []int // for quick tests
	queued    []bool
	batch     []test // not yet asked
	streak    int    // passed since the last failure
	sent      []test
	recounted int // the version for which the coverage was last counted again

	row, filling []int
	background   int // of the filling

	possible [][]packed.Vector   // by background; see possibleSides
	wanted   func(wire int) bool // if not nil, the wires to fill first under a cap
}

// A test is an experiment that aims at one gate.
type test struct {
	experiment experiment
	wire       int
	background int
	predicted  int
	passed     int // like tests before it
}

func newTester(l *learner) *tester {
	n := l.Wires
	t := &tester{
		Target: l.Target, l: l, h: l.h, patterns: make([]*patterns, n), queued: make([]bool, n),
		coverage: &coverage{Target: l.Target, h: l.h, claims: make([]map[string]*claim, n), place: make([]int, n), carrying: packed.NewVector(n)},
		room:     room{pins: make([]int, n)},
		row:      make([]int, n), filling: make([]int, n),
	}
	t.search = newPathSearch(t)
	return t
}

func (t *tester) queue(w int) {
	if !t.queued[w] {
		t.queued[w], t.waiting = true, append(t.waiting, w)
	}
}

// changed notes that w has a new gate.
func (t *tester) changed(w int, oldInputs []int) {
	same := slices.Equal(oldInputs, t.h.inputs[w])
	if s := t.patterns[w]; s != nil && same && t.Values > 2 && t.l.newGate == nil {
		s.passes = nil // a table's patterns depend only on its size
	} else {
		t.patterns[w] = nil
	}
	if !same {
		t.coverage.claims[w] = nil
	}
	if w == t.Output || len(t.h.readers[w]) > 0 {
		t.queue(w)
	}
	for _, v := range inject.Without(t.h.inputs[w], oldInputs...) {
		t.queue(v)
	}
}

// quick tests new wires and changed gates, nearest the output first, until all
// pass. That finds most of a circuit.
func (t *tester) quick() {
	for len(t.waiting) > 0 {
		w := t.waiting[0]
		for !t.checkQuickly(w) || !t.flush() || t.Capped() && t.l.prune(w) {
		}
		t.queued[w], t.waiting = false, t.waiting[1:]
	}
}

// full tests every gate until a whole round passes. The cheap sweeps come first,
// so that the effort is set by a hypothesis that is nearly complete.
func (t *tester) full() {
	widely := func(thorough bool) bool {
		t.signs.heeded = thorough
		return t.sweep(t.checkOtherPaths) && t.sweep(t.checkRandomly)
	}
	for {
		t.quick()
		t.room.needed = 0
		if t.sweepBoundaries() && widely(false) && t.recount() && widely(true) {
			return
		}
	}
}

func (t *tester) sweepBoundaries() bool {
	t.possible = make([][]packed.Vector, t.Values)
	return t.sweep(t.checkBoundary)
}

// recount rebuilds the coverage if the hypothesis has changed, because a test proves
// nothing if the path that it relied on was blocked. It reports whether the coverage
// was already sound.
func (t *tester) recount() bool {
	if t.recounted == t.h.version {
		return true
	}
	t.recounted = t.h.version
	t.coverage.forget()
	var failed []experiment
	for _, test := range t.sent {
		test.experiment.Unpack(t.row)
		if t.coverage.credit(t.row, test.wire, test.background) != t.Ask(test.experiment) {
			failed = append(failed, test.experiment)
		}
	}
	for _, e := range failed {
		t.l.absorb(e)
	}
	return false
}

// sweep checks the connected wires, and reports whether nothing had to change.
// The deepest go first, since their paths test the gates further on, but the
// constants go last, since the tests of their readers are shared with them.
func (t *tester) sweep(check func(w int) bool) bool {
	version := t.h.version
	wires := t.survey()
	slices.SortStableFunc(wires, func(v, w int) int { return t.kind(w) - t.kind(v) })
	for _, w := range wires {
		for !check(w) {
			t.quick()
			t.survey()
		}
	}
	return t.flush() && t.h.version == version
}

// prepare puts a test for a goal in row, if it finds a path on which the required wires
// carry the background.
func (t *tester) prepare(g goal, background int, required ...int) bool {
	if background == random {
		t.randomize(t.filling, t.Levels)
	} else if t.background != background {
		for v, level := range t.Levels {
			t.filling[v] = min(background, level-1)
		}
	}
	t.background = background

	p := t.search
	p.reset()
	for i, v := range t.h.inputs[g.wire] {
		p.pin(v, g.pattern[i])
	}
	for _, v := range required {
		p.pin(v, background)
	}
	if !t.findPath(g) {
		return false
	}
	copy(t.row, t.filling)
	inject.Move(t.row, p.value[0], p.pins)
	for _, v := range p.path {
		t.row[v] = free
	}
	if t.Capped() { // diagnosing a failure takes one more wire
		t.Shed(t.row, t.MaxFixed-1, func(v int) bool { return p.isSet(v) || t.wanted != nil && t.wanted(v) })
		t.Shed(t.row, t.MaxFixed-1, p.isSet)
	}
	if background == random && t.shares() {
		t.share()
	}
	return true
}

// shares reports whether random tests are shared. With more than two values a gate
// is known only up to those that its known readers tell apart. A freed wire might
// then never carry the value that an unknown reader needs.
func (t *tester) shares() bool { return t.Values == 2 }

// share frees more wires of the random test in row, so that it counts for their
// gates too. It takes those whose gate gives the value that they were fixed to,
// and that matter to a free reader. No wire changes its value, so the test is as
// good as before for the gates of its path. The filling ends up with those values.
func (t *tester) share() {
	p, values := t.search, t.filling
	inject.Move(values, p.value[0], p.pins)
	inject.Move(values, p.value[0], p.path)
	varies := func(v int) bool { return p.value[0][v] != p.value[1][v] || t.Capped() && t.row[v] == free }
	for readers := slices.Clone(p.path); len(readers) > 0; readers = readers[1:] {
		for _, v := range t.h.inputs[readers[0]] {
			if t.row[v] != free && !slices.ContainsFunc(t.h.inputs[v], varies) &&
				t.h.apply(v, values) == values[v] && t.sways(v, readers[0], values) {
				t.row[v], readers = free, append(readers, v)
			}
		}
	}
}

// sways reports whether the other value of v changes that of a reader.
func (t *tester) sways(v, reader int, values []int) bool {
	values[v] ^= 1
	sways := t.h.apply(reader, values) != values[reader]
	values[v] ^= 1
	return sways
}

// send adds the test in row to the batch, and asks that if it is large enough. Batches
// grow while tests pass, so that workers have something to share. It reports false if
// some test failed.
func (t *tester) send(g goal) bool {
	next := test{experiment: t.Pack(t.row), wire: g.wire, background: t.background}
	if t.background == random {
		next.passed = g.direct
	}
	next.predicted = t.coverage.credit(t.row, g.wire, t.background)
	if answer, known := t.Known(next.experiment); known && answer == next.predicted {
		return true
	}
	t.batch = append(t.batch, next)
	return len(t.batch) <= min(t.streak/8, maxBatch) || t.flush()
}

// flush asks the batch and learns from its failures. It reports whether there
// were none.
func (t *tester) flush() bool {
	experiments := make([]experiment, len(t.batch))
	for i, test := range t.batch {
		experiments[i] = test.experiment
	}
	var answers []int
	t.Testing(func() { answers = t.AskAll(nil, experiments) })
	t.streak += len(t.batch)
	t.Reserve(len(t.batch), 48)
	ok := true
	for i, test := range t.batch {
		test.experiment = t.Shared(test.experiment)
		t.sent = append(t.sent, test)
		if answers[i] == test.predicted {
			continue
		}
		x := &t.l.wires[test.wire]
		kind, facts := t.kind(test.wire), len(x.facts)
		t.l.absorb(test.experiment)
		if ok && len(x.facts) > facts { // the gate aimed at was to blame
			t.signs.patience[kind].Refuted(min(test.passed, maxPassed))
		}
		ok, t.streak = false, 0
	}
	t.batch = t.batch[:0]
	return ok
}
