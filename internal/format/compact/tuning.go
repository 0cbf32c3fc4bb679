package compact

import "time"

// The figures below are from BenchmarkDevices.

// Work is counted in about nanoseconds.
const (
	Thorough = 5e9 // the work for each of steps 1 and 3, which only circuits such as c880 and k2 use up
	stepWork = 60  // of a step on a diagram

	// Larger problems are left as they are.
	MaxInput   = 1 << 18 // gates, as multiplexers, that are worth giving to [Network]
	maxNodes   = 1 << 15 // of a diagram that is decomposed
	maxVars    = 256     // of the same
	maxCubes   = 512
	maxScratch = 1<<22 - 2 // nodes made in one attempt: about 250 MB
	maxGates   = 1 << 15   // of a network that is resubstituted
)

const (
	maxSeeds = 2 // pairs of variables from which a split is grown

	// A weak split keeps this share of the true points. With none, alu4 is a fifth
	// larger after step 2.
	weakShare = 0.6

	// An output that costs more than gatesPerVar is also built by cases of this many
	// earlier outputs, since flags often steer other outputs. It halves c432.
	maxSelectors, gatesPerVar = 3, 4

	// Cases that help are easy, so they get little work.
	casesWork = 2e8
)

const (
	randomWords = 8       // of 64 patterns
	maxPatterns = 1 << 14 // later counterexamples are not kept

	windowSize  = 20  // gates through which a change is followed
	maxDivisors = 200 // for one gate
	maxOperands = 9   // of one conjunction
	starts      = 6   // greedy searches for a conjunction
	proposals   = 4   // for one gate, while the solver refutes them

	// Resubstitution stops after this many passes in a row that each save less than
	// the share.
	maxStalls, stallShare = 3, 0.005

	solverLife = 30 // goals; a solver slows down as it gathers gates

	// A proof takes about a millisecond. One that takes this long ends step 3, and
	// only then can the result depend on the machine.
	proofLimit = 5 * time.Second
)
