package conformance

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	ql "github.com/querylearn/querylearn"
	"github.com/querylearn/querylearn/internal/testing/testenv"
)

// each runs a trial on every subject. It passes along the report of a run with
// default settings and a sound oracle.
func each(t *testing.T, trial func(t *testing.T, s Subject, clean Report)) {
	for _, s := range subjects() {
		t.Run(s.Name, func(t *testing.T) {
			t.Parallel()
			trial(t, s, cleanReport(s))
		})
	}
}

var subjects = sync.OnceValue(Subjects)

var cleanReports sync.Map

func cleanReport(s Subject) Report {
	run, _ := cleanReports.LoadOrStore(s.Name, sync.OnceValue(func() Report { return s.Start(Setup{}).Learn(context.Background()) }))
	return run.(func() Report)()
}

func wantPartial(t *testing.T, r Report, cause error) {
	t.Helper()
	if !errors.Is(r.Err, cause) || r.Guarantee != ql.Partial || r.Model() == "" {
		t.Errorf("got %q with %v and a model of %d bytes; want a partial model with %v", r.Guarantee, r.Err, len(r.Model()), cause)
	}
}

// A counter is a Before hook that counts each query.
type counter struct {
	mu    sync.Mutex
	times map[any]int
	total int64
}

func (c *counter) before(_ context.Context, query any) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.times == nil {
		c.times = map[any]int{}
	}
	c.times[query]++
	c.total++
	return nil
}

// at returns a Before hook that calls f on the n-th query.
func at(n int64, f func() error) func(context.Context, any) error {
	var calls atomic.Int64
	return func(context.Context, any) error {
		if calls.Add(1) == n {
			return f()
		}
		return nil
	}
}

func TestPlanCheckAndProgress(t *testing.T) {
	each(t, func(t *testing.T, s Subject, clean Report) {
		if clean.Err != nil || !clean.Right() {
			t.Fatalf("a clean run gave a wrong model or %v", clean.Err)
		}
		var asked counter
		var reports []ql.Stats
		trial := s.Start(Setup{Before: asked.before, Settings: ql.Settings{Progress: func(s ql.Stats) { reports = append(reports, s) }}})
		plan, err := trial.Plan(t.Context())
		if err != nil || asked.total != 0 || plan.Strategy == "" || plan.Queries < float64(clean.Stats.Queries) {
			t.Errorf("plan %+v, %v, asked %d queries; the run takes %d", plan, err, asked.total, clean.Stats.Queries)
		}
		if clean.Guarantee != plan.Guarantee && clean.Guarantee != ql.Unrefuted && plan.Guarantee != ql.Proved {
			t.Errorf("the run claims %q and the plan only %q", clean.Guarantee, plan.Guarantee)
		}
		r := trial.Learn(t.Context())
		if r.Stats.Queries != asked.total || r.Stats.Tests > r.Stats.Queries || r.Stats.Rounds == 0 || len(reports) < r.Stats.Rounds {
			t.Errorf("%+v after %d calls and %d reports", r.Stats, asked.total, len(reports))
		}
		if err := s.Start(Setup{Teacher: Honest, Batches: func([]any) {}}).Check(t.Context()); err != nil {
			t.Errorf("Check refused a sound oracle: %v", err)
		}
		if err := s.Start(Setup{Noise: 0.3}).Check(t.Context()); !errors.Is(err, ql.ErrInconsistent) {
			t.Errorf("Check of a noisy oracle gave %v", err)
		}
	})
}

func TestBadSettingsAreRefusedBeforeAnyQuery(t *testing.T) {
	each(t, func(t *testing.T, s Subject, _ Report) {
		if _, err := s.Start(Setup{Settings: ql.Settings{Votes: 1_000_001}}).Plan(t.Context()); !errors.Is(err, ql.ErrLimit) {
			t.Errorf("a million votes gave %v", err)
		}
		for _, settings := range []ql.Settings{{Votes: 2}, {Workers: -1}, {Epsilon: 1}, {Delta: -1}} {
			if _, err := s.Start(Setup{Settings: settings}).Plan(t.Context()); !errors.Is(err, ql.ErrInvalid) {
				t.Errorf("%+v gave %v", settings, err)
			}
		}
	})
}

func TestWorkersAndBatchesChangeNothing(t *testing.T) {
	each(t, func(t *testing.T, s Subject, clean Report) {
		var alone counter
		s.Start(Setup{Before: alone.before}).Learn(t.Context())
		for _, c := range []struct{ workers, batch int }{{5, 0}, {1, 7}, {3, 4}} {
			var asked counter
			var running atomic.Int64
			setup := Setup{Settings: ql.Settings{Workers: c.workers, BatchSize: c.batch}}
			setup.Before = func(ctx context.Context, query any) error {
				defer running.Add(-1)
				if running.Add(1) > int64(c.workers) {
					return errors.New("too many calls at once")
				}
				return asked.before(ctx, query)
			}
			var batches, batched atomic.Int64
			if c.batch > 0 {
				setup.Batches = func(queries []any) {
					batches.Add(1)
					batched.Add(int64(len(queries)))
					distinct := map[any]bool{}
					for _, q := range queries {
						distinct[q] = true
					}
					if len(queries) > c.batch || len(distinct) < len(queries) {
						t.Errorf("a batch has %d queries, %d distinct", len(queries), len(distinct))
					}
				}
			}
			r := s.Start(setup).Learn(t.Context())
			if r.Err != nil || r.Model() != clean.Model() || !maps.Equal(asked.times, alone.times) {
				t.Errorf("%+v: %v, or another model, or other queries", c, r.Err)
			}
			calls := batches.Load() + asked.total - batched.Load()
			if waits := r.Stats.Batches; waits < clean.Stats.Batches || waits > calls || c.workers == 1 && waits != calls {
				t.Errorf("%+v: %d waits for %d calls", c, waits, calls)
			}
		}
	})
}

func TestLimitsGiveAPartialModel(t *testing.T) {
	each(t, func(t *testing.T, s Subject, clean Report) {
		// A small budget only shortens the checks, so it must be short of the rest.
		needed := s.Start(Setup{Settings: ql.Settings{Checks: -1}}).Learn(t.Context()).Stats.Queries
		for _, budget := range []int64{1, 7, needed / 2} {
			var asked counter
			wantPartial(t, s.Start(Setup{Settings: ql.Settings{MaxQueries: budget, Workers: 3}, Before: asked.before}).Learn(t.Context()), ql.ErrLimit)
			if asked.total > budget {
				t.Errorf("%d calls on a budget of %d", asked.total, budget)
			}
		}
		wantPartial(t, s.Start(Setup{Settings: ql.Settings{MaxMemory: 2000}}).Learn(t.Context()), ql.ErrLimit)
		if rounds := clean.Stats.Rounds - 1; rounds > 0 {
			wantPartial(t, s.Start(Setup{Settings: ql.Settings{MaxRounds: rounds}}).Learn(t.Context()), ql.ErrLimit)
		}

		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		half := clean.Stats.Queries / 2
		r := s.Start(Setup{Before: at(half, func() error { cancel(); return nil })}).Learn(ctx)
		if wantPartial(t, r, context.Canceled); r.Stats.Queries != half {
			t.Errorf("cancelled at query %d, stopped at %d", half, r.Stats.Queries)
		}
	})
}

func TestOracleErrorsNameTheQuery(t *testing.T) {
	each(t, func(t *testing.T, s Subject, clean Report) {
		broken := errors.New("cable unplugged")
		for _, setup := range []Setup{{}, {Settings: ql.Settings{Workers: 4}, Batches: func([]any) {}}} {
			setup.Before = at(clean.Stats.Queries/2, func() error { return broken })
			r := s.Start(setup).Learn(t.Context())
			wantPartial(t, r, broken)
			if e, ok := errors.AsType[*ql.QueryError](r.Err); !ok || !strings.Contains(e.Error(), fmt.Sprintf("%.20s", fmt.Sprint(e.Query))) {
				t.Errorf("%v names no query", r.Err)
			}
		}
		if !s.Boolean {
			wantPartial(t, s.Start(Setup{OutOfRange: true}).Learn(t.Context()), ql.ErrInvalid)
		}
	})
}

func TestTeachers(t *testing.T) {
	each(t, func(t *testing.T, s Subject, _ Report) {
		r := s.Start(Setup{Teacher: Honest}).Learn(t.Context())
		if r.Err != nil || !r.Right() || (r.Guarantee == ql.Proved) == s.Analog {
			t.Errorf("an honest teacher gave %q, %v", r.Guarantee, r.Err)
		}
		wantPartial(t, s.Start(Setup{Teacher: Agreeing}).Learn(t.Context()), ql.ErrCounterexample)
		wantPartial(t, s.Start(Setup{Teacher: Malformed}).Learn(t.Context()), ql.ErrCounterexample)
		// A learner that asks no queries cannot tell a false label from a hard target.
		if r.Stats.Queries > 0 {
			wantPartial(t, s.Start(Setup{Teacher: Mislabelled}).Learn(t.Context()), ql.ErrCounterexample)
		}
	})
}

func TestNoiseIsNamedAndVotesCureIt(t *testing.T) {
	each(t, func(t *testing.T, s Subject, clean Report) {
		runs, missed := testenv.Trials(3, 100), 0
		for seed := range uint64(runs) {
			r := s.Start(Setup{Noise: 0.02, NoiseSeed: seed}).Learn(t.Context())
			e, ok := errors.AsType[*ql.QueryError](r.Err)
			if !ok || !errors.Is(e, ql.ErrInconsistent) || len(e.Answers) != 2 || e.Answers[0] == e.Answers[1] {
				t.Logf("seed %d: %q, %v", seed, r.Guarantee, r.Err)
				missed++
			}
		}
		if missed > runs/100 {
			t.Errorf("%d of %d noisy runs did not end in ErrInconsistent", missed, runs)
		}
		for seed := range uint64(testenv.Trials(1, 20)) {
			r := s.Start(Setup{Noise: 0.02, NoiseSeed: seed, Settings: ql.Settings{Votes: 11}}).Learn(t.Context())
			if r.Err != nil || !s.Analog && r.Model() != clean.Model() || s.Analog && !r.Right() {
				t.Errorf("seed %d with 11 votes: a wrong model or %v", seed, r.Err)
			}
		}
	})
}

// The benchmarks run this with no budget.
func TestHashIsNotMistakenForAModel(t *testing.T) {
	each(t, func(t *testing.T, s Subject, _ Report) {
		r := s.Start(Setup{Scrambled: true, Settings: ql.Settings{MaxQueries: 5000}}).Learn(t.Context())
		if !errors.Is(r.Err, ql.ErrPromise) {
			wantPartial(t, r, ql.ErrLimit)
		}
	})
}
