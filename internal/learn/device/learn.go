package device

import (
	"cmp"
	"math"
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
	formulas *device.Device // the ports, and the formulas found so far
	outputs  []*output
	evidence *evidence
	sample   []packed.Bits // asked before any output is learned; nil until then
	tester   tester
	packer   packer

	waiting []*output // those with requests
	work    int64     // done by the outputs and not yet charged
	held    int64     // bytes that their function learners take

	wide      int    // the outputs whose learner has all the inputs
	interimAt int64  // what every waiting output has spent when the others are next tested
	refits    int    // of formulas that were refuted
	seed      uint64 // of every function learner
}

func newEngine(r run, blank *device.Device) *engine {
	vars, outputs := device.Width(blank.Inputs), device.Width(blank.Outputs)
	r.Hold(bytesPerInput*int64(vars) + bytesPerOutput*int64(outputs))
	e := &engine{run: r, vars: search.Range(vars), field: gf.Prime(2), formulas: new(*blank), evidence: newEvidence(vars, outputs)}
	e.packer.words, e.tester.engine, e.seed = packed.Words(vars), e, r.Rand().Uint64()
	e.interimAt = firstInterim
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
			e.run.propose(e.partialModel())
		}
	}()
	e.fitFormulas()
	for !done {
		done = e.step()
	}
}

// step makes a hypothesis of the whole device, and reports whether it has stood.
func (e *engine) step() (done bool) {
	if !e.advance() {
		e.enumerate()
		if e.run.refute(e.model(), session.Tests[packed.Bits]{}) { // it was made from every answer
			e.run.Fail(fault.Wrap(fault.ErrInconsistent, "one query had two answers; if the oracle is noisy, raise Votes"))
		}
		return true
	}
	if o := e.firstAbandoned(); o != nil {
		// The session cannot judge a model that is known to be wrong, so the Effort goes
		// on shared tests of the other outputs.
		if e.tester.pass(int(min(e.run.Effort(), math.MaxInt32))) {
			e.run.Fail(o.failure)
		}
		return false
	}
	// A query that one output asked has been a test of all the others.
	passed := e.run.Asked() - e.run.Asked()/len(e.outputs)
	return !e.run.refute(e.model(), session.Tests[packed.Bits]{Harder: e.tester.harder, Passed: passed})
}

// advance learns until every output is finished or abandoned. A teacher takes the place
// of the tests, unless there is no use in asking it. Advance reports false if it is time
// to try every input instead.
func (e *engine) advance() bool {
	for {
		e.record()
		e.reviewFormulas()
		if e.enumerates() {
			return false
		}
		e.startOutputs()
		e.wake()
		switch {
		case len(e.waiting) > 0:
			e.serve()
		case e.run.HasTeacher() && e.firstAbandoned() == nil:
			return true
		case slices.ContainsFunc(e.outputs, (*output).awaitsTests):
			e.tester.finalPass()
		default:
			return true
		}
	}
}

// startOutputs starts each output that has something to learn.
func (e *engine) startOutputs() {
	for _, o := range e.outputs {
		if o.stage != unstarted {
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
	wokenAt := e.evidence.count
	for len(e.waiting) > 0 && !e.enumerates() {
		least := slices.MinFunc(e.waiting, func(a, b *output) int { return cmp.Compare(a.spent, b.spent) }).spent
		if least > e.interimAt {
			// The outputs that are ready must not wait for those that may never be.
			e.interimAt = interimGrowth * least
			if slices.ContainsFunc(e.outputs, (*output).awaitsTests) {
				e.tester.pass(minSharedTests)
			}
			continue
		}
		e.round(2*least + fairnessSlack)
		if e.evidence.count > wokenAt+wokenAt/wakeGrowth {
			e.wake()
			wokenAt = e.evidence.count
		}
	}
}

// round packs the requests of the waiting outputs, asks them, and lets those outputs go
// on. One that has spent more than the allowance sits the round out.
func (e *engine) round(allowance int64) {
	turn := e.waiting
	e.waiting = nil

	// The widest requests go first: they are the hardest to fit, and their backgrounds
	// matter most.
	slices.SortFunc(turn, func(a, b *output) int {
		return cmp.Or(len(b.requests[0].vars)-len(a.requests[0].vars), a.bit-b.bit)
	})
	served := turn[:0]
	for _, o := range turn {
		if o.spent > allowance {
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

// wake shows the new evidence to the outputs that wait for it.
func (e *engine) wake() {
	for _, o := range e.outputs {
		if o.stage == settled || o.stage == following {
			o.resume()
		}
	}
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
	work := withCacheMisses(e.work, e.held)
	e.work = 0
	e.run.Spend(work, advice)
}

// withCacheMisses scales work for learners that hold so many bytes. Their estimates are
// for tables that stay in the processor's cache, and taking turns evicts those.
func withCacheMisses(work, held int64) int64 {
	return work + int64(float64(work)*min(1, float64(held)/halfSpeedBytes))
}

// model returns the device as it now stands.
func (e *engine) model() *device.Device {
	d := new(*e.formulas)
	d.Drivers = slices.Clone(d.Drivers)
	hasFormula := e.formulas.ByOutput()
	for bit, o := range e.outputs {
		for _, h := range o.automata() {
			if source := h.Source(); source == nil || source.Root != bdd.False || hasFormula[bit] == nil {
				d.Drivers = append(d.Drivers, device.Driver{Part: device.Automaton{Machine: h}, Outputs: []int{bit}})
			}
		}
	}
	return d
}

// partialModel returns the model of a run that has stopped early.
func (e *engine) partialModel() *device.Device {
	d := e.model()
	for bit, o := range e.outputs {
		if !o.stands() {
			d.Unfinished = append(d.Unfinished, bit)
		}
	}
	return d
}

func (e *engine) firstAbandoned() *output {
	for _, o := range e.outputs {
		if o.stage == abandoned {
			return o
		}
	}
	return nil
}
