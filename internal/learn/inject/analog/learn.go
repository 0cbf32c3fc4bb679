package analog

import (
	"math"
	"slices"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/learn/inject"
	"github.com/querylearn/querylearn/internal/model/analoggate"
	"github.com/querylearn/querylearn/internal/model/circuit"
	"github.com/querylearn/querylearn/internal/session"
)

type experiment = packed.Experiment[float64]

// MaxWires is the size of the largest circuit. Most searches fix every wire, so
// time grows with the square of their number.
const MaxWires = 10_000

// An Accuracy is what the caller said about the gates and the answers.
type Accuracy struct {
	Lipschitz, Tolerance, Noise float64 // the first may be zero, which promises nothing
	Votes                       int
}

// A wire is what has been learned about one gate.
type wire struct {
	id int
	precision
	paths     []*path
	inputs    []int // in increasing order; replaced, never changed
	witnesses []witness
	gate      circuit.Gate[float64]

	root       *cell
	samples    []*sample
	suspects   [][]float64 // points to add to the samples
	clues      []clue      // for the next search for inputs
	blamed     int
	restarts   int // of the table, on account of its readers
	traceSteps int // at which its curves are first evaluated

	grids         []int // points per axis in each block of the sweep
	swept, sloped bool  // the table has been through sweep and checkSlopes

	// The work that is due, in order.
	choosePaths, findInputs, build bool
}

type learner struct {
	*inject.Target[float64]
	Accuracy
	wires []wire
	net   *circuit.Network[float64]
	noise float64 // what is left of Noise after the votes

	row, values []float64   // scratch
	uncached    float64     // experiments
	errors      [][]float64 // experiments that the last tests got wrong
}

// Unknown is the gate of a wire that nothing is known about.
var Unknown circuit.Gate[float64] = &analoggate.Formula{Kind: analoggate.Unknown}

// flat returns the gate that stands in while one is being built.
func flat(inputs []int) *analoggate.Table {
	return &analoggate.Table{In: inputs, Cells: []analoggate.Cell{{Patch: analoggate.Flat(len(inputs), 0.5)}}}
}

// Learn is the engine.
func Learn(t *inject.Target[float64], a Accuracy) {
	l := &learner{Target: t, Accuracy: a}
	l.Reserve(l.Wires, 256)
	l.wires, l.row, l.values = make([]wire, l.Wires), l.NewRow(), l.NewRow()
	l.measureNoise()
	blank := flat(nil)
	for id := range l.wires {
		l.wires[id] = wire{id: id, precision: precision{max(firstShare*l.Tolerance-l.noise, firstShare*l.Tolerance/2), l.noise}, gate: blank, traceSteps: firstTraceSteps}
	}
	l.wires[l.Output].choosePaths = true
	l.publish()
	for round := 0; ; round++ {
		l.settle()
		l.errors = nil
		e, found := l.refute(round)
		switch {
		case found && l.errors == nil:
			l.errors = [][]float64{l.Unpack(e)}
		case found:
		case l.Lipschitz > 0 && slices.ContainsFunc(l.net.Cone(), func(id int) bool { return !l.wires[id].swept }):
			l.errors = l.sweep()
		default:
			l.finish()
			return
		}
		if round >= maxRounds && l.errors != nil {
			row := l.errors[0]
			l.failAt(row, fault.Limit("after %d repairs the model still predicts %.4g; %s", round, l.net.Eval(l.Pack(row)), advice), l.askRows(row)[0])
		}
		l.repair(l.errors)
	}
}

// finish vets a model that has passed its tests against the cap and the bounds.
func (l *learner) finish() {
	certain := true
	for _, id := range l.net.Cone() {
		w := &l.wires[id]
		if needed := l.neededFixed(w); needed > l.MaxFixed {
			l.Fail(l.CapTooSmall(id, needed))
		}
		certain = certain && w.certain()
	}
	if len(l.wires[l.Output].inputs) == 0 {
		l.Must(l.CheckConstant())
	}
	if certain { // else an edge may stand for a longer path, so the shape proves nothing
		l.Must(l.net.CheckShape(l.Depth, l.Shortcuts, l.Reduced))
	}
}

// refute looks for an error. A teacher cannot prove an analog model right, and
// keeps no margin for what it misses, so it is asked only after the search.
func (l *learner) refute(round int) (e experiment, found bool) {
	search := func() (experiment, bool) { return l.search(round) }
	if l.HasTeacher() {
		l.Testing(func() { e, found = search() })
		if found {
			return e, true
		}
	}
	e, _, found = l.Refute(l.net, session.Tests[experiment]{Search: search})
	return e, found
}

const advice = "raise Tolerance or any MaxFixed, or check that the target is continuous and acyclic and that Noise covers its noise"

// settle does the work that is due, shallowest wires first, so that a wire's
// paths run through finished tables. At each depth it finds all the inputs before
// it builds, because a shortcut may show that a wire lies deeper.
func (l *learner) settle() {
	for {
		l.Poll()
		var w *wire
		depths, least := l.net.Depths(), math.MaxInt
		for _, id := range l.net.Cone() {
			next, rank := &l.wires[id], 2*depths[id]
			if !next.choosePaths && !next.findInputs {
				if !next.build {
					continue
				}
				rank++
			}
			if rank < least {
				w, least = next, rank
			}
		}
		switch {
		case w == nil:
			return
		case w.choosePaths:
			w.choosePaths = false
			if l.choosePaths(w) {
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
				l.wires[id].choosePaths = true
			}
		}
	}
}

// rewire starts w's table again, as after a change of its inputs, and drops the
// paths that ran through it.
func (l *learner) rewire(w *wire) {
	w.gate, w.root, w.samples, w.suspects, w.build = flat(w.inputs), nil, nil, nil, true
	w.grids = nil
	l.publish()
	for id := range l.wires {
		above := &l.wires[id]
		above.swept = false // its share of the tolerance may have shrunk
		stale := func(p *path) bool { return slices.Contains(p.Wires[1:], w.id) }
		if slices.ContainsFunc(above.paths, stale) {
			above.paths, above.clues, above.choosePaths = slices.DeleteFunc(above.paths, stale), nil, true
		}
	}
	w.choosePaths = slices.ContainsFunc(w.paths, func(p *path) bool { return p.Touches(w.inputs) })
}

// publish makes the tables the current hypothesis.
func (l *learner) publish() {
	gates := l.Connected(func(id int) circuit.Gate[float64] { return l.wires[id].gate }, Unknown)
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

// tooFewFixed returns the error for a wire that cannot be read under the cap.
func (l *learner) tooFewFixed(w *wire) error {
	return l.CapTooSmall(w.id, max(l.neededFixed(w), l.MaxFixed+1))
}

// spend charges work, in units of about one evaluation of a gate.
func (l *learner) spend(units int) {
	l.Charge(workPerUnit*int64(units), advice)
}
