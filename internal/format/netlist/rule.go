package netlist

import "github.com/querylearn/querylearn/internal/model/logic"

// A rule is an expression in postfix order, so that no nesting is recursed on.
type rule []step

type step struct {
	op  op
	arg int32
}

type op uint8

const (
	opRead    op = iota // push read number arg
	opReadNot           // push its negation
	opNot
	opAnd // replace the top arg values by one; none gives the constant
	opOr
	opXor
	opAtLeast // likewise, for the threshold that the next step holds
	opThreshold
)

// lower adds the rule to g, given the literal of each wire that it reads.
func (r rule) lower(g *logic.Graph, reads []logic.Lit) logic.Lit {
	stack := make([]logic.Lit, 0, 16)
	for i, s := range r {
		var result logic.Lit
		rest := len(stack) - int(s.arg)
		switch s.op {
		case opRead, opReadNot:
			result, rest = reads[s.arg].NotIf(s.op == opReadNot), len(stack)
		case opNot:
			result, rest = stack[len(stack)-1].Not(), len(stack)-1
		case opAnd:
			result = g.AndAll(stack[rest:]...)
		case opOr:
			result = g.OrAll(stack[rest:]...)
		case opXor:
			result = g.XorAll(stack[rest:]...)
		case opAtLeast:
			result = atLeast(g, int(r[i+1].arg), stack[rest:])
		case opThreshold:
			continue
		}
		stack = append(stack[:rest], result)
	}
	return stack[0]
}

// atLeast counts the true literals in binary and compares the count.
func atLeast(g *logic.Graph, threshold int, lits []logic.Lit) logic.Lit {
	if threshold <= 0 || threshold > len(lits) {
		return logic.Const(threshold <= 0)
	}
	modulus := 2
	for modulus <= len(lits) {
		modulus *= 2
	}
	count := logic.ResidueIf(logic.False, 0, modulus)
	for _, l := range lits {
		count = g.AddMod(count, logic.ResidueIf(l, 1, modulus), modulus)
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
