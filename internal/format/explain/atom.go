package explain

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/querylearn/querylearn/internal/model/bdd"
)

// An atom is the test "left op right", or a pin if it has no op.
type atom struct {
	left, op, right string
	set             bdd.Ref
	field           *field // the first that it reads
	weaker          []atom // simpler or wider tests to try in its place
}

var opposite = map[string]string{"": "!", "!": "", "==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}

// text writes the atom or its negation.
func (a atom) text(negated bool) string {
	if negated {
		a.op = opposite[a.op]
	}
	if a.right == "" {
		return a.op + a.left
	}
	return a.left + " " + a.op + " " + a.right
}

func (s *search) not(a atom) atom {
	return atom{a.left, opposite[a.op], a.right, s.b.Not(a.set), a.field, nil}
}

// masked returns the atom which says that a field agrees with v under a mask.
func (s *search) masked(f *field, mask, v *big.Int) atom {
	a := f.maskedText(mask, v)
	a.set = bdd.True
	for k, level := range f.levels {
		if mask.Bit(k) == 1 {
			a.set = s.b.And(a.set, s.b.Literal(level, v.Bit(k) == 1))
		}
	}
	return a
}

// maskedText is [search.masked] without the set. The mask is not zero.
func (f *field) maskedText(mask, v *big.Int) atom {
	name, low, high := f.port.Name, mask.TrailingZeroBits(), mask.BitLen()
	v = new(big.Int).And(v, mask)
	form := func(left, op string, right *big.Int, text func(*big.Int) string) atom {
		return atom{left: left, op: op, right: text(right), field: f}
	}
	plain := func(v *big.Int) string { text, _ := number(v); return text }
	switch single := int(low) == high-1; {
	case f.port.Bits == 1:
		return atom{left: name, op: "!"[v.Bit(0):], field: f}
	case single && f.isSign(high-1):
		return atom{left: name, op: []string{">=", "<"}[v.Bit(high-1)], right: "0", field: f}
	case single:
		left := name + "&" + hex(mask)
		if bit := f.skip + int(low); bit >= 8 || f.skip > 0 {
			left = fmt.Sprintf("%s>>%d&1", name, bit)
		}
		return atom{left: left, op: []string{"==", "!="}[v.Bit(high-1)], right: "0", field: f}
	}
	solid := new(big.Int).Rsh(mask, low).Cmp(ones(high-int(low))) == 0
	if f.isSign(high - 1) {
		// The constants must fit the port's type, whose sign is extended.
		mask, v = extend(mask, high), extend(v, high)
	}
	shifted := fmt.Sprintf("%s>>%d", name, low)
	switch top := high == f.port.Bits; {
	case solid && top && low == 0:
		return form(name, "==", v, plain)
	case solid && top:
		return form(shifted, "==", v.Rsh(v, low), hex)
	case solid && low == 0 && high <= 6 && high < f.port.Bits-1 && v.Sign() == 0:
		return form(fmt.Sprint(name, "%", 1<<high), "==", v, plain)
	case low >= 8:
		return form(shifted+"&"+hex(new(big.Int).Rsh(mask, low)), "==", v.Rsh(v, low), hex)
	}
	return form(name+"&"+hex(mask), "==", v, hex)
}

// atLeast returns the atom f >= v, for a value above the field's least.
func (s *search) atLeast(f *field, v *big.Int) atom {
	set := bdd.True
	for k, level := range f.levels {
		larger := s.b.Literal(level, !f.isSign(k))
		if (v.Bit(k) == 1) != f.isSign(k) {
			set = s.b.And(larger, set)
		} else {
			set = s.b.Or(larger, set)
		}
	}
	text, digits := number(v)
	if below, fewer := number(plus(v, -1)); fewer < digits {
		return atom{f.term(), ">", below, set, f, nil}
	}
	return atom{f.term(), ">=", text, set, f, nil}
}

// between returns the atoms of an interval.
func (s *search) between(f *field, low, high *big.Int) box {
	if low.Cmp(high) == 0 {
		return box{s.masked(f, ones(f.bits()), low)}
	}
	var atoms box
	least, greatest := f.bounds()
	if low.Cmp(least) > 0 {
		atoms = append(atoms, s.atLeast(f, low))
	}
	if high.Cmp(greatest) < 0 {
		atoms = append(atoms, s.not(s.atLeast(f, plus(high, 1))))
	}
	return atoms
}

// remainder returns the atom "f%m op r", for op one of ==, >= and <=. As in Go, the
// remainder of a negative value is not positive.
func (s *search) remainder(f *field, m int, op string, r int) atom {
	s.work += int64(m * f.bits())
	bits := make([]int, 0, f.bits()) // from the bottom of the diagram up
	for k := range f.bits() {
		if !f.isSign(k) {
			bits = append(bits, k)
		}
	}
	slices.SortFunc(bits, func(j, k int) int { return int(f.levels[k] - f.levels[j]) })
	weight := func(k int) int {
		return int(new(big.Int).Exp(big.NewInt(2), big.NewInt(int64(k)), big.NewInt(int64(m))).Int64())
	}
	// half builds the values of one sign. Its states are the sums so far, modulo m.
	half := func(negative bool) bdd.Ref {
		below, above := make([]bdd.Ref, m), make([]bdd.Ref, m)
		for sum := range m {
			rest := sum
			if negative && sum > 0 {
				rest -= m
			}
			below[sum] = bdd.Leaf(rest == r || op == ">=" && rest > r || op == "<=" && rest < r)
		}
		for _, k := range bits {
			w := weight(k)
			for sum := range m {
				above[sum] = s.b.Node(f.levels[k], below[sum], below[(sum+w)%m])
			}
			below, above = above, below
		}
		if negative {
			return below[(m-weight(f.bits()-1))%m]
		}
		return below[0]
	}
	set := half(false)
	if f.signed() {
		set = s.b.Mux(f.bit(s.b, f.bits()-1), set, half(true))
	}
	return atom{fmt.Sprint(f.term(), "%", m), op, fmt.Sprint(r), set, f, nil}
}

// less returns the set where f < g, leaving out the low bits that the function reads
// in neither.
func less(b *bdd.Builder, f, g *field) bdd.Ref {
	set, sign := bdd.False, max(f.bits(), g.bits())
	for k := min(f.low, g.low); k <= sign; k++ {
		x, y := f.bit(b, k), g.bit(b, k)
		if k == sign {
			x, y = y, x
		}
		set = b.Mux(b.Xor(x, y), set, y)
	}
	return set
}

// comparisons returns the atoms f < g, f == g and f > g, or none if Go cannot
// compare the two.
func (s *search) comparisons(f, g *field) []atom {
	left, right := f.term(), g.term()
	if low := min(f.low, g.low); low > 0 {
		left, right = fmt.Sprint(left, ">>", low), fmt.Sprint(right, ">>", low)
	}
	if f.goType() != g.goType() {
		common, room := "uint64", 64
		if f.port.Signed || g.port.Signed {
			common, room = "int64", 63
		}
		if !f.signed() && f.bits() > room || !g.signed() && g.bits() > room || max(f.bits(), g.bits()) > 64 {
			return nil
		}
		left, right = common+"("+left+")", common+"("+right+")"
	}
	below := atom{left, "<", right, less(s.b, f, g), f, nil}
	above := atom{left, ">", right, less(s.b, g, f), f, nil}
	unequal := atom{left, "!=", right, s.b.Or(below.set, above.set), f, nil}
	equal := s.not(unequal)
	below.weaker = []atom{unequal, s.not(above)}
	above.weaker = []atom{unequal, s.not(below)}
	equal.weaker = []atom{s.not(above), s.not(below)}
	return []atom{below, equal, above}
}
