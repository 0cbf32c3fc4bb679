package diagnose

import (
	"math"
	"math/bits"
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

// A goal is to show that a gate does not have a rival value on a pattern.
type goal struct {
	wire    int
	pattern []int
	value   int
	rival   int
	*evidence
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

// goals calls try for each rival value on each pattern, until it reports false.
func (t *tester) goals(w int, patterns [][]int, try func(g goal) bool) bool {
	var hidden map[[2]int]bool // pairs of values that no context tells apart
	for _, pattern := range patterns {
		c := t.ledger.claim(w, pattern, t.eval(w, pattern))
		for rival := range c.rivals {
			g := goal{w, pattern, c.value, rival, &c.rivals[rival]}
			if rival == c.value {
				continue
			}
			if pair := [2]int{c.value, rival}; g.tests == 0 && t.Values > 2 {
				if _, known := hidden[pair]; !known {
					if hidden == nil {
						hidden = map[[2]int]bool{}
					}
					hidden[pair] = !t.distinguishes(w, c.value, rival)
				}
				if hidden[pair] {
					continue
				}
			}
			if !try(g) {
				return false
			}
		}
	}
	return true
}

func (t *tester) distinguishes(w, a, b int) bool {
	p := t.finder
	p.reset()
	p.prefer, p.spare, p.maxPins = t.filling, nil, t.Wires
	return p.find(w, a, b)
}

// glance tries the core of a gate with the other wires all alike, which shows any
// missing input of an AND or OR. Like the other checks, it reports false as soon
// as the hypothesis has changed.
func (t *tester) glance(w int) bool {
	s := t.shapeOf(w)
	t.finder.seed = uint64(w) * stir // one path for all, so that the tests differ little
	once := func(g goal) bool { return g.tests > 0 || t.try(g, 0, none) != failed }
	if t.Values > 2 && len(t.inputs[w]) > 0 {
		return t.goals(w, s.core, once) && t.goals(w, s.rest, once)
	}
	return t.goals(w, s.core, func(g goal) bool {
		for tone := range t.Values {
			if g.tonedBy(tone) == nil && t.try(g, tone, none) == failed {
				return false
			}
		}
		return true
	}) && t.goals(w, s.rest[:min(len(s.rest), 1)], once)
}

// vary tries the core of a gate until each other wire has had each value that it
// can. The wires beside one path have set values, so this takes several paths.
func (t *tester) vary(w int) bool {
	t.deepen(w, t.shapeOf(w))
	return t.goals(w, t.shapeOf(w).core, func(g goal) bool {
		for tone := range t.Values {
			if !t.varyTone(g, tone) {
				return false
			}
		}
		return true
	})
}

func (t *tester) varyTone(g goal, tone int) bool {
	if t.possible[tone] == nil {
		t.Hold(t.bytes + int64(t.Values)*int64(t.Wires)*int64(t.Wires)/8)
		t.possible[tone] = t.possibleSides(t.connected(), tone)
	}
	t.finder.seed = t.Rand().Uint64()
	if g.tonedBy(tone) == nil {
		if result := t.try(g, tone, none); result != passed || g.tonedBy(tone) == nil {
			return result != failed
		}
	}
	possible, seen := t.possible[tone][g.wire], g.tonedBy(tone)
	if possible == nil { // the wire was found during this sweep
		return true
	}
	for i := range t.wanted {
		t.wanted[i] = possible[i] &^ seen[i] &^ t.descendants[g.wire][i]
	}
	t.wanted.Set(g.wire, false)
	for _, v := range t.inputs[g.wire] {
		t.wanted.Set(v, false)
	}
	for i := range t.wanted {
		for t.wanted[i] != 0 {
			v := 64*i + bits.TrailingZeros64(t.wanted[i])
			t.finder.seed = t.Rand().Uint64()
			if t.try(g, tone, v) == failed {
				return false
			}
			t.wanted.Set(v, false)
			for j, word := range seen {
				t.wanted[j] &^= word
			}
		}
	}
	return true
}

// reroute tries the core of a gate along further paths. Several missing inputs of
// an AND or OR show only if all carry the tone at once, and any of them may stand
// beside a path with another value. So each new path must let go of some wire that
// each earlier one held against the tone.
func (t *tester) reroute(w int) bool {
	p, routes := t.finder, t.routes(w)
	return routes == 0 || t.goals(w, t.shapeOf(w).core, func(g goal) bool {
		for tone := range t.Values {
			var beaten [][]int
			for len(beaten) < routes {
				p.seed = uint64(w+len(beaten)) * stir // a later round repeats the tests for free
				p.beaten = beaten
				found := t.prepare(g, tone, none)
				if p.beaten = nil; !found {
					break
				}
				held := slices.DeleteFunc(slices.Clone(p.pins[len(g.pattern):]), func(v int) bool { return !p.against(v) })
				beaten = append(beaten, held)
				if t.send(g, tone) == failed {
					return false
				}
			}
		}
		return true
	})
}

// stir spreads small numbers over all the bits of a seed.
const stir = 0xd1342543de82ef95

// scatter tries a gate with random fillings, which show the inputs of a parity and
// those that matter only in some mixed combination.
func (t *tester) scatter(w int) bool {
	fill := func(quota int) func(g goal) bool {
		return func(g goal) bool {
			for tries, direct := 0, t.direct(quota); tries < 2*quota && (g.random < quota || g.direct < direct); tries++ {
				t.finder.seed = t.Rand().Uint64()
				// A test counts against every rival that it can. So take turns, or the
				// contexts of the first rival would fill the quotas of all.
				aim := g
				if other := t.Rand().IntN(t.Values); tries%2 == 1 && other != g.value {
					aim.rival = other
				}
				switch result := t.try(aim, noTone, none); {
				case result == failed:
					return false
				case result == blocked && aim.rival == g.rival:
					return true
				}
			}
			return true
		}
	}
	s := t.shapeOf(w)
	core, rest, restCount := t.quotas(w)
	return t.goals(w, s.core, fill(core)) && t.goals(w, s.rest[:restCount], fill(rest))
}

// An outcome is what came of an attempt to test a goal.
type outcome int

const (
	passed  outcome = iota // or is still in the batch
	blocked                // no context was found
	failed                 // some test of the batch failed, and the hypothesis has changed
)

const none = -1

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

const maxBatch = 256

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

// randomize fills a slice with values. Half the time one value is favored, since
// the terms of real gates mostly want their inputs alike.
func (t *tester) randomize(values []int) {
	rng := t.Rand()
	favorite, pull := rng.IntN(t.Values), []int{0, 0, 0, 1, 1, 2}[rng.IntN(6)]
	if t.Capped() && rng.IntN(3) == 0 {
		pull = math.MaxInt8
	}
	for start := 0; start < len(values); start += 64 {
		noisy := ^uint64(0) // the wires that do not simply take the favorite
		for range min(pull, 16) {
			noisy &= rng.Uint64()
		}
		chunk := values[start:min(start+64, len(values))]
		if t.Values == 2 {
			noisy &= rng.Uint64()
			for i := range chunk {
				chunk[i] = favorite ^ int(noisy>>(i&63)&1)
			}
			continue
		}
		for i := range chunk {
			if chunk[i] = favorite; noisy>>i&1 != 0 {
				chunk[i] = rng.IntN(t.Values)
			}
		}
	}
}

// castInRoles sometimes flips the wires that have so far acted as inhibitors. A
// gene tends to play one role, so a filling that favors 1 then favors activation.
func (t *tester) castInRoles(values []int) {
	if len(t.inhibitors) > 0 && t.Rand().IntN(2) == 0 {
		for _, v := range t.inhibitors {
			values[v] ^= 1
		}
	}
}
