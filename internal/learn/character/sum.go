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
	*unity
	terms   []term
	columns []column      // for the variables that occur, in increasing order
	occurs  packed.Vector // those variables

	// Exponents are packed into lanes, so that a word adds several at once. A
	// lane cannot overflow, or else it is one bit and adds modulo 2.
	laneBits  int
	point     packed.Vector
	exponents []uint64 // of each term on point

	planes []packed.Vector // for roots ±1, the binary digits of the coefficients
	total  int             // for roots ±1, the value when no variable is true
}

// A column holds one variable's exponent in each term.
type column struct {
	variable int
	index    int // among the relevant variables
	lanes    []uint64
}

// newSum returns the sum of the terms, if its values lie in the prime field.
func (l *learner) newSum(u *unity, terms []term) *sum {
	l.Hold(int64(len(terms)) * int64(len(l.relevant)+8) * bytesPerPower)
	s := &sum{unity: u, terms: l.mergeConjugates(u, terms), occurs: l.newPoint(), point: l.newPoint(), laneBits: 1}
	if len(u.root) > 2 {
		s.laneBits = bits.Len64(uint64(len(u.root)) * uint64(len(l.relevant)+1))
	}
	perWord := 64 / s.laneBits
	s.exponents = make([]uint64, (len(s.terms)+perWord-1)/perWord)
	for i, variable := range l.relevant {
		l.spend(float64(8 * len(s.terms)))
		c := column{variable, i, make([]uint64, len(s.exponents))}
		for j, t := range s.terms {
			c.lanes[j/perWord] |= uint64(t.powers[i]) << (j % perWord * s.laneBits)
		}
		if packed.Vector(c.lanes).Weight() > 0 {
			s.columns = append(s.columns, c)
			s.occurs.Flip(variable)
		}
	}
	slices.SortFunc(s.columns, func(a, b column) int { return a.variable - b.variable })

	if len(u.root) == 2 {
		for digit := range bits.Len(uint(u.Order())) {
			plane := packed.NewVector(len(s.terms))
			for j, t := range s.terms {
				plane.Set(j, t.coeff>>digit&1 == 1)
			}
			s.planes = append(s.planes, plane)
		}
		for _, t := range s.terms {
			s.total = u.Add(s.total, t.coeff)
		}
	}
	return s
}

// bytesPerPower covers an exponent of a term, with its states and edges.
const bytesPerPower = 48

// mergeConjugates returns terms with distinct characters, none conjugate to
// another, whose sum has a trace equal to the sum of the given terms.
func (l *learner) mergeConjugates(u *unity, terms []term) []term {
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
			if next = u.conjugate(next); slices.Compare(next.powers, least.powers) < 0 {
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
func (u *unity) conjugate(t term) term {
	powers := make([]uint16, len(t.powers))
	for i, e := range t.powers {
		powers[i] = uint16(int64(e) * int64(u.Char()) % int64(len(u.root)))
	}
	return term{u.Pow(t.coeff, u.Char()), powers}
}

// characters returns the number of terms when conjugates are written out.
func (s *sum) characters() int {
	count := len(s.terms)
	if s.degree > 1 {
		for _, t := range s.terms {
			for next := s.conjugate(t); !slices.Equal(next.powers, t.powers); next = s.conjugate(next) {
				count++
			}
		}
	}
	return count
}

// trueColumns yields the lanes of each variable that is true in point.
func (s *sum) trueColumns(yield func([]uint64) bool) {
	columns := s.columns
	for w, occurs := range s.occurs {
		for word := s.point[w] & occurs; word != 0; word &= word - 1 {
			if earlier := occurs & (word&-word - 1); !yield(columns[bits.OnesCount64(earlier)].lanes) {
				return
			}
		}
		columns = columns[bits.OnesCount64(occurs):]
	}
}

// value returns an element of the prime field.
func (s *sum) value(x packed.Bits) int {
	x.Unpack(s.point)
	clear(s.exponents)
	if s.planes != nil {
		return s.signedValue()
	}
	for lanes := range s.trueColumns {
		for w, word := range lanes {
			s.exponents[w] += word
		}
	}
	total, terms := 0, s.terms
	for _, word := range s.exponents {
		for used := s.laneBits; used <= 64 && len(terms) > 0; used += s.laneBits {
			e := word & (1<<s.laneBits - 1) % uint64(len(s.root))
			total = s.Add(total, s.Mul(terms[0].coeff, s.root[e]))
			word, terms = word>>s.laneBits, terms[1:]
		}
	}
	return s.trace(total)
}

// signedValue is value for roots ±1, where it can add 64 terms at a time.
func (s *sum) signedValue() int {
	for lanes := range s.trueColumns {
		packed.Vector(s.exponents).Xor(lanes)
	}
	var negated int64
	for digit, plane := range s.planes {
		count := 0
		for w, word := range plane {
			count += bits.OnesCount64(word & s.exponents[w])
		}
		negated += int64(count) << digit
	}
	return s.Sub(s.total, int(2*negated%int64(s.Order())))
}

// work returns the cost of a call to value.
func (s *sum) work() float64 { return float64(len(s.columns)+16) * float64(8+len(s.exponents)) / 2 }
