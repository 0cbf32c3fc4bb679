package word

import (
	"iter"

	"github.com/querylearn/querylearn/internal/algebra/gf"
	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/learn/search"
	"github.com/querylearn/querylearn/internal/model/wordautomaton"
	"github.com/querylearn/querylearn/internal/session"
)

// A Run is the session of a learner.
type Run = session.Run[string, int, Hypothesis]

// An asker is what the two learners and their tests share.
type asker struct {
	run      *Run
	alphabet *wordautomaton.Alphabet
	symbols  []rune

	errors                []string // the counterexamples so far
	patience              search.Patience
	tableBytes, treeBytes int64

	arena   packed.Arena
	scratch []byte
	queries []string
}

// queue adds the concatenation of the parts to the next group of queries.
func (a *asker) queue(parts ...string) {
	a.scratch = a.scratch[:0]
	for _, part := range parts {
		a.scratch = append(a.scratch, part...)
	}
	a.queries = append(a.queries, a.arena.Cut(a.scratch))
	a.spend(100 + int64(len(a.scratch)/2))
}

func (a *asker) ask() []int {
	answers := a.run.AskAll(make([]int, 0, len(a.queries)), a.queries)
	a.queries = a.queries[:0]
	return answers
}

func (a *asker) spend(work int64) {
	a.run.Spend(work, "try another field: over this one the target has no small automaton")
}

type learner struct {
	*asker
	table *table
	tree  *tree

	treeQueries int // the part of the cache that the tree asked for
	offers      int // of the tree's hypotheses

	rowsRepeat bool
	lookedAt   int // the states that the table had when that was found
}

// Learn is the engine.
func Learn(r *Run, f *gf.Field, alphabet *wordautomaton.Alphabet) {
	a := &asker{run: r, alphabet: alphabet, symbols: alphabet.Symbols()}
	l := &learner{asker: a, table: newTable(a, f), tree: newTree(a)}
	for l.refute(l.table.hypothesis(), l.table.outline()) {
		if l.repair(l.errors[len(l.errors)-1]) {
			return
		}
		// Old counterexamples that a new state has broken cost nothing.
		for states := -1; states < l.table.states(); {
			states = l.table.states()
			for _, old := range l.errors[max(len(l.errors)-maxRetried, 0):] {
				if l.repair(old) {
					return
				}
			}
			if states < l.table.states() {
				r.Propose(l.table.hypothesis())
			}
		}
	}
}

// refute is an equivalence query. It adds any counterexample to the errors.
func (l *learner) refute(h Hypothesis, o *outline) bool {
	word, _, found := l.run.Refute(h, session.Tests[string]{
		Search: func() (string, bool) { return o.search(h) },
		Harder: func(count int) iter.Seq[string] { return o.suite(h.Model(), count) },
	})
	if found {
		l.errors = append(l.errors, word)
	}
	return found
}

// repair grows the table until it is right on a word, and gives the tree its turns. It
// reports whether the tree has finished the run.
func (l *learner) repair(word string) (finished bool) {
	for value := l.run.Ask(word); l.table.repair(word, value); {
		if l.table.entries() >= minTableForTree && l.growTree() {
			return true
		}
	}
	return false
}

// growTree lets the tree spend its share, and reports whether its hypothesis was accepted.
func (l *learner) growTree() bool {
	if states := l.table.states(); 4*states >= 5*l.lookedAt {
		l.rowsRepeat, l.lookedAt = l.table.rowsRepeat(), states
	}
	start := l.run.Asked()
	defer func() { l.treeQueries += l.run.Asked() - start }()
	share := start - l.treeQueries
	if !l.rowsRepeat && float64(l.run.Work()) < tableWork*session.DefaultWork*l.run.MaxWork() {
		share /= tableQueriesPerTreeQuery
	}
	for l.offers < l.table.states() && l.tree.settle(start+share-l.treeQueries) {
		l.offers++
		dfa := l.tree.snapshot()
		if !l.refute(treeHypothesis{dfa, l.table.field}, l.tree.outline(dfa)) {
			l.run.Restate(Fixed(dfa.Minimal().Least(l.table.field, l.run.Poll)))
			return true
		}
		l.tree.doubt(l.errors[len(l.errors)-1])
	}
	return false
}
