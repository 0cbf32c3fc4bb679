package inject

// The prior of bisect.go saves 17% of the experiments on ISCAS-85 cones whose wires
// are in the order of their file, 14% on a shuffled multiplier, and 6% on shuffled circuits
// of fan-in 3.

const (
	// workPerExperiment is the computing that each answered experiment pays for, in
	// nanoseconds. It is several times what the largest rows of BenchmarkInjection
	// take, so only searches that lead to no experiment use up MaxWork.
	workPerExperiment = 1 << 18

	// MaxSparseTests bounds the tests that fix one or two wires. It covers them all on
	// up to 31 two-valued wires, and the single wires on up to 950.
	MaxSparseTests = 1900

	// minRoom is the fewest wires of unknown use that a capped test must be able to
	// fix, and maxDilution is the most that a cap may multiply the tests needed to fix
	// a group of them together. BenchmarkUnknownFanInRandom set both.
	minRoom     = 4
	maxDilution = 256
)
