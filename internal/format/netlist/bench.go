package netlist

import (
	"math/big"
	"strings"
	"unicode"
)

type benchGate struct {
	op      op
	negated bool
	unary   bool
}

var benchGates = map[string]benchGate{
	"AND": {op: opAnd}, "NAND": {op: opAnd, negated: true},
	"OR": {op: opOr}, "NOR": {op: opOr, negated: true},
	"XOR": {op: opXor}, "XNOR": {op: opXor, negated: true}, "NXOR": {op: opXor, negated: true},
	"BUF": {op: opAnd, unary: true}, "BUFF": {op: opAnd, unary: true},
	"NOT": {op: opAnd, negated: true, unary: true}, "INV": {op: opAnd, negated: true, unary: true},
}

const maxLUTInputs = 16

func readBench(b *builder, text string) {
	var keyword string
	var names []string
	for line := range b.lines(text) {
		if name, call, ok := strings.Cut(line, "="); ok {
			w := b.wire(benchName(b, name))
			b.define(w)
			keyword, names = benchCall(b, call, names[:0])
			readBenchGate(b, keyword, names)
			b.assign(w)
			continue
		}
		keyword, names = benchCall(b, line, names[:0])
		add := b.addInput
		if keyword == "OUTPUT" {
			add = b.addOutput
		} else if keyword != "INPUT" || len(names) == 0 {
			b.fail("expected INPUT(name), OUTPUT(name) or name = GATE(inputs), not %.40q", line)
		}
		for _, name := range names {
			add(b.wire(name))
		}
	}
	if len(b.wires) > 0 && len(b.Outputs) == 0 {
		b.fail("the network has no OUTPUT")
	}
}

func benchName(b *builder, field string) string {
	name := strings.TrimSpace(field)
	if name == "" {
		b.fail("a name is missing")
	} else if strings.ContainsFunc(name, unicode.IsSpace) || strings.ContainsAny(name, "(),=") {
		b.fail("%.80q is not a name: it has a space, a comma, a parenthesis or an equals sign", name)
	}
	return name
}

// benchCall splits "keyword(a, b)" and appends the list, which is optional, to names.
func benchCall(b *builder, call string, names []string) (string, []string) {
	keyword, list, open := strings.Cut(call, "(")
	list, closed := strings.CutSuffix(list, ")")
	if open && !closed {
		b.fail("the line does not end in a closing parenthesis")
	}
	if strings.TrimSpace(list) != "" {
		for field := range strings.SplitSeq(list, ",") {
			names = append(names, benchName(b, field))
		}
	}
	return strings.ToUpper(strings.TrimSpace(keyword)), names
}

func readBenchGate(b *builder, keyword string, names []string) {
	gate, known := benchGates[keyword]
	switch {
	case (keyword == "GND" || keyword == "VDD") && len(names) == 0:
		b.emitConstant(keyword == "VDD")
	case keyword == "DFF" || keyword == "DFFRSE":
		b.fail(noLatches, keyword)
	case strings.HasPrefix(keyword, "LUT"):
		readLUT(b, strings.TrimSpace(keyword[len("LUT"):]), names)
	case !known:
		b.fail("unknown gate %.40q", keyword)
	case len(names) == 0, gate.unary && len(names) > 1:
		b.fail("%s cannot take %d inputs", keyword, len(names))
	default:
		for _, name := range names {
			b.emit(opRead, b.read(name))
		}
		b.emit(gate.op, len(names))
		if gate.negated {
			b.emit(opNot, 0)
		}
	}
}

// readLUT reads a truth table in which the first input is the least significant.
func readLUT(b *builder, hex string, names []string) {
	if len(names) > maxLUTInputs || len(hex) > 1<<maxLUTInputs {
		b.exceed("a LUT may have at most %d inputs", maxLUTInputs)
		return
	}
	digits, prefixed := strings.CutPrefix(hex, "0X")
	table, ok := new(big.Int).SetString(digits, 16)
	if !prefixed || !ok || table.Sign() < 0 || table.BitLen() > 1<<len(names) {
		b.fail("%.40q is not the hexadecimal truth table of %d inputs", hex, len(names))
		return
	}
	positions := make([]int, len(names))
	for i, name := range names {
		positions[i] = b.read(name)
	}
	// expand emits the part of the table that starts at a row, on the first inputs.
	var expand func(inputs, row int)
	expand = func(inputs, row int) {
		if inputs == 0 || row >= table.BitLen() {
			b.emitConstant(table.Bit(row) == 1)
			return
		}
		for value := range 2 {
			expand(inputs-1, row+value<<(inputs-1))
			b.emitLiteral(positions[inputs-1], value == 1)
			b.emit(opAnd, 2)
		}
		b.emit(opOr, 2)
	}
	expand(len(names), 0)
}

func (n *Writer) benchList(keyword string, wires []int) {
	for _, w := range wires {
		n.name(keyword+"(", w)
		n.write(")\n")
	}
}

func (n *Writer) benchNode(wire int, reads []int, c cover) {
	switch odd, isParity := c.parityOfTwo(); {
	case len(c.cubes) == 1:
		n.benchCube(wire, reads, c.cubes[0], c.negated)
	case isParity && len(reads) == 2:
		n.benchGate(wire, "XOR", !odd, reads)
	default:
		terms := make([]int, len(c.cubes))
		for i, cube := range c.cubes {
			terms[i] = n.newHelper()
			n.benchCube(terms[i], reads, cube, false)
		}
		n.benchGate(wire, "OR", c.negated, terms)
	}
}

func (n *Writer) benchCube(wire int, reads []int, c cube, negated bool) {
	allNegative := len(c) > 0
	for _, l := range c {
		allNegative = allNegative && l.Negated()
	}
	operands := make([]int, 0, 8)
	for _, l := range c {
		operand := reads[l.Node()-1]
		if l.Negated() && !allNegative {
			operand = n.benchNot(operand)
		}
		operands = append(operands, operand)
	}
	if allNegative {
		n.benchGate(wire, "OR", !negated, operands)
	} else {
		n.benchGate(wire, "AND", negated, operands)
	}
}

func (n *Writer) benchNot(wire int) int {
	not, ok := n.negated[wire]
	if !ok {
		not = n.newHelper()
		n.negated[wire] = not
		n.benchGate(not, "AND", true, []int{wire})
	}
	return not
}

var benchNegations = map[string]string{"AND": "NAND", "OR": "NOR", "XOR": "XNOR", "BUFF": "NOT"}

func (n *Writer) benchGate(wire int, gate string, negated bool, operands []int) {
	n.name("", wire)
	if len(operands) == 0 {
		if (gate == "AND") != negated {
			n.write(" = vdd\n")
		} else {
			n.write(" = gnd\n")
		}
		return
	}
	if len(operands) == 1 {
		gate = "BUFF"
	}
	if negated {
		gate = benchNegations[gate]
	}
	n.name(" = "+gate+"(", operands[0])
	for _, w := range operands[1:] {
		n.name(", ", w)
	}
	n.write(")\n")
}
