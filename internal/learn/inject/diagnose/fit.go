package diagnose

// This file is the built-in gate learner.

import (
	"encoding/binary"
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/model/circuit"
)

// A fitting sorts the facts of a wire by the values of some inputs.
type fitting struct {
	inputs []int
	sorted int              // the facts seen so far
	cells  []*cell          // in order of arrival
	index  map[string]*cell // by pattern
	clash  []fact           // of one cell, and with no value in common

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
	facts   []fact
	trusted bool
}

// maxRows is the size of the largest table for more than two values.
const maxRows = 1 << 16

// wideGate is the fewest inputs for which a fitting is wary.
const wideGate = 5

func appendKey(key []byte, pattern []int) []byte {
	for _, v := range pattern {
		key = binary.AppendUvarint(key, uint64(v))
	}
	return key
}

func newFitting(inputs []int) *fitting { return &fitting{inputs: inputs, index: map[string]*cell{}} }

// sort takes in the new facts that fix all the inputs, up to the first clash.
func (t *fitting) sort(facts []fact) {
	for ; t.sorted < len(facts) && t.clash == nil; t.sorted++ {
		f := facts[t.sorted]
		pattern := project(f.e, t.inputs)
		if slices.Contains(pattern, free) {
			continue
		}
		key := string(appendKey(nil, pattern))
		c := t.index[key]
		if c == nil {
			c = &cell{pattern: pattern, allowed: f.allowed}
			t.cells, t.index[key] = append(t.cells, c), c
		}
		if allowed := intersect(c.allowed, f.allowed); len(allowed) > 0 {
			c.allowed, c.facts = allowed, append(c.facts, f)
			if f.bare || !t.wary {
				t.trust(c)
			}
		} else {
			t.clash = clashing(f, c.facts)
		}
	}
}

func (t *fitting) trust(c *cell) {
	if !c.trusted {
		c.trusted, t.trusted = true, append(t.trusted, c)
	}
}

// clashing returns f and a few of the others, the latest by preference, which
// together allow no value.
func clashing(f fact, others []fact) []fact {
	clash, left := []fact{f}, f.allowed
	for len(left) > 0 {
		best, fewest := f, left
		for _, g := range slices.Backward(others) {
			if both := intersect(left, g.allowed); len(both) < len(fewest) {
				best, fewest = g, both
			}
		}
		clash, left = append(clash, best), fewest
	}
	return clash
}

// fit chooses inputs for w and fits a gate on them. It reports false on a
// conflict. If the facts clash on those inputs, w is left for resolveConflicts.
func (l *learner) fit(w int) bool {
	state := &l.wires[w]
	inputs, ok := l.chooseInputs(w)
	if !ok {
		return false
	}
	if l.Capped() && len(inputs)+2 > l.MaxFixed {
		l.Fail(l.capTooSmall("test", w, len(inputs)+1+l.tester.room()))
	}
	t := state.fit
	if t == nil || !slices.Equal(t.inputs, inputs) {
		t = newFitting(inputs)
		t.wary = l.Values == 2 && len(inputs) >= wideGate && !l.Capped()
		state.fit = t
	} else if t.sorted == len(state.facts) && t.fitted == len(t.trusted) {
		return true
	}
	l.spend(w, 32*(len(state.facts)-t.sorted)*len(inputs))
	t.sort(state.facts)
	if l.Values == 2 && len(inputs) > 0 {
		l.install(w, l.fitBoolean(w, t), inputs)
	} else {
		l.install(w, l.fitTable(w, t), inputs)
	}
	t.fitted, t.doubted = len(t.trusted), nil
	for _, c := range slices.Backward(t.cells) {
		if !c.trusted && l.eval(w, c.pattern) != c.allowed[0] {
			t.doubted = c
			break
		}
	}
	if t.clash != nil || t.doubted != nil {
		l.conflicted = append(l.conflicted, w)
	}
	return true
}

// fitTable gives each row the most widely allowed value that it allows.
func (l *learner) fitTable(w int, t *fitting) gate {
	rows, ok := circuit.Uniform(l.Values, len(t.inputs)).Rows()
	if !ok || rows > max(maxRows, l.Values*l.Values) {
		l.Fail(l.tooIntricate(w))
	}
	l.spend(w, rows+4*len(t.cells)*len(t.inputs))
	votes := make([]int, l.Values)
	for _, c := range t.cells {
		for _, v := range c.allowed {
			votes[v]++
		}
	}
	table := &circuit.Table{In: t.inputs, Levels: circuit.Uniform(l.Values, len(t.inputs)), Outputs: slices.Repeat([]int{slices.Index(votes, slices.Max(votes))}, rows)}
	// An unvisited row keeps its old value, which a test may have confirmed.
	old, isTable := l.gates[w].(*circuit.Table)
	if isTable && len(t.inputs) > 0 && slices.Equal(old.In, t.inputs) {
		copy(table.Outputs, old.Outputs)
	}
	for _, c := range t.cells {
		if row := circuit.Uniform(l.Values, len(c.pattern)).Row(c.pattern); !slices.Contains(c.allowed, table.Outputs[row]) {
			table.Outputs[row] = slices.MaxFunc(c.allowed, func(a, b int) int { return votes[a] - votes[b] })
		}
	}
	return table
}

// fitBoolean returns the first that fits of an AND or OR, a parity, and the
// shorter of the sums of products for the zeros and for the ones.
func (l *learner) fitBoolean(w int, t *fitting) gate {
	l.spend(w, 16*len(t.cells)*len(t.inputs))
	if g := t.conjunction(1); g != nil {
		return g
	}
	if g := t.conjunction(0); g != nil {
		return g
	}
	if g := t.parity(); g != nil {
		return g
	}
	for value := range t.covers {
		c := &t.covers[value]
		for _, cell := range t.trusted[c.size():] {
			point := packed.NewVector(len(t.inputs))
			for i, v := range cell.pattern {
				point.Set(i, v == 1)
			}
			l.spend(w, c.add(point, cell.allowed[0] == value))
		}
		// Most real gates are unate: each input pushes the value only one way.
		useless := func(i, v int) bool {
			push, known := l.wires[w].pushes[t.inputs[i]]
			return known && (v == push) != (value == 1)
		}
		l.spend(w, c.complete(len(t.inputs), useless, l.Poll))
	}
	value := 1
	if len(t.covers[0].cubes) < len(t.covers[1].cubes) {
		value = 0
	}
	return &circuit.Cover{In: t.inputs, Cubes: t.covers[value].strings(len(t.inputs)), Invert: value == 0}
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
	state := &l.wires[w]
	for i, v := range l.inputs[w] {
		if l.Values == 2 && l.tester.shapeOf(w).matters(l, w, i) {
			continue
		}
		t := newFitting(slices.Delete(slices.Clone(l.inputs[w]), i, i+1))
		l.spend(w, 32*len(state.facts)*len(t.inputs))
		if t.sort(state.facts); t.clash == nil {
			state.clauses = nil
			for _, u := range l.inputs[w] {
				if u != v {
					state.clauses = append(state.clauses, []int{u})
				}
			}
			l.settle(w)
			l.resolveConflicts()
			return true
		}
	}
	return false
}
