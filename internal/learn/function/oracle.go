package function

import (
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/automaton"
	"github.com/querylearn/querylearn/internal/session"
)

// A Run is a session whose hypotheses are automata.
type Run = session.Run[packed.Bits, bool, *automaton.Automaton]

// An oracle asks a run's queries as points that its caller may go on to change.
type oracle struct {
	run      *Run
	arena    packed.Arena
	requests []packed.Bits
	answers  []bool
}

const advice = "choose a learner that suits the target: a hash or a multiplier has no small automaton"

func (o *oracle) spend(work int) { o.run.Spend(int64(work), advice) }

func (o *oracle) ask(x packed.Vector) bool { return o.run.Ask(o.arena.Pack(x)) }

// known returns the answer on x if that is cached.
func (o *oracle) known(x packed.Vector) (answer, ok bool) {
	o.spend(queryWork)
	return o.run.Known(o.arena.Pack(x))
}

// request adds x to the next batch.
func (o *oracle) request(x packed.Vector) { o.requests = append(o.requests, o.arena.Pack(x)) }

// askRequested returns the answers to the batch, which last until the next is asked.
func (o *oracle) askRequested() []bool {
	o.spend(queryWork * len(o.requests))
	o.answers, o.requests = o.run.AskAll(o.answers[:0], o.requests), o.requests[:0]
	return o.answers
}
