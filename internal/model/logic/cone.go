package logic

import (
	"math/bits"
	"slices"
	"sync"

	"github.com/querylearn/querylearn/internal/base/packed"
)

// A Cone is the immutable part of a graph that some outputs read. Its nodes are
// numbered afresh: false, then the inputs it uses, then its gates.
type Cone struct {
	Inputs  []int // the graph's inputs that are read, in increasing order
	Gates   []Gate
	Outputs []Lit
}

// Cone returns the cone of the outputs. The rest of the graph costs it about a
// nanosecond for every 64 nodes.
func (g *Graph) Cone(outputs ...Lit) *Cone {
	used := g.reach(outputs)
	// A node's new number is its rank among those used. That keeps the order of
	// operands, and so each gate's kind.
	ranks := make([]Lit, len(used))
	count := 0
	for w, word := range used {
		ranks[w] = Lit(count)
		count += bits.OnesCount64(word)
	}
	rename := func(l Lit) Lit {
		w, bit := l.Node()/64, l.Node()%64
		return (ranks[w]+Lit(bits.OnesCount64(used[w]&(1<<bit-1))))<<1 | l&1
	}

	c := &Cone{Outputs: make([]Lit, len(outputs))}
	for node := range used.Ones() {
		if gate, ok := g.Gate(node); ok {
			c.Gates = append(slices.Grow(c.Gates, count-c.Nodes()), Gate{rename(gate.A), rename(gate.B)})
		} else if node > 0 {
			c.Inputs = append(c.Inputs, node-1)
		}
	}
	for i, l := range outputs {
		c.Outputs[i] = rename(l)
	}
	return c
}

// reach returns node 0 and the nodes that the outputs depend on.
func (g *Graph) reach(outputs []Lit) packed.Vector {
	last := False
	for _, l := range outputs {
		last = max(last, l)
	}
	used := packed.NewVector(last.Node() + 1)
	mark := func(l Lit) { used[l.Node()/64] |= 1 << (l.Node() % 64) }
	mark(False)
	for _, l := range outputs {
		mark(l)
	}
	// Operands come before their gate, so one pass from the top finds them all.
	for w := len(used) - 1; w >= 0; w-- {
		for left := used[w]; left != 0; {
			bit := bits.Len64(left) - 1
			if gate, ok := g.Gate(64*w + bit); ok {
				mark(gate.A)
				mark(gate.B)
			}
			left = used[w] & (1<<bit - 1)
		}
	}
	return used
}

// Nodes returns the number of nodes.
func (c *Cone) Nodes() int { return c.FirstGate() + len(c.Gates) }

// FirstGate returns the node of Gates[0].
func (c *Cone) FirstGate() int { return 1 + len(c.Inputs) }

// Import copies c into g, with inputs[i] in place of input i of the graph that
// c came from, and returns the outputs.
func (g *Graph) Import(c *Cone, inputs []Lit) []Lit {
	copies := make([]Lit, 1, c.Nodes())
	for _, i := range c.Inputs {
		copies = append(copies, inputs[i])
	}
	for _, gate := range c.Gates {
		if g.err != nil {
			return make([]Lit, len(c.Outputs))
		}
		copies = append(copies, g.Join(gate, gate.A.In(copies), gate.B.In(copies)))
	}
	outputs := make([]Lit, len(c.Outputs))
	for i, l := range c.Outputs {
		outputs[i] = l.In(copies)
	}
	return outputs
}

// In returns what l becomes when node i becomes copies[i].
func (l Lit) In(copies []Lit) Lit { return copies[l>>1] ^ l&1 }

// Of returns the 64 values of l, given those of each node.
func (l Lit) Of(values []uint64) uint64 { return valueOf(l, values) }

func valueOf[T uint8 | uint64](l Lit, values []T) uint64 { return uint64(values[l>>1]) ^ -uint64(l&1) }

// Simulate evaluates 64 assignments at once. The slice has a word for each
// node; the caller fills those below FirstGate, and Simulate the rest.
func (c *Cone) Simulate(values []uint64) { simulate(c, values) }

func simulate[T uint8 | uint64](c *Cone, values []T) {
	results := values[c.FirstGate():c.Nodes()]
	for i, gate := range c.Gates {
		a, b := valueOf(gate.A, values), valueOf(gate.B, values)
		isXor := uint64((int64(gate.B) - int64(gate.A)) >> 63) // a branch would be mispredicted
		results[i] = T(a&b ^ (a|b)&isXor)
	}
}

var scratches = sync.Pool{New: func() any { return new([]uint8) }}

// Eval returns the first output on one assignment.
func (c *Cone) Eval(x packed.Bits) bool {
	var first [1]uint64
	c.eval(x, c.Outputs[:1], first[:])
	return first[0] != 0
}

// EvalOutputs stores all the outputs on one assignment in y, which is zero.
func (c *Cone) EvalOutputs(x packed.Bits, y packed.Vector) { c.eval(x, c.Outputs, y) }

func (c *Cone) eval(x packed.Bits, outputs []Lit, y packed.Vector) {
	scratch := scratches.Get().(*[]uint8)
	defer scratches.Put(scratch)
	values := slices.Grow((*scratch)[:0], c.Nodes())[:c.Nodes()]
	*scratch, values[0] = values, 0
	current, word := -1, uint64(0)
	for k, i := range c.Inputs {
		if i>>6 != current {
			current, word = i>>6, x.Word(i>>6)
		}
		values[1+k] = uint8(word >> (i & 63))
	}
	simulate(c, values)
	for i, l := range outputs {
		y[i>>6] |= valueOf(l, values) & 1 << (i & 63)
	}
}

// DepthFirstInputs returns the inputs as a walk from the outputs meets them,
// shallow operands first. Inputs that interact come close together, which is the
// usual order for a decision diagram of a circuit.
func (c *Cone) DepthFirstInputs() []int {
	depths := make([]int32, c.Nodes())
	for i, gate := range c.Gates {
		depths[c.FirstGate()+i] = 1 + max(depths[gate.A.Node()], depths[gate.B.Node()])
	}
	order, seen := make([]int, 0, len(c.Inputs)), packed.NewVector(c.Nodes())
	for stack := slices.Clone(c.Outputs); len(stack) > 0; {
		node := stack[len(stack)-1].Node()
		stack = stack[:len(stack)-1]
		if node == 0 || seen.At(node) {
			continue
		}
		seen.Flip(node)
		if node < c.FirstGate() {
			order = append(order, c.Inputs[node-1])
		} else if gate := c.Gates[node-c.FirstGate()]; depths[gate.A.Node()] <= depths[gate.B.Node()] {
			stack = append(stack, gate.B, gate.A)
		} else {
			stack = append(stack, gate.A, gate.B)
		}
	}
	return order
}
