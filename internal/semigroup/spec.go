package semigroup

import "github.com/querylearn/querylearn/internal/fault"

// A Spec says how to build a monoid again with the same numbering. It is the
// saved form, so the meaning of a field never changes.
type Spec struct {
	Kind    string   `json:"kind"`
	N       int      `json:"n,omitempty"`       // the family's parameter, or the order for transformations
	Rows    [][]int  `json:"rows,omitempty"`    // the table, or the generating maps
	Names   []string `json:"names,omitempty"`   // of a table's elements
	Factors []Spec   `json:"factors,omitempty"` // the two operands of a product
}

// Spec describes m.
func (m *Monoid) Spec() Spec { return m.law.spec() }

// Build checks s and returns its monoid.
func (s Spec) Build() (*Monoid, error) {
	switch s.Kind {
	case "table":
		return FromRows(s.Rows, s.Names)
	case "cyclic":
		return Cyclic(s.N)
	case "dihedral":
		return Dihedral(s.N)
	case "symmetric":
		return Symmetric(s.N)
	case "transformations":
		m, _, err := Transformations(s.Rows, s.N)
		if err == nil && m.order != s.N {
			return nil, fault.Invalid("the saved maps generate %d elements, not %d", m.order, s.N)
		}
		return m, err
	case "product":
		return s.combine(Product)
	case "wreath":
		return s.combine(Wreath)
	}
	return nil, fault.Invalid("unknown kind of monoid %.40q", s.Kind)
}

func (s Spec) combine(op func(a, b *Monoid) (*Monoid, error)) (*Monoid, error) {
	if len(s.Factors) != 2 {
		return nil, fault.Invalid("a %s needs two factors, not %d", s.Kind, len(s.Factors))
	}
	a, err := s.Factors[0].Build()
	if err != nil {
		return nil, err
	}
	b, err := s.Factors[1].Build()
	if err != nil {
		return nil, err
	}
	return op(a, b)
}
