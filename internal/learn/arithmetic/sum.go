package arithmetic

// This file writes sums as a person would.

import (
	"math/big"
	"slices"

	"github.com/querylearn/querylearn/internal/model/formula"
)

// A sum is a constant plus multiples of some expressions.
type sum struct {
	constant *big.Int
	terms    []term
}

type term struct {
	factor *big.Int
	expr   *formula.Expr
	bits   int // in the value of expr
}

// gather groups the bits of s into fields of at most the given size, modulo m.
func (t *target) gather(s bitSum, m *big.Int, size int) sum {
	weights := each(s.weights, func(w *big.Int) *big.Int { return mod(w, m) })
	ports, pins := []field{}, []int{}
	for _, port := range t.ports {
		if len(port.bits) > 1 {
			ports = append(ports, port)
		} else {
			pins = append(pins, port.bits[0])
		}
	}
	words, loose := chains(pins, weights, m)
	out := sum{constant: s.constant}
	for _, port := range slices.Concat(ports, words, loose) {
		for k, at := range port.bits {
			if nonzero(weights[at]) {
				out.take(field{port.bits[k:], port.signed}.cut(size), weights, m)
			}
		}
	}
	return out
}

// take adds a term for the longest start of f whose weights double, and clears them.
// A weight of zero is a masked bit, and one of the opposite sign an inverted bit.
func (s *sum) take(f field, weights []*big.Int, m *big.Int) {
	factor, size := weights[f.bits[0]], 0
	kept, inverted := new(big.Int), new(big.Int)
	for k, want := 0, factor; k < len(f.bits); k, want = k+1, mod(shl(want, 1), m) {
		weight := weights[f.bits[k]]
		if weight.Cmp(want) != 0 {
			if !nonzero(weight) {
				continue
			}
			if nonzero(mod(add(weight, want), m)) {
				break
			}
			inverted.SetBit(inverted, k, 1)
		}
		kept.SetBit(kept, k, 1)
		size = k + 1
	}
	for _, at := range f.bits[:size] {
		weights[at] = zero
	}

	// In a ring, an inverted top bit is a sign, and a bit that is shifted out may as well be one.
	signed := isPower(m) && size > 1 && inverted.Cmp(formula.Power(size-1)) == 0
	if signed {
		inverted = zero
	} else if nonzero(inverted) && nearZero(factor, m).Sign() < 0 {
		factor, inverted = sub(m, factor), xor(inverted, kept)
	}
	shiftedOut := !nonzero(mod(shl(factor, size), m))
	e := field{f.bits[:size], signed || shiftedOut && f.signed}.expr()
	if kept.Cmp(formula.Ones(size)) != 0 {
		e = formula.Apply(formula.And, e, formula.Number(formula.Type{Width: size, Signed: signed}.Reduce(kept)))
	}
	s.constant = sub(s.constant, mul(factor, inverted))
	s.terms = append(s.terms, term{factor, formula.Apply(formula.Xor, e, formula.Number(inverted)), size})
}

// expr returns the sum in a type of the given width. Terms with one factor share it,
// and those that are subtracted come last.
func (s sum) expr(width int) *formula.Expr {
	var factors []*big.Int
	groups := map[string][]*formula.Expr{}
	for _, term := range s.terms {
		key := term.factor.String()
		if groups[key] == nil && nonzero(term.factor) {
			factors = append(factors, term.factor)
		}
		groups[key] = append(groups[key], within(term.expr, width))
	}
	var plus, minus []*formula.Expr
	for _, factor := range factors {
		size, group := new(big.Int).Abs(factor), groups[factor.String()]
		if size.Cmp(one) != 0 {
			e := formula.Apply(formula.Add, group...)
			group = []*formula.Expr{formula.Apply(formula.Mul, formula.Number(size), e)}
			if isPower(size) && size.BitLen() > 8 {
				group[0] = formula.Apply(formula.Shl, e, formula.Int(size.BitLen()-1))
			}
		}
		for _, e := range group {
			if factor.Sign() > 0 {
				plus = append(plus, e)
			} else {
				minus = append(minus, formula.Apply(formula.Neg, e))
			}
		}
	}
	constant := []*formula.Expr{formula.Number(s.constant)}
	if len(plus) == 0 && s.constant.Sign() > 0 {
		return formula.Apply(formula.Add, slices.Concat(constant, minus)...)
	}
	return formula.Apply(formula.Add, slices.Concat(plus, minus, constant)...)
}

// within returns e with its fields cut to a type of the given width.
func within(e *formula.Expr, width int) *formula.Expr {
	if e.Op == formula.Field {
		return field{e.Bits, e.Signed}.cut(width).expr()
	}
	cut := *e
	cut.Args = each(e.Args, func(arg *formula.Expr) *formula.Expr { return within(arg, width) })
	return &cut
}

// scaled returns the sum with f applied to its constant and to each factor.
func (s sum) scaled(f func(*big.Int) *big.Int) sum {
	return sum{f(s.constant), each(s.terms, func(t term) term { return term{f(t.factor), t.expr, t.bits} })}
}

// inRing returns the sum with its numbers reduced modulo 2^ring. Only those near the
// modulus become negative, so that a multiplier of a hash stays as it is known.
func (s sum) inRing(ring int) sum {
	m := formula.Power(ring)
	return s.scaled(func(v *big.Int) *big.Int {
		if near := nearZero(v, m); near.BitLen() <= max(ring*3/4, min(7, ring-1)) {
			return near
		}
		return mod(v, m)
	})
}

// tryInRing tries s modulo 2^ring.
func (t *target) tryInRing(s sum, ring int) bool {
	width := formula.TypeFor(ring, false).Width
	return t.tryLowBits(s.inRing(ring).expr(width), width, ring)
}

// tryLowBits tries the low bits of an expression in a type of at least the given width.
func (t *target) tryLowBits(e *formula.Expr, width, bits int) bool {
	negative := slices.ContainsFunc(t.probed(), func(v *big.Int) bool { return v.Sign() < 0 })
	typ := formula.TypeFor(width, t.signed && (negative || bits == len(t.outputs)))
	if bits < len(t.outputs) && bits < typ.Width {
		e = formula.Apply(formula.And, e, formula.Number(formula.Ones(bits)))
	}
	return t.try(typ, e)
}

// lows returns what the least value may be of a target that is a residue. Check
// digits and ones' complement sums often avoid zero.
func (t *target) lows() []*big.Int {
	lows := []*big.Int{zero, one, big.NewInt(2)}
	least := slices.MinFunc(each(t.oracle.AskAll(t.someTests(crcTests)), t.read), (*big.Int).Cmp)
	if least.Sign() < 0 || least.BitLen() > 1 && t.spread().BitLen() <= 8 {
		lows = append(lows, least)
	}
	return lows
}

// tryResidue tries s modulo m, counted up from the least value or down from the greatest.
func (t *target) tryResidue(s sum, m *big.Int) {
	for _, low := range t.lows() {
		for _, sign := range []*big.Int{one, neg(one)} {
			origin := low
			if sign.Sign() < 0 {
				origin = sub(add(low, m), one)
			}
			inner := sum{sub(s.constant, origin), s.terms}.scaled(func(v *big.Int) *big.Int { return mod(mul(v, sign), m) })
			t.tryRemainder(inner, m, origin, sign)

			// A ones' complement sum is zero only if all its terms are. With a constant
			// of -1 in place of m-1, that is just when Go's remainder is negative.
			if add(inner.constant, one).Cmp(m) == 0 {
				t.tryRemainder(sum{neg(one), inner.terms}, m, origin, sign)
			}
		}
	}
}

// tryRemainder tries origin + sign*(s % m), in a type in which s cannot overflow.
func (t *target) tryRemainder(s sum, m, origin, sign *big.Int) {
	most, width := add(s.constant, one), max(m.BitLen(), min(len(t.outputs), 64))
	for _, term := range s.terms {
		most.Add(most, mul(term.factor, formula.Ones(term.bits)))
		width = max(width, term.bits)
	}
	width = max(width, sub(most, one).BitLen())
	if s.constant.Sign() < 0 {
		width = max(width, most.BitLen()+1)
	}
	typ := formula.TypeFor(width, s.constant.Sign() < 0)
	remainder := formula.Apply(formula.Rem, s.expr(typ.Width), formula.Number(m))
	t.try(typ, sum{origin, []term{{factor: sign, expr: remainder}}}.expr(typ.Width))
}
