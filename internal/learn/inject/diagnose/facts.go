package diagnose

import (
	"slices"

	"github.com/querylearn/querylearn/internal/learn/inject"
	"github.com/querylearn/querylearn/internal/learn/search"
	"github.com/querylearn/querylearn/internal/model/circuit"
)

// This file measures facts, and proves from them which wires a gate reads.

// implies reports whether g allows every value that f does.
func implies(f, g *fact) bool {
	for v := range f.Responses {
		if f.Allows(v) && !g.Allows(v) {
			return false
		}
	}
	return true
}

// allowed returns the values that f allows.
func allowed(f *fact) []int { return f.Narrow(search.Range(len(f.Responses))) }

// excluded returns the least value that f does not allow, or -1.
func excluded(f *fact) int {
	return slices.IndexFunc(f.Responses, func(answer int) bool { return answer != f.Answer })
}

// project returns the values of some wires in f, with free for those not fixed.
func project(f *fact, wires []int) []int {
	values := make([]int, len(wires))
	for i, w := range wires {
		values[i] = f.At(w)
	}
	return values
}

// read finds the values that w may have in a row: those that leave the answer
// unchanged. It tries the unlikely one first, since if all the others change the
// answer the last need not be asked.
func (l *learner) read(w int, row []int, unlikely int) *fact {
	e, level := l.Pack(row), l.Levels[w]
	f := &fact{Experiment: e, Answer: l.Ask(e), Responses: make([]int, level)}
	explained := false
	for i := range level {
		v := (max(unlikely, 0) + i) % level
		f.Responses[v] = f.Answer
		if i < level-1 || explained {
			f.Responses[v] = l.askWith(row, w, v)
		}
		explained = explained || f.Allows(v)
	}
	return f
}

// measure is read, and also records the fact if it says something new.
func (l *learner) measure(w int, row []int, unlikely int) *fact {
	f, x := l.read(w, row, unlikely), &l.wires[w]
	l.spend(len(x.facts))
	if excluded(f) >= 0 && !slices.ContainsFunc(x.facts, func(g *fact) bool { return g.Experiment == f.Experiment }) {
		f.Experiment = l.Shared(f.Experiment)
		x.facts = append(x.facts, f)
		l.Reserve(len(f.Responses)+16, 8)
	}
	return f
}

// provePath records that the target has a path from w to v.
func (l *learner) provePath(w, v int) {
	if !l.descendants.Prove(w, v) {
		l.Fail(notACircuit("wires %d and %d each affect the other", w, v))
	}
}

// addClause records that w reads at least one of some wires.
func (l *learner) addClause(w int, clause []int) {
	if len(clause) == 1 {
		l.provePath(clause[0], w)
	}
	l.wires[w].clauses = append(l.wires[w].clauses, clause)
	l.Reserve(len(clause), 8)
}

// resolveClashes gives gates more inputs until each can fit its facts.
func (l *learner) resolveClashes() {
	for len(l.clashing) > 0 {
		w := l.clashing[len(l.clashing)-1]
		l.clashing = l.clashing[:len(l.clashing)-1]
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
func (l *learner) separate(w int, clash []*fact) {
	toward := func(i int, goal []int, sides bool) (proved bool) {
		row := l.Unpack(clash[i].Experiment)
		l.h.predict(row)
		clash[i], proved = l.move(w, clash[i], row, goal, func(v int) bool {
			return (sides || !l.h.reached(v)) && !slices.Contains(l.h.inputs[w], v)
		})
		return proved
	}
	for i := range clash {
		if l.Capped() && toward(i, l.NewRow(), false) { // make room first
			return
		}
	}
	for _, sides := range []bool{false, true} {
		for i := range clash {
			other := clash[1-min(i, 1)]
			if len(l.differences(w, clash)) > 1 && toward(i, l.Unpack(other.Experiment), sides) {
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
func (l *learner) differences(w int, facts []*fact) (wires []int) {
	first := l.Unpack(facts[0].Experiment)
	for _, f := range facts[1:] {
		wires = append(wires, l.changes(w, first, l.Unpack(f.Experiment), func(int) bool { return true })...)
	}
	slices.Sort(wires)
	return slices.Compact(wires)
}

// changes returns the movable wires that may affect w and on which a row differs from
// a goal. Those that are free in the row come last, and are needed only under a cap.
func (l *learner) changes(w int, row, goal []int, movable func(v int) bool) []int {
	var fixed, unfixed []int
	for v, value := range goal {
		switch {
		case value == row[v] || l.descendants[w].At(v) || !movable(v):
		case row[v] == free:
			unfixed = append(unfixed, v)
		default:
			fixed = append(fixed, v)
		}
	}
	return append(fixed, unfixed...)
}

// move takes the row of a fact as far toward a goal as keeps it true, and returns
// the fact that results. If a change alters the value of w, then w depends on that
// wire: move adds the clause and reports true.
func (l *learner) move(w int, f *fact, row, goal []int, movable func(v int) bool) (_ *fact, proved bool) {
	wires := l.changes(w, row, goal, movable)
	for {
		wires = l.withinCap(row, goal, wires)
		if len(wires) == 0 {
			return f, false
		}
		// The answer alone is the cheaper sign, but a change can also block the path.
		near, answer, unlikely := slices.Clone(row), l.ask(row), excluded(f)
		holds := func() bool { return l.ask(near) == answer }
		if inject.HoldsAfter(near, goal, wires, holds) {
			holds = func() bool { return implies(l.read(w, near, unlikely), f) }
			if inject.HoldsAfter(near, goal, wires, holds) {
				inject.Move(near, goal, wires)
				return l.measure(w, near, unlikely), false
			}
		}
		halve := inject.Evenly
		if !l.Capped() { // else the order of the wires keeps within the cap
			l.h.distances(w, l.prior.Groups)
			l.prior.Sort(w, wires)
			halve = func(wires []int) int { return l.prior.Halve(w, wires) }
		}
		i := inject.Bisect(near, goal, wires, halve, holds)
		v, far := wires[i], slices.Clone(near)
		far[v] = goal[v]
		before, after := l.measure(w, near, unlikely), l.measure(w, far, f.Least())
		switch {
		case len(after.Narrow(allowed(before))) == 0:
			l.prior.Record(w, v, wires)
			l.addClause(w, []int{v})
			l.wires[w].raises[v] = far[v] ^ before.Least()
			return f, true
		case implies(before, f): // v acts further down the path, so leave it
			f, row, wires = before, near, wires[i+1:]
		default:
			wires = slices.Delete(wires, i, i+1)
		}
	}
}

// explore moves the wires that w is not known to read from their values in f to other
// ones, modulo their levels. That adds a pair of facts for each input that it can
// prove, and a fact, which it returns, that shows the remaining wires to be idle.
func (l *learner) explore(w int, f *fact, other func(value int) int) *fact {
	goal := l.Unpack(f.Experiment)
	for v, value := range goal {
		if value != free {
			goal[v] = other(value) % l.Levels[v]
		}
	}
	for {
		for _, v := range slices.Concat(l.wires[w].clauses...) {
			goal[v] = f.At(v)
		}
		row := l.Unpack(f.Experiment)
		row[w] = 0 // the guess's own inputs may move
		l.h.predict(row)
		row[w] = free
		if moved, proved := l.move(w, f, row, goal, func(v int) bool { return !l.h.reached(v) }); !proved {
			return moved
		}
	}
}

// vet looks for missing inputs behind a fact that a wide gate gets wrong, and lets
// the gate be fitted to it.
func (l *learner) vet(w int, t *fitting) {
	f := t.doubted.facts[0]
	t.trust(t.doubted)
	f = l.explore(w, f, func(int) int { return 0 })
	l.wires[w].vetted[f.Experiment] = true
	if _, isCover := l.h.gates[w].(*circuit.Cover); isCover {
		l.pushToBoundary(w, f)
	}
}

// pushToBoundary turns each input of w against the value of a fact, and keeps the
// changes that the value survives. For a unate gate that ends at a minimal one or a
// maximal zero, as in Angluin's learner of monotone DNF. A cover is corrected at most
// once for each of those, but can be corrected exponentially often by other points.
func (l *learner) pushToBoundary(w int, f *fact) {
	row, value := l.Unpack(f.Experiment), f.Least()
	for _, v := range l.h.inputs[w] {
		if raises, known := l.wires[w].raises[v]; !known || (row[v] == raises) != (value == 1) {
			continue
		}
		row[v] ^= 1
		g := l.measure(w, row, 1-value)
		l.wires[w].vetted[g.Experiment] = true
		if !implies(g, f) {
			row[v] ^= 1
		}
	}
}
