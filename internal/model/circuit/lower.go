package circuit

import (
	"math/bits"
	"slices"

	"github.com/querylearn/querylearn/internal/model/logic"
)

// Lower adds a two-valued gate to g, where in[i] is the gate's input i. A gate
// from outside this package is tabulated first, which may fail.
func Lower(g *logic.Graph, gate Gate[int], in []logic.Lit) (logic.Lit, error) {
	if b, ok := gate.(boolean); ok {
		return b.lower(g, in), g.Err()
	}
	table, err := Tabulate(gate, Uniform(2, len(in)), 2)
	if err != nil {
		return logic.False, err
	}
	return table.Lower(g, in, 1)[0], g.Err()
}

// Width returns the number of bits that hold a value.
func Width(values int) int { return bits.Len(uint(values - 1)) }

// Lower adds t to g. Each value is width literals, the most significant first,
// and in holds those of the inputs end to end. What a number outside the alphabet
// gives is unspecified.
func (t *Table) Lower(g *logic.Graph, in []logic.Lit, width int) []logic.Lit {
	out := make([]logic.Lit, width)
	for place := range out {
		level := make([]logic.Lit, len(t.Outputs))
		for row, v := range t.Outputs {
			level[row] = logic.Const(v>>(width-1-place)&1 != 0)
		}
		for i := len(t.In) - 1; i >= 0 && g.Err() == nil; i-- {
			values := t.Levels[i]
			for group := range len(level) / values {
				level[group] = choose(g, in[i*width:][:width], level[group*values:][:values])
			}
			level = level[:len(level)/values]
		}
		out[place] = level[0]
	}
	return out
}

// choose returns the option that a number selects. It overwrites the options.
func choose(g *logic.Graph, number, options []logic.Lit) logic.Lit {
	for _, selector := range slices.Backward(number) {
		for i := 0; i < len(options); i += 2 {
			options[i/2] = g.Mux(selector, options[i], options[min(i+1, len(options)-1)])
		}
		options = options[:(len(options)+1)/2]
	}
	return options[0]
}

// Symbolic reports whether [Lower] takes the gate without tabulating it.
func Symbolic(gate Gate[int]) bool {
	_, ok := gate.(boolean)
	return ok
}
