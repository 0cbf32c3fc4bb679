package diagnose

import (
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/learn/inject"
	"github.com/querylearn/querylearn/internal/model/circuit"
)

// This file turns a counterexample into a witness against one gate: a row that
// fixes the gate's inputs and leaves its wire free, and whose answer changes when
// that wire is fixed to the value that the gate gives.

// isWitness reports whether fixing w to a value changes the answer to a row.
func (l *learner) isWitness(row []int, w, value int) bool {
	return l.ask(row) != l.askWith(row, w, value)
}

// blame makes a counterexample a witness, and returns the wire that it accuses.
func (l *learner) blame(row []int) int {
	if row[l.Output] != free {
		l.Fail(circuit.NotOutput[int](l.Output))
	}
	// A test that fails is usually wrong at the start of its path, which is the first
	// free wire unless the test is shared.
	predicted := l.h.predict(row)
	if w := l.h.cone[0]; packed.CountFixed(row) < l.MaxFixed && l.isWitness(row, w, l.h.value[w]) {
		return w
	}
	if l.Capped() {
		return l.descend(row)
	}
	// Fix free wires to their predicted values, inputs first. The answer is wrong at
	// the start and right at the end, so some wire changes it.
	stillWrong := func() bool { return l.ask(row) != predicted }
	return l.h.cone[inject.Bisect(row, l.h.value, l.h.cone, inject.Evenly, stillWrong)]
}

// descend is the diagnosis of section 5.2. It follows potentially wrong wires down
// from the output, and fixes only the inputs of the gates that it passes.
func (l *learner) descend(row []int) int {
	w := l.Output
	for {
		inputs := l.freeInputs(w, row)
		if packed.CountFixed(row)+len(inputs)+1 > l.MaxFixed {
			l.release(w, row)
			inputs = l.freeInputs(w, row)
		}
		if needed := packed.CountFixed(row) + len(inputs) + 1; needed > l.MaxFixed {
			l.Fail(l.CapTooSmall(w, needed))
		}
		value, predicted := l.h.value[w], l.h.value
		if len(inputs) == 0 || inject.HoldsAfter(row, predicted, inputs, func() bool { return l.isWitness(row, w, value) }) {
			inject.Move(row, predicted, inputs)
			return w
		}
		// Fixing the inputs changes the answer, either with w free or with it fixed.
		answer := l.ask(row)
		unchanged := func() bool { return l.ask(row) == answer }
		if inject.HoldsAfter(row, predicted, inputs, unchanged) {
			row[w] = value
			answer = l.ask(row)
		}
		w = inputs[inject.Bisect(row, predicted, inputs, inject.Evenly, unchanged)]
	}
}

// freeInputs returns the free inputs of w, and predicts their values and its own.
func (l *learner) freeInputs(w int, row []int) []int {
	l.h.round++
	l.h.visit(row, w)
	return slices.DeleteFunc(slices.Clone(l.h.inputs[w]), func(v int) bool { return row[v] != free })
}

// release frees every wire that it can while w stays potentially wrong.
func (l *learner) release(w int, row []int) {
	if packed.CountFixed(row) > l.MaxFixed {
		return // even these experiments are too large
	}
	for v, old := range row {
		if old == free || slices.Contains(l.h.inputs[w], v) {
			continue
		}
		row[v] = free
		l.freeInputs(w, row)
		if !l.isWitness(row, w, l.h.value[w]) {
			row[v] = old
		}
	}
}

// minimize fixes free wires for as long as row stays a witness against w. A wire
// that w does not affect has one value in both of the witness's experiments, and
// can be fixed to it. So those left free are descendants of w, and all its true
// inputs are fixed.
func (l *learner) minimize(w int, row []int) {
	wrong := l.h.apply(w, row)
	isWitness := func() bool { return l.isWitness(row, w, wrong) }
	l.provePath(w, l.Output)
	var wires []int
	l.h.round++
	for v, value := range row {
		if value == free && !l.descendants[w].At(v) {
			if !l.h.reached(v) {
				l.h.visit(row, v)
			}
			wires = append(wires, v)
		}
	}

	var fix func(block []int)
	fix = func(block []int) {
		switch {
		case len(block) == 0 || inject.HoldsAfter(row, l.h.value, block, isWitness):
			inject.Move(row, l.h.value, block)
		case len(block) > 1:
			fix(block[:len(block)/2])
			fix(block[len(block)/2:])
		case !l.descendants[w].At(block[0]):
			v := block[0]
			for value := range l.Levels[v] {
				row[v] = value
				if isWitness() {
					return
				}
			}
			row[v] = free
			l.provePath(w, v)
		}
	}
	fix(wires)
}
