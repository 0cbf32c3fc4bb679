package diagnose

import (
	"cmp"
	"slices"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/base/intern"
	"github.com/querylearn/querylearn/internal/learn/inject"
	"github.com/querylearn/querylearn/internal/model/circuit"
)

// This file is the built-in gate learner.

// A fitting sorts the facts of a wire by the values of some inputs.
type fitting struct {
	inputs []int
	sorted int              // the facts seen so far
	cells  []*cell          // in order of arrival
	index  map[string]*cell // by pattern
	clash  []*fact          // of one cell, and with no value in common

	// Facts seldom share a row of a wide gate, so a missing input causes no clash,
	// and a cover would absorb its effects one cube at a time. Such a gate is fitted
	// only to cells known to hold when the other wires are zero. The rest are vetted
	// when it gets them wrong.
	wary    bool
	trusted []*cell
	fitted  int   // how many of them the gate fits
	doubted *cell // the next to vet

	covers [2]cover // of the zeros and of the ones, if there are two values
}

// A cell is one row of a gate's table.
type cell struct {
	pattern []int
	allowed []int
	facts   []*fact
	trusted bool
}

func newFitting(inputs []int) *fitting { return &fitting{inputs: inputs, index: map[string]*cell{}} }

// sort takes in the new facts that fix all the inputs, up to the first clash.
func (t *fitting) sort(x *wire) {
	for ; t.sorted < len(x.facts) && t.clash == nil; t.sorted++ {
		f := x.facts[t.sorted]
		pattern := project(f, t.inputs)
		if slices.Contains(pattern, free) {
			continue
		}
		key := string(intern.AppendKey(nil, pattern...))
		c := t.index[key]
		if c == nil {
			c = &cell{pattern: pattern, allowed: allowed(f)}
			t.cells, t.index[key] = append(t.cells, c), c
		}
		if left := f.Narrow(c.allowed); len(left) > 0 {
			c.allowed, c.facts = left, append(c.facts, f)
			if x.vetted[f.Experiment] || !t.wary {
				t.trust(c)
			}
		} else {
			t.clash = smallClash(f, c.facts)
		}
	}
}

func (t *fitting) trust(c *cell) {
	if !c.trusted {
		c.trusted, t.trusted = true, append(t.trusted, c)
	}
}

// smallClash returns f and a few of the others, the latest by preference, which
// together allow no value.
func smallClash(f *fact, others []*fact) []*fact {
	clash, left := []*fact{f}, allowed(f)
	for len(left) > 0 {
		best, fewest := f, left
		for _, g := range slices.Backward(others) {
			if both := g.Narrow(left); len(both) < len(fewest) {
				best, fewest = g, both
			}
		}
		clash, left = append(clash, best), fewest
	}
	return clash
}

// fit chooses inputs for w and fits a gate on them. It reports false on a
// conflict. If the facts clash on those inputs, w is left for resolveClashes.
func (l *learner) fit(w int) bool {
	x := &l.wires[w]
	inputs, ok := l.chooseInputs(w)
	if !ok {
		return false
	}
	if l.Capped() && len(inputs)+2 > l.MaxFixed {
		l.Fail(l.CapTooSmall(w, len(inputs)+1+l.Room(l.tester.signs.widest)))
	}
	t := x.fit
	if t == nil || !slices.Equal(t.inputs, inputs) {
		t = newFitting(inputs)
		t.wary = l.Values == 2 && len(inputs) >= wideGate && !l.Capped()
		x.fit = t
	} else if t.sorted == len(x.facts) && t.fitted == len(t.trusted) {
		return true
	}
	l.spend(32 * (len(x.facts) - t.sorted) * len(inputs))
	t.sort(x)
	if l.Values == 2 && len(inputs) > 0 {
		l.install(w, l.fitBoolean(t), inputs)
	} else {
		l.install(w, l.fitTable(w, t), inputs)
	}
	t.fitted, t.doubted = len(t.trusted), nil
	for _, c := range slices.Backward(t.cells) {
		if !c.trusted && l.h.eval(w, c.pattern) != c.allowed[0] {
			t.doubted = c
			break
		}
	}
	if t.clash != nil || t.doubted != nil {
		l.clashing = append(l.clashing, w)
	}
	return true
}

// fitTable gives each row the most widely allowed value that it allows.
func (l *learner) fitTable(w int, t *fitting) gate {
	levels := l.Levels.Of(t.inputs)
	rows, ok := levels.Rows()
	if !ok || rows > max(maxRows, l.Values*l.Values) {
		l.Fail(fault.Limit("the gate of wire %d has %d inputs so far, too many for a table; %s", w, len(t.inputs), l.advice()))
	}
	l.spend(rows + 4*len(t.cells)*len(t.inputs))
	votes := make([]int, l.Levels[w])
	for _, c := range t.cells {
		for _, v := range c.allowed {
			votes[v]++
		}
	}
	table := &circuit.Table{In: t.inputs, Levels: levels, Outputs: slices.Repeat([]int{slices.Index(votes, slices.Max(votes))}, rows)}
	// An unvisited row keeps its old value, which a test may have confirmed.
	old, isTable := l.h.gates[w].(*circuit.Table)
	if isTable && len(t.inputs) > 0 && slices.Equal(old.In, t.inputs) {
		copy(table.Outputs, old.Outputs)
	}
	for _, c := range t.cells {
		if row := levels.Row(c.pattern); !slices.Contains(c.allowed, table.Outputs[row]) {
			table.Outputs[row] = slices.MaxFunc(c.allowed, func(a, b int) int { return votes[a] - votes[b] })
		}
	}
	return table
}

// fitBoolean returns the first that fits of an AND or OR, a parity, and the
// shorter of the sums of products for the zeros and for the ones.
func (l *learner) fitBoolean(t *fitting) gate {
	l.spend(16 * len(t.cells) * len(t.inputs))
	if g := cmp.Or(t.conjunction(1), t.conjunction(0), t.parity()); g != nil {
		return g
	}
	for value := range t.covers {
		c := &t.covers[value]
		for _, cell := range t.trusted[c.size():] {
			c.add(cell.pattern, cell.allowed[0] == value)
		}
		c.complete(l.spend)
	}
	value := 1
	if len(t.covers[0].cubes) < len(t.covers[1].cubes) {
		value = 0
	}
	return &circuit.Cover{In: t.inputs, Cubes: slices.Clone(t.covers[value].cubes), Invert: value == 0}
}

// conjunction returns the gate that has the given value on just one pattern, if
// that is what the facts show.
func (t *fitting) conjunction(value int) gate {
	var only []int
	for _, c := range t.trusted {
		if c.allowed[0] == value {
			if only != nil {
				return nil
			}
			only = c.pattern
		}
	}
	if only == nil {
		return nil
	}
	// Of the two forms that De Morgan allows, take the one with fewer negations.
	g, plain := &circuit.Wide{Op: circuit.And, In: t.inputs, Invert: value == 0}, 1
	if 2*sum(only) < len(only) {
		g.Op, g.Invert, plain = circuit.Or, value == 1, 0
	}
	if slices.Contains(only, 1-plain) {
		for _, v := range only {
			g.Negated = append(g.Negated, v != plain)
		}
	}
	return g
}

// parity returns the parity of all the inputs or its negation, if one fits.
func (t *fitting) parity() gate {
	var seen [2]bool
	for _, c := range t.trusted {
		seen[(sum(c.pattern)+c.allowed[0])%2] = true
	}
	if seen[0] == seen[1] {
		return nil
	}
	return &circuit.Wide{Op: circuit.Xor, In: t.inputs, Invert: seen[1]}
}

func sum(values []int) (total int) {
	for _, v := range values {
		total += v
	}
	return total
}

// prune drops an input of w that has turned out to be needless, and reports
// whether it found one. Under a cap a grandparent passes for an input until the
// parent is found. A set of inputs whose facts clash stays refuted, so a wire that
// is dropped in error comes back for good.
func (l *learner) prune(w int) bool {
	x := &l.wires[w]
	for _, v := range l.h.inputs[w] {
		t := newFitting(inject.Without(l.h.inputs[w], v))
		l.spend(32 * len(x.facts) * len(t.inputs))
		t.sort(x)
		if t.clash == nil {
			x.clauses = nil
			for _, u := range t.inputs {
				x.clauses = append(x.clauses, []int{u})
			}
			l.settle(w)
			l.resolveClashes()
			return true
		}
	}
	return false
}
