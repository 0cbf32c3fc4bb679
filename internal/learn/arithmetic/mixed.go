package arithmetic

// This file shortens linear combinations of bitwise expressions. Such a target is
// fixed by its values where each field is 0 or -1, since every bit position works
// alike. The task is to write that short table as a sum of few truth tables.

import (
	"math/big"
	"slices"

	"github.com/querylearn/querylearn/internal/model/formula"
)

// fitMixed tries a constant plus multiples of at most two bitwise expressions, in at
// most three fields.
func (t *target) fitMixed(fields []field) {
	if len(fields) == 0 || len(fields) > 3 || len(t.outputs) > 64 {
		return
	}
	b, corners := newBank(formula.Type{Width: 8}, 1<<8), []*big.Int{zero}
	for i, f := range fields {
		b.add(entry{leaf: f.expr(), values: signature(slices.Repeat([]uint64{0xaa, 0xcc, 0xf0}[i:i+1], samples))})
		corners = append(corners, translate(corners, f.mask())...)
	}
	b.grow(formula.Not, formula.And, formula.Or, formula.Xor)
	tables := map[uint8]*formula.Expr{}
	for i, e := range b.entries {
		tables[uint8(e.values[0])] = b.expr(i)
	}

	word := formula.Type{Width: len(t.outputs), Signed: true}
	values := each(t.values(corners...), formula.Low)
	values = slices.Repeat(values, 8/len(values))
	factors := []uint64{0}
	for _, v := range values {
		factors = append(factors, each(values, func(w uint64) uint64 { return word.Wrap(v - w) })...)
		factors = append(factors, word.Wrap(v), word.Wrap(-v))
	}
	slices.Sort(factors)
	signed := func(v uint64) *big.Int { return big.NewInt(int64(word.Wrap(v))) }
	for _, factor := range slices.Compact(factors) {
		for first := range 1 << 8 {
			// A bitwise expression is -1 where its table has a one.
			var rest [8]uint64
			for k, v := range values {
				rest[k] = word.Wrap(v + factor*uint64(first>>k&1))
			}
			second, other, ok := twoValued(rest)
			if !ok || tables[uint8(first)] == nil || tables[second] == nil || tables[^second] == nil || factor == 0 && first != 0xaa || first%0xff == 0 {
				continue
			}
			lead := term{factor: signed(factor), expr: tables[uint8(first)]}
			t.tryInRing(sum{signed(rest[0]), []term{lead, {factor: signed(rest[0] - other), expr: tables[second]}}}, len(t.outputs))
			t.tryInRing(sum{signed(other), []term{lead, {factor: signed(other - rest[0]), expr: tables[^second]}}}, len(t.outputs))
		}
	}
}

// twoValued returns where the values differ from the first, and what they are there.
// It reports false if that is not one number.
func twoValued(values [8]uint64) (table uint8, other uint64, ok bool) {
	other = values[0]
	for k, v := range values {
		if v == values[0] {
			continue
		}
		if table != 0 && v != other {
			return 0, 0, false
		}
		table, other = table|1<<k, v
	}
	return table, other, true
}
