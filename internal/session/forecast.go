package session

import "math"

// Forecast turns an engine's bound on its queries, and the most that it can
// guarantee, into those of a whole run.
func (c *Config[A]) Forecast(queries float64, best Guarantee, taught bool) (float64, Guarantee) {
	testsHard := best != Promised && c.Domain.Tests != nil && c.Query != nil && !c.onlySamples() && !(taught && c.CounterexamplesOnly)
	enumerates := !taught && c.MayEnumerate(queries) || testsHard && c.withinEffort() && c.Domain.Size*float64(c.Votes) <= float64(c.MaxQueries)
	switch {
	case enumerates && !taught:
		queries, best = c.Domain.Size, Proved
	case taught:
		best = Proved
	case c.Epsilon > 0:
		best = Probable
	}
	if c.Epsilon > 0 {
		queries += SampleSize(c.Epsilon, ProbableDelta(c.Delta), 1)
	}
	queries += float64(len(c.Hints))
	if c.Tests != nil {
		queries += float64(c.callersTests())
	}
	if enumerates && !taught {
		queries += float64(c.enumerationRepeats())
	} else if testsHard {
		queries += float64(c.effortTests())
	}
	return (queries + c.auditBound(queries)) * float64(c.Votes), best
}

// periodicAudits bounds the queries that are asked again while the cache grows.
func (c *Config[A]) periodicAudits(queries float64) float64 {
	audits := min(math.Floor(queries/auditPeriod), auditPeriods+math.Log2(queries+2))
	return math.Ceil(audits * float64(c.Checks/4))
}

// auditBound bounds what the session adds to an engine's queries for Checks.
func (c *Config[A]) auditBound(queries float64) float64 {
	if c.Checks == 0 {
		return 0
	}
	checks, counterexamples := float64(c.Checks), math.Log2(queries+2)+1
	spots := 0.0
	if c.Journal != "" {
		spots = checks/4 + 1
	}
	closing := checks/2 + min(thoroughAudit*checks, queries+checks/2)
	return math.Ceil(spots + c.periodicAudits(queries) + counterexamples + closing)
}
