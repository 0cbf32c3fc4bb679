package monoid

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/querylearn/querylearn/internal/base/fault"
)

const (
	// MaxTable is the greatest order of a monoid that is given by its products.
	MaxTable = 8192

	// maxCheck bounds the products that the test of associativity compares.
	maxCheck = 1 << 32
)

// A table lists every product.
type table struct {
	order int
	cells []uint16
	gens  []int
	names []string // or nil
}

func (t *table) row(a int) []uint16 { return t.cells[a*t.order : (a+1)*t.order] }
func (t *table) mul(a, b int) int   { return int(t.cells[a*t.order+b]) }
func (t *table) generators() []int  { return t.gens }

func (t *table) name(a int) string {
	if t.names == nil {
		return strconv.Itoa(a)
	}
	return t.names[a]
}

func (t *table) spec() Spec {
	rows := make([][]int, t.order)
	for a := range rows {
		rows[a] = widen(t.row(a))
	}
	return Spec{Kind: "table", Rows: rows, Names: t.names}
}

func widen[P point](values []P) []int {
	wide := make([]int, len(values))
	for i, v := range values {
		wide[i] = int(v)
	}
	return wide
}

// FromRows returns the monoid in which a×b is rows[a][b]. Names may be nil.
func FromRows(rows [][]int, names []string) (*Monoid, error) {
	for a, row := range rows {
		if len(row) != len(rows) {
			return nil, fault.Invalid("the table is not square: it has %d rows, and row %d has %d entries", len(rows), a, len(row))
		}
	}
	if names != nil && len(names) != len(rows) {
		return nil, fault.Invalid("%d names given for %d elements", len(names), len(rows))
	}
	var name func(int) string
	if names != nil {
		name = func(a int) string { return names[a] }
	}
	return Tabulate("", len(rows), func(a, b int) int { return rows[a][b] }, name)
}

// Tabulate calls mul once on each pair and checks that it defines a monoid. The
// title may be empty and name may be nil.
func Tabulate(title string, order int, mul func(a, b int) int, name func(a int) string) (*Monoid, error) {
	if order < 1 {
		return nil, fault.Invalid("the monoid has %d elements; it needs at least an identity", order)
	}
	if order > MaxTable {
		return nil, fault.Limit("a monoid given by its products may have at most %d elements, not %d; build it with Transformations, Product or Wreath", MaxTable, order)
	}
	t := &table{order: order, cells: make([]uint16, order*order)}
	for a := range order {
		for b := range order {
			c := mul(a, b)
			if c < 0 || c >= order {
				return nil, fault.Invalid("the product of %d and %d is %d, which is out of range: the elements are 0 to %d, so subtract 1 from a table that counts from 1", a, b, c, order-1)
			}
			t.cells[a*order+b] = uint16(c)
		}
		if name != nil {
			t.names = append(t.names, name(a))
		}
	}
	identity, ok := t.findIdentity()
	if !ok {
		return nil, fault.Invalid("the table has no identity: no e has e×a = a×e = a for every a; give a semigroup a new element that is one")
	}
	t.gens = t.findGenerators(identity)
	if err := t.checkAssociative(); err != nil {
		return nil, err
	}
	return newMonoid(cmp.Or(title, fmt.Sprintf("monoid of order %d", order)), order, identity, t), nil
}

func (t *table) findIdentity() (int, bool) {
	for e := range t.order {
		a := 0
		for a < t.order && t.mul(e, a) == a && t.mul(a, e) == a {
			a++
		}
		if a == t.order {
			return e, true
		}
	}
	return 0, false
}

// findGenerators does not assume that the product is associative. It tries the
// elements with most multiples first, since the rest tend to be their products.
func (t *table) findGenerators(identity int) []int {
	multiples := make([]int, t.order)
	candidates := make([]int, t.order)
	lastRow := make([]int, t.order)
	for a := range candidates {
		candidates[a] = a
		for _, c := range t.row(a) {
			if lastRow[c] != a+1 {
				lastRow[c] = a + 1
				multiples[a]++
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b int) int { return multiples[b] - multiples[a] })
	c := newClosure(context.Background(), t.order, identity, t.mul)
	for _, a := range candidates {
		c.add(a)
	}
	return c.gens
}

// checkAssociative is Light's test: the elements g for which (ag)b = a(gb)
// always holds are closed under products, so it is enough to try generators.
func (t *table) checkAssociative() error {
	if int64(len(t.gens))*int64(len(t.cells)) > maxCheck {
		return fault.Limit("checking a monoid of %d elements and %d generators takes more than %d products", t.order, len(t.gens), int64(maxCheck))
	}
	for _, g := range t.gens {
		for a := range t.order {
			left, right := t.row(t.mul(a, g)), t.row(a)
			for b, gb := range t.row(g) {
				if left[b] != right[gb] {
					return fault.Invalid("the product is not associative on (%[1]d, %[2]d, %[3]d): (%[1]d×%[2]d)×%[3]d is %[4]d but %[1]d×(%[2]d×%[3]d) is %[5]d", a, g, b, left[b], right[gb])
				}
			}
		}
	}
	return nil
}
