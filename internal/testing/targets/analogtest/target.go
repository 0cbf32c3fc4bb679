// Package analogtest makes random analog circuits, and measures how far a model
// strays from one, for tests and benchmarks.
package analogtest

import (
	"math"
	"math/rand/v2"
	"slices"

	ql "github.com/querylearn/querylearn"
	"github.com/querylearn/querylearn/internal/testing/testenv"
)

// A Family describes random circuits.
type Family struct {
	Levels []int // the number of wires at each depth, from the output's 1
	FanIn  int

	// Shortcuts, if not zero, rewires as many edges as it can into shortcuts. It is
	// the resulting shortcut width, which the levels must make possible.
	Shortcuts int

	// Bump gives the output a plane with a narrow pyramid somewhere on it.
	Bump bool
}

// The levels of the circuits that are measured, by their number of wires.
var (
	Levels7      = []int{1, 2, 2, 2}
	Levels15     = []int{1, 2, 4, 4, 4}
	Levels15Wide = []int{1, 3, 5, 6}
	Levels30     = []int{1, 2, 4, 7, 8, 8}
	Levels50     = []int{1, 2, 4, 8, 11, 12, 12}
)

// A Target is a random circuit.
type Target struct {
	ql.Circuit[float64]
	Lipschitz float64 // a bound for every gate
}

// Target returns the circuit of a seed. Its wires are numbered at random.
func (f Family) Target(seed uint64) Target {
	rng := rand.New(rand.NewPCG(seed, 0xa7a109))
	inputs, output := f.wiring(rng)
	for try := 0; f.Shortcuts > 0 && !f.addShortcuts(rng, inputs, output); try++ {
		if try == 100 {
			panic("analogtest: the levels do not allow that shortcut width")
		}
		inputs, output = f.wiring(rng)
	}
	var t Target
	gates := make([]ql.Gate[float64], len(inputs))
	for wire, in := range inputs {
		var lipschitz float64
		if f.Bump && wire == output {
			gates[wire], lipschitz = bump(rng, in)
		} else {
			gates[wire], lipschitz = randomGate(rng, in)
		}
		t.Lipschitz = max(t.Lipschitz, lipschitz)
	}
	t.Circuit = testenv.Must(ql.NewAnalogCircuit(output, gates...))
	return t
}

// wiring feeds each level from the next. Every wire is read, and seven gates in
// eight are filled up to the fan-in.
func (f Family) wiring(rng *rand.Rand) (inputs [][]int, output int) {
	wires := 0
	for _, width := range f.Levels {
		wires += width
	}
	inputs = make([][]int, wires)
	rest := rng.Perm(wires)
	output = rest[0]
	for depth, width := range f.Levels[:len(f.Levels)-1] {
		level, below := rest[:width], rest[width:][:f.Levels[depth+1]]
		for i, j := range rng.Perm(len(below)) {
			inputs[level[i%width]] = append(inputs[level[i%width]], below[j])
		}
		for _, wire := range level {
			if len(inputs[wire]) > 0 && rng.IntN(8) == 0 {
				continue
			}
			for len(inputs[wire]) < min(f.FanIn, len(below)) {
				if input := below[rng.IntN(len(below))]; !slices.Contains(inputs[wire], input) {
					inputs[wire] = append(inputs[wire], input)
				}
			}
		}
		rest = rest[width:]
	}
	return inputs, output
}

// addShortcuts rewires until the shortcut width is the family's, if it can, and
// then adds more shortcuts at that width. The circuit may grow two levels deeper.
func (f Family) addShortcuts(rng *rand.Rand, inputs [][]int, output int) bool {
	width := 0
	for try := 0; try < 20*len(inputs) || try < 100*len(inputs) && width < f.Shortcuts; try++ {
		rewired := f.rewire(rng, inputs)
		if rewired == nil {
			continue
		}
		gates := make([]ql.Gate[float64], len(inputs))
		for wire, in := range rewired {
			gates[wire] = ql.NewGate(func([]float64) float64 { return 0 }, in...)
		}
		c, err := ql.NewAnalogCircuit(output, gates...)
		if err != nil || c.Depth() > len(f.Levels)+1 {
			continue
		}
		if wider := c.ShortcutWidth(); wider == f.Shortcuts || wider > width && wider < f.Shortcuts {
			width = wider
			copy(inputs, rewired)
		}
	}
	return width == f.Shortcuts
}

// rewire replaces one input of a gate by an ancestor of another, which makes a
// feed-forward loop. The result may have a cycle, and is nil if the draw was no good.
func (f Family) rewire(rng *rand.Rand, inputs [][]int) [][]int {
	rewired := slices.Clone(inputs)
	replace := func(wire, place, by int) (old int, ok bool) {
		old, ok = rewired[wire][place], !slices.Contains(rewired[wire], by)
		rewired[wire] = slices.Clone(rewired[wire])
		rewired[wire][place] = by
		return old, ok
	}
	wire := rng.IntN(len(inputs))
	if len(inputs[wire]) < 2 {
		return nil
	}
	places := rng.Perm(len(inputs[wire]))
	source := inputs[wire][places[1]]
	for hops := 1 + rng.IntN(f.Shortcuts); hops > 0 && len(inputs[source]) > 0; hops-- {
		source = inputs[source][rng.IntN(len(inputs[source]))]
	}
	old, ok := replace(wire, places[0], source)
	isRead := func(wire int) bool { return slices.Contains(slices.Concat(rewired...), wire) }
	if other := rng.IntN(len(inputs)); ok && !isRead(old) && len(inputs[other]) > 0 && f.Shortcuts > 1 {
		old, ok = replace(other, rng.IntN(len(inputs[other])), old)
	}
	if !ok || !isRead(old) {
		return nil
	}
	return rewired
}

// randomGate draws one of four smooth and five kinked kinds of gate, and returns
// it with a Lipschitz bound.
func randomGate(rng *rand.Rand, in []int) (ql.Gate[float64], float64) {
	if len(in) == 0 {
		return ql.NewConstantGate(rng.Float64()), 0
	}
	weights, total := make([]float64, len(in)), 0.0
	for i := range weights {
		weights[i] = 0.3 + rng.Float64()
		total += weights[i]
	}
	mean := ql.NewMeanGate(weights, in...)
	switch rng.IntN(9) {
	case 0:
		return mean, 1
	case 1:
		return ql.NewProductGate(in...), float64(len(in))
	case 2:
		exponent := float64(2 + rng.IntN(3))
		regulators := make([]ql.Regulator, len(in))
		for i, wire := range in {
			regulators[i] = ql.Regulator{Wire: wire, Half: 0.35 + 0.3*rng.Float64(), Exponent: exponent}
			if rng.IntN(3) == 0 {
				regulators[i].Exponent = -exponent
			}
		}
		hill := ql.NewHillGate(regulators...)
		return hill, steepest(hill, rng)
	case 3:
		gain, threshold := (4+4*rng.Float64())*float64(2*rng.IntN(2)-1), 0.35+0.3*rng.Float64()
		for i := range weights {
			weights[i] *= gain / total
		}
		return ql.NewSigmoidGate(-gain*threshold, weights, in...), math.Abs(gain) / 4
	case 4:
		return ql.NewMinGate(in...), 1
	case 5:
		return ql.NewMaxGate(in...), 1
	case 6:
		return ql.NewGate(func(x []float64) float64 { return fold(mean.Eval(x)) }, in...), 2
	case 7:
		return ql.NewGate(func(x []float64) float64 { return clamp(2*mean.Eval(x) - 0.5) }, in...), 2
	}
	return ql.NewGate(func(x []float64) float64 {
		y := fold(x[0])
		for _, v := range x[1:] {
			y = 0.6*y + 0.4*v
		}
		return y
	}, in...), 2
}

func fold(x float64) float64  { return math.Abs(2*x - 1) }
func clamp(x float64) float64 { return max(0, min(1, x)) }

// steepest estimates the Lipschitz constant of a smooth gate, with a margin.
func steepest(g ql.Gate[float64], rng *rand.Rand) (slope float64) {
	const step = 1e-5
	x := make([]float64, len(g.Inputs()))
	for range 1000 {
		for i := range x {
			x[i] = rng.Float64()
		}
		sum := 0.0
		for i := range x {
			before := g.Eval(x)
			x[i] += step
			sum += math.Abs(g.Eval(x)-before) / step
		}
		slope = max(slope, sum)
	}
	return 1.05 * slope
}

// bump returns a plane that carries a pyramid 0.18 high and 0.12 wide.
func bump(rng *rand.Rand, in []int) (ql.Gate[float64], float64) {
	a, b := 0.06+0.88*rng.Float64(), 0.06+0.88*rng.Float64()
	return ql.NewGate(func(x []float64) float64 {
		return 0.4*(x[0]+x[1]) + max(0, 0.18-3*max(math.Abs(x[0]-a), math.Abs(x[1]-b)))
	}, in...), 3.8
}
