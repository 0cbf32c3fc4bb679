// Package analog learns an analog circuit from experiments on the circuit
// itself, not on a discretization of it.
//
// Errors are measured at the output. Fixing the free wires of an experiment to
// their predicted values, inputs first, turns the true answer into the predicted
// one, so the error is at most the sum of the steps. A table therefore needs only
// values that the output cannot tell from the true ones.
//
// Wires are learned from the output back. For each, the learner chooses probes
// on the hypothesis (probe.go), finds the inputs (inputs.go, shortcuts.go), reads
// the gate by inverting the probes' curves (read.go, curve.go) and fits patches
// to the readings (table.go, design.go, fit.go). Then it tests the whole (search.go,
// lipschitz.go) and traces each error to a wire (repair.go).
package analog

import (
	"math"
	"slices"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/analoggate"
	"github.com/querylearn/querylearn/internal/model/circuit"
	"github.com/querylearn/querylearn/internal/session"
)

type experiment = packed.Experiment[float64]

// A Run is the session of this engine.
type Run = session.Run[experiment, float64, *circuit.Network[float64]]

// MaxWires is the size of the largest circuit. Most searches fix every wire, so
// time grows with the square of their number.
const MaxWires = 10_000

// A Problem is what the caller said about the target. A bound of zero promises
// nothing.
type Problem struct {
	Wires, Output           int
	FanIn, Depth, Shortcuts int
	Reduced                 bool
	MaxFixed                int // at least 1

	Lipschitz, Tolerance, Noise float64
	Votes                       int
}

// A wire is what has been learned about one gate.
type wire struct {
	id int
	precision
	probes    []*probe
	inputs    []int // in increasing order; replaced, never changed
	witnesses []witness
	table     *analoggate.Table

	root     *cell
	samples  []*sample
	suspects [][]float64 // points to add to the samples
	clues    []clue      // for the next search for inputs
	blamed   int
	restarts int // of the table, on account of its readers

	grids         []int // points per axis in each block of the sweep
	swept, sloped bool  // the table has been through sweep and checkSlopes

	// The work that is due, in order.
	chooseProbes, findInputs, build bool
}

type learner struct {
	*Run
	Problem
	wires []wire
	net   *circuit.Network[float64]
	noise float64 // what is left of Noise after the votes

	arena       packed.Arena
	row, values []float64 // scratch
	held        int64     // bytes
	uncached    float64   // experiments
	effort      int64
	errors      [][]float64 // experiments that the last tests got wrong
}

// Initial returns the hypothesis before any answer.
func (p Problem) Initial() *circuit.Network[float64] {
	net, _ := circuit.New(0, p.Output, slices.Repeat([]circuit.Gate[float64]{unknown(nil)}, p.Wires))
	return net
}

func unknown(inputs []int) *analoggate.Table {
	return &analoggate.Table{In: inputs, Cells: []analoggate.Cell{{Patch: analoggate.Flat(len(inputs), 0.5)}}}
}

// Learn is the engine.
func (p Problem) Learn(r *Run) {
	l := &learner{Run: r, Problem: p}
	l.hold(256 * p.Wires)
	l.wires, l.row, l.values = make([]wire, p.Wires), l.newRow(), l.newRow()
	l.measureNoise()
	blank := unknown(nil)
	for id := range l.wires {
		l.wires[id] = wire{id: id, precision: precision{max(p.Tolerance/6-l.noise, p.Tolerance/12), l.noise}, table: blank}
	}
	l.wires[p.Output].chooseProbes = true
	l.publish()
	const maxRounds = 40
	for round := 0; ; round++ {
		l.settle()
		l.errors = nil
		e, found := l.refute(round)
		switch {
		case found && l.errors == nil:
			l.errors = [][]float64{l.unpack(e)}
		case found:
		case p.Lipschitz > 0 && slices.ContainsFunc(l.net.Cone(), func(id int) bool { return !l.wires[id].swept }):
			l.errors = l.sweep()
		case slices.ContainsFunc(l.wires, func(w wire) bool { return !w.certain() }):
			return // an edge may stand for a longer path, so the shape proves nothing
		default:
			l.Must(l.net.CheckShape(p.Depth, p.Shortcuts, p.Reduced))
			return
		}
		if round >= maxRounds && l.errors != nil {
			row := l.errors[0]
			l.failAt(row, fault.Limit("after %d repairs the model still predicts %.4g; %s", round, l.net.Eval(l.pack(row)), l.advice()), l.askRows(row)[0])
		}
		l.repair(l.errors)
	}
}

// refute looks for an error. A teacher cannot prove an analog model right, and
// keeps no margin for what it misses, so it is asked only after the search.
func (l *learner) refute(round int) (e experiment, found bool) {
	search := func() (experiment, bool) { return l.search(round) }
	if l.HasTeacher() {
		if l.Testing(func() { e, found = search() }); found {
			return e, true
		}
	}
	e, _, found = l.Refute(l.net, session.Tests[experiment]{Search: search})
	return e, found
}

func (l *learner) advice() string {
	settings := "Tolerance"
	if l.MaxFixed < l.Wires {
		settings = "MaxFixed or Tolerance"
	}
	return "raise " + settings + ", or check that the target is continuous and acyclic and that Noise covers its noise"
}

// settle does the work that is due, shallowest wires first, so that a wire's
// probes run through finished tables. At each depth it finds all the inputs before
// it builds, because a shortcut may show that a wire lies deeper.
func (l *learner) settle() {
	for {
		l.work(l.Wires)
		var w *wire
		depths, least := l.net.Depths(), math.MaxInt
		for _, id := range l.net.Cone() {
			next, rank := &l.wires[id], 2*depths[id]
			if !next.chooseProbes && !next.findInputs {
				if rank++; !next.build {
					continue
				}
			}
			if rank < least {
				w, least = next, rank
			}
		}
		switch {
		case w == nil:
			return
		case w.chooseProbes:
			w.chooseProbes = false
			if l.chooseProbes(w) {
				w.findInputs, w.build = true, true
			}
		case w.findInputs:
			clues := w.clues
			w.findInputs, w.clues = false, nil
			l.findInputs(w, clues)
		default:
			w.build = false
			l.build(w)
			for _, id := range w.inputs {
				l.wires[id].chooseProbes = true
			}
		}
	}
}

// rewire starts w's table again, as after a change of its inputs, and drops the
// probes that ran through it.
func (l *learner) rewire(w *wire) {
	w.table, w.root, w.samples, w.suspects, w.build = unknown(w.inputs), nil, nil, nil, true
	w.grids = nil
	l.publish()
	for id := range l.wires {
		above := &l.wires[id]
		above.swept = false // its share of the tolerance may have shrunk
		stale := func(p *probe) bool { return slices.Contains(p.path, w.id) }
		if slices.ContainsFunc(above.probes, stale) {
			above.probes, above.clues, above.chooseProbes = slices.DeleteFunc(above.probes, stale), nil, true
		}
	}
	w.chooseProbes = slices.ContainsFunc(w.probes, func(p *probe) bool { return p.touches(w.inputs) })
}

// publish makes the tables the current hypothesis.
func (l *learner) publish() {
	gates := make([]circuit.Gate[float64], l.Wires)
	for id := range gates {
		gates[id] = l.wires[id].table
	}
	net, err := circuit.New(0, l.Output, gates)
	if err != nil {
		l.Fail(fault.Promise("the target is not acyclic: %v", err))
	}
	l.net = net
	l.Propose(net)
}

// descendants marks the wires that w is known to feed, directly or not.
func (l *learner) descendants(w *wire) []bool {
	below := make([]bool, l.Wires)
	for _, id := range l.net.Order() {
		below[id] = slices.ContainsFunc(l.net.Inputs(id), func(input int) bool { return input == w.id || below[input] })
	}
	return below
}

// roundoff is the part of the tolerance by which an oracle may round its answers
// without calling that noise.
const roundoff = 0.005

// Slack returns how far an answer may lie from the truth.
func (p Problem) Slack() float64 { return p.Noise + roundoff*p.Tolerance }

// measureNoise fixes the output, which shows the noise on its own. The median of
// many votes is usually much nearer the truth than the bound on one answer, but
// not if the noise is biased, so that is measured.
func (l *learner) measureNoise() {
	if expected := votedNoise(l.Noise, l.Votes); expected > maxNoise*l.Tolerance+1e-15 {
		ratio := 3 * l.Noise / (maxNoise * l.Tolerance)
		l.Fail(fault.Limit("Noise is %v, which is too much for a Tolerance of %v; raise Tolerance to %.3g or Votes to %.0f",
			l.Noise, l.Tolerance, 1.01*expected/maxNoise, 2*math.Ceil(ratio*ratio/2)+1))
	}
	count := 8
	if l.Noise > 0 && l.Votes > 1 {
		count = 48
	}
	rows := make([][]float64, count)
	for i := range rows {
		rows[i] = l.newRow()
		rows[i][l.Output] = float64(i) / float64(count-1)
	}
	worst := 0.0
	for i, answer := range l.askRows(rows...) {
		l.checkFixedOutput(rows[i], answer)
		worst = max(worst, math.Abs(answer-rows[i][l.Output]))
	}
	l.noise = max(worst, votedNoise(l.Noise, l.Votes))
	if worst > 1.25*maxNoise*l.Tolerance {
		l.Fail(fault.Limit("after %d votes answers are still off by %.3g, which is too much for a Tolerance of %v; raise Votes or Tolerance", l.Votes, worst, l.Tolerance))
	}
}

func (l *learner) checkFixedOutput(row []float64, answer float64) {
	if math.Abs(answer-row[l.Output]) > l.Slack() {
		l.failAt(row, circuit.NotOutput[float64](l.Output), answer)
	}
}

// maxNoise is the most noise, after votes, as a fraction of the tolerance.
const maxNoise = 1.0 / 12

// votedNoise returns three standard deviations of the median of some answers whose
// errors are uniform up to noise.
func votedNoise(noise float64, votes int) float64 {
	return noise * min(1, 3/math.Sqrt(float64(votes)+2))
}

func (l *learner) tooFewFixed(w *wire) error {
	return fault.Limit("learning the gate of wire %d takes experiments that fix more than %d wires; raise MaxFixed", w.id, l.MaxFixed)
}

func (l *learner) newRow() []float64             { return packed.NewRow[float64](l.Wires) }
func (l *learner) pack(row []float64) experiment { return packed.PackRow(&l.arena, row) }

func (l *learner) unpack(e experiment) []float64 {
	row := l.newRow()
	e.Unpack(row)
	return row
}

// afford ends the run if more experiments would pass the planned bound.
func (l *learner) afford(count int) {
	if float64(l.Asked()+count)+l.uncached > l.MaxQueries() {
		l.Fail(fault.Limit("the target needs more than the %.3g experiments that its bounds should allow; check Lipschitz, FanIn and Depth", l.MaxQueries()))
	}
}

func (l *learner) ask(experiments []experiment) []float64 {
	l.afford(len(experiments))
	return l.AskAll(nil, experiments)
}

func (l *learner) packRows(rows [][]float64) []experiment {
	experiments := make([]experiment, len(rows))
	for i, row := range rows {
		l.work(l.Wires / 8)
		experiments[i] = l.pack(row)
	}
	return experiments
}

func (l *learner) askRows(rows ...[]float64) []float64 { return l.askWide(l.packRows(rows)) }

// askWide is for searches and tests. These fix most wires and seldom repeat, so in
// a large circuit they are not worth the memory to cache.
func (l *learner) askWide(experiments []experiment) []float64 {
	const maxCachedWires = 128
	if l.MaxFixed <= maxCachedWires {
		return l.ask(experiments)
	}
	l.afford(len(experiments))
	l.uncached += float64(len(experiments))
	return l.AskOnce(nil, experiments)
}

// failAt ends the run with an error that names an experiment.
func (l *learner) failAt(row []float64, err error, answers ...any) {
	l.Fail(&session.QueryError{Query: string(l.pack(row)), Answers: answers, Err: err})
}

// hold accounts for more memory.
func (l *learner) hold(bytes int) {
	l.held += int64(bytes)
	l.Hold(l.held)
}

// work counts effort in units of about one evaluation of a gate.
func (l *learner) work(units int) {
	l.Poll()
	l.effort += int64(units)
}
