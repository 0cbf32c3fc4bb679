package polynomial

// BenchmarkPolynomials set these numbers. What a heuristic buys was measured by
// turning it off on 24 other targets, and is the rise in calls.
//
//	expecting known variables to recur (prior.weight)   8% on average, up to 90%
//	cutting by the prior, not in the middle             6% on average, up to 26%
//	Möbius inversion on the known variables             30 to 40% on p-groups
const (
	// A sample is best when it holds about half a term: more interfere with each
	// other, and fewer waste samples. About a third then show a residual.
	termsPerSample = 0.5
	hitRate        = 0.32
	maxDensity     = 0.8 // of the ones in a sample

	// Each sample changes the logarithm of the terms per sample by a step. The gain
	// scales the usual step. The others are for a search that seems far off: before
	// the first term or after many misses in a row, and while samples are tiny.
	gain, longStep, longestStep = 0.4, 0.7, 2
	manyMisses                  = 14
	tinySamples                 = 1e4 // terms that would have to be left to explain them
	undampedBatch               = 6   // a larger batch of samples takes smaller steps
	finalMisses                 = 4   // at the greatest density, before the search ends

	fading  = 0.9 // of the weight of old terms in the prior, at each new one
	inertia = 8   // imagined variables of terms that were drawn uniformly

	// The prior counts so many imagined terms of each degree, within the promised
	// one and beyond it. Terms that cancel make a search look like the latter.
	imaginedWithin, imaginedBeyond = 0.1, 0.02

	// Searches run together only if there are from 2 to 20 missing terms for each,
	// the fewer the more have been found, so that they seldom meet the same one.
	minTermsPerSearch, maxTermsPerSearch = 2, 20
	maxSearches                          = 128

	// Möbius inversion waits until so many terms in a row had no new variable, and
	// finding them took this part of what it would cost.
	minRediscovered, minSpentShare = 4, 1.0 / 32

	maxSubcube   = 8 // variables of a set that may be interpolated in full
	extraDegrees = 4 // that tests allow for when the caller gave no bound
)

// Estimates of memory in bytes, and of work in nanoseconds.
const (
	bytesPerTerm     = 256 // with the copies that are proposed
	bytesPerMember   = 16  // of a set, with its query
	bytesPerSearched = 72  // a member of a set that is being bisected

	workPerQuery, workPerMember, workPerSorted = 500, 10, 100
)
