package circuit

import (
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
	either   = 0b1110
	distinct = 0b0110
	always   = 0b1111
)

// play replaces the table of each node with its value.
func (t *tape) play(nodes []byte) {
	for i, in := range t.operands[:len(nodes)] {
		nodes[i] = nodes[i] >> ((2*nodes[in[0]] + nodes[in[1]]) & 3) & 1
	}
}

// record returns the tape of n, or nil if some gate does not suit one.
func record[V packed.Value](n *Network[V]) *tape {
	if n.values != 2 {
		return nil
	}
	t := &tape{make([][2]uint32, 1, 1+n.connected), make([]byte, 1, 1+n.connected), make([]uint32, n.Wires())}
	var in []logic.Lit
	for _, wire := range n.Cone() {
		in = in[:0]
		for _, input := range n.Inputs(wire) {
			in = append(in, logic.Lit(t.nodeOf[input])<<1)
		}
		first := len(t.tables)
		out, ok := t.gate(n.gates[wire], in)
		if !ok || len(t.tables) > logic.MaxGates {
			return nil
		}
		if out.Node() < first || out.Node() < len(t.tables)-1 {
			out = t.add(both, out, logic.True)
		}
		// Nothing reads the last node yet, so it may be negated in place.
		t.tables[out.Node()] ^= always * byte(out&1)
		t.nodeOf[wire] = uint32(out.Node())
	}
	return t
}

// gate adds the nodes of a gate of one of the kinds that netlists have.
func (t *tape) gate(gate any, in []logic.Lit) (out logic.Lit, ok bool) {
	switch g := gate.(type) {
	case *Wide:
		table := byte(distinct)
		switch g.Op {
		case And:
			table, out = both, logic.True
		case Or:
			table = either
		}
		for i, l := range in {
			if l = l.NotIf(g.negates(i)); i > 0 {
				l = t.add(table, out, l)
			}
			out = l
		}
		return out.NotIf(g.Invert), true
	case *Formula:
		renamed := append(make([]logic.Lit, 0, g.Cone.Nodes()), logic.False)
		for _, i := range g.Cone.Inputs {
			renamed = append(renamed, in[i])
		}
		for _, node := range g.Cone.Gates {
			table := byte(both)
			if node.IsXor() {
				table = distinct
			}
			renamed = append(renamed, t.add(table, node.A.In(renamed), node.B.In(renamed)))
		}
		return g.Cone.Outputs[0].In(renamed), true
	case Unknown:
		return logic.False, true
	case *Table:
		return logic.Const(g.Outputs[0] == 1), len(in) == 0 && g.Outputs[0] <= 1
	}
	return out, false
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
