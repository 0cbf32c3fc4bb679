package netlist

import (
	"fmt"
	"slices"
	"strings"
)

// blifAnnotations are the directives that have no bearing on the function.
var blifAnnotations = map[string]bool{
	".area": true, ".delay": true, ".wire_load_slope": true, ".wire": true,
	".input_arrival": true, ".default_input_arrival": true,
	".output_required": true, ".default_output_required": true,
	".input_drive": true, ".default_input_drive": true,
	".output_load": true, ".default_output_load": true,
	".max_input_load": true, ".default_max_input_load": true,
	".clock": true, ".cycle": true, ".clock_event": true, ".latch_order": true, ".code": true,
	".attr": true, ".attrib": true, ".param": true, ".cname": true,
}

// A blifReader reads the top model, or one instance of another.
type blifReader struct {
	*builder
	file   *blifFile
	prefix string               // of an instance's own wires; empty at the top
	ports  map[string]*blifPort // of an instance, by the model's name for each

	hasInputs, hasOutputs bool
	inStateTable          bool // which repeats what the logic says
	ended                 bool

	// The table being read, if inTable:
	inTable bool
	target  int
	columns []int // positions among the reads
	rows    int
	value   byte // that all its rows end in
}

// A blifPort is the caller's wire that a .subckt statement binds.
type blifPort struct {
	wire  int
	found bool // the model mentions it
}

func (r *blifReader) readModel(m *blifModel) {
	var fields []string
	for s := m.text; s.rest != "" && r.err == nil; {
		fields = slices.AppendSeq(fields[:0], strings.FieldsSeq(s.statement()))
		if len(fields) > 0 {
			r.statement(fields)
		}
	}
	r.endTable()
	// As in ABC, a model's own latches come before those of its subcircuits.
	for _, call := range m.calls {
		if r.err == nil {
			r.instance(call)
		}
	}
}

// local returns the wire that a name means in this instance.
func (r *blifReader) local(name string) int {
	if port, ok := r.ports[name]; ok {
		port.found = true
		return port.wire
	}
	return r.wire(r.prefix + name)
}

func (r *blifReader) statement(fields []string) {
	keyword, args := strings.ToLower(fields[0]), fields[1:]
	switch {
	case r.inStateTable:
		r.inStateTable = keyword != ".end_kiss"
		return
	case r.ended && keyword != ".end":
		r.fail("%.40q comes after .end", fields[0])
		return
	case keyword[0] != '.':
		r.row(fields)
		return
	}
	r.endTable()
	switch keyword {
	case ".model", ".subckt": // read when the file was split
	case ".inputs":
		r.hasInputs = true
		r.declare(args, r.addInput)
	case ".outputs":
		r.hasOutputs = true
		r.declare(args, r.addOutput)
	case ".names":
		r.startTable(args)
	case ".conn", ".barbuf":
		r.connect(args)
	case ".latch":
		r.latch(args)
	case ".start_kiss":
		r.inStateTable = true
	case ".end":
		r.ended = true
	case ".gate", ".mlatch", ".search", ".blackbox":
		r.fail("%s is not supported: the file must hold all its logic (ABC's unmap and write_blif commands make it so)", keyword)
	default:
		if !blifAnnotations[keyword] {
			r.fail("unknown directive %.40q", fields[0])
		}
	}
}

// declare reads a list of ports, which are pins only at the top.
func (r *blifReader) declare(names []string, add func(w int)) {
	for _, name := range names {
		w := r.local(name)
		if r.prefix == "" {
			add(w)
		}
	}
}

// inferPorts supplies the lists that the top model leaves out, as the
// specification does: inputs are not driven, and outputs are not read.
func (r *blifReader) inferPorts() {
	if !r.hasInputs || !r.hasOutputs {
		for w, read := range r.readWires() {
			switch {
			case strings.Contains(r.Name(w), "#"): // inside an instance
			case !r.hasInputs && read && !r.marks[w].defined:
				r.addInput(w)
			case !r.hasOutputs && !read && len(r.ruleOf(w)) > 0:
				r.addOutput(w)
			}
		}
	}
	if len(r.wires) > 0 && len(r.Outputs)+len(r.Latches) == 0 {
		r.fail("the model has no outputs")
	}
}

func (r *blifReader) connect(args []string) {
	if len(args) != 2 {
		r.fail("a connection needs a source and a target")
		return
	}
	source, target := r.local(args[0]), r.local(args[1])
	r.define(target)
	r.buffer(target, source)
}

var blifInitials = map[string]int{"0": 0, "1": 1, "2": unset, "3": unset}

// latch reads "next state [type clock] [initial]".
func (r *blifReader) latch(args []string) {
	initial, valid := unset, len(args) >= 2 && len(args) <= 5
	if valid && len(args)%2 == 1 {
		initial, valid = blifInitials[args[len(args)-1]]
	}
	if !valid || len(args) >= 4 && !slices.Contains([]string{"re", "fe", "ah", "al", "as"}, strings.ToLower(args[2])) {
		r.fail(".latch needs an input and an output, and may then have a type and a clock, and an initial value from 0 to 3")
		return
	}
	next := r.local(args[0])
	r.addLatch(r.local(args[1]), next, initial)
}

// instance flattens a subcircuit, whose model measure has found. The # in the
// names of its wires keeps them apart, since in a file it would start a comment.
func (r *blifReader) instance(call blifCall) {
	m := r.file.named[call.model]
	r.line = call.line
	r.file.instances++
	inner := &blifReader{builder: r.builder, file: r.file, ports: map[string]*blifPort{}}
	inner.prefix = fmt.Sprintf("%.40s#%d/", m.name, r.file.instances)
	var formals []string
	for _, binding := range strings.Fields(call.statement)[2:] {
		formal, actual, _ := strings.Cut(binding, "=")
		if actual == "" || inner.ports[formal] != nil {
			r.fail("expected port=wire, once for each port, not %.80q", binding)
		}
		formals, inner.ports[formal] = append(formals, formal), &blifPort{wire: r.local(actual)}
	}
	inner.readModel(m)
	r.line = call.line
	for _, formal := range formals {
		if !inner.ports[formal].found {
			r.fail("model %.80q has no port %.80q", m.name, formal)
		}
	}
}

func (r *blifReader) startTable(names []string) {
	if len(names) == 0 {
		r.fail(".names needs the name of the wire that it defines")
		return
	}
	r.inTable, r.rows, r.columns = true, 0, r.columns[:0]
	for _, name := range names[:len(names)-1] {
		r.columns = append(r.columns, r.read(r.local(name)))
	}
	r.target = r.local(names[len(names)-1])
	r.define(r.target)
}

func (r *blifReader) row(fields []string) {
	if !r.inTable {
		r.fail("%.40q is neither a directive nor a row of a .names table", fields[0])
		return
	}
	// A continuation may fall inside a cube.
	cube, value := strings.Join(fields[:len(fields)-1], ""), fields[len(fields)-1]
	switch {
	case value != "0" && value != "1":
		r.fail("a row must end in a space and then 0 or 1, not in %.40q", value)
	case !only(cube, "01-"):
		r.fail("the row %.40q has a character other than 0, 1 and -", cube)
	case len(cube) != len(r.columns):
		r.fail("the row has %d input columns, but %.80q has %d inputs", len(cube), r.Name(r.target), len(r.columns))
	case r.rows > 0 && value[0] != r.value:
		r.fail("the table of %.80q mixes rows that end in 0 and in 1", r.Name(r.target))
	default:
		for i, c := range []byte(cube) {
			if c != '-' {
				r.emitLiteral(r.columns[i], c == '1')
			}
		}
		r.emit(opAnd, len(cube)-strings.Count(cube, "-"))
		r.rows, r.value = r.rows+1, value[0]
	}
}

func (r *blifReader) endTable() {
	if !r.inTable {
		return
	}
	r.inTable = false
	r.emit(opOr, r.rows)
	r.emitNotIf(r.rows > 0 && r.value == '0')
	r.assign(r.target)
}
