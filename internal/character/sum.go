package character

import (
	"math/bits"
	"slices"

	"github.com/querylearn/querylearn/internal/gf"
	"github.com/querylearn/querylearn/internal/layered"
	"github.com/querylearn/querylearn/internal/packed"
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
	columns []column // for the variables that occur, in increasing order

	point     packed.Vector
	exponents gf.Vector       // of each term on point
	planes    []packed.Vector // for roots ±1, the binary digits of the coefficients
	total     int             // for roots ±1, the value when no variable is true
}

// A column holds one variable's exponent in each term.
type column struct {
	variable int
	powers   gf.Vector
}

// newSum returns the sum of the terms, if its values lie in the prime field.
func (l *learner) newSum(u *unity, terms []term) *sum {
	l.Hold(int64(len(terms)) * int64(len(l.relevant)+8) * bytesPerPower)
	s := &sum{unity: u, terms: l.mergeConjugates(u, terms), point: l.newPoint()}

	// Exponents add modulo the number of roots, or else in a field so large that
	// they do not wrap.
	lanes := gf.Prime(gf.MaxPrime)
	if gf.IsPrime(len(u.root)) {
		lanes = gf.Prime(len(u.root))
	}
	s.exponents = lanes.NewVector(len(s.terms))
	for i, variable := range l.relevant {
		c := column{variable, lanes.NewVector(len(s.terms))}
		for j, t := range s.terms {
			c.powers.Set(j, int(t.powers[i]))
		}
		if l.spend(float64(8 * len(s.terms))); !c.powers.IsZero() {
			s.columns = append(s.columns, c)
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

// value returns an element of the prime field.
func (s *sum) value(x packed.Bits) int {
	x.Unpack(s.point)
	s.exponents.Clear()
	for _, c := range s.columns {
		if s.point.At(c.variable) {
			s.exponents.AddScaled(1, c.powers)
		}
	}
	if s.planes != nil {
		var negated int64
		signs := s.exponents.Bits()
		for digit, plane := range s.planes {
			count := 0
			for w, word := range plane {
				count += bits.OnesCount64(word & signs[w])
			}
			negated += int64(count) << digit
		}
		return s.Sub(s.total, int(2*negated%int64(s.Order())))
	}
	total := 0
	for j, t := range s.terms {
		total = s.Add(total, s.Mul(t.coeff, s.root[s.exponents.At(j)%len(s.root)]))
	}
	return s.trace(total)
}

// work returns the cost of a call to value.
func (s *sum) work() float64 {
	words := float64(len(s.terms)) / 64
	if s.planes == nil {
		words *= 16
	}
	return float64(len(s.columns)+16) * (4 + words/2)
}

func (l *learner) sumModel(s *sum) *Model {
	return l.newModel(l.sumAutomaton(s), func(x packed.Bits) bool { return s.value(x) != 0 }, s.work())
}

// A cut groups the terms into the nodes of an automaton.
type cut struct {
	node  []int32 // of each term
	nodes int
}

// cuts groups the terms by their exponents in the first 0, 1, 2, ... columns.
func (l *learner) cuts(terms int, columns []column) []cut {
	cuts := []cut{{make([]int32, terms), 1}}
	for i, c := range columns {
		if cuts[i].nodes == terms {
			cuts = append(cuts, cuts[i])
			continue
		}
		l.spend(float64(40 * terms))
		next, nodes := make([]int32, terms), map[[2]int32]int32{}
		for j := range next {
			key := [2]int32{cuts[i].node[j], int32(c.powers.At(j))}
			if _, ok := nodes[key]; !ok {
				nodes[key] = int32(len(nodes))
			}
			next[j] = nodes[key]
		}
		cuts = append(cuts, cut{next, len(nodes)})
	}
	return cuts
}

// sumAutomaton gives each term a path. The paths share their beginnings up to a
// bridge, which applies the coefficients, and their ends after it. A node holds an
// element of the field, with one state for each digit.
func (l *learner) sumAutomaton(s *sum) *layered.Automaton {
	if len(s.columns) == 0 {
		return layered.New(l.field, nil, []int{s.value("")})
	}
	reversed := slices.Clone(s.columns)
	slices.Reverse(reversed)
	heads, tails := l.cuts(len(s.terms), s.columns), l.cuts(len(s.terms), reversed)
	slices.Reverse(tails)
	bridge := 0
	for bridge < len(s.columns)-1 && heads[bridge+1].nodes <= tails[bridge+1].nodes {
		bridge++
	}
	cuts := slices.Concat(heads[:bridge+1], tails[bridge+1:])

	p, k := s.Char(), s.degree
	b := layered.NewBuilder(l.field)
	for i, c := range s.columns {
		l.spend(float64(200 * k * k * len(s.terms)))
		b.Read(c.variable, k*cuts[i+1].nodes)
		digits := k
		if i == 0 {
			digits = 1 // the start state
		}
		multiply := func(from, bit, to, factor int) {
			for digit, unit := 0, 1; digit < digits; digit, unit = digit+1, unit*p {
				for d, product := 0, s.Mul(unit, factor); product != 0; d, product = d+1, product/p {
					b.Add(k*from+digit, bit, k*to+d, product%p)
				}
			}
		}
		joined := make([]bool, max(cuts[i].nodes, cuts[i+1].nodes))
		for j, t := range s.terms {
			from, to, factor := int(cuts[i].node[j]), int(cuts[i+1].node[j]), t.coeff
			if i != bridge {
				// Away from the bridge, the end nearer to it identifies an edge.
				edge := from
				if i < bridge {
					edge = to
				}
				if joined[edge] {
					continue
				}
				joined[edge], factor = true, 1
			}
			multiply(from, 0, to, factor)
			multiply(from, 1, to, s.Mul(factor, s.root[c.powers.At(j)]))
		}
	}
	final := make([]int, k)
	for digit := range final {
		final[digit] = s.trace(intPow(p, digit))
	}
	return b.Finish(final)
}

func intPow(base, exponent int) int { return gf.Power{Prime: base, Exponent: exponent}.Value() }
