package netlist

import (
	"encoding/binary"
	"slices"

	"github.com/querylearn/querylearn/internal/model/logic"
)

// A cover is a sum of products, or its negation. It is the one form of a node
// that all three formats can write.
type cover struct {
	cubes   []cube
	negated bool
}

// A cube is a conjunction. Its literals are sorted, and node i+1 is read i.
type cube []logic.Lit

const firstRead, secondRead logic.Lit = 2, 4

// literalCover returns the first read or its negation.
func literalCover(negated bool) cover { return cover{cubes: []cube{{firstRead.NotIf(negated)}}} }

// A form is the function of a gate, ready to write.
type form struct {
	cone      *logic.Cone
	cover     cover
	flattened bool // there is a cover
}

// A formCache shares forms, since a large circuit repeats a few kinds of gate.
type formCache map[string]*form

// of returns the form of the output of g, which holds one gate's function.
func (known formCache) of(g *logic.Graph, out logic.Lit) *form {
	key := binary.AppendUvarint(binary.AppendUvarint(make([]byte, 0, 64), uint64(g.Inputs())), uint64(out))
	for node := g.Inputs() + 1; node < g.Nodes(); node++ {
		gate, _ := g.Gate(node)
		key = binary.AppendUvarint(binary.AppendUvarint(key, uint64(gate.A)), uint64(gate.B))
	}
	f := known[string(key)]
	if f == nil {
		f = &form{cone: g.Cone(out)}
		f.cover, f.flattened = flatten(f.cone)
		known[string(key)] = f
	}
	return f
}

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

// parityOfTwo recognises the covers of a ⊕ b, which is odd, and its negation.
func (c cover) parityOfTwo() (odd, ok bool) {
	if len(c.cubes) != 2 || len(c.cubes[0]) != 2 || len(c.cubes[1]) != 2 {
		return false, false
	}
	x, y := c.cubes[0], c.cubes[1]
	return (x[0].Negated() != x[1].Negated()) != c.negated, x[0] == y[0].Not() && x[1] == y[1].Not()
}
