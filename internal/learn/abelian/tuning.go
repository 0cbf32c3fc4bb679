package abelian

// The benchmarks whose names start with BenchmarkAbelian set these numbers. What a
// heuristic buys was measured by turning it off on 150 other targets, over groups of
// 5 to 1,009 elements.
//
//	a sparse origin              wide checksums end in time
//	assuming few coefficients    counters modulo 128 end in time
//	restarts in random orders    digits modulo 251 take 13 times fewer calls
//	doubling, more relations     a fifth fewer calls from 64 elements on
//	collisions                   a fifth fewer calls from 64 elements on, up to 9 times
//	the partition of rows        ranges modulo 400 end in time, and a target outside the
//	                             class ends in ErrPromise from about 40 elements on
//	periods of used factors      half the calls on a CRC-7
//	recurrences                  up to 18 times fewer calls on CRCs
//	checking the density         up to half the calls on counters
//	testing each batch           up to 3 times fewer calls on CRCs
//	the search for a rival       8% fewer calls on average
//	the proof by a tree          a promise for most targets from 27 elements on
//	the proof for one sum        up to 8 times fewer calls on checksums

// Step 1.
const (
	firstTests = 5 // uniform ones; if they all answer as zero does, the other answer is rare

	longOrigin, veryLongOrigin = 256, 2048 // bytes at which a sparser one is worth a search
)

// Step 2. A step of search is one addition and one look at a table.
const (
	workPerStep     = 10 // in the units of Spend, which allows about 3 billion steps
	stepsPerLattice = 4096

	firstSteps = 1 << 17 // of a first attempt, beyond what it needs to read the samples
	restarts   = 8       // that share the allowance of an attempt
	maxKinds   = 3       // of coefficient, when few are assumed

	relationRounds = 6 // in which one sum is the only assumption, while it stands
	partitionRound = 6 // the partition costs queries, so plain search comes first

	maxCollisions    = 256
	maxCollisionHead = 13 // there are 3^13/2 pairs of subsets

	// A partition is settled once so many settings in a row split no class. That
	// number may grow to maxPatience for each element of the group, and the queries
	// to partitionQueries for each.
	firstPatience, maxPatience, partitionQueries = 16, 32, 1024

	rowsPerSum = 8 // when the classes are counted
)

// Step 3.
const (
	splittersCompared = 256 // contexts, once one of them splits a block

	// When this many times more shifts are possible than can get the rare answer, no
	// query halves them. They are tried one at a time, the likeliest first.
	minLopsided = 8

	maxDoubt = 64 // past half of this, scans stop waiting for predictions
)

// strides are the distances at which coefficients recur: a bit, a digit and a byte.
var strides = []int{1, 4, 8}

// Step 4.
const (
	afterHit, afterMiss = 0.7, 1.25 // scale a group, and balance at two hits in five
	largestGroup        = 0.75      // of the unseen variables
	maxMisses           = 8         // of the largest groups, before exploring ends

	sweepSize          = 4  // groups of at most this size give way to a sweep
	fewUnseen          = 32 // and so do this few variables
	minBatch, maxBatch = 16, 1 << 14
)

// Step 5.
const (
	rivalEffort    = 16 // first attempts' worth of search
	maxExtrasTried = 32 // coefficients that might complete the relations of a table

	// A check that buys a guarantee is run only within these bounds on its queries
	// and on their total length.
	maxCheckQueries, maxCheckBits = 1 << 21, 1 << 33

	minGuided, guidedPerSum = 256, 16 // tests for errors that no promise covers
	wrapCharacters          = 2
	drawsPerSolver          = 64
)
