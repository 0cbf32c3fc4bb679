package semigroup

import (
	"math/bits"
	"slices"

	"github.com/querylearn/querylearn/internal/packed"
)

// A sumIndex evaluates a program over an Abelian group from the ones of the
// input alone.
type sumIndex struct {
	*Program
	words  []int // which words of the input hold a variable that is read
	blocks []block
}

// A block is the steps whose variables lie in one word of the input.
type block struct {
	read  uint64
	first int
}

func newSumIndex(p *Program) *sumIndex {
	s := &sumIndex{Program: p}
	for i, in := range p.steps {
		if len(s.words) == 0 || s.words[len(s.words)-1] != in.Var>>6 {
			s.words, s.blocks = append(s.words, in.Var>>6), append(s.blocks, block{first: i})
		}
		s.blocks[len(s.blocks)-1].read |= 1 << (in.Var & 63)
	}
	return s
}

// emitted returns the element for a variable that is read, given as its bit.
func (s *sumIndex) emitted(b block, bit uint64) int {
	return s.steps[b.first+bits.OnesCount64(b.read&(bit-1))].One
}

func (s *sumIndex) sum(x packed.Bits) int {
	m, sum := s.Monoid, s.start
	if x.Sparse() {
		for v := range x.Ones() {
			k, found := v>>6, true
			if k >= len(s.words) || s.words[k] != k {
				k, found = slices.BinarySearch(s.words, k)
			}
			if bit := uint64(1) << (v & 63); found && s.blocks[k].read&bit != 0 {
				sum = m.mul(sum, s.emitted(s.blocks[k], bit))
			}
		}
		return sum
	}
	for k, b := range s.blocks {
		if s.words[k] >= len(x)/8 {
			break
		}
		for ones := x.Word(s.words[k]) & b.read; ones != 0; ones &= ones - 1 {
			sum = m.mul(sum, s.emitted(b, ones&-ones))
		}
	}
	return sum
}
