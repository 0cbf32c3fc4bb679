package querylearn

// WithoutEnumeration stops l from trying every query of a small domain, so that
// a test exercises the engine itself.
func WithoutEnumeration[Q, A comparable, H Model[Q, A]](l *Learner[Q, A, H]) *Learner[Q, A, H] {
	l.noEnumeration = true
	return l
}
