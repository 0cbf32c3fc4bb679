package monoid

import (
	"context"
	"slices"

	"github.com/querylearn/querylearn/internal/base/fault"
)

const (
	maxDividend       = 1 << 16
	maxDivideProducts = 1 << 27
)

// Divides reports whether a is the image of a submonoid of b.
func Divides(ctx context.Context, a, b *Monoid) (bool, error) {
	switch {
	case a.order == 1 || a == b:
		return true, nil
	case a.order > b.order, b.IsCommutative() && !a.IsCommutative(), b.IsGroup() && (!a.IsGroup() || b.order%a.order != 0):
		return false, nil
	case b.order > maxDividend:
		return false, fault.Limit("division is decided for monoids of up to %d elements, and %v has %d", maxDividend, b, b.order)
	}
	if va, err := a.Varieties(ctx); err == nil {
		if vb, err := b.Varieties(ctx); err == nil && !va.within(vb) {
			return false, nil
		}
	}
	d := &division{ctx: ctx, a: a, b: b, image: slices.Repeat([]int{-1}, b.order), members: []int{b.identity}}
	d.image[b.identity] = a.identity
	if d.search(a.Generators()) {
		return true, nil
	}
	return false, d.err()
}

// within reports whether v has each property of w that divisors inherit.
func (v Varieties) within(w Varieties) bool {
	return v.Orders.and(w.Orders) == w.Orders && v.DerivedOrders.and(w.DerivedOrders) == w.DerivedOrders &&
		v.LGpCom.and(w.LGpCom) == w.LGpCom && (!v.HasU || w.HasU) && (v.DA || !w.DA) && (v.DAStarG || !w.DAStarG) &&
		(v.Nilpotent || !w.Nilpotent) && (v.Solvable || !w.Solvable)
}

// A division is a homomorphism from a growing submonoid of b into a.
type division struct {
	ctx      context.Context
	a, b     *Monoid
	image    []int // -1 outside the submonoid
	members  []int
	lifts    []int // generate the submonoid
	products int
}

func (d *division) err() error {
	if d.products > maxDivideProducts {
		return fault.Limit("deciding whether %v divides %v takes more than %d products", d.a, d.b, maxDivideProducts)
	}
	return d.ctx.Err()
}

// search finds an element of b to map to each of the generators of a.
func (d *division) search(gens []int) bool {
	if len(gens) == 0 {
		return true
	}
	g, size := gens[0], len(d.members)
	if slices.ContainsFunc(d.members, func(x int) bool { return d.image[x] == g }) {
		return d.search(gens[1:])
	}
	// Whatever maps to an idempotent has an idempotent power that does too.
	idempotent := d.a.mul(g, g) == g
	for x := 0; x < d.b.order && d.err() == nil; x++ {
		d.products++
		if d.image[x] >= 0 || idempotent && d.b.mul(x, x) != x {
			continue
		}
		d.lifts = append(d.lifts, x)
		if d.extend(x, g) && d.search(gens[1:]) {
			return true
		}
		for _, y := range d.members[size:] {
			d.image[y] = -1
		}
		d.members, d.lifts = d.members[:size], d.lifts[:len(d.lifts)-1]
	}
	return false
}

// extend maps the last lift, x, to g and reports whether no product then needs
// two images.
func (d *division) extend(x, g int) bool {
	old := len(d.members)
	d.image[x], d.members = g, append(d.members, x)
	for i := 0; i < len(d.members); i++ {
		lifts := d.lifts
		if i < old {
			lifts = lifts[len(lifts)-1:]
		}
		if !d.multiply(d.members[i], lifts) {
			return false
		}
	}
	return true
}

func (d *division) multiply(y int, lifts []int) bool {
	for _, x := range lifts {
		d.products++
		product, want := d.b.mul(y, x), d.a.mul(d.image[y], d.image[x])
		if d.image[product] < 0 {
			d.image[product], d.members = want, append(d.members, product)
		}
		if d.image[product] != want {
			return false
		}
	}
	return true
}
