package analog

import (
	"errors"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/learn/inject"
	"github.com/querylearn/querylearn/internal/model/analoggate"
	"github.com/querylearn/querylearn/internal/model/circuit"
	"github.com/querylearn/querylearn/internal/session"
)

func TestCutFindsEveryValueThatExplainsAnAnswer(t *testing.T) {
	f := func(y float64) float64 { return min(math.Abs(4*y-1), 0.8) } // a fold, then a plateau
	line := trace(f, 24, 1e-4)
	for _, answer := range []float64{0, 0.3, 0.8, 0.9} {
		const band = 0.01
		values := line.cut(anyValue, answer, band)
		for y := 0.0; y <= 1; y += 1.0 / 997 {
			inside, miss := len(values) > 0 && values.nearest(y) == y, math.Abs(f(y)-answer)
			if inside && miss > 1.1*band || !inside && miss < 0.9*band {
				t.Fatalf("the answer %v gives %v, which is wrong about %v", answer, values, y)
			}
		}
	}
}

// fitTo gives a test the fit of a gate of two inputs that is read exactly on a grid.
func fitTo(t *testing.T, gate func(x []float64) float64, test func(*fitter)) {
	cfg := session.Config[float64]{Domain: session.Domain[float64]{Size: math.Inf(1)}, MaxWork: 1, Votes: 1}
	_, _, err := session.Learn(t.Context(), cfg, nil, nil, func(r *session.Run[experiment, float64, *circuit.Network[float64]]) {
		c, direct := &cell{box: box{{0, 1}, {0, 1}}}, &curve{predicted: polyline{[]float64{0, 1}, []float64{0, 1}}}
		for _, x := range lattice(2, 9) {
			c.samples = append(c.samples, &sample{x: x, curves: []*curve{direct}, branches: []branch{{interval{gate(x), gate(x)}, 1}}})
		}
		l := &learner{Target: &inject.Target[float64]{Run: r}}
		test(l.fit(c, 1e-6))
	})
	if !errors.Is(err, fault.ErrConstant) { // nothing was asked
		t.Fatal(err)
	}
}

func TestPatchesFitTheirOwnKinds(t *testing.T) {
	for name, gate := range map[string]func(x []float64) float64{
		"plane":  func(x []float64) float64 { return 0.2 + 0.5*x[0] - 0.1*x[1] },
		"cubic":  func(x []float64) float64 { return x[0] * x[0] * x[1] },
		"crease": func(x []float64) float64 { return min(x[0], 0.3+0.5*x[1]) },
	} {
		fitTo(t, gate, func(f *fitter) {
			if f.bestError > 1e-5 {
				t.Errorf("a %s is off by %v", name, f.bestError)
			}
		})
	}
}

func TestHillParametersAreRecovered(t *testing.T) {
	want := &analoggate.Formula{Kind: analoggate.Hill, In: []int{4, 7}, Halves: []float64{0.2, 0.55}, Exponents: []float64{1.5, -5}}
	fitTo(t, want.Eval, func(f *fitter) {
		got := f.hill(want.In, 1e-6)
		if got == nil || !floats.EqualApprox(slices.Concat(got.Halves, got.Exponents), slices.Concat(want.Halves, want.Exponents), 1e-3) {
			t.Errorf("got %+v", got)
		}
	})
}
