package analog

// BenchmarkAnalog set these numbers, with other seeds than it shows. Turning each
// heuristic off, on fresh seeds, has these effects.
//
//	Hill functions                        three times the experiments on steep Hill networks
//	loosening costly tables               twice the experiments on one that is not fitted so
//	asking paths that tell branches apart  circuits with a narrow bump go over the tolerance
//	reading spoilers of a fit again       four times the experiments at worst, on those
//	testing the readers of a rough table  a narrow spike in a reader doubles the experiments
//	varying paths, smoothing the jumps    together, one circuit in thirty with shortcuts
//	of curves, halving where cells bend   goes over the tolerance
//	starting fits from tangent planes     one circuit in twenty goes over a tolerance of 0.01
//	anchoring exactly before a shortcut   false edges
//	checking that an input acts through w  the same

// The error allowed to one gate, as a share of the tolerance.
const (
	firstShare    = 1.0 / 6
	mostShare     = 1.0 / 3 // for a table with four times costlySamples
	costlySamples = 500
	tightening    = 0.6 // for a gate that the tests blame
	leastShare    = 0.01

	roundoff = 0.005    // by which an oracle may round its answers without calling that noise
	maxNoise = 1.0 / 12 // after votes
)

// The closing tests. They fail on an error of a share of the tolerance, to keep a margin
// for what they miss. That share grows if repairs cannot meet it.
const (
	firstLimit    = 0.4
	limitPerRound = 0.015
	lastLimit     = 0.75
	maxRounds     = 40

	testsPerWire   = 48
	climbers       = 16
	climbsPerWire  = 1.5
	samplesPerWire = 250 // a larger table is tested as if it were several wires
)

// Paths.
const (
	maxCandidates  = 400
	pathVariations = 96
	maxPaths       = 32
	pathAdvantage  = 1.4 // how much sharper one must be to be worth adding
)

// The search for inputs.
const (
	inputSearches   = 9  // surroundings, after the first
	clueSearches    = 12 // more, if there are clues
	cappedChances   = 4  // under a cap, for a group of inputs to be fixed together
	maxClues        = 3
	maxCappedBlames = 4  // before a wire with no room for another input is given up
	firstRecheck    = 32 // halvings, times 2^inputs, after which a table looks for one
)

// Readings.
const (
	anchorSpacing   = 1.0 / 16 // the farthest that a correction is trusted
	anchorReach     = 1.0 / 2  // the farthest that it is applied
	maxBranches     = 4        // of a reading, that are anchored at a time
	firstTraceSteps = 24
	maxTraceSteps   = 64 * firstTraceSteps
	maxReadSteps    = 24
)

// Fits.
const (
	firstSamples        = 10
	firstSamplesPerPair = 30 // of inputs
	trialsPerInput      = 4  // fresh points for a new patch; with 3, one noisy circuit of BenchmarkAnalog went over

	maxFits     = 3 // before a cell is halved
	maxFitSteps = 12
	readerTests = 128 // at each recheck
	maxRestarts = 8
	minWidth    = 1.0 / (1 << 20) // of a cell's longest side
	maxSamples  = 1 << 20         // in one table

	hillStarts   = 8
	maxHillSteps = 40
)

const (
	workPerUnit    = 30 // nanoseconds
	maxCachedWires = 128
)
