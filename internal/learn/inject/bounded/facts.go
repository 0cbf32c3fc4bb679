package bounded

import (
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/learn/inject"
)

// A fact remembers the path that it was read through.
type fact struct {
	inject.Fact
	path *path
}

// allowed returns those of the values that every fact allows. It does not change
// its argument, but may return it.
func allowed(values []int, facts ...*fact) []int {
	for _, f := range facts {
		values = f.Narrow(values)
	}
	return values
}

// cell returns the row of a table on some wires to which a fact belongs, if it
// fixes them all.
func (l *learner) cell(f *fact, wires []int) (cell int, ok bool) {
	for _, w := range wires {
		v, fixed := f.Experiment.At(w)
		if !fixed {
			return 0, false
		}
		cell = cell*l.Levels[w] + v
	}
	return cell, true
}

// assignment returns the pins of a cell.
func (l *learner) assignment(wires []int, cell int) []pin {
	pins := make([]pin, len(wires))
	for i, w := range slices.Backward(wires) {
		pins[i], cell = pin{w, cell % l.Levels[w]}, cell/l.Levels[w]
	}
	return pins
}

// predicted returns the value of the gate, whose inputs are among the pins.
func (s *solver) predicted(pins []pin) int {
	setPins(s.unpacked, pins)
	return valueIn(s.gate, s.unpacked)
}

// A grouping sorts facts by their cells.
type grouping struct {
	place map[int]int // of each cell that has facts
	cells []int       // in the order of their first facts
	facts [][]*fact   // by place
}

func (g *grouping) of(cell int) []*fact {
	if place, ok := g.place[cell]; ok {
		return g.facts[place]
	}
	return nil
}

// byCell groups the facts by the values of some wires, in the space of g.
func (s *solver) byCell(g *grouping, wires []int) *grouping {
	if g.place == nil {
		g.place = map[int]int{}
	}
	clear(g.place)
	g.cells, g.facts = g.cells[:0], g.facts[:0]
	s.spend(40 * len(s.facts))
	for _, f := range s.facts {
		cell, ok := s.cell(f, wires)
		if !ok {
			continue
		}
		place, seen := g.place[cell]
		if !seen {
			place = len(g.cells)
			g.place[cell], g.cells, g.facts = place, append(g.cells, cell), slices.Grow(g.facts, 1)[:place+1]
			g.facts[place] = g.facts[place][:0]
		}
		g.facts[place] = append(g.facts[place], f)
	}
	return g
}

// A conflict is some facts of one cell that no value fits. Any live set has
// another wire, on which they differ.
type conflict []*fact

// conflicts returns a few conflicts of a set of wires, or none if it is live. Those of
// two facts are best, since they can be bisected.
func (s *solver) conflicts(wires []int) []conflict {
	var pairs, larger []conflict
	for _, facts := range slices.Backward(s.byCell(&s.groups, wires).facts) {
		c := s.contradiction(facts)
		if c == nil {
			continue
		}
		if len(larger) < enoughConflicts {
			larger = append(larger, c)
		}
		for i := len(facts) - 1; i >= max(len(facts)-enoughConflicts, 0); i-- {
			own := facts[i].Narrow(s.alphabet)
			s.spend(2 * len(own) * i)
			for _, other := range slices.Backward(facts[:i]) {
				if !slices.ContainsFunc(own, other.Allows) {
					pairs = append(pairs, conflict{facts[i], other})
				}
				if len(pairs) == enoughConflicts {
					return pairs
				}
			}
		}
	}
	if len(pairs) > 0 {
		return pairs
	}
	return larger
}

// contradiction returns a conflict among the facts of one cell, or nil.
func (s *solver) contradiction(facts []*fact) (c conflict) {
	if len(facts) < 2 {
		return nil
	}
	s.spend(4 * len(s.alphabet) * len(facts))
	values := s.alphabet
	for _, f := range slices.Backward(facts) { // the latest are the nearest to each other
		if rest := f.Narrow(values); len(rest) < len(values) {
			c, values = append(c, f), rest
		}
	}
	if len(values) > 0 {
		return nil
	}
	return c
}

// suspects appends those of the wires that would resolve a conflict.
func (s *solver) suspects(suspects []int, c conflict, wires []int) []int {
	s.spend(4 * len(c) * len(wires))
	for _, w := range wires {
		v := c[0].At(w)
		differs := v == packed.Free
		for _, f := range c[1:] {
			differs = differs || f.At(w) != v
		}
		if differs {
			suspects = append(suspects, w)
		}
	}
	return suspects
}

// closest returns the conflict with the fewest suspects among some wires, for a set
// that may gain the given number of them.
func (s *solver) closest(conflicts []conflict, wires []int, room int) (best conflict, suspects []int) {
	var own []int
	for _, c := range conflicts {
		own = s.suspects(own[:0], c, wires)
		if best == nil || len(own) < len(suspects) {
			best, suspects = c, slices.Clone(own)
		}
		if room == 1 { // one wire must resolve them all
			wires = suspects
		}
	}
	return best, suspects
}

// cores yields live sets that extend a set by some of the wires. Every such live
// set within the fan-in contains one of them. It reports false if yield did.
func (s *solver) cores(set, wires []int, yield func(core []int) bool) bool {
	conflicts := s.conflicts(set)
	if len(conflicts) == 0 {
		return yield(slices.Sorted(slices.Values(set)))
	}
	if len(set) >= s.FanIn {
		return true
	}
	_, suspects := s.closest(conflicts, wires, s.FanIn-len(set))
	for _, w := range suspects {
		if len(set)+1 < s.FanIn {
			wires = inject.Without(wires, w) // the sets with it are all found here
		}
		if !s.cores(append(slices.Clip(set), w), wires, yield) {
			return false
		}
	}
	return true
}

// fits reports whether a gate agrees with every fact.
func (s *solver) fits(gate *table) bool {
	s.spend(20 * len(s.facts))
	return !slices.ContainsFunc(gate.In, s.below.At) && !slices.ContainsFunc(s.facts, func(f *fact) bool {
		cell, ok := s.cell(f, gate.In)
		return ok && !f.Allows(gate.Outputs[cell])
	})
}

// tabulate returns a gate on a live set that agrees with every fact.
func (s *solver) tabulate(inputs []int) *table {
	gate := &table{In: inputs, Levels: s.Levels.Of(inputs), Outputs: make([]int, s.cells(inputs))}
	groups := s.byCell(&s.groups, inputs)
	for place, cell := range groups.cells {
		gate.Outputs[cell] = allowed(s.alphabet, groups.facts[place]...)[0]
	}
	return gate
}

// refit returns a gate that agrees with every fact of the wire and reads none of
// the barred wires, or nil.
func (s *solver) refit(barred func(w int) bool) (gate *table) {
	s.facts = s.wire.facts
	s.cores(s.inputs, inject.Without(slices.DeleteFunc(s.possibleInputs(s.Reduced), barred), s.inputs...), func(core []int) bool {
		gate = s.tabulate(core)
		return false
	})
	return gate
}
