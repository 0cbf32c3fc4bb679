// Package diagnose learns a circuit of unknown fan-in from counterexamples
// (AACR section 5), and finds most of them itself.
//
// A counterexample is blamed on one gate and becomes a fact about it. Facts are
// measured on the target alone, so none is ever withdrawn. Each gate is fitted
// to its facts, and reads only wires that have had fewer conflicts (Algorithm 2).
// Tests then put each gate's telling inputs to it along the hypothesis's own
// paths to the output, while the other wires vary.
package diagnose

import (
	"context"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/circuit"
	"github.com/querylearn/querylearn/internal/session"
)

type (
	experiment = packed.Experiment[int]
	gate       = circuit.Gate[int]

	// A Run is the session that the engine works in.
	Run = session.Run[experiment, int, *circuit.Network[int]]
)

const free = packed.Free

// MaxValues is the size of the largest alphabet. A fact costs one experiment for
// each value.
const MaxValues = 1 << 10

// A Config describes the target. A bound of zero promises nothing.
type Config struct {
	Wires, Values, Output int
	FanIn, Depth          int
	MaxFixed              int

	// NewGate, if not nil, replaces the built-in gate learner. It needs
	// experiments that fix all wires but one.
	NewGate func(wire int, candidates []int) GateLearner
}

// Capped reports whether MaxFixed rules out some experiment of the engine's.
func (c Config) Capped() bool { return c.MaxFixed > 0 && c.MaxFixed < c.Wires-1 }

// A GateLearner mirrors the public interface.
type GateLearner interface {
	Gate() circuit.Gate[int]
	Update(ctx context.Context, in, allowed []int) (ok bool, err error)
}

type learner struct {
	*Run
	Config
	hypothesis

	wires       []wire
	descendants []packed.Vector // of each wire, as far as they are proved
	pending     []experiment    // answered, and perhaps counterexamples
	conflicted  []int           // wires whose facts their inputs cannot explain
	tester      *tester
	odds        odds

	compared [2][]int // scratch space of differences
	steps    []change // and of changes

	arena    packed.Arena
	proposed int   // the version last proposed
	bytes    int64 // held in facts and tests
	work     int64 // spent fitting gates
}

// A wire holds what is known about one gate of the target.
type wire struct {
	facts   []fact
	clauses [][]int     // each holds a true input or, under a cap, an ancestor
	pushes  map[int]int // for a proved input, a value at which it has raised the gate's
	fit     *fitting    // of the built-in learner
	pupil   *pupil      // the caller's learner
}

// Learn runs the engine.
func Learn(r *Run, cfg Config) { newLearner(r, cfg).learn() }

func newLearner(r *Run, cfg Config) *learner {
	l := &learner{Run: r, Config: cfg}
	n := int64(cfg.Wires)
	l.hold(n*n/8 + 512*n)
	l.hypothesis = newHypothesis(cfg)
	l.wires, l.compared = make([]wire, cfg.Wires), [2][]int{make([]int, n), make([]int, n)}
	for range l.wires {
		l.descendants = append(l.descendants, packed.NewVector(cfg.Wires))
	}
	l.tester = newTester(l)
	for w := range l.wires {
		l.settle(w)
	}
	return l
}

// sweepCost is about how many experiments a wire the first sweep of tests takes,
// with the diagnosis of its failures.
const sweepCost = 8

func (l *learner) learn() {
	l.tester.queue(l.Output)
	// A teacher's proof makes the full tests needless, so they wait until it has
	// failed to give one. Under a cap its counterexamples may be too large to use.
	trusting := l.HasTeacher() && !l.Capped()
	// In a deep circuit they cost far more to diagnose than a failed test does,
	// so the first sweep is run whenever they have used up about its cost.
	taught := 0
	for {
		if l.tester.quick(); taught > sweepCost*l.Wires {
			taught = 0
			l.tester.sweepTones()
		}
		tests := session.Tests[experiment]{Cost: l.tester.cost()}
		if !trusting && !l.Enumerates(tests.Cost) {
			l.tester.full()
		}
		e, _, found := l.Refute(l.model(), tests)
		switch {
		case found:
			before := l.Asked()
			l.absorb(e, false)
			taught += l.Asked() - before
		case l.Proved():
			return
		case trusting:
			trusting = false
		default:
			l.tester.checkRoom()
			return
		}
	}
}

// absorb changes the hypothesis until it is right about e, and about any other
// counterexample met on the way. The flag says that e leaves only a path free.
func (l *learner) absorb(e experiment, isPath bool) {
	l.pending = append(l.pending, e)
	row := make([]int, l.Wires)
	for len(l.pending) > 0 {
		top := l.pending[len(l.pending)-1]
		top.Unpack(row)
		if l.Ask(top) == l.predict(row) {
			l.pending = l.pending[:len(l.pending)-1]
			continue
		}
		w := l.blame(row)
		if !l.Capped() {
			l.minimize(w, row, !isPath && top == e)
		}
		l.correct(w, row)
	}
	if l.version-l.proposed > l.Wires/16 {
		l.Propose(l.model())
	}
}

// correct records a witness against the gate of w and refits what it must.
func (l *learner) correct(w int, witness []int) {
	known := len(l.wires[w].facts)
	f := l.measure(w, witness, l.apply(w, witness))
	if len(l.wires[w].facts) == known {
		l.Fail(notACircuit("no gate for wire %d explains the answers", w))
	}
	if l.NewGate != nil {
		// One example then rules out guesses that would each take a counterexample.
		l.explore(w, f, func(value int) int { return (value + 1) % l.Values })
	}
	l.settle(w)
	l.resolveConflicts()
}

// model returns a copy of the hypothesis.
func (l *learner) model() *circuit.Network[int] {
	l.proposed = l.version
	net, err := circuit.New(l.Values, l.Output, l.gates)
	l.Must(err)
	return net
}

func (l *learner) pack(row []int) experiment { return packed.PackRow(&l.arena, row) }

func (l *learner) unpack(e experiment) []int {
	row := make([]int, l.Wires)
	e.Unpack(row)
	return row
}

// ask returns the target's answer to a row.
func (l *learner) ask(row []int) int {
	if v := row[l.Output]; v != free {
		return v
	}
	return l.Ask(l.pack(row))
}

// askWith is ask with one more wire fixed.
func (l *learner) askWith(row []int, w, value int) int {
	defer func(old int) { row[w] = old }(row[w])
	row[w] = value
	return l.ask(row)
}

func (l *learner) hold(bytes int64) {
	l.bytes += bytes
	l.Hold(l.bytes)
}

// The steps spent fitting gates are bounded, so that a target with no structure
// is given up within a minute.
const (
	baseWork    = 1 << 32
	workPerWire = 1 << 23
)

// spend charges steps to the gate of w.
func (l *learner) spend(w, steps int) {
	l.Poll()
	if l.work += int64(steps); l.work > baseWork+workPerWire*int64(l.Wires) {
		l.Fail(l.tooIntricate(w))
	}
}

func (l *learner) tooIntricate(w int) error {
	if l.NewGate != nil {
		return fault.Limit("the GateLearner of wire %d has not settled on a gate; the target may have other kinds, or be noisy (raise Votes)", w)
	}
	return fault.Limit("the gate of wire %d has %d inputs so far and no short description; "+
		"give NewDiagnosisLearner a GateLearner that suits it, or raise Votes if the oracle is noisy", w, len(l.inputs[w]))
}

func notACircuit(format string, args ...any) error {
	return fault.Promise(format+"; the target may have feedback (see Netlist.Unroll) or hidden state, or be noisy (raise Votes)", args...)
}
