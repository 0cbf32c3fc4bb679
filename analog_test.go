package querylearn_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	ql "github.com/querylearn/querylearn"
	"github.com/querylearn/querylearn/internal/testing/targets/analogtest"
	"github.com/querylearn/querylearn/internal/testing/testenv"
)

type analogGate = ql.Gate[float64]

func analogCircuit(t testing.TB, output int, gates ...analogGate) ql.Circuit[float64] {
	t.Helper()
	c, err := ql.NewAnalogCircuit(output, gates...)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// analogPair returns a circuit whose output, wire 2, is a gate on two constants.
func analogPair(gate analogGate) (ql.Circuit[float64], error) {
	return ql.NewAnalogCircuit(2, ql.NewConstantGate(0.25), ql.NewConstantGate(0.5), gate)
}

func TestReadyGates(t *testing.T) {
	for _, c := range []struct {
		gate analogGate
		text string
		want float64 // at 0.25 and 0.5
	}{
		{ql.NewConstantGate(0.7), "0.7", 0.7},
		{ql.NewMeanGate(nil, 0, 1), "mean(1·w0, 1·w1)", 0.375},
		{ql.NewMeanGate([]float64{3, 1}, 0, 1), "mean(3·w0, 1·w1)", 0.3125},
		{ql.NewProductGate(0, 1), "product(w0, w1)", 0.125},
		{ql.NewMinGate(0, 1), "min(w0, w1)", 0.25},
		{ql.NewMaxGate(0, 1), "max(w0, w1)", 0.5},
		{ql.NewSigmoidGate(math.Log(3), []float64{4, -2}, 0, 1), "sigmoid(4·w0, -2·w1, 1.099)", 0.75},
		{
			ql.NewHillGate(ql.Regulator{Wire: 0, Half: 0.5, Exponent: 2}, ql.Regulator{Wire: 1, Half: 0.25, Exponent: -3}),
			"hill((w0/0.5)^2, (w1/0.25)^-3)", 1.0 / 5 * 1.0 / 9,
		},
	} {
		circuit, err := analogPair(c.gate)
		if err != nil {
			t.Fatal(err)
		}
		for _, circuit := range []ql.Circuit[float64]{circuit, analogReload(t, circuit)} {
			if got := circuit.Eval(ql.Experiment[float64]{}); math.Abs(got-c.want) > 1e-12 || !strings.Contains(circuit.String(), "w2 = "+c.text) {
				t.Errorf("%v\ngives %v; want %s, giving %v", circuit, got, c.text, c.want)
			}
			for _, x := range []float64{0, 1} {
				if y := circuit.Eval(ql.NewExperiment(map[int]float64{0: x, 1: x})); !(y >= 0 && y <= 1) {
					t.Errorf("%s gives %v at %v", c.text, y, x)
				}
			}
		}
		var picture strings.Builder
		if err := circuit.WriteDOT(&picture); err != nil || !strings.Contains(picture.String(), c.text) {
			t.Errorf("the picture lacks %s: %v\n%s", c.text, err, &picture)
		}
	}
}

func analogReload(t *testing.T, c ql.Circuit[float64]) (loaded ql.Circuit[float64]) {
	t.Helper()
	data, err := c.MarshalJSON()
	if err != nil {
		t.Fatal(err)
	}
	if err := ql.Unmarshal(data, &loaded); err != nil {
		t.Fatal(err)
	}
	return loaded
}

func TestBadAnalogGates(t *testing.T) {
	for _, c := range []struct {
		gate  analogGate
		cause string
	}{
		{ql.NewConstantGate(1.5), "constant is 1.5"},
		{ql.NewConstantGate(math.NaN()), "constant is NaN"},
		{ql.NewMeanGate([]float64{1}, 0, 1), "has 1 weights"},
		{ql.NewMeanGate([]float64{2, -1}, 0, 1), "negative"},
		{ql.NewMeanGate([]float64{0, 0}, 0, 1), "all zero"},
		{ql.NewMinGate(), "0 inputs"},
		{ql.NewMaxGate(0, 3), "reads wire 3"},
		{ql.NewProductGate(2), "cycle"},
		{ql.NewSigmoidGate(math.Inf(1), []float64{1}, 0), "finite"},
		{ql.NewHillGate(ql.Regulator{Wire: 0, Exponent: 2}), "Half 0"},
		{ql.NewHillGate(ql.Regulator{Wire: 0, Half: 0.5}), "Exponent 0"},
		{ql.NewGate(func(in []float64) float64 { return in[0] + in[1] }, 0, 1), "gives 2"},
		{nil, "nil"},
	} {
		if _, err := analogPair(c.gate); !errors.Is(err, ql.ErrInvalid) || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("got %v; want ErrInvalid naming %q", err, c.cause)
		}
	}
}

func TestCallersAnalogGateIsNotSaved(t *testing.T) {
	c := analogCircuit(t, 0, ql.NewGate(func([]float64) float64 { return 0.5 }))
	if _, err := c.MarshalJSON(); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("got %v", err)
	}
}

func TestBadSavedAnalogGates(t *testing.T) {
	for _, gate := range []string{
		`{"kind":"cosine","inputs":[0]}`,
		`{"kind":"min","inputs":[0],"bias":1}`,
		`{"kind":"min","inputs":[0],"cells":[]}`,
		`{"kind":"min","inputs":[0],"levels":[[0,1]]}`,
		`{"kind":"hill","inputs":[0],"halves":[0.5]}`,
		`{"kind":"table","inputs":[0]}`,
		`{"kind":"table","inputs":[0],"value":1,"cells":[{"pieces":[[0,1]]}]}`,
		`{"kind":"table","inputs":[0],"cells":[{}]}`,
		`{"kind":"table","inputs":[0],"cells":[{"pieces":[[0,1,2]]}]}`,
		`{"kind":"table","inputs":[0],"cells":[{"pieces":[[1e308,1e308]]}]}`,
		`{"kind":"table","inputs":[0],"cells":[{"upper":2},{"pieces":[[0,1]]}]}`,
		`{"kind":"table","inputs":[0],"cells":[{"upper":2,"axis":1},{"pieces":[[0,1]]},{"pieces":[[0,1]]}]}`,
		`{"kind":"table","inputs":[0],"cells":[{"upper":2},{"upper":1},{"pieces":[[0,1]]}]}`,
	} {
		data := `{"format":"querylearn","version":1,"kind":"analog-circuit","model":{"output":1,"gates":[{"kind":"constant"},` + gate + `]}}`
		var c ql.Circuit[float64]
		if err := ql.Unmarshal([]byte(data), &c); !errors.Is(err, ql.ErrInvalid) || !strings.Contains(err.Error(), "wire 1") {
			t.Errorf("%s: got %v", gate, err)
		}
	}
}

func TestSavedTableKeepsItsMeaning(t *testing.T) {
	data, err := os.ReadFile("testdata/models/v1/analog-circuit.json")
	if err != nil {
		t.Fatal(err)
	}
	var c ql.Circuit[float64]
	if err := ql.Unmarshal(data, &c); err != nil {
		t.Fatal(err)
	}
	// In each half of the square, u and v run from -1 to 1.
	for _, point := range [][3]float64{
		{0.25, 0.125, 0.375}, // the lesser of 0.5+u/4 and 0.5+v/8, at u = v = -0.5
		{1, 0.25, 0.5},
		{0.75, 0.625, 0.5 + 0.25*0.5*0.5*-0.5 + 0.125*-0.5}, // 0.5+u²v/4+v/8, at u = 0.5 and v = -0.5
	} {
		if got := c.Gate(7).Eval(point[:2]); got != point[2] {
			t.Errorf("the table gives %v at %v", got, point)
		}
	}
}

// analogRound is the paper's D_m, by search.
func analogRound(x float64, m int) float64 {
	best := 0.5 / float64(m)
	for i := range m {
		if point := (float64(i) + 0.5) / float64(m); math.Abs(point-x) < math.Abs(best-x) {
			best = point
		}
	}
	return best
}

func TestDiscretizeFollowsTheDefinition(t *testing.T) {
	// Wire 0 has depth 2 by its longer path.
	c := analogCircuit(t, 2, ql.NewConstantGate(0.37), ql.NewProductGate(0, 0), ql.NewMeanGate([]float64{1, 2}, 0, 1))
	d, err := ql.Discretize(c, 2, 5)
	if err != nil {
		t.Fatal(err)
	}
	rng := rand.New(rand.NewPCG(1, 1))
	for _, d := range []ql.Circuit[float64]{d, analogReload(t, d)} {
		for range 200 {
			x := rng.Float64()
			square := analogRound(analogRound(x, 180)*analogRound(x, 180), 30)
			sum := (analogRound(x, 30) + 2*square) / 3
			got := d.Eval(ql.NewExperiment(map[int]float64{0: x}))
			// Rounding error may break a tie either way.
			if got != analogRound(sum-1e-12, 5) && got != analogRound(sum+1e-12, 5) {
				t.Fatalf("at %v got %v; want %v", x, got, analogRound(sum, 5))
			}
		}
	}
	for _, ln := range [][2]int{{0, 1}, {1, 0}} {
		if _, err := ql.Discretize(c, ln[0], ln[1]); !errors.Is(err, ql.ErrInvalid) {
			t.Errorf("L and N of %v: got %v", ln, err)
		}
	}
	if _, err := ql.Discretize(c, 1<<30, 10); !errors.Is(err, ql.ErrLimit) {
		t.Errorf("got %v", err)
	}
}

// Lemma 12.
func TestDiscretizationIsWithinItsBound(t *testing.T) {
	closest := 0.0
	for seed := range testenv.Trials(24, 600) {
		target := analogtest.Family{Levels: analogtest.Levels15, FanIn: 2, Shortcuts: seed % 3}.Target(uint64(seed))
		n := []int{1, 2, 7, 100}[seed%4]
		d, err := ql.Discretize(target, int(math.Ceil(target.Lipschitz)), n)
		if err != nil {
			t.Fatal(err)
		}
		worst, at := analogtest.WorstError(d, target, 6)
		if !(worst <= 1/float64(n)) {
			t.Errorf("seed %d: N is %d and the error at %v is %v", seed, n, at, worst)
		}
		closest = max(closest, worst*float64(n))
	}
	if closest <= 0.5 {
		t.Errorf("the errors reach only %v of the bound, which rounding the output alone gives", closest)
	}
}
