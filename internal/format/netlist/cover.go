package netlist

import (
	"encoding/binary"

	"github.com/querylearn/querylearn/internal/model/logic"
	"github.com/querylearn/querylearn/internal/model/minimize"
)

// A cover is a sum of products of a node's reads, or its negation. It is the one
// form of a node that every format can write.
type cover struct {
	cubes   logic.Cover
	negated bool
}

// A function that needs more cubes than this is written as several nodes.
const maxNodeCubes = 1 << 12

// literalCover returns the first read or its negation.
func literalCover(negated bool) cover {
	return cover{cubes: logic.Cover{{logic.Input(0).NotIf(negated)}}}
}

// smallerCover returns the smaller of the covers of a cone's output and its negation.
func smallerCover(c *logic.Cone) (cover, bool) {
	on, ok := minimize.CoverOf(c, false, maxNodeCubes)
	fewer := maxNodeCubes
	if ok {
		fewer = len(on) - 1
	}
	if fewer > 0 {
		if off, ok := minimize.CoverOf(c, true, fewer); ok {
			return cover{off, true}, true
		}
	}
	return cover{cubes: on}, ok
}

// parityOfTwo recognises the covers of a ⊕ b, which is odd, and its negation.
func (c cover) parityOfTwo() (odd, ok bool) {
	if len(c.cubes) != 2 || len(c.cubes[0]) != 2 || len(c.cubes[1]) != 2 {
		return false, false
	}
	x, y := c.cubes[0], c.cubes[1]
	return (x[0].Negated() != x[1].Negated()) != c.negated, x[0] == y[0].Not() && x[1] == y[1].Not()
}

// A form is the function of a gate, ready to write.
type form struct {
	cone    *logic.Cone
	cover   cover
	covered bool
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
		f.cover, f.covered = smallerCover(f.cone)
		known[string(key)] = f
	}
	return f
}
