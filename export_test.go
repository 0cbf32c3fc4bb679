package querylearn

// WithoutEnumeration stops l from trying every query of a small domain, and from
// spending any Effort, so that a test exercises the engine itself.
func WithoutEnumeration[Q, A comparable, H Model[Q, A]](l *Learner[Q, A, H]) *Learner[Q, A, H] {
	l.noEnumeration, l.Effort = true, -1
	return l
}
