package compare

import (
	"math/bits"
	"math/rand/v2"
	"testing"

	"github.com/querylearn/querylearn/internal/algebra/gf"
	"github.com/querylearn/querylearn/internal/algebra/monoid"
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/automaton"
	"github.com/querylearn/querylearn/internal/model/list"
	"github.com/querylearn/querylearn/internal/model/program"
)

const vars = 6

// check compares a sum with a function on every input.
func check(t *testing.T, e *expander, sum expansion, want func(packed.Bits) int) {
	t.Helper()
	for x := range uint64(1) << vars {
		var ones uint64
		for variable, i := range e.number {
			ones |= x >> variable & 1 << i
		}
		got := 0
		for p, coeff := range sum {
			if e.signs && bits.OnesCount64(p[0]&ones)%2 == 1 {
				got = e.field.Sub(got, coeff)
			} else if e.signs || p[0]&^ones == 0 {
				got = e.field.Add(got, coeff)
			}
		}
		if want := want(packed.PackWord(x)); sum == nil || got != want {
			t.Fatalf("signs %t, input %b: got %d, want %d", e.signs, x, got, want)
		}
	}
}

func TestExpansionsKeepTheirValues(t *testing.T) {
	rng, f := rand.New(rand.NewPCG(1, 2)), gf.Prime(5)
	g, err := monoid.Dihedral(5)
	if err != nil {
		t.Fatal(err)
	}
	for trial := range 40 {
		e := newExpander(t.Context(), f, trial%2 == 0)
		var code []program.Instruction
		for range 12 {
			code = append(code, program.Instruction{Var: rng.IntN(vars), Zero: rng.IntN(10), One: rng.IntN(10)})
		}
		p := program.New(vars, g, code, rng.Perm(10)[:4])
		check(t, e, e.Program(p), func(x packed.Bits) int {
			if p.Eval(x) {
				return 1
			}
			return 0
		})

		b, states := automaton.NewBuilder(f), 1
		for _, variable := range rng.Perm(vars) {
			b.Read(variable, 2)
			for range 8 {
				b.Add(rng.IntN(states), rng.IntN(2), rng.IntN(2), rng.IntN(5))
			}
			states = 2
		}
		a := b.Finish([]int{1, 3})
		check(t, e, e.Automaton(a), a.Value)
	}

	e := newExpander(t.Context(), f, false)
	list := list.NewList(vars, 5, list.Rule{Terms: list.Polynomial{{Coeff: 2}, {Coeff: 1, Vars: []int{4, 1}}}, Value: true})
	check(t, e, e.List(list), func(x packed.Bits) int { return 2 + int(x.Word(0)>>4&(x.Word(0)>>1)&1) })
}
