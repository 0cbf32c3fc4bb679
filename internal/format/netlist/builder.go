package netlist

import (
	"fmt"
	"slices"
	"strings"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/base/grow"
)

func lineError(line int32, format string, args ...any) error {
	return fault.Invalid("line %d: %w", line, fmt.Errorf(format, args...))
}

// A builder collects the wires of a file. It keeps the first error, which ends
// the reading of lines.
type builder struct {
	Netlist
	marks  []mark // by wire, for those that are not helpers
	line   int32
	offset int // if not zero, errors give it in place of the line
	err    error

	// Where the rule being built starts; it runs to the end of both slices.
	firstStep, firstRead int
}

type mark struct {
	defined, output bool
	lastRead        int32 // its latest place in the reads, plus one
}

func (b *builder) fail(format string, args ...any)   { b.stop(fault.Invalid, format, args...) }
func (b *builder) exceed(format string, args ...any) { b.stop(fault.Limit, format, args...) }

func (b *builder) stop(kind func(string, ...any) error, format string, args ...any) {
	switch {
	case b.err != nil:
	case b.offset > 0:
		b.err = kind("byte offset %d: %w", b.offset, fmt.Errorf(format, args...))
	default:
		b.err = kind("line %d: %w", max(b.line, 1), fmt.Errorf(format, args...))
	}
}

// wire returns the number of a wire, adding it if it is new.
func (b *builder) wire(name string) int {
	if len(b.wires) > maxWires {
		return 0 // the rest of a line after the error
	}
	w, added := b.names.Add(name)
	if !added {
		return w
	}
	if w == maxWires {
		b.exceed("a network may have at most %d wires", maxWires)
	}
	if strings.ContainsFunc(name, invisible) {
		b.fail("the name %.80q has an invisible character", name)
	}
	b.wires, b.marks = grow.Append(b.wires, wire{line: b.line}), grow.Append(b.marks, mark{})
	return w
}

// newWire defines a wire whose name is the given one, or like it if that is taken.
func (b *builder) newWire(name string) int {
	w := b.wire(b.names.unused(name))
	b.define(w)
	return w
}

// addHelpers adds wires that the file does not name, and returns the first. No
// named wire may follow them.
func (b *builder) addHelpers(count int) int {
	first := len(b.wires)
	if first+count > maxWires {
		b.exceed("a network may have at most %d wires", maxWires)
		return first
	}
	b.helper, b.wires = b.names.helperPrefix(), slices.Grow(b.wires, count)[:first+count]
	return first
}

func (b *builder) define(w int) {
	if b.marks[w].defined {
		b.fail("%.80q is already defined on line %d", b.Name(w), b.wires[w].line)
	}
	b.marks[w].defined, b.wires[w].line = true, b.line
}

func (b *builder) addInput(w int) {
	b.define(w)
	b.Inputs = append(b.Inputs, w)
}

func (b *builder) addOutput(w int) {
	if !b.marks[w].output {
		b.marks[w].output = true
		b.Outputs = append(b.Outputs, w)
	}
}

// addLatch adds a latch, which finish cuts.
func (b *builder) addLatch(state, next, initial int) {
	b.define(state)
	b.Latches = append(b.Latches, Latch{state, next, initial})
}

func (b *builder) nextStateWire(l Latch) int { return b.newWire(b.Name(l.State) + "_next") }

// read returns the position of a wire among those that the new rule reads.
func (b *builder) read(w int) int {
	m := &b.marks[w]
	if int(m.lastRead) <= b.firstRead {
		m.lastRead = int32(b.firstRead + b.readNew(w) + 1)
	}
	return int(m.lastRead) - 1 - b.firstRead
}

// readNew is read for a wire that the new rule does not read yet.
func (b *builder) readNew(w int) int {
	b.reads = grow.Append(b.reads, int32(w))
	return len(b.reads) - 1 - b.firstRead
}

func (b *builder) emit(op op, arg int) { b.emitStep(step{op: op, arg: int32(arg)}) }

func (b *builder) emitStep(s step) {
	if len(b.steps) == maxSteps {
		b.exceed("the rules may have at most %d operands and operators in all", maxSteps)
		return
	}
	b.steps = grow.Append(b.steps, s)
}

func (b *builder) emitNotIf(negated bool) {
	if negated {
		b.emit(opNot, 0)
	}
}

func (b *builder) emitConstant(value bool) {
	if value {
		b.emit(opAnd, 0)
	} else {
		b.emit(opOr, 0)
	}
}

func (b *builder) emitLiteral(position int, positive bool) {
	if positive {
		b.emit(opRead, position)
	} else {
		b.emit(opReadNot, position)
	}
}

// assign gives the new rule to a wire and starts another.
func (b *builder) assign(w int) {
	b.wires[w].rule, b.wires[w].reads = span(b.firstStep, len(b.steps)), span(b.firstRead, len(b.reads))
	b.firstStep, b.firstRead = len(b.steps), len(b.reads)
}

// buffer gives a wire the value of another.
func (b *builder) buffer(w, source int) {
	b.emit(opRead, b.read(source))
	b.assign(w)
}

// readWires reports for each wire whether a rule or a latch reads it.
func (b *builder) readWires() []bool {
	read := make([]bool, len(b.wires))
	for _, w := range b.reads {
		read[w] = true
	}
	for _, l := range b.Latches {
		read[l.Next] = true
	}
	return read
}

// findGenePorts makes inputs of the wires that have no rule, and outputs of the
// others that no rule reads.
func (b *builder) findGenePorts() {
	for w, read := range b.readWires() {
		if len(b.ruleOf(w)) == 0 {
			b.Inputs = append(b.Inputs, w)
		} else if !read {
			b.Outputs = append(b.Outputs, w)
		}
	}
}

func (b *builder) finish() {
	if b.err != nil {
		return
	}
	if len(b.wires) == 0 {
		b.fail("the file describes no network")
	}
	b.cutLatches()
	b.checkDrivers()
}

// cutLatches appends the states to the inputs and the next states to the outputs.
// A next state that is a pin already gets a wire of its own.
func (b *builder) cutLatches() {
	for i := range b.Latches {
		l := &b.Latches[i]
		if source := l.Next; b.marks[source].output || len(b.ruleOf(source)) == 0 {
			l.Next = b.nextStateWire(*l)
			b.buffer(l.Next, source)
		}
		b.Inputs = append(b.Inputs, l.State)
		b.addOutput(l.Next)
	}
}

// checkDrivers refuses a wire that nothing defines, if an output depends on it.
// Yosys leaves such wires in dead logic.
func (b *builder) checkDrivers() {
	complete := true
	for w, m := range b.marks {
		b.wires[w].undriven = !m.defined
		complete = complete && m.defined
	}
	if complete {
		return
	}
	seen := make([]bool, len(b.wires))
	for queue := slices.Clone(b.Outputs); len(queue) > 0 && b.err == nil; queue = queue[1:] {
		if b.wires[queue[0]].undriven {
			b.err = b.undrivenError(queue[0])
		}
		for _, w := range b.readsOf(queue[0]) {
			if !seen[w] {
				seen[w], queue = true, append(queue, int(w))
			}
		}
	}
}
