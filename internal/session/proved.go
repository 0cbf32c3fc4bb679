package session

// Proved reports whether the last call of [Run.Refute] ended in a proof.
func (r *Run[Q, A, M]) Proved() bool { return r.outcome.Guarantee == Proved }
