package bounded

import (
	"slices"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/learn/inject/covering"
)

// settle returns the right gate for the wire.
func (s *solver) settle() *table {
	if len(s.wire.facts) == 0 {
		s.gate = nil
	}
	s.wire.conditional = false
	candidates := s.possibleInputs(s.Reduced)
	var proved []int
	live := false
	if over := s.try(candidates, func() { live = s.solveBlock() }); over != nil {
		proved = s.solveInBlocks(without(candidates, s.wire.inputs...), over.side)
	} else if live {
		proved = s.inputs
	} else {
		s.gate = nil
	}
	if s.gate == nil {
		s.Fail(s.breach("no gate of at most %d inputs explains wire %d", s.FanIn, s.id))
	}
	for _, input := range without(proved, s.wire.inputs...) {
		s.wire.inputs = append(s.wire.inputs, input)
		s.wires[input].below = append(s.wires[input].below, s.id)
	}
	return s.gate
}

// try enters a block and works on it, unless an experiment would go over the cap.
func (s *solver) try(candidates []int, work func()) (over *overflow) {
	defer func() {
		switch p := recover().(type) {
		case nil:
		case overflow:
			over = &p
		default:
			panic(p)
		}
	}()
	if s.Reduced || s.capped() {
		s.wire.arrayed = 0
	}
	s.enter(candidates)
	work()
	return nil
}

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
		leads = append(without(leads, s.wire.inputs...), s.wire.inputs...)
		size := max(s.MaxFixed-side-len(leads), strength)
		if design == nil || size < design.MinSize() {
			var ok bool
			if design, ok = covering.NewDesign(len(candidates), strength, size); !ok {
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

		live := false
		over := s.try(block, func() {
			// A set with all but the last input of a full gate has one other wire.
			// If no such wire here is new, it is enough to rule out the other sets.
			if s.gate != nil {
				background, most := slices.Clone(s.randomRow(nil)), s.gate.In[:min(len(s.gate.In), s.FanIn-1)]
				if s.gate == provedFor && len(s.gate.In) == s.FanIn && len(without(block, met...)) == 0 && s.recall(most, background) {
					return
				}
				s.recall(s.gate.In, background)
			}
			live = s.solveBlock()
		})
		if over != nil {
			if size == strength && (s.gate != nil || len(leads) == len(s.wire.inputs)) {
				s.tooTight(over.fixed)
			}
			side, leads = max(over.side, side+1), nil
			continue
		}
		design.Accept()
		if leads = s.inputs; !live {
			continue
		}
		// The true block is among the live ones since the gate last changed.
		if s.gate != provedFor {
			proved, provedFor, met = s.inputs, s.gate, nil
		}
		met = append(met, without(block, met...)...)
		proved = without(proved, without(proved, s.inputs...)...)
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
			s.MaxFixed, s.id, needed, max(needed, s.enoughFixed())))
	}
	s.Fail(fault.Limit("MaxFixed is %d, but wire %d needs an experiment that fixes %d; %d plus %d for each level of depth will do, and so will %d",
		s.MaxFixed, s.id, needed, 2*s.FanIn, s.FanIn-1, s.Wires))
}

// enoughFixed returns a cap that suits any circuit of the promised depth: the side
// wires of a path, the inputs of a gate and one rival set of inputs.
func (c Config) enoughFixed() int {
	return int(min(int64(c.FanIn-1)*int64(min(c.Depth, c.Wires))+2*int64(c.FanIn), int64(c.Wires-1)))
}

// recall asks, for each of some inputs of the gate, two rows that differ only there
// and on which the gate differs. It reports whether the gate fits and that proves
// them all within the block, as it usually does if the gate is right.
func (s *solver) recall(inputs, background []int) bool {
	gate := s.gate
	cell := s.mostSensitive()
	var probes []*fact
	stride := len(gate.Outputs)
	for _, input := range gate.In {
		if stride /= s.Values; slices.Contains(s.inputs, input) || !slices.Contains(inputs, input) {
			continue
		}
		for step := range gate.Outputs {
			from := (cell + step) % len(gate.Outputs)
			to, ok := s.neighbour(from, stride)
			if !ok {
				continue
			}
			for _, ends := range [][2]int{{from, to}, {to, from}} {
				pins := s.assignment(gate.In, ends[0])
				copy(s.row, background)
				setPins(s.row, pins)
				if c := s.isolator(pins, gate.Outputs[ends[0]], gate.Outputs[ends[1]:][:1], s.row); c != nil {
					setPins(background, slices.DeleteFunc(slices.Clone(c.side), func(p pin) bool { return !s.isCandidate.At(p.wire) }))
					probes = append(probes, s.probe(s.row, c))
				}
			}
			break
		}
	}
	s.observe(probes...)
	return s.fits(gate) && s.prove() && len(without(inputs, s.inputs...)) == 0 && s.fits(gate)
}

// neighbour returns a row of the gate's table that differs from a given one in the
// input of that stride, and whose output is in another class.
func (s *solver) neighbour(cell, stride int) (other int, ok bool) {
	s.spend(4 * s.Values)
	for v := range s.Values {
		other = cell + (v-cell/stride%s.Values)*stride
		if !s.wire.class.Same(s.gate.Outputs[cell], s.gate.Outputs[other]) {
			return other, true
		}
	}
	return 0, false
}

// mostSensitive returns a row of the gate's table at which the most inputs matter.
func (s *solver) mostSensitive() (best int) {
	most := 0
	for cell := 0; cell < len(s.gate.Outputs) && most < len(s.gate.In); cell++ {
		count := 0
		for stride := 1; stride < len(s.gate.Outputs); stride *= s.Values {
			if _, ok := s.neighbour(cell, stride); ok {
				count++
			}
		}
		if count > most {
			best, most = cell, count
		}
	}
	return best
}
