package device

// This file runs the function learner on the support of one output.

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/learn/function"
	"github.com/querylearn/querylearn/internal/learn/search"
	"github.com/querylearn/querylearn/internal/model/automaton"
	"github.com/querylearn/querylearn/internal/model/bdd"
	"github.com/querylearn/querylearn/internal/session"
)

// errWidened ends an attempt whose support has grown.
var errWidened = errors.New("the support has grown")

// An attempt is a run of the function learner, whose variables are a support. Its
// session is private: the answers in it are true only if no other input matters, so they
// are dropped when one does, and the next attempt starts from this one's hypothesis.
type attempt struct {
	output     *output
	support    []int
	background packed.Bits
	run        *function.Run
	patience   search.Patience // of the closing tests

	work, bytes int64   // of the run, that the engine has been told of
	doubt       float64 // a request is repeated each time this reaches one
	scannedAt   int     // a number of queries asked
}

// learnAutomaton returns when the support has grown or the output is abandoned.
func (o *output) learnAutomaton() {
	e := o.engine
	if o.base == nil {
		o.followTwins()
	}
	if 100*len(o.support) > wideSupportPercent*len(e.vars) || o.attempts >= maxNarrowAttempts {
		e.wide++
		o.support = e.vars // little could share its queries, and the learner finds inputs itself
	}
	o.attempts, o.refutations = o.attempts+1, 0
	a := &attempt{output: o, support: o.support}
	guide := function.Guide{Refute: a.refute, Peek: a.peek}
	if o.base == nil {
		o.base = packed.NewVector(len(e.vars)) // at once, so that its twins follow it
		o.chooseBase().Unpack(o.base)
	} else if o.h.Source() != nil && o.h.Diagram().Size() > 0 {
		guide.Start = a.localize(o.h.Diagram())
	}
	a.background = packed.Pack(o.base)
	guide.Base = project(a.background, a.support).values.Vector(len(a.support))

	cfg := session.Config[bool]{
		Domain: session.Domain[bool]{Size: math.Inf(1)},
		Batch:  a.answer,
		Query: func(ctx context.Context, query string) (bool, error) {
			var answer [1]bool
			_, err := a.answer(ctx, []string{query}, answer[:])
			return answer[0], err
		},
		// The limits are the engine's, but for those on the size of a hypothesis.
		MaxQueries: math.MaxInt64, MaxMemory: math.MaxInt64, MaxRounds: math.MaxInt, MaxWork: e.run.MaxWork(),
		Workers: 1, BatchSize: math.MaxInt, Votes: 1,
		Seed: e.seed,
	}
	_, _, err := session.Learn(e.run.Context(), cfg, nil, o.h, func(r *function.Run) {
		a.run = r
		function.LearnGuided(r, len(a.support), e.field, guide)
	})
	e.held -= a.bytes
	if !errors.Is(err, errWidened) {
		o.stage, o.failure = abandoned, err
	}
}

// chooseBase returns a point with the rarer value, near which the output is sensitive.
func (o *output) chooseBase() packed.Bits {
	e, trues := o.engine, 0
	for _, x := range e.sample {
		o.request(cube{e.vars, x}, "")
	}
	values := o.askRequested()
	for _, value := range values {
		trues += int(bdd.Leaf(value))
	}
	rarer := 2*trues < len(values)
	if i := slices.Index(values, rarer); i >= 0 {
		return e.sample[i]
	}
	x, _ := e.run.Answer(e.evidence.find(cube{}, o.bit, rarer))
	return x
}

// localize returns d on the variables of the attempt.
func (a *attempt) localize(d *bdd.Diagram) *bdd.Diagram {
	local := &bdd.Diagram{Nodes: d.Nodes, Root: d.Root}
	for _, input := range d.Order {
		variable, _ := slices.BinarySearch(a.support, input)
		local.Order = append(local.Order, variable)
	}
	return local
}

// answer is the oracle of the attempt. It asks a few queries twice, with another
// background, lest the learner take the effect of an unknown input for structure.
func (a *attempt) answer(_ context.Context, queries []string, answers []bool) (int, error) {
	o, e := a.output, a.output.engine
	a.account()
	for _, q := range queries {
		o.request(cube{a.support, packed.Bits(q)}, a.background)
	}
	var repeated []int
	for i := 0; i < len(queries) && len(a.support) < len(e.vars); i++ {
		a.doubt += 1 / float64(firstRepeatPeriod+a.run.Asked()/repeatDecay)
		if a.doubt >= 1 {
			a.doubt--
			repeated = append(repeated, i)
			o.request(cube{a.support, packed.Bits(queries[i])}, e.tester.background())
		}
	}
	all := o.askRequested()
	for k, i := range repeated {
		if again := all[len(queries)+k]; again != all[i] {
			o.widen(e.evidence.find(cube{a.support, packed.Bits(queries[i])}, o.bit, again))
			return 0, errWidened
		}
	}
	return copy(answers, all[:len(queries)]), nil
}

// account tells the engine what the function learner has used.
func (a *attempt) account() {
	work, bytes := a.run.Work(), a.run.Memory()
	a.output.spend(work - a.work)
	a.output.engine.held += bytes - a.bytes
	a.work, a.bytes = work, bytes
}

// refute is the equivalence query of the attempt. It tries the evidence, which is free,
// then a few of the learner's own tests, and then lets the output settle.
//
// The learner's closing tests are dear, so they wait until the shared ones have passed.
// But they find the errors of a large automaton far sooner than those, so they come first
// once the output has settled in vain.
func (a *attempt) refute(h *automaton.Automaton, test func(patience int, thorough bool) []packed.Bits) []packed.Bits {
	if mistakes := a.scan(h); mistakes != nil {
		return mistakes
	}
	o, states := a.output, statesOf(h)
	closed := false
	closingTests := func() []packed.Bits {
		before := a.run.Asked()
		mistakes := test(a.patience.Tests(a.closingFloor(states)), true)
		if len(mistakes) > 0 {
			a.patience.Refuted(a.run.Asked() - before)
		}
		closed = true
		return mistakes
	}
	mistakes := test(lightTests+states/statesPerLightTest, false)
	if len(mistakes) == 0 && o.refutations >= maxRefutations {
		mistakes = closingTests()
	}
	for len(mistakes) == 0 {
		a.account()
		if entry := o.settle(); entry >= 0 {
			return a.counterexample(entry)
		}
		if !closed {
			mistakes = closingTests()
		}
		o.finished = len(mistakes) == 0
	}
	return mistakes
}

// closingFloor returns the fewest random tests of its own that the learner's last hypothesis
// must pass. Those that can find a missing input share a number among them.
func (a *attempt) closingFloor(states int) int {
	e, tests := a.output.engine, ownTests+ownTestsPerState*states+a.run.Asked()/ownTestsDivisor
	if len(a.support) == len(e.vars) {
		tests += wideTests / e.wide
	}
	return tests
}

// peek is refute's free part. The learner may put off a counterexample, so peek gives
// another only after some query, or the two could pass one back and forth for ever.
func (a *attempt) peek(d *bdd.Diagram) []packed.Bits {
	if a.run.Asked() == a.scannedAt {
		return nil
	}
	return a.scan(automaton.FromDiagram(a.output.engine.field, d))
}

// scan makes h the hypothesis, and checks it on as much evidence as the queries since the
// last scan make worthwhile.
func (a *attempt) scan(h *automaton.Automaton) []packed.Bits {
	o := a.output
	o.h = h.Rename(a.support)
	blocks := minScanBlocks + (a.run.Asked()-a.scannedAt)*scansPerQuery/lanes
	a.scannedAt = a.run.Asked()
	if entry := o.scan(blocks); entry >= 0 {
		return a.counterexample(entry)
	}
	return nil
}

func statesOf(h *automaton.Automaton) int {
	if d := h.Source(); d != nil {
		return d.Size()
	}
	states, _ := h.Size()
	return states
}

// counterexample returns an entry that the hypothesis gets wrong, as the learner sees it.
// If the mistake is due to inputs that the learner lacks, it ends the attempt instead.
func (a *attempt) counterexample(entry int) []packed.Bits {
	o, e := a.output, a.output.engine
	x, _ := e.run.Answer(entry)
	e.tester.remember(x)
	q := project(x, a.support).values
	if a.run.Ask(q) != e.evidence.value(entry, o.bit) {
		o.widen(entry)
		a.run.Fail(errWidened)
	}
	return []packed.Bits{q}
}
