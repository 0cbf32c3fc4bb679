package function

import (
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/learn/function/hankel"
	"github.com/querylearn/querylearn/internal/model/automaton"
)

// A tabler learns an automaton of least rank in one order, by linear algebra.
type tabler struct {
	*core
	order   []int
	table   *hankel.Table
	current *automaton.Automaton
	checked int // the mistakes before this one have been tried
	history history
}

func newTabler(c *core, order []int) *tabler {
	t := &tabler{core: c, order: order, table: hankel.New(c.Session, c.field, order, c.hold)}
	t.current = t.table.Automaton()
	return t
}

func (t *tabler) hypothesis() *automaton.Automaton { return t.current }

// step learns from one counterexample, and reports whether the run is done.
func (t *tabler) step() (done bool) {
	h, states := t.current, t.table.States()
	errors := t.oldMistake(t.testCost(states))
	if len(errors) == 0 {
		tests := &trial{
			cost: t.testCost(states), history: &t.history,
			eval: func(x packed.Vector) bool { return h.Eval(t.arena.Pack(x)) },
			make: t.makeTest,
		}
		errors = t.refute(h, tests, t.patience(tests, states))
	}
	if len(errors) == 0 {
		t.Restate(simplest(h))
		return true
	}
	t.table.Learn(errors[0], t.Ask(errors[0]))
	t.current = t.table.Automaton()
	t.spend(int(min(t.table.Work, 1<<30)))
	t.table.Work = 0
	return false
}

// simplest returns the diagram of h if that has fewer states. It may, because a
// table reads even the variables that do not matter.
func simplest(h *automaton.Automaton) *automaton.Automaton {
	if d := h.Diagram(); d != nil {
		plain := automaton.FromDiagram(h.Field, d)
		before, _ := h.Size()
		if after, _ := plain.Size(); after < before {
			return plain
		}
	}
	return h
}

// testCost is the work of evaluating a dense automaton, whose rows are packed
// into words over F2.
func (t *tabler) testCost(states int) int {
	rank := states / (t.vars + 1)
	if t.field.Order() == 2 {
		rank /= 32
	}
	return int(min(500+30*int64(t.vars)+int64(states)*int64(2+rank), 1<<24))
}

// oldMistake looks among the counterexamples to other hypotheses, which are
// free, for one to this one.
func (t *tabler) oldMistake(cost int) []packed.Bits {
	for _, q := range t.tester.mistakes[t.checked:] {
		t.spend(cost)
		if t.checked++; t.current.Eval(q) != t.Ask(q) {
			return []packed.Bits{q}
		}
	}
	return nil
}

// makeTest needs no diagram, which an automaton of low rank may not have.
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
