package benchmarks

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	ql "github.com/querylearn/querylearn"
	"github.com/querylearn/querylearn/internal/testing/targets/circuittest"
)

// An injectionCase is a family of layered random circuits.
type injectionCase struct {
	wires, values, fanIn int
	depth                int // if zero, layers are a tenth of the wires wide
	shortcuts, maxFixed  int
	needles              bool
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
	return target, ql.Topology{FanIn: c.fanIn, Reduced: c.shortcuts == 0, MaxFixed: c.maxFixed}
}

// An injectionTotal sums up some runs without a teacher. Its peak is the highest.
type injectionTotal struct {
	usage
	effort                           int64 // the setting
	runs, exact, wires, fanIn, fixed int
	queries, tests                   int64
	rows, bits                       float64 // the two floors
}

// learn adds a run, whose model it compares exactly with the target. A wrong model
// is a loss for the table to show, unless the run claimed more than Unrefuted.
func (s *injectionTotal) learn(b *testing.B, target ql.Circuit[int], top ql.Topology, seed uint64) {
	top.Wires, top.Output = target.Vars(), target.Output()
	l := ql.NewInjectionLearner(top, target.Values())
	l.Seed, l.Effort = seed, s.effort
	oracle := ql.Func(func(e ql.Experiment[int]) int {
		s.fixed = max(s.fixed, e.Len())
		return target.Eval(e)
	})
	var res ql.Result[ql.Circuit[int]]
	u := measureUsage(b, func() (err error) { res, err = l.Learn(b.Context(), oracle); return err })
	switch v, err := ql.Compare(b.Context(), res.Model, target); {
	case v.Proved:
		s.exact++
	case err != nil || res.Guarantee != ql.Unrefuted:
		b.Errorf("a model that is %s is not exact: %+v, %v", res.Guarantee, v, err)
	}
	s.runs, s.wires, s.fanIn = s.runs+1, s.wires+target.Vars(), max(s.fanIn, circuittest.FanIn(target))
	s.queries, s.tests = s.queries+res.Stats.Queries, s.tests+res.Stats.Tests
	s.rows, s.bits = s.rows+circuittest.Floor(target), s.bits+wiringBits(target)
	s.time, s.allocated, s.peak = s.time+u.time, s.allocated+u.allocated, max(s.peak, u.peak)
}

func (s *injectionTotal) timeEach() time.Duration  { return s.time / time.Duration(s.runs) }
func (s *injectionTotal) allocatedEach() megabytes { return s.allocated / megabytes(s.runs) }

func BenchmarkInjection(b *testing.B) {
	t := newTable(b, "injection", "(wires, values, fan-in)", "floor", "experiments", "× floor", "of them tests", "time", "allocated", "peak")
	for _, c := range []injectionCase{
		{wires: 100, values: 2, fanIn: 2},
		{wires: 1000, values: 2, fanIn: 3},
		{wires: 200, values: 8, fanIn: 2},
		{wires: 100, values: 32, fanIn: 2},
		{wires: 100, values: 4, fanIn: 3},
		{wires: 100, values: 4, fanIn: 3, needles: true},
		{wires: 200, values: 2, fanIn: 2, shortcuts: 2},
		{wires: 200, values: 8, fanIn: 2, shortcuts: 2},
		{wires: 200, values: 8, fanIn: 2, shortcuts: 2, needles: true},
		{wires: 200, values: 2, fanIn: 3, shortcuts: 2},
		{wires: 1000, values: 2, fanIn: 2, shortcuts: 2},
		{wires: 1000, values: 8, fanIn: 2, shortcuts: 2},
		{wires: 100, values: 2, fanIn: 2, maxFixed: 16},
		{wires: 100, values: 2, fanIn: 2, maxFixed: 40},
		{wires: 40, values: 2, fanIn: 2, depth: 4, shortcuts: 2, maxFixed: 20},
	} {
		b.Run(c.String(), func(b *testing.B) {
			seeds := int64(3)
			if c.wires*c.values >= 2000 {
				seeds = 1
			}
			s := injectionTotal{effort: -1}
			for seed := range uint64(seeds) {
				target, top := c.target(seed)
				if width := target.ShortcutWidth(); width != c.shortcuts {
					b.Fatalf("the shortcut width is %d", width)
				}
				s.learn(b, target, top, seed)
			}
			t.row(c, int64(s.rows)/seeds, s.queries/seeds, float64(s.queries)/s.rows, s.tests/seeds, s.timeEach(), s.allocatedEach(), s.peak)
		})
	}
}
