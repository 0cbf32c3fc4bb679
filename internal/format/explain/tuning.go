package explain

// Limits bound the time and memory of an explanation.
type Limits struct {
	Nodes int // of a diagram that is worth building; the work allowed is in proportion
	text  int // bytes
}

// With Full, each of the searches takes up to about a second and 100 MB.
// BenchmarkExplain shows what ordinary targets need. Brief is for String methods.
var Full, Brief = Limits{1 << 20, 1 << 16}, Limits{1 << 15, 1 << 12}

// Each round gives the searches for rules more nodes, unless the best text is already
// short enough: about one rule after the first round, and a firewall after the second.
var rounds = []struct{ nodes, enough int }{{1 << 14, 48}, {1 << 17, 2000}, {Full.Nodes, 0}}

const (
	lineSteps   = 100 // the cost of fitting a line, in steps on a diagram for each bit
	compactWork = 200 // for each of Limits.Nodes

	maxRelationNodes = 1 << 15 // to try one comparison

	maxRules     = 256
	maxCubes     = 1 << 10 // of a cover of pins
	maxLevels    = 1 << 11 // of a diagram that is searched
	maxGates     = 1 << 12 // that are printed
	maxFieldBits = 512     // the bits of a wider port are treated as pins
	maxRelated   = 12      // the most ports that are compared in pairs
)

const (
	maxDepth      = 2 // of exceptions; leap years have an exception to an exception
	maxExceptions = 8 // to one rule

	// A modulus is guessed from this many values. A wrong guess only costs time,
	// since the diagram checks it.
	modulusSamples = 16

	// The diagram of a remainder has about a node a level for each multiple of the
	// modulus's odd part. So moduli are tried up to so many for each node: all of
	// them in turn, or only the one that samples suggest.
	scannedPerNode, guessedPerNode = 8, 64

	// A comparison is tried unless its diagram is this many times the function's,
	// which shows that the function does not hold it.
	relationGrowth = 4
)

const (
	// A text of what is false, and one with named parts, count as this much longer.
	negatedCost, namedCost = 1.1, 2

	lineWidth  = 100 // a longer formula is broken into lines
	shownRules = 20  // of a text that is cut short
)
