package bounded

import (
	"slices"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/base/packed"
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
	below    packed.Vector // the wire and its proved descendants
	contexts map[string]*context

	gate    *table // nil if the facts refute it
	checked bool   // each row of the gate is settled for the gate's own inputs

	// The block.
	candidates  []int
	isCandidate packed.Vector
	background  []int // a row with the values of the other wires
	inputs      []int // proved
	facts       []*fact
	known       map[experiment]bool
}

func (l *learner) newSolver(w int, ask asker) *solver {
	x := &l.wires[w]
	s := &solver{
		learner: l, id: w, wire: x, ask: ask, gate: x.gate, inputs: slices.Clone(x.inputs),
		below: packed.NewVector(l.Wires), contexts: map[string]*context{},
	}
	for v := range l.Values {
		s.alphabet = append(s.alphabet, v)
	}
	s.markBelow(w)
	return s
}

// markBelow adds a wire and its proved descendants to below.
func (s *solver) markBelow(w int) {
	s.below.Set(w, true)
	for queue := []int{w}; len(queue) > 0; queue = queue[1:] {
		s.spend(20)
		for _, d := range s.wires[queue[0]].below {
			if !s.below.At(d) {
				s.below.Set(d, true)
				queue = append(queue, d)
			}
		}
	}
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
	s.spend(10 * s.Wires)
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
	s.facts, s.known = nil, map[experiment]bool{}
	s.isCandidate, s.background = packed.NewVector(s.Wires), packed.NewRow[int](s.Wires)
	s.spend(10 * s.Wires)
	for _, w := range candidates {
		s.isCandidate.Set(w, true)
	}
	if s.capped() {
		return
	}
	// Fixing the wires that the promise makes irrelevant lets the audit reuse these
	// experiments.
	for w := range s.background {
		if !s.below.At(w) {
			s.background[w] = s.Rand().IntN(s.Values)
		}
	}
	for _, f := range s.wire.facts {
		s.facts, s.known[f.e] = append(s.facts, f), true
	}
}

// others returns the candidates that are not among some wires.
func (s *solver) others(wires []int) []int {
	s.spend(5 * len(s.candidates))
	return slices.DeleteFunc(without(s.candidates, wires...), s.below.At)
}

// solveBlock makes the gate right if the block holds the true inputs. It keeps a
// gate that it cannot refute. It reports false if the block has no live set.
func (s *solver) solveBlock() bool {
	for {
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
}

// choose returns the smallest core, preferring those that make no cycle.
func (s *solver) choose(cores [][]int) []int {
	if len(cores) == 1 {
		return cores[0]
	}
	descendants := packed.NewVector(s.Wires)
	s.descend(s.id, func(w int) { descendants.Set(w, true) })
	cost := func(core []int) int {
		if slices.ContainsFunc(core, descendants.At) {
			return s.FanIn + len(core)
		}
		return len(core)
	}
	return slices.MinFunc(cores, func(a, b []int) int { return cost(a) - cost(b) })
}

// cells returns the number of assignments to some wires.
func (l *learner) cells(wires []int) int {
	cells, ok := circuit.Uniform(l.Values, len(wires)).Rows()
	if !ok {
		l.Fail(fault.Limit("telling the candidate inputs of a wire apart needs a table of more than %d rows; set FanIn to zero", circuit.MaxTable))
	}
	return cells
}

// read narrows each row of a table on a live set until no context separates the
// values that remain. It reports false if the set turns out not to be live.
func (s *solver) read(inputs []int) bool {
	const rowsAtOnce = 1024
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
				if c := s.splitter(pins, values[i], total); c != nil {
					cells[len(probes)], values[len(probes)] = cell, values[i]
					probes = append(probes, s.probe(s.randomRow(pins), c))
				}
			}
			s.observe(probes...)
			cells = cells[:len(probes)]
			for i, f := range probes {
				s.spend(2 * len(values[i]))
				if values[i] = allowed(values[i], f); len(values[i]) == 0 {
					return false
				}
			}
		}
	}
	return true
}
