package diagnose

import (
	"slices"

	"github.com/querylearn/querylearn/internal/packed"
)

// A tester stands in for a teacher. Each test fixes the inputs of one gate, frees
// a path from it to the output, and fills in the other wires. A gate that lacks
// an input fails when the filling gives that input the wrong value.
type tester struct {
	*learner
	finder *pathfinder
	ledger *ledger
	shapes []*shape

	waiting []int // for quick tests
	queued  []bool
	sent    []test            // in order
	listed  map[test]struct{} // the same
	batch   []trial           // not yet asked
	streak  int               // passed since the last failure
	audited int               // the version for which the ledger was last rebuilt
	effort

	row, filling []int
	filled       int // one more than the tone of the filling
	wanted       packed.Vector
	possible     [][]packed.Vector // by tone; see possibleSides
}

// A test is an experiment and the value that it gives to the wires it fills.
type test struct {
	e    experiment
	tone int
}

// A trial is a test that awaits its answer.
type trial struct {
	test
	predicted    int
	wire, passed int // the gate that it aims at, and the like tests that came before
}

func newTester(l *learner) *tester {
	return &tester{
		learner: l,
		listed:  map[test]struct{}{},
		finder:  newPathfinder(l),
		ledger:  newLedger(l),
		shapes:  make([]*shape, l.Wires),
		queued:  make([]bool, l.Wires),
		row:     make([]int, l.Wires),
		filling: make([]int, l.Wires),
		wanted:  packed.NewVector(l.Wires),
		effort:  effort{usedPins: make([]int, l.Wires)},
	}
}

func (t *tester) shapeOf(w int) *shape {
	if t.shapes[w] == nil {
		t.shapes[w] = t.newShape(w)
	}
	return t.shapes[w]
}

func (t *tester) queue(w int) {
	if !t.queued[w] {
		t.queued[w], t.waiting = true, append(t.waiting, w)
	}
}

// changed notes that w has a new gate.
func (t *tester) changed(w int, oldInputs []int) {
	same := slices.Equal(oldInputs, t.inputs[w])
	if s := t.shapes[w]; s != nil && same && t.Values > 2 && t.NewGate == nil {
		s.passes = nil // a table's patterns depend only on its size
	} else {
		t.shapes[w] = nil
	}
	if !same {
		t.ledger.claims[w] = nil
	}
	if w == t.Output || len(t.readers[w]) > 0 {
		t.queue(w)
	}
	for _, v := range t.inputs[w] {
		if !slices.Contains(oldInputs, v) {
			t.queue(v)
		}
	}
}

// quick tests new wires and changed gates, nearest the output first, until all
// pass. That finds most of a circuit.
func (t *tester) quick() {
	for len(t.waiting) > 0 {
		w := t.waiting[0]
		for !t.glance(w) || !t.flush() || t.Capped() && t.prune(w) {
		}
		t.queued[w], t.waiting = false, t.waiting[1:]
	}
}

// full tests every gate until a whole round passes. The cheap sweeps come first,
// so that the effort is set by a hypothesis that is nearly complete.
func (t *tester) full() {
	for {
		t.quick()
		t.possible = make([][]packed.Vector, t.Values)
		t.needed = 0
		if t.sweep(t.vary) && t.sweepWidely(false) && t.audit() && t.sweepWidely(true) {
			return
		}
	}
}

// sweepWidely runs the checks whose effort can vary.
func (t *tester) sweepWidely(thorough bool) bool {
	t.thorough = thorough
	return t.sweep(t.reroute) && t.sweep(t.scatter)
}

// sweep checks the connected wires, and reports whether nothing had to change.
// The deepest go first, since their paths test the gates further on.
func (t *tester) sweep(check func(w int) bool) bool {
	version := t.version
	t.plan()
	for _, w := range t.connected() {
		for !check(w) {
			t.quick()
			t.plan()
		}
	}
	return t.flush() && t.version == version
}

// audit rebuilds the ledger if the hypothesis has changed, because a test proves
// nothing if the path that it relied on was blocked. It reports whether the ledger
// was already sound.
func (t *tester) audit() bool {
	if t.audited == t.version {
		return true
	}
	t.audited = t.version
	t.ledger.clear()
	var failed []experiment
	for _, test := range t.sent {
		test.e.Unpack(t.row)
		if t.ledger.credit(t.row, test.tone) != t.Ask(test.e) {
			failed = append(failed, test.e)
		}
	}
	for _, e := range failed {
		t.absorb(e, true)
	}
	return false
}

// An outcome is what came of an attempt to test a goal.
type outcome int

const (
	passed  outcome = iota // or is still in the batch
	blocked                // no context was found
	failed                 // some test of the batch failed, and the hypothesis has changed
)

const none = -1 // no wire

// try makes a test for a goal. The wire must, unless it is none, carry the tone.
func (t *tester) try(g goal, tone, must int) outcome {
	if !t.prepare(g, tone, must) {
		return blocked
	}
	return t.send(g, tone)
}

// prepare puts the test in row, if it finds a context.
func (t *tester) prepare(g goal, tone, must int) bool {
	if tone == noTone {
		t.randomize(t.filling)
		t.castInRoles(t.filling)
	} else if t.filled != tone+1 {
		for v := range t.filling {
			t.filling[v] = tone
		}
	}
	t.filled = tone + 1
	if !t.findContext(g, tone, must) {
		return false
	}
	p := t.finder
	if t.Capped() {
		t.fillRoom(must != none)
	} else {
		copy(t.row, t.filling)
	}
	for _, v := range p.pins {
		t.row[v] = p.value[0][v]
	}
	for _, v := range p.path {
		t.row[v] = free
	}
	return true
}

const maxBatch = 256

// send adds the test in row to the batch, and asks that if it is large enough.
// Batches grow while tests pass, so that workers have something to share.
func (t *tester) send(g goal, tone int) outcome {
	next := trial{test: test{t.pack(t.row), tone}, wire: g.wire}
	if tone == noTone {
		next.passed = g.direct
	}
	next.predicted = t.ledger.credit(t.row, tone)
	if answer, known := t.Known(next.e); known && answer == next.predicted {
		t.keep(next.test)
		return passed
	}
	if t.batch = append(t.batch, next); len(t.batch) > min(t.streak/8, maxBatch) && !t.flush() {
		return failed
	}
	return passed
}

// keep lists an answered test for later audits.
func (t *tester) keep(done test) {
	if _, repeat := t.listed[done]; !repeat {
		done.e = t.Shared(done.e)
		t.sent, t.listed[done] = append(t.sent, done), struct{}{}
		t.hold(80)
	}
}

func (t *tester) findContext(g goal, tone, must int) bool {
	p := t.finder
	p.reset()
	p.prefer, p.spare = t.filling, nil
	for i, v := range t.inputs[g.wire] {
		p.pin(v, g.pattern[i])
	}
	if must != none {
		p.pin(must, tone)
		p.spare = t.wanted
	}
	if t.Capped() {
		return t.findSmallContext(g)
	}
	p.maxPins = t.Wires
	return p.find(g.wire, g.value, g.rival)
}

// flush asks the batch and learns from its failures. It reports whether there
// were none.
func (t *tester) flush() bool {
	experiments := make([]experiment, len(t.batch))
	for i, trial := range t.batch {
		experiments[i] = trial.e
	}
	var answers []int
	t.Testing(func() { answers = t.AskAll(nil, experiments) })
	t.streak += len(t.batch)
	ok := true
	for i, trial := range t.batch {
		if t.keep(trial.test); answers[i] == trial.predicted {
			continue
		}
		if ok {
			t.surprised(trial.wire, trial.passed)
		}
		ok, t.streak = false, 0
		t.absorb(trial.e, true)
	}
	t.batch = t.batch[:0]
	return ok
}
