package circuit

import (
	"fmt"
	"slices"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/base/packed"
)

// A reader shows its inputs without the copy that Inputs makes for callers.
type reader interface{ reads() []int }

func inputsOf[V packed.Value](g Gate[V]) []int {
	if r, ok := g.(reader); ok {
		return r.reads()
	}
	return g.Inputs()
}

// Unknown stands for a gate that no experiment has determined, as when its wire
// cannot affect the output. It gives zero.
type Unknown struct{}

func (Unknown) Inputs() []int            { return nil }
func (Unknown) Eval([]int) int           { return 0 }
func (Unknown) Describe([]string) string { return "?" }

// A Table lists the output for each assignment of its inputs.
type Table struct {
	In      []int
	Levels  Levels // of the inputs
	Outputs []int
}

// Constant returns the gate that always has the given value.
func Constant(value int) *Table { return &Table{Outputs: []int{value}} }

func (t *Table) Inputs() []int { return slices.Clone(t.In) }
func (t *Table) reads() []int  { return t.In }

func (t *Table) Eval(in []int) int {
	if len(in) != len(t.In) {
		return Undefined
	}
	row := 0
	for i, v := range in {
		if uint(v) >= uint(t.Levels[i]) {
			return Undefined
		}
		row = row*t.Levels[i] + v
	}
	return t.Outputs[row]
}

// Tabulate returns g as a table, which is g itself if it is one, given the levels of
// its inputs and of its own wire. It fails with ErrLimit if g is too wide, and with
// ErrInvalid if g leaves its levels.
func Tabulate(g Gate[int], inputs Levels, values int) (*Table, error) {
	if t, ok := g.(*Table); ok && slices.Equal(t.Levels, inputs) && slices.Max(t.Outputs) < values {
		return t, nil
	}
	rows, ok := inputs.Rows()
	if !ok {
		return nil, fault.Limit("a gate with %d inputs of up to %d values needs a table of more than %d rows", len(inputs), slices.Max(inputs), MaxTable)
	}
	t := &Table{In: slices.Clone(inputsOf(g)), Levels: inputs, Outputs: make([]int, rows)}
	in, lent := make([]int, len(inputs)), make([]int, len(inputs))
	for row := range t.Outputs {
		copy(lent, in) // a caller's gate may sort or overwrite its argument
		v := g.Eval(lent)
		if v < 0 || v >= values {
			return nil, fault.Invalid("a gate gives %d on inputs %v, but the values are 0 to %d", v, in, values-1)
		}
		t.Outputs[row] = v
		inputs.Next(in)
	}
	return t, nil
}

// TableOf is [Tabulate] for the gate of a wire.
func TableOf(n *Network[int], wire int) (*Table, error) {
	t, err := Tabulate(n.Gate(wire), n.LevelsOf(n.Inputs(wire)), n.Level(wire))
	if err != nil {
		return nil, fmt.Errorf("%w (wire %d)", err, wire)
	}
	return t, nil
}

// Own reports whether a gate is one of the library's, and so holds nothing but data.
func Own(gate any) bool {
	switch gate.(type) {
	case reader, Describer:
		return true
	}
	return false
}
