package monoid

import (
	"fmt"
	"math/bits"
	"strconv"

	"github.com/querylearn/querylearn/internal/base/fault"
)

// The elements of U and BA2.
const (
	UOne = iota
	UA
	UB
	UAB
	UBA
	UZero
)

// U returns the syntactic monoid of the words over a and b that contain aa.
func U() *Monoid { return twoLetters("U", true) }

// BA2 returns the syntactic monoid of (ab)*.
func BA2() *Monoid { return twoLetters("BA2", false) }

// twoLetters returns a monoid in which a word is known by its first and last
// letters, unless it is zero because it holds aa or, if not allowed, bb.
func twoLetters(title string, allowBB bool) *Monoid {
	names := []string{UOne: "1", UA: "a", UB: "b", UAB: "ab", UBA: "ba", UZero: "0"}
	byEnds := map[string]int{"aa": UA, "bb": UB, "ab": UAB, "ba": UBA}
	t := &table{order: len(names), gens: []int{UA, UB}, names: names}
	for x, left := range names {
		for y, right := range names {
			word := left + right
			product := byEnds[word[:1]+word[len(word)-1:]]
			switch seam := word[len(left)-1 : len(left)+1]; {
			case x == UOne || y == UOne:
				product = max(x, y)
			case x == UZero || y == UZero || seam == "aa" || seam == "bb" && !allowBB:
				product = UZero
			}
			t.cells = append(t.cells, uint16(product))
		}
	}
	return newMonoid(title, t.order, UOne, t)
}

// bitVectors is bitwise AND on its value's number of bits.
type bitVectors int

// BitVectors returns the vectors of n bits under AND.
func BitVectors(n int) (*Monoid, error) {
	if n < 0 {
		return nil, fault.Invalid("a vector cannot have %d bits", n)
	}
	title := "U1"
	if n != 1 {
		title += "^" + strconv.Itoa(n)
	}
	if n > bits.UintSize-2 {
		return nil, tooLarge(title)
	}
	return newMonoid(title, 1<<n, 1<<n-1, bitVectors(n)), nil
}

func (n bitVectors) mul(a, b int) int  { return a & b }
func (n bitVectors) name(a int) string { return fmt.Sprintf("%0*b", int(n), a) }
func (n bitVectors) spec() Spec        { return Spec{Kind: "bitvectors", N: int(n)} }

func (n bitVectors) generators() (gens []int) {
	for i := range int(n) {
		gens = append(gens, (1<<n-1)&^(1<<i))
	}
	return gens
}
