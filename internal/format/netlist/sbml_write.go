package netlist

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/querylearn/querylearn/internal/model/circuit"
)

const sbmlOpening = `<?xml version="1.0" encoding="UTF-8"?>
<sbml xmlns="http://www.sbml.org/sbml/level3/version1/core" level="3" version="1"
 xmlns:qual="http://www.sbml.org/sbml/level3/version1/qual/version1" qual:required="true">
<model>
`

func (w *writer) sbmlHead() (tail string) {
	w.write(sbmlOpening)
	if len(w.notes) > 0 {
		w.write(`<notes><body xmlns="http://www.w3.org/1999/xhtml">` + "\n")
		for _, note := range w.notes {
			w.write("  <p>" + escapeXML(note) + "</p>\n")
		}
		w.write("</body></notes>\n")
	}
	compartment := w.helper + "0" // helpers count from 1
	w.write(`<listOfCompartments><compartment id="` + compartment + `" constant="true"/></listOfCompartments>` + "\n")
	w.write("<qual:listOfQualitativeSpecies>\n")
	for wire := range w.wires() {
		_, isInput := slices.BinarySearch(w.inputs, wire)
		highest := 1
		if wire < len(w.levels) {
			highest = w.levels[wire] - 1
		}
		fmt.Fprintf(w.out, `  <qual:qualitativeSpecies qual:id="%s" qual:name="%[1]s" qual:compartment="%s" qual:constant="%t" qual:maxLevel="%d"/>`+"\n",
			w.id(wire), compartment, isInput, highest)
	}
	w.write("</qual:listOfQualitativeSpecies>\n")
	if len(w.inputs) == w.wires() { // a list may not be empty
		return "</model>\n</sbml>\n"
	}
	w.write("<qual:listOfTransitions>\n")
	return "</qual:listOfTransitions>\n</model>\n</sbml>\n"
}

func (w *writer) id(wire int) string {
	if wire < len(w.names) {
		return w.names[wire]
	}
	return w.helper + strconv.Itoa(wire-len(w.names)+1)
}

// sbmlTransition writes a rule that gives the level whose condition holds, or
// else the default. An empty condition never holds.
func (w *writer) sbmlTransition(wire int, reads []int, otherwise int, conditions []string) {
	w.write("  <qual:transition>\n")
	if len(reads) > 0 {
		w.write("    <qual:listOfInputs>\n")
		for _, r := range slices.Compact(slices.Sorted(slices.Values(reads))) {
			w.write(`      <qual:input qual:qualitativeSpecies="` + w.id(r) + `" qual:transitionEffect="none"/>` + "\n")
		}
		w.write("    </qual:listOfInputs>\n")
	}
	w.write(`    <qual:listOfOutputs><qual:output qual:qualitativeSpecies="` + w.id(wire) + `" qual:transitionEffect="assignmentLevel"/></qual:listOfOutputs>` + "\n")
	fmt.Fprintf(w.out, "    <qual:listOfFunctionTerms>\n"+`      <qual:defaultTerm qual:resultLevel="%d"/>`+"\n", otherwise)
	for level, condition := range conditions {
		if condition != "" {
			fmt.Fprintf(w.out, `      <qual:functionTerm qual:resultLevel="%d"><math xmlns="http://www.w3.org/1998/Math/MathML">%s</math></qual:functionTerm>`+"\n", level, condition)
		}
	}
	w.write("    </qual:listOfFunctionTerms>\n  </qual:transition>\n")
}

func (w *writer) mathCompare(relation string, wire, level int) string {
	return fmt.Sprintf(`<apply><%s/><ci>%s</ci><cn type="integer">%d</cn></apply>`, relation, w.id(wire), level)
}

// mathJoin returns "" for no operands.
func mathJoin(connective string, operands []string) string {
	if len(operands) < 2 {
		return strings.Join(operands, "")
	}
	return "<apply><" + connective + "/>" + strings.Join(operands, "") + "</apply>"
}

func (w *writer) sbmlNode(wire int, reads []int, c cover) {
	var products []string
	var used []int
	for _, cube := range c.cubes {
		var tests []string
		for _, l := range cube {
			used, tests = append(used, reads[l.Input()]), append(tests, w.mathCompare("eq", reads[l.Input()], int(^l&1)))
		}
		products = append(products, mathJoin("and", tests))
	}
	condition := mathJoin("or", products)
	switch {
	case condition == "":
		w.sbmlTransition(wire, nil, len(c.cubes), nil) // a constant has no cube, or one that is empty
	case c.negated:
		w.sbmlTransition(wire, used, 0, []string{1: "<apply><not/>" + condition + "</apply>"})
	default:
		w.sbmlTransition(wire, used, 0, []string{1: condition})
	}
}

// sbmlTable writes a wire of a circuit that has more than two levels.
func (w *writer) sbmlTable(wire int, t *circuit.Table) {
	otherwise, conditions := t.Outputs[0], make([]string, w.levels[wire])
	for level := range conditions {
		if level != otherwise && slices.Contains(t.Outputs, level) {
			conditions[level] = w.mathTable(t.In, t.Outputs, level)
		}
	}
	w.sbmlTransition(wire, t.In, otherwise, conditions)
}

// mathTable returns the condition for a table to give a level, which some row does,
// or "" if all do. Neighbouring values of the first read that act alike share a test.
func (w *writer) mathTable(reads, rows []int, level int) string {
	if len(reads) == 0 {
		return ""
	}
	values := w.levels[reads[0]]
	part := func(value int) []int { return rows[len(rows)/values*value:][:len(rows)/values] }
	alike := func(a, b int) bool { return (a == level) == (b == level) }
	var ranges []string
	for low, high := 0, 0; low < values; low = high + 1 {
		for high = low; high+1 < values && slices.EqualFunc(part(low), part(high+1), alike); {
			high++
		}
		if !slices.Contains(part(low), level) {
			continue
		}
		var tests []string
		if low > 0 {
			tests = append(tests, w.mathCompare("geq", reads[0], low))
		}
		if high < values-1 {
			tests = append(tests, w.mathCompare("leq", reads[0], high))
		}
		if rest := w.mathTable(reads[1:], part(low), level); rest != "" {
			tests = append(tests, rest)
		}
		ranges = append(ranges, mathJoin("and", tests))
	}
	return mathJoin("or", ranges)
}
