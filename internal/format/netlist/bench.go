package netlist

import (
	"math/big"
	"slices"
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

func readBench(b *builder, text string) {
	var keyword string
	var names []string
	for line := range newScanner(b, text).lines {
		if name, call, ok := strings.Cut(line, "="); ok {
			w := b.wire(benchName(b, name))
			keyword, names = benchCall(b, call, names[:0])
			if strings.HasPrefix(keyword, "DFF") {
				readFlipFlop(b, w, keyword, names)
				continue
			}
			b.define(w)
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
	if len(b.wires) > 0 && len(b.Outputs)+len(b.Latches) == 0 {
		b.fail("the network has no OUTPUT")
	}
	for _, supply := range []string{"gnd", "vdd", "GND", "VDD"} {
		if w := b.names.Find(supply); w >= 0 && b.err == nil && !b.marks[w].defined {
			b.define(w)
			b.emitConstant(strings.EqualFold(supply, "vdd"))
			b.assign(w)
		}
	}
}

var flipFlopInitials = map[string]int{"DFF": unset, "DFF0": 0, "DFF1": 1, "DFFRSE": unset}

// readFlipFlop reads DFF(d), or ABC's DFFRSE(d, gnd, gnd, gnd, gnd).
func readFlipFlop(b *builder, state int, keyword string, names []string) {
	initial, known := flipFlopInitials[keyword]
	if !known || len(names) == 0 || slices.ContainsFunc(names[1:], func(name string) bool { return !strings.EqualFold(name, "gnd") }) {
		b.fail("a flip-flop must be DFF with one input; set, reset, enable and clock pins are not supported")
		return
	}
	b.addLatch(state, b.wire(names[0]), initial)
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
	case keyword == "MUX" && len(names) == 3:
		for i, name := range names[1:] {
			b.emitLiteral(b.read(b.wire(names[0])), i == 1)
			b.emit(opRead, b.read(b.wire(name)))
			b.emit(opAnd, 2)
		}
		b.emit(opOr, 2)
	case keyword == "MUX":
		b.fail("MUX takes a selector and two inputs")
	case strings.HasPrefix(keyword, "LUT"):
		readLUT(b, strings.TrimSpace(keyword[len("LUT"):]), names)
	case !known:
		b.fail("unknown gate %.40q", keyword)
	case len(names) == 0, gate.unary && len(names) > 1:
		b.fail("%s cannot take %d inputs", keyword, len(names))
	default:
		for _, name := range names {
			b.emit(opRead, b.read(b.wire(name)))
		}
		b.emit(gate.op, len(names))
		b.emitNotIf(gate.negated)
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
		positions[i] = b.read(b.wire(name))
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
