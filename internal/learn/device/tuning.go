package device

// This file holds the tuned numbers. They were set on the circuits that BenchmarkDevices
// marks, with a negative Effort, and the figures are calls in such runs.

// The survey. Groups cut a device of 1,000 inputs and outputs from 14,600 calls to 8,500.
const (
	sampleSize      = 64
	maxSingleFlips  = 160 // inputs; more are flipped in groups
	flipGroups      = 12
	queriesPerInput = 6 // that bisection takes to find one
	likelyInputs    = 4 // of an output
	surveyMisses    = 3 // points that do not repay their flips
)

// Supports. An output gets all the inputs if it reads many, or keeps showing more. That
// halves the calls for an adder's bits, whose hidden inputs make packed answers false. On
// the other hand apex6 takes 40% more if no automaton's requests are packed.
const (
	maxTableVars       = 9
	wideSupportPercent = 30
	maxNarrowAttempts  = 3
	maxFitTries        = 64 // queries that a request is tried in

	// One request in this many is asked twice, and the period grows by one for every
	// repeatDecay requests.
	firstRepeatPeriod = 4
	repeatDecay       = 32
)

// An automaton's own tests. Putting off the closing ones saves k2 over a third of its calls.
const (
	minScanBlocks = 32 // of the evidence, for each hypothesis
	scansPerQuery = 32 // further entries

	lightTests         = 32
	statesPerLightTest = 2

	ownTests         = 100
	ownTestsPerState = 2
	ownTestsDivisor  = 8    // of the queries so far
	wideTests        = 2000 // among the outputs that have all the inputs
	maxRefutations   = 2    // after which the closing tests come first
)

// The shared tests. With only the minimum, example2 misses a term in half of the runs.
const (
	minSharedTests = 2000
	maxSharedTests = 10_000
	constantTests  = 20_000 // if no output has varied
	minTestGroup   = 32     // enough for some workers
	maxTestGroup   = 1024
)

// The rounds.
const (
	fairnessSlack = 4096 // requests that an output may spend beyond twice the least
	firstInterim  = 4096 // requests of every waiting output, before the others are tested
	interimGrowth = 3
	wakeGrowth    = 4 // settled outputs are shown the evidence when it grows by one part in this
)

// Formulas and tables.
const (
	maxRefits       = 3
	rareException   = 256 // a formula may be wrong on one input in this many
	siftStepsPerRow = 16
	maxSiftSteps    = 1 << 24
)

// Estimates of memory, and of work in nanoseconds.
const (
	bytesPerInput, bytesPerOutput, bytesPerNode  = 32, 8 << 10, 32
	requestWork, stepWork, rowWork, siftStepWork = 8, 3, 16, 8
	workPerRequest                               = 4000 // that counts as one request toward an output's share

	// Learners that hold this much run at half speed, as measured on the 32 outputs of
	// MurmurHash's finalizer.
	halfSpeedBytes = 512 << 20
)
