package bounded

import (
	"errors"
	"fmt"
	"slices"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/learn/inject"
	"github.com/querylearn/querylearn/internal/model/circuit"
)

type (
	experiment = packed.Experiment[int]
	table      = circuit.Table
)

// A wire holds what is known of one wire. Facts and proofs are about the target,
// so they outlast every change of the hypothesis.
type wire struct {
	gate    *table
	facts   []*fact
	inputs  []int // proved to be inputs
	arrayed int   // one more than the size of the last core given a covering array

	// The view of the hypothesis below the wire, which its paths come from.
	readers  []int
	class    circuit.Partition // no path separates values of one class
	distance int               // fewest side wires on a path to the output
	viewed   int               // when the view was computed, by learner.clock
	changed  int               // when the view or the gate last changed

	settled bool
	// A settled gate is right up to these classes. If it is conditional, it also
	// relies on some path not existing, so any change below unsettles it.
	settledTo   circuit.Partition
	conditional bool
}

// The groups of the prior. The wires that are in neither are in group 0.
const (
	spotted = 1 // some wire reads it
	reached = 2 // its own gate has been sought
)

type learner struct {
	*inject.Target[int]
	wires       []wire
	descendants inject.Descendants
	model       *circuit.Network[int]
	clock       int

	prior        *inject.Prior
	search       *pathSearch
	randomArrays int // used so far; each may miss

	work  int   // not yet charged
	pause asker // of the running task, if any

	// Scratch space that no task keeps while it waits for answers.
	row, unpacked []int
	sums          []uint64
	groups        grouping
}

func newLearner(t *inject.Target[int]) *learner {
	t.Reserve(t.Wires, 400)
	l := &learner{
		Target: t, wires: make([]wire, t.Wires), descendants: inject.NewDescendants(t),
		prior: inject.NewPrior(t.Wires), row: t.NewRow(), unpacked: t.NewRow(),
	}
	l.search = newPathSearch(l)
	zero := circuit.Constant(0)
	for w := range l.wires {
		l.wires[w].gate = zero
	}
	return l
}

// Learn runs the algorithm to its end. FanIn must be set, unless there is one wire.
func Learn(t *inject.Target[int]) {
	l := newLearner(t)
	l.assemble()
	for wave := l.wave(); len(wave) > 0; wave = l.wave() {
		l.solve(wave)
		l.assemble()
	}
	l.finish()
}

// assemble proposes the current gates.
func (l *learner) assemble() {
	gates := l.Connected(func(w int) circuit.Gate[int] { return l.wires[w].gate }, circuit.Unknown{})
	model, err := circuit.NewMixed(l.Levels, l.Output, gates)
	if _, cyclic := errors.AsType[*circuit.CycleError](err); cyclic {
		l.breakCycles()
		l.assemble()
		return
	}
	l.Must(err)
	l.model = model
	l.Propose(model)
	l.spend(200 * l.Wires)
}

// wave returns the shallowest unsettled wires, whose descendants are all settled.
// A wire first met through a shortcut is deeper than it seems. Going by depth keeps
// its ancestors from being learned early, when they have far more candidates.
func (l *learner) wave() (wave []int) {
	readers, depth := make([][]int, l.Wires), l.model.Depths()
	order := slices.Sorted(slices.Values(l.model.Cone()))
	for _, w := range order {
		for _, input := range l.wires[w].gate.In {
			readers[input] = append(readers[input], w)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return depth[a] - depth[b] })
	for _, w := range order {
		if len(wave) > 0 && depth[w] > depth[wave[0]] {
			break
		}
		x := &l.wires[w]
		if x.viewed == 0 || !slices.Equal(x.readers, readers[w]) ||
			slices.ContainsFunc(x.readers, func(r int) bool { return l.wires[r].changed > x.viewed }) {
			l.updateView(w, readers[w])
		}
		if !x.settled {
			wave = append(wave, w)
		}
	}
	return wave
}

func (l *learner) updateView(w int, readers []int) {
	x := &l.wires[w]
	x.readers, x.class, x.distance = readers, nil, 0
	if w != l.Output {
		x.class, x.distance = make(circuit.Partition, l.Levels[w]), l.Wires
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

// downstream returns the descendants of a wire in the hypothesis. Its view must be up
// to date.
func (l *learner) downstream(from int) packed.Vector {
	seen := packed.NewVector(l.Wires)
	for queue := []int{from}; len(queue) > 0; queue = queue[1:] {
		for _, reader := range l.wires[queue[0]].readers {
			if !seen.At(reader) {
				seen.Set(reader, true)
				queue = append(queue, reader)
			}
		}
	}
	return seen
}

// solve settles the wires of a wave side by side. The hypothesis stands still
// until they are all done, since their paths come from it.
func (l *learner) solve(wave []int) {
	l.search.reset()
	for _, w := range wave {
		l.prior.Groups[w] = reached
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
		l.Reserve(len(gate.Outputs)-len(x.gate.Outputs), 8)
		l.clock++
		x.gate, x.changed, x.settled = gate, l.clock, false
	}
}

// breakCycles removes the cycles that a choice among equally good inputs can make.
// It places each wire after its inputs. When none can be placed, one of them has
// another live set among the placed wires, if the promise is true.
func (l *learner) breakCycles() {
	placed := make([]bool, l.Wires)
	unplaced := func(w int) bool { return !placed[w] }
	place := func(refit bool) (progress bool) {
		l.spend(l.Wires)
		for w := range l.wires {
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

// provePath records that the target has a path between two wires.
func (l *learner) provePath(from, to int) {
	if !l.descendants.Prove(from, to) {
		l.Fail(l.breach("wires %d and %d each seem to affect the other", from, to))
	}
}

// breach returns the error for something that the promise rules out.
func (l *learner) breach(format string, args ...any) error {
	advice := fmt.Sprintf("raise FanIn from %d or set it to zero", l.FanIn)
	if l.Reduced {
		advice = "clear Reduced, or " + advice
	}
	return fault.Promise("%s; %s; if the target has feedback, use NewNetworkLearner or Netlist.Unroll", fmt.Sprintf(format, args...), advice)
}
