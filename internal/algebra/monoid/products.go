package monoid

import (
	"fmt"
	"slices"
	"strings"
)

// operand returns the title of m as a part of a longer one.
func (m *Monoid) operand() string {
	if strings.Contains(m.title, " ") {
		return "(" + m.title + ")"
	}
	return m.title
}

// withoutTrivial returns the other monoid if one has a single element. Either
// product then numbers its elements as that one does. Leaving such factors out
// bounds the depth of a nest of products.
func withoutTrivial(a, b *Monoid) (m *Monoid, ok bool) {
	if a.order == 1 {
		return b, true
	}
	return a, b.order == 1
}

// product numbers the pair (x, y) as x*b.order + y.
type product struct{ a, b *Monoid }

// Product returns the direct product.
func Product(a, b *Monoid) (*Monoid, error) {
	if m, ok := withoutTrivial(a, b); ok {
		return m, nil
	}
	factor := func(m *Monoid) string {
		if _, ok := m.law.(product); ok {
			return m.title
		}
		return m.operand()
	}
	title := factor(a) + " × " + factor(b)
	order, ok := times(a.order, b.order)
	if !ok {
		return nil, tooLarge("the direct product " + title)
	}
	p := product{a, b}
	return newMonoid(title, order, p.pair(a.identity, b.identity), p), nil
}

func (p product) pair(x, y int) int { return x*p.b.order + y }

func (p product) mul(a, b int) int {
	n := p.b.order
	return p.pair(p.a.mul(a/n, b/n), p.b.mul(a%n, b%n))
}

func (p product) generators() (gens []int) {
	for _, x := range p.a.Generators() {
		gens = append(gens, p.pair(x, p.b.identity))
	}
	for _, y := range p.b.Generators() {
		gens = append(gens, p.pair(p.a.identity, y))
	}
	return gens
}

func (p product) name(a int) string { return "(" + p.components(a) + ")" }

// components names the parts of an element, with nested products flattened.
func (p product) components(a int) string {
	part := func(m *Monoid, x int) string {
		if inner, ok := m.law.(product); ok {
			return inner.components(x)
		}
		return m.ElementName(x)
	}
	return part(p.a, a/p.b.order) + ", " + part(p.b, a%p.b.order)
}

func (p product) spec() Spec { return Spec{Kind: "product", Factors: []Spec{p.a.Spec(), p.b.Spec()}} }

// wreath numbers the pair (f, y) as F*b.order + y, where digit i of F in base
// a.order is f(i). The product of (f, y) and (g, z) is (i ↦ f(i)g(iy), yz).
type wreath struct{ a, b *Monoid }

// A wreath product that can be indexed has fewer digits than this.
const maxDigits = 64

// Wreath returns the wreath product.
func Wreath(a, b *Monoid) (*Monoid, error) {
	if m, ok := withoutTrivial(a, b); ok {
		return m, nil
	}
	title := a.operand() + " ⋆ " + b.operand()
	order, ok := IntPower(a.order, b.order)
	if ok {
		order, ok = times(order, b.order)
	}
	if !ok {
		return nil, tooLarge("the wreath product " + title)
	}
	w := wreath{a, b}
	return newMonoid(title, order, w.shift(b.identity), w), nil
}

func (w wreath) pair(f func(i int) int, y int) int {
	digits := 0
	for i := w.b.order - 1; i >= 0; i-- {
		digits = digits*w.a.order + f(i)
	}
	return digits*w.b.order + y
}

// shift returns the element that multiplies only the second component, by y.
func (w wreath) shift(y int) int { return w.pair(func(int) int { return w.a.identity }, y) }

// split stores the map of an element in f and returns its second component.
func (w wreath) split(a int, f *[maxDigits]int) int {
	digits := a / w.b.order
	for i := range w.b.order {
		f[i], digits = digits%w.a.order, digits/w.a.order
	}
	return a % w.b.order
}

func (w wreath) mul(a, b int) int {
	var f, g [maxDigits]int
	y, z := w.split(a, &f), w.split(b, &g)
	return w.pair(func(i int) int { return w.a.mul(f[i], g[w.b.mul(i, y)]) }, w.b.mul(y, z))
}

func (w wreath) generators() (gens []int) {
	for _, y := range w.b.Generators() {
		gens = append(gens, w.shift(y))
	}
	for at := range w.b.order {
		if w.b.IsGroup() && at != w.b.identity {
			continue // shifts move the generators there
		}
		for _, x := range w.a.Generators() {
			gens = append(gens, w.pair(func(i int) int {
				if i == at {
					return x
				}
				return w.a.identity
			}, w.b.identity))
		}
	}
	return gens
}

func (w wreath) name(a int) string {
	var f [maxDigits]int
	y := w.split(a, &f)
	values := make([]string, w.b.order)
	for i := range values {
		values[i] = w.a.ElementName(f[i])
	}
	return fmt.Sprintf("(%s; %s)", strings.Join(values, ", "), w.b.ElementName(y))
}

func (w wreath) spec() Spec { return Spec{Kind: "wreath", Factors: []Spec{w.a.Spec(), w.b.Spec()}} }

// A Digit of an element's number is a factor that multiplies by itself: by
// addition modulo its base, or by AND.
type Digit struct {
	Base int
	And  bool
}

// Digits returns the digits of m, least significant first, or nil if it is not
// built as such a product.
func (m *Monoid) Digits() []Digit {
	switch l := m.law.(type) {
	case cyclic:
		return []Digit{{Base: m.order}}
	case bitVectors:
		return slices.Repeat([]Digit{{Base: 2, And: true}}, int(l))
	case product:
		if high, low := l.a.Digits(), l.b.Digits(); high != nil && low != nil {
			return append(low, high...)
		}
	}
	return nil
}

// WreathElement returns the element (f, y) of the wreath product of a and b.
func WreathElement(a, b *Monoid, f func(i int) int, y int) int { return wreath{a, b}.pair(f, y) }
