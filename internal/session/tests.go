package session

// This file compares a hypothesis with the oracle on given queries.

import (
	"iter"
)

// FirstError asks the tests until h gets one wrong. Answers are cached.
func (s *Session[Q, A]) FirstError(h Model[Q, A], tests iter.Seq[Q]) (Q, bool) {
	return s.firstError(h, tests, s.AskAll)
}

// FirstErrorOnce is [Session.FirstError] for many or long tests. It caches only
// the answer that h gets wrong.
func (s *Session[Q, A]) FirstErrorOnce(h Model[Q, A], tests iter.Seq[Q]) (Q, bool) {
	return s.firstError(h, tests, s.AskOnce)
}

func (s *Session[Q, A]) firstError(h Model[Q, A], tests iter.Seq[Q], ask func([]A, []Q) []A) (wrong Q, found bool) {
	var answers []A
	s.Testing(func() {
		for group := range inGroups(tests, s.cfg.Domain.Plate, maxGroup) {
			answers = ask(answers[:0], group)
			if i := s.firstWrong(h, group, answers); i >= 0 {
				s.remember(string(group[i]), answers[i], errUnsteady)
				wrong, found = group[i], true
				return
			}
		}
	})
	return wrong, found
}

// A group of tests ends once it passes one of these bounds.
const (
	maxGroup      = 1024
	maxGroupBytes = 4 << 20
)

// inGroups yields the tests in groups that grow with the number before them, so
// that workers have something to share and at most about one test in five is
// wasted. Each group overwrites the last.
func inGroups[Q ~string](tests iter.Seq[Q], least, limit int) iter.Seq[[]Q] {
	return func(yield func([]Q) bool) {
		var group []Q
		passed, bytes := 0, 0
		for q := range tests {
			group, bytes = append(group, q), bytes+len(q)
			if len(group) >= max(least, passed/4+1) || bytes > maxGroupBytes {
				if !yield(group) {
					return
				}
				passed = min(passed+len(group), 4*limit)
				group, bytes = group[:0], 0
			}
		}
		yield(group)
	}
}

// maxPredicted bounds the queries that a model evaluates between two polls.
const maxPredicted = 64

// predict stores the answers of h to a few of the first queries, and returns
// those answers. It takes one query unless h is faster with more.
func predict[Q ~string, A comparable](h Model[Q, A], qs []Q, space []A) []A {
	if batch, ok := h.(batchModel[Q, A]); ok {
		count := min(len(qs), maxPredicted)
		batch.EvalAll(qs[:count], space[:count])
		return space[:count]
	}
	space[0] = h.Eval(qs[0])
	return space[:1]
}

// firstWrong returns the place of the first query on which h disagrees with the
// answers, or -1.
func (s *Session[Q, A]) firstWrong(h Model[Q, A], qs []Q, answers []A) int {
	for i := 0; i < len(qs); {
		s.Poll()
		for _, predicted := range predict(h, qs[i:], s.predicted[:]) {
			if !s.cfg.Domain.Agrees(predicted, answers[i]) {
				return i
			}
			i++
		}
	}
	return -1
}

// contradicted looks for a cached answer that h gets wrong, in steps of stride.
func (s *Session[Q, A]) contradicted(h Model[Q, A], stride int) (Q, bool) {
	var qs []Q
	var answers []A
	for next := 0; next < s.Asked(); qs, answers = qs[:0], answers[:0] {
		for ; next < s.Asked() && len(qs) < maxPredicted; next += stride {
			q, a := s.Answer(next)
			qs, answers = append(qs, q), append(answers, a)
		}
		if i := s.firstWrong(h, qs, answers); i >= 0 {
			return qs[i], true
		}
	}
	return "", false
}
