package netlist

import (
	"slices"

	"github.com/querylearn/querylearn/internal/logic"
)

// A cover is a sum of products, or its negation. It is the one form of a node
// that all three formats can write.
type cover struct {
	cubes   []cube
	negated bool
}

// A cube is a conjunction. Its literals are sorted, and node i+1 is read i.
type cube []logic.Lit

// A gate that does not flatten within these bounds is written as several nodes.
const (
	maxCoverGates    = 1 << 15
	maxCoverLiterals = 1 << 16
)

// flatten returns the smaller of the covers of a cone's output and its negation.
func flatten(c *logic.Cone) (cover, bool) {
	if len(c.Gates) > maxCoverGates {
		return cover{}, false
	}
	f := flattener{c, map[logic.Lit]flat{}}
	on, off := f.sum(c.Outputs[0]), f.sum(c.Outputs[0].Not())
	if len(off.cubes) > 0 && (on.tooBig || len(off.cubes) < len(on.cubes)) {
		return cover{off.cubes, true}, true
	}
	return cover{cubes: on.cubes}, !on.tooBig
}

type flat struct {
	cubes  []cube
	tooBig bool
}

func (f flat) literals() int {
	count := 0
	for _, c := range f.cubes {
		count += len(c) + 1
	}
	return count
}

type flattener struct {
	cone *logic.Cone
	done map[logic.Lit]flat
}

func (f flattener) sum(l logic.Lit) flat {
	switch {
	case l == logic.False:
		return flat{}
	case l == logic.True:
		return flat{cubes: []cube{{}}}
	case l.Node() < f.cone.FirstGate():
		return flat{cubes: []cube{{l}}}
	}
	result, ok := f.done[l]
	if ok {
		return result
	}
	gate := f.cone.Gates[l.Node()-f.cone.FirstGate()]
	switch b := gate.B.NotIf(l.Negated()); {
	case gate.IsXor():
		result = either(both(f.sum(gate.A), f.sum(b.Not())), both(f.sum(gate.A.Not()), f.sum(b)))
	case l.Negated():
		result = either(f.sum(gate.A.Not()), f.sum(b))
	default:
		result = both(f.sum(gate.A), f.sum(b))
	}
	f.done[l] = result
	return result
}

func either(a, b flat) flat {
	if a.tooBig || b.tooBig || a.literals()+b.literals() > maxCoverLiterals {
		return flat{tooBig: true}
	}
	return flat{cubes: slices.Concat(a.cubes, b.cubes)}
}

func both(a, b flat) flat {
	if a.tooBig || b.tooBig || int64(a.literals())*int64(len(b.cubes))+int64(b.literals())*int64(len(a.cubes)) > maxCoverLiterals {
		return flat{tooBig: true}
	}
	var product flat
	for _, x := range a.cubes {
		for _, y := range b.cubes {
			merged := slices.Concat(x, y)
			slices.Sort(merged)
			if merged = slices.Compact(merged); !merged.contradictory() {
				product.cubes = append(product.cubes, merged)
			}
		}
	}
	return product
}

func (c cube) contradictory() bool {
	for i := 1; i < len(c); i++ {
		if c[i] == c[i-1].Not() {
			return true
		}
	}
	return false
}
