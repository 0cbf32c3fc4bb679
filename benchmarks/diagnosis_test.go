package benchmarks

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/querylearn/querylearn"
	"github.com/querylearn/querylearn/internal/testing/targets/circuittest"
)

func (s *injectionTotal) score() string    { return fmt.Sprintf("%d of %d", s.exact, s.runs) }
func (s *injectionTotal) perWire() float64 { return float64(s.queries) / float64(s.wires) }

func BenchmarkUnknownFanInISCAS(b *testing.B) {
	t := newTable(b, "unknown-fanin-iscas", "largest cone", "wires", "fan-in", "experiments", "a wire", "a wire, shuffled", "a wire, default `Effort`", "floor a wire", "exact", "time", "peak")
	for _, name := range []string{"c17", "c432", "c499", "c880", "c1908", "c2670", "c6288"} {
		target := circuittest.LargestCone(b, name)
		s, shuffled, usual := injectionTotal{effort: -1}, injectionTotal{effort: -1}, injectionTotal{}
		usual.learn(b, target, querylearn.Topology{}, 0)
		s.learn(b, target, querylearn.Topology{}, 0)
		shuffled.learn(b, renumbered(rand.New(rand.NewPCG(1, 1)), target), querylearn.Topology{}, 0)
		t.row(name, s.wires, s.fanIn, s.queries, s.perWire(), shuffled.perWire(), usual.perWire(), s.bits/float64(s.wires), s.exact+shuffled.exact+usual.exact == 3, s.time, s.peak)
	}
}

func BenchmarkUnknownFanInGenes(b *testing.B) {
	const seed = 1000 // not used in tuning
	t := newTable(b, "unknown-fanin-genes", "network", "steps", "mean wires", "fan-in", "most fixed at once", "exact cones", "experiments a wire", "floor a wire", "time", "peak")
	for _, network := range geneNetworks(b) {
		s := injectionTotal{effort: -1}
		for _, cone := range network.Cones {
			s.learn(b, cone, querylearn.Topology{}, seed)
		}
		t.row(network.Name, network.Steps, s.wires/s.runs, s.fanIn, s.fixed, s.score(), s.perWire(), s.bits/float64(s.wires), s.time, s.peak)
	}
}

func BenchmarkUnknownFanInRandom(b *testing.B) {
	t := newTable(b, "unknown-fanin-random", "targets", "MaxFixed", "exact", "experiments a wire", "floor a wire", "time each", "allocated each", "peak")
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
		s := injectionTotal{effort: -1}
		for seed := range uint64(c.count) {
			s.learn(b, c.draw(rand.New(rand.NewPCG(seed, 99))), querylearn.Topology{MaxFixed: c.maxFixed}, 0)
		}
		t.row(c.name, c.maxFixed, s.score(), s.perWire(), s.rows/float64(s.wires), s.timeEach(), s.allocatedEach(), s.peak)
	}
}

func BenchmarkDiagnosis(b *testing.B) {
	t := newTable(b, "diagnosis", "largest cone", "wires", "gate learner", "experiments", "floor", "counterexamples", "depth", "target's depth", "guarantee", "time", "peak")
	for _, c := range []struct {
		name   string
		caller bool
	}{{"c432", false}, {"c432", true}, {"c880", false}, {"c880", true}, {"c6288", false}} {
		target := circuittest.LargestCone(b, c.name)
		top := querylearn.Topology{Wires: target.Vars(), Output: target.Output(), FanIn: circuittest.FanIn(target)}
		l, kind := querylearn.NewDiagnosisLearner(top, 2, nil), "built in"
		if c.caller {
			l, kind = querylearn.NewDiagnosisLearner(top, 2, circuittest.NewAndOrLearner), "largest AND or OR, else parity"
		}
		var res querylearn.Result[querylearn.Circuit[int]]
		u := measureUsage(b, func() (err error) { res, err = l.Learn(b.Context(), querylearn.Simulate(target)); return err })
		t.row(c.name, target.Vars(), kind, res.Stats.Queries, wiringBits(target), res.Stats.Rounds-1,
			res.Model.Depth(), target.Depth(), res.Guarantee, u.time, u.peak)
	}
}
