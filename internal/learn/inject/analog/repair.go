package analog

import (
	"math"
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/learn/inject"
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
		if !reached.At(id) || row[id] != packed.Free {
			continue
		}
		steps, before = append(steps, step{wire: &l.wires[id], row: row}), append(before, len(asked)-1)
		l.Hold(l.Reserved + int64(len(steps))*int64(20*l.Wires))
		row = slices.Clone(row)
		row[id] = values[id]
		if l.shedUnread(row) {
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

// repair schedules work on the wires that are to blame for some wrong predictions.
func (l *learner) repair(errors [][]float64) {
	tighten, blamed := make([]bool, l.Wires), make([]bool, l.Wires)
	for _, row := range errors {
		steps, largest := l.telescope(row), 0.0
		for _, s := range steps {
			largest = max(largest, s.jump)
		}
		for _, s := range steps {
			w := s.wire
			if s.jump < largest/3 {
				continue
			}
			l.suspect(s)
			blamed[w.id] = true
			// The wire keeps its own tolerance, but errors add up.
			tighten[w.id] = tighten[w.id] || largest < 1.5*w.misfit() || w.blamed > 0
		}
	}
	for id := range l.wires {
		w := &l.wires[id]
		if tighten[id] {
			w.tolerance = max(tightening*w.tolerance, leastShare*l.Tolerance)
		}
		if blamed[id] {
			w.blamed++
			if w.blamed > maxCappedBlames && l.MaxFixed < l.Wires &&
				!slices.ContainsFunc(w.paths, func(p *path) bool { return p.Fixed(w.inputs) < l.MaxFixed }) {
				l.Fail(l.tooFewFixed(w)) // there is no room to look for another input
			}
		}
	}
}

// suspect has a wire read again where a step shows it to be wrong. If that is more
// than its tolerance explains, the step's experiment also becomes a path and a
// clue to a missing input.
func (l *learner) suspect(s step) {
	w, values := s.wire, l.predicted(s.row)
	x := make([]float64, len(w.inputs))
	for axis, id := range w.inputs {
		x[axis] = values[id]
	}
	w.suspects, w.build = append(w.suspects, x), true
	if s.jump <= w.misfit() || len(w.clues) == maxClues {
		return
	}
	below := l.descendants(w)
	p := l.newPath(w, func(id int) bool { return below[id] && s.row[id] == packed.Free }, func(id int) float64 { return values[id] })
	row := inject.Set(slices.Clone(s.row), p.Sides, p.Values)
	if max(p.Fixed(w.inputs), len(p.Sides)+1) > l.MaxFixed {
		p = l.randomPath(w).With(w.inputs, x)
		row = inject.Set(alone(p, row), w.inputs, x)
	} else if w.id != l.Output && len(w.paths) < 2*maxPaths {
		w.paths = append(w.paths, p)
	}
	l.shedOthers(row, w, p)
	w.clues, w.findInputs = append(w.clues, clue{p, row}), true
}
