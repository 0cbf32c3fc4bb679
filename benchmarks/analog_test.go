package benchmarks

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	ql "github.com/querylearn/querylearn"
	"github.com/querylearn/querylearn/internal/testing/targets/analogtest"
	"github.com/querylearn/querylearn/internal/testing/testenv"
)

type analogRow struct {
	name      string
	levels    []int
	fanIn     int
	tolerance float64

	circuits  int     // 20 if zero
	shortcuts bool    // of width 1, 2 and 3 in turn
	bump      bool    // and Lipschitz is given
	hill      bool    // a gene network of Hill gates instead
	basal     bool    // whose genes are never quite off
	noise     float64 // as a fraction of the tolerance
	votes     int
	maxFixed  int
}

func BenchmarkAnalog(b *testing.B) {
	t := newTable(b, "analog", "circuits", "tolerance", "median queries", "most", "paper's grid",
		"worst error ÷ tolerance", "over tolerance", "false edges", "median time", "peak")
	for _, row := range []analogRow{
		{name: "15 wires, depth 4", levels: analogtest.Levels15, fanIn: 2, tolerance: 0.05},
		{name: "15 wires, shortcut width 1 to 3", levels: analogtest.Levels15, fanIn: 2, tolerance: 0.05, shortcuts: true},
		{name: "15 wires, fan-in 3", levels: analogtest.Levels15Wide, fanIn: 3, tolerance: 0.05},
		{name: "30 wires, noise ±3% of tolerance", levels: analogtest.Levels30, fanIn: 2, tolerance: 0.05, noise: 0.03},
		{name: "50 wires, depth 6", levels: analogtest.Levels50, fanIn: 2, tolerance: 0.01},
		{name: "50 wires, shortcut width 1 to 3", levels: analogtest.Levels50, fanIn: 2, tolerance: 0.05, shortcuts: true},
		{name: "7 wires, hidden bump, Lipschitz given", levels: analogtest.Levels7, fanIn: 2, tolerance: 0.1, bump: true},
		{name: "30 wires, noise ±25%, 101 votes", levels: analogtest.Levels30, fanIn: 2, tolerance: 0.05, noise: 0.25, votes: 101, circuits: 3},
		{name: "15 wires, at most 7 fixed", levels: analogtest.Levels15, fanIn: 2, tolerance: 0.05, maxFixed: 7, circuits: 5},
		{name: "18 genes, steep Hill gates", hill: true, fanIn: 3, tolerance: 0.05, circuits: 10},
		{name: "the same with basal levels", hill: true, basal: true, fanIn: 3, tolerance: 0.05, circuits: 5},
		{name: "500 wires, depth 10", levels: []int{1, 2, 4, 8, 16, 32, 64, 93, 93, 93, 94}, fanIn: 2, tolerance: 0.05, circuits: 1},
	} {
		b.Run(row.name, func(b *testing.B) { t.row(row.measure(b)...) })
	}
}

func (row analogRow) measure(b *testing.B) []any {
	if row.circuits == 0 {
		row.circuits = 20
	}
	var queries []int64
	var times []time.Duration
	var grids, errors []float64
	var peak megabytes
	over, falseEdges := 0, 0
	for i := range row.circuits {
		family := analogtest.Family{Levels: row.levels, FanIn: row.fanIn, Bump: row.bump}
		if row.shortcuts {
			family.Shortcuts = 1 + i%3
		}
		seed := uint64(40_000 + i)
		var target analogtest.Target
		if row.hill {
			target = hillNetwork(seed, 18, row.basal)
		} else {
			target = family.Target(seed)
		}
		analog := ql.Analog{Tolerance: row.tolerance, Noise: row.noise * row.tolerance}
		if row.bump {
			analog.Lipschitz = target.Lipschitz
		}
		l := ql.NewAnalogLearner(ql.Topology{Wires: target.Vars(), Output: target.Output(), FanIn: row.fanIn, MaxFixed: row.maxFixed}, analog)
		l.Votes = row.votes
		if row.hill {
			l.MaxQueries = 200_000 // so that a loss does not take minutes
		}

		var result ql.Result[ql.Circuit[float64]]
		var err error
		u := measureUsage(b, func() error {
			result, err = l.Learn(b.Context(), analogtest.Oracle(target, analog.Noise, seed))
			return nil
		})

		worst, at := analogtest.WorstError(result.Model, target, 100)
		switch {
		case err != nil: // a loss for the table to show, but not a wrong result
			over++
			b.Logf("seed %d: %v; the partial model is off by %v", seed, err, worst)
		case !(worst <= row.tolerance):
			over++
			b.Errorf("seed %d: off by %v at %v", seed, worst, at)
		}
		falseEdges += analogtest.FalseEdges(result.Model, target)
		queries, times = append(queries, result.Stats.Queries), append(times, u.time)
		errors, peak = append(errors, worst/row.tolerance), max(peak, u.peak)
		levels := math.Pow(3*math.Ceil(target.Lipschitz), float64(target.Depth())) / row.tolerance
		grids = append(grids, float64(target.Vars())*math.Pow(levels, float64(row.fanIn)))
	}
	b.ReportMetric(float64(median(queries)), "queries")
	b.ReportMetric(slices.Max(errors), "error/tolerance")
	return []any{row.name, row.tolerance, median(queries), slices.Max(queries), fmt.Sprintf("%.0e", median(grids)),
		fmt.Sprintf("%.2f", slices.Max(errors)), fmt.Sprintf("%d of %d", over, row.circuits), falseEdges, median(times), peak}
}

// hillNetwork returns a network in which three genes are constant, and each other has one
// to three regulators among the six before it. A third of them repress.
func hillNetwork(seed uint64, genes int, basal bool) (t analogtest.Target) {
	rng := rand.New(rand.NewPCG(seed, 18))
	var gates []ql.Gate[float64]
	for range 3 {
		gates = append(gates, ql.NewConstantGate(0.2+0.6*rng.Float64()))
	}
	for gene := len(gates); gene < genes; gene++ {
		var regulators []ql.Regulator
		slope := 0.0
		for _, back := range rng.Perm(min(gene, 6))[:1+rng.IntN(3)] {
			r := ql.Regulator{Wire: gene - 1 - back, Half: 0.15 + 0.35*rng.Float64(), Exponent: float64(2 + rng.IntN(3))}
			slope += r.Exponent / (3 * r.Half)
			if rng.IntN(3) == 0 {
				r.Exponent = -r.Exponent
			}
			regulators = append(regulators, r)
		}
		hill, floor := ql.NewHillGate(regulators...), 0.0
		if basal {
			floor = 0.02 + 0.08*rng.Float64()
		}
		gates = append(gates, ql.NewGate(func(x []float64) float64 { return floor + (1-floor)*hill.Eval(x) }, hill.Inputs()...))
		t.Lipschitz = max(t.Lipschitz, slope)
	}
	t.Circuit = testenv.Must(ql.NewAnalogCircuit(genes-1, gates...))
	return t
}
