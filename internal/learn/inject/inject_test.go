package inject

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/learn/search"
	"github.com/querylearn/querylearn/internal/model/circuit"
)

func TestPriorShortensBisections(t *testing.T) {
	const wires = 1000
	rng, prior := rand.New(rand.NewPCG(1, 1)), NewPrior(wires)
	steps := 0
	for reader := 10; reader < 510; reader++ {
		input := reader - 1 - rng.IntN(4)
		row, goal, suspects := make([]int, wires), slices.Repeat([]int{1}, wires), Without(search.Range(wires), reader)
		prior.Sort(reader, suspects)
		halve := func(wires []int) int { return prior.Halve(reader, wires) }
		i := Bisect(row, goal, suspects, halve, func() bool { steps++; return row[input] == 0 })
		if suspects[i] != input || row[input] != 0 || slices.Contains(goal, 0) || i > 0 && row[suspects[i-1]] != 1 {
			t.Fatalf("found %d for %d, or left the rows wrong", suspects[i], input)
		}
		prior.Record(reader, input, suspects)
	}
	if steps > 5*500 { // halving by number takes ten each
		t.Errorf("500 searches took %d steps", steps)
	}
}

func TestSparseRowsAreComplete(t *testing.T) {
	for maxFixed, want := range map[int]int{1: 1 + 9, 2: 1 + 9 + 2*3 + 2*4 + 3*4} {
		c := &Config{Wires: 4, Output: 1, MaxFixed: maxFixed, Levels: circuit.Levels{2, 2, 3, 4}, Values: 4}
		seen := map[[4]int]bool{}
		for row := range sparseRows(c) {
			if packed.CountFixed(row) > maxFixed || row[0] > 1 || row[1] != packed.Free || row[2] > 2 {
				t.Errorf("%v under a cap of %d", row, maxFixed)
			}
			seen[[4]int(row)] = true
		}
		if len(seen) != want {
			t.Errorf("%d rows under a cap of %d, want %d", len(seen), maxFixed, want)
		}
	}
}

func TestDescendantsAreClosedAndAcyclic(t *testing.T) {
	d := make(Descendants, 4)
	for wire := range d {
		d[wire] = packed.Vector{1 << wire}
	}
	if !d.Prove(0, 1) || !d.Prove(2, 3) || !d.Prove(1, 2) || !d[0].At(3) || d.Prove(3, 0) || d[3].At(0) {
		t.Errorf("%b", d)
	}
}
