package minimize

import (
	"slices"

	"github.com/querylearn/querylearn/internal/model/bdd"
	"github.com/querylearn/querylearn/internal/model/logic"
)

// Cover returns an irredundant cover of prime cubes that is true wherever on is
// and false wherever off is. The two must not meet. It reports false if the cover
// would have more than maxCubes cubes, or b becomes full.
func Cover(b *bdd.Builder, on, off bdd.Ref, maxCubes int) (logic.Cover, bool) {
	s := &isop{b: b, cubesLeft: maxCubes, done: map[[2]bdd.Ref]*cubeSet{}}
	set := s.cover(on, off)
	if s.failed() {
		return nil, false
	}
	return set.appendTo(nil, nil), true
}

// A cubeSet is a cover, split by what its cubes say about one input.
type cubeSet struct {
	input              int
	negative, positive *cubeSet // both nil for a constant
	neither            *cubeSet
	cubes              int
	function           bdd.Ref
}

var (
	noCubes   = &cubeSet{function: bdd.False}
	emptyCube = &cubeSet{function: bdd.True, cubes: 1}
)

func (s *cubeSet) appendTo(cover logic.Cover, prefix logic.Cube) logic.Cover {
	switch {
	case s.cubes == 0:
		return cover
	case s == emptyCube:
		return append(cover, slices.Sorted(slices.Values(prefix)))
	}
	cover = s.positive.appendTo(cover, append(prefix, logic.Input(s.input)))
	cover = s.negative.appendTo(cover, append(prefix, logic.Input(s.input).Not()))
	return s.neither.appendTo(cover, prefix)
}

// An isop is a run of Minato and Morreale's algorithm.
type isop struct {
	b         *bdd.Builder
	cubesLeft int
	done      map[[2]bdd.Ref]*cubeSet
}

func (s *isop) failed() bool { return s.cubesLeft < 0 || s.b.Full() }

func (s *isop) cover(on, off bdd.Ref) *cubeSet {
	if on == bdd.False || s.failed() {
		return noCubes
	}
	set, ok := s.done[[2]bdd.Ref{on, off}]
	if off == bdd.False {
		set, ok = emptyCube, true
	}
	if ok {
		s.cubesLeft -= set.cubes
		return set
	}
	// A point needs the literal if flipping the input turns it off.
	b := s.b
	level, ons, offs := b.Split(on, off)
	negative := s.cover(b.And(ons[0], offs[1]), offs[0])
	positive := s.cover(b.And(ons[1], offs[0]), offs[1])
	left := b.Or(b.Diff(ons[0], negative.function), b.Diff(ons[1], positive.function))
	neither := s.cover(left, b.Or(offs[0], offs[1]))
	set = &cubeSet{
		input:    b.Order()[level],
		negative: negative, positive: positive, neither: neither,
		cubes:    negative.cubes + positive.cubes + neither.cubes,
		function: b.Or(b.Node(level, negative.function, positive.function), neither.function),
	}
	s.done[[2]bdd.Ref{on, off}] = set
	return set
}
