package session

import (
	"slices"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/base/grow"
	"github.com/querylearn/querylearn/internal/base/intern"
	"github.com/querylearn/querylearn/internal/session/journal"
)

// A replay holds what earlier runs were told. It lies below the votes and out
// of an engine's sight: the k-th time a run asks a query it gets the k-th
// recorded answer. So a resumed run repeats the first one exactly, and a single
// old answer is worth one vote.
type replay[A comparable] struct {
	file            *journal.Journal
	queries         *intern.Table
	queues          []queue // by the number of the query
	latest          int     // the number of the query last asked, or -1
	ballots         []ballot[A]
	counterexamples []Verdict[A] // those not yet used

	// Without a Target nothing says that the old answers still hold, so the run notes
	// which it has relied on.
	doubted             bool
	used                []int32 // the number of the query of each replayed ballot
	usedCounterexamples []labelled[A]

	// Scratch space for the queries that the journal lacks:
	live   []string
	places []int
}

// A queue lists the ballots of one query, and from its head on those that are unused.
// It counts them from one, so that zero ends the list.
type queue struct{ first, head, tail int32 }

type ballot[A any] struct {
	answer A
	next   int32
}

// openJournal loads the journal and checks that the target has not changed.
func (l *line[A]) openJournal() {
	p := &replay[A]{queries: intern.New(), doubted: l.cfg.Target == ""}
	id := journal.Identity{Domain: l.cfg.Domain.Name, Target: l.cfg.Target}
	file, err := journal.Open(l.cfg.Journal, id, func(r journal.Record) error { return l.load(p, r) })
	l.Must(err)
	p.file, l.replay = file, p
	var ballots []A
	for number := range p.queues {
		ballots = p.appendBallots(ballots[:0], number)
		if !l.replaysAlike(ballots) {
			l.settleDispute(number, ballots)
		}
	}
	l.spotCheck()
}

func (p *replay[A]) appendBallots(dst []A, number int) []A {
	for b := p.queues[number].first; b != 0; b = p.ballots[b-1].next {
		dst = append(dst, p.ballots[b-1].answer)
	}
	return dst
}

// nextVerdict returns the answer that the first of the ballots settle under this run's
// Votes, and how many that takes. That is zero if they are too few.
func (l *line[A]) nextVerdict(ballots []A) (a A, taken int) {
	for {
		leader, lacking := l.tally(ballots[:taken], l.cfg.Votes)
		if lacking == 0 {
			return leader, taken
		}
		taken += lacking
		if taken > min(len(ballots), l.cfg.Votes) {
			return a, 0
		}
	}
}

// replaysAlike reports whether the ballots of a query give the same answer each time that
// this run asks it. They do not if an earlier run ended on a contradiction, or needed
// more votes than this one has.
func (l *line[A]) replaysAlike(ballots []A) bool {
	if len(ballots) == 1 {
		return true
	}
	first, taken := l.nextVerdict(ballots)
	if taken == 0 {
		return len(ballots) < l.cfg.Votes
	}
	for taken > 0 {
		var a A
		ballots = ballots[taken:]
		a, taken = l.nextVerdict(ballots)
		if taken > 0 && !l.cfg.Domain.steady(first, a) {
			return false
		}
	}
	return true
}

// settleDispute lets the majority of all the ballots of a query stand alone. If there is
// none it drops them, so that the query is asked afresh.
func (l *line[A]) settleDispute(number int, ballots []A) {
	p := l.replay
	leader, lacking := l.tally(ballots, len(ballots))
	keep := l.support(leader, ballots)
	if l.cfg.Domain.Tally != nil && lacking == 0 { // each part has its own majority
		keep = len(ballots)/2 + 1
	}
	if 2*keep <= len(ballots) {
		p.queues[number] = queue{}
		return
	}
	for b := p.queues[number].first; b != 0; b = p.ballots[b-1].next {
		p.ballots[b-1].answer = leader
		keep--
		if keep == 0 {
			p.ballots[b-1].next = 0
		}
	}
}

// usedCount returns how many replayed ballots are in doubt.
func (p *replay[A]) usedCount() int {
	if p == nil {
		return 0
	}
	return len(p.used)
}

func (l *line[A]) load(p *replay[A], r journal.Record) error {
	if err := l.ctx.Err(); err != nil {
		return err
	}
	d := &l.cfg.Domain
	a, ok := d.decodeAnswer(r.Answer)
	if !ok || d.Stored != nil && !d.Stored(r.Query) || d.CheckAnswer != nil && d.CheckAnswer(a) != nil {
		return fault.Invalid("the query or its answer is out of range")
	}
	// MaxMemory does not apply, or a run could write a journal that it cannot
	// read: answers that bypass the cache are recorded too.
	if len(p.ballots) == intern.MaxLen {
		return budgetError{fault.Limit("a journal may hold at most %d answers", intern.MaxLen)}
	}
	if r.Counterexample {
		p.counterexamples = append(p.counterexamples, Verdict[A]{Found: true, Query: r.Query, Answer: a})
		return nil
	}
	p.ballots = grow.Append(p.ballots, ballot[A]{answer: a})
	last := int32(len(p.ballots))
	if number, added := p.queries.Add(r.Query); added {
		p.queues = grow.Append(p.queues, queue{last, last, last})
	} else {
		q := &p.queues[number]
		p.ballots[q.tail-1].next, q.tail = last, last
	}
	return nil
}

// fetch stores one ballot for each query.
func (l *line[A]) fetch(queries []string, answers []A) {
	if !l.exempt {
		l.fetched += int64(len(queries))
	}
	if l.replay == nil {
		l.send(queries, answers)
		return
	}
	l.Poll()
	p := l.replay
	p.live, p.places = p.live[:0], p.places[:0]
	for i, q := range queries {
		var ok bool
		answers[i], ok = p.next(q)
		if ok {
			l.stats.Reused++
		} else {
			p.live, p.places = append(p.live, q), append(p.places, i)
		}
	}
	fresh := make([]A, len(p.live))
	l.send(p.live, fresh)
	for k, i := range p.places {
		answers[i] = fresh[k]
	}
}

func (p *replay[A]) next(query string) (a A, ok bool) {
	// A resumed run asks in the order of the file, which saves a search.
	p.latest++
	if p.latest >= len(p.queues) || p.queries.At(p.latest) != query {
		p.latest = p.queries.Find(query)
	}
	if p.latest < 0 || p.queues[p.latest].head == 0 {
		return a, false
	}
	q := &p.queues[p.latest]
	b := p.ballots[q.head-1]
	q.head = b.next
	if p.doubted {
		p.used = grow.Append(p.used, int32(p.latest))
	}
	return b.answer, true
}

// counterexample takes the first unused counterexample that refutes a model.
func (p *replay[A]) counterexample(refutes func(Verdict[A]) bool) (v Verdict[A], ok bool) {
	if p == nil {
		return v, false
	}
	i := slices.IndexFunc(p.counterexamples, refutes)
	if i < 0 {
		return v, false
	}
	v = p.counterexamples[i]
	copy(p.counterexamples[1:], p.counterexamples[:i])
	p.counterexamples = p.counterexamples[1:]
	if p.doubted {
		p.usedCounterexamples = append(p.usedCounterexamples, labelled[A]{v.Query, v.Answer})
	}
	return v, true
}

// record appends answers to the journal, if there is one. Workers call it
// concurrently.
func (l *line[A]) record(queries []string, answers []A) error {
	if l.replay == nil || len(queries) == 0 {
		return nil
	}
	records := make([]journal.Record, 0, 1)
	for i, q := range queries {
		records = append(records, journal.Record{Query: q, Answer: l.cfg.Domain.encodeAnswer(answers[i])})
	}
	return l.replay.file.Append(records...)
}

func (l *line[A]) recordCounterexample(v Verdict[A]) {
	if l.replay != nil {
		l.Must(l.replay.file.Append(journal.Record{Counterexample: true, Query: v.Query, Answer: l.cfg.Domain.encodeAnswer(v.Answer)}))
	}
}
