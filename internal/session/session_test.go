package session

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"github.com/querylearn/querylearn/internal/base/fault"
)

// The queries of these tests are decimal numbers, and a model is a set of them.
type set map[string]bool

func (s set) Eval(q string) bool { return s[q] }

type run = Run[string, bool, set]

// memorize is an engine that adds each counterexample to a set.
func memorize(r *run) {
	for h := (set{}); ; {
		q, answer, found := r.Refute(h, Tests[string]{})
		if !found {
			return
		}
		next := set{q: answer}
		for q, a := range h {
			next[q] = a
		}
		h = next
	}
}

// numbers returns the settings of a run on the numbers below size. Its general tests count
// up, and the number 0 is a hint.
func numbers(size int, target func(int) bool) Config[bool] {
	return Config[bool]{
		Domain: Domain[bool]{
			Name: "numbers", Size: float64(size), Nth: strconv.Itoa,
			Sample: func(rng *rand.Rand) string { return strconv.Itoa(rng.IntN(size)) },
			Tests: func(*rand.Rand) iter.Seq[string] {
				return func(yield func(string) bool) {
					for i := 0; yield(strconv.Itoa(i % size)); i++ {
					}
				}
			},
		},
		Query: func(_ context.Context, q string) (bool, error) {
			i, err := strconv.Atoi(q)
			return i == 0 || target(i), err
		},
		Hints:      []string{"0"},
		MaxQueries: 1e7, MaxMemory: 1 << 30, MaxRounds: 1e6, MaxWork: 1, Workers: 1, Votes: 1, Checks: 64, Effort: 4096,
	}
}

func learn(t *testing.T, cfg Config[bool]) (set, Outcome, error) {
	return Learn(t.Context(), cfg, nil, set{}, memorize)
}

func among(members ...int) func(int) bool {
	return func(i int) bool { return slices.Contains(members, i) }
}

func TestEffortIsPaidOnceForAllHypotheses(t *testing.T) {
	cfg := numbers(1<<30, among(5, 700, 2900))
	h, outcome, err := learn(t, cfg)
	if err != nil || len(h) != 4 || outcome.Guarantee != Unrefuted {
		t.Fatalf("%v, %+v, %v", h, outcome, err)
	}
	if calls := outcome.Stats.Queries; calls < cfg.Effort || calls > cfg.Effort+100 {
		t.Errorf("%d calls for an effort of %d", calls, cfg.Effort)
	}
}

func TestSmallBudgetShortensTheEffort(t *testing.T) {
	for _, budget := range []int64{20, 100, 1000, 4000} {
		for _, votes := range []int{1, 3} {
			cfg := numbers(3000, among())
			cfg.MaxQueries, cfg.Votes = budget, votes
			_, outcome, err := learn(t, cfg)
			if err != nil || outcome.Stats.Queries > budget || (outcome.Guarantee == Proved) != (budget == 4000 && votes == 1) {
				t.Errorf("%d calls, %d votes: %+v, %v", budget, votes, outcome, err)
			}
		}
	}
}

// The planted errors are about as common as the tests can detect, and out of reach of
// the general ones.
func TestErrorBoundHolds(t *testing.T) {
	const size = 1 << 30
	wrong, exceeded := 0, 0
	for seed := range uint64(1000) {
		share := 0.002 + 0.1*float64(seed%50)/50
		cfg := numbers(size, func(i int) bool { return float64(i) >= (1-share)*size })
		cfg.Seed, cfg.Effort, cfg.MaxRounds = seed, 1024, 4
		_, outcome, err := learn(t, cfg)
		if err == nil {
			wrong++
		}
		if share > outcome.ErrorBound {
			exceeded++
		}
	}
	if wrong < 50 || exceeded > 2 {
		t.Errorf("%d wrong models passed, and %d exceed their bound", wrong, exceeded)
	}
}

func TestEnumerationIsRepeatedAndNoiseIsMeasured(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	cfg := numbers(1000, func(int) bool { return rng.Float64() < 0.01 })
	_, _, err := learn(t, cfg)
	advice := regexp.MustCompile(`of \d+ repeated answers were false.*set Votes to (\d+)`).FindStringSubmatch(fmt.Sprint(err))
	if !errors.Is(err, fault.ErrInconsistent) || advice == nil {
		t.Fatalf("got %v", err)
	}
	cfg.Votes, _ = strconv.Atoi(advice[1])
	if h, outcome, err := learn(t, cfg); err != nil || len(h) != 1 || outcome.Guarantee != Proved {
		t.Errorf("with %d votes: %v, %+v, %v", cfg.Votes, h, outcome, err)
	}
}

func TestWorkIsBounded(t *testing.T) {
	cfg := numbers(10, among())
	cfg.MaxWork = 2
	steps := 0
	_, _, err := Learn(t.Context(), cfg, nil, set{}, func(r *run) {
		for ; ; steps++ {
			r.Spend(DefaultWork/4, "ask for less")
		}
	})
	if !errors.Is(err, fault.ErrLimit) || steps != 8 || !regexp.MustCompile("MaxWork.*ask for less").MatchString(err.Error()) {
		t.Errorf("%v after %d steps", err, steps)
	}
}

func journaled(t *testing.T, size int, target func(int) bool) Config[bool] {
	cfg := numbers(size, target)
	cfg.Journal = filepath.Join(t.TempDir(), "journal")
	return cfg
}

func TestReplayedProofIsCheckedOrGivenUp(t *testing.T) {
	cfg := journaled(t, 1000, among(3))
	learn(t, cfg)
	if _, outcome, err := learn(t, cfg); err != nil || outcome.Guarantee != Proved || outcome.Stats.Queries < 1000 {
		t.Errorf("the same target: %+v, %v", outcome, err)
	}
	poor := cfg
	poor.Checks = 0
	if _, outcome, err := learn(t, poor); err != nil || outcome.Guarantee != Unrefuted || outcome.ErrorBound != 1 {
		t.Errorf("with no checks: %+v, %v", outcome, err)
	}
	before, _ := os.ReadFile(cfg.Journal)
	cfg.Query = numbers(1000, among(3, 444)).Query
	_, outcome, err := learn(t, cfg)
	if after, _ := os.ReadFile(cfg.Journal); !errors.Is(err, fault.ErrInconsistent) || string(after) != string(before) {
		t.Errorf("one changed answer: %+v, %v", outcome, err)
	}
}

func TestRecordedMajorityStandsUnderFewerVotes(t *testing.T) {
	asked := map[int]bool{}
	cfg := journaled(t, 200, func(i int) bool {
		first := !asked[i]
		asked[i] = true
		return first && i%10 == 1
	})
	cfg.Target = "one"
	for _, votes := range []int{5, 1, 3} {
		cfg.Votes = votes
		if h, outcome, err := learn(t, cfg); err != nil || len(h) != 1 || outcome.Guarantee != Proved {
			t.Errorf("%d votes: %v, %+v, %v", votes, h, outcome, err)
		}
	}
}

func TestOneGlitchDoesNotBlockAJournal(t *testing.T) {
	for _, checks := range []int{64, 0} { // the first run notices it, or does not
		glitched := false
		cfg := journaled(t, 200, func(i int) bool {
			if i != 77 || glitched {
				return false
			}
			glitched = true
			return true
		})
		cfg.Target, cfg.Checks = "one", checks
		learn(t, cfg)
		cfg.Checks = 64
		if checks == 0 {
			if _, _, err := learn(t, cfg); !errors.Is(err, fault.ErrInconsistent) {
				t.Fatalf("the second run gave %v", err)
			}
		}
		if h, outcome, err := learn(t, cfg); err != nil || len(h) != 1 || outcome.Guarantee != Proved {
			t.Errorf("%d checks: %v, %+v, %v", checks, h, outcome, err)
		}
	}
}
