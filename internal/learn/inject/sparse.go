package inject

import (
	"iter"
	"math/rand/v2"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/circuit"
)

// SparseError looks for an error of h among the experiments that fix at most two
// wires. They are the ones that users make, and the ones that show feedback: the
// engines' own experiments fix so many wires that they break every loop. The tests
// are left out for a costly oracle, and cut short to suit MaxQueries.
func SparseError(t *Target[int], h *circuit.Network[int]) (packed.Experiment[int], bool) {
	count := MaxSparseTests
	for count > 0 && !t.Affords(float64(t.Asked()+count)) {
		count /= 2
	}
	if t.Effort() == 0 || t.Checks() == 0 {
		count = 0
	}
	return t.FirstError(h, func(yield func(packed.Experiment[int]) bool) {
		left := count
		for row := range sparseRows(&t.Config) {
			if left == 0 || !yield(t.Pack(row)) {
				return
			}
			left--
		}
	})
}

// sparseRows yields the row that fixes nothing, then those that fix one wire, and then
// two. Any prefix is spread over all the wires, and is the same each time, so that
// later hypotheses are tested for free.
func sparseRows(c *Config) iter.Seq[[]int] {
	type setting struct{ wire, value int }
	var settings []setting
	for v := 0; v < c.Values && len(settings) < MaxSparseTests; v++ {
		for wire, level := range c.Levels {
			if wire != c.Output && v < level {
				settings = append(settings, setting{wire, v})
			}
		}
	}
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(settings), func(i, j int) { settings[i], settings[j] = settings[j], settings[i] })

	return func(yield func([]int) bool) {
		row := packed.NewRow[int](c.Wires)
		if !yield(row) {
			return
		}
		// Each setting is paired with the one so many places on, at first with itself.
		for offset := 0; offset <= len(settings)/2 && (offset == 0 || c.MaxFixed > 1); offset++ {
			for i, a := range settings {
				b := settings[(i+offset)%len(settings)]
				row[a.wire], row[b.wire] = a.value, b.value
				if (offset == 0 || a.wire != b.wire) && !yield(row) {
					return
				}
				row[a.wire], row[b.wire] = packed.Free, packed.Free
			}
		}
	}
}
