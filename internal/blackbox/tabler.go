package blackbox

import (
	"slices"

	"github.com/querylearn/querylearn/internal/layered"
	"github.com/querylearn/querylearn/internal/lowrank"
	"github.com/querylearn/querylearn/internal/packed"
)

// A tabler learns an automaton of least rank in one order, by linear algebra.
type tabler struct {
	*core
	order   []int
	table   *lowrank.Table
	current *layered.Automaton
	checked int // the mistakes before this one have been tried
	proven  []recipe
}

func newTabler(c *core, order []int) *tabler {
	t := &tabler{core: c, order: order, table: lowrank.New(c.Session, c.field, order, c.hold)}
	t.current = t.table.Automaton()
	return t
}

func (t *tabler) hypothesis() *layered.Automaton { return t.current }

// step learns from one counterexample, and reports whether the run is done.
func (t *tabler) step() (done bool) {
	h, states := t.current, t.table.States()
	errors := t.oldMistake()
	if len(errors) == 0 {
		errors = t.refute(h, trial{
			cost: 500 + 10*states*states/max(t.vars, 1), proven: &t.proven,
			eval: func(x packed.Vector) bool { return h.Eval(t.arena.Pack(x)) },
			make: t.makeTest,
		}, states)
	}
	if len(errors) == 0 {
		return true
	}
	t.table.Learn(errors[0], t.Ask(errors[0]))
	t.current = t.table.Automaton()
	t.spend(int(min(t.table.Work, 1<<30)))
	t.table.Work = 0
	return false
}

// oldMistake looks among the counterexamples to other hypotheses, which are
// free, for one to this one.
func (t *tabler) oldMistake() []packed.Bits {
	for _, q := range slices.Clip(t.tester.mistakes[t.checked:]) {
		if t.checked++; t.current.Eval(q) != t.Ask(q) {
			return []packed.Bits{q}
		}
	}
	return nil
}

func (t *tabler) makeTest(x packed.Vector, r *recipe) {
	t.tester.fill(x, r[aspectFill], r[aspectNoise])
	switch r[aspectShape] {
	case shapeFill:
	case shapeMutant:
		t.tester.mutate(x, t.order)
	default:
		for range 1 + r[aspectGait] {
			t.table.Graft(x, t.Rand())
		}
	}
	t.tester.flip(x, t.order, *r)
}
