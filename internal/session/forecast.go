package session

import "math"

// Forecast turns an engine's bound on its queries, and the most that it can
// guarantee, into those of a whole run.
func (c *Config[A]) Forecast(queries float64, best Guarantee, taught bool) (float64, Guarantee) {
	switch {
	case taught:
		best = Proved
	case c.MayEnumerate(queries):
		queries, best = c.Domain.Size, Proved
	case c.Epsilon > 0:
		best = Probable
	}
	if c.Epsilon > 0 {
		queries += SampleSize(c.Epsilon, ProbableDelta(c.Delta), 1)
	}
	queries += float64(len(c.Hints))
	return (queries + c.auditBound(queries)) * float64(c.Votes), best
}

// auditBound bounds what the session adds to an engine's queries for Checks.
func (c *Config[A]) auditBound(queries float64) float64 {
	if c.Checks == 0 {
		return 0
	}
	checks, doublings := float64(c.Checks), math.Log2(queries+2)
	periodic := min(math.Floor(queries/auditPeriod), auditPeriods+doublings)
	spots := 0.0
	if c.Journal != "" {
		spots = checks/4 + 1
	}
	closing := checks/2 + min(thoroughAudit*checks, queries+checks/2)
	return math.Ceil(spots + periodic*checks/4 + doublings + 1 + closing)
}
