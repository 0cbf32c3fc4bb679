package benchmarks

import (
	"context"
	"errors"
	"math/bits"
	"sync"
	"testing"
	"time"

	ql "github.com/querylearn/querylearn"
	"github.com/querylearn/querylearn/internal/testing/conformance"
)

func BenchmarkWorkers(b *testing.B) {
	t := newTable(b, "workers", "Learner", "calls", "1 worker", "16 workers", "speed-up")
	learn := func(s conformance.Subject, workers int) ql.Stats {
		r := s.Start(conformance.Setup{
			Settings: ql.Settings{Workers: workers},
			Before:   func(context.Context, any) error { time.Sleep(time.Millisecond); return nil },
		}).Learn(b.Context())
		if r.Err != nil {
			b.Error(s.Name, r.Err)
		}
		return r.Stats
	}
	subjects := conformance.Subjects()
	alone := make([]ql.Stats, len(subjects))
	var runs sync.WaitGroup // these mostly sleep, so they can share the machine
	for i, s := range subjects {
		runs.Go(func() { alone[i] = learn(s, 1) })
	}
	runs.Wait()
	for i, s := range subjects {
		together := learn(s, 16).Elapsed
		t.row(s.Name, alone[i].Queries, alone[i].Elapsed, together, float64(alone[i].Elapsed)/float64(together))
	}
}

func BenchmarkHopeless(b *testing.B) {
	t := newTable(b, "hopeless", "Learner and target", "ends in", "calls", "time", "peak heap", "slowest stop")
	row := func(name string, learn func(context.Context) (ql.Stats, error)) {
		var stats ql.Stats
		var err error
		u := measureUsage(b, func() error { stats, err = learn(b.Context()); return nil })
		ending := "no error"
		if errors.Is(err, ql.ErrLimit) {
			ending = "`ErrLimit`"
		} else if errors.Is(err, ql.ErrPromise) {
			ending = "`ErrPromise`"
		} else if err != nil {
			b.Error(name, err)
		}
		var slowest time.Duration
		for _, after := range []time.Duration{u.time / 27, u.time / 9, u.time / 3} {
			ctx, cancel := context.WithTimeout(b.Context(), after)
			learn(ctx)
			deadline, _ := ctx.Deadline()
			slowest = max(slowest, time.Since(deadline))
			cancel()
		}
		t.row(name, ending, stats.Queries, u.time, u.peak, slowest)
	}
	for _, s := range conformance.Subjects() {
		row(s.Name+", hash", func(ctx context.Context) (ql.Stats, error) {
			r := s.Start(conformance.Setup{Scrambled: true}).Learn(ctx)
			return r.Stats, r.Err
		})
	}
	row("`LearnFunc`, middle bit of a 32×32 product", func(ctx context.Context) (ql.Stats, error) {
		res, err := ql.LearnFunc(ctx, 64, func(x ql.Bits) bool {
			_, low := bits.Mul32(uint32(x.Uint64(0)), uint32(x.Uint64(0)>>32))
			return low>>31 == 1
		})
		return res.Stats, err
	})
}
