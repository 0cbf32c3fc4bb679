package character

import (
	"math/bits"
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
)

// A term is a multiple of a character. The i-th relevant variable contributes the
// root of unity with exponent powers[i].
type term struct {
	coeff  int
	powers []uint16
}

// A sum is the trace of a sum of terms. Its values lie in the prime field, and
// one term stands for all its conjugates. It is not safe for concurrent use.
type sum struct {
	roots   *rootField
	terms   []term
	columns []column // for the variables that occur, in increasing order
	total   int      // of the coefficients

	// These serve evaluation.
	planes         []packed.Vector // the binary digits of the coefficients
	point, negated packed.Vector   // an input, and the terms that it negates
	ones           []int           // its true variables, by their index
}

// A column says in which terms a variable occurs.
type column struct {
	variable int
	index    int // among the relevant variables
	terms    packed.Vector
}

// newSum returns the sum of the terms, if its values lie in the prime field.
func (l *learner) newSum(u *rootField, terms []term) *sum {
	l.run.Hold(int64(len(terms))*int64(len(l.relevant)+8)*bytesPerPower + l.pointBytes(len(l.witnesses)))
	terms = l.mergeConjugates(u, terms)
	s := &sum{roots: u, terms: terms, point: l.newPoint(), negated: packed.NewVector(len(terms))}
	where := func(holds func(t term) bool) packed.Vector {
		l.spend(float64(8 * len(terms)))
		set := packed.NewVector(len(terms))
		for j, t := range terms {
			set.Set(j, holds(t))
		}
		return set
	}
	for i, variable := range l.relevant {
		if occurs := where(func(t term) bool { return t.powers[i] != 0 }); occurs.Weight() > 0 {
			s.columns = append(s.columns, column{variable, i, occurs})
		}
	}
	slices.SortFunc(s.columns, func(a, b column) int { return a.variable - b.variable })
	for digit := range bits.Len(uint(u.Order())) {
		s.planes = append(s.planes, where(func(t term) bool { return t.coeff>>digit&1 == 1 }))
	}
	for _, t := range terms {
		s.total = u.Add(s.total, t.coeff)
	}
	return s
}

// mergeConjugates returns terms with distinct characters, none conjugate to
// another, whose sum has a trace equal to the sum of the given terms.
func (l *learner) mergeConjugates(u *rootField, terms []term) []term {
	unit := 1 // an element of trace 1
	for u.trace(unit) != 1 {
		unit++
	}
	var merged []term
	index := map[string]int{}
	var key []byte
	for _, t := range terms {
		l.spend(float64(8 * len(l.relevant) * u.degree))
		least := term{u.Mul(unit, t.coeff), make([]uint16, len(l.relevant))}
		copy(least.powers, t.powers) // an older term lacks the newer variables
		for next, i := least, 1; i < u.degree; i++ {
			next = u.conjugate(next)
			if slices.Compare(next.powers, least.powers) < 0 {
				least = next
			}
		}
		key = key[:0]
		for _, e := range least.powers {
			key = append(key, byte(e), byte(e>>8))
		}
		if at, ok := index[string(key)]; ok {
			merged[at].coeff = u.Add(merged[at].coeff, least.coeff)
		} else {
			index[string(key)] = len(merged)
			merged = append(merged, least)
		}
	}
	return slices.DeleteFunc(merged, func(t term) bool { return t.coeff == 0 })
}

// conjugate raises a term to the power of the characteristic.
func (u *rootField) conjugate(t term) term {
	powers := make([]uint16, len(t.powers))
	for i, e := range t.powers {
		powers[i] = uint16(int64(e) * int64(u.Char()) % int64(len(u.root)))
	}
	return term{u.Pow(t.coeff, u.Char()), powers}
}

// value returns an element of the prime field.
func (s *sum) value(x packed.Bits) int {
	x.Unpack(s.point)
	s.ones = s.ones[:0]
	for _, c := range s.columns {
		if s.point.At(c.variable) {
			s.ones = append(s.ones, c.index)
		}
	}
	f, total := s.roots, 0
	for _, t := range s.terms {
		var exponent uint64
		for _, i := range s.ones {
			exponent += uint64(t.powers[i])
		}
		total = f.Add(total, f.Mul(t.coeff, f.root[exponent%uint64(len(f.root))]))
	}
	return f.trace(total)
}

// signedValue returns the value of a sum whose roots are ±1. It adds 64 terms at a time.
func (s *sum) signedValue(x packed.Bits) int {
	x.Unpack(s.point)
	clear(s.negated)
	for _, c := range s.columns {
		mask := -uint64(s.point.Bit(c.variable)) // a branch would be mispredicted
		for w, word := range c.terms {
			s.negated[w] ^= word & mask
		}
	}
	var negated int64
	for digit, plane := range s.planes {
		for w, word := range plane {
			negated += int64(bits.OnesCount64(word&s.negated[w])) << digit
		}
	}
	return s.roots.Sub(s.total, int(2*negated%int64(s.roots.Order())))
}

// work returns the cost of a call to signedValue.
func (s *sum) work() float64 { return float64(len(s.columns)+16) * float64(8+len(s.negated)) / 2 }
