package analog

import (
	"cmp"
	"math"
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/learn/inject"
	"github.com/querylearn/querylearn/internal/model/analoggate"
)

// A trial is an experiment and the hypothesis's error on it.
type trial struct {
	row   []float64
	error float64
}

func (l *learner) try(rows [][]float64) []trial {
	trials, experiments := make([]trial, len(rows)), l.packRows(rows)
	for i, answer := range l.askWide(experiments) {
		l.spend(len(l.net.Cone()))
		trials[i] = trial{rows[i], math.Abs(answer - l.net.Eval(experiments[i]))}
	}
	return trials
}

func worstFirst(a, b trial) int { return cmp.Compare(b.error, a.error) }

// thoroughness scales the number of samples and tests. A finer tolerance makes
// narrower features matter.
func (l *learner) thoroughness() float64 { return max(1, min(8, math.Sqrt(0.05/l.Tolerance))) }

// search tests the hypothesis on random experiments, climbs from the worst, and
// keeps those that are off by a part of the tolerance. The margin is for what it
// misses, and shrinks if repairs cannot keep it.
func (l *learner) search(round int) (experiment, bool) {
	limit := l.Tolerance*min(lastLimit, firstLimit+limitPerRound*float64(round)) + l.noise
	size := 4
	for _, id := range l.net.Cone() {
		size += max(len(l.wires[id].samples)/samplesPerWire, 1)
	}
	effort := l.thoroughness() * (1 + 2*l.noise/(maxNoise*l.Tolerance))
	var worst []trial
	for left := int(testsPerWire * effort * float64(size)); left > 0; left -= 256 {
		rows := make([][]float64, min(left, 256))
		for i := range rows {
			rows[i] = l.randomExperiment(i)
		}
		worst = append(worst, l.try(rows)...)
		slices.SortStableFunc(worst, worstFirst)
		worst = worst[:min(len(worst), climbers)]
		if worst[len(worst)/2].error > limit {
			break
		}
	}
	for step := 0; step < int(climbsPerWire*effort*float64(size)) && worst[len(worst)/4].error <= limit; step++ {
		rows := make([][]float64, len(worst))
		for i, t := range worst {
			rows[i] = l.mutate(t.row)
		}
		for i, t := range l.try(rows) {
			// Otherwise a climber would stay wherever the noise was once lucky.
			if t.error >= worst[i].error-l.noise/2 {
				worst[i] = t
			}
		}
		slices.SortStableFunc(worst, worstFirst)
	}
	for _, t := range worst[:len(worst)/2] {
		if t.error > limit {
			l.errors = append(l.errors, t.row)
		}
	}
	if l.errors == nil {
		return "", false
	}
	return l.Pack(l.errors[0]), true
}

// randomExperiment draws the i-th test. Most free one gate under a path, where
// its error shows best; the rest free many, so that errors add up.
func (l *learner) randomExperiment(i int) []float64 {
	rng, cone := l.Rand(), l.net.Cone()
	var row []float64
	switch i % 8 {
	case 0:
		row = l.NewRow()
		chance := []float64{0.1, 0.25, 0.5}[rng.IntN(3)]
		for id := range row {
			if id != l.Output && rng.Float64() < chance {
				row[id] = l.randomValue()
			}
		}
	case 1, 2:
		row = l.randomValues(l.Wires)
		for range 1 + rng.IntN(5) {
			for id := l.Output; ; {
				row[id] = packed.Free
				inputs := l.wires[id].inputs
				if len(inputs) == 0 || rng.IntN(8) == 0 {
					break
				}
				id = inputs[rng.IntN(len(inputs))]
			}
		}
	default:
		// A gate that may lack an input is likelier to be wrong.
		w := &l.wires[cone[rng.IntN(len(cone))]]
		if other := &l.wires[cone[rng.IntN(len(cone))]]; len(other.inputs) < len(w.inputs) {
			w = other
		}
		x := make([]float64, len(w.inputs))
		for axis := range x {
			x[axis] = analoggate.Clamp(1.2*rng.Float64() - 0.1)
		}
		p := l.randomPath(w)
		if i%8 > 3 {
			p = l.shakeGently(w, p, x)
		}
		row = inject.Set(p.Apply(l.randomValues(l.Wires)), w.inputs, x) // so that a missing input shows
	}
	return l.trim(row)
}

// reached marks the wires that the hypothesis reads in an experiment.
func (l *learner) reached(row []float64) packed.Vector {
	reached := packed.NewVector(l.Wires)
	reached.Set(l.Output, true)
	for _, id := range slices.Backward(l.net.Cone()) {
		if reached.At(id) && row[id] == packed.Free {
			for _, input := range l.wires[id].inputs {
				reached.Set(input, true)
			}
		}
	}
	return reached
}

// trim frees random wires until an experiment may be asked, beginning with those
// that the hypothesis does not read.
func (l *learner) trim(row []float64) []float64 {
	if !l.shedUnread(row) {
		l.Shed(row, l.MaxFixed, func(int) bool { return false })
	}
	return row
}

// shedUnread frees wires that the hypothesis does not read, and reports whether that
// brings a row within the cap.
func (l *learner) shedUnread(row []float64) bool {
	return l.MaxFixed == l.Wires || l.Shed(row, l.MaxFixed, l.reached(row).At)
}

// shedOthers is like shedUnread, but keeps only what reading w through p must fix.
func (l *learner) shedOthers(row []float64, w *wire, p *path) {
	l.Shed(row, l.MaxFixed, func(id int) bool { return slices.Contains(w.inputs, id) || slices.Contains(p.Sides, id) })
}

// mutate changes a wire or two that the output reads: it nudges, redraws or frees
// a fixed one, or fixes a free one where it stands.
func (l *learner) mutate(from []float64) []float64 {
	rng := l.Rand()
	row, reached := slices.Clone(from), l.reached(from)
	var live []int
	for _, id := range l.net.Cone() {
		if reached.At(id) && id != l.Output && (row[id] != packed.Free || rng.IntN(4) == 0) {
			live = append(live, id)
		}
	}
	for range 1 + rng.IntN(2) {
		id := rng.IntN(l.Wires)
		if len(live) > 0 && rng.IntN(10) > 0 {
			id = live[rng.IntN(len(live))]
		}
		switch kind := rng.IntN(6); {
		case id == l.Output:
		case row[id] == packed.Free:
			row[id] = l.predicted(row)[id]
		case kind == 0:
			row[id] = packed.Free
		case kind == 1:
			row[id] = l.randomValue()
		default:
			row[id] = analoggate.Clamp(row[id] + rng.NormFloat64()*math.Pow(10, -0.6-1.5*rng.Float64()))
		}
	}
	return l.trim(row)
}

// predicted returns the value of every wire in the hypothesis.
func (l *learner) predicted(row []float64) []float64 {
	values := slices.Clone(row)
	l.net.Fill(values)
	return values
}
