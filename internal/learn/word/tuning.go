package word

// The short rule. These were set on the checks of BenchmarkWords.
const (
	minPatience      = 4096
	constantPatience = 1 << 16 // while every answer is the same

	// Each transition adds so many tests, and past the first manyTransitions only one.
	testsPerTransition = 16
	manyTransitions    = 1 << 13

	// An alphabet of up to this size has every ending of two symbols tried. Without
	// that, the state before a check digit looks dead.
	maxPairedSymbols = 40

	// maxRetried old counterexamples are tried before each equivalence query. A new state
	// changes every transition, so it often breaks a word that was right.
	maxRetried = 8
)

// The search of a counterexample.
const (
	// singleSteps is how many paid probes move only one symbol. If the first of them
	// finds the error, all its queries belong to the new column.
	singleSteps = 2

	// repairCost weighs the reading of counterexamples. That is nearly all the work on a
	// target with no small automaton, which so ends in seconds.
	repairCost = 4
)

// The shares of the two learners.
const (
	// The tree starts once the table has this many entries. Below that, the tests cost
	// more than the table does.
	minTableForTree = 1 << 15

	// The tree gets one query for so many of the table's. That is all that a target
	// without a small deterministic automaton loses.
	tableQueriesPerTreeQuery = 16

	// The two get equal shares if no more than this part of the table's rows differ. In a
	// chain of states over two symbols half of them do, and in a random automaton all.
	repeatingRows = 0.6

	// They do too once this part of the work is spent, since the tree takes little.
	tableWork = 0.75
)

// The parts of the conformance suite, as divisors of its tests. They were set on the
// formats of BenchmarkFormats that it marks as tuned.
const (
	longShare    = 128
	wMethodShare = 3
	randomShare  = 8 // at the least

	// Random tests start from so many deterministic states for each of the hypothesis.
	// Without them, 4 of 12 runs on two TCP servers end wrong; without spliced tests, 5.
	accessPerState = 8
	maxAccessWords = 1 << 12

	// commonLetters make nine tenths of English text.
	commonLetters = "etaoinshrdlcumf"

	// longestTest is above the usual limits on a length, up to 1,024.
	longestTest = 1 << 11
)
