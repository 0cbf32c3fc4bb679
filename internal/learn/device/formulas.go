package device

// This file fits formulas first. What the formulas get wrong, the residue, is left for
// the outputs to learn, and for an output with no formula that is everything.

import (
	"slices"

	"github.com/querylearn/querylearn/internal/base/packed"
	"github.com/querylearn/querylearn/internal/learn/arithmetic"
	"github.com/querylearn/querylearn/internal/model/device"
)

func (e *engine) fitFormulas() {
	e.formulas.Drivers = e.fit(func(int) bool { return true })
	for _, driver := range e.formulas.Drivers {
		for _, bit := range driver.Outputs {
			o := e.outputs[bit]
			o.stage, o.finished = solved, true
		}
	}
	e.record()
	e.startExceptions()
}

func (e *engine) fit(wanted func(bit int) bool) []device.Driver {
	set := packed.NewVector(len(e.outputs))
	for bit := range e.outputs {
		set.Set(bit, wanted(bit))
	}
	return arithmetic.Fit(e.run, e.formulas.Inputs, e.formulas.Outputs, set)
}

// residue returns the outputs on which the formulas differ from y, the answer to x.
func (e *engine) residue(x, y packed.Bits) packed.Bits {
	if len(e.formulas.Drivers) == 0 {
		return y
	}
	residue := y.Vector(len(e.outputs))
	residue.Xor(e.formulas.Eval(x).Vector(len(e.outputs)))
	return packed.Pack(residue)
}

// refuted reports whether a formula that was taken to be exact has been wrong.
func (e *engine) refuted(driver device.Driver) bool {
	return e.outputs[driver.Outputs[0]].stage == solved && slices.ContainsFunc(driver.Outputs, e.evidence.varied.At)
}

// reviewFormulas replaces each refuted formula by one that fits, if there is one, and
// otherwise sets its outputs to learn its exceptions.
func (e *engine) reviewFormulas() {
	for i, old := range e.formulas.Drivers {
		if !e.refuted(old) || e.refits == maxRefits {
			continue
		}
		e.refits++
		fitted := e.fit(func(bit int) bool { return slices.Contains(old.Outputs, bit) })
		if len(fitted) == 1 && len(fitted[0].Outputs) == len(old.Outputs) {
			e.formulas.Drivers[i] = fitted[0]
			e.evidence = newEvidence(len(e.vars), len(e.outputs))
		}
		e.record()
	}
	e.startExceptions()
}

func (e *engine) startExceptions() {
	for _, driver := range e.formulas.Drivers {
		if !e.refuted(driver) {
			continue
		}
		for _, bit := range driver.Outputs {
			o := e.outputs[bit]
			o.stage, o.finished = unstarted, false
		}
	}
}
