package automaton

import (
	"math/bits"
	"sync"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/bdd"
)

// Most hypotheses are evaluated a few times and some millions of times, so faster
// evaluators are prepared only after these numbers of calls.
const (
	callsBeforePacking       = 1 << 4
	callsBeforeDeterminizing = 1 << 12
)

// Eval reports whether the value on x is not zero. It follows one path of a diagram if
// it can, and otherwise carries a vector of weights through the layers.
func (a *Automaton) Eval(x packed.Bits) bool {
	if a.calls.Load() < callsBeforeDeterminizing {
		switch calls := a.calls.Add(1); {
		case calls == callsBeforePacking && a.source == nil && a.Field.Order() == 2:
			a.fast.CompareAndSwap(nil, new(a.packedEvaluator()))
		case calls == callsBeforeDeterminizing && a.smallDiagram() != nil:
			a.fast.Store(new(a.Diagram().Eval))
		}
	}
	if fast := a.fast.Load(); fast != nil {
		return (*fast)(x)
	}
	if a.source != nil {
		return a.source.Eval(x)
	}
	return a.Value(x) != 0
}

// EvalAll is [Automaton.Eval] for each query. It must not be called concurrently
// with itself.
func (a *Automaton) EvalAll(qs []packed.Bits, answers []bool) {
	if a.batched < callsBeforeDeterminizing {
		a.batched += len(qs)
		if a.batched >= callsBeforeDeterminizing && a.smallDiagram() != nil {
			a.lanes = a.Diagram().Lanes()
		}
	}
	if a.lanes != nil {
		a.lanes.EvalAll(qs, answers)
		return
	}
	for i, q := range qs {
		answers[i] = a.Eval(q)
	}
}

// smallDiagram returns the reduced diagram, or nil if that would be slow to make.
func (a *Automaton) smallDiagram() *bdd.Diagram {
	if a.source != nil && a.source.Size() > maxDiagramStates {
		return nil
	}
	return a.Diagram()
}

// A stepper multiplies sparse vectors of state weights by layers.
type stepper struct {
	prime   uint64
	sums    []uint64 // by state; zero between steps
	touched []int32
	vectors [2][]Edge // for Value
}

func (a *Automaton) newStepper() *stepper {
	_, width := a.Size()
	return &stepper{prime: uint64(a.Field.Order()), sums: make([]uint64, width)}
}

// step appends to dst the weights that follow those of src on a bit.
func (s *stepper) step(dst, src []Edge, l *Layer, bit int) []Edge {
	sums, touched := s.sums, s.touched[:0]
	for _, from := range src {
		for _, e := range l.Edges(int(from.To), bit) {
			sum := sums[e.To]
			if sum == 0 {
				touched = append(touched, e.To)
			} else if sum >= 1<<63 {
				sum %= s.prime
			}
			sums[e.To] = sum + uint64(from.Weight)*uint64(e.Weight)
		}
	}
	for _, state := range touched {
		if weight := sums[state] % s.prime; weight != 0 {
			dst = append(dst, Edge{state, int32(weight)})
		}
		sums[state] = 0
	}
	s.touched = touched
	return dst
}

// weigh returns the value of some weights on the last cut.
func (a *Automaton) weigh(weights []Edge, final []int) int {
	value := 0
	for _, e := range weights {
		value = a.Field.Add(value, a.Field.Mul(int(e.Weight), final[e.To]))
	}
	return value
}

func bitOf(x packed.Bits, variable int) int {
	if x.At(variable) {
		return 1
	}
	return 0
}

// Value returns the element of the field that the automaton computes on x.
func (a *Automaton) Value(x packed.Bits) int {
	s, ok := a.scratch.Get().(*stepper)
	if !ok {
		s = a.newStepper()
	}
	defer a.scratch.Put(s)
	layers, final := a.Layers()
	now, next := append(s.vectors[0][:0], Edge{0, 1}), s.vectors[1]
	for _, l := range layers {
		now, next = s.step(next[:0], now, l, bitOf(x, l.Var)), now
	}
	s.vectors = [2][]Edge{now, next}
	return a.weigh(now, final)
}

// A packedLayer is a layer over F2 whose edges are grouped into words.
type packedLayer struct {
	variable, words int
	starts          []int32
	groups          []edgeGroup
}

type edgeGroup struct {
	word int32
	mask uint64
}

func packLayer(l *Layer) packedLayer {
	p := packedLayer{variable: l.Var, words: packed.Words(l.Width), starts: make([]int32, 1, len(l.starts))}
	for row := range 2 * l.States() {
		first := len(p.groups)
		for _, e := range l.Edges(row/2, row%2) {
			if len(p.groups) == first || p.groups[len(p.groups)-1].word != e.To>>6 {
				p.groups = append(p.groups, edgeGroup{word: e.To >> 6})
			}
			p.groups[len(p.groups)-1].mask |= 1 << (e.To & 63)
		}
		p.starts = append(p.starts, int32(len(p.groups)))
	}
	return p
}

// packedEvaluator evaluates an automaton over F2 with a bit for each state, which on
// a dense one is many times faster than [Automaton.Value].
func (a *Automaton) packedEvaluator() func(packed.Bits) bool {
	layers := make([]packedLayer, len(a.layers))
	for i, l := range a.layers {
		layers[i] = packLayer(l)
	}
	final := a.Field.VectorOf(a.final...).Bits()
	_, width := a.Size()
	words := packed.Words(width)
	pool := sync.Pool{New: func() any { return new(make([]uint64, 2*words)) }}
	return func(x packed.Bits) bool {
		scratch := pool.Get().(*[]uint64)
		defer pool.Put(scratch)
		now, next := (*scratch)[:1], (*scratch)[words:]
		now[0] = 1
		for i := range layers {
			l := &layers[i]
			starts := l.starts[bitOf(x, l.variable):]
			next = next[:l.words]
			clear(next)
			for w, word := range now {
				for ; word != 0; word &= word - 1 {
					row := 2 * (w<<6 | bits.TrailingZeros64(word))
					for _, g := range l.groups[starts[row]:starts[row+1]] {
						next[g.word] ^= g.mask
					}
				}
			}
			now, next = next, now
		}
		return packed.Vector(now).Dot(final) == 1
	}
}
