package bdd

import (
	"math/rand/v2"
	"testing"

	"github.com/querylearn/querylearn/internal/logic"
	"github.com/querylearn/querylearn/internal/packed"
)

func TestFromTableInAnyOrder(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for vars := range 12 {
		table := make([]bool, 1<<vars)
		for i := range table {
			table[i] = rng.IntN(3) == 0
		}
		d := FromTable(rng.Perm(vars), table, len(table), func() {})
		fast := d.Evaluator()
		for i, want := range table {
			if x := packed.PackWord(uint64(i)); d.Eval(x) != want || fast(x) != want {
				t.Fatalf("%d variables: wrong on %b", vars, i)
			}
		}
	}
}

// Equality of two n-bit words has 3n nodes if they are interleaved, and
// 3·2^n−3 if one comes first.
func TestSizesOfEquality(t *testing.T) {
	const n = 6
	g := logic.New(t.Context(), 2*n)
	var same []logic.Lit
	var interleaved []int
	for i := range n {
		same, interleaved = append(same, g.Xor(g.Input(i), g.Input(n+i)).Not()), append(interleaved, i, n+i)
	}
	cone := g.Cone(g.AndAll(same...))
	for want, order := range map[int][]int{3 * n: interleaved, 3<<n - 3: cone.Inputs} {
		b := NewBuilder(order, 1000)
		if got := b.Diagram(b.Import(t.Context(), cone)).Size(); got != want || b.Full() {
			t.Errorf("order %v: %d nodes, want %d", order, got, want)
		}
		b = NewBuilder(order, want-1)
		if b.Import(t.Context(), cone); !b.Full() {
			t.Errorf("order %v: the limit was ignored", order)
		}
	}
}

func TestSampleIsUniform(t *testing.T) {
	table := []bool{true, false, false, false, true, true, true, true}
	d, rng := FromTable([]int{2, 0, 1}, table, len(table), func() {}), rand.New(rand.NewPCG(2, 1))
	var counts [8]int
	for range 5000 {
		counts[d.Sample(3, rng)[0]]++
	}
	for i, count := range counts {
		if table[i] && (count < 900 || count > 1100) || !table[i] && count > 0 {
			t.Errorf("input %03b was drawn %d times in 5000", i, count)
		}
	}
}
