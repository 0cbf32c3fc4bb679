package netlist

import (
	"slices"

	"github.com/querylearn/querylearn/internal/model/logic"
)

// A rule is an expression in postfix order, so that no nesting is recursed on.
type rule []step

type step struct {
	op    op
	level uint8
	arg   int32
}

type op uint8

const (
	opRead    op = iota // push whether read number arg is above the level
	opReadNot           // push its negation
	opNot
	opAnd // replace the top arg values by one; none gives the constant
	opOr
	opXor
	opCount   // likewise, by a test of how many are true, which the next step holds
	opAtLeast // the tests
	opExactly

	// These end the rules that have more than two levels.
	opCase  // one for each value left: the level is arg if that is the first true one
	opLevel // the level is that of the only read
)

// lower adds a Boolean rule to g, given the literal of each wire that it reads.
func (r rule) lower(g *logic.Graph, reads []logic.Lit) logic.Lit {
	return r.run(g, make([]logic.Lit, 0, 16), func(s step) logic.Lit { return reads[s.arg] })[0]
}

// eval returns the level of any rule, given those of the wires that it reads.
func (r rule) eval(reads []int) int {
	last := r[len(r)-1].op
	if last == opLevel {
		return reads[0]
	}
	// Constants fold without making a gate, so the graph stays empty.
	values := r.run(new(logic.Graph), make([]logic.Lit, 0, 16), func(s step) logic.Lit { return logic.Const(reads[s.arg] > int(s.level)) })
	if last == opCase {
		return int(r[len(r)-len(values)+slices.Index(values, logic.True)].arg)
	}
	return int(values[0])
}

// run returns the values that the rule leaves on an empty stack.
func (r rule) run(g *logic.Graph, stack []logic.Lit, read func(step) logic.Lit) []logic.Lit {
	for i, s := range r {
		var result logic.Lit
		rest := len(stack) - int(s.arg)
		switch s.op {
		case opRead, opReadNot:
			result, rest = read(s).NotIf(s.op == opReadNot), len(stack)
		case opNot:
			result, rest = stack[len(stack)-1].Not(), len(stack)-1
		case opAnd:
			result = g.AndAll(stack[rest:]...)
		case opOr:
			result = g.OrAll(stack[rest:]...)
		case opXor:
			result = g.XorAll(stack[rest:]...)
		case opCount:
			result = testCount(g, r[i+1].op, int(r[i+1].arg), stack[rest:])
		default:
			continue
		}
		stack = append(stack[:rest], result)
	}
	return stack
}

// testCount counts the true literals in binary and compares the count.
func testCount(g *logic.Graph, test op, threshold int, lits []logic.Lit) logic.Lit {
	if threshold > len(lits) {
		return logic.False
	}
	modulus := 2
	for modulus <= len(lits) {
		modulus *= 2
	}
	count := logic.ResidueIf(logic.False, 0, modulus)
	for _, l := range lits {
		count = g.AddMod(count, logic.ResidueIf(l, 1, modulus), modulus)
	}
	if test == opExactly {
		return g.Equals(count, threshold)
	}
	enough := logic.True
	for i, bit := range count {
		if threshold>>i&1 != 0 {
			enough = g.And(bit, enough)
		} else {
			enough = g.Or(bit, enough)
		}
	}
	return enough
}
