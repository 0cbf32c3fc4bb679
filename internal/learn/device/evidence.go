package device

import (
	"math/bits"
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/bdd"
)

// lanes is the number of entries in a block.
const lanes = 64

// The evidence is every cached query with its residue, numbered as in the cache. It is
// bit-sliced, so that an output reads only its own inputs, for many entries at once.
type evidence struct {
	vars, outputs int
	count         int
	blocks        []block
	varied        packed.Vector // the outputs whose residue has been true
}

// A block has a word for each input and output, and a lane of each word for an entry.
type block struct {
	inputs, outputs []uint64
	used            uint64 // the lanes that hold an entry
}

func newEvidence(vars, outputs int) *evidence {
	return &evidence{vars: vars, outputs: outputs, varied: packed.NewVector(outputs)}
}

func (v *evidence) bytes() int64 { return 8 * int64(len(v.blocks)) * int64(v.vars+v.outputs+8) }

func (v *evidence) add(x, residue packed.Bits) {
	if v.count%lanes == 0 {
		v.blocks = append(v.blocks, newBlock(v.vars, v.outputs))
	}
	b := &v.blocks[v.count/lanes]
	lane := b.add(x)
	for bit := range residue.Ones() {
		b.outputs[bit] |= lane
		v.varied.Set(bit, true)
	}
	v.count++
}

func newBlock(vars, outputs int) block {
	words := make([]uint64, vars+outputs)
	return block{inputs: words[:vars], outputs: words[vars:]}
}

// add puts x in the next lane, which it returns.
func (b *block) add(x packed.Bits) (lane uint64) {
	lane = b.used + 1
	for i := range x.Ones() {
		b.inputs[i] |= lane
	}
	b.used |= lane
	return lane
}

// value returns one output of an entry.
func (v *evidence) value(entry, bit int) bool {
	return v.blocks[entry/lanes].outputs[bit]>>(entry%lanes)&1 != 0
}

// row returns the number whose binary digits are some inputs of an entry.
func (v *evidence) row(entry int, vars []int) int {
	row, inputs := 0, v.blocks[entry/lanes].inputs
	for k, i := range vars {
		row |= int(inputs[i]>>(entry%lanes)&1) << k
	}
	return row
}

// find returns the latest entry in a cube on which an output has the given value, or -1.
func (v *evidence) find(c cube, bit int, value bool) int {
	for i, b := range slices.Backward(v.blocks) {
		matches := b.used & equalTo(b.outputs[bit], value)
		for k := 0; k < len(c.vars) && matches != 0; k++ {
			matches &= equalTo(b.inputs[c.vars[k]], c.values.At(k))
		}
		if matches != 0 {
			return i*lanes + bits.Len64(matches) - 1
		}
	}
	return -1
}

// equalTo returns the lanes of a word that have the given value.
func equalTo(word uint64, value bool) uint64 {
	if value {
		return word
	}
	return ^word
}

// accepted returns those of some lanes that lead from a node to the true leaf. It adds
// the nodes that it visits to steps.
func (b *block) accepted(d *bdd.Diagram, from bdd.Ref, some uint64, steps *int) (accepted uint64) {
	for ; !from.IsLeaf(); *steps++ {
		node := &d.Nodes[from]
		ones := some & b.inputs[d.Order[node.Level]]
		switch {
		case ones == 0:
			from = node.Child[0]
		case ones == some:
			from = node.Child[1]
		default:
			accepted |= b.accepted(d, node.Child[1], ones, steps)
			from, some = node.Child[0], some&^ones
		}
	}
	if from == bdd.True {
		accepted |= some
	}
	return accepted
}
