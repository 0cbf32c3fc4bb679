package netlist

import "strings"

// blifAnnotations are the directives that have no bearing on the function.
var blifAnnotations = map[string]bool{
	".area": true, ".delay": true, ".wire_load_slope": true, ".wire": true,
	".input_arrival": true, ".default_input_arrival": true,
	".output_required": true, ".default_output_required": true,
	".input_drive": true, ".default_input_drive": true,
	".output_load": true, ".default_output_load": true,
	".max_input_load": true, ".default_max_input_load": true,
	".attr": true, ".param": true, ".cname": true,
}

type blifReader struct {
	*builder
	started bool // the model has begun
	ignored bool // the rest is its don't-care network, or other models
	ended   bool

	// The table being read, if inTable:
	inTable bool
	target  int
	columns []int // positions among the reads
	rows    int
	value   byte // that all its rows end in
}

func readBLIF(b *builder, text string) {
	r := &blifReader{builder: b}
	var fields []string
	var start int32
	for line := range b.lines(text) {
		if len(fields) == 0 {
			start = b.line
		}
		line, continued := strings.CutSuffix(line, `\`)
		for field := range strings.FieldsSeq(line) {
			fields = append(fields, field)
		}
		if !continued && len(fields) > 0 {
			b.line = start
			r.statement(fields)
			fields = fields[:0]
		}
	}
	if len(fields) > 0 {
		b.fail("the file ends in the middle of a continued line")
	}
	r.endTable()
	if len(b.wires) > 0 && len(b.Outputs) == 0 {
		b.fail("the model has no .outputs")
	}
}

func (r *blifReader) statement(fields []string) {
	keyword, args := strings.ToLower(fields[0]), fields[1:]
	switch {
	case r.ignored:
		return
	case r.ended && keyword != ".model" && keyword != ".end":
		r.fail("%.40q comes after .end", fields[0])
		return
	case keyword[0] != '.':
		r.row(fields)
		return
	}
	r.endTable()
	switch keyword {
	case ".model":
		r.ignored = r.started // only .subckt could reach a later model
	case ".inputs":
		for _, name := range args {
			r.addInput(r.wire(name))
		}
	case ".outputs":
		for _, name := range args {
			r.addOutput(r.wire(name))
		}
	case ".names":
		r.startTable(args)
	case ".exdc":
		r.ignored = true
	case ".end":
		r.ended = true
	case ".latch", ".mlatch", ".clock", ".start_kiss":
		r.fail(noLatches, keyword)
	case ".subckt", ".gate", ".search", ".blackbox":
		r.fail("%s is not supported: the network must be flat and made of .names (ABC's strash and write_blif commands make it so)", keyword)
	default:
		if !blifAnnotations[keyword] {
			r.fail("unknown directive %.40q", fields[0])
		}
	}
	r.started = true
}

func (r *blifReader) startTable(names []string) {
	if len(names) == 0 {
		r.fail(".names needs the name of the wire that it defines")
		return
	}
	r.inTable, r.rows, r.columns = true, 0, r.columns[:0]
	for _, name := range names[:len(names)-1] {
		r.columns = append(r.columns, r.read(name))
	}
	r.target = r.wire(names[len(names)-1])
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
	case strings.Trim(cube, "01-") != "":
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
	if r.rows > 0 && r.value == '0' {
		r.emit(opNot, 0)
	}
	r.assign(r.target)
}

func (n *Writer) blifList(keyword string, wires []int) {
	if len(wires) == 0 {
		return
	}
	n.write(keyword)
	for _, w := range wires {
		n.name(" ", w)
	}
	n.write("\n")
}

func (n *Writer) blifNode(wire int, reads []int, c cover) {
	n.blifList(".names", append(append(make([]int, 0, 8), reads...), wire))
	end := " 1\n"
	if c.negated {
		end = " 0\n"
	}
	for _, cube := range c.cubes {
		row := n.out.AvailableBuffer()
		for range reads {
			row = append(row, '-')
		}
		for _, l := range cube {
			row[l.Node()-1] = "10"[l&1]
		}
		n.out.Write(append(row, end...))
	}
}
