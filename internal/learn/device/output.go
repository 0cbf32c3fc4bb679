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

	support []int                // the inputs known to matter, in increasing order
	base    packed.Vector        // a point with the rarer value; nil while tables serve
	h       *automaton.Automaton // the hypothesis, on the inputs of the device
	cursor  int                  // the block of the evidence to check next

	hasFormula, hasException bool

	settled            bool  // h agrees with the evidence that it has been shown
	finished           bool  // and has passed the shared tests
	failure            error // why the output was abandoned
	examined, summoned bool
	paths              *paths
	tested             int // paths of h that shared tests have taken

	spent    int64 // requests, and work counted in requests
	requests []request
	places   []int  // the query that holds each request
	answers  []bool // to the requests

	next   func() (struct{}, bool) // nil until the coroutine starts
	cancel func()
	yield  func(struct{}) bool
}

// stopped is the panic that unwinds a coroutine when the run is over.
type stopped struct{}

func (o *output) start() {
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

func (o *output) abandoned() bool { return o.failure != nil }

// learn returns only if the output is abandoned. Each pass ends with a larger support.
func (o *output) learn() {
	for o.failure == nil {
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
	if d := o.h.Source(); d != nil {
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

// awaitMistake lets the output settle until there is an entry that it gets wrong.
func (o *output) awaitMistake() (entry int) {
	entry = o.scan(len(o.engine.evidence.blocks))
	for entry < 0 {
		checked := o.engine.evidence.count
		o.settled = true
		o.pause()
		if o.summoned {
			o.summoned, o.settled = false, false
			return -1
		}
		o.cursor = checked / lanes
		entry = o.scan(len(o.engine.evidence.blocks) - o.cursor)
	}
	if o.settled {
		o.engine.tester.refuted(o, entry)
	}
	o.reopen()
	return entry
}

func (o *output) reopen() {
	o.engine.tester.passed = 0
	o.settled, o.examined, o.finished, o.paths, o.tested = false, false, false, nil, 0
}
