package inject

import (
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
)

// A Fact is an answered experiment in which one discrete wire is free and shows at
// the output. It limits the value of that wire's gate, for any set of inputs that
// the experiment fixes.
type Fact struct {
	Experiment packed.Experiment[int]
	Answer     int
	Responses  []int // the answer if the wire had each value
}

// Allows reports whether the wire may have had the value.
func (f *Fact) Allows(v int) bool { return f.Responses[v] == f.Answer }

// Least returns the least value that the wire may have had.
func (f *Fact) Least() int { return slices.Index(f.Responses, f.Answer) }

// Narrow returns those of the values that f allows. It does not change its argument,
// and returns it if f allows them all.
func (f *Fact) Narrow(values []int) []int {
	excluded := func(v int) bool { return !f.Allows(v) }
	if !slices.ContainsFunc(values, excluded) {
		return values
	}
	return slices.DeleteFunc(slices.Clone(values), excluded)
}

// At returns the value of a wire in the experiment, or Free.
func (f *Fact) At(wire int) int {
	if v, fixed := f.Experiment.At(wire); fixed {
		return v
	}
	return packed.Free
}

// Descendants holds, for each wire, itself and the wires that it is proved to affect.
// None of them can be its input.
type Descendants []packed.Vector

// NewDescendants returns the relation before any proof.
func NewDescendants(t *Target[int]) Descendants {
	t.Reserve(t.Wires, t.Wires/8+32)
	d := make(Descendants, t.Wires)
	for wire := range d {
		d[wire] = packed.NewVector(t.Wires)
		d[wire].Set(wire, true)
	}
	return d
}

// Prove records that the target has a path from one wire to another. It reports false,
// and records nothing, if that closes a cycle.
func (d Descendants) Prove(from, to int) bool {
	if d[from].At(to) {
		return true
	}
	if d[to].At(from) {
		return false
	}
	for _, set := range d {
		if set.At(from) && !set.At(to) {
			for i, word := range d[to] {
				set[i] |= word
			}
		}
	}
	return true
}
