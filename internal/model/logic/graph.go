// Package logic builds Boolean networks of AND and XOR gates. Every discrete
// model lowers to one, so SAT comparison and each export are written once.
package logic

import (
	"cmp"
	"context"
	"slices"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/base/grow"
)

// A Lit is a node of a [Graph], possibly negated.
type Lit uint32

// The constants are the two forms of node 0.
const (
	False Lit = 0
	True  Lit = 1
)

// Const returns the constant of the given value.
func Const(value bool) Lit { return False.NotIf(value) }

// Not returns the negation of l.
func (l Lit) Not() Lit { return l ^ 1 }

// NotIf returns l, negated if the condition holds.
func (l Lit) NotIf(condition bool) Lit {
	if condition {
		return l ^ 1
	}
	return l
}

// Node returns the number of the node.
func (l Lit) Node() int { return int(l >> 1) }

// Negated reports whether l is the negation of its node.
func (l Lit) Negated() bool { return l&1 != 0 }

// A Gate joins two earlier nodes. The order of its operands tells its kind,
// which keeps it to eight bytes.
type Gate struct{ A, B Lit }

// IsXor reports whether the gate is an XOR rather than an AND.
func (g Gate) IsXor() bool { return g.A > g.B }

// MaxGates is the most gates that a graph holds.
const MaxGates = 1 << 24

// A Graph is a growing network in which identical gates are merged. Node 0 is
// false, the inputs follow, and then the gates in the order of their making.
//
// A graph that outgrows [MaxGates] or its context stops growing and returns
// meaningless literals. Long loops check [Graph.Err], as must whoever uses the
// result.
type Graph struct {
	ctx    context.Context
	inputs int
	gates  []Gate
	err    error

	// Most gates are the first to have their later operand, and that is usually
	// a recent gate. Filing them under it avoids a cache miss in the map.
	firsts []Lit // by gate; False if there is none
	others map[Gate]Lit
}

// New returns a graph with the given number of inputs and no gates.
func New(ctx context.Context, inputs int) *Graph {
	return &Graph{ctx: ctx, inputs: inputs, others: map[Gate]Lit{}}
}

// Err returns the reason why the graph stopped growing, if it has.
func (g *Graph) Err() error { return g.err }

// Stop makes the graph stop growing, for the given reason unless it has one.
func (g *Graph) Stop(err error) { g.err = cmp.Or(g.err, err) }

// Context returns the context of the graph, for long work that adds no gates.
func (g *Graph) Context() context.Context { return g.ctx }

// Reset empties the graph and gives it a new number of inputs.
func (g *Graph) Reset(inputs int) {
	g.inputs, g.gates, g.firsts = inputs, g.gates[:0], g.firsts[:0]
	if len(g.others) > 64 { // clearing takes time in proportion to the map's peak
		g.others = map[Gate]Lit{}
	}
	clear(g.others)
}

// Inputs returns the number of inputs.
func (g *Graph) Inputs() int { return g.inputs }

// Input returns input i.
func (g *Graph) Input(i int) Lit { return Input(i) }

// InputLits returns all the inputs in order.
func (g *Graph) InputLits() []Lit {
	lits := make([]Lit, g.inputs)
	for i := range lits {
		lits[i] = g.Input(i)
	}
	return lits
}

// Nodes returns the number of nodes.
func (g *Graph) Nodes() int { return 1 + g.inputs + len(g.gates) }

// Gate returns the gate of a node. It reports false for inputs and node 0.
func (g *Graph) Gate(node int) (Gate, bool) {
	if node <= g.inputs {
		return Gate{}, false
	}
	return g.gates[node-g.inputs-1], true
}

func (g *Graph) add(gate Gate) Lit {
	if later := max(gate.A, gate.B).Node() - g.inputs - 1; later >= 0 {
		if g.firsts[later] == False {
			l := g.push(gate)
			g.firsts[later] = l
			return l
		}
		if first, _ := g.Gate(g.firsts[later].Node()); first == gate {
			return g.firsts[later]
		}
	}
	l, ok := g.others[gate]
	if !ok && g.err == nil {
		l = g.push(gate)
		g.others[gate] = l
	}
	return l
}

func (g *Graph) push(gate Gate) Lit {
	if g.err != nil {
		return False
	}
	if len(g.gates)%4096 == 4095 {
		g.err = g.ctx.Err()
	}
	if len(g.gates) == MaxGates {
		g.err = fault.Limit("the network needs more than %d gates", MaxGates)
	}
	l := Lit(g.Nodes()) << 1
	g.gates, g.firsts = grow.Append(g.gates, gate), grow.Append(g.firsts, False)
	return l
}

// And returns a ∧ b.
func (g *Graph) And(a, b Lit) Lit {
	a, b = min(a, b), max(a, b)
	switch a {
	case False, b.Not():
		return False
	case True, b:
		return b
	}
	return g.add(Gate{a, b})
}

// Or returns a ∨ b.
func (g *Graph) Or(a, b Lit) Lit { return g.And(a.Not(), b.Not()).Not() }

// Xor returns a ⊕ b.
func (g *Graph) Xor(a, b Lit) Lit {
	sign := (a ^ b) & 1
	a, b = max(a, b)&^1, min(a, b)&^1
	switch b {
	case a:
		return sign
	case False:
		return a ^ sign
	}
	return g.add(Gate{a, b}) ^ sign
}

// Mux returns one if selector is true and zero otherwise.
func (g *Graph) Mux(selector, zero, one Lit) Lit {
	switch {
	case zero == one:
		return zero
	case zero == one.Not():
		return g.Xor(selector, zero)
	case one == True:
		return g.Or(selector, zero)
	case zero == True:
		return g.Or(selector.Not(), one)
	}
	return g.Or(g.And(selector, one), g.And(selector.Not(), zero))
}

// AndAll returns the conjunction of the literals.
func (g *Graph) AndAll(lits ...Lit) Lit { return balanced(g.And, True, lits) }

// OrAll returns the disjunction of the literals.
func (g *Graph) OrAll(lits ...Lit) Lit { return balanced(g.Or, False, lits) }

// XorAll returns the parity of the literals. It sorts them, because a SAT solver
// takes exponential time to see that two orders give the same parity.
func (g *Graph) XorAll(lits ...Lit) Lit {
	if len(lits) > 2 {
		lits = slices.Clone(lits)
		slices.Sort(lits)
	}
	return balanced(g.Xor, False, lits)
}

func balanced(op func(a, b Lit) Lit, empty Lit, lits []Lit) Lit {
	switch len(lits) {
	case 0:
		return empty
	case 1:
		return lits[0]
	}
	half := len(lits) / 2
	return op(balanced(op, empty, lits[:half]), balanced(op, empty, lits[half:]))
}

// Join returns a gate of the same kind as like, on other operands.
func (g *Graph) Join(like Gate, a, b Lit) Lit {
	if like.IsXor() {
		return g.Xor(a, b)
	}
	return g.And(a, b)
}
