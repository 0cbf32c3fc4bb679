package search

// Patience is the rule for when a learner without a teacher stops its own tests.
// Errors that took long to find suggest others that take longer, so a hypothesis
// must pass a multiple of the longest run of tests that a wrong one has passed.
// The zero value is ready to use.
type Patience struct{ longest int }

// caution is that multiple. If the next error is as rare as the rarest so far, the
// tests miss it about once in e^caution times.
const caution = 4

// Refuted records that a hypothesis failed after passing so many tests.
func (p *Patience) Refuted(passed int) { p.longest = max(p.longest, passed) }

// Tests returns how many tests in a row a hypothesis must pass. The floor is what
// its size calls for even if every error so far was found at once.
func (p *Patience) Tests(floor int) int { return max(floor, caution*p.longest) }
