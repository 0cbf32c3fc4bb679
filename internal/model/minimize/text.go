package minimize

import (
	"cmp"
	"slices"
	"strings"

	"github.com/querylearn/querylearn/internal/model/logic"
)

// A Syntax is a way to write formulas.
type Syntax struct {
	and, or, xor string
	constants    [2]string
	bracketAnds  bool // though AND binds tighter than OR
}

var (
	// Go is the syntax of Go's Boolean expressions.
	Go = Syntax{" && ", " || ", " != ", [2]string{"false", "true"}, false}

	// Genes is the syntax of BoolNet's rules, and ^ for the XOR that it lacks.
	Genes = Syntax{" & ", " | ", " ^ ", [2]string{"0", "1"}, true}
)

// A Printer writes the nodes of a cone as formulas in which only leaves are
// negated. It repeats a shared gate unless that has a name, so its callers bound
// [Leaves] first.
type Printer struct {
	Syntax
	Cone    *logic.Cone
	Literal func(input int, negated bool) string
	Names   map[int]string // by node
}

// An operator is the outermost one of a formula, tightest first.
type operator int

const (
	leaf operator = iota
	xor
	and
	or
)

type formula struct {
	text  string
	op    operator
	first int // the least input in it, which orders operands
}

// Text returns the formula of l.
func (p Printer) Text(l logic.Lit) string { return p.formula(l).text }

// Lines is like Text, with each operand of the outermost operator on its own line.
func (p Printer) Lines(l logic.Lit) string {
	op := p.operator(l)
	if op == leaf {
		return p.Text(l)
	}
	return strings.Join(p.operands(l, op).texts, strings.TrimRight(p.symbol(op), " ")+"\n")
}

func (s Syntax) symbol(op operator) string { return [...]string{xor: s.xor, and: s.and, or: s.or}[op] }

func (p Printer) operator(l logic.Lit) operator {
	switch {
	case l.Node() < p.Cone.FirstGate() || p.Names[l.Node()] != "":
		return leaf
	case p.Cone.Gates[l.Node()-p.Cone.FirstGate()].IsXor():
		return xor
	case l.Negated():
		return or
	}
	return and
}

func (p Printer) formula(l logic.Lit) formula {
	switch op := p.operator(l); {
	case op != leaf:
		list := p.operands(l, op)
		return formula{strings.Join(list.texts, p.symbol(op)), op, list.first}
	case l.Node() == 0:
		return formula{text: p.constants[l]}
	case l.Node() < p.Cone.FirstGate():
		return formula{p.Literal(p.Cone.Inputs[l.Input()], l.Negated()), leaf, l.Node()}
	}
	return formula{"!"[:l&1] + p.Names[l.Node()], leaf, l.Node()}
}

type operandList struct {
	texts []string
	first int
}

// operands writes the operands of the chain of one operator that ends in l.
func (p Printer) operands(l logic.Lit, op operator) operandList {
	var parts []formula
	for stack := []logic.Lit{l}; len(stack) > 0; {
		l, stack = stack[len(stack)-1], stack[:len(stack)-1]
		if p.operator(l) != op {
			parts = append(parts, p.formula(l))
			continue
		}
		gate := p.Cone.Gates[l.Node()-p.Cone.FirstGate()]
		stack = append(stack, gate.B.NotIf(op == or), gate.A.NotIf(l.Negated()))
	}
	slices.SortStableFunc(parts, func(a, b formula) int { return cmp.Compare(a.first, b.first) })
	list := operandList{first: parts[0].first}
	for _, part := range parts {
		// A leaf with a space is a comparison, which binds no tighter than XOR.
		loose := part.op > op || op == xor && strings.Contains(part.text, " ")
		if loose || p.bracketAnds && part.op != leaf && len(parts) > 1 {
			part.text = "(" + part.text + ")"
		}
		list.texts = append(list.texts, part.text)
	}
	return list
}

// Leaves returns the number of literals in the formula of a cone's first output.
func Leaves(c *logic.Cone) float64 {
	leaves := slices.Repeat([]float64{1}, c.Nodes())
	for i, gate := range c.Gates {
		leaves[c.FirstGate()+i] = leaves[gate.A.Node()] + leaves[gate.B.Node()]
	}
	return leaves[c.Outputs[0].Node()]
}
