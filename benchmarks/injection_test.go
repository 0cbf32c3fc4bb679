package benchmarks

import (
	"context"
	"fmt"
	"math/rand/v2"
	"runtime"
	"testing"
	"time"

	ql "github.com/querylearn/querylearn"
	"github.com/querylearn/querylearn/internal/circuittest"
)

// An injectionCase is a family of layered random circuits.
type injectionCase struct {
	wires, values, fanIn int
	depth                int // if zero, layers are a tenth of the wires wide
	shortcuts, maxFixed  int
	needles              bool
	budget               string
}

func (c injectionCase) String() string {
	name := fmt.Sprintf("(%d, %d, %d)", c.wires, c.values, c.fanIn)
	if c.shortcuts == 0 {
		name += ", `Reduced`"
	} else {
		name += fmt.Sprintf(", shortcut width %d", c.shortcuts)
	}
	if c.depth > 0 {
		name += fmt.Sprintf(", depth %d", c.depth)
	}
	if c.maxFixed > 0 {
		name += fmt.Sprintf(", `MaxFixed` %d", c.maxFixed)
	}
	if c.needles {
		name += ", needles"
	}
	return name
}

func (c injectionCase) target(seed uint64) (ql.Circuit[int], ql.Topology) {
	rng := rand.New(rand.NewPCG(seed, 70))
	shape := circuittest.Layered(rng, c.wires, c.fanIn, max(5, c.wires/10))
	if c.depth > 0 {
		shape = circuittest.Shallow(rng, c.wires, c.fanIn, c.depth, c.shortcuts)
	} else if c.shortcuts > 0 {
		shape = shape.WithShortcuts(rng, c.shortcuts)
	}
	style := circuittest.Random
	if c.needles {
		style = circuittest.Needles
	}
	target := shape.Circuit(rng, c.values, style)
	return target, ql.Topology{Wires: c.wires, Output: target.Output(), FanIn: c.fanIn, Reduced: c.shortcuts == 0, MaxFixed: c.maxFixed}
}

// injectionLearn learns a target without a teacher, and then proves the model right.
func injectionLearn(b *testing.B, target ql.Circuit[int], top ql.Topology, seed uint64) (stats ql.Stats, allocated int64) {
	l := ql.NewInjectionLearner(top, target.Values())
	l.Seed = seed
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	res, err := l.Learn(context.Background(), ql.Func(target.Eval))
	runtime.ReadMemStats(&after)
	if err != nil {
		b.Fatal(err)
	}
	if v, err := ql.Compare(context.Background(), res.Model, target); !v.Proved {
		b.Fatalf("the model is not exact: %+v, %v", v, err)
	}
	return res.Stats, int64(after.TotalAlloc - before.TotalAlloc)
}

func BenchmarkInjection(b *testing.B) {
	t := newTable(b, "injection", "(wires, values, fan-in)", "floor", "experiments", "× floor", "budget", "of them tests", "time", "allocated MB")
	for _, c := range []injectionCase{
		{wires: 100, values: 2, fanIn: 2, budget: "7×"},
		{wires: 1000, values: 2, fanIn: 3, budget: "7×"},
		{wires: 200, values: 8, fanIn: 2, budget: "3×"},
		{wires: 100, values: 32, fanIn: 2, budget: "3×"},
		{wires: 100, values: 4, fanIn: 3, budget: "3×"},
		{wires: 100, values: 4, fanIn: 3, needles: true},
		{wires: 200, values: 2, fanIn: 2, shortcuts: 2, budget: "7×, 15 s"},
		{wires: 200, values: 8, fanIn: 2, shortcuts: 2, budget: "3.5×, 15 s"},
		{wires: 200, values: 8, fanIn: 2, shortcuts: 2, needles: true},
		{wires: 200, values: 2, fanIn: 3, shortcuts: 2},
		{wires: 1000, values: 2, fanIn: 2, shortcuts: 2, budget: "5 s"},
		{wires: 1000, values: 8, fanIn: 2, shortcuts: 2, budget: "5 s"},
		{wires: 100, values: 2, fanIn: 2, maxFixed: 16, budget: "75,000"},
		{wires: 100, values: 2, fanIn: 2, maxFixed: 40},
		{wires: 40, values: 2, fanIn: 2, depth: 4, shortcuts: 2, maxFixed: 20, budget: "20×"},
	} {
		b.Run(c.String(), func(b *testing.B) {
			seeds := int64(3)
			if c.wires*c.values >= 2000 {
				seeds = 1
			}
			var floor float64
			var queries, tests, allocated int64
			var elapsed time.Duration
			for seed := range uint64(seeds) {
				target, top := c.target(seed)
				if width := target.ShortcutWidth(); width != c.shortcuts {
					b.Fatalf("the shortcut width is %d", width)
				}
				stats, bytes := injectionLearn(b, target, top, seed)
				floor += circuittest.Floor(target)
				queries, tests, elapsed, allocated = queries+stats.Queries, tests+stats.Tests, elapsed+stats.Elapsed, allocated+bytes
			}
			t.row(c, int64(floor)/seeds, queries/seeds, float64(queries)/floor, c.budget, tests/seeds, elapsed/time.Duration(seeds), allocated/seeds>>20)
		})
	}
}

// Each experiment takes a millisecond, as if it ran elsewhere.
func BenchmarkInjectionWorkers(b *testing.B) {
	t := newTable(b, "injection-workers", "(wires, values, fan-in)", "experiments", "1 worker", "16 workers", "speed-up", "budget")
	for _, c := range []injectionCase{{wires: 100, values: 2, fanIn: 2}, {wires: 200, values: 2, fanIn: 3}} {
		target, top := c.target(0)
		slow := ql.Func(func(e ql.Experiment[int]) int {
			time.Sleep(time.Millisecond)
			return target.Eval(e)
		})
		var stats [2]ql.Stats
		for i, workers := range []int{1, 16} {
			l := ql.NewInjectionLearner(top, c.values)
			l.Workers = workers
			res, err := l.Learn(context.Background(), slow)
			if err != nil {
				b.Fatal(err)
			}
			stats[i] = res.Stats
		}
		t.row(c, stats[0].Queries, stats[0].Elapsed, stats[1].Elapsed, stats[0].Elapsed.Seconds()/stats[1].Elapsed.Seconds(), "5")
	}
}
