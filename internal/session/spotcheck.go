package session

import (
	"math/rand/v2"
	"slices"

	"github.com/querylearn/querylearn/internal/base/fault"
)

var errStale = fault.Wrap(fault.ErrInvalid, "the journal disagrees with the oracle: the target has changed, or it is noisy and needs Votes: %w", fault.ErrInconsistent)

// spotCheck asks again a few of the queries that the journal would settle alone.
// Even a run on counterexamples does, or it would mix two targets in one file.
// It takes each different answer in turn, since a change often shows only in
// the rare one.
func (l *line[A]) spotCheck(p *replay[A]) {
	if l.cfg.Checks == 0 || l.cfg.Query == nil {
		return
	}
	type spot struct {
		query  string
		answer A
		rank   int // among the spots with its answer
	}
	var spots []spot
	var ballots []A
	ranks := map[A]int{}
	rng := rand.New(rand.NewPCG(l.cfg.Seed, uint64(len(p.ballots))))
	offer := func(query string, a A) {
		if l.admits(query) {
			spots = append(spots, spot{query, a, ranks[a]})
			ranks[a]++
		}
	}
	stride := len(p.queues)/spotPool + 1
	for _, k := range rng.Perm(len(p.queues) / stride) {
		ballots = ballots[:0]
		for b := p.queues[k*stride].head; b != 0 && len(ballots) < l.cfg.Votes; b = p.ballots[b-1].next {
			ballots = append(ballots, p.ballots[b-1].answer)
		}
		if a, lacking := l.tally(ballots); lacking == 0 {
			offer(p.queries.At(k*stride), a)
		}
	}
	for _, k := range rng.Perm(min(len(p.counterexamples), spotPool)) {
		offer(p.counterexamples[k].Query, p.counterexamples[k].Answer)
	}
	slices.SortStableFunc(spots, func(a, b spot) int { return a.rank - b.rank })
	// Most of a small budget is left for making progress.
	spots = spots[:min(int64(len(spots)), int64(l.cfg.Checks+3)/4, l.cfg.MaxQueries/4/int64(l.cfg.Votes))]

	queries, answers := make([]string, len(spots)), make([]A, len(spots))
	for i, s := range spots {
		queries[i] = s.query
	}
	l.resolve(queries, answers)
	l.heard, l.variety = false, false // as in the run that is replayed
	for i, s := range spots {
		if !l.cfg.Domain.steady(s.answer, answers[i]) {
			l.Fail(queryError(s.query, errStale, s.answer, answers[i]))
		}
	}
}

// spotPool bounds the entries from which spot checks are chosen.
const spotPool = 1 << 14

func (l *line[A]) admits(query string) bool {
	return l.cfg.Domain.Admit == nil || l.cfg.Domain.Admit(query) == nil
}
