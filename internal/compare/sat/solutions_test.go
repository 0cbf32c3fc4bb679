package sat

import (
	"math/rand/v2"
	"testing"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/logic"
)

// The solver and exhaustive simulation count independently.
func TestSolutionsAgreeWithCount(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for trial := range 40 {
		g := logic.New(t.Context(), 1+trial%8)
		out := g.Input(0)
		for range 3 * g.Inputs() {
			x := g.Input(rng.IntN(g.Inputs()))
			out = []logic.Lit{g.And(out, x).Not(), g.Xor(out, x)}[rng.IntN(2)]
		}
		c, seen := g.Cone(out), map[uint64]bool{}
		err := Solutions(t.Context(), c, func(cube logic.Cube) bool {
			var x uint64
			for _, l := range cube {
				x |= uint64(^l&1) << l.Input()
			}
			if seen[x] || !c.Eval(packed.PackWord(x)) {
				t.Fatalf("trial %d: %#x is a repeat or no solution", trial, x)
			}
			seen[x] = true
			return true
		})
		if count, _ := c.Count(t.Context()); err != nil || count != int64(len(seen)) {
			t.Errorf("trial %d: %d solutions and %v, but Count gives %d", trial, len(seen), err, count)
		}
	}
}
