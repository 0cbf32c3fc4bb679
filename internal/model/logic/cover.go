package logic

import "slices"

// Input returns the literal of input i, which is the same in every graph.
func Input(i int) Lit { return Lit(i+1) << 1 }

// Input returns the number of the input that l is a literal of.
func (l Lit) Input() int { return l.Node() - 1 }

// A Cube is a conjunction of literals of different inputs, in increasing order.
// The empty cube is true.
type Cube []Lit

// Has reports whether l is one of the literals.
func (c Cube) Has(l Lit) bool {
	_, found := slices.BinarySearch(c, l)
	return found
}

// A Cover is a disjunction of cubes. The empty cover is false.
type Cover []Cube

// Literals returns the total length of the cubes.
func (c Cover) Literals() int {
	count := 0
	for _, cube := range c {
		count += len(cube)
	}
	return count
}

// Product adds a cube to g, with inputs[i] in place of input i.
func (g *Graph) Product(c Cube, inputs []Lit) Lit {
	lits := make([]Lit, len(c))
	for k, l := range c {
		lits[k] = inputs[l.Input()].NotIf(l.Negated())
	}
	return g.AndAll(lits...)
}

// Sum adds a cover to g, with inputs[i] in place of input i.
func (g *Graph) Sum(c Cover, inputs []Lit) Lit {
	products := make([]Lit, len(c))
	for k, cube := range c {
		products[k] = g.Product(cube, inputs)
	}
	return g.OrAll(products...)
}
