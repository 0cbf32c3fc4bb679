package monoid

import (
	"slices"

	"github.com/querylearn/querylearn/internal/algebra/gf"
	"github.com/querylearn/querylearn/internal/base/fault"
)

// A Spec says how to build a monoid again with the same numbering. It is the
// saved form, so the meaning of a field never changes.
type Spec struct {
	Kind    string   `json:"kind"`
	Title   string   `json:"title,omitempty"`   // of a table or transformations
	N       int      `json:"n,omitempty"`       // the family's parameter, or the order for transformations
	Rows    [][]int  `json:"rows,omitempty"`    // the table, or the generating maps
	Names   []string `json:"names,omitempty"`   // of a table's elements, or of the generating maps
	Field   int      `json:"field,omitempty"`   // the order of the field of a matrix's entries
	Modulus []int    `json:"modulus,omitempty"` // that field's polynomial, unless it is prime
	Factors []Spec   `json:"factors,omitempty"` // the two operands of a product

	// Images lists every map of a large monoid of transformations, end to end.
	// A few generators can stand for gigabytes, and this keeps the cost of
	// loading in proportion to the file.
	Images []int `json:"images,omitempty"`
}

// listsImages reports whether transformations are too many to be saved as their
// generators alone.
func (s Spec) listsImages() bool { return len(s.Rows) > 0 && s.N > 1<<13/max(len(s.Rows[0]), 8) }

// maxParts bounds the monoids that a saved one is built from, since each may
// keep a table. It is twice as many as can have more than one element.
const maxParts = 256

// CheckSize refuses a spec that would not load.
func (s Spec) CheckSize() error {
	if s.parts() > maxParts {
		return fault.Limit("a saved monoid may be built from at most %d others", maxParts)
	}
	return nil
}

func (s Spec) parts() int {
	count := 1
	for _, factor := range s.Factors {
		count += factor.parts()
	}
	return count
}

// Spec describes m.
func (m *Monoid) Spec() Spec {
	s := m.law.spec()
	if s.Rows != nil {
		s.Title = m.title // the other kinds name themselves
	}
	return s
}

// Build checks s and returns its monoid.
func (s Spec) Build() (*Monoid, error) {
	if err := s.CheckSize(); err != nil {
		return nil, err
	}
	m, err := s.build()
	if err == nil && s.Title != "" {
		m.title = s.Title
	}
	return m, err
}

func (s Spec) build() (*Monoid, error) {
	switch s.Kind {
	case "table":
		return FromRows(s.Rows, s.Names)
	case "cyclic":
		return Cyclic(s.N)
	case "dihedral":
		return Dihedral(s.N)
	case "symmetric":
		return Symmetric(s.N)
	case "bitvectors":
		return BitVectors(s.N)
	case "triangular":
		f, err := gf.New(s.Field, s.Modulus...)
		if err != nil {
			return nil, err
		}
		return Triangular(s.N, f)
	case "transformations":
		return s.generate()
	case "product":
		return s.combine(Product)
	case "wreath":
		return s.combine(Wreath)
	}
	return nil, fault.Invalid("unknown kind of monoid %.40q", s.Kind)
}

func (s Spec) generate() (*Monoid, error) {
	if s.listsImages() && len(s.Images)/max(len(s.Rows[0]), 1) != s.N {
		return nil, fault.Invalid("a monoid of %d maps on %d points must list their images", s.N, len(s.Rows[0]))
	}
	m, letters, err := Transformations(s.Rows, s.N)
	switch {
	case err != nil:
		return nil, err
	case m.order != s.N:
		return nil, fault.Invalid("the saved maps generate %d elements, not %d", m.order, s.N)
	case !slices.Equal(s.Images, m.law.spec().Images):
		return nil, fault.Invalid("the saved images are not those of the maps that the rows generate")
	case s.Names == nil:
		return m, nil
	case len(s.Names) != len(letters):
		return nil, fault.Invalid("%d names given for %d generators", len(s.Names), len(letters))
	}
	return spelled(m, letters, s.Names), nil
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
