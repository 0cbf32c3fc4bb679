package netlist

import (
	"io"
	"maps"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/base/intern"
	"github.com/querylearn/querylearn/internal/model/logic"
)

// Limits on what is read or unrolled.
const (
	maxBytes     = 256 << 20 // of a file, and of a BLIF file with its subcircuits written out
	maxWires     = 1 << 23
	maxSteps     = 1 << 27 // operands and operators, in all the rules
	maxNesting   = 100_000 // of parentheses or XML elements; a published rule has 10,192
	maxPins      = 1 << 20 // inputs of an AIGER file, whose header may declare them without a list
	maxColumns   = 1 << 16 // inputs, and outputs, of a PLA
	maxModels    = 1 << 16 // in a BLIF file
	maxLUTInputs = 16
	maxElements  = 1 << 22 // in an SBML file, notes and layout aside
	maxLevels    = 256
)

// A Format is the usual extension of a file format.
type Format string

// A dialect is all that is particular to a format.
type dialect struct {
	read func(b *builder, text string) // nil if the format is only written

	spell        func(name string) string // returns a name that the format can hold
	distinctPins bool                     // no output may have the name of an input

	// The body is written whole, from AND and XOR gates, or else a node at a time.
	start func(w *writer) // may be nil
	whole func(w *writer, c *logic.Cone) error
	node  func(w *writer, wire int, reads []int, c cover)

	// head, if not nil, then writes what precedes the body, and returns what follows it.
	head func(w *writer) (tail string)

	// A format for gene networks can also write a cone as one node, if it is small.
	rule func(w *writer, wire int, reads []int, c *logic.Cone) (ok bool)
}

var dialects = map[Format]*dialect{
	"aag":   {read: readAIGER, spell: spellWord, whole: (*writer).asciiAIGER},
	"aig":   {read: readAIGER, spell: spellWord, whole: (*writer).binaryAIGER},
	"bench": {read: readBench, spell: spellBench, node: (*writer).benchNode, head: (*writer).benchHead},
	"blif":  {read: readBLIF, spell: spellWord, node: (*writer).blifNode, head: (*writer).blifHead},
	"bnet":  {read: readBNet, spell: spellBNet, node: (*writer).bnetNode, head: (*writer).bnetHead, rule: (*writer).bnetRule},
	"pla":   {read: readPLA, spell: spellPLA, distinctPins: true, whole: (*writer).pla},
	"sbml":  sbml,
	"xml":   sbml,
	"v":     {spell: spellVerilog, distinctPins: true, start: (*writer).verilogStart, node: (*writer).verilogNode, head: (*writer).verilogHead},
}

var sbml = &dialect{read: readSBML, spell: spellBNet, node: (*writer).sbmlNode, head: (*writer).sbmlHead, rule: (*writer).coverRule}

func (f Format) dialect() (*dialect, error) {
	d, ok := dialects[f]
	if !ok {
		return nil, fault.Invalid("unknown format %.40q; the formats are %q", f, slices.Sorted(maps.Keys(dialects)))
	}
	return d, nil
}

// Read parses a network.
func Read(r io.Reader, f Format) (*Netlist, error) {
	d, err := f.dialect()
	if err != nil {
		return nil, err
	}
	if d.read == nil {
		return nil, fault.Invalid("Verilog is written but not read; Yosys converts it to BLIF or AIGER")
	}
	decoded := transform.NewReader(r, unicode.BOMOverride(transform.Nop))
	text, err := io.ReadAll(io.LimitReader(decoded, maxBytes+1))
	if err != nil {
		return nil, fault.Errorf("reading the network: %w", err)
	}
	if len(text) > maxBytes {
		return nil, fault.Limit("a network file may have at most %d bytes", maxBytes)
	}
	b := &builder{Netlist: Netlist{names: &nameSet{Table: intern.New()}}}
	d.read(b, string(text))
	b.finish()
	if b.err != nil {
		return nil, b.err
	}
	return new(b.Netlist), nil
}
