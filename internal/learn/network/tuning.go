package network

// The numbers below were set on the networks that BenchmarkLabEdges marks as tuned, with three
// genes fixed. A gain is in points of recall and precision there, pooled over four seeds
// after three plates. The others moved the figures by no more than a change of seed does.

// Prices of a rule's literals. A new regulator stands for about 5.5 nats: the cost of
// naming one literal in 250.
const (
	perNat       = 18
	literalPrice = 100
	repeatPrice  = 60 // a literal that the rule already has; no literal costs less

	// These are added to literalPrice.
	bothSignsPrice   = 150 // the rule has the other literal of the gene
	loopPrice        = 100 // the gene itself
	mutualPrice      = 20  // a target of the gene
	inhibitionPrice  = 3   // published models have more activation, so it wins ties
	conditionPrice   = -10 // gains 1.5 and 1.3
	unpredictedPrice = 60  // times the share of a level that replay misses; gains 1.4 and 1.2
	hubDiscount      = 12  // times the logarithm of the number of targets; gains 2.1 and 1.9
)

// Weights of the rows that a rule does not explain.
var (
	// With no noise, one row pays for several literals.
	exactWeights = weights{misfit: 400, undecided: 2, unsteady: 200}

	// While the noise is unknown, it pays for one.
	surveyWeights = weights{misfit: 115, undecided: 2, unsteady: 30}
)

const (
	noisyMisfit    = 58   // with noise, one row pays for none
	faintestMisfit = 10   // even at a noise of one half
	noiseUndecided = 3    // a rule must not escape noise by being undecided
	surveyWeight   = 7000 // of all the rows together, so that a literal must mend 1.5% of them
	holdWeight     = 8    // of a row that a self-loop decides: about half a bit
)

// The search for one rule.
const (
	restarts     = 8
	loopRestarts = 1
	simpleCost   = 260  // a rule this cheap is not worth a restart
	maxRulePrice = 2400 // about 24 regulators

	// A rule may grow this far past the cost of the best before it has to shrink. That
	// halves the time.
	overshoot        = 200
	overshootPercent = 30

	// The work for each sheet, counting at least 16, after which a search starts nothing
	// new. It bounds the time on large networks with tangled rules.
	searchWork = 2_000_000

	loopLiterals = 3 // a rule with fewer is too simple to be standing in for a self-loop
)

// Replay.
const (
	searchPeriod    = 64  // longer cycles are cut short, except in predictions
	replayWeight    = 2   // of each mispredicted reading
	replayRowWeight = 20  // of each row with one, since a row's errors share a cause
	replayMargin    = 300 // rivals dearer by this much are not tried
	holdMargin      = 100 // a self-loop that replays within this of the best casts doubt
)

// Wrong and missing readings.
const (
	leastMisfits    = 5    // fewer are likelier to be the rare rows of a tiny table
	plainNoise      = 0.02 // from here on, most genes show noise even under rough rules
	soundPercent    = 4    // a rule with more misfits cannot vouch for a reading
	lossyPercent    = 90   // of genes with an unexplained blank, if readings are lost at random
	unsteadyPercent = 20   // of blanks that oscillation must explain, or they count as lost

	denoiseRounds = 3
	denoiseSweeps = 4
	leastDoubt    = 0.01  // the chance that a rule is wrong in a row
	imputeOdds    = 30    // a missing level is filled in at these odds
	leastChance   = 1e-4  // keeps messages within the precision of a float32
	certain       = 1e-12 // the chance that a fixed gene has the other level
)

// Forced edges.
const (
	fakeChance = 1e-4 // that wrong readings make all the witnesses of an edge
	largeTable = 64   // readings of a gene, from which one alone forces nothing
)

// Planning.
const (
	witnessPercent     = 45 // of a plate; at 20, some ten points fewer edges are forced
	witnessGenerations = 12
	maxWrongPerRow     = 0.7 // with more noise than this, witnesses are too rare to seek
	maxSheets          = 32  // searched for half a witness

	generations = 8 // for each well
	survivors   = 8
	newcomers   = 12

	// Each sighting multiplies the worth of the next by baseDoubt plus noiseDoubt times
	// the root of the noise.
	baseDoubt  = 0.1
	noiseDoubt = 1.5
	maxDoubt   = 0.7
	leastWorth = 0.02

	// A situation seen in few rows is worth seeing again, for the rivals two edits away.
	rareRows  = 30
	rareWorth = 3

	oddSampleEvery = 8
	maxMisses      = 1000 // random draws in a row that show a lab to have no new experiment
)

// When a campaign ends.
const (
	cleanPlates   = 2  // predicted without error
	stalledPlates = 12 // without a better fit
)

// Work, in nanoseconds.
const (
	visitWork       = 30  // for each literal of a rule and word of cases
	simulationWork  = 300 // for each gene of a block
	propagationWork = 500 // for each literal of a sheet
)
