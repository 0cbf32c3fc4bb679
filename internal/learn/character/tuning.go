package character

// BenchmarkCharacters and BenchmarkGroupPrograms set these numbers. What a heuristic
// buys was measured by turning it off on 19 other targets, and is the rise in calls
// unless it says time.
//
//	the Walsh transform, against step 4     2 to 500 times, where it applies
//	the matrix pencil, against step 4       2 to 60 times, but less on sparse gates
//	taking all variables for relevant       10% on average, up to 4 times
//	the table of lookup.go                  12% on average, up to twice
//	transforming a whole small cube         5% on average, up to 2.5 times
//	trying ±1 first among more roots        50% if it is right; if not it costs more
//	evaluating the sum, not its automaton   up to 10 times the time
const (
	// Step 1 ends when so many random points in a row show no new variable. It takes
	// all variables for relevant once it has found this many, and this part of them.
	quietPoints                 = 48
	manyRelevant, relevantShare = 24, 8

	// A Boolean function needs many relations among its characters, so they span
	// few dimensions. Each direction beyond those halves the risk of missing one.
	spareDirections = 5
	bucketsPerTerm  = 0.9 // in a later round; the earlier ones help, so few will do
	maxHashBits     = 19

	// The table of lookup.go has at most 2^maxLookupRank rows. It asks confirmedVars
	// variables at every point, which shows whether the coefficients explain them at all.
	maxLookupRank, confirmedVars = 20, 4

	pencilAttempts = 3
	spareLines     = 8 // rows and columns beyond the rank, in the first attempt

	// When the two interpolations take turns, the queries of a turn grow by a factor.
	// The Walsh transform gets half as many, and few turns once it is alone.
	firstTurn, lastTurn, lastTurnAlone, turnFactor = 1 << 13, 1 << 22, 1 << 16, 8

	maxInterpolation = 4e6     // queries before step 4, when interpolation may fail
	maxTerms         = 1 << 17 // of a sum

	fewColumns = 16 // variables, up to which a sum is evaluated by its automaton

	// A layer of step 4 tries suffixes until so many in a row add nothing. Its
	// automaton must pass screeningTests before it is built again with care.
	firstQuiet, lastQuiet = 16, 128
	screeningTests        = 512
)

// Estimates of memory.
const (
	bytesPerPower    = 48 // an exponent of a term, with its states and edges
	bytesPerRelevant = 32 // a variable, in the lists that hold it
)
