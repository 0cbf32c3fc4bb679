package session

import (
	"context"
	"iter"
	"math/rand/v2"
	"sync/atomic"
	"time"
)

// A Session answers an engine's queries. Q is the encoding of a query.
type Session[Q ~string, A comparable] struct {
	*line[A]
	rng      *rand.Rand
	cache    *table[A]
	answered int   // the cache's entries from this one on still await answers
	held     int64 // bytes of the engine's tables
	auditor  auditor

	missing []string
	hashes  []uint32
	indexes []int
	answers []A
}

// A line carries queries to the oracle. It is the part of a session that lies
// below the cache and does not depend on the type of a query.
type line[A comparable] struct {
	ctx     context.Context
	cfg     Config[A]
	stats   Stats
	start   time.Time
	tick    *time.Timer // sets due when progress should be reported
	due     atomic.Bool
	testing bool  // queries count as tests
	exempt  bool  // queries do not count toward MaxQueries
	charged int64 // queries that do

	replay   *replay[A] // nil without a journal
	vetting  bool       // each answer must be checked or recorded
	mayCheck bool       // the session may ask queries of its own

	firstAnswer    A
	heard, variety bool // some answer came; two different ones did
}

func newSession[Q ~string, A comparable](ctx context.Context, cfg Config[A], taught bool) *Session[Q, A] {
	l := &line[A]{ctx: ctx, cfg: cfg, start: time.Now()}
	l.vetting = cfg.Journal != "" || cfg.Domain.CheckAnswer != nil
	l.mayCheck = cfg.Checks > 0 && cfg.Query != nil && !(taught && cfg.CounterexamplesOnly)
	if cfg.Progress != nil {
		l.tick = time.AfterFunc(progressInterval, func() { l.due.Store(true) })
	}
	return &Session[Q, A]{
		line:    l,
		rng:     rand.New(rand.NewPCG(cfg.Seed, 1)),
		cache:   newTable[A](),
		auditor: auditor{rng: rand.New(rand.NewPCG(cfg.Seed, 2)), due: auditPeriod},
	}
}

const progressInterval = time.Second

// stop is the panic that unwinds an engine.
type stop struct{ err error }

// catch runs f and returns the error that stopped it, if any.
func catch(f func()) (err error) {
	defer func() {
		if p := recover(); p != nil {
			s, ok := p.(stop)
			if !ok {
				panic(p)
			}
			err = s.err
		}
	}()
	f()
	return nil
}

// Fail ends the run from inside a function of its [Domain].
func Fail(err error) { panic(stop{err}) }

// Fail ends the run with an error. It does not return.
func (l *line[A]) Fail(err error) { Fail(err) }

// Must ends the run if err is not nil.
func (l *line[A]) Must(err error) {
	if err != nil {
		l.Fail(err)
	}
}

// Context returns the context of the run.
func (l *line[A]) Context() context.Context { return l.ctx }

// Poll ends the run if its context is done, and reports progress when that is
// due. It takes a few nanoseconds; call it at least every ten milliseconds.
func (l *line[A]) Poll() {
	l.Must(l.ctx.Err())
	if l.due.Load() {
		l.report()
	}
}

func (l *line[A]) report() {
	if l.cfg.Progress != nil {
		l.due.Store(false)
		l.tick.Reset(progressInterval)
		l.cfg.Progress(l.Stats())
	}
}

// Stats returns the work done so far. An engine must not act on it: the counts
// differ when a journal is replayed. See [Session.Asked].
func (l *line[A]) Stats() Stats {
	stats := l.stats
	stats.Elapsed = time.Since(l.start)
	return stats
}

// Cheap reports whether the caller said that queries cost next to nothing.
func (l *line[A]) Cheap() bool { return l.cfg.Cheap }

// Testing runs f and counts its queries as tests.
func (l *line[A]) Testing(f func()) {
	defer func(was bool) { l.testing = was }(l.testing)
	l.testing = true
	f()
}

// Rand returns the engine's only source of randomness.
func (s *Session[Q, A]) Rand() *rand.Rand { return s.rng }

// Sample draws a query from the distribution on which models are tested.
func (s *Session[Q, A]) Sample() Q { return Q(s.cfg.Domain.Sample(s.rng)) }

// Hold declares that the engine's tables are about to take the given number of
// bytes in all, and ends the run if that breaks the memory limit.
func (s *Session[Q, A]) Hold(bytes int64) {
	s.held = bytes
	s.checkMemory()
}

func (s *Session[Q, A]) checkMemory() {
	if s.held > s.cfg.MaxMemory-s.cache.bytes() {
		s.exhaust("tables and cached answers need more than %d bytes; raise MaxMemory, or choose a learner that suits the target",
			s.cfg.MaxMemory)
	}
}

// Ask returns the answer to q. Prefer [Session.AskAll] for queries that do not
// depend on each other, since only those can be batched or run in parallel.
func (s *Session[Q, A]) Ask(q Q) A {
	index, added := s.cache.intern(string(q))
	if added {
		s.missing = append(s.missing[:0], string(q))
		s.fill()
	} else {
		s.stats.Reused++
		s.Poll()
	}
	return s.cache.at(index).value
}

// AskAll appends the answers to qs, which may hold repeats, to dst.
func (s *Session[Q, A]) AskAll(dst []A, qs []Q) []A {
	for len(qs) > 0 {
		piece := qs[:min(len(qs), maxPiece)]
		qs = qs[len(piece):]
		s.missing, s.indexes, s.hashes = s.missing[:0], s.indexes[:0], s.hashes[:0]
		for _, q := range piece {
			s.hashes = append(s.hashes, s.cache.hash(string(q)))
		}
		s.cache.prefetch(s.hashes)
		for i, q := range piece {
			index, added := s.cache.internHashed(string(q), s.hashes[i])
			if added {
				s.missing = append(s.missing, string(q))
			}
			s.indexes = append(s.indexes, index)
		}
		s.stats.Reused += int64(len(piece) - len(s.missing))
		s.fill()
		for _, index := range s.indexes {
			dst = append(dst, s.cache.at(index).value)
		}
	}
	return dst
}

// maxPiece bounds the work done between two looks at the limits.
const maxPiece = 1 << 12

// fill gets the answers that the newest entries of the cache await.
func (s *Session[Q, A]) fill() {
	s.checkMemory()
	s.answers = resize(s.answers, len(s.missing))
	s.resolve(s.missing, s.answers)
	for _, a := range s.answers {
		s.cache.at(s.answered).value = a
		s.answered++
	}
	if s.answered >= s.auditor.due {
		s.auditPeriodically()
	}
}

// AskOnce is [Session.AskAll] for queries that will not be needed again, such
// as long random tests. It bypasses the cache, so it is faster, takes no
// memory, and sends a repeated query again.
func (s *Session[Q, A]) AskOnce(dst []A, qs []Q) []A {
	s.missing = s.missing[:0]
	for _, q := range qs {
		s.missing = append(s.missing, string(q))
	}
	s.answers = resize(s.answers, len(qs))
	s.resolve(s.missing, s.answers)
	return append(dst, s.answers...)
}

// Known returns the cached answer to q, if there is one.
func (s *Session[Q, A]) Known(q Q) (a A, ok bool) {
	if index := s.cache.find(string(q)); index >= 0 {
		return s.cache.at(index).value, true
	}
	return a, false
}

// Shared returns the cache's copy of q if it has one, so that an engine that
// keeps its queries does not store them twice.
func (s *Session[Q, A]) Shared(q Q) Q {
	if index := s.cache.find(string(q)); index >= 0 {
		return Q(s.cache.at(index).query)
	}
	return q
}

// Asked returns the number of cached answers. It is the measure of cost that an
// engine may act on.
func (s *Session[Q, A]) Asked() int { return s.answered }

// Answer returns the i-th cached query and its answer, for i below
// [Session.Asked].
func (s *Session[Q, A]) Answer(i int) (Q, A) {
	e := s.cache.at(i)
	return Q(e.query), e.value
}

// Hints yields the caller's hints and their answers.
func (s *Session[Q, A]) Hints() iter.Seq2[Q, A] {
	return func(yield func(Q, A) bool) {
		for _, q := range s.cfg.Hints {
			if a, _ := s.Known(Q(q)); !yield(Q(q), a) {
				return
			}
		}
	}
}

// remember caches an answer that came by another route, unless it contradicts
// the cache.
func (s *Session[Q, A]) remember(query string, a A, blame error) {
	index, added := s.cache.intern(query)
	if e := s.cache.at(index); added {
		e.value = a
		s.answered++
		s.observe(a)
		s.checkMemory()
	} else if !s.cfg.Domain.steady(e.value, a) {
		s.Fail(queryError(query, blame, e.value, a))
	}
}

func resize[T any](s []T, n int) []T {
	if cap(s) < n {
		return make([]T, n, n+n/4)
	}
	return s[:n]
}
