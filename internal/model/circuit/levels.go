package circuit

import (
	"slices"

	"github.com/querylearn/querylearn/internal/base/fault"
)

// MaxValues is the most levels that a wire may have.
const MaxValues = 1 << 20

// MaxTable is the most rows that a gate is tabulated to.
const MaxTable = 1 << 22

// Levels holds how many values each of some wires can carry. It also numbers their
// assignments, as the rows of a table in which the first wire changes most slowly.
type Levels []int

// Uniform returns the levels of wires that all have the same alphabet.
func Uniform(values, wires int) Levels { return slices.Repeat(Levels{values}, wires) }

// CheckValues vets the size of a discrete alphabet.
func CheckValues(values int) error {
	if values < 2 {
		return fault.Invalid("a wire needs at least 2 values, not %d", values)
	}
	if values > MaxValues {
		return fault.Limit("%d values are more than the %d allowed", values, MaxValues)
	}
	return nil
}

// Check vets the levels of all the wires of a circuit.
func (l Levels) Check(wires int) error {
	if len(l) != wires {
		return fault.Invalid("levels are given for %d wires, but there are %d", len(l), wires)
	}
	for wire, values := range l {
		if err := CheckValues(values); err != nil {
			return fault.Wrap(err, "wire %d", wire)
		}
	}
	return nil
}

// Mixed reports whether the wires differ in their levels.
func (l Levels) Mixed() bool {
	return slices.ContainsFunc(l, func(values int) bool { return values != l[0] })
}

// Of returns the levels of some of the wires.
func (l Levels) Of(wires []int) Levels {
	some := make(Levels, len(wires))
	for i, wire := range wires {
		some[i] = l[wire]
	}
	return some
}

// Rows returns the number of assignments, if that is within [MaxTable].
func (l Levels) Rows() (rows int, ok bool) {
	rows = 1
	for _, values := range l {
		if rows > MaxTable/values {
			return 0, false
		}
		rows *= values
	}
	return rows, true
}

// Row returns the number of an assignment.
func (l Levels) Row(in []int) (row int) {
	for i, v := range in {
		row = row*l[i] + v
	}
	return row
}

// Next steps to the next assignment. After the last it returns to the first and
// reports false.
func (l Levels) Next(in []int) bool {
	for i := len(in) - 1; i >= 0; i-- {
		in[i]++
		if in[i] < l[i] {
			return true
		}
		in[i] = 0
	}
	return false
}
