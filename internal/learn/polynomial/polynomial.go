// Package polynomial learns a Boolean function that is a multilinear polynomial
// over a prime field, from queries alone.
package polynomial

import (
	"cmp"
	"slices"

	"github.com/querylearn/querylearn/internal/algebra/gf"
	"github.com/querylearn/querylearn/internal/base/packed"
)

// A Polynomial is a sum of products of variables. It is kept as a trie, so that
// evaluation visits only products whose variables are all true. It is not safe
// for concurrent use.
type Polynomial struct {
	field *gf.Field
	root  node
	terms int
	work  *int64 // spent on this and every copy, in about nanoseconds

	// Scratch space.
	ones  []int
	point packed.Vector // zero between evaluations
}

// A node is the product of the variables on the path to it.
type node struct {
	variable, coeff int
	children        []node // by increasing variable
}

// Zero returns the polynomial with no terms.
func Zero(field *gf.Field) *Polynomial { return &Polynomial{field: field, work: new(int64)} }

// Eval reports whether the value on x is not zero.
func (p *Polynomial) Eval(x packed.Bits) bool {
	p.ones = slices.AppendSeq(p.ones[:0], x.Ones())
	return p.value(p.ones) != 0
}

// value returns the value when the given increasing variables are true.
func (p *Polynomial) value(ones []int) int {
	if len(ones) > 0 {
		for words := packed.Words(ones[len(ones)-1] + 1); len(p.point) < words; {
			p.point = append(p.point, 0)
		}
	}
	flipAll := func() {
		for _, variable := range ones {
			p.point.Flip(variable)
		}
	}
	flipAll()
	total := p.sum(&p.root, ones)
	flipAll()
	return int(total % int64(p.field.Order()))
}

// sum adds up the products below n that are true. It goes through the children or
// the ones, whichever is quicker. Those ones include all above n's variable.
func (p *Polynomial) sum(n *node, ones []int) int64 {
	const searchCost = 8 // in children scanned
	total := int64(n.coeff)
	*p.work += 8 + 3*int64(min(len(n.children), searchCost*len(ones)))
	if len(n.children) > searchCost*len(ones) {
		for i, variable := range ones {
			if at, found := find(n.children, variable); found {
				total += p.sum(&n.children[at], ones[i+1:])
			}
		}
		return total
	}
	for i := range n.children {
		if child := &n.children[i]; child.variable < 64*len(p.point) && p.point.At(child.variable) {
			total += p.sum(child, ones[1:])
		}
	}
	return total
}

func find(children []node, variable int) (int, bool) {
	return slices.BinarySearchFunc(children, variable, func(n node, variable int) int { return cmp.Compare(n.variable, variable) })
}

// add adds a multiple of the product of the given increasing variables.
func (p *Polynomial) add(coeff int, vars []int) {
	n := &p.root
	for _, variable := range vars {
		at, found := find(n.children, variable)
		if !found {
			n.children = slices.Insert(n.children, at, node{variable: variable})
		}
		n = &n.children[at]
	}
	if n.coeff == 0 {
		p.terms++
	}
	if n.coeff = p.field.Add(n.coeff, coeff); n.coeff == 0 {
		p.terms--
	}
}

// Terms yields each nonzero coefficient with its increasing variables, which
// the next term overwrites. Terms come in lexicographic order.
func (p *Polynomial) Terms(yield func(coeff int, vars []int) bool) {
	var visit func(n *node, vars []int) bool
	visit = func(n *node, vars []int) bool {
		if n.coeff != 0 && !yield(n.coeff, vars) {
			return false
		}
		for i := range n.children {
			if child := &n.children[i]; !visit(child, append(vars, child.variable)) {
				return false
			}
		}
		return true
	}
	visit(&p.root, nil)
}

func (p *Polynomial) clone() *Polynomial {
	*p.work += 100 * int64(p.terms)
	return &Polynomial{field: p.field, root: p.root.clone(), terms: p.terms, work: p.work}
}

func (n node) clone() node {
	n.children = slices.Clone(n.children)
	for i, child := range n.children {
		n.children[i] = child.clone()
	}
	return n
}
