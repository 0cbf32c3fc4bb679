package bounded

import (
	"slices"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/learn/inject"
	"github.com/querylearn/querylearn/internal/learn/inject/covering"
)

// solveInBlocks settles the wire with few wires fixed, and returns its proved
// inputs. The wires outside a block are left free, so that a grandparent can pass
// for an input. But every block takes in the inputs of the current gate, and some
// block has all the true ones. There the gate becomes right, and then no later
// block can refute it.
func (s *solver) solveInBlocks(candidates []int, side int) (proved []int) {
	strength := min(s.FanIn-len(s.wire.inputs), len(candidates))
	var design *covering.Design
	var leads []int // wires that mattered in the last block
	var provedFor *table
	var met []int // wires that have shared a solved block with the inputs of provedFor
	for design == nil || !design.Done() {
		if s.gate != nil {
			leads = s.gate.In
		}
		leads = append(inject.Without(leads, s.wire.inputs...), s.wire.inputs...)
		size := max(s.MaxFixed-side-len(leads), strength)
		if design == nil || size < design.MinSize() {
			design = covering.NewDesign(len(candidates), strength, size)
			if design == nil {
				s.Fail(fault.Limit("with MaxFixed at %d, wire %d alone needs millions of experiments; raise it", s.MaxFixed, s.id))
			}
		}
		block := slices.Clone(leads)
		for _, i := range design.Propose(size) {
			if !slices.Contains(leads, candidates[i]) {
				block = append(block, candidates[i])
			}
		}
		s.spend(20 * len(candidates))

		s.enter(block)
		nothingNew := s.gate == provedFor && len(inject.Without(block, met...)) == 0
		live := !s.review(nothingNew) && s.solveBlock()
		if over := s.overflow; over != nil {
			if size == strength && (s.gate != nil || len(leads) == len(s.wire.inputs)) {
				s.tooTight(over.fixed)
			}
			side, leads = max(over.side, side+1), nil
			continue
		}
		design.Accept()
		leads = s.inputs
		if !live {
			continue
		}
		// The true block is among the live ones since the gate last changed.
		if s.gate != provedFor {
			proved, provedFor, met = s.inputs, s.gate, nil
		}
		met = append(met, inject.Without(block, met...)...)
		proved = inject.Without(proved, inject.Without(proved, s.inputs...)...)
	}
	if s.gate != provedFor {
		s.gate = nil
	}
	return proved
}

// tooTight ends a run whose cap cannot decide a wire.
func (s *solver) tooTight(needed int) {
	if s.Depth > 0 {
		s.Fail(fault.Limit("MaxFixed is %d, but wire %d needs an experiment that fixes %d; %d will do for the whole circuit",
			s.MaxFixed, s.id, needed, max(needed, EnoughFixed(&s.Config))))
	}
	s.Fail(fault.Limit("MaxFixed is %d, but wire %d needs an experiment that fixes %d; %d plus %d for each level of depth will do, and so will %d",
		s.MaxFixed, s.id, needed, 2*s.FanIn, s.FanIn-1, s.Wires))
}

// review proves the inputs of the current gate again in a new block. It reports true if
// the block needs no more. A set with all but the last input of a full gate has one
// other wire, so if no wire here is new, it is enough to rule out the other sets.
func (s *solver) review(nothingNew bool) (done bool) {
	if s.gate == nil {
		return false
	}
	background := slices.Clone(s.randomRow(nil))
	if nothingNew && len(s.gate.In) == s.FanIn && s.recall(s.gate.In[:s.FanIn-1], background) {
		return true
	}
	s.recall(s.gate.In, background)
	return false
}

// recall asks, for each of some inputs of the gate, two rows that differ only there
// and on which the gate differs. It reports whether the gate fits and that proves
// them all within the block, as it usually does if the gate is right.
func (s *solver) recall(inputs, background []int) bool {
	gate := s.gate
	var probes []*fact
	for _, input := range inject.Without(inputs, s.inputs...) {
		cells := s.sensitiveCells(input)
		for i, cell := range cells {
			pins := s.assignment(gate.In, cell)
			copy(s.row, background)
			setPins(s.row, pins)
			if p := s.isolator(pins, gate.Outputs[cell], []int{gate.Outputs[cells[1-i]]}, s.row); p != nil {
				for _, w := range s.displaced(p, background) {
					background[w] = p.Side(w)
				}
				probes = append(probes, s.probe(s.row, p))
			}
		}
	}
	return s.observe(probes...) && s.fits(gate) && s.prove() && len(inject.Without(inputs, s.inputs...)) == 0 && s.fits(gate)
}

// sensitiveCells returns two rows of the gate's table that differ only in one input and
// whose outputs are in different classes, or none.
func (s *solver) sensitiveCells(input int) []int {
	k, outputs := slices.Index(s.gate.In, input), s.gate.Outputs
	stride, _ := s.gate.Levels[k+1:].Rows()
	for cell := range outputs {
		if cell/stride%s.gate.Levels[k] > 0 && !s.wire.class.Same(outputs[cell-stride], outputs[cell]) {
			return []int{cell - stride, cell}
		}
	}
	return nil
}
