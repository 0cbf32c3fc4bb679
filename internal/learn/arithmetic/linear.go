package arithmetic

// This file fits targets of degree one in the input bits. It interpolates around a
// random input, since zero is where a function is likeliest to make an exception.

import (
	"math/big"
	"slices"

	"github.com/querylearn/querylearn/internal/model/formula"
)

func (t *target) fitLinear() {
	if !t.isAffine() {
		t.fitHalves()
	}
	// A sum or an exclusive or of whole ports takes calls for each port, not for each bit.
	if t.isAffine() && len(t.outputs) > 1 && len(t.ports) > 1 && len(t.ports) <= maxEnumerated {
		t.enumerate(t.live(), shortBank)
	}
	if m := t.modulus(1); t.best == nil && m != nil && isPower(m) && len(t.ports) < min(t.vars/4, maxMonomials) {
		t.fitBasis(bases(t.ports, 1)[0], m.BitLen()-1)
	}
	if t.best == nil {
		t.fitAffine()
		t.fitSum()
	}
}

func (t *target) isAffine() bool {
	return !slices.ContainsFunc(differences(t.probed(), 2, cubeDimension, xor), nonzero)
}

// fitAffine fits a map that is affine over F2.
func (t *target) fitAffine() {
	if !t.isAffine() {
		return
	}
	base, all := t.random(0), formula.Ones(len(t.outputs))
	value, flipped := t.flips(base)
	linear, constant := &formula.Expr{Op: formula.Linear}, and(value, all)
	for at, v := range flipped {
		column := and(xor(v, value), all)
		if nonzero(column) {
			linear.Bits, linear.Columns = append(linear.Bits, at), append(linear.Columns, column)
		}
		if base.Bit(at) == 1 {
			constant.Xor(constant, column)
		}
	}
	typ := formula.TypeFor(len(t.outputs), t.signed)
	t.try(typ, formula.Apply(formula.Xor, linear, formula.Number(constant)))
	if constant.Cmp(all) == 0 {
		t.try(typ, formula.Apply(formula.Not, linear))
	}
}

// A bitSum is a constant plus a weight for each input bit that is set.
type bitSum struct {
	constant *big.Int
	weights  []*big.Int
}

func (s bitSum) at(x *big.Int) *big.Int {
	sum := new(big.Int).Set(s.constant)
	for at, weight := range s.weights {
		if x.Bit(at) == 1 {
			sum.Add(sum, weight)
		}
	}
	return sum
}

// fitSum fits a weighted sum of bits under some modulus.
func (t *target) fitSum() {
	m := t.modulus(1)
	if m == nil {
		return
	}
	base := t.random(0)
	value, flipped := t.flips(base)
	s := bitSum{zero, each(flipped, func(v *big.Int) *big.Int { return sub(v, value) })}
	for at, weight := range s.weights {
		if base.Bit(at) == 1 {
			weight.Neg(weight)
		}
	}
	s.constant = sub(value, s.at(base))
	t.trySum(s, m)
	if t.best != nil {
		return
	}

	// A sum that seldom wraps around shows its modulus only on the tests.
	var errors []*big.Int
	for i := range min(t.oracle.Asked(), t.vars+maxWaste) {
		x, y := t.oracle.Answer(t.oracle.Asked() - 1 - i)
		errors = append(errors, sub(t.read(y), s.at(integer(x.Vector(t.vars)))))
		t.spend(16 * t.vars)
	}
	if other := gcd(errors); other.Cmp(m) != 0 && other.Cmp(t.spread()) >= 0 {
		t.trySum(s, other)
	}
}

func (t *target) trySum(s bitSum, m *big.Int) {
	if isPower(m) {
		ring := m.BitLen() - 1
		t.tryInRing(t.gather(s, m, max(64, ring)), ring)
		return
	}

	// Which integer stands for a residue matters only where the values wrap around, and
	// under a large modulus no test would get there.
	for _, low := range t.lows() {
		t.values(t.steer(s, low, m), t.steer(s, sub(low, one), m))
	}
	for _, size := range slices.Compact([]int{64, min(64, formula.TypeFor(m.BitLen(), false).Width)}) {
		t.tryResidue(t.gather(s, m, size), m)
	}
}

// steer looks for an input on which s is the goal modulo m, by flipping the bit that
// brings it nearest until none helps. It returns zero if it finds none.
func (t *target) steer(s bitSum, goal, m *big.Int) *big.Int {
	weights := each(s.weights[:min(t.vars, maxFlipped)], func(w *big.Int) *big.Int { return nearZero(w, m) })
	for start := range 32 {
		x := new(big.Int).Set(t.random(start))
		gap := nearZero(sub(s.at(x), goal), m)
		for nonzero(gap) {
			t.spend(100 * len(weights))
			flip, least, next := -1, gap, new(big.Int)
			for at, weight := range weights {
				if x.Bit(at) == 1 {
					next.Sub(gap, weight)
				} else {
					next.Add(gap, weight)
				}
				if next.CmpAbs(least) < 0 {
					flip, least, next = at, next, new(big.Int)
				}
			}
			if flip < 0 {
				break
			}
			gap = least
			x.SetBit(x, flip, x.Bit(flip)^1)
		}
		if !nonzero(gap) {
			return x
		}
	}
	return zero
}

// fitHalves fits two sums that are packed into one port, as Fletcher's are.
func (t *target) fitHalves() {
	half := len(t.outputs) / 2
	halves := []*target{{learner: t.learner, outputs: t.outputs[:half]}, {learner: t.learner, outputs: t.outputs[half:]}}
	if half < 4 || slices.ContainsFunc(halves, func(h *target) bool { return !h.varies() || h.modulus(1) == nil }) {
		return
	}
	width, signed := len(t.outputs), false
	var parts []*formula.Expr
	for _, h := range halves {
		h.fitSum()
		if h.best == nil {
			return
		}
		width, signed = max(width, h.best.Type.Width), signed || h.best.Type.Signed
		parts = append(parts, h.best.Root)
	}
	high := formula.Apply(formula.Shl, parts[1], formula.Int(half))
	for _, low := range []*formula.Expr{parts[0], formula.Apply(formula.And, parts[0], formula.Number(formula.Ones(half)))} {
		t.try(formula.TypeFor(width, signed), formula.Apply(formula.Or, high, low))
	}
}
