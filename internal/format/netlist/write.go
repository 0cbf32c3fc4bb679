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

// writeCone also notes which inputs stand for unknown gates.
func writeCone(to io.Writer, f Format, c *logic.Cone, inputs, outputs []string, unknown []int) error {
	named := make(map[string]int, len(inputs))
	for i, name := range inputs {
		named[name] = i
	}
	names, seen := slices.Clone(inputs), map[string]bool{}
	for _, name := range outputs {
		if _, isInput := named[name]; !isInput || seen[name] {
			names = append(names, name) // newWriter refuses a repeat
		}
		seen[name] = true
	}
	w, err := newWriter(f, names)
	if err != nil {
		return err
	}
	w.noteUnknown(unknown)
	for i := range inputs {
		w.inputs = append(w.inputs, i)
	}

	computed := &logic.Cone{Inputs: c.Inputs, Gates: c.Gates}
	var wires []int // of computed's outputs
	next := len(inputs)
	for i, l := range c.Outputs {
		wire, isInput := named[outputs[i]]
		same := isInput && l.Node() > 0 && l.Node() < c.FirstGate() && !l.Negated() && c.Inputs[l.Input()] == wire
		switch {
		case !isInput:
			wire, next = next, next+1
		case w.dialect.distinctPins || !same && w.dialect.rule == nil:
			base, _ := cutIndex(w.names[wire])
			like := base + "_out" + w.names[wire][len(base):]
			wire, same, w.names = len(w.names), false, append(w.names, "")
			w.rename(wire, like, outputs[i])
		}
		w.outputs = append(w.outputs, wire)
		if !same {
			wires, computed.Outputs = append(wires, wire), append(computed.Outputs, l)
		}
	}
	switch {
	case w.dialect.whole != nil:
		return w.dialect.whole(w, to, c)
	case w.dialect.rule != nil:
		return w.geneNetwork(to, wires, computed)
	}
	return w.file(to, func() { w.gates(wires, computed, w.inputs) })
}

// BoolNet tabulates each rule, so a function of more inputs than this is written
// as gates, unless it is a next state.
const maxRuleInputs = 8

// geneNetwork writes wires as the outputs of c. Each helper would delay a gene by
// a step, so it writes one rule for each output where it can.
func (w *writer) geneNetwork(to io.Writer, wires []int, c *logic.Cone) error {
	inputs := w.inputs
	nextStates := slices.ContainsFunc(wires, func(wire int) bool { return wire < len(inputs) })
	g := logic.New(context.Background(), len(inputs))
	reads, rules := slices.Repeat([][]int{inputs}, len(w.names)), make([]*logic.Cone, len(w.names))
	for i, l := range g.Import(c, g.InputLits()) {
		rules[wires[i]] = g.Cone(l)
		if !nextStates && len(rules[wires[i]].Inputs) > maxRuleInputs {
			return w.file(to, func() { w.gates(wires, c, inputs) })
		}
	}
	return w.rules(to, reads, rules)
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
	return w.rules(to, reads, rules)
}

func (w *writer) rules(to io.Writer, reads [][]int, rules []*logic.Cone) error {
	w.inputs = nil
	var nodes []func()
	for wire, c := range rules {
		if c == nil {
			w.inputs = append(w.inputs, wire)
			continue
		}
		node, ok := w.dialect.rule(w, wire, reads[wire], c)
		if !ok {
			return fault.Limit("the rule of %.80q needs more than %d terms; a format for circuits, such as BLIF, can hold it", w.names[wire], maxNodeCubes)
		}
		nodes = append(nodes, node)
	}
	return w.file(to, func() {
		for _, node := range nodes {
			node()
		}
	})
}

// coverRule prepares a gene's rule as one cover.
func (w *writer) coverRule(wire int, reads []int, c *logic.Cone) (write func(), ok bool) {
	cover, ok := smallerCover(c)
	return func() { w.node(wire, reads, cover) }, ok
}

func (w *writer) noteUnknown(wires []int) {
	for _, wire := range wires {
		w.notes = append(w.notes, w.names[wire]+": no experiment determined its rule")
	}
}

// WriteCircuit writes a circuit. A wire whose gate is unknown or the constant 0
// becomes an input, unless a netlist's rule said that it is constant.
func WriteCircuit(to io.Writer, f Format, net *circuit.Network[int], names []string) error {
	w, err := newWriter(f, names)
	if err != nil {
		return err
	}
	var unknown []int // among the inputs
	isInput := make([]bool, net.Wires())
	for wire := range isInput {
		switch gate := net.Gate(wire).(type) {
		case *circuit.Formula, *levelGate:
		case circuit.Unknown:
			isInput[wire], unknown = true, append(unknown, len(w.inputs))
		default:
			isInput[wire] = len(net.Inputs(wire)) == 0 && gate.Eval(nil) == 0
		}
		if isInput[wire] {
			w.inputs = append(w.inputs, wire)
		}
	}
	switch {
	case net.Values() > 2 && w.dialect != sbml:
		return fault.Invalid("only SBML holds wires of more than two values, and this circuit has %d", net.Values())
	case w.dialect.whole != nil || w.dialect.distinctPins && isInput[net.Output()]:
		return writeOutput(to, f, net, names, w.inputs, unknown)
	}
	for i, input := range unknown {
		unknown[i] = w.inputs[input]
	}
	w.noteUnknown(unknown)
	w.outputs = []int{net.Output()}
	if net.Values() > 2 {
		return w.sbmlTables(to, net, isInput)
	}
	forms, known := make([]*form, net.Wires()), formCache{}
	g := logic.New(context.Background(), 0)
	for wire := range forms {
		g.Reset(len(net.Inputs(wire)))
		out, err := circuit.Lower(g, net.Gate(wire), g.InputLits())
		if err != nil {
			return fault.Wrap(err, "wire %.80q", names[wire])
		}
		forms[wire] = known.of(g, out)
	}
	return w.file(to, func() {
		for wire, f := range forms {
			if !isInput[wire] {
				w.define(wire, f, net.Inputs(wire))
			}
		}
	})
}

// writeOutput writes only the function that a circuit computes of its inputs, for
// the formats that have no names for other wires.
func writeOutput(to io.Writer, f Format, net *circuit.Network[int], names []string, inputs, unknown []int) error {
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
	return writeCone(to, f, g.Cone(lits[net.Output()]), inputNames, names[net.Output():][:1], unknown)
}
