package analog

import (
	"math"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/model/circuit"
	"github.com/querylearn/querylearn/internal/session"
)

// This file asks the experiments, and measures how far their answers can be trusted.

// Slack returns how far an answer may lie from the truth.
func (a Accuracy) Slack() float64 { return a.Noise + roundoff*a.Tolerance }

// measureNoise fixes the output, which shows the noise on its own. The median of
// many votes is usually much nearer the truth than the bound on one answer, but
// not if the noise is biased, so that is measured.
func (l *learner) measureNoise() {
	if expected := votedNoise(l.Noise, l.Votes); expected > maxNoise*l.Tolerance+1e-15 {
		ratio := 3 * l.Noise / (maxNoise * l.Tolerance)
		l.Fail(fault.Limit("Noise is %v, which is too much for a Tolerance of %v; raise Tolerance to %.3g or Votes to %.0f",
			l.Noise, l.Tolerance, 1.01*expected/maxNoise, 2*math.Ceil(ratio*ratio/2)+1))
	}
	count := 8
	if l.Noise > 0 && l.Votes > 1 {
		count = 48
	}
	rows := make([][]float64, count)
	for i := range rows {
		rows[i] = l.NewRow()
		rows[i][l.Output] = float64(i) / float64(count-1)
	}
	worst := 0.0
	for i, answer := range l.askRows(rows...) {
		l.checkFixedOutput(rows[i], answer)
		worst = max(worst, math.Abs(answer-rows[i][l.Output]))
	}
	l.noise = max(worst, votedNoise(l.Noise, l.Votes))
	if worst > 1.25*maxNoise*l.Tolerance {
		l.Fail(fault.Limit("after %d votes answers are still off by %.3g, which is too much for a Tolerance of %v; raise Votes or Tolerance", l.Votes, worst, l.Tolerance))
	}
}

func (l *learner) checkFixedOutput(row []float64, answer float64) {
	if math.Abs(answer-row[l.Output]) > l.Slack() {
		l.failAt(row, circuit.NotOutput[float64](l.Output), answer)
	}
}

// votedNoise returns three standard deviations of the median of some answers whose
// errors are uniform up to noise.
func votedNoise(noise float64, votes int) float64 {
	return noise * min(1, 3/math.Sqrt(float64(votes)+2))
}

// afford ends the run if more experiments would pass the planned bound.
func (l *learner) afford(count int) {
	if bound := Bound(&l.Config, l.Accuracy); float64(l.Asked()+count)+l.uncached > bound {
		l.Fail(fault.Limit("the target needs more than the %.3g experiments that its bounds should allow; check Lipschitz, FanIn and Depth", bound))
	}
}

func (l *learner) ask(experiments []experiment) []float64 {
	l.afford(len(experiments))
	return l.AskAll(nil, experiments)
}

func (l *learner) packRows(rows [][]float64) []experiment {
	experiments := make([]experiment, len(rows))
	for i, row := range rows {
		l.spend(l.Wires / 8)
		experiments[i] = l.Pack(row)
	}
	return experiments
}

func (l *learner) askRows(rows ...[]float64) []float64 { return l.askWide(l.packRows(rows)) }

// askWide is for searches and tests. These fix most wires and seldom repeat, so in
// a large circuit they are not worth the memory to cache.
func (l *learner) askWide(experiments []experiment) []float64 {
	if l.MaxFixed <= maxCachedWires {
		return l.ask(experiments)
	}
	l.afford(len(experiments))
	l.uncached += float64(len(experiments))
	return l.AskOnce(nil, experiments)
}

// failAt ends the run with an error that names an experiment.
func (l *learner) failAt(row []float64, err error, answers ...any) {
	l.Fail(&session.QueryError{Query: string(l.Pack(row)), Answers: answers, Err: err})
}
