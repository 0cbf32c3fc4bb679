package diagnose

// This file turns a counterexample into a witness against one gate: a row that
// fixes the gate's inputs and leaves its wire free, and whose answer changes when
// that wire is fixed to the value that the gate gives.

import (
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/circuit"
)

// blame makes a counterexample a witness, and returns the wire that it accuses.
func (l *learner) blame(row []int) int {
	if row[l.Output] != free {
		l.Fail(circuit.NotOutput[int](l.Output))
	}
	// A test that fails is usually wrong at the start of its path, which is the first
	// free wire unless the test is shared.
	l.predict(row)
	if w := l.cone[0]; (!l.Capped() || packed.CountFixed(row) < l.MaxFixed) && l.askWith(row, w, l.value[w]) != l.ask(row) {
		return w
	}
	if l.Capped() {
		return l.descend(row)
	}
	return l.bisectCone(row)
}

// bisectCone fixes free wires to their predicted values, inputs first. The
// answer is wrong at the start and right at the end, so some wire changes it.
func (l *learner) bisectCone(row []int) int {
	predicted := l.predict(row)
	steps := make([]change, len(l.cone))
	for i, w := range l.cone {
		steps[i] = change{w, l.value[w]}
	}
	stillWrong := func(row []int) bool { return l.ask(row) != predicted }
	return steps[lastHolding(row, steps, halve, stillWrong)].wire
}

// A change fixes a wire to a value, or frees it.
type change struct{ wire, value int }

// swap makes the changes, and leaves in their place the ones that undo them.
func swap(row []int, changes []change) {
	for i, c := range changes {
		row[c.wire], changes[i].value = c.value, row[c.wire]
	}
}

// holdsAfter reports whether a condition would hold after some changes.
func holdsAfter(row []int, changes []change, holds func(row []int) bool) bool {
	swap(row, changes)
	defer swap(row, changes)
	return holds(row)
}

func halve(lo, hi int) int { return (lo + hi) / 2 }

// lastHolding takes a condition that holds on row but not after all the changes.
// It returns an i such that it holds after i of them but not after one more, and
// makes those i. Split chooses a number strictly between two others.
func lastHolding(row []int, changes []change, split func(lo, hi int) int, holds func(row []int) bool) int {
	lo, hi := 0, len(changes)
	for hi-lo > 1 {
		mid := split(lo, hi)
		if !holdsAfter(row, changes[lo:mid], holds) {
			hi = mid
			continue
		}
		for ; lo < mid; lo++ {
			row[changes[lo].wire] = changes[lo].value
		}
	}
	return lo
}

// descend is the diagnosis of section 5.2. It follows potentially wrong wires down
// from the output, and fixes only the inputs of the gates that it passes.
func (l *learner) descend(row []int) int {
	w := l.Output
	for {
		steps := l.freeInputs(w, row)
		if packed.CountFixed(row)+len(steps)+1 > l.MaxFixed {
			l.release(w, row)
			steps = l.freeInputs(w, row)
		}
		value := l.value[w]
		if need := packed.CountFixed(row) + len(steps) + 1; need > l.MaxFixed {
			l.Fail(l.capTooSmall("diagnose", w, need))
		}
		if len(steps) == 0 {
			return w
		}
		if holdsAfter(row, steps, func(row []int) bool { return l.ask(row) != l.askWith(row, w, value) }) {
			swap(row, steps)
			return w
		}
		// Fixing the inputs changes the answer, either with w free or with it fixed.
		answer := l.ask(row)
		unchanged := func(row []int) bool { return l.ask(row) == answer }
		if holdsAfter(row, steps, unchanged) {
			row[w] = value
			answer = l.ask(row)
		}
		w = steps[lastHolding(row, steps, halve, unchanged)].wire
	}
}

// freeInputs returns the changes that fix the free inputs of w to their predicted
// values, and sets the value of w.
func (l *learner) freeInputs(w int, row []int) (steps []change) {
	l.round++
	l.visit(row, w)
	for _, v := range l.inputs[w] {
		if row[v] == free {
			steps = append(steps, change{v, l.value[v]})
		}
	}
	return steps
}

// release frees every wire that it can while w stays potentially wrong.
func (l *learner) release(w int, row []int) {
	if packed.CountFixed(row) > l.MaxFixed {
		return // even these experiments are too large
	}
	for v, old := range row {
		if old == free || slices.Contains(l.inputs[w], v) {
			continue
		}
		row[v] = free
		if l.freeInputs(w, row); l.ask(row) == l.askWith(row, w, l.value[w]) {
			row[v] = old
		}
	}
}

// minimize fixes free wires for as long as row stays a witness against w. A wire
// that w does not affect has one value in both of the witness's experiments, and
// can be fixed to it. So those left free are descendants of w, and all its true
// inputs are fixed. Known descendants are tried only on request, which shortens
// the paths that a teacher leaves free.
func (l *learner) minimize(w int, row []int, shorten bool) {
	wrong := l.apply(w, row)
	isWitness := func(row []int) bool { return l.ask(row) != l.askWith(row, w, wrong) }
	var steps []change
	l.round++
	for v, value := range row {
		if value == free && v != w && v != l.Output && (shorten || !l.descendants[w].At(v)) {
			if !l.reached(v) {
				l.visit(row, v)
			}
			steps = append(steps, change{v, l.value[v]})
		}
	}
	// Sorting puts the likely descendants together, so that the others go in few blocks.
	slices.SortStableFunc(steps, func(a, b change) int { return l.descendants[w].Bit(a.wire) - l.descendants[w].Bit(b.wire) })

	var fix func(block []change)
	fix = func(block []change) {
		if holdsAfter(row, block, isWitness) {
			swap(row, block)
			return
		}
		if len(block) > 1 {
			fix(block[:len(block)/2])
			fix(block[len(block)/2:])
			return
		}
		v := block[0].wire
		if l.descendants[w].At(v) {
			return
		}
		for row[v] = range l.Values {
			if isWitness(row) {
				return
			}
		}
		row[v] = free
		l.proveDescendant(w, v)
	}
	if len(steps) > 0 {
		fix(steps)
	}
	if w != l.Output {
		l.proveDescendant(w, l.Output)
	}
}
