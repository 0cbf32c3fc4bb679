package netlist

import (
	"context"
	"io"
	"slices"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/model/circuit"
	"github.com/querylearn/querylearn/internal/model/logic"
)

// WriteCone writes the outputs of c as a network on the named inputs.
//
// An output with the name of an input is that input if it is the same literal.
// Otherwise it is the next state of that gene in a format for gene networks, and
// takes the suffix _out in the others.
func WriteCone(to io.Writer, f Format, c *logic.Cone, inputs, outputs []string) error {
	return writeCone(to, f, c, inputs, outputs, nil)
}

func writeCone(to io.Writer, f Format, c *logic.Cone, inputs, outputs, notes []string) error {
	named, inputWires := make(map[string]int, len(inputs)), make([]int, len(inputs))
	for i, name := range inputs {
		named[name], inputWires[i] = i, i
	}
	names, outputWires := slices.Clone(inputs), make([]int, len(outputs))
	for i, name := range outputs {
		wire, isInput := named[name]
		if !isInput {
			wire, names = len(names), append(names, name)
		}
		outputWires[i] = wire
		delete(named, name) // so that newWriter sees a repeat
	}
	w, err := newWriter(f, names)
	if err != nil {
		return err
	}
	w.notes = append(w.notes, notes...)

	computed := &logic.Cone{Inputs: c.Inputs, Gates: c.Gates}
	var wires []int // of computed's outputs
	for i, l := range c.Outputs {
		wire := outputWires[i]
		same := l.Node() > 0 && l.Node() < c.FirstGate() && !l.Negated() && c.Inputs[l.Input()] == wire
		if wire < len(inputs) && (w.dialect.distinctPins || !same && w.dialect.rule == nil) {
			base, _ := cutIndex(w.names[wire])
			outputWires[i], same, w.names = len(w.names), false, append(w.names, "")
			w.rename(outputWires[i], base+"_out"+w.names[wire][len(base):], outputs[i])
		}
		if !same {
			wires, computed.Outputs = append(wires, outputWires[i]), append(computed.Outputs, l)
		}
	}
	w.setPins(inputWires, outputWires)
	switch {
	case w.dialect.whole != nil:
		err = w.dialect.whole(w, c)
	case w.dialect.rule != nil:
		err = w.geneNetwork(wires, computed)
	default:
		w.gates(wires, computed, w.inputs)
	}
	if err != nil {
		return err
	}
	return w.finish(to)
}

// BoolNet tabulates each rule, so a function of more inputs than this is written
// as gates, unless it is a next state.
const maxRuleInputs = 8

// geneNetwork writes wires as the outputs of c. Each helper would delay a gene by
// a step, so it writes one rule for each output where it can.
func (w *writer) geneNetwork(wires []int, c *logic.Cone) error {
	inputs := w.inputs
	nextStates := slices.ContainsFunc(wires, func(wire int) bool { return wire < len(inputs) })
	g := logic.New(context.Background(), len(inputs))
	reads, rules := slices.Repeat([][]int{inputs}, len(w.names)), make([]*logic.Cone, len(w.names))
	for i, l := range g.Import(c, g.InputLits()) {
		rules[wires[i]] = g.Cone(l)
		if !nextStates && len(rules[wires[i]].Inputs) > maxRuleInputs {
			w.gates(wires, c, inputs)
			return nil
		}
	}
	return w.rules(reads, rules)
}

// WriteRules writes a gene network, which may have cycles, with one rule for each
// gene. Input i of rules[g] is gene reads[g][i]. A gene whose rule is nil is an input.
func WriteRules(to io.Writer, f Format, names []string, reads [][]int, rules []*logic.Cone) error {
	w, err := newWriter(f, names)
	if err != nil {
		return err
	}
	if w.dialect.rule == nil {
		return fault.Invalid("a gene network can be written as bnet or sbml, not as %q", f)
	}
	if err := w.rules(reads, rules); err != nil {
		return err
	}
	return w.finish(to)
}

func (w *writer) rules(reads [][]int, rules []*logic.Cone) error {
	w.inputs = nil
	for wire, c := range rules {
		if c == nil {
			w.inputs = append(w.inputs, wire)
		} else if !w.dialect.rule(w, wire, reads[wire], c) {
			return fault.Limit("the rule of %.80q needs more than %d terms; a format for circuits, such as BLIF, can hold it", w.names[wire], maxNodeCubes)
		}
	}
	return nil
}

// coverRule writes a gene's rule as one cover.
func (w *writer) coverRule(wire int, reads []int, c *logic.Cone) bool {
	cover, ok := smallerCover(c)
	if ok {
		w.node(wire, reads, cover)
	}
	return ok
}

// WriteCircuit writes a circuit. A wire whose gate is unknown or the constant 0
// becomes an input, unless a netlist's rule said that it is constant.
func WriteCircuit(to io.Writer, f Format, net *circuit.Network[int], names []string) error {
	w, err := newWriter(f, names)
	if err != nil {
		return err
	}
	var inputs []int
	var notes []string
	for wire := range net.Wires() {
		if isInput(net, wire) {
			inputs = append(inputs, wire)
		}
		if _, unknown := net.Gate(wire).(circuit.Unknown); unknown {
			notes = append(notes, w.names[wire]+": no experiment determined its rule")
		}
	}
	switch {
	case net.Values() > 2 && w.dialect != sbml:
		return fault.Invalid("only SBML holds wires of more than two values, and this circuit has %d", net.Values())
	case net.Values() > maxLevels:
		return fault.Limit("a species may have at most %d levels, and this circuit has %d", maxLevels, net.Values())
	case w.dialect.whole != nil || w.dialect.distinctPins && isInput(net, net.Output()):
		return writeOutput(to, f, net, names, inputs, notes)
	}
	w.notes = append(w.notes, notes...)
	w.setPins(inputs, []int{net.Output()})
	for wire := range net.Wires() {
		w.levels = append(w.levels, net.Level(wire))
	}
	g, forms := logic.New(context.Background(), 0), formCache{}
	for wire := range net.Wires() {
		if err := w.circuitWire(net, wire, g, forms); err != nil {
			return fault.Wrap(err, "wire %.80q", names[wire])
		}
	}
	return w.finish(to)
}

func isInput(net *circuit.Network[int], wire int) bool {
	switch net.Gate(wire).(type) {
	case *circuit.Formula, *levelGate:
		return false
	}
	return len(net.Inputs(wire)) == 0 && net.Gate(wire).Eval(nil) == 0
}

// circuitWire writes a wire's gate, as one node if it can. It overwrites g.
func (w *writer) circuitWire(net *circuit.Network[int], wire int, g *logic.Graph, forms formCache) error {
	if isInput(net, wire) {
		return nil
	}
	if net.Values() > 2 {
		table, err := circuit.TableOf(net, wire)
		if err == nil {
			w.sbmlTable(wire, table)
		}
		return err
	}
	reads := net.Inputs(wire)
	g.Reset(len(reads))
	out, err := circuit.Lower(g, net.Gate(wire), g.InputLits())
	if err != nil {
		return err
	}
	if f := forms.of(g, out); f.covered {
		w.node(wire, reads, f.cover)
	} else {
		w.gates([]int{wire}, f.cone, reads)
	}
	return nil
}

// writeOutput writes only the function that a circuit computes of its inputs, for
// the formats that have no names for other wires.
func writeOutput(to io.Writer, f Format, net *circuit.Network[int], names []string, inputs []int, notes []string) error {
	g := logic.New(context.Background(), len(inputs))
	lits, inputNames := make([]logic.Lit, net.Wires()), make([]string, len(inputs))
	for i, wire := range inputs {
		lits[wire], inputNames[i] = g.Input(i), names[wire]
	}
	var reads []logic.Lit
	for _, wire := range net.Cone() {
		if lits[wire] != logic.False {
			continue // an input
		}
		reads = reads[:0]
		for _, r := range net.Inputs(wire) {
			reads = append(reads, lits[r])
		}
		out, err := circuit.Lower(g, net.Gate(wire), reads)
		if err != nil {
			return fault.Wrap(err, "wire %.80q", names[wire])
		}
		lits[wire] = out
	}
	return writeCone(to, f, g.Cone(lits[net.Output()]), inputNames, names[net.Output():][:1], notes)
}
