package bounded

import (
	"slices"

	"github.com/querylearn/querylearn/internal/base/intern"
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/learn/inject"
)

// This file chooses a solver's paths and turns rows into experiments.

// splitter returns a path that splits some values well, or nil if none splits them.
func (s *solver) splitter(pins []pin, values []int) *path {
	if !slices.ContainsFunc(values, func(v int) bool { return !s.wire.class.Same(v, values[0]) }) {
		return nil
	}
	key := pathKey(values, true)
	if p := s.paths[key]; p != nil && p.allows(pins) {
		return p
	}
	p := s.find(request{pins: pins, values: values, split: len(values) > 2})
	if s.paths[key] == nil {
		s.paths[key] = p
	}
	return p
}

// isolator returns a path that separates a value from many of its rivals and
// changes little of a row, or nil if none separates it from any.
func (s *solver) isolator(pins []pin, value int, rivals, row []int) *path {
	values := append([]int{value}, rivals...)
	key := pathKey(values, false)
	if p := s.paths[key]; p != nil && p.allows(pins) && s.displaced(p, row) == nil {
		return p
	}
	p := s.find(request{pins: pins, values: values, prefer: func(w int) int {
		if s.isCandidate.At(w) {
			return row[w]
		}
		return packed.Free
	}})
	if p != nil {
		s.paths[key] = p
	}
	return p
}

// displaced returns the candidates that a path would move from their values in a row.
func (s *solver) displaced(p *path, row []int) (wires []int) {
	for i, w := range p.Sides {
		if s.isCandidate.At(w) && row[w] != p.Values[i] {
			wires = append(wires, w)
		}
	}
	return wires
}

func pathKey(values []int, split bool) string {
	if len(values) == 2 { // the two aims coincide
		values, split = []int{slices.Min(values), slices.Max(values)}, false
	}
	key := []byte{0}
	if split {
		key[0] = 1
	}
	return string(intern.AppendKey(key, values...))
}

// find searches for a path and records what its success or failure shows.
func (s *solver) find(r request) *path {
	r.wire = s.id
	p := s.search.find(r)
	if p == nil {
		s.wire.conditional = true
		return nil
	}
	for _, w := range p.Wires {
		s.provePath(s.id, w)
	}
	return p
}

// randomRow returns a row with random candidates, apart from the pins. Like every
// row here it is the learner's scratch space, and lasts until the task next pauses
// for answers.
func (s *solver) randomRow(pins []pin) []int {
	copy(s.row, s.background)
	rng := s.Rand()
	for _, w := range s.candidates {
		s.row[w] = rng.IntN(s.Levels[w])
	}
	setPins(s.row, pins)
	return s.row
}

func setPins(row []int, pins []pin) {
	for _, p := range pins {
		row[p.wire] = p.value
	}
}

// An overflow describes an experiment that is over the cap.
type overflow struct{ fixed, side int }

// probe returns the experiment that reads a row through a path, as a fact that awaits
// its answer. It changes the row to match.
func (s *solver) probe(row []int, p *path) *fact {
	s.spend(10 * len(row))
	f := &fact{inject.Fact{Experiment: s.Pack(p.Apply(row)), Responses: p.responses}, p}
	if s.Capped() && s.overflow == nil && f.Experiment.Len() > s.MaxFixed {
		s.overflow = &overflow{f.Experiment.Len(), len(p.Sides)}
	}
	return f
}

// observe asks some probes, which makes them facts. It reports false instead if one
// was over the cap.
func (s *solver) observe(probes ...*fact) bool {
	if s.overflow != nil || len(probes) == 0 {
		return s.overflow == nil
	}
	experiments := make([]experiment, len(probes))
	for i, f := range probes {
		experiments[i] = f.Experiment
	}
	for i, answer := range s.ask(experiments) {
		f := probes[i]
		f.Answer, f.Experiment = answer, s.Shared(f.Experiment)
		if f.Least() < 0 {
			s.Fail(s.breach("an experiment contradicts the gates below wire %d", s.id))
		}
		if !s.known[f.Experiment] {
			s.known[f.Experiment] = true
			s.facts, s.wire.facts = append(s.facts, f), append(s.wire.facts, f)
			s.Reserve(1, 88+f.path.unheld)
			f.path.unheld = 0
		}
	}
	return true
}
