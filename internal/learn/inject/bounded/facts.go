package bounded

import (
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/circuit"
)

// A fact is an experiment in a context, and its answer. It says nothing about a
// set of inputs unless it fixes them all.
type fact struct {
	e       experiment
	context *context
	answer  int
}

// allows reports whether the wire may have had the value.
func (f *fact) allows(v int) bool { return f.context.response[v] == f.answer }

// at returns the value of a wire in the experiment, or Free.
func (f *fact) at(w int) int {
	if v, fixed := f.e.At(w); fixed {
		return v
	}
	return packed.Free
}

// allowed returns those of the values that every fact allows. It does not change
// its argument, but may return it.
func allowed(values []int, facts ...*fact) []int {
	for _, f := range facts {
		if slices.ContainsFunc(values, func(v int) bool { return !f.allows(v) }) {
			values = f.keep(slices.Clone(values))
		}
	}
	return values
}

// keep removes the values that the fact does not allow, in place.
func (f *fact) keep(values []int) []int {
	kept := values[:0]
	for _, v := range values {
		if f.allows(v) {
			kept = append(kept, v)
		}
	}
	return kept
}

// cell returns the row of a table on some wires to which a fact belongs, if it
// fixes them all.
func (l *learner) cell(f *fact, wires []int) (cell int, ok bool) {
	for _, w := range wires {
		v, fixed := f.e.At(w)
		if !fixed {
			return 0, false
		}
		cell = cell*l.Values + v
	}
	return cell, true
}

// assignment returns the pins of a cell.
func (l *learner) assignment(wires []int, cell int) []pin {
	pins := make([]pin, len(wires))
	for i, w := range slices.Backward(wires) {
		pins[i], cell = pin{w, cell % l.Values}, cell/l.Values
	}
	return pins
}

// valueAt returns the value of a gate whose inputs are among the pins.
func valueAt(gate *table, pins []pin) int {
	row := 0
	for _, input := range gate.In {
		row = row*gate.Levels[0] + pins[slices.IndexFunc(pins, func(p pin) bool { return p.wire == input })].value
	}
	return gate.Outputs[row]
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
	for _, f := range s.facts {
		s.spend(40)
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

// conflicts returns a few conflicts of a set of wires, or none if it is live.
func (s *solver) conflicts(wires []int) []conflict {
	const enough = 16
	var pairs, larger []conflict
	var narrowing conflict
	values := make([]int, 0, s.Values)
	for _, facts := range slices.Backward(s.byCell(&s.groups, wires).facts) {
		narrowing, values = narrowing[:0], append(values[:0], s.alphabet...)
		for _, f := range slices.Backward(facts) { // the latest are the nearest to each other
			if rest := f.keep(values); len(rest) < len(values) {
				narrowing, values = append(narrowing, f), rest
			}
		}
		if s.spend(4 * s.Values * len(facts)); len(values) > 0 {
			continue
		}
		if len(larger) < enough {
			larger = append(larger, slices.Clone(narrowing))
		}
		for i := len(facts) - 1; i >= max(len(facts)-enough, 0); i-- {
			own := facts[i].keep(append(values[:0], s.alphabet...))
			for _, other := range slices.Backward(facts[:i]) {
				if s.spend(2 * len(own)); !slices.ContainsFunc(own, other.allows) {
					if pairs = append(pairs, conflict{facts[i], other}); len(pairs) == enough {
						return pairs
					}
				}
			}
		}
	}
	if len(pairs) > 0 {
		return pairs
	}
	return larger
}

// suspects appends those of the wires that would resolve a conflict.
func (s *solver) suspects(suspects []int, c conflict, wires []int) []int {
	s.spend(4 * len(c) * len(wires))
	for _, w := range wires {
		v := c[0].at(w)
		differs := v == packed.Free
		for _, f := range c[1:] {
			differs = differs || f.at(w) != v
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
		if own = s.suspects(own[:0], c, wires); best == nil || len(own) < len(suspects) {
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
			wires = without(wires, w) // the sets with it are all found here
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
		return ok && !f.allows(gate.Outputs[cell])
	})
}

// tabulate returns a gate on a live set that agrees with every fact.
func (s *solver) tabulate(inputs []int) *table {
	gate := &table{In: inputs, Levels: circuit.Uniform(s.Values, len(inputs)), Outputs: make([]int, s.cells(inputs))}
	groups := s.byCell(&s.groups, inputs)
	for place, cell := range groups.cells {
		s.spend(4 * s.Values)
		gate.Outputs[cell] = allowed(s.alphabet, groups.facts[place]...)[0]
	}
	return gate
}

// refit returns a gate that agrees with every fact of the wire and reads none of
// the barred wires, or nil.
func (s *solver) refit(barred func(w int) bool) (gate *table) {
	s.facts = s.wire.facts
	s.cores(s.inputs, without(slices.DeleteFunc(s.possibleInputs(s.Reduced), barred), s.inputs...), func(core []int) bool {
		gate = s.tabulate(core)
		return false
	})
	return gate
}

// without returns a copy of wires that lacks the others.
func without(wires []int, others ...int) []int {
	rest := make([]int, 0, len(wires))
	for _, w := range wires {
		if !slices.Contains(others, w) {
			rest = append(rest, w)
		}
	}
	return rest
}
