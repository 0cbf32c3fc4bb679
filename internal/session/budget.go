package session

// MaxQueries returns the caller's limit on queries. An engine scales its limits
// on work by it, so that one setting lets a run go on for longer.
func (l *line[A]) MaxQueries() int64 { return l.cfg.MaxQueries }
