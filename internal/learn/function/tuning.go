package function

// This file holds the tuned numbers. They were set on the targets of BenchmarkCones, and
// on comparators and residues. What each heuristic buys on other targets is in the last
// table of docs/benchmarks/functions.md.

// The start. A direct learner is not used on so many variables that most are likely to be
// irrelevant, and gives way to the subcube once it is too wide.
const (
	baseSamples      = 6
	constantPatience = 20_000 // tests that look for a second answer
	sampledFlips     = 5

	maxDirectVars   = 256
	directWidth     = 8
	repairsPerWidth = 3   // with a teacher, so many counterexamples excuse one more state in a cut,
	maxDirectStates = 512 // up to this size
)

// Guesses. An outcome is assumed if the other has less than maxDoubt: a wrong guess costs
// about four queries to find.
const (
	maxDoubt    = 0.25
	firstChance = 0.35 // of an outcome that has never been seen,
	firstWeight = 2    // which counts as so many outcomes
	oddsDecay   = 0.95

	guessesPerTest = 2 // with no teacher they are all sorted once a test for so many has passed
)

// Stages. One ends when so many tests pass for each recent error, up to some limits.
const (
	stageTestsPerError, taughtTestsPerError = 8.0, 4.0
	stageTestsPerState, taughtTestsPerState = 5, 3 // of the widest cut
	taughtTestsPerVariable                  = 10   // that is not yet free
	maxStageTests                           = 1024

	freeAtOnce       = 2  // variables that are never deferred
	deferPerVariable = 20 // queries that a deferral waits for each further one
)

// The order. Growth and gain are shares of the cost of stretchLevels levels.
const (
	narrowCost    = 5 // for each level; below this no order is much better
	stretchLevels = 64

	siftGrowth       = 0.15   // the variables freed lately are sifted,
	fullSiftGrowth   = 0.1    // and all of them if this much remains,
	siftWorkPerQuery = 16_000 // unless that has taken more work than this

	reorderGain  = 0.1 // a new order wastes what is known about the old
	patternGain  = 0.4 // a pattern is often the best in the end, so it needs more to leave one,
	patternSlack = 1.3 // and one is taken up if it costs at most so many times the best

	minOperandBits, minOperandPairs = 4, 4
)

// Residues. The count takes one query in residueShare while the graph looks like a sum's:
// not narrow, and with few idle states.
const (
	residueShare    = 20
	minResidueWidth = 5
	maxResidueIdle  = 0.4
	minCount        = 16
	repeatsBeyond   = 4 // answers that must fit after two whole periods
	maxModulus      = 1024
	maxResidueNodes = 1 << 20
)

// The tables. They get these numbers of queries for each of the others'.
const (
	givenOrderShare = 1.0 / 16
	lowRankShare    = 8.0

	givenOrderDelay = 20_000    // queries before the first starts, and four for each pair of variables
	maxLastChance   = 1_000_000 // before a run gives up it gets as many queries again, up to this
	minRankWidth    = 12        // below this a diagram is cheap whatever its rank

	// If every input will be tried, the search for an order gets one in orderShare.
	orderShare, maxOrderQueries = 16, 50_000
)

// Random tests. Each kind in turn takes its share of the tests that are left. Half of the
// first six applies after staleAfter tests, or staleWaits times the usual wait for an error.
const (
	crossShare   = 0.5 // if there are hints
	uniformShare = 0.25
	generalShare = 0.13
	leaningShare = 0.4 // if some variables seem not to matter
	cornerShare  = 0.4
	stateShare   = 0.4 // uniform after a random state; a device has its shared tests instead

	staleAfter, staleWaits = 100, 4

	discriminatorShare = 0.35
	recentShare        = 0.6
	maxRecent          = 48 // states
	outsideShare       = 0.75

	maxDetours = 8 // bounds the work of a step toward a corner
	flipWorth  = 2 // a flip that matters is worth so many variables that may yet
)

var (
	fills      = [...]fill{fillUniform, fillUniform, fillZeros, fillOnes, fillBase, fillOpposite, fillMistake}
	flipCounts = [...]int{0, 0, 0, 0, 1, 1, 2}
)

// Searches for an error.
const (
	minPatience      = 3000
	patiencePerState = 8
	maxGroup         = 256
	replaysPerTest   = 4

	rivalsPerEdge = 3
	sweepWidth    = 12 // a wider graph, where the sweep finds less, gives it a fifth of the tests and not half
)

// Limits and costs. Work is in about nanoseconds.
const (
	maxStates, statesPerVariable = 1 << 16, 8 // times MaxWork

	maxSearchWork     = 3e9 // cuts short the tests of an automaton on thousands of variables
	queryWork         = 200
	statesPerProposal = 32 // copying a large graph is slow, so it waits for a query for so many states

	bytesPerVariable, bytesPerState = 8, 320
)

// boundaryShare is the part of the Effort's guided tests that go to the ends of ranges, if
// there are hints. BenchmarkFirewall set it.
const boundaryShare = 0.5

// Mutants take this share of the tests of a large graph, before the other kinds. Without
// them c1908_o16 is not finished in a million calls. A device's outputs get none: they did
// not help c880, and c2670 was not finished with them.
const mutantShare, minMutatedStates = 0.4, 512
