package list

import (
	"cmp"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/logic"
)

// MaxModulus is the largest modulus.
const MaxModulus = 1<<31 - 1

// A Term is a coefficient times a product of variables.
type Term struct {
	Coeff int   `json:"coeff"`
	Vars  []int `json:"vars,omitempty"`
}

// A Polynomial is a sum of terms. In normal form the variables of each term
// increase, the coefficients lie strictly between zero and the modulus, and the
// monomials are distinct and in the order of [CompareMonomials].
type Polynomial []Term

// CompareMonomials orders increasing lists of variables by degree, then as words.
func CompareMonomials(a, b []int) int {
	return cmp.Or(cmp.Compare(len(a), len(b)), slices.Compare(a, b))
}

// Normalize returns the normal form of p modulo m. It shares nothing with p.
func (p Polynomial) Normalize(m int) Polynomial {
	size := 0
	for _, t := range p {
		size += len(t.Vars)
	}
	store, sorted := make([]int, 0, size), make(Polynomial, len(p))
	for i, t := range p {
		start := len(store)
		store = append(store, t.Vars...)
		slices.Sort(store[start:])
		sorted[i] = Term{Coeff: t.Coeff % m, Vars: slices.Clip(slices.Compact(store[start:]))}
	}
	slices.SortFunc(sorted, func(a, b Term) int { return CompareMonomials(a.Vars, b.Vars) })
	merged := sorted[:0]
	for i := 0; i < len(sorted); {
		vars, sum := sorted[i].Vars, int64(0)
		for ; i < len(sorted) && slices.Equal(sorted[i].Vars, vars); i++ {
			sum = (sum + int64(sorted[i].Coeff) + int64(m)) % int64(m)
		}
		if len(vars) == 0 {
			vars = nil
		}
		if sum != 0 {
			merged = append(merged, Term{int(sum), vars})
		}
	}
	return merged
}

// Degree returns the degree of a polynomial in normal form.
func (p Polynomial) Degree() int {
	if len(p) == 0 {
		return 0
	}
	return len(p[len(p)-1].Vars)
}

// AlwaysFires reports whether a polynomial in normal form is a nonzero constant.
func (p Polynomial) AlwaysFires() bool { return len(p) == 1 && len(p[0].Vars) == 0 }

// AddScaled returns the normal form of p + c×q modulo m.
func (p Polynomial) AddScaled(c int, q Polynomial, m int) Polynomial {
	sum := slices.Clone(p)
	for _, t := range q {
		sum = append(sum, Term{int(int64(c) * int64(t.Coeff) % int64(m)), t.Vars})
	}
	return sum.Normalize(m)
}

// Times returns the normal form modulo m of p times a monomial.
func (p Polynomial) Times(vars []int, m int) Polynomial {
	product := make(Polynomial, len(p))
	for i, t := range p {
		product[i] = Term{t.Coeff, slices.Concat(t.Vars, vars)}
	}
	return product.Normalize(m)
}

// Equal reports whether two polynomials in normal form are the same.
func (p Polynomial) Equal(q Polynomial) bool {
	return slices.EqualFunc(p, q, func(s, t Term) bool { return s.Coeff == t.Coeff && slices.Equal(s.Vars, t.Vars) })
}

// Evaluator returns a function that gives the value modulo m of a polynomial in
// normal form.
func (p Polynomial) Evaluator(m int) func(packed.Bits) int {
	c := compile(p)
	return func(x packed.Bits) int {
		in := input{all: x}
		x.Unpack(in.head[:])
		return int(c.sum(&in) % uint64(m))
	}
}

// Format writes p as in "1 + x0 + 2*x1*x3".
func (p Polynomial) Format(name func(int) string) string {
	if len(p) == 0 {
		return "0"
	}
	terms := make([]string, len(p))
	for i, t := range p {
		var factors []string
		if t.Coeff != 1 || len(t.Vars) == 0 {
			factors = append(factors, strconv.Itoa(t.Coeff))
		}
		for _, v := range t.Vars {
			factors = append(factors, name(v))
		}
		terms[i] = strings.Join(factors, "*")
	}
	return strings.Join(terms, " + ")
}

// Lower adds the value modulo m of a polynomial in normal form to g.
func (p Polynomial) Lower(g *logic.Graph, inputs []logic.Lit, m int) logic.Residue {
	switch {
	case len(p) == 0 || g.Err() != nil:
		return logic.ResidueIf(logic.False, 0, m)
	case len(p) > 1:
		return g.AddMod(p[:len(p)/2].Lower(g, inputs, m), p[len(p)/2:].Lower(g, inputs, m), m)
	}
	product := logic.True
	for _, v := range p[0].Vars {
		product = g.And(product, inputs[v])
	}
	return logic.ResidueIf(product, p[0].Coeff%m, m)
}

// A bundle stands for terms that differ only in their last variable, so that one
// population count evaluates them all.
type bundle struct {
	shared []int
	word   int
	last   uint64 // the last variables, within that word
	coeff  uint64
}

// A compiled polynomial is quick to evaluate.
type compiled struct {
	constant uint64
	bundles  []bundle
}

func compile(p Polynomial) (c compiled) {
	run := 0 // the first bundle that may take the next term
	for _, t := range p {
		if len(t.Vars) == 0 {
			c.constant = uint64(t.Coeff)
			continue
		}
		shared, last := t.Vars[:len(t.Vars)-1], t.Vars[len(t.Vars)-1]
		if run < len(c.bundles) && (c.bundles[run].word != last>>6 || !slices.Equal(c.bundles[run].shared, shared)) {
			run = len(c.bundles)
		}
		i := run
		for i < len(c.bundles) && c.bundles[i].coeff != uint64(t.Coeff) {
			i++
		}
		if i == len(c.bundles) {
			c.bundles = append(c.bundles, bundle{shared: shared, word: last >> 6, coeff: uint64(t.Coeff)})
		}
		c.bundles[i].last |= 1 << (last & 63)
	}
	return c
}

// sum returns the value at x before it is reduced.
func (c compiled) sum(x *input) uint64 {
	sum := c.constant
	for i := range c.bundles {
		b := &c.bundles[i]
		ones := x.word(b.word) & b.last
		for _, v := range b.shared {
			ones &= -(x.word(v>>6) >> (v & 63) & 1)
		}
		sum += b.coeff * uint64(bits.OnesCount64(ones))
	}
	return sum
}

// An input is an assignment whose first words are unpacked.
type input struct {
	head [16]uint64
	all  packed.Bits
}

func (x *input) word(i int) uint64 {
	if uint(i) < uint(len(x.head)) {
		return x.head[i]
	}
	return x.all.Word(i)
}
