package bdd

import (
	"slices"

	"github.com/querylearn/querylearn/internal/packed"
)

const (
	stride         = 4       // levels passed in one step
	maxStrideNodes = 1 << 15 // beyond this the table outgrows the processor's cache
)

// Evaluator returns a function that equals d.Eval. For a small diagram on the
// first 64 variables it is several times faster, after some preparation.
func (d *Diagram) Evaluator() func(packed.Bits) bool {
	if len(d.Order) == 0 || slices.Max(d.Order) >= 64 || len(d.Nodes) > maxStrideNodes {
		return d.Eval
	}

	// gather[i][b] holds the levels that are true when byte i of the input is b.
	gather := make([][256]uint64, slices.Max(d.Order)/8+1)
	for level, variable := range d.Order {
		for b := range 256 {
			gather[variable/8][b] |= uint64(b>>(variable%8)&1) << level
		}
	}

	// A cursor is a node's number above the first level of its stride.
	cursor := func(r Ref) uint32 { return uint32(r)<<6 | uint32(d.Nodes[r].Level)&63&^(stride-1) }
	jumps := make([][1 << stride]uint32, len(d.Nodes))
	for from := 2; from < len(d.Nodes); from++ {
		first := d.Nodes[from].Level &^ (stride - 1)
		for bits := range jumps[from] {
			r := Ref(from)
			for d.Nodes[r].Level < first+stride {
				r = d.Nodes[r].Child[bits>>(d.Nodes[r].Level-first)&1]
			}
			jumps[from][bits] = cursor(r)
		}
	}

	root := cursor(d.Root)
	return func(x packed.Bits) bool {
		word, levels := x.Word(0), uint64(0)
		for i := range gather {
			levels |= gather[i][byte(word)]
			word >>= 8
		}
		at := root
		for at >= 2<<6 {
			at = jumps[at>>6][levels>>(at&63)&(1<<stride-1)]
		}
		return Ref(at>>6) == True
	}
}
