package inject

import (
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/circuit"
	"github.com/querylearn/querylearn/internal/session"
)

// A Target is the circuit being learned, as an engine sees it: a session that answers
// experiments, and what the caller said about it.
type Target[V packed.Value] struct {
	*session.Run[packed.Experiment[V], V, *circuit.Network[V]]
	Config

	// Reserved is the memory that the engine's tables take, in bytes.
	Reserved int64

	arena    packed.Arena
	computed int64
}

// NewRow returns a row in which every wire is free.
func (t *Target[V]) NewRow() []V { return packed.NewRow[V](t.Wires) }

// Pack returns the experiment of a row.
func (t *Target[V]) Pack(row []V) packed.Experiment[V] { return packed.PackRow(&t.arena, row) }

// Unpack returns a new row for an experiment.
func (t *Target[V]) Unpack(e packed.Experiment[V]) []V {
	row := make([]V, t.Wires)
	e.Unpack(row)
	return row
}

// Shed frees random wires of a row, other than those to keep, until it fixes at most
// the given number. It reports whether that was possible.
func (t *Target[V]) Shed(row []V, most int, keep func(wire int) bool) bool {
	excess := packed.CountFixed(row) - most
	if excess <= 0 {
		return true
	}
	for _, wire := range t.Rand().Perm(t.Wires) {
		if excess > 0 && row[wire] != packed.Free && !keep(wire) {
			row[wire] = packed.Free
			excess--
		}
	}
	return excess == 0
}

// Reserve adds to the memory that the engine's tables take.
func (t *Target[V]) Reserve(count, bytesEach int) {
	t.Reserved += int64(count) * int64(bytesEach)
	t.Hold(t.Reserved)
}

// Charge spends work, in nanoseconds, from the run's budget. The work on a large
// circuit grows with its experiments however easy it is, so that part is free.
func (t *Target[V]) Charge(work int64, advice string) {
	t.computed += work
	t.Spend(max(t.computed-workPerExperiment*int64(t.Asked())-t.Work(), 0), advice)
}

// Connected returns the gates of a model. The wires that the output reads have those
// given. The rest are unknown, since no experiment shows what they do.
func (t *Target[V]) Connected(gate func(wire int) circuit.Gate[V], unknown circuit.Gate[V]) []circuit.Gate[V] {
	gates := slices.Repeat([]circuit.Gate[V]{unknown}, t.Wires)
	seen := packed.NewVector(t.Wires)
	for queue := []int{t.Output}; len(queue) > 0; queue = queue[1:] {
		if wire := queue[0]; !seen.At(wire) {
			seen.Set(wire, true)
			gates[wire] = gate(wire)
			queue = append(queue, gates[wire].Inputs()...)
		}
	}
	return gates
}
