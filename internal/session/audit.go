package session

// This file asks queries a second time. An unsteady oracle looks like a hard
// target, so nothing else would tell the two apart.

import (
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/querylearn/querylearn/internal/base/fault"
)

// An auditor decides what to ask again. It has its own randomness, so that
// Checks does not change what an engine asks.
type auditor struct {
	rng      *rand.Rand
	due      int   // the size of the cache at the next periodic audit
	suspects []int // cached counterexamples not yet asked again
	refuted  int   // counterexamples so far
}

// A periodic audit of Checks/4 queries comes every auditPeriod answers, and
// after auditPeriods of them whenever the number of answers doubles. With the
// default Checks that costs at most 1.6%, and an oracle that flips 2% of its
// answers is caught after about two periods.
const (
	auditPeriod  = 1024
	auditPeriods = 16
)

var (
	errUnsteady    = fault.Wrap(fault.ErrInconsistent, "one query had two answers")
	errMislabelled = fault.Wrap(fault.ErrCounterexample, "the teacher's answer is not the oracle's: %w", fault.ErrInconsistent)
)

// confirm asks the cached queries of the given numbers again.
func (s *Session[Q, A]) confirm(indexes []int, blame error) {
	var queries []string
	var before []A
	for _, i := range indexes {
		if query := s.queries.At(i); s.admits(query) {
			queries, before = append(queries, query), append(before, s.answers[i])
		}
	}
	after := make([]A, len(queries))
	s.Testing(func() { s.resolve(queries, after) })
	first, changed := s.firstChanged(before, after)
	if s.cfg.Votes == 1 { // otherwise the votes were counted
		s.noise.add(2*len(queries), changed)
	}
	if changed > 0 {
		s.Fail(queryError(queries[first], blame, before[first], after[first]))
	}
}

// firstChanged returns the first place at which two lists of answers to the same queries
// cannot both be true, and the number of such places.
func (l *line[A]) firstChanged(before, after []A) (first, changed int) {
	for i := range slices.Backward(before) {
		if !l.cfg.Domain.steady(before[i], after[i]) {
			first, changed = i, changed+1
		}
	}
	return first, changed
}

// audit confirms up to count answers, of which up to half are the latest
// counterexamples: a false answer is likely to have become one.
func (s *Session[Q, A]) audit(count int) {
	if !s.mayCheck {
		return
	}
	a := &s.auditor
	keep := len(a.suspects) - min(len(a.suspects), (count+1)/2)
	chosen := slices.Clone(a.suspects[keep:])
	a.suspects = a.suspects[:keep]
	// One from each stretch of the run, and so all of a short one.
	stretches := int64(count - len(chosen))
	if count >= s.Asked() {
		stretches = int64(s.Asked())
	}
	for k, total := int64(0), int64(s.Asked()); k < stretches; k++ {
		from, to := k*total/stretches, (k+1)*total/stretches
		chosen = append(chosen, int(from+a.rng.Int64N(to-from)))
	}
	slices.Sort(chosen)
	s.confirm(slices.Compact(chosen), errUnsteady)
}

func (s *Session[Q, A]) auditPeriodically() {
	s.auditor.due = s.Asked() + auditPeriod
	if s.Asked() >= auditPeriods*auditPeriod {
		s.auditor.due = 2 * s.Asked()
	}
	s.audit(s.cfg.Checks / 4)
}

// suspect notes a cached counterexample, and confirms the first, the second, the
// fourth and so on at once.
func (s *Session[Q, A]) suspect(q Q, blame error) {
	if !s.mayCheck {
		return
	}
	a, index := &s.auditor, s.queries.Find(string(q))
	a.refuted++
	atOnce := s.cfg.Domain.Plate == 0 || blame == errMislabelled
	if atOnce && a.refuted&(a.refuted-1) == 0 {
		s.confirm([]int{index}, blame)
	} else {
		a.suspects = append(a.suspects, index)
	}
}

// thoroughAudit times Checks queries are asked again when much hangs on every
// answer being true.
const thoroughAudit = 4

// blameOracle looks for a false answer behind an engine's complaint about the
// target, and returns the error to report. If the oracle is unsteady, it measures how
// much.
func (s *Session[Q, A]) blameOracle(err error) error {
	_, spent := errors.AsType[budgetError](err)
	if spent || !errors.Is(err, fault.ErrPromise) && !errors.Is(err, fault.ErrLimit) && !errors.Is(err, errUnsteady) {
		return err
	}
	found := Catch(func() { s.audit(int(min(int64(thoroughAudit*s.cfg.Checks), s.unspent()))) })
	if errors.Is(found, fault.ErrInconsistent) && !errors.Is(err, errUnsteady) {
		err = found
	}
	if e, ok := errors.AsType[*QueryError](err); ok && e.Err == errUnsteady {
		e.Err = fault.Wrap(errUnsteady, "%s", s.noise.advice(float64(s.Asked())+float64(s.cfg.Effort), s.cfg.Votes))
	}
	return err
}

// enumerationPasses is how many more times an enumeration is run while the Effort lasts.
// No test could expose a false answer there, since the model fits them all.
const enumerationPasses = 2

func (c *Config[A]) enumerationRepeats() int64 {
	if c.Checks == 0 {
		return 0
	}
	size := int64(c.Domain.Size)
	return max(min(enumerationPasses*size, c.effortTests()-size), 0)
}

// closingAudit asks some queries again, within what is left of the budget.
func (r *Run[Q, A, M]) closingAudit() {
	count := max(r.cfg.Checks/2, r.effort.repeats)
	passes := 1
	if r.enumerated != nil {
		count = max(count, min(thoroughAudit*r.cfg.Checks, r.Asked()/4), int(r.cfg.enumerationRepeats()))
		passes = enumerationPasses
	}
	for ; passes > 0 && count > 0; passes-- {
		r.audit(int(min(int64(count), r.unspent())))
		count -= r.Asked()
	}
}
