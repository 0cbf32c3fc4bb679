package inject

import (
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
)

// A Path carries the value of a wire to the output: the wire and some of its
// descendants are free, and all the other wires that those read are fixed. AACR call
// it a distinguishing path, and circuit testers a sensitized one.
type Path[V packed.Value] struct {
	Wires  []int // each after its inputs, so the wire itself is first and the output last
	Sides  []int
	Values []V // of the sides
}

// Set fixes some wires of a row to the given values, and returns the row.
func Set[V packed.Value](row []V, wires []int, values []V) []V {
	for i, wire := range wires {
		row[wire] = values[i]
	}
	return row
}

// Apply frees the path in a row and fixes its sides, and returns the row.
func (p *Path[V]) Apply(row []V) []V {
	for _, wire := range p.Wires {
		row[wire] = packed.Free
	}
	return Set(row, p.Sides, p.Values)
}

// Side returns the value of a side wire, or Free for any other wire.
func (p *Path[V]) Side(wire int) V {
	if i := slices.Index(p.Sides, wire); i >= 0 {
		return p.Values[i]
	}
	return packed.Free
}

// Fixed returns how many wires are fixed if the given ones are, besides the sides.
func (p *Path[V]) Fixed(wires []int) int {
	count := len(p.Sides)
	for _, wire := range wires {
		if !slices.Contains(p.Sides, wire) {
			count++
		}
	}
	return count
}

// Touches reports whether any of the wires is a side.
func (p *Path[V]) Touches(wires []int) bool { return p.Fixed(wires) < len(p.Sides)+len(wires) }

// With returns p with those of the wires that are its sides set to the given values.
func (p *Path[V]) With(wires []int, values []V) *Path[V] {
	if !p.Touches(wires) {
		return p
	}
	changed := &Path[V]{p.Wires, p.Sides, slices.Clone(p.Values)}
	for i, wire := range wires {
		if side := slices.Index(p.Sides, wire); side >= 0 {
			changed.Values[side] = values[i]
		}
	}
	return changed
}

// Without returns a copy of wires that lacks the others.
func Without(wires []int, others ...int) []int {
	rest := make([]int, 0, len(wires))
	for _, wire := range wires {
		if !slices.Contains(others, wire) {
			rest = append(rest, wire)
		}
	}
	return rest
}
