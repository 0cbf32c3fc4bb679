package netlist

import (
	"strings"

	"github.com/querylearn/querylearn/internal/model/logic"
)

func spellBench(name string) string {
	name = spellASCII(name, "(),=")
	// ABC takes any line that starts so for a declaration.
	if strings.HasPrefix(name, "INPUT") || strings.HasPrefix(name, "OUTPUT") {
		return "_" + name
	}
	return name
}

func (w *writer) benchHead() (tail string) {
	w.comments("# ")
	w.benchList("INPUT", w.inputs)
	w.benchList("OUTPUT", w.outputs)
	return ""
}

func (w *writer) benchList(keyword string, wires []int) {
	for _, wire := range wires {
		w.name(keyword+"(", wire)
		w.write(")\n")
	}
}

func (w *writer) benchNode(wire int, reads []int, c cover) {
	switch odd, isParity := c.parityOfTwo(); {
	case len(c.cubes) == 1:
		w.benchCube(wire, reads, c.cubes[0], c.negated)
	case isParity && len(reads) == 2:
		w.benchGate(wire, "XOR", !odd, reads)
	default:
		terms := make([]int, len(c.cubes))
		for i, cube := range c.cubes {
			terms[i] = w.newHelper()
			w.benchCube(terms[i], reads, cube, false)
		}
		w.benchGate(wire, "OR", c.negated, terms)
	}
}

func (w *writer) benchCube(wire int, reads []int, c logic.Cube, negated bool) {
	allNegative := len(c) > 0
	for _, l := range c {
		allNegative = allNegative && l.Negated()
	}
	operands := make([]int, 0, 8)
	for _, l := range c {
		operand := reads[l.Input()]
		if l.Negated() && !allNegative {
			operand = w.benchNot(operand)
		}
		operands = append(operands, operand)
	}
	if allNegative {
		w.benchGate(wire, "OR", !negated, operands)
	} else {
		w.benchGate(wire, "AND", negated, operands)
	}
}

func (w *writer) benchNot(wire int) int {
	not, ok := w.negated[wire]
	if !ok {
		not = w.newHelper()
		w.negated[wire] = not
		w.benchGate(not, "AND", true, []int{wire})
	}
	return not
}

var benchNegations = map[string]string{"AND": "NAND", "OR": "NOR", "XOR": "XNOR", "BUFF": "NOT"}

func (w *writer) benchGate(wire int, gate string, negated bool, operands []int) {
	w.name("", wire)
	if len(operands) == 0 {
		if (gate == "AND") != negated {
			w.write(" = vdd\n")
		} else {
			w.write(" = gnd\n")
		}
		return
	}
	if len(operands) == 1 {
		gate = "BUFF"
	}
	if negated {
		gate = benchNegations[gate]
	}
	w.name(" = "+gate+"(", operands[0])
	for _, wire := range operands[1:] {
		w.name(", ", wire)
	}
	w.write(")\n")
}
