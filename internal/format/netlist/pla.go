package netlist

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// A plaReader reads Espresso's format. As in the device that it describes, each
// row becomes a product wire that the outputs share.
type plaReader struct {
	*builder
	s               *scanner
	inputs, outputs plaPlane
	kind            string // which sets the rows give: f for on, d for don't-care, r for off
	promised        int    // rows
	cells           []byte // the rows end to end, in the characters 0, 1, - and ~
	rowLines        []int32
}

// A plaPlane is the inputs or the outputs.
type plaPlane struct {
	count int // -1 until declared
	names []string
	line  int32
}

const (
	plaSeparators = " \t|"
	plaCharacters = "01234-~xX" + plaSeparators
)

func readPLA(b *builder, text string) {
	r := &plaReader{builder: b, s: newScanner(b, text), kind: "fd"}
	r.inputs.count, r.outputs.count = -1, -1
	ended := false
	for line := range r.s.lines {
		switch {
		case ended:
			r.fail("%.40q comes after .e", line)
		case isDirective(line, ".e") || isDirective(line, ".end"):
			ended = true
		case line[0] == '.':
			r.directive(strings.Fields(line))
		default:
			r.row(line)
		}
	}
	switch {
	case r.inputs.count < 0 || r.outputs.count <= 0:
		r.fail("the file must declare its inputs with .i, and at least one output with .o")
	case len(r.rowLines) < r.promised:
		r.fail(".p promises %d rows, but the file has %d", r.promised, len(r.rowLines))
	case b.err == nil:
		r.build()
	}
}

func (r *plaReader) directive(fields []string) {
	switch keyword, args := strings.ToLower(fields[0]), fields[1:]; keyword {
	case ".i":
		r.declare(&r.inputs, args)
	case ".o":
		r.declare(&r.outputs, args)
	case ".p":
		r.promised = r.number(args, maxWires)
	case ".ilb":
		r.label(&r.inputs, args)
	case ".ob", ".olb":
		r.label(&r.outputs, args)
	case ".type":
		r.kind = strings.ToLower(strings.Join(args, " "))
		if !slices.Contains([]string{"f", "fd", "fr", "fdr", "r", "dr"}, r.kind) {
			r.fail("the type must be f, fd, fr, fdr, r or dr, not %.40q", r.kind)
		}
	case ".phase", ".pair", ".na", ".name", ".model": // advice to a minimizer, and titles
	case ".mv", ".kiss", ".label", ".symbolic", ".symbolic-output":
		r.fail("%s is not supported: the variables must be binary", keyword)
	default:
		r.fail("unknown directive %.40q", fields[0])
	}
}

func (r *plaReader) number(args []string, limit int) int {
	if len(args) != 1 || !only(args[0], digits) {
		r.fail("expected one number, not %.40q", strings.Join(args, " "))
		return 0
	}
	number, err := strconv.Atoi(args[0])
	if err != nil || number > limit {
		r.exceed("%.40s is past the limit of %d", args[0], limit)
		return 0
	}
	return number
}

func (r *plaReader) declare(p *plaPlane, args []string) {
	count := r.number(args, maxColumns)
	if p.count >= 0 && p.count != count {
		r.fail("line %d gives another number", p.line)
	}
	p.count, p.line = count, r.line
}

// label reads names, which may go on over the next lines.
func (r *plaReader) label(p *plaPlane, names []string) {
	p.line = r.line
	for len(names) < p.count {
		line := r.s.next()
		if only(line, plaCharacters) || line[0] == '.' {
			break
		}
		names = append(names, strings.Fields(line)...)
	}
	p.names = names
}

// row reads a row, which may go on over the next lines but must end with one.
func (r *plaReader) row(line string) {
	if r.inputs.count < 0 || r.outputs.count < 0 {
		r.fail("expected .i and .o, not %.40q", line)
		return
	}
	start, width, first := len(r.cells), r.inputs.count+r.outputs.count, r.line
	between, elsewhere := false, false // where there are separators: between the planes, or not
	for ; line != "" && line[0] != '.'; line = r.s.next() {
		for _, c := range line {
			column := len(r.cells) - start
			if c == '|' || unicode.IsSpace(c) {
				between, elsewhere = between || column == r.inputs.count, elsewhere || column != r.inputs.count
			} else {
				r.cell(c, column < r.inputs.count)
			}
		}
		if len(r.cells)-start >= width {
			break
		}
	}
	// Otherwise rows of another shape could add up to the right width.
	if len(r.cells)-start != width || elsewhere && (!between || r.line != first) {
		r.line = first
		r.fail("a row must have %d input columns and %d output columns", r.inputs.count, r.outputs.count)
	}
	r.rowLines = append(r.rowLines, first)
}

func (r *plaReader) cell(c rune, input bool) {
	switch {
	case c == '0' || c == '3' && !input:
		r.cells = append(r.cells, '0')
	case c == '1' || c == '4' && !input:
		r.cells = append(r.cells, '1')
	case c == '-' || c == '2' || c == 'x' || c == 'X':
		r.cells = append(r.cells, '-')
	case c == '~' && !input:
		r.cells = append(r.cells, '~')
	default:
		r.fail("a row cannot have the character %q; inputs are 0, 1 or -, and outputs may also be ~", c)
	}
}

// pins defines the pins of a plane.
func (r *plaReader) pins(p plaPlane, prefix string) []int {
	r.line = p.line
	if p.names != nil && len(p.names) != p.count {
		r.fail("there are %d names for %d columns", len(p.names), p.count)
		return nil
	}
	wires := make([]int, p.count)
	for i := range wires {
		if p.names == nil {
			wires[i] = r.newWire(pinName(prefix, i, p.count))
		} else {
			wires[i] = r.newWire(p.names[i])
		}
	}
	return wires
}

func (r *plaReader) build() {
	r.Inputs, r.Outputs = r.pins(r.inputs, "x"), r.pins(r.outputs, "z")
	if r.err != nil {
		return
	}
	// An output is its on-set, or else whatever the rows do not exclude.
	value, dontCare := plaSet{"1", false}, plaSet{"-", false}
	switch r.kind {
	case "f":
		dontCare.marks = ""
	case "fr":
		dontCare = plaSet{"01", true}
	case "r":
		value, dontCare.marks = plaSet{"0", true}, ""
	case "dr":
		value = plaSet{"0-", true}
	}
	width := r.inputs.count + r.outputs.count
	dontCares := make([]int, len(r.Outputs)) // 0 if the output has none
	for i, w := range r.Outputs {
		if dontCare.negated || len(r.marked(i, dontCare)) > 0 {
			dontCares[i] = r.newWire(r.Name(w) + "_dc")
		}
	}
	products := r.addHelpers(len(r.rowLines))
	for row := 0; row < len(r.rowLines) && r.err == nil; row++ {
		literals := 0
		for i, c := range r.cells[row*width:][:r.inputs.count] {
			if c != '-' {
				r.emitLiteral(r.readNew(r.Inputs[i]), c == '1')
				literals++
			}
		}
		r.emit(opAnd, literals)
		r.assign(products + row)
	}
	for i := 0; i < len(r.Outputs) && r.err == nil; i++ {
		r.sum(r.Outputs[i], products, r.marked(i, value), value.negated)
		if dontCares[i] > 0 {
			r.sum(dontCares[i], products, r.marked(i, dontCare), dontCare.negated)
		}
	}
}

// A plaSet is the union of the rows that have one of some marks in an output's
// column, or the complement of that.
type plaSet struct {
	marks   string
	negated bool
}

func (r *plaReader) marked(output int, set plaSet) (rows []int) {
	width := r.inputs.count + r.outputs.count
	for row := range r.rowLines {
		if strings.IndexByte(set.marks, r.cells[row*width+r.inputs.count+output]) >= 0 {
			rows = append(rows, row)
		}
	}
	return rows
}

func (r *plaReader) sum(w, products int, rows []int, negated bool) {
	for _, row := range rows {
		r.emit(opRead, r.readNew(products+row))
	}
	r.emit(opOr, len(rows))
	r.emitNotIf(negated)
	r.assign(w)
}
