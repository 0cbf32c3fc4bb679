package netlist

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strconv"
	"strings"

	"github.com/querylearn/querylearn/internal/model/logic"
)

// An aigerReader reads AIGER 1.9. The names of the pins come last in a file, so
// it parses all the numbers first and builds the wires afterwards.
//
// The gini module has a reader too, but it allocates whatever the header asks for,
// and its errors give no position.
type aigerReader struct {
	*builder
	text, rest string
	binary     bool
	largest    int // variable

	pins   map[byte][]aigerPin // by the letter of their symbols
	gates  []aigerGate
	wireOf []int32 // by variable: its wire plus one
}

// An aigerPin is an input, a latch, an output, a bad state or a constraint.
type aigerPin struct {
	name      string
	lit, next logic.Lit // only a latch has a next state
	initial   int8
	line      int32
}

type aigerGate struct {
	lit, a, b logic.Lit
	line      int32
}

// aigerSections lists the kinds of pin in the order of a file.
const aigerSections = "ilobc"

func readAIGER(b *builder, text string) {
	r := &aigerReader{builder: b, binary: strings.HasPrefix(text, "aig"), pins: map[byte][]aigerPin{}}
	if !r.binary {
		text = withNewlines(text)
	}
	r.text, r.rest = text, text
	counts, gates := r.header()
	for i, kind := range []byte(aigerSections) {
		r.readPins(kind, counts[i])
	}
	r.readGates(gates)
	r.readSymbols()
	if b.err == nil {
		r.build()
	}
}

// nextLine returns the next line that is not blank, or "" at the end.
func (r *aigerReader) nextLine() (line string) {
	for line == "" && r.rest != "" {
		r.line++
		if r.offset > 0 {
			r.offset = len(r.text) - len(r.rest)
		}
		line, r.rest, _ = strings.Cut(r.rest, "\n")
		line = strings.TrimSpace(line)
	}
	return line
}

// numbers fills dst from a line that must have at least some numbers, none of
// them above a bound.
func (r *aigerReader) numbers(line, what string, dst []int, least, bound int) {
	count := 0
	for field := range strings.FieldsSeq(line) {
		number, _ := strconv.ParseUint(field, 10, 64) // the greatest, if it overflows
		switch {
		case count == len(dst) || !only(field, digits):
			r.fail("expected %s, not %.40q", what, line)
			return
		case number > uint64(bound) && r.wireOf == nil:
			r.exceed("the header has the number %.40s, and the limit is %d", field, bound)
			return
		case number > uint64(bound):
			r.fail("literal %.40s is past the last that the header allows, %d", field, bound)
			return
		}
		dst[count] = int(number)
		count++
	}
	if line == "" {
		r.fail("expected %s, but the file ends", what)
	} else if count < least {
		r.fail("expected %s, not %.40q", what, line)
	}
}

// header returns the number of pins in each section, and of gates. It checks them
// against the length of the file, so that a false header allocates little.
func (r *aigerReader) header() (pins [len(aigerSections)]int, gates int) {
	line := r.nextLine()
	if !strings.HasPrefix(line, "aag") && !r.binary {
		r.fail("an AIGER file starts with aag or aig, not %.40q", line)
		return pins, 0
	}
	var h [9]int
	r.numbers(line[len("aag"):], "the counts M I L O A", h[:], 5, maxWires)
	largest, inputs, latches, outputs, gates, bad, constraints := h[0], h[1], h[2], h[3], h[4], h[5], h[6]
	listed := latches + outputs + gates + bad + constraints // each takes two bytes or more
	if !r.binary {
		listed += inputs
	}
	switch defined := inputs + latches + gates; {
	case h[7]+h[8] > 0:
		r.fail("justice and fairness properties are not supported")
	case defined > largest || r.binary && defined < largest:
		r.fail("the header has %d variables, but %d inputs, latches and gates", largest, defined)
	case listed > (len(r.rest)+1)/2:
		r.fail("the header promises %d entries, but only %d bytes follow it", listed, len(r.rest))
	case inputs > maxPins:
		r.exceed("an AIGER file may have at most %d inputs", maxPins)
	case defined+latches+outputs+bad+constraints > maxWires:
		r.exceed("a network may have at most %d wires", maxWires)
	}
	if r.err != nil {
		return pins, 0
	}
	r.largest, r.wireOf = largest, make([]int32, largest+1)
	return [...]int{inputs, latches, outputs, bad, constraints}, gates
}

// literals fills dst from the next line.
func (r *aigerReader) literals(what string, dst []int, least int) {
	r.numbers(r.nextLine(), what, dst, least, 2*r.largest+1)
}

// implied returns the literal that the binary format leaves out for an input, a
// latch or a gate: they take the variables in that order.
func (r *aigerReader) implied() int {
	return 2 * (1 + len(r.pins['i']) + len(r.pins['l']) + len(r.gates))
}

func (r *aigerReader) readPins(kind byte, count int) {
	for i := 0; i < count && r.err == nil; i++ {
		v := [3]int{r.implied()}
		switch {
		case kind == 'l' && r.binary:
			r.literals("a latch's next state", v[1:], 1)
		case kind == 'l':
			r.literals("a latch and its next state", v[:], 2)
		case kind != 'i' || !r.binary:
			r.literals("one literal", v[:1], 1)
		}
		pin := aigerPin{lit: logic.Lit(v[0]), next: logic.Lit(v[1]), initial: int8(v[2]), line: r.line}
		if v[2] == v[0] {
			pin.initial = unset
		} else if v[2] > 1 {
			r.fail("a latch must start at 0, 1 or its own literal, not at %d", v[2])
		}
		r.pins[kind] = append(r.pins[kind], pin)
	}
}

func (r *aigerReader) readGates(count int) {
	first := r.implied()
	r.gates = make([]aigerGate, 0, count)
	for i := 0; i < count && r.err == nil; i++ {
		v := [3]int{first + 2*i}
		if r.binary {
			v[1] = r.below(v[0], 1)
			v[2] = r.below(v[1], 0)
		} else {
			r.literals("a gate and its two operands", v[:], 3)
		}
		r.gates = append(r.gates, aigerGate{logic.Lit(v[0]), logic.Lit(v[1]), logic.Lit(v[2]), r.line})
	}
}

// below reads an operand of the binary format, which is stored as its distance
// from the literal before it.
func (r *aigerReader) below(lit int, least uint64) int {
	r.offset = len(r.text) - len(r.rest)
	distance, size := binary.Uvarint([]byte(r.rest[:min(len(r.rest), binary.MaxVarintLen32)]))
	if size == 0 && len(r.rest) < binary.MaxVarintLen32 {
		r.fail("the file ends before its last gate")
	} else if size == 0 || distance < least || distance > uint64(lit) {
		r.fail("a gate's operand is not an earlier variable; was the file copied as text?")
	}
	r.rest = r.rest[size:]
	return lit - int(distance)
}

func (r *aigerReader) readSymbols() {
	for r.err == nil {
		line := r.nextLine()
		// ABC puts its own data straight after the c that opens the comments.
		if line == "" || line[0] == 'c' && (len(line) == 1 || !only(line[1:2], digits)) {
			return
		}
		pins, name := r.pins[line[0]], strings.TrimLeft(line[1:], digits)
		i, err := strconv.Atoi(line[1 : len(line)-len(name)])
		switch {
		case err != nil || name == strings.TrimSpace(name) || i >= len(pins):
			r.fail("%.40q is not the symbol of a pin; does the header count too few entries?", line)
		case pins[i].name != "":
			r.fail("%.40q names a pin for the second time", line)
		default:
			pins[i].name = strings.TrimSpace(name)
		}
	}
}

// build makes a named wire for each pin and each next state, and after those a
// helper for each gate.
func (r *aigerReader) build() {
	r.offset = 0
	type buffer struct {
		wire int
		lit  logic.Lit
		line int32
	}
	var buffers []buffer // wait until every variable has its wire
	for i, pin := range r.pins['i'] {
		w := r.pinWire(pin, pinName("pi", i, len(r.pins['i'])))
		r.bind(pin.lit, w)
		r.Inputs = append(r.Inputs, w)
	}
	for i, pin := range r.pins['l'] {
		w := r.pinWire(pin, pinName("lo", i, len(r.pins['l'])))
		r.bind(pin.lit, w)
		r.Latches = append(r.Latches, Latch{State: w, Initial: int(pin.initial)})
	}
	for i := range r.pins['c'] {
		r.pins['c'][i].lit ^= 1 // as in ABC, every property is true when it fails
	}
	outputs := slices.Concat(r.pins['o'], r.pins['b'], r.pins['c'])
	for i, pin := range outputs {
		w := r.names.Find(pin.name)
		if w < 0 || int(r.wireOf[pin.lit.Node()]) != w+1 || pin.lit.Negated() || r.marks[w].output {
			w = r.pinWire(pin, pinName("po", i, len(outputs)))
			buffers = append(buffers, buffer{w, pin.lit, pin.line})
		}
		r.addOutput(w)
	}
	for i, pin := range r.pins['l'] {
		r.Latches[i].Next = r.nextStateWire(r.Latches[i])
		buffers = append(buffers, buffer{r.Latches[i].Next, pin.next, pin.line})
	}
	first := r.addHelpers(len(r.gates))
	for i, gate := range r.gates {
		r.line = gate.line
		r.bind(gate.lit, first+i)
	}
	for _, b := range buffers {
		r.line = b.line
		r.conjoin(b.wire, b.lit)
	}
	r.reads, r.steps = slices.Grow(r.reads, 2*len(r.gates)), slices.Grow(r.steps, 3*len(r.gates))
	for i, gate := range r.gates {
		r.line = gate.line
		r.conjoin(first+i, gate.a, gate.b)
	}
}

func (r *aigerReader) pinWire(pin aigerPin, unnamed string) int {
	r.line = pin.line
	return r.newWire(cmp.Or(pin.name, unnamed))
}

// bind gives a variable its wire.
func (r *aigerReader) bind(lit logic.Lit, w int) {
	if lit.Negated() || lit == logic.False || r.wireOf[lit.Node()] != 0 {
		r.fail("literal %d cannot be defined here: it is odd, constant or defined already", lit)
	}
	r.wireOf[lit.Node()] = int32(w + 1)
}

// conjoin gives a wire the conjunction of some literals as its rule.
func (r *aigerReader) conjoin(w int, lits ...logic.Lit) {
	for i, lit := range lits {
		switch source := int(r.wireOf[lit.Node()]) - 1; {
		case lit.Node() == 0:
			r.emitConstant(lit == logic.True)
		case source < 0:
			r.fail("literal %d is used but not defined", lit)
		case i == 1 && lit.Node() == lits[0].Node():
			r.emitLiteral(0, !lit.Negated())
		default:
			r.emitLiteral(r.readNew(source), !lit.Negated())
		}
	}
	r.emit(opAnd, len(lits))
	r.assign(w)
	r.wires[w].line = r.line
}
