package bounded

import (
	"slices"

	"github.com/querylearn/querylearn/internal/learn/inject"
	"github.com/querylearn/querylearn/internal/learn/search"
)

// prove turns conflicts among the facts into proved inputs. Shortcuts can leave a
// conflict that several inputs would explain equally. It reports false if none would.
func (s *solver) prove() bool {
	for failures := 0; failures < maxBisections && s.overflow == nil; {
		conflicts := s.conflicts(s.inputs)
		if len(conflicts) == 0 {
			break
		}
		room, others := s.FanIn-len(s.inputs), s.others(s.inputs)
		c, suspects := s.closest(conflicts, others, room)
		if room <= 0 || len(suspects) == 0 {
			return false
		}
		before := len(s.facts)
		if len(suspects) > 1 && len(c) == 2 {
			suspects = s.bisect(c[0], c[1], suspects)
		}
		switch {
		case len(suspects) == 1:
			if !s.Capped() {
				s.prior.Record(s.id, suspects[0], others)
				s.prior.Groups[suspects[0]] = max(s.prior.Groups[suspects[0]], spotted)
			}
			s.inputs = append(s.inputs, suspects[0])
		case len(s.facts) == before:
			failures = maxBisections
		default:
			failures++
		}
	}
	return s.overflow == nil
}

// bisect narrows the suspects of two facts that allow no common value, by walking
// from one row to the other along the path of the first. It cannot tell that path's
// side wires apart, so they come last.
func (s *solver) bisect(from, to *fact, suspects []int) []int {
	order := inject.Without(suspects, from.path.Sides...)
	if other := inject.Without(suspects, to.path.Sides...); len(other) > len(order) {
		from, to, order = to, from, other
	}
	movable := len(order)
	s.prior.Sort(s.id, order)
	for _, w := range suspects {
		if slices.Contains(from.path.Sides, w) {
			order = append(order, w)
		}
	}

	b := search.Bisection{High: len(order)}
	for !b.Done() && b.Low < movable {
		at := min(b.Low+s.prior.Halve(s.id, order[b.Low:b.High]), movable)
		from.Experiment.Unpack(s.row)
		for _, w := range order[:at] {
			s.row[w] = to.At(w)
		}
		f := s.probe(s.row, from.path)
		if !s.observe(f) {
			break
		}
		b.Narrow(at, f.Answer == from.Answer)
	}
	return order[b.Low:b.High]
}
