package diagnose

// The BenchmarkUnknownFanIn tables set these numbers, with other seeds than they show.
// Turning each heuristic off, on fresh seeds, has these effects.
//
//	sharing a random test among gates     1.2 to 1.6 times the experiments
//	vetting the facts of a wide gate      9 times the time on gene rules of 8 or more
//	                                      inputs, and one run in six fails
//	pushing those facts to the boundary   about the same
//	testing at the primes of a cover      one cone of 796 is no longer exact
//	giving each side wire each value      10 of 25 runs on a multiplier are not exact
//	skipping those that cannot have it    1.5 to 1.9 times the time
//	recounting the coverage               1 of those 25 is not exact
//	further paths                         5 of 56 dense circuits are not exact
//	pruning inputs, or releasing wires    every capped run fails
//
// The quotas below are insurance against rare terms, so they cost experiments. Tests
// that aim at the gate itself are up to 40% of a run, further paths up to half, the
// quota for long terms up to a quarter, and that for parities 8%.

// The random tests for a gate, which its patterns share.
const (
	plainTests     = 8
	parityTests    = 24   // if it may be a parity, and the circuit has some
	irregularTests = 256  // in an irregular circuit
	intricateTests = 768  // in an intricate one, unless the gate is a constant
	unreadTests    = 2000 // more for the whole circuit, times the root of the number of unread wires
	cappedChances  = 16   // under a cap, for each group of unknown inputs to be fixed together
	effortPerTest  = 512  // of Settings.Effort, for each test that a gate gets in all

	// maxPassed bounds the tests that a wrong gate is taken to have passed, so that rare
	// noise does not raise the quotas without end.
	maxPassed = 3072
)

// The paths that a gate is tried along, which its patterns share.
const (
	constantPaths  = 4
	irregularPaths = 64
)

const (
	longTerm   = 6  // the fewest literals in a term that makes a circuit intricate
	convincing = 64 // gates must all be plain before the tests rely on it
	wideGate   = 5  // the fewest inputs for which facts are vetted

	// sweepCost is about how many experiments a wire the first sweep of tests takes,
	// with the diagnosis of its failures.
	sweepCost = 8
	maxBatch  = 256
)

// The patterns of a gate.
const (
	allCritical = 32   // rows of a table so small that all are critical
	maxCritical = 512  // on the boundary of a gate that is not an AND or OR
	fewCritical = 32   // the same while the gate may soon change again
	maxOthers   = 1024 // further patterns, unless they are the rows of a table
)

// The search for a path tries every setting of a gate's side wires if there are at most
// maxSettings. It lets a wire lead nowhere searchPatience times over the number of
// wires, and at least twice.
const (
	maxSettings    = 64
	searchPatience = 512
)

const (
	maxRows     = 1 << 16 // of a table on more than two values
	maxUpdates  = 1 << 20 // examples that one caller's learner may get wrong
	workPerStep = 8       // nanoseconds
)
