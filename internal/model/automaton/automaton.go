// Package automaton holds multiplicity automata for Boolean functions. Such an
// automaton reads some of the variables once each, in a fixed order, and is true
// when its value in a prime field is not zero.
//
// Its states lie in cuts, and each layer of edges joins one cut to the next.
// States are numbered from zero in each cut, and the first cut has only the
// start state.
package automaton

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/querylearn/querylearn/internal/algebra/gf"
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/bdd"
)

// An Edge leads to a state of the next cut. Its weight is not zero.
type Edge struct{ To, Weight int32 }

// A Layer holds the edges that read one variable. It is immutable.
type Layer struct {
	Var    int
	Width  int     // the number of states that it leads to
	starts []int32 // of the edges for each state and bit, and then their end
	edges  []Edge
}

// States returns the number of states that the layer leaves from.
func (l *Layer) States() int { return len(l.starts) / 2 }

// Edges returns the edges that leave a state on a bit.
func (l *Layer) Edges(state, bit int) []Edge {
	return l.edges[l.starts[2*state+bit]:l.starts[2*state+bit+1]]
}

// NewLayer returns the layer in which row(state, bit) has the weights of the
// edges to each of width states.
func NewLayer(variable, states, width int, row func(state, bit int) gf.Vector) *Layer {
	l := &Layer{Var: variable, Width: width, starts: make([]int32, 1, 2*states+1)}
	for i := range 2 * states {
		for to, weight := range row(i/2, i%2).Nonzero() {
			l.edges = append(l.edges, Edge{int32(to), int32(weight)})
		}
		l.starts = append(l.starts, int32(len(l.edges)))
	}
	return l
}

// An Automaton is immutable and, but for EvalAll, safe for concurrent use. It is
// made either of layers or of a decision diagram, and derives the other form when
// needed.
type Automaton struct {
	Field *gf.Field

	source  *bdd.Diagram // nil if made of layers
	layers  []*Layer
	final   []int
	expand  sync.Once // sets layers and final from source
	reduced *bdd.Diagram
	reduce  sync.Once

	scratch sync.Pool
	calls   atomic.Int32
	fast    atomic.Pointer[func(packed.Bits) bool]

	batched int // queries given to EvalAll
	lanes   *bdd.Lanes
}

// New returns the automaton with the given layers, which read different
// variables, and a final weight for each state of the last cut.
func New(field *gf.Field, layers []*Layer, final []int) *Automaton {
	return &Automaton{Field: field, layers: layers, final: final}
}

// FromDiagram returns the automaton whose value is 1 where d is true.
func FromDiagram(field *gf.Field, d *bdd.Diagram) *Automaton {
	return &Automaton{Field: field, source: d}
}

// Layers returns the layers and the final weights. Do not change them.
func (a *Automaton) Layers() (layers []*Layer, final []int) {
	if a.source != nil {
		a.expand.Do(func() { a.layers, a.final = expand(a.Diagram()) })
	}
	return a.layers, a.final
}

// Order returns the variables that are read, in order.
func (a *Automaton) Order() []int {
	if a.source != nil {
		return slices.Clone(a.Diagram().Order)
	}
	order := make([]int, len(a.layers))
	for i, l := range a.layers {
		order[i] = l.Var
	}
	return order
}

// Size returns the number of states, and the most in one cut.
func (a *Automaton) Size() (states, width int) {
	layers, _ := a.Layers()
	states, width = 1, 1
	for _, l := range layers {
		states, width = states+l.Width, max(width, l.Width)
	}
	return states, width
}

// A Builder makes an automaton edge by edge, one layer at a time.
type Builder struct {
	field  *gf.Field
	layers []*Layer
	arcs   []arc // of the last layer
}

type arc struct {
	row int32 // twice the state, plus the bit
	Edge
}

// NewBuilder starts an automaton over a prime field.
func NewBuilder(field *gf.Field) *Builder { return &Builder{field: field} }

// Read starts a layer that reads a new variable and leads to width states.
func (b *Builder) Read(variable, width int) {
	b.closeLayer()
	b.layers = append(b.layers, &Layer{Var: variable, Width: width})
}

// Add adds an edge to the current layer. The weight is an element of the field,
// and the weights of parallel edges are summed.
func (b *Builder) Add(from, bit, to, weight int) {
	b.arcs = append(b.arcs, arc{int32(2*from + bit), Edge{int32(to), int32(weight)}})
}

// Finish returns the automaton, given a weight for each state of the last cut.
func (b *Builder) Finish(final []int) *Automaton {
	b.closeLayer()
	return New(b.field, b.layers, final)
}

func (b *Builder) closeLayer() {
	if len(b.layers) == 0 {
		return
	}
	l, states := b.layers[len(b.layers)-1], 1
	if len(b.layers) > 1 {
		states = b.layers[len(b.layers)-2].Width
	}
	slices.SortFunc(b.arcs, func(x, y arc) int { return cmp.Or(cmp.Compare(x.row, y.row), cmp.Compare(x.To, y.To)) })
	l.starts = make([]int32, 2*states+1)
	for i := 0; i < len(b.arcs); {
		first, weight := b.arcs[i], 0
		for ; i < len(b.arcs) && b.arcs[i].row == first.row && b.arcs[i].To == first.To; i++ {
			weight = b.field.Add(weight, int(b.arcs[i].Weight))
		}
		if weight != 0 {
			l.edges = append(l.edges, Edge{first.To, int32(weight)})
			l.starts[first.row+1]++
		}
	}
	for i := range 2 * states {
		l.starts[i+1] += l.starts[i]
	}
	b.arcs = b.arcs[:0]
}
