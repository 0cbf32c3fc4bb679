package function

import (
	"math"

	"github.com/querylearn/querylearn/internal/algebra/gf"
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/learn/function/hankel"
	"github.com/querylearn/querylearn/internal/model/automaton"
)

// A hankelLearner learns an automaton of least rank in one order, by linear algebra.
type hankelLearner struct {
	tester     *tester
	order      []int
	table      *hankel.Table
	hypothesis *automaton.Automaton
	checked    int // the mistakes before this one have been tried
	history    history
}

func newHankelLearner(t *tester, field *gf.Field, order []int) *hankelLearner {
	table := hankel.New(t.run.Session, field, order)
	return &hankelLearner{tester: t, order: order, table: table, hypothesis: table.Automaton()}
}

func (l *hankelLearner) bytes() int64 {
	if l == nil {
		return 0
	}
	return l.table.Bytes
}

// step learns from one counterexample, and reports whether the run is done.
func (l *hankelLearner) step() (done bool) {
	t, h, states := l.tester, l.hypothesis, l.table.States()
	tr := trial{
		cost: l.testCost(states), history: &l.history, make: l.makeTest,
		eval: func(x packed.Vector) bool { return h.Eval(t.oracle.arena.Pack(x)) },
	}
	errors := l.oldMistake(tr.cost)
	if len(errors) == 0 {
		errors = t.refute(h, tr, t.patience(tr, states, false))
	}
	if len(errors) == 0 {
		t.run.Restate(simplest(h))
		return true
	}
	l.table.Learn(errors[0], t.run.Ask(errors[0]))
	l.hypothesis = l.table.Automaton()
	t.run.Spend(l.table.Work, advice)
	l.table.Work = 0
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
func (l *hankelLearner) testCost(states int) int {
	rank := states / (len(l.order) + 1)
	if l.hypothesis.Field.Order() == 2 {
		rank /= 32
	}
	return int(min(500+30*int64(len(l.order))+int64(states)*int64(2+rank), 1<<24))
}

// oldMistake looks among the counterexamples to other hypotheses, which are
// free, for one to this one.
func (l *hankelLearner) oldMistake(cost int) []packed.Bits {
	for _, q := range l.tester.mistakes[l.checked:] {
		l.tester.oracle.spend(cost)
		l.checked++
		if l.hypothesis.Eval(q) != l.tester.run.Ask(q) {
			return []packed.Bits{q}
		}
	}
	return nil
}

// makeTest needs no diagram, which an automaton of low rank may not have.
func (l *hankelLearner) makeTest(x packed.Vector, stale float64) {
	t := l.tester
	if t.blind(x, stale) {
		return
	}
	t.anyFill(x)
	for range t.rng.IntN(4) {
		l.table.Graft(x, t.rng)
	}
	t.flip(x, l.order, flipCounts[t.rng.IntN(len(flipCounts))])
}

// isLowRank reports whether a table would learn the hypothesis in fewer queries
// than the trees do, because its states are combinations of a few.
func (l *kvLearner) isLowRank() bool {
	budget := 0.0
	for level := range l.order {
		width := float64(len(l.cuts[level].states))
		budget += width * math.Log2(width)
	}
	// A random function has a table no larger than its diagram, but not a small one.
	budget = min(budget, math.Ldexp(0.5, len(l.order)))

	// Write each state in a basis of its cut, from the bottom up.
	vectors := make([]gf.Vector, len(l.nodes))
	vectors[0], vectors[1] = l.field.VectorOf(0), l.field.VectorOf(1)
	for level, rank := len(l.order)-1, 1; level >= 0; level-- {
		basis := l.field.NewBasis()
		for _, r := range l.cuts[level].states {
			both := l.field.NewVector(2 * rank)
			for bit, child := range l.nodes[r].Child {
				for i, weight := range vectors[child].Nonzero() {
					both.Set(bit*rank+i, weight)
				}
			}
			vectors[r], _ = basis.Include(both)
			l.oracle.spend(200 + int(l.field.Bytes(basis.Rank(), rank)))
			if float64(basis.Rank())*float64(basis.Rank()) > budget {
				return false
			}
		}
		rank = basis.Rank()
		budget -= float64(rank) * float64(rank)
	}
	return true
}
