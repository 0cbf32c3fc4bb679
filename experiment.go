package querylearn

import (
	"bytes"
	"encoding/json"
	"fmt"
	"iter"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/session"
)

// Value is what a wire carries: an int from 0 to one less than the alphabet
// size, or a float64 in [0, 1].
type Value interface{ int | float64 }

// An Experiment fixes some wires to values and leaves the rest free. It is
// immutable, takes space only for the fixed wires, and compares with ==. The
// zero Experiment fixes none.
type Experiment[V Value] struct{ data packed.Experiment[V] }

// NewExperiment returns the experiment that fixes the given wires.
func NewExperiment[V Value](fixed map[int]V) Experiment[V] {
	wires := slices.Sorted(maps.Keys(fixed))
	return Experiment[V]{packed.PackFixed(new(packed.Arena), wires, func(wire int) V { return fixed[wire] })}
}

// Len returns the number of fixed wires.
func (e Experiment[V]) Len() int { return e.data.Len() }

// At returns the value of a wire and whether the wire is fixed.
func (e Experiment[V]) At(wire int) (v V, fixed bool) { return e.data.At(wire) }

// All yields the fixed wires in increasing order, with their values.
func (e Experiment[V]) All() iter.Seq2[int, V] { return e.data.All() }

// Equal reports whether e == f.
func (e Experiment[V]) Equal(f Experiment[V]) bool { return e == f }

// String returns a form such as "{2:1 5:0}".
func (e Experiment[V]) String() string { return string(e.format("%d:%v", ' ')) }

func (e Experiment[V]) format(entry string, separator byte) []byte {
	b := []byte{'{'}
	for wire, v := range e.All() {
		if len(b) > 1 {
			b = append(b, separator)
		}
		b = fmt.Appendf(b, entry, wire, v)
	}
	return append(b, '}')
}

// MarshalJSON encodes e as an object from wire numbers to values.
func (e Experiment[V]) MarshalJSON() ([]byte, error) {
	for wire, v := range e.All() {
		if math.IsNaN(float64(v)) || math.IsInf(float64(v), 0) {
			return nil, fault.Invalid("wire %d is fixed to %v", wire, v)
		}
	}
	return e.format(`"%d":%v`, ','), nil
}

// UnmarshalJSON replaces *e with the experiment that data encodes. A wire whose
// value is null is free.
func (e *Experiment[V]) UnmarshalJSON(data []byte) error {
	if string(bytes.TrimSpace(data)) == "null" {
		return nil
	}
	var listed map[int]*V
	if err := json.Unmarshal(data, &listed); err != nil {
		return fault.Invalid("experiment: %w", err)
	}
	fixed := make(map[int]V, len(listed))
	for _, wire := range slices.Sorted(maps.Keys(listed)) {
		if v := listed[wire]; v != nil {
			if wire < 0 || *v < 0 {
				return fault.Invalid("experiment: wire %d is fixed to %v; neither may be negative", wire, *v)
			}
			fixed[wire] = *v
		}
	}
	*e = NewExperiment(fixed)
	return nil
}

// experimentDomain returns the experiments on circuits of the given size. The
// number of values is zero if they are analog, and maxFixed if there is no cap.
func experimentDomain[V Value](wires, values, maxFixed int) domain[Experiment[V], V] {
	top := V(max(values-1, 1))
	capped := maxFixed > 0 && maxFixed < wires
	if !capped {
		maxFixed = wires
	}
	source := &experimentSource[V]{wires: wires, values: values, maxFixed: maxFixed}
	d := domain[Experiment[V], V]{
		Domain: session.Domain[V]{
			Name:   fmt.Sprintf("experiments %d %d", wires, values),
			Size:   math.Inf(1),
			Nth:    source.nth,
			Sample: source.sample,
			Stored: func(query string) bool { return packed.Experiment[V](query).Valid(wires, top) },
			CheckAnswer: func(a V) error {
				if !(a >= 0 && a <= top) {
					return fault.Invalid("the answer is %v, but a wire carries 0 to %v", a, top)
				}
				return nil
			},
		},
		admit: func(e Experiment[V]) error {
			if wire, found := e.data.Misfit(wires, top); found {
				v, _ := e.At(wire)
				return fault.Invalid("the experiment fixes wire %d to %v, but the wires are 0 to %d and carry 0 to %v", wire, v, wires-1, top)
			}
			return nil
		},
		encode: func(e Experiment[V]) string { return string(e.data) },
		decode: func(query string) Experiment[V] { return Experiment[V]{packed.Experiment[V](query)} },
	}
	if packed.Analog[V]() {
		d.Distance = func(a, b V) float64 { return math.Abs(float64(a - b)) }
	} else if !capped { // trying every experiment under a cap would prove nothing about the rest
		d.Size = math.Pow(float64(values+1), float64(wires))
	}
	if capped {
		d.Admit = func(query string) error {
			if fixed := packed.Experiment[V](query).Len(); fixed > maxFixed {
				return fault.Limit("an experiment would fix %d wires, and MaxFixed is %d", fixed, maxFixed)
			}
			return nil
		}
	}
	return d
}

// An experimentSource enumerates and samples a domain.
type experimentSource[V Value] struct {
	wires, values, maxFixed int

	arena    packed.Arena
	row      []V
	shuffled []int
}

func (s *experimentSource[V]) nth(i int) string {
	s.row = s.row[:0]
	for ; i > 0; i /= s.values + 1 {
		s.row = append(s.row, V(i%(s.values+1)-1))
	}
	return string(packed.PackRow(&s.arena, s.row))
}

// sample fixes a uniformly chosen number of wires to uniformly chosen values.
func (s *experimentSource[V]) sample(rng *rand.Rand) string {
	s.row, s.shuffled = s.row[:0], s.shuffled[:0]
	for wire := range s.wires {
		s.row, s.shuffled = append(s.row, packed.Free), append(s.shuffled, wire)
	}
	for i := range rng.IntN(s.maxFixed + 1) {
		j := i + rng.IntN(s.wires-i)
		wire := s.shuffled[j]
		s.shuffled[j] = s.shuffled[i]
		if packed.Analog[V]() {
			s.row[wire] = V(rng.Float64())
		} else {
			s.row[wire] = V(rng.IntN(s.values))
		}
	}
	return string(packed.PackRow(&s.arena, s.row))
}
