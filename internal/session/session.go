package session

import (
	"context"
	"iter"
	"math/rand/v2"
	"slices"

	"github.com/querylearn/querylearn/internal/base/grow"
	"github.com/querylearn/querylearn/internal/base/intern"
)

// A Session answers an engine's queries, and remembers the answers. Q is the
// encoding of a query.
type Session[Q ~string, A comparable] struct {
	*line[A]
	rng     *rand.Rand
	queries *intern.Table
	answers []A   // by number; the queries beyond them await theirs
	held    int64 // bytes of the engine's tables
	auditor auditor

	// Scratch space:
	missing   []string
	numbers   []int
	predicted [maxPredicted]A
}

func newSession[Q ~string, A comparable](ctx context.Context, cfg Config[A], taught bool) *Session[Q, A] {
	return &Session[Q, A]{
		line:    newLine(ctx, cfg, taught),
		rng:     rand.New(rand.NewPCG(cfg.Seed, engineStream)),
		queries: intern.New(),
		auditor: auditor{rng: rand.New(rand.NewPCG(cfg.Seed, auditStream)), due: auditPeriod},
	}
}

// Rand returns the engine's only source of randomness.
func (s *Session[Q, A]) Rand() *rand.Rand { return s.rng }

// Sample draws a query from the distribution on which models are tested.
func (s *Session[Q, A]) Sample() Q { return Q(s.cfg.Domain.Sample(s.rng)) }

// Ask returns the answer to q. Prefer [Session.AskAll] for queries that do not
// depend on each other, since only those can be batched or run in parallel.
func (s *Session[Q, A]) Ask(q Q) A {
	number, added := s.queries.Add(string(q))
	if added {
		s.missing = append(s.missing[:0], string(q))
		s.fill()
	} else {
		s.stats.Reused++
		s.Poll()
	}
	return s.answers[number]
}

// AskAll appends the answers to qs, which may hold repeats, to dst.
func (s *Session[Q, A]) AskAll(dst []A, qs []Q) []A {
	for piece := range slices.Chunk(qs, maxPiece) {
		s.numbers, s.missing = intern.AddAll(s.queries, s.numbers[:0], piece), s.missing[:0]
		for i, number := range s.numbers {
			if number == len(s.answers)+len(s.missing) {
				s.missing = append(s.missing, string(piece[i]))
			}
		}
		s.stats.Reused += int64(len(piece) - len(s.missing))
		s.Poll()
		s.fill()
		for _, number := range s.numbers {
			dst = append(dst, s.answers[number])
		}
	}
	return dst
}

// maxPiece bounds the work done between two looks at the limits.
const maxPiece = 1 << 12

// fill gets the answers to the missing queries, which are the newest in the cache.
func (s *Session[Q, A]) fill() {
	s.checkMemory()
	s.answers = s.appendResolved(s.answers)
	if len(s.answers) >= s.auditor.due {
		s.auditPeriodically()
	}
}

// appendResolved appends the answers to the missing queries to dst.
func (s *Session[Q, A]) appendResolved(dst []A) []A {
	all := grow.By(dst, len(s.missing))[:len(dst)+len(s.missing)]
	s.resolve(s.missing, all[len(dst):])
	return all
}

// AskOnce is [Session.AskAll] for queries that will not be needed again, such
// as long random tests. It bypasses the cache, so it is faster, takes no
// memory, and sends a repeated query again.
func (s *Session[Q, A]) AskOnce(dst []A, qs []Q) []A {
	s.Poll()
	s.missing = s.missing[:0]
	for _, q := range qs {
		s.missing = append(s.missing, string(q))
	}
	return s.appendResolved(dst)
}

// Known returns the cached answer to q, if there is one.
func (s *Session[Q, A]) Known(q Q) (a A, ok bool) {
	if number := s.queries.Find(string(q)); number >= 0 && number < len(s.answers) {
		return s.answers[number], true
	}
	return a, false
}

// Shared returns the cache's copy of q if it has one, so that an engine that
// keeps its queries does not store them twice.
func (s *Session[Q, A]) Shared(q Q) Q {
	if number := s.queries.Find(string(q)); number >= 0 {
		return Q(s.queries.At(number))
	}
	return q
}

// Asked returns the number of cached answers. It is the measure of cost that an
// engine may act on.
func (s *Session[Q, A]) Asked() int { return len(s.answers) }

// Answer returns the i-th cached query and its answer, for i below
// [Session.Asked].
func (s *Session[Q, A]) Answer(i int) (Q, A) { return Q(s.queries.At(i)), s.answers[i] }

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
	if number, added := s.queries.Add(query); added {
		s.answers = append(s.answers, a)
		s.observe(a)
		s.checkMemory()
	} else if before := s.answers[number]; !s.cfg.Domain.steady(before, a) {
		s.noise.add(2, 1)
		s.Fail(queryError(query, blame, before, a))
	}
}
