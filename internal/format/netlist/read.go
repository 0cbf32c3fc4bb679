package netlist

import (
	"fmt"
	"io"
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	encodings "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/base/grow"
	"github.com/querylearn/querylearn/internal/base/intern"
)

// A Format is the name of a file format.
type Format string

// The formats.
const (
	BLIF  Format = "blif"
	Bench Format = "bench"
	BNet  Format = "bnet"
)

func unknownFormat(f Format) error {
	return fault.Invalid("unknown format %.40q; the formats are %q, %q and %q", f, BLIF, Bench, BNet)
}

// Read parses a network.
func Read(r io.Reader, f Format) (*Netlist, error) {
	parse, ok := map[Format]func(*builder, string){BLIF: readBLIF, Bench: readBench, BNet: readBNet}[f]
	if !ok {
		return nil, unknownFormat(f)
	}
	decoded := transform.NewReader(r, encodings.BOMOverride(transform.Nop))
	text, err := io.ReadAll(io.LimitReader(decoded, MaxBytes+1))
	if err != nil {
		return nil, fault.Errorf("reading the network: %w", err)
	}
	if len(text) > MaxBytes {
		return nil, fault.Limit("a network file may have at most %d bytes", MaxBytes)
	}
	b := &builder{Netlist: Netlist{names: intern.New()}}
	parse(b, string(text))
	b.finish()
	if b.err != nil {
		return nil, b.err
	}
	return new(b.Netlist), nil
}

func lineError(line int32, format string, args ...any) error {
	return fault.Invalid("line %d: %w", line, fmt.Errorf(format, args...))
}

// A builder collects the wires of a file. It keeps the first error, which ends
// the reading of lines.
type builder struct {
	Netlist
	marks []mark // by wire
	line  int32
	err   error

	// Where the rule being built starts; it runs to the end of both slices.
	firstStep, firstRead int32
}

type mark struct {
	defined, output bool
	lastRead        int32 // its latest place in the reads, plus one
}

func (b *builder) fail(format string, args ...any) {
	if b.err == nil {
		b.err = lineError(b.line, format, args...)
	}
}

func (b *builder) exceed(format string, args ...any) {
	if b.err == nil {
		b.err = fault.Limit("line %d: %w", b.line, fmt.Errorf(format, args...))
	}
}

// lines yields the lines that are not blank, without comments or outer space.
func (b *builder) lines(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for number := int32(1); text != "" && b.err == nil; number++ {
			line := text
			text = ""
			if end := strings.IndexAny(line, "\r\n"); end >= 0 {
				line, text = line[:end], strings.TrimPrefix(line[end:], "\r")
				text = strings.TrimPrefix(text, "\n")
			}
			line, _, _ = strings.Cut(line, "#")
			b.line = number
			if line = strings.TrimSpace(line); line == "" {
				continue
			}
			if !utf8.ValidString(line) || strings.Contains(line, "\x00") {
				b.fail("the text is not UTF-8; save the file in that encoding")
			} else if !yield(line) {
				return
			}
		}
	}
}

// wire returns the number of a wire, adding it if it is new.
func (b *builder) wire(name string) int {
	if len(b.wires) > MaxWires {
		return 0 // the rest of a line after the error
	}
	w, added := b.names.Add(name)
	if !added {
		return w
	}
	if w == MaxWires {
		b.exceed("a network may have at most %d wires", MaxWires)
	}
	if strings.ContainsFunc(name, invisible) {
		b.fail("the name %.80q has an invisible character", name)
	}
	b.wires, b.marks = grow.Append(b.wires, wire{line: b.line}), grow.Append(b.marks, mark{})
	return w
}

// invisible reports whether r would make two wires of what looks like one name.
func invisible(r rune) bool { return unicode.IsControl(r) || r == '\u200b' || r == '\ufeff' }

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

// read returns the position of a wire among those that the new rule reads.
func (b *builder) read(name string) int {
	w := b.wire(name)
	m := &b.marks[w]
	if m.lastRead <= b.firstRead {
		b.reads = grow.Append(b.reads, int32(w))
		m.lastRead = int32(len(b.reads))
	}
	return int(m.lastRead - 1 - b.firstRead)
}

func (b *builder) emit(op op, arg int) {
	if len(b.steps) == maxSteps {
		b.exceed("the rules may have at most %d operands and operators in all", maxSteps)
		return
	}
	b.steps = grow.Append(b.steps, step{op, int32(arg)})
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
	lastStep, lastRead := int32(len(b.steps)), int32(len(b.reads))
	b.wires[w].rule, b.wires[w].reads = extent{b.firstStep, lastStep}, extent{b.firstRead, lastRead}
	b.firstStep, b.firstRead = lastStep, lastRead
}

func (b *builder) finish() {
	if len(b.wires) == 0 && b.err == nil {
		b.err = fault.Invalid("the file describes no network")
	}
	for w, m := range b.marks {
		if !m.defined {
			b.line = b.wires[w].line
			b.fail("%.80q is used but is neither an input nor defined", b.Name(w))
			return
		}
	}
}

const noLatches = "%s is not supported: the network must be combinational (ABC's comb or frames command makes it so)"
