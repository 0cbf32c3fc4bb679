package querylearn_test

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"math"
	"testing"

	ql "github.com/querylearn/querylearn"
)

func TestExperimentKeepsWhatItIsGiven(t *testing.T) {
	for _, fixed := range []map[int]int{{}, {0: 0}, {2: 1, 5: 0}, {-3: 1, 4: -1, math.MaxInt: math.MinInt}} {
		e := ql.NewExperiment(fixed)
		if got := maps.Collect(e.All()); !maps.Equal(got, fixed) || e.Len() != len(fixed) || !e.Equal(ql.NewExperiment(got)) {
			t.Errorf("%v reads back as %v", fixed, e)
		}
	}
	if ql.NewExperiment[int](nil) != (ql.Experiment[int]{}) {
		t.Error("the empty experiment is not the zero value")
	}
	if got := ql.NewExperiment(map[int]float64{10: 0.25, 2: 1}).String(); got != "{2:1 10:0.25}" {
		t.Errorf("got %s", got)
	}
}

func TestExperimentJSON(t *testing.T) {
	e := ql.NewExperiment(map[int]float64{10: 1e-7, 2: 1.0 / 3})
	data, err := json.Marshal(e)
	var back ql.Experiment[float64]
	if err := errors.Join(err, json.Unmarshal(data, &back)); err != nil || back != e {
		t.Errorf("%s reads back as %v: %v", data, back, err)
	}
	if _, err := json.Marshal(ql.NewExperiment(map[int]float64{0: math.NaN()})); !errors.Is(err, ql.ErrInvalid) {
		t.Errorf("NaN: %v", err)
	}

	want := ql.NewExperiment(map[int]int{3: 1})
	var got ql.Experiment[int]
	if err := json.Unmarshal([]byte(`{"3": 1, "4": null}`), &got); err != nil || got != want {
		t.Errorf("got %v, %v", got, err)
	}
	for _, bad := range []string{`[1]`, `{"a":1}`, `{"1":0.5}`, `{"-1":0}`, `{"1":-1}`, `{"1":"0"}`} {
		if err := json.Unmarshal([]byte(bad), &got); !errors.Is(err, ql.ErrInvalid) || got != want {
			t.Errorf("%s: %v, leaving %v", bad, err, got)
		}
	}
}

func TestExperimentsOutsideACircuit(t *testing.T) {
	c := circuitOf(t, 3, 1, ql.NewGate(func([]int) int { return 2 }), ql.NewGate(func(in []int) int { return in[0] }, 0))
	for _, fixed := range []map[int]int{{2: 0}, {-1: 0}, {0: 3}, {0: -1}, {1: 3}, {1 << 20: 1}} {
		e := ql.NewExperiment(fixed)
		if got := c.Eval(e); got != -1 {
			t.Errorf("%v gives %d", e, got)
		}
		if _, err := ql.Simulate(c).Query(context.Background(), e); !errors.Is(err, ql.ErrInvalid) {
			t.Errorf("%v: %v", e, err)
		}
	}
}
