package bounded

// This file chooses a solver's contexts and turns rows into experiments.

import (
	"encoding/binary"
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
)

// separable reports whether some of the values are in another class than the first.
func (s *solver) separable(values []int) bool {
	s.spend(20 + len(values))
	return slices.ContainsFunc(values, func(v int) bool { return !s.wire.class.Same(v, values[0]) })
}

// splitter returns a context that splits some values well, or nil if none splits
// them. The more rows it will serve, the harder it looks.
func (s *solver) splitter(pins []pin, values []int, rows int) *context {
	if !s.separable(values) {
		return nil
	}
	key := contextKey(values, true)
	best := s.contexts[key]
	if best != nil && best.allows(pins) {
		return best
	}
	tries := 1
	if best == nil && len(values) > 2 {
		tries += min(rows*len(values)/s.Values/4, 16)
	}
	best, least := nil, 0
	for range tries {
		c := s.find(request{pins: pins, values: values, split: len(values) > 2})
		if c == nil {
			return nil
		}
		cost, count := 0, map[int]int{}
		for _, v := range values { // the experiments that will follow, roughly
			count[c.response[v]]++
			cost += [...]int{0, 8, 5}[min(count[c.response[v]]-1, 2)]
		}
		if s.capped() {
			cost += len(c.side) * len(values)
		}
		if best == nil || cost < least {
			best, least = c, cost
		}
		if cost == 0 {
			break
		}
	}
	if s.contexts[key] == nil {
		s.contexts[key] = best
	}
	return best
}

// isolator returns a context that separates a value from many of its rivals and
// changes little of a row, or nil if none separates it from any.
func (s *solver) isolator(pins []pin, value int, rivals, row []int) *context {
	values := append([]int{value}, rivals...)
	key := contextKey(values, false)
	if c := s.contexts[key]; c != nil && c.allows(pins) &&
		!slices.ContainsFunc(c.side, func(p pin) bool { return s.isCandidate.At(p.wire) && row[p.wire] != p.value }) {
		return c
	}
	c := s.find(request{pins: pins, values: values, prefer: func(w int) int {
		if s.isCandidate.At(w) {
			return row[w]
		}
		return packed.Free
	}})
	if c != nil {
		s.contexts[key] = c
	}
	return c
}

func contextKey(values []int, split bool) string {
	if len(values) == 2 { // the two aims coincide
		values, split = []int{slices.Min(values), slices.Max(values)}, false
	}
	key := []byte{0}
	if split {
		key[0] = 1
	}
	for _, v := range values {
		key = binary.AppendUvarint(key, uint64(v))
	}
	return string(key)
}

// find searches for a context and records what its success or failure shows.
func (s *solver) find(r request) *context {
	r.wire = s.id
	c := s.search.find(r)
	if c == nil {
		s.wire.conditional = true
		return nil
	}
	for _, w := range c.path {
		if !s.below.At(w) {
			s.wire.below = append(s.wire.below, w)
			s.markBelow(w)
		}
	}
	return c
}

// randomRow returns a row with random candidates, apart from the pins. Like every
// row here it is the learner's scratch space, and lasts until the task next pauses
// for answers.
func (s *solver) randomRow(pins []pin) []int {
	copy(s.row, s.background)
	rng, values := s.Rand(), uint64(s.Values)
	var bits uint64
	for i, w := range s.candidates {
		if i%2 == 0 {
			bits = rng.Uint64()
		}
		s.row[w], bits = int(uint64(uint32(bits))*values>>32), bits>>32
	}
	setPins(s.row, pins)
	return s.row
}

func setPins(row []int, pins []pin) {
	for _, p := range pins {
		row[p.wire] = p.value
	}
}

// An overflow is the panic that leaves a block when an experiment is over the cap.
type overflow struct{ fixed, side int }

// probe returns the experiment that puts a row in a context, as a fact that awaits
// its answer. It changes the row to match.
func (s *solver) probe(row []int, c *context) *fact {
	setPins(row, c.side)
	for _, w := range c.path {
		row[w] = packed.Free
	}
	s.spend(4 * len(row))
	f := &fact{e: packed.PackRow(&s.arena, row), context: c}
	if s.capped() && f.e.Len() > s.MaxFixed {
		panic(overflow{f.e.Len(), len(c.side)})
	}
	return f
}

// observe asks some probes, which makes them facts.
func (s *solver) observe(probes ...*fact) {
	if len(probes) == 0 {
		return
	}
	experiments := make([]experiment, len(probes))
	for i, f := range probes {
		experiments[i] = f.e
	}
	for i, answer := range s.ask(experiments) {
		s.spend(100 + s.Values)
		f := probes[i]
		if f.answer, f.e = answer, s.Shared(f.e); !slices.Contains(f.context.response, answer) {
			s.Fail(s.breach("an experiment contradicts the gates below wire %d", s.id))
		}
		if !s.known[f.e] {
			s.known[f.e] = true
			s.facts, s.wire.facts = append(s.facts, f), append(s.wire.facts, f)
			s.hold(1, 64+f.context.unheld)
			f.context.unheld = 0
		}
	}
}
