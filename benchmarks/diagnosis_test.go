package benchmarks

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"testing"
	"time"

	"github.com/querylearn/querylearn"
	"github.com/querylearn/querylearn/internal/circuittest"
)

// An unboundedRun is a run that knew only the number of wires, and perhaps had a cap.
type unboundedRun struct {
	querylearn.Stats
	exact bool
}

func learnUnbounded(b *testing.B, target querylearn.Circuit[int], maxFixed int) unboundedRun {
	top := querylearn.Topology{Wires: target.Vars(), Output: target.Output(), MaxFixed: maxFixed}
	res, err := querylearn.NewInjectionLearner(top, target.Values()).Learn(b.Context(), querylearn.Func(target.Eval))
	if err != nil {
		b.Fatal(err)
	}
	v, err := querylearn.Compare(b.Context(), res.Model, target)
	if err != nil {
		b.Fatal(err)
	}
	if !v.Proved && res.Guarantee != querylearn.Unrefuted {
		b.Errorf("a wrong model is %s", res.Guarantee)
	}
	return unboundedRun{res.Stats, v.Proved}
}

func (r unboundedRun) perWire(target querylearn.Circuit[int]) float64 {
	return float64(r.Queries) / float64(target.Vars())
}

func BenchmarkUnknownFanInISCAS(b *testing.B) {
	t := newTable(b, "unknown-fanin-iscas", "largest cone", "wires", "fan-in", "experiments", "a wire", "a wire, shuffled", "budget", "exact", "time")
	for _, name := range []string{"c17", "c432", "c499", "c880", "c1908", "c2670", "c6288"} {
		target := circuittest.LargestCone(b, name)
		run := learnUnbounded(b, target, 0)
		shuffled := learnUnbounded(b, circuittest.Shuffled(rand.New(rand.NewPCG(1, 1)), target), 0)
		t.row(name, target.Vars(), circuittest.FanIn(target), run.Queries, run.perWire(target), shuffled.perWire(target), 60,
			run.exact && shuffled.exact, run.Elapsed)
	}
}

// unboundedTotals sum up the runs on a family of targets.
type unboundedTotals struct {
	runs, exact, wires, fanIn int
	queries                   int64
	elapsed                   time.Duration
}

func (s *unboundedTotals) learn(b *testing.B, target querylearn.Circuit[int], maxFixed int) {
	run := learnUnbounded(b, target, maxFixed)
	s.runs++
	if run.exact {
		s.exact++
	}
	s.wires, s.fanIn = s.wires+target.Vars(), max(s.fanIn, circuittest.FanIn(target))
	s.queries, s.elapsed = s.queries+run.Queries, s.elapsed+run.Elapsed
}

func (s *unboundedTotals) score() string    { return fmt.Sprintf("%d of %d", s.exact, s.runs) }
func (s *unboundedTotals) perWire() float64 { return float64(s.queries) / float64(s.wires) }

func BenchmarkUnknownFanInGenes(b *testing.B) {
	t := newTable(b, "unknown-fanin-genes", "network", "steps", "mean wires", "fan-in", "exact cones", "experiments a wire", "time")
	for _, network := range circuittest.GeneNetworks(b) {
		var s unboundedTotals
		for _, cone := range network.Cones {
			s.learn(b, cone, 0)
		}
		t.row(network.Name, network.Steps, s.wires/s.runs, s.fanIn, s.score(), s.perWire(), s.elapsed)
	}
}

func BenchmarkUnknownFanInRandom(b *testing.B) {
	t := newTable(b, "unknown-fanin-random", "targets", "MaxFixed", "exact", "experiments a wire", "floor a wire", "time each", "MB allocated each")
	layered := func(wires, values, fanIn int, style circuittest.Style) func(*rand.Rand) querylearn.Circuit[int] {
		return func(rng *rand.Rand) querylearn.Circuit[int] {
			return circuittest.Layered(rng, wires, fanIn, wires/4).Circuit(rng, values, style)
		}
	}
	for _, c := range []struct {
		name            string
		count, maxFixed int
		draw            func(*rand.Rand) querylearn.Circuit[int]
	}{
		{"dense, 30 wires", 200, 0, func(rng *rand.Rand) querylearn.Circuit[int] { return circuittest.Dense(rng, 30) }},
		{"layered tables, 100 wires, fan-in 3", 5, 0, layered(100, 2, 3, circuittest.Random)},
		{"the same, 1,000 wires", 1, 0, layered(1000, 2, 3, circuittest.Random)},
		{"layered needles, 100 wires, fan-in 4", 5, 0, layered(100, 2, 4, circuittest.Needles)},
		{"layered tables, 40 wires, 8 values, fan-in 2", 1, 0, layered(40, 8, 2, circuittest.Random)},
		{"layered AND and OR, 40 wires, fan-in 2", 5, 16, layered(40, 2, 2, circuittest.AndOr)},
		{"the same, 100 wires", 2, 24, layered(100, 2, 2, circuittest.AndOr)},
	} {
		var s unboundedTotals
		var before, after runtime.MemStats
		floor := 0.0
		runtime.ReadMemStats(&before)
		for seed := range c.count {
			target := c.draw(rand.New(rand.NewPCG(uint64(seed), 99)))
			floor += circuittest.Floor(target)
			s.learn(b, target, c.maxFixed)
		}
		runtime.ReadMemStats(&after)
		t.row(c.name, c.maxFixed, s.score(), s.perWire(), floor/float64(s.wires), s.elapsed/time.Duration(s.runs),
			float64(after.TotalAlloc-before.TotalAlloc)/1e6/float64(s.runs))
	}
}

func BenchmarkDiagnosis(b *testing.B) {
	t := newTable(b, "diagnosis", "largest cone", "gate learner", "experiments", "counterexamples", "depth", "target's depth", "guarantee", "time")
	for _, name := range []string{"c432", "c880"} {
		target := circuittest.LargestCone(b, name)
		top := querylearn.Topology{Wires: target.Vars(), Output: target.Output(), FanIn: circuittest.FanIn(target)}
		for i, newGate := range []func(int, []int) querylearn.GateLearner{nil, circuittest.NewAndOrLearner} {
			res, err := querylearn.NewDiagnosisLearner(top, 2, newGate).Learn(b.Context(), querylearn.Simulate(target))
			if err != nil {
				b.Fatal(err)
			}
			t.row(name, []string{"built in", "largest AND or OR, else parity"}[i], res.Stats.Queries, res.Stats.Rounds-1,
				res.Model.Depth(), target.Depth(), res.Guarantee, res.Stats.Elapsed)
		}
	}
}
