package network

import (
	"context"
	"slices"

	"github.com/querylearn/querylearn/internal/model/logic"
)

// A formula is an immutable tree of ANDs and ORs over literals. The two alternate,
// and each has at least two operands, except that a whole formula may be a constant:
// an AND of nothing is 1, and an OR of nothing is 0.
type formula struct {
	kind     kind
	literal  literal // of a leaf
	operands []*formula
	literals []literal // of all the leaves
}

// A kind of formula. That of an AND or an OR is the level which, in any one
// operand, decides it.
type kind int

const (
	and kind = iota
	or
	leaf
)

func constant(level int) *formula { return &formula{kind: kind(1 - level)} }

func newLeaf(l literal) *formula { return &formula{kind: leaf, literal: l, literals: []literal{l}} }

// join returns the AND or OR of the operands.
func join(k kind, operands ...*formula) *formula {
	f := &formula{kind: k}
	for _, x := range operands {
		switch {
		case x.kind == k:
			f.operands = append(f.operands, x.operands...)
		case len(x.literals) == 0:
			return x
		default:
			f.operands = append(f.operands, x)
		}
		f.literals = append(f.literals, x.literals...)
	}
	if len(f.operands) == 1 {
		return f.operands[0]
	}
	return f
}

// rewrite returns f with each part replaced for which change gives a formula.
func (f *formula) rewrite(change func(part *formula) *formula) *formula {
	if changed := change(f); changed != nil {
		return changed
	}
	if f.kind == leaf {
		return f
	}
	operands := make([]*formula, len(f.operands))
	for i, x := range f.operands {
		operands[i] = x.rewrite(change)
	}
	return join(f.kind, operands...)
}

// without returns f with every literal of a gene taken out of its AND or OR.
func (f *formula) without(gene int) *formula {
	if f.kind == leaf && f.literal.Gene() == gene {
		return constant(0)
	}
	if f.kind == leaf {
		return f
	}
	var operands []*formula
	for _, x := range f.operands {
		x = x.without(gene)
		if len(x.literals) > 0 {
			operands = append(operands, x)
		}
	}
	return join(f.kind, operands...)
}

// regulators returns the genes that f reads, in order.
func (f *formula) regulators() []int {
	genes := make([]int, len(f.literals))
	for i, l := range f.literals {
		genes[i] = l.Gene()
	}
	slices.Sort(genes)
	return slices.Compact(genes)
}

func (f *formula) reads(gene int) bool {
	return slices.ContainsFunc(f.literals, func(l literal) bool { return l.Gene() == gene })
}

// is returns the lanes in which the known genes give f a level (Kleene's logic).
func (f *formula) is(level int, b block) uint64 {
	if f.kind == leaf {
		return b[f.literal^literal(1-level)]
	}
	some, all := uint64(0), ^uint64(0)
	for _, x := range f.operands {
		lanes := x.is(level, b)
		some, all = some|lanes, all&lanes
	}
	if int(f.kind) == level {
		return some
	}
	return all
}

// decided returns the lanes in which f has either level.
func (f *formula) decided(b block) uint64 { return f.is(0, b) | f.is(1, b) }

// cone returns f as gates on the given number of genes.
func (f *formula) cone(genes int) *logic.Cone {
	g := logic.New(context.Background(), genes)
	return g.Cone(f.lower(g))
}

func (f *formula) lower(g *logic.Graph) logic.Lit {
	if f.kind == leaf {
		return g.Input(f.literal.Gene()).NotIf(f.literal.Level() == 0)
	}
	operands := make([]logic.Lit, len(f.operands))
	for i, x := range f.operands {
		operands[i] = x.lower(g)
	}
	if f.kind == or {
		return g.OrAll(operands...)
	}
	return g.AndAll(operands...)
}

// readsAll reports whether f reads every gene that another formula does.
func (f *formula) readsAll(other *formula) bool {
	return !slices.ContainsFunc(other.literals, func(l literal) bool { return !f.reads(l.Gene()) })
}
