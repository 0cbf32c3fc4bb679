package session

// Checks returns the number of extra queries that the caller allows for testing
// a promise. An engine scales its own such tests by it.
func (l *line[A]) Checks() int { return l.cfg.Checks }

// Shared returns the cache's copy of q if it has one, so that an engine that
// keeps its queries does not store them twice.
func (s *Session[Q, A]) Shared(q Q) Q {
	if index := s.cache.find(string(q)); index >= 0 {
		return Q(s.cache.at(index).query)
	}
	return q
}
