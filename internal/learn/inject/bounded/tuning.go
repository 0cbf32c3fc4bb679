package bounded

// BenchmarkInjection set these numbers. Turning each heuristic off, on other seeds and
// sizes of its families, multiplies the experiments as follows.
//
//	covering arrays before greedy rows     2 for fan-in 3, and time by 3 to 10
//	recalling the inputs in each block     11 under a cap
//	skipping blocks with no new wire       1.2 under a cap
//	paths that split many values           1.1 for 8 values, 1.15 for 16
//	preferring conflicts of two facts      1.08 on gates with one odd row
//	reusing a path for the same rivals     1.07 on those
//	pruning hopeless prefixes of gaps      1, and time by 1.3 with many shortcuts

// The weights by which the search orders its ways through a gate.
const (
	perMergedPair = 64
	perDeviation  = 24 // a side wire that cannot have its preferred value
	perSideWire   = 4
	perCappedSide = 1 << 12
)

const (
	// maxTasks is how many wires are worked on at once. More would fill larger batches,
	// but a wire that starts later profits from the inputs found before it.
	maxTasks = 48

	workPerPoll = 1 << 19 // nanoseconds
	rowsAtOnce  = 1024    // of a table that is being read
	maxGroup    = 256     // experiments that confirm a gate at once

	enoughConflicts = 16 // to choose the closest from
	maxBisections   = 12 // that fail to prove an input, before cores are listed instead
)

// The limits on gaps.
const (
	maxPrefixes = 1 << 27 // for a whole run, which then takes about ten seconds
	maxListed   = 1 << 26 // assignments that may be looked at for one cell
	fewGaps     = 1 << 12 // that a random array may leave
	maxFound    = 1 << 16 // listed at a time
	maxAudited  = 1 << 8  // the same in an audit
	auditedLook = 1 << 16 // assignments that an audit looks at for one cell
)

// The audit gives each wire a test for each row of a full table, up to a limit. A small
// circuit shares a number that depends on Checks instead, if that is more.
// TestInjectionFindsOneHiddenInput set these, to miss under 1% of broken promises.
const (
	maxRowTests    = 8
	maxNarrowTests = 32 // for a gate of less than the full fan-in
	narrowChances  = 4  // to meet each row of a gate with one input too many
	testsPerCheck  = 4
)
