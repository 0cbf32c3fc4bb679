package querylearn

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"iter"
	"maps"
	"math"
	"slices"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/base/packed"
)

// Value is what a wire carries: an int from 0 to one less than its number of
// levels, or a float64 in [0, 1].
type Value interface{ int | float64 }

// An Experiment fixes some wires to values and leaves the rest free. It is
// immutable, takes space only for the fixed wires, and compares with ==. The
// zero Experiment fixes none.
type Experiment[V Value] struct{ data packed.Experiment[V] }

// NewExperiment returns the experiment that fixes the given wires.
func NewExperiment[V Value](fixed map[int]V) Experiment[V] {
	wires := slices.Sorted(maps.Keys(fixed))
	return Experiment[V]{packed.PackFixed(new(packed.Arena), wires, func(wire int) V { return fixed[wire] })}
}

// Len returns the number of fixed wires.
func (e Experiment[V]) Len() int { return e.data.Len() }

// At returns the value of a wire and whether the wire is fixed.
func (e Experiment[V]) At(wire int) (v V, fixed bool) { return e.data.At(wire) }

// All yields the fixed wires in increasing order, with their values.
func (e Experiment[V]) All() iter.Seq2[int, V] { return e.data.All() }

// Equal reports whether e == f.
func (e Experiment[V]) Equal(f Experiment[V]) bool { return e == f }

// String returns a form such as "{2:1 5:0}".
func (e Experiment[V]) String() string { return string(e.format("%d:%v", ' ')) }

func (e Experiment[V]) format(entry string, separator byte) []byte {
	b := []byte{'{'}
	for wire, v := range e.All() {
		if len(b) > 1 {
			b = append(b, separator)
		}
		b = fmt.Appendf(b, entry, wire, v)
	}
	return append(b, '}')
}

// MarshalJSON encodes e as an object from wire numbers to values.
func (e Experiment[V]) MarshalJSON() ([]byte, error) {
	for wire, v := range e.All() {
		if math.IsNaN(float64(v)) || math.IsInf(float64(v), 0) {
			return nil, fault.Invalid("wire %d is fixed to %v", wire, v)
		}
	}
	return e.format(`"%d":%v`, ','), nil
}

// UnmarshalJSON replaces *e with the experiment that data encodes. A wire whose
// value is null is free.
func (e *Experiment[V]) UnmarshalJSON(data []byte) error {
	if string(bytes.TrimSpace(data)) == "null" {
		return nil
	}
	var listed map[int]*V
	if err := json.Unmarshal(data, &listed); err != nil {
		return fault.Invalid("experiment: %w", err)
	}
	fixed := make(map[int]V, len(listed))
	for _, wire := range slices.Sorted(maps.Keys(listed)) {
		if v := listed[wire]; v != nil {
			if wire < 0 || *v < 0 {
				return fault.Invalid("experiment: wire %d is fixed to %v; neither may be negative", wire, *v)
			}
			fixed[wire] = *v
		}
	}
	*e = NewExperiment(fixed)
	return nil
}

// Levels holds the number of values that each wire of a circuit can carry, for one
// in which they differ. It is immutable and compares with ==. The zero Levels says
// that all wires have the same.
type Levels struct{ counts string }

// NewLevels returns the Levels in which wire w carries 0 to counts[w]-1.
func NewLevels(counts ...int) Levels {
	var b []byte
	for _, count := range counts {
		b = binary.AppendVarint(b, int64(count))
	}
	return Levels{string(b)}
}

// Counts returns the numbers that l was made from.
func (l Levels) Counts() (counts []int) {
	for b := []byte(l.counts); len(b) > 0; {
		count, size := binary.Varint(b)
		counts, b = append(counts, int(count)), b[size:]
	}
	return counts
}

// String returns a form such as "[2 3 2]".
func (l Levels) String() string { return fmt.Sprint(l.Counts()) }
