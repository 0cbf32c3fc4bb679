package diagnose

import (
	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/learn/inject"
	"github.com/querylearn/querylearn/internal/model/circuit"
	"github.com/querylearn/querylearn/internal/session"
)

type (
	experiment = packed.Experiment[int]
	gate       = circuit.Gate[int]
	fact       = inject.Fact
)

const free = packed.Free

// MaxValues is the size of the largest alphabet. A fact costs one experiment for
// each value.
const MaxValues = 1 << 10

type learner struct {
	*inject.Target[int]
	newGate NewGate

	h           *hypothesis
	wires       []wire
	descendants inject.Descendants
	clashing    []int // wires whose facts their inputs cannot explain
	tester      *tester
	prior       *inject.Prior
	proposed    int // the version last proposed
}

// A wire holds what is known about one gate of the target.
//
// Without a cap, the free wires of a fact are all descendants of its own, so the fact
// is an example for its gate. Under a cap it is one only for a gate whose inputs it fixes.
type wire struct {
	facts     []*fact
	vetted    map[experiment]bool // facts whose wires are zero unless they are inputs or sides
	clauses   [][]int             // each holds a true input or, under a cap, an ancestor
	raises    map[int]int         // for a proved input, a value at which it has raised the gate's
	conflicts int                 // more than any wire that it reads has
	fit       *fitting            // of the built-in learner
	custom    *custom             // the caller's learner
}

// Learn runs the engine. If newGate is not nil it replaces the built-in gate learner,
// and there must be no cap.
func Learn(t *inject.Target[int], newGate NewGate) { newLearner(t, newGate).learn() }

func newLearner(t *inject.Target[int], newGate NewGate) *learner {
	t.Reserve(t.Wires, 640)
	l := &learner{
		Target: t, newGate: newGate, h: newHypothesis(&t.Config), wires: make([]wire, t.Wires),
		descendants: inject.NewDescendants(t), prior: inject.NewPrior(t.Wires),
	}
	l.tester = newTester(l)
	for w := range l.wires {
		l.wires[w].vetted, l.wires[w].raises = map[experiment]bool{}, map[int]int{}
		l.settle(w)
	}
	return l
}

func (l *learner) learn() {
	l.tester.queue(l.Output)
	// A teacher's proof makes the full tests needless, so they wait until it has
	// failed to give one. Under a cap its counterexamples may be too large to use.
	trusting := l.HasTeacher() && !l.Capped()
	// In a deep circuit they cost far more to diagnose than a failed test does,
	// so the first sweep is run whenever they have used up about its cost.
	taught := 0
	for {
		l.tester.quick()
		if taught > sweepCost*l.Wires {
			taught = 0
			l.tester.sweepBoundaries()
		}
		cost := l.tester.cost()
		if !trusting && !l.Enumerates(cost) {
			l.tester.full()
		}
		model := l.model()
		e, _, found := l.Refute(model, session.Tests[experiment]{
			Cost:   cost,
			Search: func() (experiment, bool) { return inject.SparseError(l.Target, model) },
			Harder: l.tester.harder(),
		})
		switch {
		case found:
			before := l.Asked()
			l.absorb(e)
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

// absorb changes the hypothesis until it is right about e.
func (l *learner) absorb(e experiment) {
	for row := l.Unpack(e); l.Ask(e) != l.h.predict(row); e.Unpack(row) {
		w := l.blame(row)
		if !l.Capped() {
			l.minimize(w, row)
		}
		l.correct(w, row)
	}
	if l.h.version-l.proposed > l.Wires/16 {
		l.Propose(l.model())
	}
}

// correct records a witness against the gate of w and refits what it must.
func (l *learner) correct(w int, witness []int) {
	known := len(l.wires[w].facts)
	f := l.measure(w, witness, l.h.apply(w, witness))
	if len(l.wires[w].facts) == known {
		l.Fail(notACircuit("no gate for wire %d explains the answers", w))
	}
	if l.newGate != nil {
		// One example then rules out guesses that would each take a counterexample.
		l.explore(w, f, func(value int) int { return value + 1 })
	}
	l.settle(w)
	l.resolveClashes()
}

// model returns a copy of the hypothesis.
func (l *learner) model() *circuit.Network[int] {
	l.proposed = l.h.version
	net, err := circuit.NewMixed(l.Levels, l.Output, l.Connected(func(w int) gate { return l.h.gates[w] }, circuit.Unknown{}))
	l.Must(err)
	return net
}

// ask returns the target's answer to a row.
func (l *learner) ask(row []int) int {
	if v := row[l.Output]; v != free {
		return v
	}
	return l.Ask(l.Pack(row))
}

// askWith is ask with one more wire fixed.
func (l *learner) askWith(row []int, w, value int) int {
	defer func(old int) { row[w] = old }(row[w])
	row[w] = value
	return l.ask(row)
}

// spend charges the steps of fitting and testing gates.
func (l *learner) spend(steps int) { l.Charge(workPerStep*int64(steps), l.advice()) }

func (l *learner) advice() string {
	if l.newGate != nil {
		return "check that the GateLearner suits the target's gates, and raise Votes if the oracle is noisy"
	}
	return "give NewDiagnosisLearner a GateLearner that suits the target's widest gates, and raise Votes if the oracle is noisy"
}

func notACircuit(format string, args ...any) error {
	return fault.Promise(format+"; the target may have feedback (see NewNetworkLearner and Netlist.Unroll) or hidden state, or be noisy (raise Votes)", args...)
}
