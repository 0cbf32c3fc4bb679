// Package equiv decides whether two discrete circuits answer every experiment
// alike.
//
// They do unless some wire has a witness: an experiment that fixes its inputs in
// both circuits, on which its two gates differ, and in which the target's output
// tells their two values apart. (In a minimal counterexample, the first free
// wire is the same in both circuits and has one.) So equal gates need no work,
// and each other wire needs a miter of the target against itself with that one
// gate replaced.
package equiv

import (
	"context"
	"errors"
	"math/rand/v2"
	"reflect"
	"slices"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/circuit"
)

// ErrOpaque says that no difference was found, but that some gate from outside
// the library is too wide to examine in full.
var ErrOpaque = errors.New("a gate is too wide to tabulate")

type view = circuit.Network[int]

type comparison struct {
	ctx       context.Context
	h, target *view
	values    int
	toward    []int               // the next wire on a shortest path to the output
	class     []circuit.Partition // see classify
	tables    []*circuit.Table    // of the target's gates, as they are needed
	row       []int
	rng       *rand.Rand
}

// Differ looks for an experiment on which two circuits with the same number of
// wires differ. The experiment fixes little more than the inputs along one path.
func Differ(ctx context.Context, h, target *view) (e packed.Experiment[int], found bool, err error) {
	for wire := range h.Wires() {
		if a, b := h.Level(wire), target.Level(wire); a != b {
			return "", false, fault.Invalid("cannot compare circuits in which wire %d has %d levels and %d", wire, a, b)
		}
	}
	c := &comparison{
		ctx: ctx, h: h, target: target, values: h.Values(),
		tables: make([]*circuit.Table, h.Wires()),
		row:    packed.NewRow[int](h.Wires()),
		rng:    rand.New(rand.NewPCG(1, 2)),
	}
	if h.Output() != target.Output() {
		c.row[h.Output()], c.row[target.Output()] = 0, 1
		return packed.PackRow(new(packed.Arena), c.row), true, nil
	}
	var opaque error
	for _, wire := range c.breadthFirst() {
		if err := ctx.Err(); err != nil {
			return "", false, err
		}
		switch row, err := c.witness(wire); {
		case errors.Is(err, ErrOpaque):
			opaque = err
		case err != nil:
			return "", false, err
		case row != nil:
			return c.counterexample(wire, row)
		}
	}
	return "", false, opaque
}

// breadthFirst returns the target's cone, nearest the output first.
func (c *comparison) breadthFirst() []int {
	c.toward = slices.Repeat([]int{-1}, c.target.Wires())
	wires := []int{c.target.Output()}
	for i := 0; i < len(wires); i++ {
		for _, input := range c.target.Inputs(wires[i]) {
			if c.toward[input] < 0 {
				c.toward[input] = wires[i]
				wires = append(wires, input)
			}
		}
	}
	return wires
}

// counterexample turns a witness into one. The hypothesis gives the same answer
// whether or not the wire is fixed to the value it computes; the target does not.
func (c *comparison) counterexample(wire int, row []int) (packed.Experiment[int], bool, error) {
	for _, v := range []int{packed.Free, apply(c.h, wire, row)} {
		row[wire] = v
		if e := packed.PackRow(new(packed.Arena), row); c.h.Eval(e) != c.target.Eval(e) {
			return e, true, nil
		}
	}
	return "", false, fault.Invalid("a gate gave two values for the same inputs while wire %d was compared", wire)
}

// apply returns the value of a wire's gate on a row that fixes its inputs.
func apply(n *view, wire int, row []int) int {
	in := make([]int, 0, len(n.Inputs(wire)))
	for _, input := range n.Inputs(wire) {
		in = append(in, row[input])
	}
	return n.Gate(wire).Eval(in)
}

// Gates with at most this many joint assignments are compared row by row.
const maxListed = 1 << 12

// witness returns a witness for the wire, or nil if it has none.
func (c *comparison) witness(wire int) ([]int, error) {
	if identical(c.h.Gate(wire), c.target.Gate(wire)) {
		return nil, nil
	}
	inputs := slices.Compact(slices.Sorted(slices.Values(slices.Concat(c.h.Inputs(wire), c.target.Inputs(wire)))))
	rows, small := c.target.LevelsOf(inputs).Rows()
	if small && (rows <= maxListed || c.values > 2 && len(inputs) == len(c.target.Inputs(wire))) {
		if differs, err := c.differsOnSomeRow(wire, inputs); !differs {
			return nil, err
		}
	} else if row, err := c.guess(wire, inputs); row != nil || err != nil {
		return row, err
	}
	return c.solve(wire, inputs, nil)
}

// Identical reports whether two circuits have one output, and the same gates for
// all the wires that it reads. That is the only proof that analog ones agree.
func Identical[V packed.Value](a, b *circuit.Network[V]) bool {
	return a.Output() == b.Output() && !slices.ContainsFunc(a.Cone(), func(wire int) bool { return !identical(a.Gate(wire), b.Gate(wire)) })
}

// identical looks inside the library's gates, but not behind a caller's pointer,
// where there may be a cache that other goroutines use.
func identical(a, b any) bool {
	if !circuit.Own(a) && reflect.ValueOf(a).Comparable() {
		return a == b
	}
	return reflect.DeepEqual(a, b)
}

func (c *comparison) differsOnSomeRow(wire int, inputs []int) (bool, error) {
	levels := c.target.LevelsOf(inputs)
	for digits, more := make([]int, len(inputs)), true; more; more = levels.Next(digits) {
		for i, input := range inputs {
			c.row[input] = digits[i]
		}
		if differs, err := c.differsOnRow(wire); differs || err != nil {
			return differs, err
		}
	}
	return false, nil
}

// differsOnRow reports whether the wire's gates give values that some reader may
// tell apart.
func (c *comparison) differsOnRow(wire int) (bool, error) {
	a, b := apply(c.h, wire, c.row), apply(c.target, wire, c.row)
	switch {
	case min(a, b) < 0 || max(a, b) >= c.target.Level(wire):
		return false, fault.Invalid("the gates of wire %d give %d and %d, but the values are 0 to %d", wire, a, b, c.target.Level(wire)-1)
	case a == b || c.values == 2:
		return a != b, c.ctx.Err()
	}
	if c.class == nil {
		if err := c.classify(); err != nil {
			return false, err
		}
	}
	return !c.class[wire].Same(a, b), c.ctx.Err()
}

// guess tries the rows on which wide gates tend to differ. It is the only way to
// refute a gate that is too wide to tabulate.
func (c *comparison) guess(wire int, inputs []int) ([]int, error) {
	const maxSolved, randomRows = 4, 256
	solved := 0
	try := func() ([]int, error) {
		if differs, err := c.differsOnRow(wire); !differs || solved == maxSolved {
			return nil, err
		}
		solved++
		return c.solve(wire, inputs, c.row)
	}
	for round := range randomRows {
		for _, input := range inputs {
			c.row[input] = round % 2
			if round >= 2 && (round < randomRows/2 || slices.Contains(c.target.Inputs(wire), input)) {
				c.row[input] = c.rng.IntN(c.target.Level(input))
			}
		}
		if row, err := try(); row != nil || err != nil {
			return row, err
		}
		for i := 0; i < len(inputs) && round < 2; i++ {
			c.row[inputs[i]] = 1 - round
			if row, err := try(); row != nil || err != nil {
				return row, err
			}
			c.row[inputs[i]] = round
		}
	}
	return nil, nil
}

// tabulate returns the gate of a wire as a table.
func tabulate(n *view, wire int) (*circuit.Table, error) {
	t, err := circuit.TableOf(n, wire)
	if errors.Is(err, fault.ErrLimit) {
		return nil, ErrOpaque
	}
	return t, err
}

func (c *comparison) targetTable(wire int) (t *circuit.Table, err error) {
	if c.tables[wire] == nil {
		c.tables[wire], err = tabulate(c.target, wire)
	}
	return c.tables[wire], err
}

// classify groups the values of each wire of the target that no reader tells
// apart, up to the reader's own groups. Learners cannot see such a difference, so
// their gates often have one, and it would be slow for the solver to dismiss.
func (c *comparison) classify() error {
	c.class = make([]circuit.Partition, c.target.Wires())
	for _, wire := range c.target.Cone() {
		if wire != c.target.Output() {
			c.class[wire] = make(circuit.Partition, c.target.Level(wire))
		}
	}
	for _, wire := range slices.Backward(c.target.Cone()) {
		t, err := c.targetTable(wire)
		if err != nil && !errors.Is(err, ErrOpaque) {
			return err
		}
		for _, input := range c.target.Inputs(wire) {
			if err := c.ctx.Err(); err != nil {
				return err
			}
			if t == nil {
				c.class[input] = nil
			} else {
				c.class[input] = c.class[input].Split(t, input, c.class[wire])
			}
		}
	}
	return nil
}
