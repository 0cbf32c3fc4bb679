package analog

import (
	"cmp"
	"math"
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
)

// A step is the change in the answer from fixing one free wire to its predicted
// value, in an experiment that already fixes the wire's inputs.
type step struct {
	wire *wire
	row  []float64
	jump float64
}

// telescope fixes the free wires that the output reads one by one, inputs first.
// The jumps add up to at least the error on row. Where MaxFixed forbids some of
// the experiments, the wires between two that it allows share one jump.
func (l *learner) telescope(row []float64) (steps []step) {
	values, reached := l.predicted(row), l.reached(row)
	asked := [][]float64{row}
	var before []int // for each step, the last experiment asked
	for _, id := range l.net.Cone() {
		if !reached[id] || row[id] != packed.Free {
			continue
		}
		steps, before = append(steps, step{wire: &l.wires[id], row: row}), append(before, len(asked)-1)
		l.Hold(l.held + int64(len(steps))*int64(20*l.Wires))
		row = slices.Clone(row)
		if row[id] = values[id]; l.shed(row, l.reached(row)) <= 0 {
			asked = append(asked, row)
		}
	}
	answers := l.askRows(asked...)
	if steps == nil {
		l.checkFixedOutput(row, answers[0])
		return nil
	}
	// The last step ends at the prediction, whatever the oracle says.
	answers[len(answers)-1] = values[l.Output]
	for i, at := range before {
		steps[i].jump = math.Abs(answers[at+1] - answers[at])
	}
	return steps
}

// blame returns the steps of an experiment whose largest jump is the fault of its
// wire. A jump can also come from a reader that the hypothesis does not know; then
// the error remains when the wire is fixed, and that simpler experiment is used.
func (l *learner) blame(row []float64) (steps []step, largest step) {
	for {
		if steps = l.telescope(row); steps == nil {
			return nil, step{}
		}
		largest = slices.MaxFunc(steps, func(a, b step) int { return cmp.Compare(a.jump, b.jump) })
		var pinned [][]float64
		for y := 0.0; y <= 1 && largest.wire.id != l.Output; y += 1.0 / 8 {
			row := slices.Clone(largest.row)
			if row[largest.wire.id] = y; l.shed(row, l.reached(row)) <= 0 {
				pinned = append(pinned, row)
			}
		}
		if pinned == nil {
			return steps, largest
		}
		worst := slices.MinFunc(l.try(pinned), worstFirst)
		if worst.error <= max(largest.jump/2, l.Tolerance/2)+l.noise {
			return steps, largest
		}
		row = worst.row
	}
}

// repair schedules work on the wires that are to blame for some wrong predictions.
func (l *learner) repair(errors [][]float64) {
	tighten, blamed := make([]bool, l.Wires), make([]bool, l.Wires)
	for _, row := range errors {
		steps, largest := l.blame(row)
		for _, s := range steps {
			w := s.wire
			if s.jump < largest.jump/3 {
				continue
			}
			l.suspect(s)
			blamed[w.id] = true
			// The wire keeps its own tolerance, but errors add up.
			tighten[w.id] = tighten[w.id] || largest.jump < 1.5*w.misfit() || w.blamed > 0
		}
	}
	for id := range l.wires {
		w := &l.wires[id]
		if tighten[id] {
			w.tolerance = max(w.tolerance*0.6, l.Tolerance/100)
		}
		if blamed[id] {
			const patience = 4
			if w.blamed++; w.blamed > patience && l.MaxFixed < l.Wires &&
				!slices.ContainsFunc(w.probes, func(p *probe) bool { return p.fixed(w.inputs) < l.MaxFixed }) {
				l.Fail(l.tooFewFixed(w)) // there is no room to look for another input
			}
		}
	}
}

// suspect has a wire read again where a step shows it to be wrong. If that is more
// than its tolerance explains, the step's experiment also becomes a probe and a
// clue to a missing input.
func (l *learner) suspect(s step) {
	w, values := s.wire, l.predicted(s.row)
	x := make([]float64, len(w.inputs))
	for axis, id := range w.inputs {
		x[axis] = values[id]
	}
	w.suspects, w.build = append(w.suspects, x), true
	const maxClues = 3
	if s.jump <= w.misfit() || len(w.clues) == maxClues {
		return
	}
	below := l.descendants(w)
	p := l.newProbe(w, func(id int) bool { return below[id] && s.row[id] == packed.Free }, func(id int) float64 { return values[id] })
	row := set(slices.Clone(s.row), p.sides, p.values)
	if max(p.fixed(w.inputs), len(p.sides)+1) > l.MaxFixed {
		p = l.randomProbe(w).with(w.inputs, x)
		row = set(p.fill(row), w.inputs, x)
	} else if w.id != l.Output && len(w.probes) < 2*maxProbes {
		w.probes = append(w.probes, p)
	}
	l.shed(row, l.needed(w, p))
	w.clues, w.findInputs = append(w.clues, clue{p, row}), true
}

// needed marks the wires that reading w through p must fix.
func (l *learner) needed(w *wire, p *probe) []bool {
	needed := make([]bool, l.Wires)
	for _, id := range slices.Concat(w.inputs, p.sides) {
		needed[id] = true
	}
	return needed
}
