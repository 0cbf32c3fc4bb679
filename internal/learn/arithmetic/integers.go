package arithmetic

// This file has arithmetic on big integers that leaves its arguments alone.

import (
	"encoding/binary"
	"math/big"
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
)

var zero, one = big.NewInt(0), big.NewInt(1)

func add(a, b *big.Int) *big.Int     { return new(big.Int).Add(a, b) }
func sub(a, b *big.Int) *big.Int     { return new(big.Int).Sub(a, b) }
func mul(a, b *big.Int) *big.Int     { return new(big.Int).Mul(a, b) }
func mod(a, m *big.Int) *big.Int     { return new(big.Int).Mod(a, m) }
func and(a, b *big.Int) *big.Int     { return new(big.Int).And(a, b) }
func xor(a, b *big.Int) *big.Int     { return new(big.Int).Xor(a, b) }
func neg(a *big.Int) *big.Int        { return new(big.Int).Neg(a) }
func shl(a *big.Int, n int) *big.Int { return new(big.Int).Lsh(a, uint(n)) }
func shr(a *big.Int, n int) *big.Int { return new(big.Int).Rsh(a, uint(n)) }
func natural(v uint64) *big.Int      { return new(big.Int).SetUint64(v) }
func nonzero(a *big.Int) bool        { return a.Sign() != 0 }

func isPower(a *big.Int) bool { return a.Sign() > 0 && int(a.TrailingZeroBits()) == a.BitLen()-1 }

// nearZero returns the residue of a modulo m that is nearest zero, or in a tie -m/2.
func nearZero(a, m *big.Int) *big.Int {
	half := shr(m, 1)
	return sub(mod(add(a, half), m), half)
}

func gcd(numbers []*big.Int) *big.Int {
	g := new(big.Int)
	for _, n := range numbers {
		g.GCD(nil, nil, g, n)
	}
	return g
}

func integer(v packed.Vector) *big.Int {
	bytes := make([]byte, 0, 8*len(v))
	for _, word := range slices.Backward(v) {
		bytes = binary.BigEndian.AppendUint64(bytes, word)
	}
	return new(big.Int).SetBytes(bytes)
}

func pack(x *big.Int) packed.Bits {
	v := packed.NewVector(x.BitLen())
	bytes := x.FillBytes(make([]byte, 8*len(v)))
	for i := range v {
		v[i] = binary.BigEndian.Uint64(bytes[len(bytes)-8*(i+1):])
	}
	return packed.Pack(v)
}

func packAll(xs []*big.Int) []packed.Bits { return each(xs, pack) }

func each[A, B any](list []A, f func(A) B) []B {
	out := make([]B, len(list))
	for i, a := range list {
		out[i] = f(a)
	}
	return out
}
