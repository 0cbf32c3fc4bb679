package monoid

import (
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
)

// A law is the product of one family of monoids.
type law interface {
	mul(a, b int) int
	generators() []int
	name(a int) string
	spec() Spec
}

// Monoids of at most this order keep their table, whatever their law.
const maxCached = 256

// A Monoid is known to obey the laws. It is immutable and safe for concurrent
// use.
type Monoid struct {
	order, identity int
	title           string
	law             law
	table           []uint16 // a×b at a*order+b, or nil

	generators  func() []int
	commutative func() bool
	group       func() bool
	varieties   atomic.Pointer[Varieties]
}

func newMonoid(title string, order, identity int, l law) *Monoid {
	m := &Monoid{order: order, identity: identity, title: title, law: l}
	if t, ok := l.(*table); ok {
		m.table = t.cells
	} else if order <= maxCached {
		m.table = make([]uint16, order*order)
		for a := range order {
			for b := range order {
				m.table[a*order+b] = uint16(l.mul(a, b))
			}
		}
	}
	m.generators = sync.OnceValue(func() []int {
		gens := slices.Compact(slices.Sorted(slices.Values(l.generators())))
		return slices.DeleteFunc(gens, func(g int) bool { return g == identity })
	})
	m.commutative = sync.OnceValue(func() bool { return m.commute(m.Generators()) })
	m.group = sync.OnceValue(func() bool {
		// In a group, the order of each element divides that of the group.
		return !slices.ContainsFunc(m.Generators(), func(g int) bool { return m.Power(g, order) != identity })
	})
	return m
}

// Order returns the number of elements.
func (m *Monoid) Order() int { return m.order }

// Identity returns the identity.
func (m *Monoid) Identity() int { return m.identity }

// Mul returns a×b. Like an index, an operand out of range causes a panic.
func (m *Monoid) Mul(a, b int) int {
	if !m.Has(a) || !m.Has(b) {
		panic("querylearn: element out of range in a product of " + m.title)
	}
	return m.mul(a, b)
}

func (m *Monoid) mul(a, b int) int {
	if m.table != nil {
		return int(m.table[a*m.order+b])
	}
	return m.law.mul(a, b)
}

// MulAll returns start times the factors, which must be in range.
func (m *Monoid) MulAll(start int, factors []int) int {
	if m.table != nil {
		for _, a := range factors {
			start = int(m.table[start*m.order+a])
		}
		return start
	}
	if maps, ok := m.law.(pointLaw); ok {
		return maps.product(start, slices.Clone(factors)) // the copy keeps the caller's on its stack
	}
	for _, a := range factors {
		start = m.law.mul(start, a)
	}
	return start
}

// Has reports whether a is an element.
func (m *Monoid) Has(a int) bool { return uint(a) < uint(m.order) }

// String names the monoid for people.
func (m *Monoid) String() string { return m.title }

// ElementName names an element for people.
func (m *Monoid) ElementName(a int) string { return m.law.name(a) }

// Generators returns elements whose products give all the others. The identity
// is not among them. The caller must not change the slice.
func (m *Monoid) Generators() []int { return m.generators() }

// IsCommutative reports whether ab = ba for all a and b.
func (m *Monoid) IsCommutative() bool { return m.commutative() }

// IsGroup reports whether every element has an inverse.
func (m *Monoid) IsGroup() bool { return m.group() }

// IsAbelian reports whether m is a commutative group.
func (m *Monoid) IsAbelian() bool { return m.IsGroup() && m.IsCommutative() }

// Same reports whether two monoids have one table, or were built in one way.
func (m *Monoid) Same(other *Monoid) bool {
	if m.table != nil || m.order != other.order {
		return m.order == other.order && slices.Equal(m.table, other.table)
	}
	return m == other || reflect.DeepEqual(m.law.spec(), other.law.spec())
}

func (m *Monoid) commute(elements []int) bool {
	for i, a := range elements {
		for _, b := range elements[:i] {
			if m.mul(a, b) != m.mul(b, a) {
				return false
			}
		}
	}
	return true
}

// Power returns the product of k copies of a, where k is not negative.
func (m *Monoid) Power(a, k int) int {
	result := m.identity
	for ; k > 0; k >>= 1 {
		if k&1 != 0 {
			result = m.mul(result, a)
		}
		a = m.mul(a, a)
	}
	return result
}

// Inverse returns the inverse of a in a group.
func (m *Monoid) Inverse(a int) int { return m.Power(a, m.order-1) }
