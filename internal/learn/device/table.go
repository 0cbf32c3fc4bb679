package device

// This file learns outputs as truth tables: one with a small support, or all the outputs
// of a device with few inputs.

import (
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/learn/search"
	"github.com/querylearn/querylearn/internal/model/bdd"
	"github.com/querylearn/querylearn/internal/model/device"
)

// learnTable fills in the table on the support, mostly from the evidence. It returns
// once two entries in one row have differed, and shown a further input that matters.
func (o *output) learnTable() {
	v := o.engine.evidence
	table, known := make([]bool, 1<<len(o.support)), packed.NewVector(1<<len(o.support))
	entry := 0
	for missing := len(table); missing > 0 && entry < v.count; entry++ {
		row, value := v.row(entry, o.support), v.value(entry, o.bit)
		if !known.At(row) {
			known.Flip(row)
			table[row] = value
			missing--
		} else if table[row] != value {
			o.widen(entry)
			return
		}
	}
	o.spend(stepWork * int64(entry) * int64(len(o.support)))

	var rows []int
	for row := range table {
		if !known.At(row) {
			rows = append(rows, row)
			o.request(cube{o.support, packed.PackWord(uint64(row))}, o.engine.tester.background())
		}
	}
	for i, answer := range o.askRequested() {
		table[rows[i]] = answer
	}
	o.suppose(diagramOf(table, len(o.support), o.spend))
	o.h = o.h.Rename(o.support)
	o.widen(o.settle())
}

// diagramOf returns a small diagram of a table: the better of the two natural orders,
// improved by sifting.
func diagramOf(table []bool, vars int, spend func(work int64)) *bdd.Diagram {
	spend(rowWork * int64(len(table)))
	poll := func() { spend(0) }
	descending := search.Range(vars)
	slices.Reverse(descending)
	best := bdd.FromTable(search.Range(vars), table, len(table), poll)
	if d := bdd.FromTable(descending, table, best.Size(), poll); d != nil {
		best = d
	}
	layered, left := best.Layered(), min(siftStepsPerRow*len(table), maxSiftSteps)
	layered.Sift(func(steps int) bool {
		spend(siftStepWork * int64(steps))
		left -= steps
		return left > 0
	})
	return layered.Diagram()
}

// enumerates reports whether to try every input: a proof is worth doubling the cost of
// the run.
func (e *engine) enumerates() bool {
	return e.run.EnumeratesForEffort() || e.run.Enumerates(float64(e.run.Asked()))
}

// enumerate asks every query, and gives each output the diagram of its residue. It drops a
// formula whose exceptions are not rare.
func (e *engine) enumerate() {
	size := 1 << len(e.vars)
	e.held += int64(size) * int64(len(e.outputs)+8) / 8
	e.charge()
	columns := e.residueColumns()
	isCommon := func(bit int) bool { return columns[bit].Weight() > size/rareException }
	isPoor := func(formula device.Driver) bool { return slices.ContainsFunc(formula.Outputs, isCommon) }
	if slices.ContainsFunc(e.formulas.Drivers, isPoor) {
		e.formulas.Drivers = slices.DeleteFunc(e.formulas.Drivers, isPoor)
		columns = e.residueColumns()
	}
	for _, o := range e.outputs {
		o.twin, o.finished = nil, false
	}
	table := make([]bool, size)
	for bit, o := range e.outputs {
		d := bdd.Constant(false)
		if columns[bit].Weight() > 0 {
			for row := range table {
				table[row] = columns[bit].At(row)
			}
			d = diagramOf(table, len(e.vars), func(work int64) { e.run.Spend(work, advice) })
		}
		o.suppose(d)
		o.finished, o.checked = true, e.evidence.count
		e.held += bytesPerNode * int64(d.Size())
		e.charge()
	}
}

// residueColumns returns the truth table of each output's residue.
func (e *engine) residueColumns() []packed.Vector {
	columns := make([]packed.Vector, len(e.outputs))
	for bit := range columns {
		columns[bit] = packed.NewVector(1 << len(e.vars))
	}
	for row, y := range e.run.allAnswers() {
		e.run.Poll()
		for bit := range e.residue(packed.PackWord(uint64(row)), y).Ones() {
			columns[bit].Flip(row)
		}
	}
	return columns
}
