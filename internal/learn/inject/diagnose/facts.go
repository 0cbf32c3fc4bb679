package diagnose

// This file measures facts, and proves from them which wires a gate reads.

import (
	"slices"

	"github.com/querylearn/querylearn/internal/model/circuit"
)

// A fact says that in an experiment a wire, which is free, has one of some
// values. Without a cap the other free wires are all descendants of it, so the
// fact is an example for its gate. Under a cap it is one only for a gate whose
// inputs it fixes.
type fact struct {
	e       experiment
	allowed []int // increasing
	bare    bool  // the wires that are neither inputs nor beside the path are zero
}

func intersect(a, b []int) []int {
	return slices.DeleteFunc(slices.Clone(a), func(v int) bool {
		_, found := slices.BinarySearch(b, v)
		return !found
	})
}

func (f fact) implies(g fact) bool { return len(intersect(f.allowed, g.allowed)) == len(f.allowed) }

// excluded returns the least value that f does not allow.
func (f fact) excluded() int {
	for i, v := range f.allowed {
		if i != v {
			return i
		}
	}
	return len(f.allowed)
}

// read finds the values that w may have in a row: those that leave the answer
// unchanged. It tries the unlikely one first, since if all the others change the
// answer the last need not be asked.
func (l *learner) read(w int, row []int, unlikely int) fact {
	f := fact{e: l.pack(row)}
	answer := l.Ask(f.e)
	for i := range l.Values {
		v := (unlikely + i) % l.Values
		if i == l.Values-1 && f.allowed == nil || l.askWith(row, w, v) == answer {
			f.allowed = append(f.allowed, v)
		}
	}
	slices.Sort(f.allowed)
	return f
}

// measure is read, and also records the fact if it says something new.
func (l *learner) measure(w int, row []int, unlikely int) fact {
	f := l.read(w, row, unlikely)
	facts := &l.wires[w].facts
	l.spend(w, len(*facts))
	if len(f.allowed) < l.Values && !slices.ContainsFunc(*facts, func(g fact) bool { return g.e == f.e }) {
		f.e = l.Shared(f.e)
		*facts = append(*facts, f)
		l.hold(int64(8*len(f.allowed) + 128))
	}
	return f
}

// proveDescendant records that the target has a path from w to v.
func (l *learner) proveDescendant(w, v int) {
	if l.descendants[w].At(v) {
		return
	}
	if l.descendants[v].At(w) {
		l.Fail(notACircuit("wires %d and %d each affect the other", w, v))
	}
	for u, set := range l.descendants {
		if u == w || set.At(w) {
			set.Set(v, true)
			for i, word := range l.descendants[v] {
				set[i] |= word
			}
		}
	}
}

// addClause records that w reads at least one of some wires.
func (l *learner) addClause(w int, clause []int) {
	if len(clause) == 1 {
		l.proveDescendant(clause[0], w)
	}
	l.wires[w].clauses = append(l.wires[w].clauses, clause)
	l.hold(int64(8 * len(clause)))
}

// resolveConflicts gives gates more inputs until each can fit its facts.
func (l *learner) resolveConflicts() {
	for len(l.conflicted) > 0 {
		w := l.conflicted[len(l.conflicted)-1]
		l.conflicted = l.conflicted[:len(l.conflicted)-1]
		if t := l.wires[w].fit; t.clash != nil {
			l.separate(w, slices.Clone(t.clash))
		} else if t.doubted != nil {
			l.vet(w, t)
		}
		l.settle(w)
	}
}

// separate takes facts that agree on the inputs of w's gate but allow no common
// value, so that they differ on a true input. It brings them closer together, and
// adds the clause of the wires on which they still differ. That is a single wire
// unless the paths that show w need different values beside them.
func (l *learner) separate(w int, clash []fact) {
	toward := func(i int, goal []int, sides bool) (proved bool) {
		row := l.unpack(clash[i].e)
		l.predict(row)
		changes := l.changes(w, row, goal, func(v int) bool {
			return (sides || !l.reached(v)) && !slices.Contains(l.inputs[w], v)
		})
		clash[i], proved = l.move(w, clash[i], row, changes)
		return proved
	}
	if l.Capped() { // make room first
		for i := range clash {
			if toward(i, slices.Repeat([]int{free}, l.Wires), false) {
				return
			}
		}
	}
	for _, sides := range []bool{false, true} {
		for i := range clash {
			other := 0
			if i == 0 {
				other = 1
			}
			if len(l.differences(w, clash)) > 1 && toward(i, l.unpack(clash[other].e), sides) {
				return
			}
		}
	}
	clause := l.differences(w, clash)
	if len(clause) == 0 {
		l.Fail(notACircuit("wire %d took different values when its ancestors had the same", w))
	}
	l.addClause(w, clause)
}

// differences returns the possible ancestors of w on which some facts differ.
func (l *learner) differences(w int, facts []fact) (wires []int) {
	first, other := l.compared[0], l.compared[1]
	facts[0].e.Unpack(first)
	for _, f := range facts[1:] {
		f.e.Unpack(other)
		for v, value := range other {
			if value != first[v] && !l.descendants[w].At(v) {
				wires = append(wires, v)
			}
		}
	}
	slices.Sort(wires)
	return slices.Compact(wires)
}

// changes returns the steps from row toward goal on the movable wires. Those that
// fix a free wire come last, and are needed only under a cap. They last until the
// next call.
func (l *learner) changes(w int, row, goal []int, movable func(v int) bool) []change {
	steps, extra := l.steps[:0], []change(nil)
	for v, value := range goal {
		switch {
		case value == row[v] || v == w || l.descendants[w].At(v) || !movable(v):
		case row[v] == free:
			extra = append(extra, change{v, value})
		default:
			steps = append(steps, change{v, value})
		}
	}
	l.steps = append(steps, extra...)
	return l.steps
}

// move makes as many changes to the row of a fact as keep it true, and returns
// the fact that results. If one alters the value of w, then w depends on that
// wire: move adds the clause and reports true.
func (l *learner) move(w int, f fact, row []int, changes []change) (_ fact, proved bool) {
	for changes = l.withinCap(row, changes); len(changes) > 0; changes = l.withinCap(row, changes) {
		// The answer alone is the cheaper sign, but a change can also block the path.
		answer, excluded := l.ask(row), f.excluded()
		holds := func(row []int) bool { return l.ask(row) == answer }
		if holdsAfter(row, changes, holds) {
			holds = func(row []int) bool { return l.read(w, row, excluded).implies(f) }
			if holdsAfter(row, changes, holds) {
				swap(row, changes)
				return l.measure(w, row, excluded), false
			}
		}
		near := slices.Clone(row)
		split, found := l.suspects(w, changes)
		i := lastHolding(near, changes, split, holds)
		far := slices.Clone(near)
		far[changes[i].wire] = changes[i].value
		before, after := l.measure(w, near, excluded), l.measure(w, far, f.allowed[0])
		if len(intersect(before.allowed, after.allowed)) == 0 {
			v := changes[i].wire
			found(v)
			l.addClause(w, []int{v})
			l.wires[w].notePush(v, far[v]^before.allowed[0])
			return f, true
		}
		// The wire acts further down the path, where the hypothesis may be wrong.
		l.recheck(w, near)
		l.recheck(w, far)
		if before.implies(f) {
			f, row, changes = before, near, changes[i+1:]
		} else {
			changes = slices.Delete(changes, i, i+1)
		}
	}
	return f, false
}

// recheck queues the answered experiments that add a value for w to a row.
func (l *learner) recheck(w int, row []int) {
	for row[w] = range l.Values {
		e := l.pack(row)
		if answer, known := l.Known(e); known && answer != l.predict(row) {
			l.pending = append(l.pending, e)
		}
	}
	row[w] = free
}

// explore moves the wires that w is not known to read from their values in f to
// other ones. That adds a pair of facts for each input that it can prove, and a
// fact, which it returns, that shows the remaining wires to be idle.
func (l *learner) explore(w int, f fact, other func(value int) int) fact {
	goal := l.unpack(f.e)
	for v, value := range goal {
		if value != free {
			goal[v] = other(value)
		}
	}
	for {
		for _, clause := range l.wires[w].clauses {
			for _, v := range clause {
				goal[v], _ = f.e.At(v)
			}
		}
		row := l.unpack(f.e)
		row[w] = 0 // the guess's own inputs may move
		l.predict(row)
		row[w] = free
		if moved, proved := l.move(w, f, row, l.changes(w, row, goal, func(v int) bool { return !l.reached(v) })); !proved {
			return moved
		}
	}
}

// vet looks for missing inputs behind a fact that a wide gate gets wrong, and lets
// the gate be fitted to it.
func (l *learner) vet(w int, t *fitting) {
	f := t.doubted.facts[0]
	t.trust(t.doubted)
	l.explore(w, f, func(int) int { return 1 })
	f = l.explore(w, f, func(int) int { return 0 })
	l.markBare(w, f)
	if _, isCover := l.gates[w].(*circuit.Cover); isCover {
		l.pushToEdge(w, f)
	}
}

func (l *learner) markBare(w int, f fact) {
	facts := l.wires[w].facts
	if i := slices.IndexFunc(facts, func(g fact) bool { return g.e == f.e }); i >= 0 {
		facts[i].bare = true
	}
}

// pushToEdge turns each input of w against the value of a fact, and keeps the
// changes that the value survives. For a unate gate that ends at a minimal one or
// a maximal zero. A cover is corrected at most once for each of those, but can be
// corrected exponentially often by points far from the edge.
func (l *learner) pushToEdge(w int, f fact) {
	row, value := l.unpack(f.e), f.allowed[0]
	for _, v := range l.inputs[w] {
		if push, known := l.wires[w].pushes[v]; !known || (row[v] == push) != (value == 1) {
			continue
		}
		row[v] ^= 1
		g := l.measure(w, row, 1-value)
		if l.markBare(w, g); !g.implies(f) {
			row[v] ^= 1
		}
	}
}

func (state *wire) notePush(v, value int) {
	if state.pushes == nil {
		state.pushes = map[int]int{}
	}
	state.pushes[v] = value
}

// project returns the values of some wires in e, with free for those not fixed.
func project(e experiment, wires []int) []int {
	values := make([]int, len(wires))
	for i, w := range wires {
		var fixed bool
		if values[i], fixed = e.At(w); !fixed {
			values[i] = free
		}
	}
	return values
}
