package bounded

import (
	"cmp"
	"slices"
)

// prove turns conflicts among the facts into proved inputs. Shortcuts can leave a
// conflict that several inputs would explain equally. It reports false if none would.
func (s *solver) prove() bool {
	const patience = 12
	for failures := 0; failures < patience; {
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
		} else if len(suspects) > 1 {
			s.transplant(c, suspects)
		}
		if len(suspects) == 1 {
			if !s.capped() {
				s.prior.record(s.wires, suspects[0], others)
			}
			s.inputs = append(s.inputs, suspects[0])
		} else if failures++; len(s.facts) == before {
			break
		}
	}
	return true
}

// mixture returns the probe that is the experiment of one fact with the values that
// another gives some wires, unless its context needs them.
func (s *solver) mixture(f, other *fact, wires []int) *fact {
	f.e.Unpack(s.row)
	for _, w := range wires {
		s.row[w] = other.at(w)
	}
	return s.probe(s.row, f.context)
}

// transplant repeats the first row of a conflict in the contexts of its other facts.
// That gives a conflict of just two, or else one in which only side wires differ.
func (s *solver) transplant(c conflict, suspects []int) {
	var probes []*fact
	for _, f := range c[1:] {
		probes = append(probes, s.mixture(f, c[0], suspects))
	}
	s.observe(probes...)
}

// bisect narrows the suspects of two facts that allow no common value, by walking
// from one row to the other in the context of the first. It cannot tell that
// context's side wires apart.
func (s *solver) bisect(from, to *fact, suspects []int) []int {
	beside := func(f *fact) (wires []int) {
		for _, p := range f.context.side {
			if _, found := slices.BinarySearch(suspects, p.wire); found {
				wires = append(wires, p.wire)
			}
		}
		return wires
	}
	slices.Sort(suspects)
	stuck := beside(from)
	if other := beside(to); len(other) < len(stuck) {
		from, to, stuck = to, from, other
	}
	order := without(suspects, stuck...)
	movable := len(order)
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(s.wires[a].stage, s.wires[b].stage) })
	order = append(order, stuck...)

	low, high := 0, len(order) // moving order[:low] keeps the answer, and order[:high] would not
	for high-low > 1 && low < movable {
		middle := min(low+s.prior.halve(s.wires, order[low:high]), movable)
		f := s.mixture(from, to, order[:middle])
		if s.observe(f); f.answer == from.answer {
			low = middle
		} else {
			high = middle
		}
	}
	return order[low:high]
}

// A stage says how far the learner has come with a wire.
type stage uint8

const (
	unseen  stage = iota
	spotted       // some wire reads it
	reached       // its own gate has been sought
	stages
)

// A prior learns how the chance that a candidate is an input depends on its stage.
// Neighbouring gates tend to share inputs, which saves a few steps of each search.
type prior struct{ inputs, candidates [stages]int64 }

func (p *prior) record(wires []wire, input int, candidates []int) {
	for _, w := range candidates {
		p.candidates[wires[w].stage]++
	}
	p.inputs[wires[input].stage]++
	wires[input].stage = max(wires[input].stage, spotted)
}

// halve returns the length of the proper prefix of some suspects that is nearest to
// having half their weight.
func (p *prior) halve(wires []wire, suspects []int) int {
	var weight [stages]int64
	for i := range weight {
		weight[i] = 1 + (p.inputs[i]+1)<<28/(p.candidates[i]+int64(len(wires)))
	}
	var excess int64 // of the rest over the prefix
	for _, w := range suspects {
		excess += weight[wires[w].stage]
	}
	length := 0
	for ; length < len(suspects)-1 && (length == 0 || excess > weight[wires[suspects[length]].stage]); length++ {
		excess -= 2 * weight[wires[suspects[length]].stage]
	}
	return length
}
