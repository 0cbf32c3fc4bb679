// Package submodule learns decision lists of polynomials modulo m as nested
// differences of submodules.
//
// An input stands for the vector of the values of its monomials. A hypothesis is
// a chain of submodules, each inside the one before, called levels. The depth of
// an input is the number of levels that hold it, and odd depth means true. A
// counterexample joins the first level that does not hold it. So each level is
// spanned by examples of one value, and never outgrows its match in the target.
package submodule

import (
	"slices"
	"sort"
	"sync"

	"github.com/querylearn/querylearn/internal/algebra/zmod"
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/list"
)

// A Model is a decision list in either form: a [Hypothesis] or a [list.List].
type Model interface {
	Vars() int
	Modulus() int
	Eval(x packed.Bits) bool

	// Trace returns the value at x, and the number of tests that x passes.
	Trace(x packed.Bits) (value bool, depth int)
}

// A space is what the hypotheses of one degree share.
type space struct {
	*numbering
	modulus int
	zero    zmod.Span
	images  sync.Pool
}

// An image is an input as a vector of the space.
type image struct {
	input  packed.Bits
	valid  bool
	values packed.Vector
	point  *zmod.Point
}

func newSpace(vars, modulus, degree int) *space {
	s := &space{numbering: newNumbering(vars, degree), modulus: modulus}
	s.zero = zmod.Zero(modulus, s.count())
	s.images.New = func() any { return &image{values: packed.NewVector(s.count() + 64), point: s.zero.NewPoint()} }
	return s
}

// image returns the image of x, which the caller puts back in the pool. A
// counterexample is evaluated twice and then added, and keeps its image, with the
// reduction done, from one step to the next.
func (s *space) image(x packed.Bits) *image {
	im := s.images.Get().(*image)
	if !im.valid || im.input != x {
		im.input, im.valid = x, true
		s.expand(im.values, x)
		im.point.SetBits(im.values[:len(im.values)-1])
	}
	return im
}

// A Hypothesis is an immutable chain of levels. It shares their rows with its
// successors, so making one costs next to nothing; its rules are worked out only
// when someone asks for them.
type Hypothesis struct {
	space  *space
	levels []zmod.Span
	latest packed.Bits // the example that was added last

	once sync.Once
	list *list.List
}

// Vars returns the number of variables.
func (h *Hypothesis) Vars() int { return h.space.vars }

// Modulus returns the modulus.
func (h *Hypothesis) Modulus() int { return h.space.modulus }

// Eval returns the value at x.
func (h *Hypothesis) Eval(x packed.Bits) bool { return valueAt(h.depth(x)) }

// Trace returns the value at x and its depth.
func (h *Hypothesis) Trace(x packed.Bits) (value bool, depth int) {
	depth = h.depth(x)
	return valueAt(depth), depth
}

func valueAt(depth int) bool { return depth%2 == 1 }

// depth returns the number of levels that hold x.
func (h *Hypothesis) depth(x packed.Bits) int {
	im := h.space.image(x)
	defer h.space.images.Put(im)
	return depthIn(h.levels, im.point)
}

// depthIn tries the first few levels in turn, since most inputs stop there.
func depthIn(levels []zmod.Span, x *zmod.Point) int {
	first := min(len(levels), 4)
	for depth, level := range levels[:first] {
		if !level.Contains(x) {
			return depth
		}
	}
	return first + sort.Search(len(levels)-first, func(i int) bool { return !levels[first+i].Contains(x) })
}

// corrected returns a hypothesis that has the given value at x, and the level
// that grew. It returns nil if h already has that value. Only the latest
// hypothesis may be corrected.
func (h *Hypothesis) corrected(x packed.Bits, value bool) (next *Hypothesis, level int) {
	im := h.space.image(x)
	defer h.space.images.Put(im)
	// The last level is the slowest to test, and trying to grow it is a test.
	tested := len(h.levels)
	if tested > 0 && valueAt(tested) == value {
		tested--
	}
	if level = depthIn(h.levels[:tested], im.point); valueAt(level) == value {
		return nil, 0
	}
	span := h.space.zero
	if level < len(h.levels) {
		span = h.levels[level]
	}
	span, grew := span.With(im.point)
	if !grew {
		return nil, 0
	}
	levels := append(slices.Clone(h.levels), span)
	levels[level] = span
	return &Hypothesis{space: h.space, levels: levels[:max(len(h.levels), level+1)], latest: x}, level
}

// Seed returns a number that looks unrelated to those of earlier hypotheses.
func (h *Hypothesis) Seed() uint64 { return uint64(h.length()) * 0x9e3779b97f4a7c15 >> 16 }

// length returns the number of corrections that made h.
func (h *Hypothesis) length() (total int) {
	for _, level := range h.levels {
		total += level.Length()
	}
	return total
}

func (h *Hypothesis) bytes() (total int64) {
	for _, level := range h.levels {
		total += level.Bytes()
	}
	return total
}
