package function

// This file turns a counterexample inside the subcube into new states and edges.

import (
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/bdd"
)

// A claim is a known answer that the automaton must give, when it starts in a
// state and reads the rest of a point of the subcube.
type claim struct {
	from   bdd.Ref
	suffix packed.Vector // is never changed, since forks share it
	answer bool
}

// repair makes the automaton give the target's answer on x, which is in the subcube
// and which it keeps. Each step sorts a guessed edge or adds a state, so it ends.
func (l *grower) repair(x packed.Vector) {
	for claims := []claim{{l.root, x, l.ask(x)}}; len(claims) > 0; {
		l.spend(4 * len(l.order))
		c := claims[len(claims)-1]
		if l.evalFrom(c.from, c.suffix) == c.answer {
			claims = claims[:len(claims)-1]
			continue
		}
		e := l.blame(c)
		old := l.target(e)
		if !l.states[e.source()].sorted[e.bit()] {
			l.sort(e)
			if l.target(e) != old {
				l.tester.note(e.source())
				l.doubtNeighbours(e, old)
				continue
			}
		}
		// The hypothesis must go on to tell the two states apart.
		fresh := l.split(e, c.suffix, c.answer)
		claims = append(claims, claim{old, c.suffix, !c.answer}, claim{fresh, c.suffix, c.answer})
	}
}

// doubtNeighbours follows the discovery that e was wrongly guessed to lead to
// old. Such mistakes come in runs, so it sorts the guesses of the states before
// and after, for as long as they turn out wrong.
func (l *grower) doubtNeighbours(e edge, old bdd.Ref) {
	wasWrong := func(r bdd.Ref) bool {
		before := l.nodes[r].Child
		for bit := range before {
			if e := edgeOf(r, bit); l.isGuess(e) {
				l.sort(e)
			}
		}
		return l.nodes[r].Child != before
	}
	for r := old; !r.IsLeaf() && l.idle(r); {
		next := l.nodes[r].Child[0]
		if !wasWrong(r) {
			break
		}
		r = next
	}
	for r := l.states[e.source()].entry.source(); !r.IsLeaf() && l.idle(r) && wasWrong(r); {
		r = l.states[r].entry.source()
	}
}

// guessSink starts from the guess that only the base point has its value, which
// is the rarer one. It adds the states of the other constant without queries,
// and then tries each single flip of the base point.
func (l *grower) guessSink(value bool) {
	var departures []edge
	for _, cut := range l.cuts[:len(l.order)] {
		departures = append(departures, l.taken(cut.states[0], l.base)^1)
		l.request(l.prefix(departures[len(departures)-1]))
	}
	first := slices.Index(l.askRequested(), !value)
	if first < 0 {
		return
	}
	for e, level := departures[first], first+1; level < len(l.order); level++ {
		old := l.cuts[level].states[0]
		sink := l.addState(level, e, l.prefix(e))
		l.graft(old, sink, l.base, !value)
		l.redirect(e, sink)
		if level > first+1 {
			l.redirect(e^1, sink)
		}
		e = l.taken(sink, l.base)
		l.link(e, bdd.Leaf(!value))
		l.link(e^1, bdd.Leaf(!value))
	}
	l.sort(departures...)
}

// blame returns an edge on the path of a failing claim whose prefix and whose
// target's access get different answers with the claim's suffix.
//
// The target gives the claimed answer after the access of the first state on
// the path, and the leaf gives the other. Bisection finds where that changes.
func (l *grower) blame(c claim) edge {
	suspects := l.edges[:0]
	for r := c.from; !r.IsLeaf(); {
		e := l.taken(r, c.suffix)
		if r = l.target(e); !l.isEntry(e) {
			suspects = append(suspects, e)
		}
	}
	l.edges = suspects
	first, last := 0, len(suspects)-1
	for stride := 0; first < last; stride = 2*stride + 1 {
		i := (first + last) / 2
		if c.from != l.root { // a split tends to run on through the next cuts
			i = min(i, first+stride)
		}
		if l.ask(l.after(l.scratch, l.target(suspects[i]), c.suffix)) == c.answer {
			first = i + 1
		} else {
			last = i
		}
	}
	return suspects[first]
}

// A descent is an edge on its way down the tree of its target's cut.
type descent struct {
	edge
	at branch
}

func (l *grower) newDescent(e edge) descent { return descent{e, l.cuts[l.level(e.source())+1].tree} }

// pursue moves d down as far as the known answers take it. If that is not to a
// state it requests the next answer.
func (l *grower) pursue(d *descent) (arrived bool) {
	for !d.at.isState() {
		l.spend(queryWork)
		q := l.arena.Pack(l.through(l.scratch, d.edge, l.forks[d.at].suffix))
		answer, known := l.Known(q)
		if !known {
			l.requests = append(l.requests, q)
			return false
		}
		d.at = l.forks[d.at].side[bdd.Leaf(answer)]
	}
	return true
}

// sort sends edges through the trees of their targets' cuts, in step, and
// redirects them to where they arrive.
func (l *grower) sort(edges ...edge) {
	var few [2]descent
	moving := few[:0]
	for _, e := range edges {
		moving = append(moving, l.newDescent(e))
	}
	for len(moving) > 0 {
		still := moving[:0]
		for _, d := range moving {
			if !l.pursue(&d) {
				still = append(still, d)
				continue
			}
			l.spend(len(l.states[l.target(d.edge)].parents) / 2)
			l.redirect(d.edge, d.at.state())
			l.states[d.source()].sorted[d.bit()] = true
		}
		moving = still
		for i, answer := range l.askRequested() {
			moving[i].at = l.forks[moving[i].at].side[bdd.Leaf(answer)]
		}
	}
}

// split makes a new state of the prefix of e. With the suffix it has the given
// answer, and the target of e has the other.
func (l *grower) split(e edge, suffix packed.Vector, answer bool) bdd.Ref {
	old := l.target(e)
	l.hold(l.stateBytes())
	fresh := l.addState(l.level(old), e, l.prefix(e))
	l.graft(old, fresh, suffix, answer)
	l.tester.note(fresh)

	parents := l.states[old].parents
	for _, parent := range parents {
		l.request(l.through(l.scratch, parent, suffix))
	}
	for bit := range 2 { // their first queries can go out with these
		d := l.newDescent(edgeOf(fresh, bit))
		l.pursue(&d)
	}
	kept := parents[:0]
	for i, got := range l.askRequested()[:len(parents)] {
		if parent := parents[i]; got == answer {
			l.link(parent, fresh)
		} else {
			kept = append(kept, parent)
		}
	}
	l.states[old].parents = kept

	for bit, child := range l.nodes[old].Child {
		l.link(edgeOf(fresh, bit), child)
	}
	l.sort(edgeOf(fresh, 0), edgeOf(fresh, 1))
	return fresh
}
