package device

import (
	"iter"
	"math/bits"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/automaton"
	"github.com/querylearn/querylearn/internal/model/bdd"
)

// An output learns one bit of the residue. It runs as a coroutine, so that it reads like
// a learner with an oracle of its own, while the engine merges the requests of all.
//
// It must not call the session, but to read the cache: a limit would unwind the wrong
// stack, and Progress would run on the wrong goroutine.
type output struct {
	engine *engine
	bit    int

	support     []int                // the inputs known to matter, in increasing order
	base        packed.Vector        // a point with the rarer value; nil while a table serves
	h           *automaton.Automaton // the hypothesis, on the inputs of the device
	attempts    int                  // of the function learner
	refutations int                  // of the hypotheses on which this attempt has settled
	cursor      int                  // the block of the evidence to scan next
	checked     int                  // the entries that h is known to agree with

	stage    stage
	twin     *output // whose hypothesis serves instead of h, while it is following
	finished bool    // h has passed all its tests
	failure  error   // why the output was abandoned

	spent    int64 // requests, and work counted in requests
	requests []request
	places   []int  // the query that holds each request
	answers  []bool // to the requests

	next   func() (struct{}, bool)
	cancel func()
	yield  func(struct{}) bool
}

// A stage says what an output is doing.
type stage int

const (
	unstarted stage = iota
	solved          // it has a formula that has not been wrong, and no coroutine
	learning
	settled   // it waits for evidence against its hypothesis
	following // it waits for evidence that it differs from its twin
	abandoned
)

// stopped is the panic that unwinds a coroutine when the run is over.
type stopped struct{}

func (o *output) start() {
	o.stage = learning
	o.next, o.cancel = iter.Pull(func(yield func(struct{}) bool) {
		defer func() {
			if p := recover(); p != nil && p != (stopped{}) {
				panic(p)
			}
		}()
		o.yield = yield
		o.learn()
	})
	o.resume()
}

// resume runs the output until it has new requests, settles or is abandoned.
func (o *output) resume() {
	o.requests = o.requests[:0]
	o.next()
	if len(o.requests) > 0 {
		o.engine.waiting = append(o.engine.waiting, o)
	}
	o.engine.charge()
}

func (o *output) pause() {
	if !o.yield(struct{}{}) {
		panic(stopped{})
	}
}

func (o *output) stop() {
	if o.cancel != nil {
		o.cancel()
	}
}

func (o *output) awaitsTests() bool { return o.stage == settled && !o.finished }

// learn returns only if the output is abandoned. Each pass ends with a larger support.
func (o *output) learn() {
	for o.stage != abandoned {
		if len(o.support) <= maxTableVars {
			o.learnTable()
		} else {
			o.learnAutomaton()
		}
	}
}

// request adds to the next group of requests.
func (o *output) request(c cube, background packed.Bits) {
	o.requests = append(o.requests, request{c, background})
	o.spend(requestWork * int64(len(c.vars)))
	o.spent++
}

// askRequested returns the answers to the group, until the next is asked.
func (o *output) askRequested() []bool {
	if len(o.requests) == 0 {
		return nil
	}
	o.pause()
	return o.answers
}

// ask returns the value at x, with no input left open.
func (o *output) ask(x packed.Vector) bool {
	o.request(cube{o.engine.vars, packed.Pack(x)}, "")
	return o.askRequested()[0]
}

func (o *output) spend(work int64) {
	o.engine.work += work
	o.spent += work / workPerRequest
}

// suppose makes a diagram the hypothesis.
func (o *output) suppose(d *bdd.Diagram) { o.h = automaton.FromDiagram(o.engine.field, d) }

// mistake returns an entry of a block that the hypothesis gets wrong, or -1.
func (o *output) mistake(index int) int {
	b, steps := &o.engine.evidence.blocks[index], 1
	var accepted uint64
	if o.h.Source() != nil {
		d := o.h.Diagram()
		accepted = b.accepted(d, d.Root, b.used, &steps)
	} else {
		for lane := range bits.Len64(b.used) {
			if x, _ := o.engine.run.Answer(index*lanes + lane); o.h.Eval(x) {
				accepted |= 1 << lane
			}
		}
		states, _ := o.h.Size()
		steps = lanes * states
	}
	o.spend(stepWork * int64(steps))
	if wrong := accepted ^ b.outputs[o.bit]; wrong != 0 {
		return index*lanes + bits.TrailingZeros64(wrong)
	}
	return -1
}

// scan looks for a mistake in some blocks. It goes on from where it last stopped, so that
// a series of mistakes costs few passes.
func (o *output) scan(blocks int) int {
	all := len(o.engine.evidence.blocks)
	for range min(blocks, all) {
		o.cursor %= all
		entry := o.mistake(o.cursor)
		o.cursor++
		if entry >= 0 {
			return entry
		}
	}
	return -1
}

// recheck looks for a mistake among the entries that h has not been checked on.
func (o *output) recheck() (entry int) {
	v := o.engine.evidence
	o.cursor = o.checked / lanes
	entry = o.scan(len(v.blocks) - o.cursor)
	if entry < 0 {
		o.checked = v.count
	}
	return entry
}

// settle waits until there is an entry that h gets wrong, and returns it. It returns -1
// if the tester sets the output learning again instead, to run its own closing tests.
func (o *output) settle() (entry int) {
	entry = o.scan(len(o.engine.evidence.blocks))
	if entry < 0 {
		o.checked, o.stage = o.engine.evidence.count, settled
	}
	for entry < 0 {
		o.pause()
		if o.stage == learning {
			return -1
		}
		entry = o.recheck()
	}
	if o.stage == settled {
		o.refutations++
		o.engine.tester.refuted()
	}
	o.stage, o.finished = learning, false
	return entry
}
