package session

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
