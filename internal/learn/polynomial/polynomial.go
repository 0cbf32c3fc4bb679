package polynomial

import (
	"slices"

	"github.com/querylearn/querylearn/internal/algebra/gf"
	"github.com/querylearn/querylearn/internal/base/packed"
)

// A Polynomial is a sum of products of variables. It is kept as a trie, so that
// evaluation visits only products whose variables are all true. It is not safe
// for concurrent use.
type Polynomial struct {
	field  *gf.Field
	root   node
	terms  int
	shared *evaluation // with every copy
}

// An evaluation is the scratch space of a polynomial, and the work done in it.
type evaluation struct {
	point packed.Vector // zero between evaluations
	work  int64
}

// A node is the product of the variables on the path to it.
type node struct {
	variable, coeff int
	children        []node // by increasing variable
}

// Zero returns the polynomial with no terms.
func Zero(field *gf.Field, vars int) *Polynomial {
	return &Polynomial{field: field, shared: &evaluation{point: packed.NewVector(vars)}}
}

// Eval reports whether the value on x is not zero.
func (p *Polynomial) Eval(x packed.Bits) bool {
	x.Unpack(p.shared.point)
	defer clear(p.shared.point)
	return p.shared.sum(&p.root)%int64(p.field.Order()) != 0
}

// value returns the value when the given variables are true.
func (p *Polynomial) value(ones []int) int {
	for _, variable := range ones {
		p.shared.point.Flip(variable)
	}
	total := p.shared.sum(&p.root)
	for _, variable := range ones {
		p.shared.point.Flip(variable)
	}
	return int(total % int64(p.field.Order()))
}

// sum adds up the products below n that are true at the point.
func (e *evaluation) sum(n *node) int64 {
	total := int64(n.coeff)
	e.work += 8 + 3*int64(len(n.children))
	for i := range n.children {
		if child := &n.children[i]; e.point.At(child.variable) {
			total += e.sum(child)
		}
	}
	return total
}

// takeWork returns the nanoseconds of work, roughly, since it was last called.
func (p *Polynomial) takeWork() (work int64) {
	work, p.shared.work = p.shared.work, 0
	return work
}

// add adds a multiple of the product of the given increasing variables.
func (p *Polynomial) add(coeff int, vars []int) {
	n := &p.root
	for _, variable := range vars {
		at, found := slices.BinarySearchFunc(n.children, variable, func(n node, variable int) int { return n.variable - variable })
		if !found {
			n.children = slices.Insert(n.children, at, node{variable: variable})
		}
		n = &n.children[at]
	}
	if n.coeff == 0 {
		p.terms++
	}
	n.coeff = p.field.Add(n.coeff, coeff)
	if n.coeff == 0 {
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
	p.shared.work += 100 * int64(p.terms)
	return &Polynomial{field: p.field, root: p.root.clone(), terms: p.terms, shared: p.shared}
}

func (n node) clone() node {
	n.children = slices.Clone(n.children)
	for i, child := range n.children {
		n.children[i] = child.clone()
	}
	return n
}
