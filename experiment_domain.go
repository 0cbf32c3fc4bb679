package querylearn

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/circuit"
	"github.com/querylearn/querylearn/internal/session"
)

// experimentDomain returns the experiments on circuits of the given size. The number
// of values is zero if they are analog, mixed is nil if every wire has them all, and
// maxFixed is zero if there is no cap.
func experimentDomain[V Value](wires, values int, mixed circuit.Levels, maxFixed int) domain[Experiment[V], V] {
	capped := maxFixed > 0 && maxFixed < wires
	if !capped {
		maxFixed = wires
	}
	s := &experimentSpace[V]{wires: wires, values: values, mixed: mixed, maxFixed: maxFixed}
	top := V(max(values-1, 1))
	d := domain[Experiment[V], V]{
		Domain: session.Domain[V]{
			Name:   fmt.Sprintf("experiments %d %d", wires, values),
			Size:   math.Inf(1),
			Nth:    s.nth,
			Sample: s.sample,
			Stored: func(query string) bool {
				return packed.Experiment[V](query).Valid(wires, top) && s.admit(Experiment[V]{packed.Experiment[V](query)}) == nil
			},
			CheckAnswer: func(a V) error { return checkAnswer(a, top) },
		},
		admit:  s.admit,
		encode: func(e Experiment[V]) string { return string(e.data) },
		decode: func(query string) Experiment[V] { return Experiment[V]{packed.Experiment[V](query)} },
	}
	if mixed != nil {
		d.Name += fmt.Sprint(" ", mixed)
	}
	if packed.Analog[V]() {
		d.Distance = func(a, b V) float64 { return math.Abs(float64(a - b)) }
	} else if !capped { // trying every experiment under a cap would prove nothing about the rest
		d.Size = 1
		for wire := 0; wire < wires && !math.IsInf(d.Size, 1); wire++ {
			d.Size *= float64(s.level(wire) + 1)
		}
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

func checkAnswer[V Value](answer, top V) error {
	if !(answer >= 0 && answer <= top) {
		return fault.Invalid("the answer is %v, but the output carries 0 to %v", answer, top)
	}
	return nil
}

// An experimentSpace vets, enumerates and samples the experiments of a domain.
type experimentSpace[V Value] struct {
	wires, values, maxFixed int
	mixed                   circuit.Levels

	arena    packed.Arena
	row      []V
	shuffled []int
}

// level returns the number of values of a wire, or zero if it is analog.
func (s *experimentSpace[V]) level(wire int) int {
	if s.mixed == nil {
		return s.values
	}
	return s.mixed[wire]
}

func (s *experimentSpace[V]) admit(e Experiment[V]) error {
	for wire, v := range e.All() {
		if wire < 0 || wire >= s.wires {
			return fault.Invalid("the experiment fixes wire %d, but the wires are 0 to %d", wire, s.wires-1)
		}
		if top := V(max(s.level(wire)-1, 1)); !(v >= 0 && v <= top) {
			return fault.Invalid("the experiment fixes wire %d to %v, but it carries 0 to %v", wire, v, top)
		}
	}
	return nil
}

func (s *experimentSpace[V]) nth(i int) string {
	s.row = s.row[:0]
	for wire := 0; i > 0; wire++ {
		choices := s.level(wire) + 1
		s.row, i = append(s.row, V(i%choices-1)), i/choices
	}
	return string(packed.PackRow(&s.arena, s.row))
}

// sample fixes a uniformly chosen number of wires to uniformly chosen values.
func (s *experimentSpace[V]) sample(rng *rand.Rand) string {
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
			s.row[wire] = V(rng.IntN(s.level(wire)))
		}
	}
	return string(packed.PackRow(&s.arena, s.row))
}
