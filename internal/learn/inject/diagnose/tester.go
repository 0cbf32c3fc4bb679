package diagnose

import (
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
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
	sent    []test  // for later audits
	batch   []trial // not yet asked
	streak  int     // passed since the last failure
	audited int     // the version for which the ledger was last rebuilt
	effort

	row, filling []int
	freed        []int // scratch space of share
	filled       int   // one more than the tone of the filling
	wanted       packed.Vector
	possible     [][]packed.Vector // by tone; see possibleSides
}

// A test is an experiment that aims at one gate.
type test struct {
	e    experiment
	tone int // the value that it gives to the wires it fills
	wire int
}

// A trial is a test that awaits its answer.
type trial struct {
	test
	predicted int
	passed    int // like tests before it
}

func newTester(l *learner) *tester {
	return &tester{
		learner: l,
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
		t.ledger.claims[w] = claims{}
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
		t.needed = 0
		if t.sweepTones() && t.sweepWidely(false) && t.audit() && t.sweepWidely(true) {
			return
		}
	}
}

// sweepTones runs the check that gives each wire each value.
func (t *tester) sweepTones() bool {
	t.possible = make([][]packed.Vector, t.Values)
	return t.sweep(t.vary)
}

// sweepWidely runs the checks whose effort can vary.
func (t *tester) sweepWidely(thorough bool) bool {
	t.thorough = thorough
	return t.sweep(t.reroute) && t.sweep(t.scatter)
}

// sweep checks the connected wires, and reports whether nothing had to change.
// The deepest go first, since their paths test the gates further on, but the
// constants go last, since the tests of their readers are shared with them.
func (t *tester) sweep(check func(w int) bool) bool {
	version := t.version
	t.plan()
	wires := t.connected()
	slices.SortStableFunc(wires, func(v, w int) int { return t.kind(w) - t.kind(v) })
	for _, w := range wires {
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
		if t.ledger.credit(t.row, test) != t.Ask(test.e) {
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
	if tone == noTone && t.shares() {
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
	p, values := t.finder, t.filling
	for _, wires := range [][]int{p.pins, p.path} {
		for _, v := range wires {
			values[v] = p.value[0][v]
		}
	}
	readers := append(t.freed[:0], p.path...)
	for i := 0; i < len(readers); i++ {
		for _, v := range t.inputs[readers[i]] {
			if t.row[v] != free && !slices.ContainsFunc(t.inputs[v], t.varies) &&
				t.apply(v, values) == values[v] && t.sways(v, readers[i], values) {
				t.row[v], readers = free, append(readers, v)
			}
		}
	}
	t.freed = readers
}

// varies reports whether v is on the path of the test in row, or was left unfilled.
func (t *tester) varies(v int) bool {
	p := t.finder
	return p.value[0][v] != p.value[1][v] || t.Capped() && t.row[v] == free
}

// sways reports whether the other value of v changes that of a reader.
func (t *tester) sways(v, reader int, values []int) bool {
	values[v] ^= 1
	sways := t.apply(reader, values) != values[reader]
	values[v] ^= 1
	return sways
}

const maxBatch = 256

// send adds the test in row to the batch, and asks that if it is large enough.
// Batches grow while tests pass, so that workers have something to share.
func (t *tester) send(g goal, tone int) outcome {
	next := trial{test: test{t.pack(t.row), tone, g.wire}}
	if tone == noTone {
		next.passed = g.direct
	}
	next.predicted = t.ledger.credit(t.row, next.test)
	if answer, known := t.Known(next.e); known && answer == next.predicted {
		return passed
	}
	if t.batch = append(t.batch, next); len(t.batch) > min(t.streak/8, maxBatch) && !t.flush() {
		return failed
	}
	return passed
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
	t.hold(48 * int64(len(t.batch)))
	ok := true
	for i, trial := range t.batch {
		trial.e = t.Shared(trial.e)
		if t.sent = append(t.sent, trial.test); answers[i] == trial.predicted {
			continue
		}
		kind, facts := t.kind(trial.wire), len(t.wires[trial.wire].facts)
		t.absorb(trial.e, true)
		if ok && len(t.wires[trial.wire].facts) > facts { // the gate aimed at was to blame
			t.surprised(kind, trial.passed)
		}
		ok, t.streak = false, 0
	}
	t.batch = t.batch[:0]
	return ok
}
