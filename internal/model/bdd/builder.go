package bdd

import (
	"context"
	"slices"

	"github.com/querylearn/querylearn/internal/model/logic"
)

// A Builder makes nodes in one order, and gives equal functions equal numbers.
// Once it is [Builder.Full] its results are meaningless.
type Builder struct {
	order []int
	nodes []Node
	slots []Ref // a hash table of the nodes; False marks a free slot
	memo  []result
	limit int
	steps int64 // of operations that remain
	full  bool

	densities []float64 // of the nodes made before the last was asked for
	visited   []bool    // by node; all false between calls
}

// StepsPerNode bounds the time of a builder whose operations make few nodes.
const StepsPerNode = 16

// NewBuilder returns a builder that makes at most limit nodes.
func NewBuilder(order []int, limit int) *Builder {
	return &Builder{order: order, nodes: Leaves(), slots: make([]Ref, 64), limit: limit, steps: StepsPerNode * int64(limit)}
}

// Full reports whether the builder has passed its limit.
func (b *Builder) Full() bool { return b.full }

// Order returns the variable of each level. Do not change it.
func (b *Builder) Order() []int { return b.order }

// At returns the node that r stands for.
func (b *Builder) At(r Ref) Node { return b.nodes[r] }

// Steps returns the work done so far.
func (b *Builder) Steps() int64 { return StepsPerNode*int64(b.limit) - b.steps }

func hash(level int32, x, y Ref) uint32 {
	return uint32((uint64(x)<<32 | uint64(y) + uint64(level)*0x632be59bd9b4e019) * 0x9e3779b97f4a7c15 >> 32)
}

// slot returns where the node is, or belongs.
func (b *Builder) slot(n Node) *Ref {
	mask := uint32(len(b.slots) - 1)
	i := hash(n.Level, n.Child[0], n.Child[1]) & mask
	for b.slots[i] != False && b.nodes[b.slots[i]] != n {
		i = (i + 1) & mask
	}
	return &b.slots[i]
}

// Node returns the function that is one if the level's variable is true, and
// zero otherwise.
func (b *Builder) Node(level int32, zero, one Ref) Ref {
	if zero == one {
		return zero
	}
	node := Node{level, [2]Ref{zero, one}}
	slot := b.slot(node)
	if *slot != False {
		return *slot
	}
	if len(b.nodes)-2 >= b.limit {
		b.full = true
		return False
	}
	*slot = Ref(len(b.nodes))
	b.nodes = append(b.nodes, node)
	if 2*len(b.nodes) > len(b.slots) {
		b.slots = make([]Ref, 4*len(b.slots))
		for i, n := range b.nodes[2:] {
			*b.slot(n) = Ref(i + 2)
		}
	}
	return Ref(len(b.nodes) - 1)
}

// levels returns the level of each variable in the order.
func (b *Builder) levels() map[int]int32 {
	levels := make(map[int]int32, len(b.order))
	for level, variable := range b.order {
		levels[variable] = int32(level)
	}
	return levels
}

// Copy adds d, whose order must be a subsequence of the builder's.
func (b *Builder) Copy(d *Diagram) Ref {
	levels := make([]int32, 0, len(d.Order))
	for level, variable := range b.order {
		if len(levels) < len(d.Order) && d.Order[len(levels)] == variable {
			levels = append(levels, int32(level))
		}
	}
	copies := make([]Ref, len(d.Nodes)) // each plus one
	var visit func(Ref) Ref
	visit = func(r Ref) Ref {
		if r.IsLeaf() {
			return r
		}
		if node := d.Nodes[r]; copies[r] == 0 {
			copies[r] = 1 + b.Node(levels[node.Level], visit(node.Child[0]), visit(node.Child[1]))
		}
		return copies[r] - 1
	}
	return visit(d.Root)
}

// Import adds the first output of c, whose inputs must all be in the order. The
// builder becomes full if ctx ends.
func (b *Builder) Import(ctx context.Context, c *logic.Cone) Ref {
	levels := b.levels()
	refs := make([]Ref, 1, c.Nodes())
	for _, variable := range c.Inputs {
		refs = append(refs, b.Node(levels[variable], False, True))
	}
	value := func(l logic.Lit) Ref { return b.Xor(refs[l.Node()], Leaf(l.Negated())) }
	for _, gate := range c.Gates {
		b.full = b.full || ctx.Err() != nil
		if b.full {
			return False
		}
		if gate.IsXor() {
			refs = append(refs, b.Xor(value(gate.A), value(gate.B)))
		} else {
			refs = append(refs, b.And(value(gate.A), value(gate.B)))
		}
	}
	return value(c.Outputs[0])
}

// Diagram returns the reduced diagram of root.
func (b *Builder) Diagram(root Ref) *Diagram {
	renamed := make([]Ref, max(root, True)+1) // at first True for each node in use
	levels := make([]int32, len(b.order))     // at first 1 for each level in use
	renamed[True], renamed[root] = True, True
	for r := root; r > True; r-- {
		if node := b.nodes[r]; renamed[r] == True {
			renamed[node.Child[0]], renamed[node.Child[1]], levels[node.Level] = True, True, 1
		}
	}
	renamed[False] = False
	d := &Diagram{Nodes: Leaves()}
	for level, used := range levels {
		if used == 1 {
			levels[level] = int32(len(d.Order))
			d.Order = append(d.Order, b.order[level])
		}
	}
	for r := True + 1; r <= root; r++ {
		if node := b.nodes[r]; renamed[r] == True {
			renamed[r] = Ref(len(d.Nodes))
			d.Nodes = append(d.Nodes, Node{levels[node.Level], [2]Ref{renamed[node.Child[0]], renamed[node.Child[1]]}})
		}
	}
	d.Root, d.Order = renamed[root], slices.Clip(d.Order)
	return d
}

// FromTable returns the reduced diagram whose value on the number i is table[i],
// for an order of all the variables, or nil if it has more than limit nodes. It
// calls poll often.
func FromTable(order []int, table []bool, limit int, poll func()) *Diagram {
	b := NewBuilder(order, limit)
	var build func(level, index int) Ref
	build = func(level, index int) Ref {
		bit := 1 << order[level]
		switch left := len(order) - level; {
		case left == 1:
			return b.Node(int32(level), Leaf(table[index]), Leaf(table[index|bit]))
		case left == 10:
			if poll(); b.full {
				return False
			}
		}
		return b.Node(int32(level), build(level+1, index), build(level+1, index|bit))
	}
	if len(order) == 0 {
		return Constant(table[0])
	}
	if root := build(0, 0); !b.full {
		return b.Diagram(root)
	}
	return nil
}
