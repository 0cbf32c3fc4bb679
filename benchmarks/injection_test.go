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
	if c.shortcuts > 0 && c.maxFixed > 0 {
		shape = circuittest.Shallow(rng, c.wires, c.fanIn, 4)
	}
	if c.shortcuts > 0 {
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
func injectionLearn(b *testing.B, target ql.Circuit[int], top ql.Topology, settings ql.Settings) (stats ql.Stats, allocated int64) {
	l := ql.NewInjectionLearner(top, target.Values())
	l.Settings = settings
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
		{wires: 5000, values: 2, fanIn: 2},
		{wires: 200, values: 2, fanIn: 2, shortcuts: 2, budget: "7×, 15 s"},
		{wires: 200, values: 8, fanIn: 2, shortcuts: 2, budget: "3.5×, 15 s"},
		{wires: 200, values: 8, fanIn: 2, shortcuts: 2, needles: true},
		{wires: 200, values: 2, fanIn: 3, shortcuts: 2},
		{wires: 1000, values: 2, fanIn: 2, shortcuts: 2, budget: "5 s"},
		{wires: 1000, values: 8, fanIn: 2, shortcuts: 2, budget: "5 s"},
		{wires: 100, values: 2, fanIn: 2, maxFixed: 16, budget: "75,000"},
		{wires: 100, values: 2, fanIn: 2, maxFixed: 40},
		{wires: 40, values: 2, fanIn: 2, shortcuts: 2, maxFixed: 20, budget: "20×"},
	} {
		b.Run(c.String(), func(b *testing.B) {
			seeds := int64(3)
			if c.wires*c.values >= 3000 {
				seeds = 1
			}
			var floor float64
			var queries, tests, allocated int64
			var elapsed time.Duration
			for seed := range uint64(seeds) {
				target, top := c.target(seed)
				stats, bytes := injectionLearn(b, target, top, ql.Settings{Seed: seed})
				floor += circuittest.Floor(target)
				queries, tests, elapsed, allocated = queries+stats.Queries, tests+stats.Tests, elapsed+stats.Elapsed, allocated+bytes
			}
			t.row(c, int64(floor)/seeds, queries/seeds, float64(queries)/floor, c.budget, tests/seeds, elapsed/time.Duration(seeds), allocated/seeds>>20)
		})
	}
}
