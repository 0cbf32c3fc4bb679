package device

const (
	maxTableVars                                = 9
	maxFitTries                                 = 64
	sampleSize                                  = 64
	queriesPerInput                             = 6
	maxSingleFlips                              = 160
	flipGroups                                  = 12
	likelyInputs                                = 4
	surveyMisses                                = 3
	firstRepeatPeriod                           = 4
	repeatDecay                                 = 32
	minScanBlocks                               = 32
	scansPerQuery                               = 32
	lightTests                                  = 32
	statesPerLightTest                          = 2
	wideSupportPercent                          = 30
	maxNarrowAttempts                           = 3
	wideTests                                   = 2000
	ownTests                                    = 100
	ownTestsPerState                            = 2
	ownTestsDivisor                             = 8
	minSharedTests                              = 2000
	fairnessSlack                               = 4096
	maxSharedTests                              = 10000
	constantTests                               = 20000
	minTestGroup, maxTestGroup                  = 32, 1024
	interimGrowth                               = 3
	firstInterim                                = 4096
	wakeGrowth                                  = 4
	rowWork, siftStepWork, maxSiftSteps         = 16, 8, 1 << 24
	siftStepsPerRow                             = 16
	rareException                               = 256
	maxRefits                                   = 3
	bytesPerInput, bytesPerOutput, bytesPerNode = 32, 8 << 10, 32
	requestWork, stepWork, workPerRequest       = 8, 3, 4000
)
