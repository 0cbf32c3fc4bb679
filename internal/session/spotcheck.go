package session

// This file compares a journal with the live oracle: a few answers when it is opened,
// and, if no Target vouches for it, those that a guarantee would rest on.

import (
	"math/rand/v2"
	"slices"

	"github.com/querylearn/querylearn/internal/base/fault"
)

var (
	errStale  = fault.Wrap(fault.ErrInvalid, "the journal disagrees with the oracle: the target has changed, or it is noisy and needs Votes: %w", fault.ErrInconsistent)
	errGlitch = fault.Wrap(fault.ErrInvalid, "one answer in the journal disagrees with the oracle, and the next run will ask it afresh; if the target has changed, start a new journal: %w", fault.ErrInconsistent)
)

// spotPool bounds the entries from which spot checks are chosen.
const spotPool = 1 << 14

// spotCheck asks again a few of the queries that the journal would settle alone.
// Even a run on counterexamples does, or it would mix two targets in one file.
// It takes each different answer in turn, since a change often shows only in
// the rare one.
func (l *line[A]) spotCheck() {
	if l.cfg.Checks == 0 || l.cfg.Query == nil {
		return
	}
	p := l.replay
	var pool []labelled[A]
	rng := rand.New(rand.NewPCG(l.cfg.Seed, uint64(len(p.ballots))))
	stride := len(p.queues)/spotPool + 1
	for _, k := range rng.Perm(len(p.queues) / stride) {
		pool = l.appendRecorded(pool, k*stride)
	}
	for _, k := range rng.Perm(min(len(p.counterexamples), spotPool)) {
		if v := p.counterexamples[k]; l.admits(v.Query) {
			pool = append(pool, labelled[A]{v.Query, v.Answer})
		}
	}
	ranks, counts := map[string]int{}, map[A]int{} // among the entries with the same answer
	for _, entry := range pool {
		ranks[entry.query] = counts[entry.answer]
		counts[entry.answer]++
	}
	slices.SortStableFunc(pool, func(a, b labelled[A]) int { return ranks[a.query] - ranks[b.query] })
	// Most of a small budget is left for making progress.
	l.recheck(pool, int(min(int64(len(pool)), int64(l.cfg.Checks+3)/4, l.unspent()/4)))
	l.heard, l.variety = false, false // as in the run that is replayed
}

// appendRecorded appends the query of the given number to dst, if the journal settles it
// alone. Otherwise live votes outnumber the old ones.
func (l *line[A]) appendRecorded(dst []labelled[A], number int) []labelled[A] {
	query := l.replay.queries.At(number)
	if a, taken := l.nextVerdict(l.replay.appendBallots(nil, number)); taken > 0 && l.admits(query) {
		return append(dst, labelled[A]{query, a})
	}
	return dst
}

func (l *line[A]) admits(query string) bool {
	return l.cfg.Domain.Admit == nil || l.cfg.Domain.Admit(query) == nil
}

// recheck asks the first count entries again, and ends the run if any answer has changed.
//
// One change among many may be a glitch of the run that recorded it. Then the live answer
// is recorded too, which makes the query disputed. A file that shows more is left as it is.
func (l *line[A]) recheck(entries []labelled[A], count int) {
	before, after := l.askLive(entries[:count])
	first, changed := l.firstChanged(before, after)
	if changed == 0 {
		return
	}
	query := entries[first].query
	number := l.replay.queries.Find(query)
	isGlitch := changed == 1 && number >= 0 && len(l.replay.appendBallots(nil, number)) == 1
	if isGlitch {
		more := min(int64(len(entries)-count), int64(thoroughAudit*l.cfg.Checks), l.unspent())
		_, changed = l.firstChanged(l.askLive(entries[count:][:more]))
		isGlitch = changed == 0
	}
	if !isGlitch {
		l.Fail(queryError(query, errStale, before[first], after[first]))
	}
	l.Must(l.record([]string{query}, after[first:]))
	l.Fail(queryError(query, errGlitch, before[first], after[first]))
}

// askLive returns the recorded answers and the oracle's, which it does not record.
func (l *line[A]) askLive(entries []labelled[A]) (before, after []A) {
	defer func(p *replay[A], fetched int64) { l.replay, l.fetched = p, fetched }(l.replay, l.fetched)
	l.replay = nil
	queries := make([]string, len(entries))
	before, after = make([]A, len(entries)), make([]A, len(entries))
	for i, entry := range entries {
		queries[i], before[i] = entry.query, entry.answer
	}
	l.Testing(func() { l.resolve(queries, after) })
	return before, after
}

// checkReplayed keeps a result from resting on answers that may be stale. A proof or a
// promise rests on them all, and a bound on the error on the last random tests. Those are
// asked again if the budget allows; if not, the result claims less.
func (r *Run[Q, A, M]) checkReplayed() {
	if r.replay == nil || !r.replay.doubted {
		return
	}
	samples, others := r.replayedEntries()
	entries := slices.Concat(samples, others)
	budget := int64(0)
	if r.mayCheck {
		budget = max(r.cfg.effortTests(), int64(thoroughAudit*r.cfg.Checks))
	}
	if guarantee := r.outcome.Guarantee; guarantee == Proved || guarantee == Promised {
		if int64(len(entries)) <= min(budget, r.unspent()) {
			r.recheck(entries, len(entries))
			return
		}
		r.outcome = Outcome{Guarantee: Unrefuted, ErrorBound: errorBound(r.passed.count, r.samplings)}
	}
	count := int64(0)
	if r.mayCheck {
		count = int64(len(samples)) + max(budget/repeatShare, int64(thoroughAudit*r.cfg.Checks))
		count = min(count, int64(len(entries)), r.unspent())
	}
	r.recheck(entries, int(count))
	if count < int64(len(samples)) {
		live := r.passed.count - float64(r.passed.to-r.passed.from)
		r.outcome = Outcome{Guarantee: Unrefuted, ErrorBound: errorBound(live, r.samplings)}
	}
}

// replayedEntries returns what the run took from the journal: the last random tests, and
// the rest in a random order.
func (r *Run[Q, A, M]) replayedEntries() (samples, others []labelled[A]) {
	p := r.replay
	listed := make([]bool, len(p.queues))
	list := func(numbers []int32) (entries []labelled[A]) {
		for _, number := range numbers {
			if !listed[number] {
				listed[number] = true
				entries = r.appendRecorded(entries, int(number))
			}
		}
		return entries
	}
	samples = list(p.used[r.passed.from:r.passed.to])
	others = list(p.used)
	for _, entry := range p.usedCounterexamples {
		if r.admits(entry.query) {
			others = append(others, entry)
		}
	}
	r.auditor.rng.Shuffle(len(others), func(i, j int) { others[i], others[j] = others[j], others[i] })
	return samples, others
}
