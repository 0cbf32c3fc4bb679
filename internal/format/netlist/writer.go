package netlist

import (
	"bufio"
	"bytes"
	"io"
	"strconv"

	"github.com/querylearn/querylearn/internal/base/fault"
	"github.com/querylearn/querylearn/internal/base/intern"
	"github.com/querylearn/querylearn/internal/model/circuit"
	"github.com/querylearn/querylearn/internal/model/logic"
)

// A writer writes a network whose named wires are numbered from zero. The helper
// wires that it adds take the numbers after them.
type writer struct {
	dialect         *dialect
	out             *bufio.Writer
	inputs, outputs []int
	levels          circuit.Levels // of the named wires; nil if all have two
	notes           []string       // for a comment
	tail            string

	names     []string       // as the format allows them
	originals map[int]string // of the names that it does not
	taken     *nameSet
	helper    string      // with a number after it, no name of the caller's
	wires     int         // so far, helpers included
	negated   map[int]int // the NOT gates written so far
}

// newWriter respells the names that the format cannot hold.
func newWriter(f Format, names []string) (*writer, error) {
	d, err := f.dialect()
	if err != nil {
		return nil, err
	}
	w := &writer{dialect: d, originals: map[int]string{}, taken: &nameSet{Table: intern.New()}, negated: map[int]int{}}
	for wire, number := range intern.AddAll(w.taken.Table, make([]int, 0, len(names)), names) {
		if number != wire {
			return nil, fault.Invalid("two wires are named %.80q", names[wire])
		}
	}
	w.names = append(w.names, names...)
	for wire, name := range names {
		if spelled := d.spell(name); spelled != name {
			w.rename(wire, spelled, name)
		}
	}
	return w, nil
}

// rename gives a wire a new name like the given one, and notes what it stands for.
func (w *writer) rename(wire int, like, original string) {
	name := w.taken.unused(like)
	w.taken.Add(name)
	w.names[wire], w.originals[wire] = name, original
	w.notes = append(w.notes, name+" stands for "+strconv.Quote(original))
}

// file writes the nodes that body gives, with all that the format puts around
// them, and returns the first error.
func (w *writer) file(to io.Writer, body func()) error {
	d := w.dialect
	w.out, w.helper, w.wires = bufio.NewWriterSize(to, 64<<10), w.taken.helperPrefix(), len(w.names)
	w.tail = d.tail
	d.head(w)
	if d.declare == nil {
		body()
	} else { // the helpers are known only afterwards
		var nodes bytes.Buffer
		out := w.out
		w.out = bufio.NewWriter(&nodes)
		body()
		w.out.Flush()
		w.out = out
		d.declare(w)
		w.out.Write(nodes.Bytes())
	}
	w.write(w.tail)
	return w.out.Flush()
}

func (w *writer) write(text string) { w.out.WriteString(text) }

func (w *writer) comments(mark string) {
	for _, note := range w.notes {
		w.write(mark + note + "\n")
	}
}

// name writes the text before a wire, and then its name.
func (w *writer) name(before string, wire int) {
	text := append(w.out.AvailableBuffer(), before...)
	if wire < len(w.names) {
		text = append(text, w.names[wire]...)
	} else {
		text = strconv.AppendInt(append(text, w.helper...), int64(wire-len(w.names)+1), 10)
	}
	w.out.Write(text)
}

// list writes a line of a keyword and some names, unless there are none.
func (w *writer) list(keyword string, wires []int) {
	if len(wires) == 0 {
		return
	}
	w.write(keyword)
	for _, wire := range wires {
		w.name(" ", wire)
	}
	w.write("\n")
}

func (w *writer) newHelper() int {
	w.wires++
	return w.wires - 1
}

// define writes a wire as a function of others: as one node if it has a cover.
func (w *writer) define(wire int, f *form, reads []int) {
	if f.covered {
		w.node(wire, reads, f.cover)
	} else {
		w.gates([]int{wire}, f.cone, reads)
	}
}

// gates writes wires as the outputs of a cone whose input i is wire reads[i], with
// a helper for each gate.
func (w *writer) gates(wires []int, c *logic.Cone, reads []int) {
	firstHelper := w.wires
	w.wires += len(c.Gates)
	wire := func(l logic.Lit) int {
		if l.Node() < c.FirstGate() {
			return reads[c.Inputs[l.Input()]]
		}
		return firstHelper + l.Node() - c.FirstGate()
	}
	var covers [8]cover // by kind and signs
	for k := range covers {
		a, b := logic.Input(0).NotIf(k&1 != 0), logic.Input(1).NotIf(k&2 != 0)
		covers[k].cubes = logic.Cover{{a, b}}
		if k&4 != 0 {
			covers[k].cubes = logic.Cover{{a, b.Not()}, {a.Not(), b}}
		}
	}
	operands := make([]int, 2)
	for i, gate := range c.Gates {
		k := gate.A&1 | gate.B&1<<1
		if gate.IsXor() {
			k |= 4
		}
		operands[0], operands[1] = wire(gate.A), wire(gate.B)
		w.node(firstHelper+i, operands, covers[k])
	}
	for i, l := range c.Outputs {
		switch l {
		case logic.False:
			w.node(wires[i], nil, cover{})
		case logic.True:
			w.node(wires[i], nil, cover{cubes: logic.Cover{{}}})
		default:
			w.node(wires[i], []int{wire(l)}, literalCover(l.Negated()))
		}
	}
}

func (w *writer) node(wire int, reads []int, c cover) {
	if len(c.cubes) == 0 || len(c.cubes[0]) == 0 { // a constant
		reads = nil
	}
	w.dialect.node(w, wire, reads, c)
}

// infix writes a cover with & and |, given the format's NOT and constants.
func (w *writer) infix(reads []int, c cover, not, zero, one string) {
	if c.negated {
		w.write(not + "(")
	}
	if len(c.cubes) == 0 {
		w.write(zero)
	}
	for i, cube := range c.cubes {
		if i > 0 {
			w.write(" | ")
		}
		if len(cube) == 0 {
			w.write(one)
		}
		for j, l := range cube {
			if j > 0 {
				w.write(" & ")
			}
			w.name(not[:l&1], reads[l.Input()])
		}
	}
	if c.negated {
		w.write(")")
	}
}
