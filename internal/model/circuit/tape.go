package circuit

import (
	"context"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/logic"
)

// A tape is the cone of a two-valued network as a list of nodes, each of which
// applies a truth table to two earlier ones. Unlike a [logic.Graph] it merges
// nothing, so each wire has a node of its own, whose table an experiment can
// replace. Node 0 is false.
type tape struct {
	operands [][2]uint32
	tables   []byte   // bit 2a+b is the value on operands a and b
	nodeOf   []uint32 // by wire; zero outside the cone
}

// Truth tables.
const (
	both     = 0b1000
	distinct = 0b0110
	always   = 0b1111
)

// play replaces the table of each node with its value.
func (t *tape) play(nodes []byte) {
	for i, in := range t.operands[:len(nodes)] {
		nodes[i] = nodes[i] >> ((2*nodes[in[0]] + nodes[in[1]]) & 3) & 1
	}
}

// record returns the tape of a network, or nil if some gate does not suit one.
func record[V packed.Value](network *Network[V]) *tape {
	n, discrete := any(network).(*Network[int])
	if !discrete || n.values != 2 {
		return nil
	}
	t := &tape{make([][2]uint32, 1, 1+n.connected), make([]byte, 1, 1+n.connected), make([]uint32, n.Wires())}
	g := logic.New(context.Background(), 0)
	var renamed []logic.Lit // the nodes of g on the tape
	for _, wire := range n.Cone() {
		inputs, first := n.Inputs(wire), len(t.tables)
		if len(inputs) > 0 && !Symbolic(n.gates[wire]) {
			return nil
		}
		g.Reset(len(inputs))
		out, err := Lower(g, n.gates[wire], g.InputLits())
		if err != nil || first > logic.MaxGates {
			return nil
		}
		renamed = append(renamed[:0], logic.False)
		for _, input := range inputs {
			renamed = append(renamed, logic.Lit(t.nodeOf[input])<<1)
		}
		for len(renamed) <= out.Node() {
			node, _ := g.Gate(len(renamed))
			table := byte(both)
			if node.IsXor() {
				table = distinct
			}
			renamed = append(renamed, t.add(table, node.A.In(renamed), node.B.In(renamed)))
		}
		out = out.In(renamed)
		if out.Node() < first {
			out = t.add(both, out, logic.True)
		}
		// Nothing reads the last node yet, so it may be negated in place.
		t.tables[out.Node()] ^= always * byte(out&1)
		t.nodeOf[wire] = uint32(out.Node())
	}
	return t
}

// add appends a node, whose table takes in the negations of its operands.
func (t *tape) add(table byte, a, b logic.Lit) logic.Lit {
	if a&1 != 0 {
		table = table&0b0011<<2 | table>>2
	}
	if b&1 != 0 {
		table = table&0b0101<<1 | table>>1&0b0101
	}
	t.operands, t.tables = append(t.operands, [2]uint32{uint32(a.Node()), uint32(b.Node())}), append(t.tables, table)
	return logic.Lit(len(t.tables)-1) << 1
}
