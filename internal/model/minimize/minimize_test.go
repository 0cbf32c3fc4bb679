package minimize

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/bdd"
	"github.com/querylearn/querylearn/internal/model/logic"
)

func holds(c logic.Cover, row int) bool {
	return slices.ContainsFunc(c, func(cube logic.Cube) bool {
		return !slices.ContainsFunc(cube, func(l logic.Lit) bool { return (row>>l.Input()&1 == 0) != l.Negated() })
	})
}

// table returns the formula of a truth table, in whose row numbers input i is bit i.
func table(inputs int, value, care func(row int) bool) *logic.Cone {
	b := bdd.NewBuilder([]int{0, 1, 2, 3, 4, 5}[:inputs], maxRuleNodes)
	var build func(level, row int, want bool) bdd.Ref
	build = func(level, row int, want bool) bdd.Ref {
		if level == inputs {
			return bdd.Leaf((care == nil || care(row)) && value(row) == want)
		}
		return b.Node(int32(level), build(level+1, row, want), build(level+1, row|1<<level, want))
	}
	return Formula(b, build(0, 0, true), build(0, 0, false), maxRuleCubes)
}

func TestRandomTables(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for trial := range 300 {
		n := trial % 7
		value, care := rng.Uint64(), rng.Uint64()|rng.Uint64()
		c := table(n, func(row int) bool { return value>>row&1 != 0 }, func(row int) bool { return care>>row&1 != 0 })
		for row := range 1 << n {
			if care>>row&1 != 0 && c.Eval(packed.PackWord(uint64(row))) != (value>>row&1 != 0) {
				t.Fatalf("table %#x is wrong in row %d", value, row)
			}
		}
		exact := func(cover logic.Cover) bool {
			for row := range 1 << n {
				if holds(cover, row) != c.Eval(packed.PackWord(uint64(row))) {
					return false
				}
			}
			return true
		}
		cover, ok := CoverOf(c, false, 64)
		if !ok || !exact(cover) {
			t.Fatalf("table %#x has the wrong cover %v", value, cover)
		}
		for i, cube := range cover {
			others := slices.Delete(slices.Clone(cover), i, i+1)
			if exact(others) {
				t.Fatalf("cube %v of %v is redundant", cube, cover)
			}
			for k := range cube {
				if exact(append(others, slices.Delete(slices.Clone(cube), k, k+1))) {
					t.Fatalf("cube %v of %v is not prime", cube, cover)
				}
			}
		}
	}
}

func TestRule(t *testing.T) {
	for want, f := range map[string]func(a, b, c, d bool) bool{
		"0":                  func(a, b, c, d bool) bool { return false },
		"!c":                 func(a, b, c, d bool) bool { return !c },
		"a | b":              func(a, b, c, d bool) bool { return a || b },
		"(a | b) & (!c | d)": func(a, b, c, d bool) bool { return a && !c || a && d || b && !c || b && d },
		"(a & !d) | b":       func(a, b, c, d bool) bool { return b || a && !d },
	} {
		c := table(4, func(row int) bool { return f(row&1 != 0, row&2 != 0, row&4 != 0, row&8 != 0) }, nil)
		if got, _ := Rule(c, Genes, []string{"a", "b", "c", "d"}); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
