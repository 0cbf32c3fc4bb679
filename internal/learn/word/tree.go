package word

// This file is the Kearns–Vazirani learner. It stops and resumes at any time, since the
// target may have no deterministic automaton of a useful size.

import (
	"slices"

	"github.com/querylearn/querylearn/internal/learn/search"
	"github.com/querylearn/querylearn/internal/model/wordautomaton"
)

// A node of the discrimination tree is a state, or else a suffix with a child for each
// value that it has had.
type node struct {
	state    int32
	suffix   string
	children map[int]*node
	incoming []int // the transitions that have been sifted down to a state
}

// A descent is a transition on its way down the tree. Transitions are numbered by state
// and then by symbol.
type descent struct {
	transition int
	at         *node
}

type tree struct {
	*asker
	root     *node
	leaves   []*node  // by state
	prefixes []string // by state
	values   []int    // by state
	suffixes []string
	next     []int32 // by transition; stale for those that are waiting
	waiting  []descent

	doubted []string // words that the automaton may get wrong
	cursor  int      // the next cached answer to check
	agreed  int      // how many in a row it has got right
}

func newTree(a *asker) *tree {
	return &tree{asker: a, root: &node{children: map[int]*node{}}, suffixes: []string{""}}
}

// maxSifted is how many transitions take a step together.
const maxSifted = 1024

// settle works until the automaton is complete and agrees with every cached answer, and
// reports whether that was before the cache had grown to the given size.
func (t *tree) settle(until int) bool {
	if len(t.leaves) == 0 {
		value := t.run.Ask("")
		t.root.children[value] = t.addState("", value)
	}
	for t.run.Asked() < until {
		switch {
		case len(t.waiting) > 0:
			t.sift()
		case len(t.doubted) > 0:
			if !t.repair(t.doubted[0]) {
				t.doubted = t.doubted[1:]
			}
		case t.agreed >= t.run.Asked():
			return true
		default:
			word, value := t.run.Answer(t.cursor)
			t.spend(20 + 4*int64(len(word)))
			t.cursor, t.agreed = (t.cursor+1)%t.run.Asked(), t.agreed+1
			if t.values[t.read(word)] != value {
				t.doubt(word)
			}
		}
	}
	return false
}

func (t *tree) doubt(word string) { t.doubted, t.agreed = append(t.doubted, word), 0 }

func (t *tree) read(word string) (state int32) {
	for _, r := range word {
		state = t.next[int(state)*len(t.symbols)+t.alphabet.Index(r)]
	}
	return state
}

func (t *tree) addState(prefix string, value int) *node {
	const stateBytes, transitionBytes = 400, 36
	t.treeBytes += int64(stateBytes + 2*len(prefix) + transitionBytes*len(t.symbols))
	t.run.Hold(t.tableBytes + t.treeBytes)
	leaf := &node{state: int32(len(t.leaves))}
	t.leaves, t.prefixes, t.values = append(t.leaves, leaf), append(t.prefixes, prefix), append(t.values, value)
	for range t.symbols {
		t.waiting, t.next = append(t.waiting, descent{len(t.next), t.root}), append(t.next, 0)
	}
	return leaf
}

// word returns the prefix of a transition's source, followed by its symbol.
func (t *tree) word(transition int) string {
	return t.prefixes[transition/len(t.symbols)] + string(t.symbols[transition%len(t.symbols)])
}

// sift moves some waiting transitions one step down. One whose value is new at its node
// leads to a new state.
func (t *tree) sift() {
	group := t.waiting[:min(len(t.waiting), maxSifted)]
	t.waiting = t.waiting[len(group):]
	for _, d := range group {
		t.queue(t.word(d.transition), d.at.suffix)
	}
	for i, value := range t.ask() {
		d := group[i]
		child := d.at.children[value]
		if child == nil {
			word := t.word(d.transition)
			child = t.addState(word, t.run.Ask(word))
			d.at.children[value] = child
		}
		if child.children != nil {
			t.waiting = append(t.waiting, descent{d.transition, child})
		} else {
			t.next[d.transition], child.incoming = child.state, append(child.incoming, d.transition)
		}
	}
}

// repair splits a state if the automaton is wrong on a word, and reports whether it was.
// Replacing the start of the word by the prefix of the state that it leads to changes the
// value at some symbol. There the rest of the word tells a transition from its target.
func (t *tree) repair(word string) bool {
	value := t.run.Ask(word)
	if t.values[t.read(word)] == value {
		return false
	}
	cuts := cutsOf(word)
	hybrid := func(symbols int) int {
		t.spend(100 + 4*int64(len(word)))
		return t.run.Ask(t.prefixes[t.read(word[:cuts[symbols]])] + word[cuts[symbols]:])
	}
	at := search.Bisect(0, len(cuts)-1, func(symbols int) bool { return hybrid(symbols) == value })
	prefix := t.prefixes[t.read(word[:cuts[at]])] + word[cuts[at]:cuts[at+1]]
	fork := t.leaves[t.read(prefix)]

	old := &node{state: fork.state}
	t.leaves[old.state] = old
	fork.suffix = word[cuts[at+1]:]
	fork.children = map[int]*node{hybrid(at + 1): old, value: t.addState(prefix, t.values[old.state])}
	for _, transition := range fork.incoming {
		t.waiting = append(t.waiting, descent{transition, fork})
	}
	fork.incoming = nil
	if !slices.Contains(t.suffixes, fork.suffix) {
		t.suffixes = append(t.suffixes, fork.suffix)
	}
	return true
}

// snapshot returns a copy of the automaton, which must be complete.
func (t *tree) snapshot() *wordautomaton.DFA {
	classes := make(wordautomaton.Classes, len(t.symbols))
	for symbol := range classes {
		classes[symbol] = []int{symbol}
	}
	t.spend(int64(len(t.next)))
	return wordautomaton.NewDFA(t.alphabet, classes, slices.Clone(t.values), slices.Clone(t.next))
}

// outline describes a snapshot to its tests.
func (t *tree) outline(dfa *wordautomaton.DFA) *outline {
	return &outline{
		asker: t.asker, prefixes: t.prefixes, suffixes: t.suffixes, symbolWork: 10,
		follow: func(word string) cursor { return &stateCursor{dfa, dfa.Read(word)} },
	}
}

type stateCursor struct {
	dfa   *wordautomaton.DFA
	state int
}

func (c *stateCursor) accepts() bool { return c.dfa.Values[c.state] != 0 }

func (c *stateCursor) step(symbol int) bool {
	next := c.dfa.Step(c.state, symbol)
	if c.dfa.IsDead(next) {
		return false
	}
	c.state = next
	return true
}
