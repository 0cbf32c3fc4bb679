package bdd

import (
	"testing"

	"github.com/querylearn/querylearn/internal/base/packed"
)

func TestSiftingPairsTheOperandsOfEquality(t *testing.T) {
	const n = 4
	table := make([]bool, 1<<(2*n))
	for x := range table {
		table[x] = x>>n == x%(1<<n)
	}
	l := FromTable([]int{0, 1, 2, 3, 4, 5, 6, 7}, table, len(table), func() {}).Layered()
	l.Sift(func(int) bool { return true })

	d := l.Diagram()
	if d.Size() != 3*n || d.Layered().Cost != l.Cost {
		t.Errorf("order %v has %d nodes and cost %v, recorded as %v", d.Order, d.Size(), d.Layered().Cost, l.Cost)
	}
	for x, want := range table {
		if d.Eval(packed.PackWord(uint64(x))) != want {
			t.Fatalf("wrong on %08b", x)
		}
	}
}
