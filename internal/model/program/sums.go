package program

import (
	"math/bits"
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
)

// A sumIndex evaluates a program over an Abelian group from the ones of the
// input alone.
type sumIndex struct {
	p      *Program
	words  []int // which words of the input hold a variable that is read
	blocks []block

	// Each step emits a sum of some of the basis. Row j of planes marks, block by
	// block, the steps whose sum includes basis[j]. Both may be empty.
	basis  []int
	planes [][]uint64
}

// A block is the steps whose variables lie in one word of the input.
type block struct {
	read  uint64
	first int
}

func newSumIndex(p *Program) *sumIndex {
	s := &sumIndex{p: p}
	for i, in := range p.steps {
		if len(s.words) == 0 || s.words[len(s.words)-1] != in.Var>>6 {
			s.words, s.blocks = append(s.words, in.Var>>6), append(s.blocks, block{first: i})
		}
		s.blocks[len(s.blocks)-1].read |= 1 << (in.Var & 63)
	}
	if p.Monoid.Order() <= maxSliced && len(p.steps) >= 4*bits.Len(uint(p.Monoid.Order()))*(len(s.blocks)+8) {
		s.slice()
	}
	return s
}

// The elements of a group of up to this order are worth listing.
const maxSliced = 1 << 16

// slice finds a short basis by doubling, as binary numerals do. A dense input
// then costs one population count for each word and element of the basis.
func (s *sumIndex) slice() {
	m := s.p.Monoid
	subsets := map[int]uint64{m.Identity(): 0}
	reached := []int{m.Identity()}
	for _, in := range s.p.steps {
		for g := in.One; ; g = m.Mul(g, g) {
			if _, known := subsets[g]; known {
				break
			}
			for _, a := range reached {
				b := m.Mul(a, g)
				if _, known := subsets[b]; !known {
					subsets[b], reached = subsets[a]|1<<len(s.basis), append(reached, b)
				}
			}
			s.basis = append(s.basis, g)
			if len(s.basis) == 64 {
				s.basis = nil
				return
			}
		}
	}
	for range s.basis {
		s.planes = append(s.planes, make([]uint64, len(s.blocks)))
	}
	k := 0
	for _, in := range s.p.steps {
		if s.words[k] != in.Var>>6 {
			k++
		}
		for subset := subsets[in.One]; subset != 0; subset &= subset - 1 {
			s.planes[bits.TrailingZeros64(subset)][k] |= 1 << (in.Var & 63)
		}
	}
}

// emitted returns the element for a variable that is read, given as its bit.
func (s *sumIndex) emitted(b block, bit uint64) int {
	return s.p.steps[b.first+bits.OnesCount64(b.read&(bit-1))].One
}

func (s *sumIndex) sum(x packed.Bits) int {
	m, sum := s.p.Monoid, s.p.start
	if x.Sparse() {
		for v := range x.Ones() {
			k, found := v>>6, true
			if k >= len(s.words) || s.words[k] != k {
				k, found = slices.BinarySearch(s.words, k)
			}
			if bit := uint64(1) << (v & 63); found && s.blocks[k].read&bit != 0 {
				sum = m.Mul(sum, s.emitted(s.blocks[k], bit))
			}
		}
		return sum
	}
	used, _ := slices.BinarySearch(s.words, len(x)/8)
	if s.basis != nil {
		var counts [64]int
		for k, w := range s.words[:used] {
			word := x.Word(w)
			for j, plane := range s.planes {
				counts[j] += bits.OnesCount64(word & plane[k])
			}
		}
		for j, g := range s.basis {
			sum = m.Mul(sum, m.Power(g, counts[j]%m.Order()))
		}
		return sum
	}
	for k, b := range s.blocks[:used] {
		for ones := x.Word(s.words[k]) & b.read; ones != 0; ones &= ones - 1 {
			sum = m.Mul(sum, s.emitted(b, ones&-ones))
		}
	}
	return sum
}
