package device

// Chips often have a signal on two pins, or beside its negation. This file learns it once.

import (
	"slices"

	"github.com/querylearn/querylearn/internal/model/automaton"
	"github.com/querylearn/querylearn/internal/model/bdd"
)

// followTwins waits for as long as the output has always equalled, or always opposed, one
// that is being learned as an automaton.
func (o *output) followTwins() {
	for _, other := range o.engine.outputs {
		if other.base == nil {
			continue
		}
		o.twin, o.checked, o.stage = other, 0, following
		for o.mirrorsTwin() {
			o.pause()
		}
	}
	o.twin, o.stage = nil, learning
}

func (o *output) opposesTwin() bool {
	return o.engine.evidence.value(0, o.bit) != o.engine.evidence.value(0, o.twin.bit)
}

// mirrorsTwin checks the entries that are new.
func (o *output) mirrorsTwin() bool {
	v, opposes := o.engine.evidence, o.opposesTwin()
	differs := func(b block) bool { return b.used&equalTo(b.outputs[o.bit]^b.outputs[o.twin.bit], !opposes) != 0 }
	if slices.ContainsFunc(v.blocks[o.checked/lanes:], differs) {
		return false
	}
	o.checked = v.count
	return true
}

// automata returns those whose exclusive or is the output's hypothesis.
func (o *output) automata() []*automaton.Automaton {
	switch field := o.engine.field; {
	case o.twin == nil:
		return []*automaton.Automaton{o.h}
	case !o.opposesTwin():
		return []*automaton.Automaton{o.twin.h}
	case o.twin.h.Source() == nil:
		return []*automaton.Automaton{o.twin.h, automaton.FromDiagram(field, bdd.Constant(true))}
	default:
		d := o.twin.h.Diagram()
		b := bdd.NewBuilder(d.Order, 2*len(d.Nodes))
		return []*automaton.Automaton{automaton.FromDiagram(field, b.Diagram(b.Xor(b.Copy(d), bdd.True)))}
	}
}

// stands reports whether the output is finished, and no later entry has refuted it.
func (o *output) stands() bool {
	if o.twin != nil {
		return o.twin.stands() && o.mirrorsTwin()
	}
	return o.finished && o.recheck() < 0
}
