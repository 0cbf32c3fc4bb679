package arithmetic

// The benchmarks named here are in package benchmarks.

// Sizes beyond which a class is not tried, because finding out would cost too much.
const (
	maxInputs      = 1 << 14 // bits; degree one costs a call for each
	maxPorts       = 32      // whose liveness is tested, at up to liveTrials calls each
	maxMonomials   = 256     // each costs a call, and solving takes cubic time
	maxDegree      = 4
	maxEnumerated  = 6   // live fields
	maxFlipped     = 256 // input bits, for classes that flip them all more than once
	maxTableInputs = 128
	maxTableRank   = 16
)

// Probes and tests.
const (
	// Two cubes of 16 inputs give 22 differences above order one and 10 above order
	// two, which BenchmarkChecksumFormulas shows to be enough to find a modulus.
	cubeDimension = 4
	probeCubes    = 2

	// The lowest bits of a product differ from a quadratic on few inputs, so telling
	// them apart takes more cubes. BenchmarkProducts set this.
	orderCubes = 10
	orderSteps = 1 << 14

	tests        = 192
	extremeTests = 40 // of those, in which each port is at a limit of its range

	// A CRC is checked by each column of its matrix, so it gets fewer tests.
	crcTests = 48

	// A formula that is right on the probes gets special cases if it misses at most one
	// answer in nearShare. If they do not mend it, it stands if that is one in rareShare.
	nearShare     = 3
	rareShare     = 10
	maxExceptions = 4

	liveTrials = 4
	spareRows  = 8 // equations beyond the number of unknowns
	maxRefits  = 3 // of one class, with a missed test as another sample

	// maxWaste bounds the calls spent on targets that got no formula. Only the search
	// for a period comes near it. It is just enough for a table of 14 parities.
	maxWaste = 960
)

// Enumeration. BenchmarkExpressions set these.
const (
	samples         = 12
	shortBank       = 1 << 11 // expressions tried in the hope of shortening a formula
	fullBank        = 1 << 15
	maxMatches      = 16 // of the samples, that are tried on all the answers
	maxBlindDivisor = 16
	smallOperands   = 48 // are paired with every other under &, | and *

	// maxEnumeration bounds the work of one call of Fit, in nanoseconds.
	maxEnumeration = 3e8
)

// Tables. BenchmarkSliceHashes set these.
const (
	minSensitive = 8 // input bits that change the value; diagrams do well on fewer

	// A table of half the right size may be wrong on as few as one input in 500. It gets
	// a uniform test for every two entries, up to this many.
	maxTableTests = 2500
)
