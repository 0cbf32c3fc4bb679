package querylearn_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"

	ql "github.com/querylearn/querylearn"
)

// replays checks that a golden journal holds the given answers. They are read
// back as hints, since a later release may ask other queries.
func replays[Q, A comparable, H ql.Model[Q, A]](t *testing.T, name string, l *ql.Learner[Q, A, H], want map[Q]A) {
	t.Helper()
	golden, err := os.ReadFile(filepath.Join("testdata", "journals", name))
	if err != nil {
		t.Fatal(err)
	}
	l.Journal, l.Target, l.Checks = filepath.Join(t.TempDir(), "journal"), "golden", -1
	if err := os.WriteFile(l.Journal, golden, 0o600); err != nil {
		t.Fatal(err)
	}
	for q := range want {
		l.Hints = append(l.Hints, q)
	}
	unrecorded := errors.New("not in the journal")
	res, err := l.Learn(t.Context(), ql.FuncContext(func(_ context.Context, q Q) (a A, err error) {
		if _, recorded := want[q]; recorded {
			t.Errorf("%s: %v was asked again", name, q)
		}
		return a, unrecorded
	}))
	if !errors.Is(err, unrecorded) || res.Stats.Reused < int64(len(want)) {
		t.Errorf("%s: %v after %+v", name, err, res.Stats)
	}

	// Spot checks compare the recorded answers with these.
	l.Checks = 0
	res, err = l.Learn(t.Context(), ql.FuncContext(func(_ context.Context, q Q) (A, error) {
		if a, recorded := want[q]; recorded {
			return a, nil
		}
		return *new(A), unrecorded
	}))
	if !errors.Is(err, unrecorded) || res.Stats.Tests < int64(len(want)) {
		t.Errorf("%s: spot checks gave %v after %+v", name, err, res.Stats)
	}
}

// The files of a released version never change.
func TestGoldenJournalsOpenWhole(t *testing.T) {
	replays(t, "v1/bits.journal", ql.NewFunctionLearner(200), map[ql.Bits]bool{
		ql.NewBits(200): false, ql.NewBits(200, 0, 9): true, ql.NewBits(200, 3, 199): true, ql.NewBits(200, 0, 1, 2, 64): false,
	})
	field, err := ql.NewField(65521)
	if err != nil {
		t.Fatal(err)
	}
	replays(t, "v1/words.journal", ql.NewWordLearner("aβ ", field), map[string]int{"": 0, "aβ a": 65520})
	replays(t, "v1/circuit.journal", ql.NewInjectionLearner(ql.Topology{Wires: 300, FanIn: 2}, 3), map[ql.Experiment[int]]int{
		{}: 1, ql.NewExperiment(map[int]int{1: 0, 2: 2, 3: 1}): 2, ql.NewExperiment(map[int]int{299: 2}): 0,
	})
	replays(t, "v1/analog.journal", ql.NewAnalogLearner(ql.Topology{Wires: 5}, ql.Analog{Tolerance: 0.1}), map[ql.Experiment[float64]]float64{
		{}: 0.1, ql.NewExperiment(map[int]float64{1: 0, 4: 0.3}): 1,
	})
}

// Random tests are recorded but not cached, so a journal can outgrow MaxMemory.
func TestARunReopensItsOwnJournal(t *testing.T) {
	learner := ql.NewFunctionLearner(1024)
	learner.Target, learner.Effort = "and", -1
	learner.Journal, learner.Epsilon, learner.MaxMemory = filepath.Join(t.TempDir(), "journal"), 2e-4, 4<<20
	oracle := ql.Func(func(x ql.Bits) bool { return x.At(1) && x.At(4) })
	first, err := learner.Learn(t.Context(), oracle)
	if err != nil {
		t.Fatal(err)
	}
	second, err := learner.Learn(t.Context(), oracle)
	if err != nil || second.Guarantee != ql.Probable || second.Stats.Queries > 16 {
		t.Errorf("after %d queries, the second run asked %d and ended %s, %v", first.Stats.Queries, second.Stats.Queries, second.Guarantee, err)
	}
}
