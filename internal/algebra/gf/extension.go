package gf

import (
	"slices"

	"github.com/querylearn/querylearn/internal/base/fault"
)

// An extension holds the tables of a field whose order is not prime.
type extension struct {
	modulus []int
	units   int      // the order less one
	log     []uint16 // of each nonzero element, to the base of a generator g
	exp     []uint16 // g^i, twice over so that sums of logarithms need no reduction
	succ    []uint16 // 1+g^i; nil in characteristic 2, where addition is XOR
}

func newExtension(order, p int, modulus []int) *extension {
	e := &extension{modulus: modulus, units: order - 1, log: make([]uint16, order), exp: make([]uint16, 2*order)}
	mul := func(a, b int) int { return mulPolynomials(a, b, p, modulus) }
	g := generator(mul, e.units)
	for i, a := 0, 1; i < e.units; i, a = i+1, mul(g, a) {
		e.log[a], e.exp[i], e.exp[i+e.units] = uint16(i), uint16(a), uint16(a)
		if p != 2 {
			e.succ = append(e.succ, uint16(a-a%p+(a+1)%p))
		}
	}
	return e
}

func (e *extension) mul(a, b int) int {
	if a == 0 || b == 0 {
		return 0
	}
	return int(e.exp[int(e.log[a])+int(e.log[b])])
}

func (e *extension) inv(a int) int { return int(e.exp[e.units-int(e.log[a])]) }

// add uses a+b = a(1+b/a).
func (e *extension) add(a, b int) int {
	if e.succ == nil || a == 0 || b == 0 {
		return a ^ b
	}
	if e.log[a] > e.log[b] {
		a, b = b, a
	}
	return e.mul(a, int(e.succ[e.log[b]-e.log[a]]))
}

// maxDegree is the degree of the largest extension.
const maxDegree = 16

// mulPolynomials multiplies two elements from their definition.
func mulPolynomials(a, b, p int, modulus []int) int {
	var space [2 * maxDegree]int
	product, length := space[:], 0
	for i := 0; a > 0; i, a = i+1, a/p {
		for j, rest := i, b; rest > 0; j, rest = j+1, rest/p {
			product[j] = (product[j] + a%p*(rest%p)) % p
			length = j + 1
		}
	}
	result := 0
	for _, digit := range slices.Backward(remainder(product[:length], modulus, p)) {
		result = result*p + digit
	}
	return result
}

// remainder divides a by a monic polynomial in place.
func remainder(a, divisor []int, p int) []int {
	for ; len(a) >= len(divisor); a = a[:len(a)-1] {
		if lead := a[len(a)-1]; lead != 0 {
			top := a[len(a)-len(divisor):]
			for i, c := range divisor {
				top[i] = (top[i] + (p-lead)*c) % p
			}
		}
	}
	return a
}

// monic returns the monic polynomial whose lower digits form the given number.
func monic(number, p, degree int) []int {
	coefficients := make([]int, degree+1)
	for i := range degree {
		coefficients[i], number = number%p, number/p
	}
	coefficients[degree] = 1
	return coefficients
}

// irreducible tries every divisor, of which there are at most 510.
func irreducible(a []int, p int) bool {
	for degree := 1; 2*degree < len(a); degree++ {
		for number := range (Power{p, degree}).Value() {
			if slices.Max(remainder(slices.Clone(a), monic(number, p, degree), p)) == 0 {
				return false
			}
		}
	}
	return true
}

func leastIrreducible(p, degree int) []int {
	for number := 0; ; number++ {
		if a := monic(number, p, degree); irreducible(a, p) {
			return a
		}
	}
}

func checkModulus(modulus []int, p, degree int) error {
	switch {
	case len(modulus) != degree+1:
		return fault.Invalid("the modulus of a field of order %d^%d needs %d coefficients, not %d", p, degree, degree+1, len(modulus))
	case slices.Min(modulus) < 0 || slices.Max(modulus) >= p:
		return fault.Invalid("the coefficients of the modulus %v must lie between 0 and %d", modulus, p-1)
	case modulus[degree] != 1:
		return fault.Invalid("the modulus %v must end in 1: it is monic, and its constant term comes first", modulus)
	case !irreducible(modulus, p):
		return fault.Invalid("the modulus %v is not irreducible modulo %d", modulus, p)
	}
	return nil
}
