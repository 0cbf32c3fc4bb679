package bounded

import (
	"slices"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/learn/inject"
	"github.com/querylearn/querylearn/internal/learn/search"
	"github.com/querylearn/querylearn/internal/model/circuit"
)

// A solver settles one wire. Under a cap it does so one block of candidates at a
// time, and what it proves there holds only if the block has all the true inputs.
type solver struct {
	*learner
	id   int
	wire *wire
	ask  asker

	alphabet []int
	below    packed.Vector // the wire's own part of descendants
	paths    map[string]*path

	gate    *table // nil if the facts refute it
	checked bool   // each row of the gate is settled for the gate's own inputs

	// The block.
	candidates  []int
	isCandidate packed.Vector
	background  []int // a row with the values of the other wires
	inputs      []int // proved
	facts       []*fact
	known       map[experiment]bool
	overflow    *overflow // if not nil, the block must be given up
}

func (l *learner) newSolver(w int, ask asker) *solver {
	x := &l.wires[w]
	return &solver{
		learner: l, id: w, wire: x, ask: ask, gate: x.gate, inputs: slices.Clone(x.inputs),
		alphabet: search.Range(l.Levels[w]), below: l.descendants[w], paths: map[string]*path{},
	}
}

// settle returns the right gate for the wire.
func (s *solver) settle() *table {
	if len(s.wire.facts) == 0 {
		s.gate = nil
	}
	s.wire.conditional = false
	candidates := s.possibleInputs(s.Reduced)
	s.enter(candidates)
	var proved []int
	switch {
	case s.solveBlock():
		proved = s.inputs
	case s.overflow != nil:
		proved = s.solveInBlocks(inject.Without(candidates, s.wire.inputs...), s.overflow.side)
	default:
		s.gate = nil
	}
	if s.gate == nil {
		s.Fail(s.breach("no gate of at most %d inputs explains wire %d", s.FanIn, s.id))
	}
	for _, input := range inject.Without(proved, s.wire.inputs...) {
		s.wire.inputs = append(s.wire.inputs, input)
		s.provePath(input, s.id)
	}
	return s.gate
}

// possibleInputs returns the wires that the wire may read. In a reduced circuit it
// cannot read what a descendant reads (AACR lemma 4).
func (s *solver) possibleInputs(reduced bool) (wires []int) {
	barred := slices.Clone(s.below)
	for d := range s.below.Ones() {
		for _, input := range s.wires[d].inputs {
			if reduced && !slices.Contains(s.wire.inputs, input) {
				barred.Set(input, true)
			}
		}
	}
	wires = make([]int, 0, s.Wires-barred.Weight())
	for w := range s.Wires {
		if !barred.At(w) {
			wires = append(wires, w)
		}
	}
	return wires
}

// enter starts a block.
func (s *solver) enter(candidates []int) {
	s.candidates, s.inputs = candidates, slices.Clone(s.wire.inputs)
	s.facts, s.known, s.overflow = nil, map[experiment]bool{}, nil
	s.isCandidate, s.background = packed.NewVector(s.Wires), s.NewRow()
	if s.Reduced || s.Capped() {
		s.wire.arrayed = 0
	}
	for _, w := range candidates {
		s.isCandidate.Set(w, true)
	}
	if s.Capped() {
		return
	}
	// Fixing the wires that the promise makes irrelevant lets the audit reuse these
	// experiments.
	for w := range s.background {
		if !s.below.At(w) {
			s.background[w] = s.Rand().IntN(s.Levels[w])
		}
	}
	for _, f := range s.wire.facts {
		s.facts, s.known[f.Experiment] = append(s.facts, f), true
	}
}

// others returns the candidates that are not among some wires.
func (s *solver) others(wires []int) []int {
	s.spend(5 * len(s.candidates))
	return slices.DeleteFunc(inject.Without(s.candidates, wires...), s.below.At)
}

// solveBlock makes the gate right if the block holds the true inputs. It keeps a
// gate that it cannot refute. It reports false if the block has no live set, or
// overflows.
func (s *solver) solveBlock() bool {
	for s.overflow == nil {
		live := s.prove() && !slices.ContainsFunc(s.inputs, s.below.At)
		var cores [][]int
		if live {
			s.cores(s.inputs, s.others(s.inputs), func(core []int) bool {
				cores = append(cores, core)
				return true
			})
		}
		if s.gate != nil && !s.fits(s.gate) {
			s.gate = nil
		}
		if len(cores) == 0 {
			return false
		}
		for _, w := range cores[0] {
			if !slices.Contains(s.inputs, w) && !slices.ContainsFunc(cores, func(core []int) bool { return !slices.Contains(core, w) }) {
				s.inputs = append(s.inputs, w)
			}
		}
		if s.gate == nil {
			if inputs := s.choose(cores); s.read(inputs) {
				s.gate, s.checked = s.tabulate(inputs), true
			}
		} else if !slices.ContainsFunc(cores, func(core []int) bool { return !s.certify(core) }) {
			s.checked = true
			return true
		}
	}
	return false
}

// choose returns the smallest core, preferring those that make no cycle.
func (s *solver) choose(cores [][]int) []int {
	if len(cores) == 1 {
		return cores[0]
	}
	downstream := s.downstream(s.id)
	cost := func(core []int) int {
		if slices.ContainsFunc(core, downstream.At) {
			return s.FanIn + len(core)
		}
		return len(core)
	}
	return slices.MinFunc(cores, func(a, b []int) int { return cost(a) - cost(b) })
}

// cells returns the number of assignments to some wires.
func (l *learner) cells(wires []int) int {
	cells, ok := l.Levels.Of(wires).Rows()
	if !ok {
		l.Fail(fault.Limit("telling the candidate inputs of a wire apart needs a table of more than %d rows; set FanIn to zero", circuit.MaxTable))
	}
	return cells
}

// read narrows each row of a table on a live set until no path separates the
// values that remain. It reports false if the set turns out not to be live.
func (s *solver) read(inputs []int) bool {
	groups := s.byCell(new(grouping), inputs)
	total := s.cells(inputs)
	for start := 0; start < total; start += rowsAtOnce {
		var cells []int
		var values [][]int
		for cell := start; cell < min(start+rowsAtOnce, total); cell++ {
			s.spend(s.Values)
			cells, values = append(cells, cell), append(values, allowed(s.alphabet, groups.of(cell)...))
		}
		for len(cells) > 0 {
			var probes []*fact
			for i, cell := range cells {
				pins := s.assignment(inputs, cell)
				if c := s.splitter(pins, values[i]); c != nil {
					cells[len(probes)], values[len(probes)] = cell, values[i]
					probes = append(probes, s.probe(s.randomRow(pins), c))
				}
			}
			if !s.observe(probes...) {
				return false
			}
			cells = cells[:len(probes)]
			for i, f := range probes {
				values[i] = f.Narrow(values[i])
				if len(values[i]) == 0 {
					return false
				}
			}
		}
	}
	return true
}
