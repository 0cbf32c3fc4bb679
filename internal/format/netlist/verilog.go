package netlist

import (
	"fmt"
	"slices"
	"strings"
)

// verilogKeywords are those of IEEE 1364-2005, and the commonest of SystemVerilog.
var verilogKeywords = slices.Sorted(strings.FieldsSeq(`always and assign automatic begin buf bufif0 bufif1 case
	casex casez cell cmos config deassign default defparam design disable edge else end endcase endconfig
	endfunction endgenerate endmodule endprimitive endspecify endtable endtask event for force forever fork
	function generate genvar highz0 highz1 if ifnone incdir include initial inout input instance integer join
	large liblist library localparam macromodule medium module nand negedge nmos nor noshowcancelled not notif0
	notif1 or output parameter pmos posedge primitive pull0 pull1 pulldown pullup pulsestyle_ondetect
	pulsestyle_onevent rcmos real realtime reg release repeat rnmos rpmos rtran rtranif0 rtranif1 scalared
	showcancelled signed small specify specparam strong0 strong1 supply0 supply1 table task time tran tranif0
	tranif1 tri tri0 tri1 triand trior trireg unsigned use uwire vectored wait wand weak0 weak1 while wire wor
	xnor xor assert bit byte const enum final int logic priority return string struct type var`))

// spellVerilog returns a name that is safe in an escaped identifier. The standard
// allows more there, but readers find comments, macros and keywords first.
func spellVerilog(name string) string {
	name = underscore(name, func(r rune) bool { return alphanumeric(r) || strings.ContainsRune("$.[]<>()", r) })
	base, index := cutIndex(name)
	if index >= 0 { // ABC cannot index an escaped identifier
		name, base = spellIdentifier(base)+name[len(base):], spellIdentifier(base)
	}
	if _, reserved := slices.BinarySearch(verilogKeywords, base); reserved {
		return "_" + name
	}
	return name
}

// A verilogPort is a pin, or a bus if pins such as a[0] and a[1] fill a range.
type verilogPort struct {
	direction, name string
	low, high, pins int // of a bus
}

// verilogStart finds the ports, and turns each name into a reference to its wire.
func (w *writer) verilogStart() {
	references := slices.Clone(w.names)
	for wire, name := range w.names {
		if spellIdentifier(name) != name {
			references[wire] = `\` + name + " "
		}
	}
	w.ports = append(w.verilogPorts("input", w.inputs, references), w.verilogPorts("output", w.outputs, references)...)
	w.names = references
}

// verilogPorts groups pins into ports, and updates the references to those in buses.
func (w *writer) verilogPorts(direction string, pins []int, references []string) (ports []*verilogPort) {
	buses := map[string]*verilogPort{}
	for _, wire := range pins {
		base, index := cutIndex(w.names[wire])
		if index < 0 || w.taken.Find(base) >= 0 {
			continue
		}
		if buses[base] == nil {
			buses[base] = &verilogPort{direction, base, index, index, 0}
		}
		bus := buses[base]
		bus.low, bus.high, bus.pins = min(bus.low, index), max(bus.high, index), bus.pins+1
	}
	for _, wire := range pins {
		base, index := cutIndex(w.names[wire])
		bus := buses[base]
		if bus == nil || bus.pins == 1 || bus.pins != bus.high-bus.low+1 { // ABC has no bus of one bit
			ports = append(ports, &verilogPort{direction: direction, name: references[wire]})
			continue
		}
		references[wire] = fmt.Sprintf("%s[%d]", bus.name, index)
		if _, first := w.taken.Add(base); first {
			ports = append(ports, bus)
		}
	}
	return ports
}

func (w *writer) verilogHead() (tail string) {
	// Some readers look for macros and the ends of other comments in these.
	escape := strings.NewReplacer("`", `\x60`, "/", `\x2f`)
	for _, note := range w.notes {
		w.write("// " + escape.Replace(note) + "\n")
	}
	var names []string
	for _, port := range w.ports {
		names = append(names, port.name)
	}
	w.write("module network(" + strings.Join(names, ", ") + ");\n")
	for _, port := range w.ports {
		if port.pins > 0 {
			fmt.Fprintf(w.out, "  %s [%d:%d] %s;\n", port.direction, port.high, port.low, port.name)
		} else {
			fmt.Fprintf(w.out, "  %s %s;\n", port.direction, port.name)
		}
	}
	isPin := make([]bool, w.wires())
	for _, wire := range slices.Concat(w.inputs, w.outputs) {
		isPin[wire] = true
	}
	for wire, pin := range isPin {
		if !pin {
			w.name("  wire ", wire)
			w.write(";\n")
		}
	}
	return "endmodule\n"
}

func (w *writer) verilogNode(wire int, reads []int, c cover) {
	w.name("  assign ", wire)
	w.write(" = ")
	if odd, ok := c.parityOfTwo(); !ok || len(reads) != 2 {
		w.infix(reads, c, "~", "1'b0", "1'b1")
	} else {
		if !odd {
			w.write("~")
		}
		w.name("", reads[0])
		w.name(" ^ ", reads[1])
	}
	w.write(";\n")
}
