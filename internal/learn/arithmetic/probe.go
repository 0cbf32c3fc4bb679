package arithmetic

// This file asks the questions that all classes share.

import (
	"math/big"
	"math/bits"
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/learn/search"
	"github.com/querylearn/querylearn/internal/model/formula"
)

// random returns the i-th of a list of uniform inputs.
func (l *learner) random(i int) *big.Int {
	for len(l.uniform) <= i {
		x := packed.NewVector(l.vars)
		x.Randomize(l.vars, l.oracle.Rand())
		l.uniform = append(l.uniform, integer(x))
	}
	return l.uniform[i]
}

// cubes returns the corners of so many cubes. The edges of one flip disjoint sets of
// bits, so a step along an edge adds the same integer to a field wherever it is taken.
func (l *learner) cubes(count int) []*big.Int {
	for len(l.probes) < count<<cubeDimension {
		corners := []*big.Int{l.random(len(l.probes) >> cubeDimension)}
		var edges [cubeDimension]big.Int
		for i, at := range l.oracle.Rand().Perm(l.vars) {
			edges[i%cubeDimension].SetBit(&edges[i%cubeDimension], at, 1)
		}
		for i := range edges {
			corners = append(corners, translate(corners, &edges[i])...)
		}
		l.probes = append(l.probes, corners...)
	}
	return l.probes[:count<<cubeDimension]
}

func translate(points []*big.Int, by *big.Int) []*big.Int {
	return each(points, func(x *big.Int) *big.Int { return xor(x, by) })
}

// someTests returns the first so many tests.
func (l *learner) someTests(count int) []packed.Bits {
	if l.tests == nil {
		widths := each(l.ports, func(f field) int { return len(f.bits) })
		for x := range search.GeneralTests(l.vars, widths, l.oracle.Rand()) {
			l.tests = append(l.tests, packed.Bits(x))
			if len(l.tests) == tests-extremeTests {
				break
			}
		}
		for range extremeTests {
			x := zero
			for _, f := range l.ports {
				top := len(f.bits) - 1
				x = xor(x, f.place([]*big.Int{zero, one, neg(one), formula.Power(top), formula.Ones(top)}[l.oracle.Rand().IntN(5)]))
			}
			l.tests = append(l.tests, pack(x))
		}
	}
	return l.tests[:count]
}

// values asks for the target on some inputs.
func (t *target) values(xs ...*big.Int) []*big.Int {
	t.spend(len(xs) * (t.vars + 4*len(t.outputs)))
	return each(t.oracle.AskAll(packAll(xs)), t.read)
}

func (t *target) value(x *big.Int) *big.Int { return t.values(x)[0] }

// read returns the target's part of an answer.
func (t *target) read(y packed.Bits) *big.Int {
	v := packed.NewVector(len(t.outputs))
	for k, bit := range t.outputs {
		v.Set(k, y.At(bit))
	}
	if t.signed {
		return nearZero(integer(v), formula.Power(len(t.outputs)))
	}
	return integer(v)
}

func (t *target) probed() []*big.Int { return t.values(t.cubes(probeCubes)...) }

// varies reports whether the probes gave two values. A target that seems constant
// may be a rare condition, which is better left to diagrams.
func (t *target) varies() bool { return t.spread().Sign() > 0 }

// spread returns the distance between the least and the greatest value probed.
func (t *target) spread() *big.Int {
	values := t.probed()
	return sub(slices.MaxFunc(values, (*big.Int).Cmp), slices.MinFunc(values, (*big.Int).Cmp))
}

// flips returns the value at x, and that with each bit flipped.
func (t *target) flips(x *big.Int) (value *big.Int, flipped []*big.Int) {
	values := t.values(append(translate(each(search.Range(t.vars), formula.Power), x), x)...)
	return values[t.vars], values[:t.vars]
}

// differences takes values on cubes, and returns their finite differences of the
// orders from low to high. This is the Möbius transform.
func differences(values []*big.Int, low, high int, minus func(a, b *big.Int) *big.Int) (found []*big.Int) {
	for cube := range slices.Chunk(slices.Clone(values), 1<<cubeDimension) {
		for edge := range cubeDimension {
			for corner := range cube {
				if corner>>edge&1 == 1 {
					cube[corner] = minus(cube[corner], cube[corner^1<<edge])
				}
			}
		}
		for corner, d := range cube {
			if order := bits.OnesCount(uint(corner)); low <= order && order <= high {
				found = append(found, d)
			}
		}
	}
	return found
}

// modulus returns the modulus under which the target looks like a polynomial of at
// most the given degree in the input bits, or nil.
func (t *target) modulus(degree int) *big.Int {
	m, whole := gcd(differences(t.probed(), degree+1, cubeDimension, sub)), formula.Power(len(t.outputs))
	switch {
	case mod(m, whole).Sign() == 0:
		return whole
	case m.BitLen() > 1 && m.Cmp(t.spread()) >= 0:
		return m
	}
	return nil
}

// rings returns the widths in which the target may have been computed: its own, and
// a lesser one if its high bits only extend the low.
func (t *target) rings() []int {
	used, negative := 0, false
	for _, v := range t.probed() {
		used, negative = max(used, v.BitLen()), negative || v.Sign() < 0
	}
	if negative {
		used = formula.TypeFor(used, true).Width
	}
	return slices.Compact([]int{len(t.outputs), min(used, len(t.outputs))})
}

// live returns the ports on which the target is seen to depend, or none if there are
// too many to find out.
func (t *target) live() []field {
	if len(t.ports) > maxPorts {
		return nil
	}
	dead := slices.Clone(t.ports)
	for trial := range liveTrials {
		base := t.cubes(probeCubes)[trial*5]
		values := t.values(append(each(dead, func(f field) *big.Int {
			change := and(t.random(probeCubes+trial), f.mask())
			return xor(base, change.SetBit(change, f.bits[trial%len(f.bits)], 1))
		}), base)...)
		var still []field
		for i, f := range dead {
			if values[i].Cmp(values[len(dead)]) == 0 {
				still = append(still, f)
			}
		}
		dead = still
	}
	return slices.DeleteFunc(slices.Clone(t.ports), func(f field) bool {
		return slices.ContainsFunc(dead, func(d field) bool { return d.bits[0] == f.bits[0] })
	})
}

// place returns the input in which the field is v and all else is zero.
func (f field) place(v *big.Int) *big.Int {
	x := new(big.Int)
	for k, at := range f.bits {
		x.SetBit(x, at, v.Bit(k))
	}
	return x
}

func (f field) mask() *big.Int { return f.place(big.NewInt(-1)) }

// low returns the field's value in x modulo 2^64.
func (f field) low(x *big.Int) (v uint64) {
	f = f.cut(64)
	for k, at := range f.bits {
		v |= uint64(x.Bit(at)) << k
	}
	return formula.Type{Width: len(f.bits), Signed: f.signed}.Wrap(v)
}

// cut returns the field without the bits that a type of the given width would drop.
func (f field) cut(width int) field { return field{f.bits[:min(len(f.bits), width)], f.signed} }

func (f field) expr() *formula.Expr { return formula.Read(f.bits, f.signed) }
