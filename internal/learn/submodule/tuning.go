package submodule

// BenchmarkSubmoduleWithoutTeacher set these numbers. What a heuristic buys was
// measured by turning it off on other planted lists.
//
//	trying old answers again (step 2)   6% fewer counterexamples on average
//	generalizing a level (step 4)       half the errors on held-out data
const (
	replaysPerAnswer = 16 // old answers that may be tried again for each new one

	minGroup, maxGroup = 64, 1024 // tests that are asked together
	minPatience        = 1 << 14  // tests that a hypothesis must pass, beside two a monomial
	constantPatience   = 1 << 15  // the same while no input is known to be true
	maxFirstSamples    = 1 << 20  // before the session's own tests for Epsilon

	readableTests = 8       // a level with no more equations is not generalized
	maxGuesses    = 64      // equivalence queries spent on generalizing
	coverSamples  = 128     // inputs on which the equations of a generalized level compete
	maxGroupTerms = 1 << 18 // the rules of a larger level are worked out only on demand

	// maxFoundBytes bounds a full level of a degree that the caller did not ask for.
	// A target outside every class fills two levels of each degree in turn.
	maxFoundBytes = 64 << 20
)
