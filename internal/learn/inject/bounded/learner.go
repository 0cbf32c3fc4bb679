// Package bounded learns a discrete circuit of bounded fan-in from experiments
// alone, by distinguishing paths.
//
// It works from the output upward. A context for a wire is a path of free wires
// to the output, with the side wires that the path reads fixed. Once the wires
// below are settled, the hypothesis predicts the target's answer for each value
// that the wire may have, so one experiment gives a fact: on this row, the wire's
// value is one of these.
//
// A set of wires is live while some table on it fits every fact, as the true
// inputs always do. A wire is settled when, for every live set within the fan-in
// and every assignment to it, the facts exclude each value that some context
// tells from the gate's own. If every wire that the output reads is settled, the
// hypothesis answers every experiment as the target does (see package equiv).
//
// The live sets are never listed. They are the supersets of a few cores, usually
// just the inputs proved so far, and a covering array deals with them all at once.
package bounded

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/learn/inject/covering"
	"github.com/querylearn/querylearn/internal/model/circuit"
	"github.com/querylearn/querylearn/internal/session"
)

type (
	experiment = packed.Experiment[int]
	table      = circuit.Table
)

// A Run is a session whose hypotheses are discrete networks.
type Run = session.Run[experiment, int, *circuit.Network[int]]

// A Config describes the target. Only Depth and Shortcuts may be zero, which
// promises nothing; FanIn may be too if there is one wire.
type Config struct {
	Wires, Values, Output   int
	FanIn, Depth, Shortcuts int
	Reduced                 bool
	MaxFixed                int
}

// capped reports whether MaxFixed rules out any experiment that leaves a wire free.
func (c Config) capped() bool { return c.MaxFixed < c.Wires-1 }

// A wire holds what is known of one wire. Facts and proofs are about the target,
// so they outlast every change of the hypothesis.
type wire struct {
	gate    *table
	facts   []*fact
	inputs  []int // proved to be inputs
	below   []int // proved to be descendants; so are theirs
	stage   stage
	arrayed int // one more than the size of the last core given a covering array

	// The view of the hypothesis below the wire, which its contexts come from.
	readers  []int
	class    circuit.Partition // no context separates values of one class
	distance int               // fewest side wires on a path to the output
	viewed   int               // when the view was computed, by learner.clock
	changed  int               // when the view or the gate last changed

	settled bool
	// A settled gate is right up to these classes. If it is conditional, it also
	// relies on some context not existing, so any change below unsettles it.
	settledTo   circuit.Partition
	conditional bool
}

type learner struct {
	*Run
	Config
	wires []wire
	model *circuit.Network[int]
	clock int

	prior   prior
	search  search
	arrays  map[[2]int]covering.Array
	gambles int // random arrays used, each of which may miss

	arena packed.Arena
	row   []int // the experiment being made

	// Scratch space that no task keeps while it waits for answers.
	unpacked []int
	sums     []uint64
	spare    []*gapSpace
	groups   grouping

	held int64 // bytes
	effort
}

// Learn runs the algorithm to its end.
func Learn(r *Run, cfg Config) {
	l := &learner{Run: r, Config: cfg, arrays: map[[2]int]covering.Array{}}
	l.hold(cfg.Wires, 400)
	l.wires, l.row, l.unpacked = make([]wire, cfg.Wires), make([]int, cfg.Wires), make([]int, cfg.Wires)
	l.search = newSearch(l)
	zero := circuit.Constant(0)
	for w := range l.wires {
		l.wires[w].gate = zero
	}
	for l.assemble(); ; l.assemble() {
		wave := l.wave()
		if len(wave) == 0 {
			break
		}
		l.solve(wave)
	}

	connected := make([]bool, l.Wires)
	for _, w := range l.model.Cone() {
		connected[w] = true
	}
	for w := range l.wires {
		if !connected[w] {
			l.wires[w].gate, l.wires[w].inputs = zero, nil
		}
	}
	l.assemble()
	l.finish()
}

// hold declares that more memory is about to be taken.
func (l *learner) hold(count, bytesEach int) {
	l.held += int64(count) * int64(bytesEach)
	l.Hold(l.held)
}

// assemble proposes the current gates.
func (l *learner) assemble() {
	gates := make([]circuit.Gate[int], l.Wires)
	for w := range gates {
		gates[w] = l.wires[w].gate
	}
	model, err := circuit.New(l.Values, l.Output, gates)
	if _, cyclic := errors.AsType[*circuit.CycleError](err); cyclic {
		l.untangle()
		l.assemble()
		return
	}
	l.Must(err)
	l.model = model
	l.Propose(model)
	l.Poll()
}

// wave returns the shallowest unsettled wires, whose descendants are all settled.
// A wire first met through a shortcut is deeper than it seems. Going by depth keeps
// its ancestors from being learned early, when they have far more candidates.
func (l *learner) wave() (wave []int) {
	readers, depth := make([][]int, l.Wires), make([]int, l.Wires)
	order := slices.Clone(l.model.Cone())
	for _, w := range slices.Backward(order) {
		for _, input := range l.wires[w].gate.In {
			readers[input] = append(readers[input], w)
			depth[input] = max(depth[input], depth[w]+1)
		}
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(depth[a]-depth[b], a-b) })
	for _, w := range order {
		if len(wave) > 0 && depth[w] > depth[wave[0]] {
			break
		}
		x := &l.wires[w]
		slices.Sort(readers[w])
		if x.viewed == 0 || !slices.Equal(x.readers, readers[w]) ||
			slices.ContainsFunc(x.readers, func(r int) bool { return l.wires[r].changed > x.viewed }) {
			l.look(w, readers[w])
		}
		if !x.settled {
			wave = append(wave, w)
		}
	}
	return wave
}

// look brings the view of a wire up to date.
func (l *learner) look(w int, readers []int) {
	x := &l.wires[w]
	x.readers, x.class, x.distance = readers, nil, 0
	if w != l.Output {
		x.class, x.distance = make(circuit.Partition, l.Values), l.Wires
	}
	for _, r := range readers {
		reader := &l.wires[r]
		x.class = x.class.Split(reader.gate, w, reader.class)
		x.distance = min(x.distance, reader.distance+len(reader.gate.In)-1)
		l.spend(len(reader.gate.Outputs))
	}
	x.settled = x.settled && !x.conditional && x.settledTo.Refines(x.class)
	l.clock++
	x.viewed, x.changed = l.clock, l.clock
}

// solve settles the wires of a wave side by side. The hypothesis stands still
// until they are all done, since their contexts come from it.
func (l *learner) solve(wave []int) {
	l.search.reset()
	for _, w := range wave {
		l.wires[w].stage = reached
	}
	gates := make([]*table, len(wave))
	l.together(len(wave), func(i int, ask asker) { gates[i] = l.newSolver(wave[i], ask).settle() })
	for i, w := range wave {
		x := &l.wires[w]
		l.setGate(w, gates[i])
		x.settled, x.settledTo = true, x.class
	}
}

func (l *learner) setGate(w int, gate *table) {
	if x := &l.wires[w]; gate != x.gate {
		l.hold(len(gate.Outputs)-len(x.gate.Outputs), 8)
		l.clock++
		x.gate, x.changed, x.settled = gate, l.clock, false
	}
}

// untangle removes the cycles that a choice among equally good inputs can make.
// It places each wire after its inputs. When none can be placed, one of them has
// another live set among the placed wires, if the promise is true.
func (l *learner) untangle() {
	placed := make([]bool, l.Wires)
	unplaced := func(w int) bool { return !placed[w] }
	place := func(refit bool) (progress bool) {
		for w := range l.wires {
			l.spend(1)
			x := &l.wires[w]
			if !placed[w] && !slices.ContainsFunc(x.gate.In, unplaced) {
				placed[w], progress = true, true
			} else if refit && !placed[w] && !slices.ContainsFunc(x.inputs, unplaced) {
				if gate := l.newSolver(w, nil).refit(unplaced); gate != nil {
					l.setGate(w, gate)
					placed[w] = true
					return true
				}
			}
		}
		return progress
	}
	for place(false) || place(true) {
	}
	if w := slices.Index(placed, false); w >= 0 {
		l.Fail(l.breach("wire %d seems to depend on a cycle", w))
	}
}

// breach returns the error for something that the promise rules out.
func (l *learner) breach(format string, args ...any) error {
	advice := fmt.Sprintf("raise FanIn from %d or set it to zero", l.FanIn)
	if l.Reduced {
		advice = "clear Reduced, or " + advice
	}
	return fault.Promise("%s; %s, and check that the target has no feedback", fmt.Sprintf(format, args...), advice)
}
