package list

import (
	"slices"
	"sort"
	"sync"

	"github.com/querylearn/querylearn/internal/algebra/zmod"
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/logic"
)

// A Model is a decision list in either form: a [Chain] or a [List].
type Model interface {
	Vars() int
	Modulus() int
	Eval(x packed.Bits) bool

	// Trace returns the value at x, and the number of tests that x passes.
	Trace(x packed.Bits) (value bool, depth int)

	// List returns the model as rules, and Exceeds whether they would have more
	// than so many terms.
	List() *List
	Exceeds(terms int) bool

	Lower(g *logic.Graph, inputs []logic.Lit) logic.Lit
}

// A space is what the chains of one degree share.
type space struct {
	monomials *numbering
	modulus   int
	zero      zmod.Span
	images    sync.Pool
}

// An image is an input as a vector of the space.
type image struct {
	input  packed.Bits
	valid  bool
	values packed.Vector
	point  *zmod.Point
}

func newSpace(vars, modulus, degree int) *space {
	s := &space{monomials: newNumbering(vars, degree), modulus: modulus}
	s.zero = zmod.Zero(modulus, s.monomials.count())
	s.images.New = func() any {
		return &image{values: packed.NewVector(s.monomials.count() + 64), point: s.zero.NewPoint()}
	}
	return s
}

// image returns the image of x, which the caller puts back in the pool. A
// counterexample is evaluated twice and then added, and keeps its image, with the
// reduction done, from one step to the next.
func (s *space) image(x packed.Bits) *image {
	im := s.images.Get().(*image)
	if !im.valid || im.input != x {
		im.input, im.valid = x, true
		s.monomials.expand(im.values, x)
		im.point.SetBits(im.values[:len(im.values)-1])
	}
	return im
}

// A Chain is a decision list as a nested difference of submodules (GT theorem 12).
// An input stands for the vector of the values of its monomials. The submodules,
// each inside the one before, are called levels. The depth of an input is the number
// of levels that hold it, and odd depth means true.
//
// A chain is immutable. It shares its rows with its successors, so making one costs
// next to nothing; its rules are worked out only when someone asks for them.
type Chain struct {
	space  *space
	levels []zmod.Span
	latest packed.Bits // the example that was added last

	once sync.Once
	list *List
}

// NewChain returns the chain of no levels, which is false everywhere.
func NewChain(vars, modulus, degree int) *Chain {
	return &Chain{space: newSpace(vars, modulus, degree)}
}

// Degree returns the highest degree of a monomial.
func (h *Chain) Degree() int { return h.space.monomials.degree }

// Levels returns the submodules, which the caller must not change.
func (h *Chain) Levels() []zmod.Span { return h.levels }

// Vars returns the number of variables.
func (h *Chain) Vars() int { return h.space.monomials.vars }

// Modulus returns the modulus.
func (h *Chain) Modulus() int { return h.space.modulus }

// Eval returns the value at x.
func (h *Chain) Eval(x packed.Bits) bool { return ValueAt(h.Depth(x)) }

// Trace returns the value at x and its depth.
func (h *Chain) Trace(x packed.Bits) (value bool, depth int) {
	depth = h.Depth(x)
	return ValueAt(depth), depth
}

// ValueAt returns the value of the inputs of a depth.
func ValueAt(depth int) bool { return depth%2 == 1 }

// Depth returns the number of levels that hold x.
func (h *Chain) Depth(x packed.Bits) int {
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

// Corrected returns a chain that has the given value at x, and the level
// that grew. It returns nil if h already has that value. Only the latest
// chain may be corrected.
func (h *Chain) Corrected(x packed.Bits, value bool) (next *Chain, level int) {
	im := h.space.image(x)
	defer h.space.images.Put(im)
	// The last level is the slowest to test, and trying to grow it is a test.
	tested := len(h.levels)
	if tested > 0 && ValueAt(tested) == value {
		tested--
	}
	level = depthIn(h.levels[:tested], im.point)
	if ValueAt(level) == value {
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
	return &Chain{space: h.space, levels: levels[:max(len(h.levels), level+1)], latest: x}, level
}

// Seed returns a number that looks unrelated to those of earlier chains.
func (h *Chain) Seed() uint64 { return uint64(h.Length()) * 0x9e3779b97f4a7c15 >> 16 }

// Length returns the number of corrections that made h.
func (h *Chain) Length() (total int) {
	for _, level := range h.levels {
		total += level.Length()
	}
	return total
}

// Bytes returns the memory that the levels take.
func (h *Chain) Bytes() (total int64) {
	for _, level := range h.levels {
		total += level.Bytes()
	}
	return total
}
