package device

import (
	"cmp"
	"slices"

	"github.com/querylearn/querylearn/internal/algebra/gf"
	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/learn/search"
	"github.com/querylearn/querylearn/internal/model/bdd"
	"github.com/querylearn/querylearn/internal/model/device"
	"github.com/querylearn/querylearn/internal/session"
)

// advice completes the message of a run that has spent its computing.
const advice = "learn fewer outputs"

// An engine is the state of one run.
type engine struct {
	run      run
	vars     []int          // all the inputs
	field    *gf.Field      // of every automaton
	formulas *device.Device // the ports, and what algebra has found
	outputs  []*output
	evidence *evidence
	sample   []packed.Bits // asked before any output is learned; nil until then
	tester   tester
	packer   packer

	waiting []*output // those with requests
	work    int64     // done by the outputs and not yet charged
	held    int64     // bytes that their function learners take

	refits int // of formulas that were refuted
	seed   uint64
}

func newEngine(r run, blank *device.Device) *engine {
	vars, outputs := device.Width(blank.Inputs), device.Width(blank.Outputs)
	r.Hold(bytesPerInput*int64(vars) + bytesPerOutput*int64(outputs))
	e := &engine{run: r, vars: search.Range(vars), field: gf.Prime(2), formulas: new(*blank), evidence: newEvidence(vars, outputs)}
	e.packer.words, e.tester.engine, e.seed = packed.Words(vars), e, r.Rand().Uint64()
	for bit := range outputs {
		o := &output{engine: e, bit: bit}
		o.suppose(bdd.Constant(false))
		e.outputs = append(e.outputs, o)
	}
	return e
}

func (e *engine) learn() {
	done := false
	defer func() {
		for _, o := range e.outputs {
			o.stop()
		}
		if !done { // the session is unwinding the engine
			e.run.propose(e.model())
		}
	}()
	e.fitFormulas()
	for !done {
		e.settle()
		e.reportAbandoned()
		for _, o := range e.outputs {
			o.finished = true
		}
		done = !e.run.refute(e.model(), session.Tests[packed.Bits]{Harder: e.tester.harder})
	}
}

// settle learns until every output has passed the shared tests or been abandoned. A
// teacher takes the place of those tests, unless there is no use in asking it.
func (e *engine) settle() {
	for {
		e.record()
		e.reviewFormulas()
		if e.enumerates() {
			e.enumerate()
			return
		}
		e.startOutputs()
		if e.wake() {
			e.serve()
			continue
		}
		if e.run.HasTeacher() && !slices.ContainsFunc(e.outputs, (*output).abandoned) || e.tester.pass() {
			return
		}
	}
}

// startOutputs starts each output that has something to learn.
func (e *engine) startOutputs() {
	for _, o := range e.outputs {
		if o.next != nil || o.settled {
			continue
		}
		if e.sample == nil {
			e.survey()
		}
		o.start()
	}
}

// serve answers requests until there are none, or it is time to try every input.
func (e *engine) serve() {
	wakeAt, testAt := e.evidence.count, max(2*e.evidence.count, firstInterimTests)
	for len(e.waiting) > 0 && !e.enumerates() {
		e.round()
		if count := e.evidence.count; count > testAt {
			// The outputs that are ready must not wait for one that may never be.
			e.tester.pass()
			testAt = 2 * count
		} else if count > wakeAt+wakeAt/wakeGrowth {
			e.wake()
			wakeAt = count
		}
	}
}

// round packs the requests of the waiting outputs, asks them, and lets those outputs go
// on. An output that has had far more than another sits the round out.
func (e *engine) round() {
	turn := e.waiting
	e.waiting = nil
	least := slices.MinFunc(turn, func(a, b *output) int { return cmp.Compare(a.spent, b.spent) }).spent

	// The widest requests go first: they are the hardest to fit, and their backgrounds
	// matter most.
	slices.SortFunc(turn, func(a, b *output) int {
		return cmp.Or(len(b.requests[0].vars)-len(a.requests[0].vars), a.bit-b.bit)
	})
	served := turn[:0]
	for _, o := range turn {
		if o.spent > 2*least+int64(fairnessSlack) {
			e.waiting = append(e.waiting, o)
			continue
		}
		o.places = e.packer.add(o.places[:0], o.requests)
		served = append(served, o)
	}
	residues := e.ask(e.packer.take())
	for _, o := range served {
		o.answers = o.answers[:0]
		for _, place := range o.places {
			o.answers = append(o.answers, residues[place].At(o.bit))
		}
		o.resume()
	}
}

// wake shows the new evidence to the outputs that have settled, and reports whether any
// output now has requests.
func (e *engine) wake() bool {
	for _, o := range e.outputs {
		if o.settled && o.next != nil {
			o.resume()
		}
	}
	return len(e.waiting) > 0
}

// ask returns the residue on each query, and adds them to the evidence.
func (e *engine) ask(queries []packed.Bits) []packed.Bits {
	answers := e.run.AskAll(queries)
	for i, x := range queries {
		answers[i] = e.residue(x, answers[i])
	}
	e.record()
	return answers
}

// record brings the evidence up to date with the cache.
func (e *engine) record() {
	for e.evidence.count < e.run.Asked() {
		if e.evidence.count%lanes == 0 {
			e.charge()
		}
		x, y := e.run.Answer(e.evidence.count)
		e.evidence.add(x, e.residue(x, y))
		e.work += int64(len(e.vars) + len(e.outputs))
	}
}

// charge passes the work and the memory of the outputs on to the session.
func (e *engine) charge() {
	e.run.Hold(bytesPerInput*int64(len(e.vars)) + bytesPerOutput*int64(len(e.outputs)) + e.evidence.bytes() + e.held)
	work := e.work
	e.work = 0
	e.run.Spend(work, advice)
}

// model returns the device as it now stands.
func (e *engine) model() *device.Device {
	d := new(*e.formulas)
	d.Drivers = slices.Clone(d.Drivers)
	for _, o := range e.outputs {
		if source := o.h.Source(); source == nil || source.Root != bdd.False || !o.hasFormula {
			d.Drivers = append(d.Drivers, device.Driver{Part: device.Automaton{Machine: o.h}, Outputs: []int{o.bit}})
		}
		if !o.finished {
			d.Unfinished = append(d.Unfinished, o.bit)
		}
	}
	return d
}

// reportAbandoned ends the run if the function learner has given up on some output.
func (e *engine) reportAbandoned() {
	if i := slices.IndexFunc(e.outputs, (*output).abandoned); i >= 0 {
		e.run.Fail(fault.Errorf("%w", e.outputs[i].failure))
	}
}
