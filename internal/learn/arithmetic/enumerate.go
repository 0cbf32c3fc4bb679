package arithmetic

// This file enumerates small expressions.

import (
	"cmp"
	"math/big"
	"slices"

	"github.com/querylearn/querylearn/internal/model/formula"
)

// A signature holds the values of an expression on the samples.
type signature [samples]uint64

func (s *signature) hash() (h uint64) {
	for _, v := range s {
		h = (h ^ v ^ h>>29) * 0x9e3779b97f4a7c15
		h ^= h >> 32
	}
	return h
}

// A bank holds the smallest expression found for each signature.
type bank struct {
	typ       formula.Type
	entries   []entry
	index     map[uint64]int // of an entry, by the hash of its signature
	functions map[formula.Op]func(x, y uint64) uint64
	offered   int
	limit     int   // on entries, roughly
	sizes     []int // entries from sizes[n-1] up to sizes[n] have n nodes
}

// An entry is a leaf, or an operation on earlier entries.
type entry struct {
	values signature
	leaf   *formula.Expr
	op     formula.Op
	a, b   int
}

// subtract is a sum whose second term is negated.
const subtract formula.Op = "-"

func newBank(typ formula.Type, limit int) *bank {
	functions := map[formula.Op]func(x, y uint64) uint64{subtract: func(x, y uint64) uint64 { return x - y }}
	return &bank{typ: typ, entries: make([]entry, 0, limit+limit/4), index: make(map[uint64]int, limit), limit: limit, functions: functions, sizes: []int{0}}
}

// full reports whether the bank has enough entries, or has met too many repeats.
func (b *bank) full() bool { return len(b.entries) >= b.limit || b.offered >= 3*b.limit+1<<15 }

func (b *bank) add(e entry) {
	b.offered++
	hash := e.values.hash()
	if _, known := b.index[hash]; !known {
		b.index[hash] = len(b.entries)
		b.entries = append(b.entries, e)
	}
}

// function returns what op does, and remembers it.
func (b *bank) function(op formula.Op) func(x, y uint64) uint64 {
	f, ok := b.functions[op]
	if !ok {
		f = b.typ.Func(op)
		b.functions[op] = f
	}
	return f
}

func (b *bank) apply(f func(x, y uint64) uint64, x, y *signature) (z signature) {
	for i := range z {
		z[i] = b.typ.Wrap(f(x[i], y[i]))
	}
	return z
}

// grow adds expressions over the leaves, by increasing size, up to the limit.
func (b *bank) grow(ops ...formula.Op) {
	b.sizes = append(b.sizes, len(b.entries))
	for size := 2; size <= 12 && !b.full(); size++ {
		for _, op := range ops {
			if op == formula.Neg || op == formula.Not {
				b.combine(op, size-1, 0)
				continue
			}
			for right := 1; right < size-1 && (op == subtract || 2*right < size); right++ {
				b.combine(op, size-1-right, right)
			}
		}
		b.sizes = append(b.sizes, len(b.entries))
	}
}

// combine applies op to all entries of two sizes, or of one if the second is zero.
func (b *bank) combine(op formula.Op, left, right int) {
	f := b.function(op)
	for i := b.sizes[left-1]; i < b.sizes[left] && !b.full(); i++ {
		from, to := i, i+1
		if right > 0 {
			from, to = b.sizes[right-1], b.sizes[right]
		}
		if left == right && op != subtract {
			from = i
		}
		for j := from; j < to; j++ {
			if !b.constant(i) || !b.constant(j) {
				b.add(entry{values: b.apply(f, &b.entries[i].values, &b.entries[j].values), op: op, a: i, b: j})
			}
		}
	}
}

func (b *bank) constant(i int) bool {
	return b.entries[i].leaf != nil && b.entries[i].leaf.Op == formula.Const
}

func (b *bank) expr(i int) *formula.Expr {
	e := &b.entries[i]
	if e.leaf != nil {
		return e.leaf
	}
	return b.join(e.op, e.a, e.b)
}

func (b *bank) join(op formula.Op, i, j int) *formula.Expr {
	switch op {
	case formula.Neg, formula.Not:
		return formula.Apply(op, b.expr(i))
	case subtract:
		if b.constant(j) {
			return formula.Apply(formula.Add, b.expr(i), formula.Number(neg(b.expr(j).Value)))
		}
		return formula.Apply(formula.Add, b.expr(i), formula.Apply(formula.Neg, b.expr(j)))
	}
	if b.entries[i].op == formula.Not || b.constant(i) || j < i && b.entries[i].leaf != nil && !b.constant(j) {
		i, j = j, i // as in x&^y, x + 1 and x*y
	}
	return formula.Apply(op, b.expr(i), b.expr(j))
}

// enumerate looks for the target among so many expressions in the fields, and among
// those that take one more operation. It tries the type of the widest field, that of
// the result, and 64 bits.
func (t *target) enumerate(fields []field, limit int) {
	widest, signed := 2, false
	for _, f := range fields {
		widest, signed = max(widest, len(f.bits)), signed || f.signed
	}
	if len(fields) == 0 || len(fields) > maxEnumerated || max(widest, len(t.outputs)) > 64 {
		return
	}
	xs := each(formula.Span(0, samples), func(i int) *big.Int { return t.probes[i*11%(probeCubes<<cubeDimension)] })
	for _, width := range slices.Compact(slices.Sorted(slices.Values([]int{widest, len(t.outputs), 64}))) {
		for refit := 0; refit < maxRefits && t.enumerated < maxEnumeration; refit++ {
			t.enumerated += 1000 * int64(limit)
			t.spend(1000 * limit)
			var missed *big.Int
			tried := 0
			for e := range t.newEnumeration(fields, formula.Type{Width: width, Signed: signed}, xs, limit).matches {
				if e.Op == formula.Div && e.Args[0].Op == formula.Field {
					e = t.quotient(e.Args[0], e.Args[1].Value)
				}
				t.try(formula.TypeFor(width, signed), e)
				missed, tried = cmp.Or(missed, t.missed), tried+1
				if tried == maxMatches {
					break
				}
			}
			if t.best != nil || missed == nil {
				break
			}
			xs[refit] = missed
		}
		if t.best != nil && width >= max(widest, len(t.outputs)) {
			return
		}
	}
}

// quotient returns a field divided by the least of its values, up to a bound, on which
// the target is not zero.
func (t *target) quotient(dividend *formula.Expr, bound *big.Int) *formula.Expr {
	below := zero
	for k := bound.BitLen() - 1; k >= 0; k-- {
		next := add(below, formula.Power(k))
		if next.Cmp(bound) < 0 && !nonzero(t.value(field{bits: dividend.Bits}.place(next))) {
			below = next
		}
	}
	return formula.Apply(formula.Div, dividend, formula.Number(add(below, one)))
}

// An enumeration searches a bank for the signature of a target.
type enumeration struct {
	b    *bank
	want signature
	bits int // of a value that the target shows
	mask uint64
}

func (t *target) newEnumeration(fields []field, typ formula.Type, xs []*big.Int, limit int) *enumeration {
	shown := min(len(t.outputs), typ.Width)
	s := &enumeration{b: newBank(typ, limit), bits: shown, mask: 1<<shown - 1}
	leaf := func(e *formula.Expr, at func(x *big.Int) uint64) {
		s.b.add(entry{leaf: e, values: signature(each(xs, func(x *big.Int) uint64 { return typ.Wrap(at(x)) }))})
	}
	for _, f := range fields {
		leaf(f.cut(typ.Width).expr(), f.low)
	}

	// Constants that may occur show in the values: a mask, or a bound that many reach.
	constants, union, seen := []uint64{1}, uint64(0), map[uint64]int{}
	for _, v := range each(t.probed(), formula.Low) {
		union |= v
		seen[v]++
		if seen[v] == 4 && len(constants) < 3 {
			constants = append(constants, v)
		}
	}
	if union&s.mask != s.mask {
		constants = append(constants, union)
	}
	for _, c := range constants {
		leaf(formula.Number(natural(c)), func(*big.Int) uint64 { return c })
	}
	if f := fields[0]; len(fields) == 1 && limit == fullBank {
		for by := 1; by < len(f.bits); by++ {
			high := field{f.bits[by:], f.signed}
			leaf(high.cut(typ.Width).expr(), high.low)
		}
	}
	s.b.grow(formula.Add, subtract, formula.Not, formula.Neg, formula.Mul, formula.And, formula.Or, formula.Xor, formula.Min, formula.Max)
	s.want = signature(each(t.values(xs...), func(v *big.Int) uint64 { return typ.Wrap(formula.Low(v)) }))
	return s
}

// fits reports whether f of two signatures is the target's.
func (s *enumeration) fits(f func(x, y uint64) uint64, x, y *signature) bool {
	for i, want := range s.want {
		if (f(x[i], y[i])^want)&s.mask != 0 {
			return false
		}
	}
	return true
}

// matches yields expressions that have the target's signature, smallest first.
func (s *enumeration) matches(yield func(*formula.Expr) bool) {
	b := s.b
	for i := range b.entries {
		x := &b.entries[i].values
		if s.fits(func(x, _ uint64) uint64 { return x }, x, x) && !yield(b.expr(i)) {
			return
		}
		if e := s.withConstant(i); e != nil && !yield(e) {
			return
		}
	}

	// Three operations can be undone, which tells what the other operand must be.
	for _, ops := range [][2]formula.Op{{formula.Add, subtract}, {subtract, formula.Add}, {formula.Xor, formula.Xor}} {
		undo := b.function(ops[1])
		for j := range b.entries {
			other := b.apply(undo, &s.want, &b.entries[j].values)
			if i, ok := b.index[other.hash()]; ok && !yield(b.join(ops[0], i, j)) {
				return
			}
		}
	}
	for _, op := range []formula.Op{formula.And, formula.Or, formula.Mul} {
		f := b.function(op)
		for i := range b.entries {
			for j := range min(i, smallOperands) {
				if s.fits(f, &b.entries[i].values, &b.entries[j].values) && !yield(b.join(op, i, j)) {
					return
				}
			}
		}
	}
}

// withConstant returns a match that applies one operation, or a product and a sum, to
// entry i and to constants that follow from the values. It returns nil if there is none.
func (s *enumeration) withConstant(i int) *formula.Expr {
	b, want := s.b, &s.want
	x := &b.entries[i].values
	fits := func(op formula.Op, c uint64) bool {
		f := b.function(op)
		return s.fits(func(x, _ uint64) uint64 { return f(x, c) }, x, x)
	}
	with := func(op formula.Op, c uint64) *formula.Expr {
		return formula.Apply(op, b.expr(i), formula.Number(natural(c)))
	}
	if fits(formula.Not, 0) {
		return formula.Apply(formula.Not, b.expr(i))
	}
	if fits(formula.Xor, x[0]^want[0]) {
		return with(formula.Xor, x[0]^want[0])
	}
	if s.isLine(x) {
		rows := each(formula.Span(0, samples), func(k int) []uint64 { return []uint64{1, x[k] & s.mask, want[k] & s.mask} })
		if line, ok := residues(s.mask + 1).solve(rows); ok {
			return sum{line[0], []term{{factor: line[1], expr: b.expr(i)}}}.inRing(s.bits).expr(64)
		}
	}
	// With many expressions to choose from, some quotient would come close by chance.
	if b.limit == fullBank {
		return nil
	}
	if fits(formula.Count, 0) {
		return formula.Apply(formula.Count, b.expr(i))
	}
	for by, shift := uint64(1), b.function(formula.Shr); by < uint64(b.typ.Width); by++ {
		if (shift(x[0], by)^want[0])&s.mask == 0 && fits(formula.Shr, by) {
			return with(formula.Shr, by)
		}
	}
	divisor, modulus := ^uint64(0), uint64(0)
	for k := range x {
		dividend, result := s.magnitude(x[k]), s.magnitude(want[k])
		if result != 0 {
			divisor = min(divisor, dividend/result)
		}
		for rest := dividend - result; rest != 0 && modulus != 1; {
			modulus, rest = rest, modulus%rest
		}
	}
	// A large divisor is one of many that fit, and hides a small error in the dividend.
	// Only a test at a step of the quotient tells, and only a field can be given one.
	testable := divisor <= maxBlindDivisor || b.entries[i].leaf != nil
	if b.typ.Wrap(divisor) > 1 && testable && fits(formula.Div, divisor) {
		return with(formula.Div, divisor)
	}
	if b.typ.Wrap(modulus) > 1 && (b.typ.Signed || modulus&(modulus-1) != 0) && fits(formula.Rem, modulus) {
		return with(formula.Rem, modulus)
	}
	return nil
}

// isLine reports whether x passes a quick test of being a linear function of the target.
func (s *enumeration) isLine(x *signature) bool {
	for k := 2; k < samples; k++ {
		if ((x[k]-x[0])*(s.want[k-1]-s.want[0])^(x[k-1]-x[0])*(s.want[k]-s.want[0]))&s.mask != 0 {
			return false
		}
	}
	return slices.ContainsFunc(x[1:], func(v uint64) bool { return (v-x[0])&1 != 0 })
}

func (s *enumeration) magnitude(v uint64) uint64 {
	if s.b.typ.Signed && int64(v) < 0 {
		return -v
	}
	return v
}
