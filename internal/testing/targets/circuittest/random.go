// Package circuittest makes seeded random circuits for tests and benchmarks.
package circuittest

import (
	"math/rand/v2"
	"slices"

	"github.com/querylearn/querylearn"
	"github.com/querylearn/querylearn/internal/model/circuit"
	"github.com/querylearn/querylearn/internal/testing/testenv"
)

// A Shape lists the inputs of each wire. Wire 0 is the output, and every wire
// reads only wires with larger numbers.
type Shape [][]int

// Layered returns a transitively reduced shape in which every wire is connected.
// Its layers widen to the given width, and each reads only the next.
func Layered(rng *rand.Rand, wires, fanIn, width int) Shape {
	shape := make(Shape, wires)
	for from, to := 0, 1; to < wires; {
		most := min((to-from)*fanIn, wires-to)
		size := min(most, width)
		if wires-to-size < fanIn { // leave no layer too thin to be read
			size = most
		}
		for i, input := range rng.Perm(size) {
			wire := from + i%(to-from)
			shape[wire] = append(shape[wire], to+input)
		}
		for wire := from; wire < to; wire++ {
			for len(shape[wire]) < min(fanIn, size) {
				if input := to + rng.IntN(size); !slices.Contains(shape[wire], input) {
					shape[wire] = append(shape[wire], input)
				}
			}
		}
		from, to = to, to+size
	}
	return shape
}

// Shallow returns a shape of just the given depth and shortcut width, which must
// be possible: a full tree with a few edges redirected. The other wires are
// unconnected.
func Shallow(rng *rand.Rand, wires, fanIn, depth, width int) Shape {
	tree := 1
	for range depth {
		tree = min(1+tree*fanIn, wires)
	}
	for {
		s := append(Layered(rng, tree, fanIn, wires), make(Shape, wires-tree)...)
		for range tree / 3 {
			s.redirect(rng)
		}
		if n := s.network(); n.Depth() == depth && n.ShortcutWidth() == width && 3*len(n.Cone()) >= 2*tree {
			return s
		}
	}
}

// Tangled returns a shape of any shortcut width, in which some gates are narrow
// and some wires unconnected.
func Tangled(rng *rand.Rand, wires, fanIn int) Shape {
	shape := make(Shape, wires)
	for wire := range shape {
		count, reach := fanIn, wires-wire-1
		if rng.IntN(3) == 0 {
			count = rng.IntN(fanIn + 1)
		}
		if rng.IntN(2) == 0 {
			reach = min(reach, fanIn+1)
		}
		for _, step := range rng.Perm(reach)[:min(count, reach)] {
			shape[wire] = append(shape[wire], wire+1+step)
		}
	}
	return shape
}

func (s Shape) network() *circuit.Network[int] {
	gates := make([]circuit.Gate[int], len(s))
	for wire, in := range s {
		gates[wire] = &circuit.Wide{Op: circuit.Xor, In: in}
	}
	return testenv.Must(circuit.New(2, 0, gates))
}

// Reduced returns s without its shortcuts.
func (s Shape) Reduced() Shape { return s.network().ReducedEdges() }

// WithShortcuts redirects random edges of s to more distant ancestors, as long
// as the shortcut width stays within the bound and no wire is cut off.
func (s Shape) WithShortcuts(rng *rand.Rand, width int) Shape {
	connected := len(s.network().Cone())
	for range 3 * len(s) {
		if input, old := s.redirect(rng); input != nil {
			if n := s.network(); len(n.Cone()) < connected || n.ShortcutWidth() > width {
				*input = old
			}
		}
	}
	return s
}

// redirect tries to make a random edge a shortcut. It returns the input that it
// changed, or nil, and the wire that was there.
func (s Shape) redirect(rng *rand.Rand) (input *int, old int) {
	in := s[rng.IntN(len(s))]
	if len(in) < 2 {
		return nil, 0
	}
	i := rng.IntN(len(in))
	ancestor := in[(i+1)%len(in)]
	for hops := 1 + rng.IntN(3); hops > 0 && len(s[ancestor]) > 0; hops-- {
		ancestor = s[ancestor][rng.IntN(len(s[ancestor]))]
	}
	if slices.Contains(in, ancestor) {
		return nil, 0
	}
	old, in[i] = in[i], ancestor
	return &in[i], old
}

// A Style is a way to choose gates.
type Style int

// The styles.
const (
	Random  Style = iota // uniform tables that depend on every input
	Needles              // each gate has its rare value on one row, where its inputs have theirs
	Mixed                // any table: uniform, needles, sums and gates that pass one input on
	AndOr                // two-valued AND and OR gates with any negations
)

// Circuit gives s gates and shuffles the numbers of its wires.
func (s Shape) Circuit(rng *rand.Rand, values int, style Style) querylearn.Circuit[int] {
	rare := make([]int, len(s))
	for wire := range rare {
		rare[wire] = rng.IntN(values)
	}
	renamed := rng.Perm(len(s))
	gates := make([]querylearn.Gate[int], len(s))
	for wire, inputs := range s {
		var in, needle []int
		for _, input := range inputs {
			in, needle = append(in, renamed[input]), append(needle, rare[input])
		}
		gates[renamed[wire]] = newGate(rng, values, style, in, needle, rare[wire])
	}
	return testenv.Must(querylearn.NewCircuit(values, renamed[0], gates...))
}

func newGate(rng *rand.Rand, values int, style Style, in, needle []int, rare int) querylearn.Gate[int] {
	tabulate := func(f func(x []int) int) *circuit.Table {
		return testenv.Must(circuit.Tabulate(querylearn.NewGate(f, in...), circuit.Uniform(values, len(in)), values))
	}
	uniform := func([]int) int { return rng.IntN(values) }
	common := (rare + 1 + rng.IntN(values-1)) % values
	isNeedle := func(x []int) int {
		if slices.Equal(x, needle) {
			return rare
		}
		return common
	}
	switch {
	case len(in) == 0:
		return tabulate(uniform)
	case style == Needles:
		return tabulate(isNeedle)
	case style == AndOr:
		gate := &circuit.Wide{Op: circuit.And, In: in, Invert: rng.IntN(2) == 0}
		for range in {
			gate.Negated = append(gate.Negated, rng.IntN(2) == 0)
		}
		return gate
	case style == Random:
		for {
			if t := tabulate(uniform); readsAll(t) {
				return t
			}
		}
	}
	switch rng.IntN(5) {
	case 0:
		return tabulate(uniform)
	case 1:
		return tabulate(func(x []int) (sum int) {
			for _, v := range x {
				sum += v
			}
			return sum % values
		})
	case 2:
		return tabulate(func(x []int) int {
			if x[len(x)-1] == x[max(len(x)-2, 0)] {
				return x[0]
			}
			return 0
		})
	case 3:
		for i := range needle {
			needle[i] = rng.IntN(values)
		}
	}
	return tabulate(isNeedle)
}

func readsAll(t *circuit.Table) bool {
	for stride := 1; stride < len(t.Outputs); stride *= t.Levels[0] {
		read := false
		for row, v := range t.Outputs {
			read = read || row/stride%t.Levels[0] > 0 && v != t.Outputs[row-stride]
		}
		if !read {
			return false
		}
	}
	return true
}

// Tiny returns a circuit of 3 to 7 wires, 2 or 3 values and fan-in at most 2 or
// 3, with its topology: the number of wires, the output and that bound.
func Tiny(rng *rand.Rand, reduced bool) (querylearn.Circuit[int], querylearn.Topology) {
	wires, values, fanIn := 3+rng.IntN(5), 2+rng.IntN(2), 2+rng.IntN(2)
	shape := Tangled(rng, wires, fanIn)
	if reduced {
		shape = shape.Reduced()
	}
	c := shape.Circuit(rng, values, min(Style(rng.IntN(5)), Mixed))
	return c, querylearn.Topology{Wires: wires, Output: c.Output(), FanIn: fanIn, Reduced: reduced}
}
