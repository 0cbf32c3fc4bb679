package bdd

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/logic"
)

func TestFromTableInAnyOrder(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for vars := range 12 {
		table := make([]bool, 1<<vars)
		for i := range table {
			table[i] = rng.IntN(3) == 0
		}
		d := FromTable(rng.Perm(vars), table, len(table), func() {})
		for i, want := range table {
			if d.Eval(packed.PackWord(uint64(i))) != want {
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

func TestLanesOnManyVariables(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 1))
	for _, c := range []struct{ vars, levels, width int }{{65, 65, 2}, {5000, 300, 5}, {200, 130, 300}} {
		d := &Diagram{Order: rng.Perm(c.vars)[:c.levels], Nodes: Leaves()}
		for level := c.levels - 1; level >= 0; level-- {
			below := len(d.Nodes)
			child := func() Ref { return Ref(below - 1 - rng.IntN(min(below, 3*c.width))) }
			for range c.width {
				d.Nodes = append(d.Nodes, Node{int32(level), [2]Ref{child(), child()}})
			}
		}
		d.Root = Ref(len(d.Nodes) - 1)
		v := packed.NewVector(c.vars)
		var xs []packed.Bits
		var want []bool
		for i := range 400 {
			if v.Randomize(c.vars, rng); i%4 == 0 { // a sparse input
				clear(v)
				v.Flip(d.Order[rng.IntN(c.levels)])
			}
			x := packed.Pack(v)
			xs, want = append(xs, x), append(want, d.Eval(x))
		}
		if lanes := d.Reduce().Lanes(); lanes != nil {
			got := make([]bool, len(xs))
			if lanes.EvalAll(xs, got); !slices.Equal(got, want) {
				t.Errorf("%+v: the lanes give %v, want %v", c, got, want)
			}
		} else if c.width < 10 {
			t.Errorf("%+v: no lanes", c)
		}
		if !slices.Contains(want, true) || !slices.Contains(want, false) {
			t.Errorf("%+v: the diagram is constant", c)
		}
	}
}
