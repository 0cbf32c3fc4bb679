package monoid

import (
	"fmt"
	"math"
	"math/bits"
	"strconv"
	"strings"

	"github.com/querylearn/querylearn/internal/base/fault"
)

// times returns a×b for positive numbers, and whether that fits an int.
func times(a, b int) (int, bool) { return a * b, a <= math.MaxInt/b }

// IntPower returns base to the given exponent, and whether that fits an int.
func IntPower(base, exponent int) (int, bool) {
	result, ok := 1, true
	for i := 0; i < exponent && ok && base > 1; i++ {
		result, ok = times(result, base)
	}
	return result, ok
}

func tooLarge(title string) error {
	return fault.Limit("%s is too large to index: it has more than %d elements", title, math.MaxInt)
}

// cyclic is addition modulo its value.
type cyclic int

// Cyclic returns the integers modulo n.
func Cyclic(n int) (*Monoid, error) {
	if n < 1 {
		return nil, fault.Invalid("a cyclic group cannot have %d elements", n)
	}
	return newMonoid("Z"+strconv.Itoa(n), n, 0, cyclic(n)), nil
}

func (n cyclic) mul(a, b int) int {
	sum := a - int(n) + b // in this order it cannot overflow
	if sum < 0 {
		sum += int(n)
	}
	return sum
}

func (n cyclic) generators() []int { return []int{1 % int(n)} }
func (n cyclic) name(a int) string { return strconv.Itoa(a) }
func (n cyclic) spec() Spec        { return Spec{Kind: "cyclic", N: int(n)} }

// dihedral numbers the rotation r^k as k and the reflection r^k s as n+k.
type dihedral int

// Dihedral returns the 2n symmetries of a regular polygon with n sides.
func Dihedral(n int) (*Monoid, error) {
	if n < 1 {
		return nil, fault.Invalid("a dihedral group cannot have %d rotations", n)
	}
	title := "D" + strconv.Itoa(n)
	order, ok := times(2, n)
	if !ok {
		return nil, tooLarge(title)
	}
	return newMonoid(title, order, 0, dihedral(n)), nil
}

func (d dihedral) mul(a, b int) int {
	n := int(d)
	turn := b % n
	if a >= n {
		turn = n - turn
	}
	return (a%n+turn)%n + (a/n^b/n)*n
}

func (d dihedral) generators() []int { return []int{1 % int(d), int(d)} }
func (d dihedral) spec() Spec        { return Spec{Kind: "dihedral", N: int(d)} }

func (d dihedral) name(a int) string {
	var factors []string
	switch turn := a % int(d); {
	case a == 0:
		return "1"
	case turn == 1:
		factors = append(factors, "r")
	case turn > 1:
		factors = append(factors, "r^"+strconv.Itoa(turn))
	}
	if a >= int(d) {
		factors = append(factors, "s")
	}
	return strings.Join(factors, " ")
}

// symmetric numbers permutations by the lexicographic order of their images.
type symmetric int

// 21! does not fit in 64 bits.
type permutation [20]uint8

// Symmetric returns all permutations of n points.
func Symmetric(n int) (*Monoid, error) {
	if n < 1 {
		return nil, fault.Invalid("a symmetric group cannot act on %d points", n)
	}
	title := "S" + strconv.Itoa(n)
	order, ok := 1, true
	for k := 2; k <= n; k++ {
		order, ok = times(order, k)
		if !ok {
			return nil, tooLarge(title)
		}
	}
	return newMonoid(title, order, 0, symmetric(n)), nil
}

func (s symmetric) unrank(a int) (p permutation) {
	n := int(s)
	for i := n - 1; i >= 0; i-- {
		p[i], a = uint8(a%(n-i)), a/(n-i)
		for j := i + 1; j < n; j++ {
			p[j] += (p[i] - p[j] - 1) >> 7 // 1 unless p[j] is less, without a branch
		}
	}
	return p
}

func (s symmetric) rank(p permutation) (a int) {
	var used uint32
	for i, image := range p[:s] {
		a = a*(int(s)-i) + bits.OnesCount32(^used&(1<<image-1))
		used |= 1 << image
	}
	return a
}

func (s symmetric) mul(a, b int) int {
	p, q := s.unrank(a), s.unrank(b)
	for i := range p[:s] {
		p[i] = q[p[i]]
	}
	return s.rank(p)
}

func (s symmetric) generators() []int {
	if s == 1 {
		return nil
	}
	var rotation permutation
	for i := range rotation[:s] {
		rotation[i] = uint8((i + 1) % int(s))
	}
	return []int{1, s.rank(rotation)} // element 1 swaps the last two points
}

func (s symmetric) spec() Spec { return Spec{Kind: "symmetric", N: int(s)} }

// name writes a permutation as cycles.
func (s symmetric) name(a int) string {
	if a == 0 {
		return "()"
	}
	var text strings.Builder
	p := s.unrank(a)
	for start := range uint8(s) {
		if p[start] == start {
			continue
		}
		for i, separator := start, "("; p[i] != i; separator = " " {
			fmt.Fprint(&text, separator, i)
			i, p[i] = p[i], i
		}
		text.WriteString(")")
	}
	return text.String()
}
