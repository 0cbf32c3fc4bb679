package session

// This file spends Settings.Effort on a hypothesis that has passed its engine's own
// tests. The answers are kept apart from the cache, since an engine takes the size of
// the cache as the measure of how hard its target is.

import (
	"iter"
	"math/rand/v2"

	"github.com/querylearn/querylearn/internal/base/intern"
)

// An effort says how many tests of each kind one hypothesis gets.
type effort struct {
	general int // from Domain.Tests; the same for every hypothesis, so paid for once
	guided  int // from Tests.Harder
	sampled int // fresh, for the bound on the error
	repeats int // cached answers that are asked again
}

// The shares of the Effort, as divisors. The general tests get the rest.
const (
	guidedShare  = 4
	sampledShare = 8
	repeatShare  = 8
)

// planEffort shares out the Effort. It leaves half of what MaxQueries still allows,
// so that the engine can mend an error that the tests find.
func (r *Run[Q, A, M]) planEffort(own Tests[Q]) effort {
	spare := float64(r.Spare())
	if r.cfg.Epsilon > 0 && !r.cfg.Cheap {
		spare -= SampleSize(r.cfg.Epsilon, ProbableDelta(r.cfg.Delta), r.samplings+1)
	}
	spare = max(spare/2, 0)
	total := int(min(float64(r.cfg.effortTests()), float64(len(r.tried.answers))+spare, intern.MaxLen))
	if size := len(r.cfg.Domain.Sample(r.auditor.rng)); size > bytesPerTest {
		total /= size / bytesPerTest
	}

	e := effort{sampled: int(min(float64(total/sampledShare), spare/sampledShare)), repeats: min(total/repeatShare, r.Asked())}
	rest := total - e.sampled - e.repeats - min(own.Passed, total/guidedShare)
	switch {
	case r.cfg.Domain.Tests == nil:
		e.guided = rest
	case own.Harder != nil:
		e.guided = total / guidedShare
	}
	e.general = rest - e.guided
	return e
}

// onlySamples reports whether the run learns from random examples alone, which rules out
// tests of the session's choosing.
func (c *Config[A]) onlySamples() bool { return c.CounterexamplesOnly && c.Epsilon > 0 }

// effortTests returns how many queries the Effort pays for if their votes agree.
func (c *Config[A]) effortTests() int64 { return c.Effort / int64(c.Votes/2+1) }

// maxFailures is how many errors the general tests gather at once. Each that is known
// beforehand saves the engine a round of its own tests.
const maxFailures = 64

// The streams of randomness. Each purpose has its own, so that Checks and Effort do
// not change what an engine asks.
const (
	engineStream = iota + 1
	auditStream
	generalStream
	callerStream
)

func (r *Run[Q, A, M]) spendEffort(h M, own Tests[Q]) (q Q, found bool) {
	r.effort = r.planEffort(own)
	general := func(count int) {
		if tests := r.cfg.Domain.Tests; tests != nil && count > 0 && len(r.failures) == 0 {
			r.try(h, typed[Q](tests(rand.New(rand.NewPCG(r.cfg.Seed, generalStream)))), count, maxFailures)
		}
	}
	general(r.effort.general)
	if len(r.failures) == 0 && r.effort.guided > 0 {
		if unused := r.effort.guided - r.try(h, own.Harder(r.effort.guided), r.effort.guided, 1); unused > 0 {
			general(r.effort.general + unused)
		}
	}
	return r.nextFailure(h)
}

// minCallersTests is how many of the caller's tests are run however small the Effort.
// There must be some bound, since the sequence may be endless.
const minCallersTests = 1 << 12

func (c *Config[A]) callersTests() int64 { return max(c.effortTests(), minCallersTests) }

func (r *Run[Q, A, M]) runCallersTests(h M) (q Q, found bool) {
	if r.cfg.Tests == nil {
		return q, false
	}
	tests := r.cfg.Tests(h, rand.New(rand.NewPCG(r.cfg.Seed, callerStream)))
	count := min(r.cfg.callersTests(), int64(len(r.tried.answers))+r.Spare()/2, intern.MaxLen)
	r.try(h, typed[Q](tests), int(count), 1)
	return r.nextFailure(h)
}

func typed[Q ~string](tests iter.Seq[string]) iter.Seq[Q] {
	return func(yield func(Q) bool) {
		for q := range tests {
			if !yield(Q(q)) {
				return
			}
		}
	}
}

// A testLog keeps the answers to tests, so that later hypotheses get them free.
type testLog[Q ~string, A comparable] struct {
	queries *intern.Table
	answers []A
	passes  []int32 // the last pass that gave each
	pass    int32

	answerBytes int64
}

// A labelled query has its answer.
type labelled[A comparable] struct {
	query  string
	answer A
}

const (
	// repeatsPerTest ends a sequence that has little but repeats left to give.
	repeatsPerTest = 4

	// bytesPerTest keeps the time for very long queries in bounds: where a random one is
	// some times longer, there are so many times fewer tests.
	bytesPerTest = 1 << 12

	logShare = 8 // of MaxMemory, as a divisor
)

// try gives h up to count different tests, and adds those that it gets wrong to the
// failures. It stops early once it has enough of them. It returns how many it gave.
func (r *Run[Q, A, M]) try(h M, tests iter.Seq[Q], count, enough int) (total int) {
	log := &r.tried
	log.pass++
	room := min(r.cfg.MaxMemory/logShare, r.freeMemory()/2)
	spare := r.Spare() / 2
	var fresh, given []Q
	var answers []A
	inGroup := map[Q]bool{}
	for group := range inGroups(r.unasked(tests, count), 0, maxGroup) {
		clear(inGroup)
		fresh, given, answers = fresh[:0], given[:0], answers[:0]
		for _, q := range group {
			if i := log.queries.Find(string(q)); i >= 0 {
				given, answers = append(given, q), append(answers, log.answers[i])
			} else if !inGroup[q] && int64(len(fresh)) < spare {
				fresh, inGroup[q] = append(fresh, q), true
			}
		}
		spare -= int64(len(fresh))
		answers = r.AskOnce(answers, fresh)
		log.add(fresh, answers[len(given):], room)
		given = append(given, fresh...)
		r.noteFailures(h, given, answers)
		total += len(group)
		if len(r.failures) >= enough {
			break
		}
	}
	return total
}

// unasked yields the first count tests that are not cached, and that the log does not
// show to have been given in this pass.
func (r *Run[Q, A, M]) unasked(tests iter.Seq[Q], count int) iter.Seq[Q] {
	return func(yield func(Q) bool) {
		left, repeats := count, repeatsPerTest*int64(count)
		for q := range tests {
			if left <= 0 || repeats <= 0 {
				return
			}
			r.Poll()
			if _, known := r.Known(q); known || r.tried.repeats(q) {
				repeats--
				continue
			}
			left--
			if !yield(q) {
				return
			}
		}
	}
}

// repeats reports whether the present pass has given a test, and notes that it has now.
func (t *testLog[Q, A]) repeats(q Q) bool {
	i := t.queries.Find(string(q))
	if i < 0 {
		return false
	}
	repeated := t.passes[i] == t.pass
	t.passes[i] = t.pass
	return repeated
}

// add enters new tests while the log takes fewer bytes than room.
func (t *testLog[Q, A]) add(qs []Q, answers []A, room int64) {
	for i, q := range qs {
		if t.queries.Bytes()+int64(len(t.answers))*t.answerBytes >= room {
			return
		}
		t.queries.Add(string(q))
		t.answers, t.passes = append(t.answers, answers[i]), append(t.passes, t.pass)
	}
}

func (r *Run[Q, A, M]) noteFailures(h M, qs []Q, answers []A) {
	for len(r.failures) < maxFailures {
		i := r.firstWrong(h, qs, answers)
		if i < 0 {
			return
		}
		r.failures = append(r.failures, labelled[A]{string(qs[i]), answers[i]})
		qs, answers = qs[i+1:], answers[i+1:]
	}
}

// nextFailure returns a test that an earlier hypothesis failed and h fails too. It asks
// that query again first: among so many tests, a rare false answer is likelier than a
// rare error, and the engine would build it into the model.
func (r *Run[Q, A, M]) nextFailure(h M) (q Q, found bool) {
	for len(r.failures) > 0 {
		f := r.failures[0]
		r.failures = r.failures[1:]
		if r.cfg.Domain.Agrees(h.Eval(Q(f.query)), f.answer) {
			continue
		}
		r.remember(f.query, f.answer, errUnsteady)
		if r.mayCheck {
			r.confirm([]int{r.queries.Find(f.query)}, errUnsteady)
		}
		return Q(f.query), true
	}
	return q, false
}
