package paths

import (
	"encoding/binary"
	"slices"

	"github.com/querylearn/querylearn/internal/fault"
	"github.com/querylearn/querylearn/internal/network"
	"github.com/querylearn/querylearn/internal/packed"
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
	cells, ok := network.TableSize(l.Values, len(wires))
	if !ok {
		l.Fail(fault.Limit("telling the candidate inputs of a wire apart needs a table of more than %d rows; set FanIn to zero", network.MaxTable))
	}
	return cells
}

// read narrows each row of a table on a live set until no context separates the
// values that remain. It reports false if the set turns out not to be live.
func (s *solver) read(inputs []int) bool {
	const rowsAtOnce = 1024
	groups, _ := s.byCell(inputs)
	total := s.cells(inputs)
	for start := 0; start < total; start += rowsAtOnce {
		var cells []int
		var values [][]int
		for cell := start; cell < min(start+rowsAtOnce, total); cell++ {
			cells, values = append(cells, cell), append(values, allowed(s.alphabet, groups[cell]...))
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
				if values[i] = allowed(values[i], f); len(values[i]) == 0 {
					return false
				}
			}
		}
	}
	return true
}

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
