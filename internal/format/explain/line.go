package explain

import (
	"math/big"
	"slices"

	"github.com/querylearn/querylearn/internal/model/bdd"
)

// A line is a problem in one field: find atoms that hold at a value, hold at many
// wanted values, and fail at the barred ones.
type line struct {
	*search
	f              *field
	at             *big.Int
	wanted, barred bdd.Ref // both depend only on the field
}

// fit returns the box that holds most wanted values and no barred one.
func (l line) fit() box {
	candidates := []box{l.interval(), l.cube()}
	for _, a := range l.hull(l.barred) {
		candidates = append(candidates, box{l.not(a)})
	}
	for _, a := range l.hull(l.wanted) {
		candidates = append(candidates, box{a})
	}
	if class := l.class(); class != nil {
		candidates = append(candidates, class)
	}
	best, most := candidates[0], -1.0
	for _, c := range candidates {
		set := l.all(c)
		if !l.has(set, l.at) || l.b.Meets(set, l.barred) {
			continue
		}
		gain := l.b.Density(l.b.And(set, l.wanted))
		if gain > most || gain == most && c.length() < best.length() {
			best, most = c, gain
		}
	}
	return best
}

func (l line) has(set bdd.Ref, v *big.Int) bool {
	return l.b.Holds(set, func(level int32) bool { return v.Bit(l.variables[level]-l.f.first) == 1 })
}

// extreme returns the greatest or the least value in a set that is not empty.
func (l line) extreme(set bdd.Ref, greatest bool) *big.Int {
	v, chosen := new(big.Int), bdd.True
	for k, level := range slices.Backward(l.f.levels) {
		one := greatest != l.f.isSign(k)
		if !l.b.Meets(set, l.b.And(chosen, l.b.Literal(level, one))) {
			one = !one
		}
		chosen = l.b.And(chosen, l.b.Literal(level, one))
		v.SetBit(v, k, uint(bdd.Leaf(one)))
	}
	if l.f.signed() {
		return extend(v, l.f.bits())
	}
	return v
}

// interval returns the longest interval around the value.
func (l line) interval() box {
	low, high := l.f.bounds()
	above := l.barred
	if l.at.Cmp(low) > 0 {
		above = l.b.And(l.barred, l.atLeast(l.f, l.at).set)
	}
	if below := l.b.Diff(l.barred, above); below != bdd.False {
		low = plus(l.extreme(below, true), 1)
	}
	if above != bdd.False {
		high = plus(l.extreme(above, false), -1)
	}
	return l.between(l.f, low, high)
}

// cube returns a largest cube around the value. It frees the low bits first, which
// gives a prefix where there is one.
func (l line) cube() box {
	mask, set := new(big.Int), l.masked(l.f, ones(l.f.bits()), l.at).set
	for k, level := range l.f.levels {
		if wider := l.b.Exists(set, l.b.Literal(level, true)); l.b.Meets(wider, l.barred) {
			mask.SetBit(mask, k, 1)
		} else {
			set = wider
		}
	}
	if mask.Sign() == 0 {
		return nil
	}
	return box{l.masked(l.f, mask, l.at)}
}

// sample draws values from a set that is not empty.
func (l line) sample(set bdd.Ref) []*big.Int {
	values := make([]*big.Int, modulusSamples)
	for i := range values {
		values[i] = l.f.value(l.point(set))
	}
	return values
}

// maxModulus returns the largest modulus that could have shaped a set. Each of its
// remainders must occur more than once.
func (l line) maxModulus(set bdd.Ref, perNode int) int {
	return min(perNode*len(l.b.Reach(set)), 1<<min(l.f.bits()-1, 16))
}

// class returns a run of remainders around the value's, for the least modulus that
// has one free of barred values, or nil.
func (l line) class() box {
	// Samples tell nothing about a rare set, so that case is left to the hulls.
	if l.b.Density(l.barred) < 1.0/4 {
		return nil
	}
	anywhere := l.sample(bdd.True)
	least, greatest := l.f.bounds()
	seemsFree := func(m *big.Int, r int) bool {
		for _, v := range anywhere {
			l.work += int64(l.f.bits())
			w := new(big.Int).Quo(v, m)
			if w.Sign()*r < 0 {
				w.Neg(w)
			}
			w = plus(w.Mul(w, m), int64(r))
			if w.Cmp(least) >= 0 && w.Cmp(greatest) <= 0 && l.has(l.barred, w) {
				return false
			}
		}
		return true
	}
	tries := modulusSamples
	// A class of a few values is free by chance too often to be worth a diagram.
	limit := min(l.maxModulus(l.barred, scannedPerNode), 1<<min(max(l.f.bits()-4, 3), 16))
	for m := 3; m <= limit && tries > 0 && !l.stopped(); m++ {
		modulus := big.NewInt(int64(m))
		r := int(new(big.Int).Rem(l.at, modulus).Int64())
		if m&(m-1) == 0 || !seemsFree(modulus, r) {
			continue
		}
		tries--
		exact := l.remainder(l.f, m, "==", r)
		if l.b.Meets(exact.set, l.barred) {
			continue
		}
		first, low, high := 0, r, r
		if l.f.signed() {
			first = 1 - m
		}
		for low > first && seemsFree(modulus, low-1) {
			low--
		}
		for high < m-1 && seemsFree(modulus, high+1) {
			high++
		}
		run := box{l.remainder(l.f, m, ">=", low), l.remainder(l.f, m, "<=", high)}
		if low == high || l.b.Meets(l.all(run), l.barred) {
			return box{exact}
		}
		return slices.DeleteFunc(run, func(a atom) bool { return a.set == bdd.True })
	}
	return nil
}

// hull returns atoms that hold throughout a set: its bounds, its constant bits and
// its common remainder.
func (l line) hull(set bdd.Ref) box {
	if set == bdd.False {
		return nil
	}
	least := l.extreme(set, false)
	atoms := l.between(l.f, least, l.extreme(set, true))
	mask := new(big.Int)
	for k, level := range l.f.levels {
		if !l.b.Meets(set, l.b.Literal(level, least.Bit(k) == 0)) {
			mask.SetBit(mask, k, 1)
		}
	}
	if mask.Sign() != 0 {
		cube := l.masked(l.f, mask, least)
		atoms = append(slices.DeleteFunc(atoms, func(a atom) bool { return l.b.Diff(cube.set, a.set) == bdd.False }), cube)
	}
	step := new(big.Int)
	for _, v := range l.sample(set) {
		step.GCD(nil, nil, step, v.Sub(v, least))
	}
	if m := int(step.Int64()); step.Cmp(big.NewInt(int64(l.maxModulus(set, guessedPerNode)))) <= 0 && m&(m-1) != 0 {
		class := l.remainder(l.f, m, "==", int(new(big.Int).Rem(least, step).Int64()))
		if l.b.Diff(set, class.set) == bdd.False {
			atoms = append(atoms, class)
		}
	}
	return atoms
}
