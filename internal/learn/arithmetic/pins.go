package arithmetic

// This file finds integers among pins.

import (
	"math/big"
	"slices"

	"github.com/querylearn/querylearn/internal/model/formula"
)

// fitPins fits the output pins as one integer. It looks only for structure that spans
// them all, since a pin that is plain logic does better as a diagram.
func (t *target) fitPins() {
	if !t.varies() {
		return
	}
	if t.allPinsVary() {
		t.fitAffine()
		// A few exclusive ors read better as logic.
		if t.best == nil || !readsMany(t.best.Root) {
			t.best, t.near = nil, nil
		}
	}
	for degree := 1; degree <= 2 && t.best == nil && t.near == nil && len(t.outputs) >= 4; degree++ {
		// Most circuits fail on the cubes that have been asked already.
		if t.order(degree, probeCubes) == nil {
			continue
		}
		if order := t.order(degree, orderCubes); order != nil {
			t.outputs = order
			t.fitSum()
			t.fitProduct()
		}
	}
	if t.best == nil && len(t.outputs) <= 8 {
		t.fitTable()
	}
}

func (t *target) allPinsVary() bool {
	values, varying := t.probed(), new(big.Int)
	for _, v := range values {
		varying.Or(varying, xor(v, values[0]))
	}
	return varying.Cmp(formula.Ones(len(t.outputs))) == 0
}

// readsMany reports whether some bit of an affine map reads more than four inputs.
func readsMany(e *formula.Expr) bool {
	counts := map[int]int{}
	for _, column := range e.Columns {
		for k := range column.BitLen() {
			counts[k] += int(column.Bit(k))
			if counts[k] > 4 {
				return true
			}
		}
	}
	return slices.ContainsFunc(e.Args, readsMany)
}

// order returns the pins in an order that makes them a polynomial of the given degree
// on so many cubes, or nil. The differences of the polynomial are zero, so those of
// its pins add up to zero column by column: a pin can come next if its differences
// and the carries have an even sum.
func (t *target) order(degree, cubes int) []int {
	type pin struct {
		output      int
		differences []int64
	}
	values := t.values(t.cubes(cubes)...)
	var flat, others []pin
	for k, output := range t.outputs {
		bit := func(v *big.Int) *big.Int { return big.NewInt(int64(v.Bit(k))) }
		p := pin{output, each(differences(each(values, bit), degree+1, cubeDimension, sub), (*big.Int).Int64)}
		if slices.ContainsFunc(p.differences, func(d int64) bool { return d != 0 }) {
			others = append(others, p)
		} else {
			flat = append(flat, p)
		}
	}
	// A pin that has that degree by itself fits anywhere, and so is no evidence. In
	// arithmetic it is among the lowest.
	if len(flat) > len(others) {
		return nil
	}
	pins := append(flat, others...)

	var order []int
	placed, steps := make([]bool, len(pins)), 0
	var extend func(carries []int64) bool
	extend = func(carries []int64) bool {
		steps++
		t.spend(8 * len(pins))
		for k, p := range pins {
			if placed[k] || steps > orderSteps || !slices.EqualFunc(p.differences, carries, func(d, c int64) bool { return (d+c)%2 == 0 }) {
				continue
			}
			next := slices.Clone(carries)
			for i, d := range p.differences {
				next[i] = (next[i] + d) / 2
			}
			placed[k], order = true, append(order, p.output)
			if extend(next) {
				return true
			}
			placed[k], order = false, order[:len(order)-1]
		}
		return len(order) == len(pins)
	}
	if !extend(make([]int64, len(pins[0].differences))) {
		return nil
	}
	return order
}

// fitProduct fits a quadratic in fields that are not ports. With one bit of a factor
// set, the product is a weighted sum of the bits of the other, which orders them.
func (t *target) fitProduct() {
	m := t.modulus(2)
	if t.best != nil || m == nil || t.vars > maxFlipped {
		return
	}
	all := formula.Span(0, t.vars)
	t.fitPolynomial([]field{{bits: all}})
	if t.best != nil {
		return
	}
	weights := func(x *big.Int) []*big.Int {
		value, flipped := t.flips(x)
		return each(flipped, func(v *big.Int) *big.Int { return sub(v, value) })
	}
	linear := weights(zero)
	partner := func(at int) field {
		row := weights(formula.Power(at))
		for i := range row {
			row[i] = mod(sub(row[i], linear[i]), m)
		}
		row[at] = zero
		if words, _ := chains(all, row, m); len(words) > 0 {
			return words[0]
		}
		return field{}
	}
	// The high bits of a factor show little of the other if the product is cut short.
	unweighted := slices.DeleteFunc(slices.Clone(all), func(at int) bool { return nonzero(mod(linear[at], m)) })
	var x, y field
	for _, at := range unweighted[:min(len(unweighted), 3)] {
		if y.bits == nil && t.vars < t.allowance() {
			y = partner(at)
		}
	}
	if y.bits != nil {
		x = partner(y.bits[0])
	}
	if x.bits == nil {
		return
	}
	y = partner(x.bits[0])
	rest := slices.DeleteFunc(all, func(at int) bool { return slices.Contains(x.bits, at) || slices.Contains(y.bits, at) })
	addends, loose := chains(rest, each(linear, func(w *big.Int) *big.Int { return mod(w, m) }), m)
	if y.bits != nil {
		t.fitPolynomial(slices.Concat([]field{x, y}, addends, loose))
	}
}

// chains lines up bits whose weights double modulo m, from the least weight on. A
// chain that ends in a negative weight is signed. It also returns the bits that have
// a weight but are in no chain.
func chains(bits []int, weights []*big.Int, m *big.Int) (words, loose []field) {
	free := map[string][]int{}
	bits = slices.DeleteFunc(slices.Clone(bits), func(at int) bool { return !nonzero(weights[at]) })
	for _, at := range bits {
		free[weights[at].String()] = append(free[weights[at].String()], at)
	}
	take := func(weight *big.Int) (at int, ok bool) {
		key := mod(weight, m).String()
		if len(free[key]) == 0 {
			return 0, false
		}
		at, free[key] = free[key][0], free[key][1:]
		return at, true
	}
	sizes := each(bits, func(at int) *big.Int { return nearZero(weights[at], m) })
	slices.SortStableFunc(sizes, (*big.Int).CmpAbs)
	for _, weight := range sizes {
		var word field
		for ; !word.signed; weight = shl(weight, 1) {
			at, ok := take(weight)
			if !ok && len(word.bits) > 1 {
				at, ok = take(neg(weight))
				word.signed = ok
			}
			if !ok {
				break
			}
			word.bits = append(word.bits, at)
		}
		if len(word.bits) > 1 {
			words = append(words, word)
		} else if len(word.bits) == 1 {
			loose = append(loose, word)
		}
	}
	return words, loose
}
