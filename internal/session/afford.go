package session

// Affords reports whether an optional check of the given number of queries takes
// at most half of MaxQueries. An engine settles for a weaker guarantee rather
// than start a dearer one and end in an error.
func (l *line[A]) Affords(queries float64) bool {
	return 2*queries*float64(l.cfg.Votes) <= float64(l.cfg.MaxQueries)
}
