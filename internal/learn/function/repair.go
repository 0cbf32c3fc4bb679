package function

// This file turns a counterexample inside the subcube into new states and edges.

import (
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/learn/search"
	"github.com/querylearn/querylearn/internal/model/bdd"
)

// A claim is a known answer that the graph must give, when it starts in a state and
// reads the rest of a point of the subcube.
type claim struct {
	from   bdd.Ref
	suffix packed.Vector // is never changed, since discriminators share it
	answer bool
}

// A correction is an edge that has just been changed, and a suffix after which it gave
// the wrong answer.
type correction struct {
	edge   edge
	suffix packed.Vector
	answer bool

	split, first, shifted bool // it made a state; it was its claim's first; that claim was a shift
}

// repair makes the graph give the target's answer on x, which is in the subcube and
// which it keeps. Neighbouring variables often play the same part, as the inputs of one
// gate do, so it then tries each correction one level up and one level down.
func (l *kvLearner) repair(x packed.Vector) {
	l.repairs++
	pending := l.satisfy(claim{l.root, x, l.oracle.ask(x)}, false)
	for len(pending) > 0 {
		c := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		for _, up := range [2]bool{false, true} {
			if shifted, found := l.shift(c, up); found {
				pending = append(pending, l.satisfy(shifted, true)...)
			}
		}
	}
}

// shift moves the deciding bit of a correction to a neighbouring level, and reports
// whether the graph is wrong there too.
func (l *kvLearner) shift(c correction, up bool) (shifted claim, found bool) {
	from := c.edge.source()
	level := l.level(from) + 1
	if up {
		from, level = l.states[from].entry.source(), level-2
	}
	if level < 0 || level >= len(l.order) {
		return shifted, false
	}
	x := l.through(l.scratch, c.edge^1, c.suffix)
	x.Flip(l.order[level])
	if l.evalFrom(from, x) == c.answer {
		return shifted, false
	}
	answer, known := l.oracle.known(x)
	if !known {
		odds := &l.priors.shifts[situation(up, c.split, c.first, c.shifted)]
		if recurs, sure := odds.foresee(); sure && !recurs {
			return shifted, false
		}
		answer = l.oracle.ask(x)
		odds.observe(answer == c.answer)
	}
	return claim{from, slices.Clone(x), answer}, answer == c.answer
}

// satisfy changes the graph until a claim holds. Each step sorts a guessed edge or adds
// a state, so it ends.
func (l *kvLearner) satisfy(first claim, shifted bool) (made []correction) {
	for claims := []claim{first}; len(claims) > 0; {
		l.oracle.spend(8 * len(l.order))
		c := claims[len(claims)-1]
		if l.evalFrom(c.from, c.suffix) == c.answer {
			claims = claims[:len(claims)-1]
			continue
		}
		e := l.blame(c)
		old, guessed := l.target(e), *l.guess(e)
		if !guessed.sorted {
			l.sort(e)
		}
		done := correction{e, c.suffix, c.answer, l.target(e) == old, len(made) == 0, shifted}
		if done.split {
			// The graph must go on to tell the two states apart.
			fresh := l.split(e, c.suffix, c.answer)
			claims = append(claims, claim{old, c.suffix, !c.answer}, claim{fresh, c.suffix, c.answer})
		} else {
			l.recent = append(l.recent, e.source())
			if guessed.odds != nil {
				guessed.odds.observe(!guessed.assumed)
			}
			// With this suffix the test of a shift is often the query that would sort its edge.
			f := l.forks[l.states[l.target(e)].fork]
			done.suffix, done.answer = f.suffix, f.side[1] == tip(l.target(e))
		}
		made = append(made, done)
	}
	return made
}

// blame returns an edge on the path of a failing claim whose prefix and whose target's
// access get different answers with the claim's suffix (Rivest and Schapire).
//
// The target gives the claimed answer after the access of the first state on the path,
// and the leaf gives the other. Bisection finds where that changes.
func (l *kvLearner) blame(c claim) edge {
	suspects := l.edges[:0]
	for r := c.from; !r.IsLeaf(); {
		e := l.taken(r, c.suffix)
		if !l.isEntry(e) {
			suspects = append(suspects, e)
		}
		r = l.target(e)
	}
	l.edges = suspects
	return suspects[search.Bisect(0, len(suspects), func(at int) bool {
		return l.oracle.ask(l.after(l.scratch, l.target(suspects[at-1]), c.suffix)) == c.answer
	})]
}

// sort sends edges through the trees of their targets' cuts, in step, and redirects
// them to where they arrive.
func (l *kvLearner) sort(edges ...edge) {
	type descent struct {
		edge edge
		at   branch
	}
	moving := make([]descent, len(edges))
	for i, e := range edges {
		moving[i] = descent{e, l.cuts[l.level(e.source())+1].tree}
	}
	for len(moving) > 0 {
		still := moving[:0]
		for _, d := range moving {
			if d.at.isState() {
				l.oracle.spend(len(l.states[l.target(d.edge)].parents) / 2)
				l.redirect(d.edge, d.at.state())
				*l.guess(d.edge) = guess{sorted: true}
			} else {
				l.oracle.request(l.through(l.scratch, d.edge, l.forks[d.at].suffix))
				still = append(still, d)
			}
		}
		moving = still
		for i, answer := range l.oracle.askRequested() {
			moving[i].at = l.forks[moving[i].at].side[bdd.Leaf(answer)]
		}
	}
}

// split makes a new state of the prefix of e. With the suffix it has the given answer,
// and the target of e has the other.
func (l *kvLearner) split(e edge, suffix packed.Vector, answer bool) bdd.Ref {
	old := l.target(e)
	fresh := l.addState(l.level(old), e, l.prefix(e))
	l.graft(old, fresh, suffix, answer)
	l.recent = append(l.recent, fresh)
	l.shareParents(old, fresh, suffix, answer)

	// The edge that the suffix takes must change. The other often need not.
	for bit, child := range l.nodes[old].Child {
		l.link(edgeOf(fresh, bit), child)
	}
	on := l.taken(fresh, suffix)
	off, copied := on^1, l.target(on^1)
	l.sort(on)
	odds := &l.priors.differs[situation(l.idle(old), l.target(on) == l.nodes[old].Child[on.bit()])]
	if differs, sure := odds.foresee(); sure && !differs && l.mayGuess() {
		*l.guess(off) = guess{odds: odds}
	} else {
		l.sort(off)
		odds.observe(l.target(off) != copied)
	}
	return fresh
}

// mayGuess reports whether a split may leave edges as guesses. On a subcube they would
// mislead the search for an order, unless a teacher finds the wrong ones.
func (l *kvLearner) mayGuess() bool { return l.direct || l.run.HasTeacher() }

// shareParents gives a new state those parents of the old one that have its answer with
// the suffix. It guesses the ones whose outcome it can foresee.
func (l *kvLearner) shareParents(old, fresh bdd.Ref, suffix packed.Vector, answer bool) {
	type question struct {
		parent edge
		odds   *odds
	}
	var asked []question
	entry := l.states[fresh].entry
	moves := map[edge]bool{}
	for _, p := range l.states[old].parents {
		odds := &l.priors.moves[situation(p.bit() == entry.bit(), l.idle(p.source()))]
		if p == entry^1 {
			odds = &l.priors.moves[4+situation(entry.source() == fresh-1)]
		}
		got, known := l.oracle.known(l.through(l.scratch, p, suffix))
		assumed, sure := odds.foresee()
		switch {
		case known:
			moves[p] = got == answer
		case !sure || !l.mayGuess():
			l.oracle.request(l.scratch)
			asked = append(asked, question{p, odds})
		default:
			moves[p], *l.guess(p) = assumed, guess{odds: odds, assumed: assumed}
		}
	}
	for i, got := range l.oracle.askRequested() {
		asked[i].odds.observe(got == answer)
		moves[asked[i].parent] = got == answer
	}
	parents := l.states[old].parents
	l.states[old].parents = nil
	for _, p := range parents {
		if moves[p] {
			l.link(p, fresh)
		} else {
			l.link(p, old)
		}
	}
}
