package covering

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

func upTo(n int) []int {
	points := make([]int, n)
	for i := range points {
		points[i] = i
	}
	return points
}

func TestArraysCover(t *testing.T) {
	for _, values := range []int{2, 3, 4, 5, 6, 8} {
		for strength := 2; strength <= MaxStrength; strength++ {
			for _, columns := range []int{3, 4, 5, 7, 11, 17, 26, 40} {
				if strength == 3 && values*columns > 160 {
					continue
				}
				a := NewArray(strength, columns, values)
				entries := make([][]int, columns)
				for column := range entries {
					for row := range a.Rows {
						entries[column] = append(entries[column], a.At(row, column))
					}
				}
				seen := make([]bool, []int{values * values, values * values * values}[strength-2])
				subsets(nil, upTo(columns), strength, func(set []int) {
					clear(seen)
					for row := range a.Rows {
						cell := 0
						for _, column := range set {
							cell = cell*values + entries[column][row]
						}
						seen[cell] = true
					}
					if slices.Contains(seen, false) {
						t.Fatalf("%d values, %d columns: %v miss an assignment", values, columns, set)
					}
				})
			}
		}
	}
}

// The binary arrays of strength 2 are known to be optimal at these sizes.
func TestBinaryPairsAreLeast(t *testing.T) {
	for columns, rows := range map[int]int{3: 4, 4: 5, 10: 6, 11: 7, 15: 7, 35: 8, 56: 9, 126: 10, 127: 11} {
		if got := NewArray(2, columns, 2).Rows; got != rows {
			t.Errorf("%d columns take %d rows, want %d", columns, got, rows)
		}
	}
}

func TestDesignsCover(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, c := range [][3]int{{5, 0, 3}, {9, 1, 2}, {2, 2, 2}, {30, 2, 2}, {60, 2, 9}, {200, 2, 40}, {14, 3, 5}, {45, 3, 20}, {10, 4, 6}} {
		points, strength, size := c[0], c[1], c[2]
		d := NewDesign(points, strength, size)
		covered, blocks := map[string]bool{}, 0
		for !d.Done() {
			limit := size + rng.IntN(2)
			block := d.Propose(limit)
			if len(block) > limit {
				t.Fatalf("%v: block %v is too large", c, block)
			}
			if rng.IntN(5) > 0 {
				d.Accept()
				subsets(nil, block, strength, func(set []int) { covered[fmt.Sprint(set)] = true })
				blocks++
			}
		}
		if want := Binomial(points, strength); float64(len(covered)) != want {
			t.Errorf("%v: %d sets are covered, want %v", c, len(covered), want)
		}
		if least := Binomial(points, strength) / Binomial(size, strength); float64(blocks) > 3*least+1 {
			t.Errorf("%v: %d blocks, where counting needs %.1f", c, blocks, least)
		}
	}
}
